//! The interpreter against values worked out from the language reference.

use comber_emulator::{Fault, FaultKind, Interpreter, Outcome};
use comber_formats::ReadOptions;

/// Runs instructions, separated by semicolons, and returns the last one's value.
fn run(ty: &str, instructions: &str) -> Result<Outcome, Fault> {
    let (before, last) = instructions.rsplit_once(';').unwrap_or(("", instructions));
    let text = format!("define {ty} @f() {{\n{}\n%result = {last}\nret {ty} %result\n}}", before.replace(';', "\n"));
    let module = comber_formats::read(text.as_bytes(), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    Interpreter::new(&module).call("f", &[])
}

#[test]
fn operations_give_their_specified_bits() {
    let rows: &[(&str, &str, u128)] = &[
        ("i8", "sdiv i8 -7, 2", 0xfd),
        ("i8", "srem i8 -7, 2", 0xff),
        ("i128", "mul i128 -1, 18446744073709551616", u128::MAX << 64),
        ("i16", "%x = ashr i13 -4096, 11; sext i13 %x to i16", 0xfffe),
        ("i24", "call i24 @llvm.fshl.i24(i24 1, i24 8388608, i24 25)", 3),
        ("i8", "call i8 @llvm.sadd.sat.i8(i8 -100, i8 -100)", 0x80),
        ("i8", "bitcast <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0> to i8", 0b1101),
        ("half", "fptrunc double 0x3FF0020000000001 to half", 0x3c01),
        ("half", "fptrunc float 65520.0 to half", 0x7c00),
        ("bfloat", "uitofp i64 72339069014638593 to bfloat", 0x5b81),
        (
            "float",
            "call float @llvm.fma.f32(float 0x3FF0010000000000, float 0x3FF0010000000000, float 0x39B0000000000000)",
            0x3f80_1001,
        ),
        ("double", "call double @llvm.ldexp.f64.i32(double 1.5, i32 -1074)", 2),
        ("float", "call float @llvm.minimum.f32(float 0.0, float -0.0)", 0x8000_0000),
        ("i32", "call i32 @llvm.fptoui.sat.i32.f32(float 0x7FF0000000000000)", 0xffff_ffff),
        ("i32", "select i1 true, i32 4, i32 poison", 4),
        ("i32", "%x = freeze i32 poison; and i32 %x, 0", 0),
        ("i32", "%p = addrspacecast ptr null to ptr addrspace(3); ptrtoint ptr addrspace(3) %p to i32", 0xffff_ffff),
        (
            "i8",
            "%p = alloca i16, addrspace(5); store <2 x i8> <i8 3, i8 poison>, ptr addrspace(5) %p; load i8, ptr addrspace(5) %p",
            3,
        ),
    ];
    for &(ty, instructions, expected) in rows {
        let outcome = run(ty, instructions).unwrap();
        let bytes = outcome.result().expect(instructions);
        assert_eq!(
            (&bytes[..], outcome.specified_share()),
            (&expected.to_le_bytes()[..bytes.len()], 1.0),
            "{instructions}"
        );
    }
}

#[test]
fn broken_promises_give_poison() {
    let rows = [
        ("i8", "add nsw i8 127, 1"),
        ("i8", "shl i8 1, 8"),
        ("i8", "lshr exact i8 3, 1"),
        ("i8", "or disjoint i8 3, 1"),
        ("i8", "trunc nuw i16 256 to i8"),
        ("i8", "fptoui float -1.0 to i8"),
        ("float", "fdiv ninf float 1.0, 0.0"),
        ("i8", "extractelement <2 x i8> zeroinitializer, i32 2"),
        ("ptr addrspace(5)", "%p = alloca i32, addrspace(5); getelementptr inbounds i8, ptr addrspace(5) %p, i32 5"),
    ];
    for (ty, instructions) in rows {
        assert_eq!(run(ty, instructions).unwrap().result(), None, "{instructions}");
    }
}

#[test]
fn undefined_behaviour_is_a_fault() {
    let rows = [
        ("udiv i8 1, 0", FaultKind::UndefinedBehaviour),
        ("srem i8 -128, -1", FaultKind::UndefinedBehaviour),
        ("br i1 poison, label %a, label %a; a: ; add i8 0, 0", FaultKind::UndefinedBehaviour),
        ("%p = alloca i8, addrspace(5); store i16 0, ptr addrspace(5) %p; add i8 0, 0", FaultKind::BadAccess),
        ("call i8 @f()", FaultKind::InstructionLimit),
    ];
    for (instructions, kind) in rows {
        assert_eq!(run("i8", instructions).unwrap_err().kind(), kind, "{instructions}");
    }
}

#[test]
fn only_poison_and_open_bits_may_differ() {
    let refines = |before: &str, after: &str| {
        run("float", before).unwrap().check_refined_by(&run("float", after).unwrap()).is_ok()
    };
    let (nan, zero, negative_zero) = ("fdiv float 0.0, 0.0", "fadd float 0.0, 0.0", "fneg float 0.0");
    assert!(refines(nan, "bitcast i32 -1 to float") && !refines(nan, "fdiv float 1.0, 0.0"));
    assert!(refines("fadd nsz float 0.0, 0.0", negative_zero) && !refines(zero, negative_zero));
    assert!(refines("fneg float poison", zero) && !refines(zero, "fneg float poison"));
    assert!(refines("freeze float poison", zero) && !refines("freeze float poison", "fneg float poison"));
}
