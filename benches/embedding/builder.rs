//! Times building and compiling one kernel with a warm compiler, and `llc-22 -O2` on the same IR less its start-up.
//!
//! comber's time includes its optimiser, which `llc` does not run. Each side's fastest run counts.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use comber::builder::{Axis, Binary, Compare, KernelBuilder, Type};
use comber::{Emit, Module, Pipeline};

use crate::{CHIP, Verdict, compiler};

const FLOOR: f64 = 50.0;
const ROUNDS_PER_LLC_RUN: usize = 50;
/// As many as make about 100 instructions.
const TAPS: u32 = 11;
const EMPTY_KERNEL: &[u8] = b"define amdgpu_kernel void @k() { ret void }";

/// A filter with clamped edges, followed by a loop of Newton steps, under a bounds check.
fn build() -> Result<Module, comber::Error> {
    let pointer = Type::GLOBAL_POINTER;
    let mut kernel =
        KernelBuilder::new("filter", &[("to", pointer), ("from", pointer), ("last", Type::U32), ("steps", Type::U32)]);
    let [to, from, last, steps] = [0, 1, 2, 3].map(|index| kernel.argument(index));
    let index = kernel.global_id(Axis::X);
    let is_inside = kernel.compare(Compare::LessOrEqual, index, last);
    kernel.if_then(is_inside, |kernel| {
        let mut sum = kernel.constant(Type::F32, 1.0);
        for tap in 1..=TAPS {
            let (distance, weight) =
                (kernel.constant(Type::U32, tap), kernel.constant(Type::F32, 1.0 / f64::from(tap + 2)));
            let neighbour = kernel.add(index, distance);
            let clamped = kernel.binary(Binary::Min, neighbour, last);
            let sample = kernel.load(Type::F32, from, clamped);
            let weighted = kernel.mul(sample, weight);
            sum = kernel.add(sum, weighted);
        }
        let [zero, one] = [0, 1].map(|number| kernel.constant(Type::U32, number));
        let (two, estimate, left) = (kernel.constant(Type::F32, 2.0), kernel.variable(sum), kernel.variable(steps));
        let has_more = |kernel: &mut KernelBuilder| {
            let now = kernel.get(left);
            kernel.compare(Compare::NotEqual, now, zero)
        };
        kernel.while_loop(has_more, |kernel| {
            let (old, now) = (kernel.get(estimate), kernel.get(left));
            let product = kernel.mul(old, sum);
            let correction = kernel.sub(two, product);
            let (new, fewer) = (kernel.mul(old, correction), kernel.sub(now, one));
            kernel.set(estimate, new);
            kernel.set(left, fewer);
        });
        let result = kernel.get(estimate);
        kernel.store(to, index, result);
    });
    kernel.finish()
}

pub fn run(rounds: usize) -> Verdict {
    let mut printer =
        compiler(|options| (options.pipeline, options.emit) = (Pipeline::Passes(String::new()), Emit::Ir));
    let ir = printer.compile_module(&build()?, &[])?.bytes;
    println!("{} instructions", ir.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"  ")).count());

    let llc_runs = rounds.div_ceil(ROUNDS_PER_LLC_RUN);
    let (whole, start_up) = (fastest(llc_runs, || llc(&ir))?, fastest(llc_runs, || llc(EMPTY_KERNEL))?);
    let peer = whole.saturating_sub(start_up);
    println!("llc-22 -O2: {peer:.2?}, after {start_up:.2?} of start-up");
    println!("building alone: {:.2?}", fastest(rounds, || Ok(build().map(drop)?))?);

    let ratio_with = |pipeline: Pipeline, label: &str| -> Result<f64, Box<dyn Error>> {
        let mut compiler = compiler(|options| options.pipeline = pipeline);
        let time = fastest(rounds, || Ok(compiler.compile_module(&build()?, &[]).map(drop)?))?;
        println!("building and {label}: {time:.2?}, {:.1}x", peer.div_duration_f64(time));
        Ok(peer.div_duration_f64(time))
    };
    ratio_with(Pipeline::Late, "what llc does")?;
    Ok(ratio_with(Pipeline::Full, "all of -O2")? >= FLOOR)
}

fn fastest(runs: usize, mut work: impl FnMut() -> Result<(), Box<dyn Error>>) -> Result<Duration, Box<dyn Error>> {
    (0..runs).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        work().map(|()| best.min(start.elapsed()))
    })
}

fn llc(ir: &[u8]) -> Result<(), Box<dyn Error>> {
    let flags = ["-O2", "-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={CHIP}"), "-filetype=obj", "-o", "/dev/null"];
    let mut child =
        Command::new("llc-22").args(flags).stdin(Stdio::piped()).spawn().map_err(|error| format!("llc-22: {error}"))?;
    child.stdin.take().expect("it is a pipe").write_all(ir)?;
    if child.wait()?.success() { Ok(()) } else { Err("llc-22 failed".into()) }
}
