//! Times each path that uses vector instructions beside a scalar loop that gives the same answer.

use std::hint::black_box;

use bumpalo::Bump;
use comber_core::scan::{self, OpcodeSet};
use comber_core::{Flags, Function, GlobalId, Opcode, Type, Value};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

/// About as many as a typical kernel has.
const ROWS: usize = 512;
const TEXT: &[u8] = include_bytes!("../examples/matmul.ll");

fn function() -> Function {
    const OPCODES: [Opcode; 5] = [Opcode::Add, Opcode::Mul, Opcode::Shl, Opcode::Xor, Opcode::Sub];
    let mut function = Function::new(GlobalId(0), [Type::I32]);
    for row in 1..ROWS {
        let value = function.create(OPCODES[row * row % 7 % OPCODES.len()], Type::I32, &[Value(0), Value(0)], 0);
        function.set_flags(value, if row % 3 == 0 { Flags::NSW } else { Flags::empty() });
    }
    function
}

fn count_by_mask<T: Copy>(column: &[T], passes: impl Fn(T) -> bool) -> usize {
    let mask = |cells: &[T]| cells.iter().rev().fold(0, |mask, &cell| mask << 1 | u64::from(passes(cell)));
    column.chunks(u64::BITS as usize).map(|cells| black_box(mask(cells)).count_ones() as usize).sum()
}

fn compare(
    criterion: &mut Criterion,
    (name, size): (&str, usize),
    mut vector: impl FnMut() -> usize,
    mut scalar: impl FnMut() -> usize,
) {
    assert_eq!(vector(), scalar());
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(size as u64));
    group.bench_function("vector", |bencher| bencher.iter(&mut vector));
    group.bench_function("scalar", |bencher| bencher.iter(&mut scalar));
}

fn columns(criterion: &mut Criterion) {
    let (function, mut arena) = (function(), Bump::new());
    let (opcodes, flags) = black_box((OpcodeSet::of(&[Opcode::Mul, Opcode::Sub]), Flags::NSW));
    let by_opcode = || {
        arena.reset();
        scan::find(black_box(&function), opcodes, &arena).count()
    };
    let scalar = || count_by_mask(black_box(&function).opcodes(), |opcode| opcodes.contains(opcode));
    compare(criterion, ("opcodes", ROWS), by_opcode, scalar);

    let by_flag = || {
        arena.reset();
        scan::find_flags(black_box(&function), flags, &arena).count()
    };
    let scalar = || count_by_mask(black_box(&function).flag_column(), |cell| cell.intersects(flags));
    compare(criterion, ("flags", ROWS), by_flag, scalar);
}

/// The search by which the reader steps over a body that it does not need yet.
fn braces(criterion: &mut Criterion) {
    let count = |find: fn(&[u8]) -> Option<usize>| {
        let after = |text: &&'static [u8]| find(text).map(|at| &text[at + 1..]);
        std::iter::successors(Some(black_box(TEXT)), after).count()
    };
    let vector = || count(|text| memchr::memchr3(b'{', b'}', b'"', text));
    let scalar = || count(|text| text.iter().position(|byte| matches!(byte, b'{' | b'}' | b'"')));
    compare(criterion, ("braces", TEXT.len()), vector, scalar);
}

criterion_group!(benches, columns, braces);
criterion_main!(benches);
