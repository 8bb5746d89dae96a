//! Compiles the example kernels over and over on eight threads, with every fifth input cut short.
//!
//! Each result must be that of a fresh compiler alone, and the process's peak memory must hardly grow after the first
//! tenth of the work.

use std::sync::Barrier;
use std::time::Instant;
use std::{fs, thread};

use comber::Compiler;

use crate::{Verdict, compiler};

const THREADS: usize = 8;
const MOST_GROWTH: f64 = 1.1;
const EXAMPLES: [&str; 4] = ["collatz.ll", "matmul.ll", "saxpy.ll", "sum.ll"];

fn outcome(compiler: &mut Compiler, source: &[u8]) -> Result<Vec<u8>, String> {
    compiler.compile("input", source).map(|output| output.bytes).map_err(|error| error.to_string())
}

pub fn run(compiles: usize) -> Verdict {
    let read = |name: &&str| fs::read(format!("{}/../examples/{name}", env!("CARGO_MANIFEST_DIR")));
    let mut inputs = EXAMPLES.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    inputs.push(inputs[1][..inputs[1].len() / 2].to_vec());
    let alone: Vec<_> = inputs.iter().map(|source| outcome(&mut compiler(|_| {}), source)).collect();
    if alone.iter().map(Result::is_ok).ne([true, true, true, true, false]) {
        return Err("the examples must compile, and the cut one must not".into());
    }
    let each = compiles.div_ceil(THREADS);
    let (warm, start) = (Barrier::new(THREADS + 1), Instant::now());
    let work = |thread: usize| {
        let mut compiler = compiler(|_| {});
        let differs = |&round: &usize| {
            if round == each / 10 {
                warm.wait();
            }
            let input = (thread + round) % inputs.len();
            outcome(&mut compiler, &inputs[input]) != alone[input]
        };
        (0..each).filter(differs).count()
    };
    let (early_peak, differences) = thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|thread| scope.spawn(move || work(thread))).collect();
        warm.wait();
        (peak_mebibytes(), threads.into_iter().map(|thread| thread.join().expect("no thread panics")).sum::<usize>())
    });
    let (early_peak, peak) = (early_peak?, peak_mebibytes()?);
    println!("{} compilations in {:.2?}; {differences} differ from one alone", each * THREADS, start.elapsed());
    println!("peak memory: {early_peak:.1} MiB after a tenth, {peak:.1} MiB at the end");
    Ok(differences == 0 && peak <= MOST_GROWTH * early_peak)
}

fn peak_mebibytes() -> Result<f64, &'static str> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kibibytes.map(|kibibytes: f64| kibibytes / 1024.0).ok_or("/proc/self/status has no VmHWM")
}
