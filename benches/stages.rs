//! Times a warm compiler on the example kernels: whole compilations, and each pass and stage within them.
//! Also times the readers of text and bitcode on the same modules.
//!
//! A stage's time is the one that `--time-passes` prints, so it is measured on the input and in the state of the
//! caches that it really meets, and a new stage appears here by itself.

use std::time::Duration;

use comber::{Compiler, Options, Output};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const KERNELS: &[(&str, &str)] = &[
    ("collatz", include_str!("../examples/collatz.ll")),
    ("matmul", include_str!("../examples/matmul.ll")),
    ("saxpy", include_str!("../examples/saxpy.ll")),
    ("sum", include_str!("../examples/sum.ll")),
];

/// Modules in both forms.
const FORMS: &[(&str, &[u8])] = &[
    ("llvm14.ll", include_bytes!("../formats/tests/bitcode/llvm14.ll")),
    ("llvm14.bc", include_bytes!("../formats/tests/bitcode/llvm14.bc")),
    ("llvm22.ll", include_bytes!("../formats/tests/bitcode/llvm22.ll")),
    ("llvm22.bc", include_bytes!("../formats/tests/bitcode/llvm22.bc")),
];

fn compiler(time_stages: bool) -> Compiler {
    let mut options = Options::default();
    options.chip = Some("gfx1100".into());
    options.time_stages = time_stages;
    Compiler::new(options).expect("the options are valid")
}

fn compile(compiler: &mut Compiler, (name, source): (&str, &str)) -> Output {
    compiler.compile(name, source.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// The time of each stage in one compilation of every kernel.
fn timings(compiler: &mut Compiler) -> impl Iterator<Item = (&'static str, Duration)> {
    KERNELS.iter().flat_map(|&kernel| compile(compiler, kernel).timings)
}

fn whole(criterion: &mut Criterion) {
    let (mut group, mut compiler) = (criterion.benchmark_group("whole"), compiler(false));
    for &(name, source) in KERNELS {
        group.throughput(Throughput::Bytes(source.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| compile(&mut compiler, (name, source))));
    }
}

fn readers(criterion: &mut Criterion) {
    let (mut group, compiler) = (criterion.benchmark_group("read"), compiler(false));
    for &(name, source) in FORMS {
        let read = || compiler.read(name, source).unwrap_or_else(|error| panic!("{error}"));
        group.bench_function(name, |bencher| bencher.iter(read));
    }
}

fn stages(criterion: &mut Criterion) {
    let (mut group, mut compiler) = (criterion.benchmark_group("stage"), compiler(true));
    let mut stages: Vec<_> = timings(&mut compiler).map(|(stage, _)| stage).collect();
    stages.sort_unstable();
    stages.dedup();
    // Criterion counts only the stage's own time, and each measurement runs the whole compiler.
    group.warm_up_time(Duration::from_millis(2)).measurement_time(Duration::from_millis(100)).sample_size(20);
    for stage in stages {
        let mut time_once =
            |_| timings(&mut compiler).filter(|&(name, _)| name == stage).map(|(_, time)| time).sum::<Duration>();
        group.bench_function(stage, |bencher| bencher.iter_custom(|count| (0..count).map(&mut time_once).sum()));
    }
}

criterion_group!(benches, whole, readers, stages);
criterion_main!(benches);
