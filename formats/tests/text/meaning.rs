//! What the reader makes of its input, checked in the tables rather than through the writer.

use comber_core::{DenormalMode, Flags, Function, GlobalKind, Initializer, Module, Opcode, Place, Range, Type, Value};
use comber_formats::llvm_text::{InstructionWriter, write};

use crate::read;

fn rows(function: &Function, opcode: Opcode) -> Vec<Value> {
    function.values().filter(|&value| function.opcode(value) == opcode).collect()
}

fn initializer<'m>(module: &'m Module, name: &str) -> &'m Initializer {
    match module.globals.symbols.iter().find(|global| &*global.name == name).map(|global| &global.kind) {
        Some(GlobalKind::Variable(variable)) => &variable.initializer,
        other => panic!("@{name} is {other:?}"),
    }
}

#[test]
fn literals_have_their_exact_bits() {
    for (literal, bits) in [
        ("i8 -1", 0xff),
        ("i8 255", 0xff),
        ("i64 -9223372036854775808", 1 << 63),
        ("i64 18446744073709551615", u64::MAX),
        ("i16 s0x3", 0xffff),
        ("float 1.5e+00", 0x3fc0_0000),
        ("float 0x36A0000000000000", 1),
        ("float 0xFFF0000020000000", 0xff80_0001),
        ("float f0x3F800000", 0x3f80_0000),
        ("float -inf", 0xff80_0000),
        ("half 0x3E70000000000000", 1),
        ("bfloat -2.0", 0xc000),
        ("double 0.1", 0x3fb9_9999_9999_999a),
    ] {
        let ty = literal.split(' ').next().unwrap();
        let module = read(&format!("define {ty} @f() {{ ret {literal} }}"));
        for function in [&module.functions[0], &read(&write(&module)).functions[0]] {
            assert_eq!(function.constant(function.operand(rows(function, Opcode::Ret)[0], 0)), Some(bits), "{literal}");
        }
    }
}

#[test]
fn initialisers_are_memory_images_with_relocations_past_aliases() {
    let module = read(include_str!("../cases/globals.ll"));
    let data = |bytes: &[u8]| Initializer::Data { bytes: bytes.into(), relocations: Vec::new() };
    assert_eq!(*initializer(&module, "table"), data(&[1, 0, 0xfe, 0xff, 0, 0, 4, 0]));
    assert_eq!(*initializer(&module, "text"), data(b"a\"b\\\n\0"));
    let bits = [&5u64.to_le_bytes()[..], &(-2i128).to_le_bytes(), &0x3c00_3c00u64.to_le_bytes()].concat();
    assert_eq!(*initializer(&module, "bits"), data(&bits));
    let Initializer::Data { bytes, relocations } = initializer(&module, "links") else { panic!("no image") };
    let targets: Vec<_> =
        relocations.iter().map(|it| (it.offset, &*module.globals[it.target].name, it.addend)).collect();
    assert_eq!(targets, [(0, "table", 6), (8, "inlined", 0)]);
    assert_eq!(bytes[16..20], [0xff; 4]);
}

#[test]
fn a_call_writes_nothing_only_if_it_also_returns() {
    let module = read(include_str!("../cases/calls.ll"));
    let kernel = &module.functions[0];
    let flags: Vec<_> = rows(kernel, Opcode::Call).into_iter().map(|call| kernel.flags(call)).collect();
    let pure = Flags::NO_READS | Flags::NO_WRITES | Flags::CONVERGENT;
    assert_eq!(flags, [Flags::empty(), pure, Flags::empty(), Flags::NO_WRITES | Flags::NO_INLINE, Flags::empty()]);
}

#[test]
fn a_range_that_wraps_says_nothing() {
    let ranges = |bounds: &str| {
        let module = read(&format!("define i8 @f(ptr %p) {{ %x = load i8, ptr %p, !range !{{{bounds}}} ret i8 %x }}"));
        module.functions[0].ranges.values().next().copied()
    };
    assert_eq!(ranges("i8 3, i8 0"), Some(Range { min: 3, max: 255 }));
    assert_eq!(ranges("i8 -1, i8 2"), None);
    assert_eq!(ranges("i8 4, i8 8, i8 -1, i8 2"), None);
}

#[test]
fn denormal_modes_read_in_both_spellings() {
    for attribute in
        [r#""denormal-fp-math-f32"="preserve-sign""#, "denormal_fpenv(ieee, float: preservesign|preservesign)"]
    {
        let module = read(&format!("define void @f() {attribute} {{ ret void }}"));
        let attributes = &module.globals.declaration_of(&module.functions[0]).attributes;
        assert_eq!((attributes.denormals_f32, attributes.denormals_f16_f64), (DenormalMode::Flush, DenormalMode::Keep));
    }
}

#[test]
fn a_value_may_skip_far_ahead_in_the_numbering() {
    let body: String = [70, 45, 60, 999_999_999].map(|number| format!("%{number} = add i8 %0, 1\n")).concat();
    let module = read(&format!("define i8 @f(i8) {{\n{body}%r = add i8 %70, %999999999\nret i8 %r }}"));
    let function = &module.functions[0];
    let adds = rows(function, Opcode::Add);
    assert_eq!(function.args(adds[4]), [adds[0], adds[3]]);
}

#[test]
fn instructions_that_llvm_lacks_print_as_several() {
    let mut module = read("define void @f(i32 %a) { ret void }");
    let mut builder = module.functions[0].at(Place::Start(comber_core::Block::ENTRY));
    let high = builder.binary(Opcode::SMulHigh, Value(0), Value(0));
    let vector = builder.build_vector(&[high, Value(0)]);
    let expected =
        "  %6 = insertelement <2 x i32> poison, i32 %5, i32 0\n  %7 = insertelement <2 x i32> %6, i32 %a, i32 1";
    assert_eq!(InstructionWriter::new(&module.globals, &module.functions[0]).write(vector), expected);
    let again = &read(&write(&module)).functions[0];
    assert_eq!(rows(again, Opcode::SExt).len(), 2);
    assert_eq!(again.ty(rows(again, Opcode::Mul)[0]), Type::I64);
}
