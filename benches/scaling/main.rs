//! Grows the input along one axis at a time, and reports how time and peak memory grow with it.
//!
//! `scaling [--largest N] [--verify] [AXIS...]` fails if either grows more than half as fast again as the input.
//! Each step runs in a process of its own, on a 2 MiB stack. Times are CPU times. Needs Linux's `/proc`.

mod inputs;

use std::process::{Command, ExitCode};

use comber::{Compiler, Options};
use inputs::{AXES, Axis};

const STACK_BYTES: usize = 2 << 20;
/// How much faster than the input a cost may grow: 15 times for a tenfold input.
const SLACK: f64 = 1.5;
/// Below this, in milliseconds, a time is mostly the cost of starting.
const SHORTEST_COMPARED: f64 = 2.0;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let after = |flag: &str| arguments.iter().skip_while(|&it| it != flag).nth(1);
    let number = |flag: &str| after(flag).map(|text| text.parse::<usize>().expect("a size is a number"));
    let verify = arguments.iter().any(|it| it == "--verify");
    let named: Vec<&Axis> = AXES.iter().filter(|axis| arguments.iter().any(|it| it == axis.name)).collect();
    if let (Some(size), [axis]) = (number("--step"), named.as_slice()) {
        let source = (axis.input)(size);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run_step(&source, verify));
        return thread.expect("a thread starts").join().unwrap_or(ExitCode::FAILURE);
    }
    println!("{:<16} {:>7} {:>10} {:>6} {:>8} {:>6}  slowest stage", "axis", "size", "ms", "growth", "MiB", "growth");
    let axes = if named.is_empty() { AXES.iter().collect() } else { named };
    let largest = number("--largest").unwrap_or(usize::MAX);
    let failures = axes.into_iter().filter(|axis| !run_axis(axis, largest, verify)).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Stops at the first step that fails or grows too fast, as the next would take very long.
fn run_axis(axis: &Axis, largest: usize, verify: bool) -> bool {
    let mut previous: Option<(usize, [f64; 2])> = None;
    for &size in axis.sizes.iter().filter(|&&size| size <= largest) {
        let mut step = Command::new(std::env::current_exe().expect("the program has a path"));
        step.args([axis.name, "--step", &size.to_string()]).args(verify.then_some("--verify"));
        let output = step.output().expect("the program starts");
        let text = String::from_utf8_lossy(&output.stdout);
        let Some((costs, note)) = parse_step(&text).filter(|_| output.status.success()) else {
            println!("{:<16} {size:>7} FAILED: {}", axis.name, String::from_utf8_lossy(&output.stderr).trim());
            return false;
        };
        let (earlier_size, earlier) = previous.replace((size, costs)).unwrap_or((size, costs));
        let growth = [costs[0] / earlier[0].max(SHORTEST_COMPARED), costs[1] / earlier[1]];
        let is_linear = growth.iter().all(|&growth| growth <= SLACK * size as f64 / earlier_size as f64);
        let ([time, memory], verdict) = (costs, if is_linear { "" } else { "  TOO FAST A GROWTH" });
        let [time_growth, memory_growth] =
            growth.map(|growth| if size == earlier_size { String::new() } else { format!("{growth:.1}") });
        println!(
            "{:<16} {size:>7} {time:>10.1} {time_growth:>6} {memory:>8.1} {memory_growth:>6}  {note}{verdict}",
            axis.name
        );
        if !is_linear {
            return false;
        }
    }
    true
}

fn parse_step(text: &str) -> Option<([f64; 2], &str)> {
    let mut fields = text.trim().splitn(3, ' ');
    Some(([fields.next()?.parse().ok()?, fields.next()?.parse().ok()?], fields.next()?))
}

/// Prints the milliseconds, the peak MiB, and the slowest stage or the reason for a refusal.
fn run_step(source: &str, verify: bool) -> ExitCode {
    let mut options = Options::default();
    (options.chip, options.threads, options.time_stages, options.verify) = (Some("gfx1100".into()), 1, true, verify);
    let mut compiler = Compiler::new(options).expect("the options are valid");
    let start = cpu_milliseconds();
    let outcome = compiler.compile("input", source.as_bytes());
    let time = cpu_milliseconds() - start;
    // Running out of scratch is the one refusal that these inputs may meet.
    let note = match outcome {
        Ok(output) => {
            let total: f64 = output.timings.iter().map(|(_, time)| time.as_secs_f64()).sum();
            let slowest = output.timings.iter().max_by_key(|(_, time)| time).expect("the input was read");
            format!("{} {:.0}%", slowest.0, 100.0 * slowest.1.as_secs_f64() / total)
        }
        Err(error) if error.message().contains("private memory") => "refused for want of private memory".into(),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    println!("{time} {} {note}", proc_number("/proc/self/status", "VmHWM:") / 1024.0);
    ExitCode::SUCCESS
}

fn cpu_milliseconds() -> f64 {
    // The kernel brings the figure up to date when the thread gives way.
    std::thread::yield_now();
    proc_number("/proc/thread-self/schedstat", "") / 1e6
}

fn proc_number(path: &str, label: &str) -> f64 {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let word = text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next());
    word.and_then(|word| word.parse().ok()).unwrap_or_else(|| panic!("{path} has no number after '{label}'"))
}
