//! What the text reader refuses, with the message and the place.

use crate::try_read;

/// `^` marks where the error must point.
#[track_caller]
fn refuses(marked: &str, message: &str) {
    let error = try_read(marked.replace('^', "").as_bytes()).expect_err(marked);
    assert!(error.message.contains(message), "{marked}: {error}");
    assert_eq!(Some(error.position.index()), marked.find('^'), "{marked}: {error}");
}

#[track_caller]
fn refuses_body(body: &str, message: &str) {
    refuses(&format!("define void @f(i32 %x, i1 %c, float %y, ptr %p) {{\nentry:\n{body}\nret void\n}}"), message);
}

#[test]
fn wrong_types_are_named() {
    refuses_body("%a = add i64 ^%x, 1", "`%x` has type i32, not i64");
    refuses_body("^%a = add float %y, %y", "`add` needs integers, not float");
    refuses_body("^%a = zext i32 %x to i8", "cannot turn i32 into i8");
    refuses_body("%a = fadd float %y, ^1", "a float constant such as 1.0");
    refuses_body("ret ^i32 %x", "expected the type void, found i32");
    refuses_body("%a = getelementptr { i8 }, ptr %p, i32 0, ^i32 %x", "no such field");
    refuses_body("^%a = load atomic i32, ptr %p release, align 4", "cannot be release");
    refuses_body("store <2 x i8> ^<i8 1>, ptr %p", "has 2 members");
    refuses_body("store i8 0, ptr %p, align ^3", "a power of two");
    refuses("@g = addrspace(1) global i8 0\ndefine ptr @f() { ret ptr ^@g }", "has type ptr addrspace(1), not ptr");
}

#[test]
fn names_must_be_defined_once_and_before_their_uses() {
    refuses_body("%a = add i32 ^%b, 1", "`%b` is not defined");
    refuses_body("br label ^%nowhere", "`%nowhere` is not defined");
    refuses_body("call void ^@g()", "`@g` is not defined");
    refuses_body("^%x = add i32 1, 1", "`%x` is defined twice");
    refuses_body("%a = add i32 ^%b, 1\n%b = add i32 %x, 1", "not defined on every path");
    refuses_body("^%a = bitcast i32 %a to i32", "not defined on every path");
    let diamond = "br i1 %c, label %side, label %join\nside:\n%a = add i32 %x, 1\nbr label %join\njoin:";
    refuses_body(&format!("{diamond}\n%b = add i32 ^%a, 1"), "not defined on every path");
    refuses_body(&format!("{diamond}\n%b = phi i32 [ ^%a, %entry ], [ %a, %side ]"), "not defined on every path");
    refuses_body(&format!("{diamond}\n^%b = phi i32 [ %a, %side ]"), "has no value for the first block");
    refuses_body(
        &format!("{diamond}\n^%b = phi i32 [ 0, %entry ], [ 0, %side ], [ 0, %join ]"),
        "does not branch here",
    );
    refuses("@a = alias i8, ptr @b\n^@b = alias i8, ptr @b", "cycle");
}

#[test]
fn blocks_must_be_well_formed() {
    refuses_body("%a = add i32 %x, 1\n^next:", "to end the block");
    refuses_body("^br label %entry", "first block");
    refuses_body("^switch i32 %x, label %a [ i32 1, label %a i32 1, label %a ]\na:", "two cases");
    refuses("define void @f() ^{\n ret void", "never closed");
}

#[test]
fn wrong_intrinsic_calls_are_explained() {
    refuses_body("%a = call float ^@llvm.fma.f32(float %y, float %y)", "takes 3 arguments, not 2");
    refuses_body("%a = call float ^@llvm.sqrt.f32(i32 %x)", "takes float as argument 1, not i32");
    refuses_body("%a = call i64 ^@llvm.amdgcn.workitem.id.x()", "returns i32, not i64");
    refuses_body("%a = call i32 ^@llvm.amdgcn.ds.swizzle(i32 %x, i32 %x)", "takes a constant as argument 2");
    refuses_body("%a = call i32 ^@llvm.ctlz.i32(i32 %x, i1 %c)", "takes a constant as argument 2");
    let one_coordinate = "%a = call float ^@llvm.amdgcn.image.load.2d(i32 1, i32 %x, <8 x i32> undef, i32 0, i32 0)";
    refuses_body(one_coordinate, "takes 6 arguments, not 5");
}

#[test]
fn what_is_not_supported_is_named() {
    refuses_body("%a = load ^fp128, ptr %p", "`fp128` is not supported");
    refuses_body("^indirectbr ptr %p, []", "`indirectbr` is not supported");
    refuses_body("%a = call i32 ^@llvm.read_register.i32(metadata !{})", "`@llvm.read_register.i32` is not supported");
    refuses("^module asm \"s_nop 0\"", "`module asm` is not supported");
    refuses("@g = ^thread_local global i8 0", "`thread_local` is not supported");
}

#[test]
fn nesting_is_bounded_however_it_is_spelt() {
    let deep = 100_000;
    let arrays = format!("@g = global {}i8{} undef", "[1 x ".repeat(deep), "]".repeat(deep));
    let sums = format!("@g = global i8 {}1{}", "add (i8 1, i8 ".repeat(deep), ")".repeat(deep));
    let step = |n: usize| format!("%t{} = type {{ %t{n}, %t{n} }}\n@g{n} = external global %t{n}\n", n + 1);
    let names = format!("%t0 = type i8\n{}", (0..deep).map(step).collect::<String>());
    for text in [arrays, sums, names] {
        assert!(try_read(text.as_bytes()).unwrap_err().message.contains("nest only 100 deep"));
    }
    refuses("%t = type { ^%t }\n@g = external global %t", "contains itself");
}

#[test]
fn other_formats_and_targets_are_recognised() {
    refuses("target triple = ^\"nvptx64-nvidia-cuda\"", "for `nvptx64-nvidia-cuda`, not for an AMD GPU");
    for (input, message) in [
        (&b"BC\xc0\xde\x35\x14"[..], "bitcode"),
        (b"\x7fELF\x02", "already compiled"),
        (b"\xff\xfed\0e\0", "UTF-16"),
        (b"// add\n__kernel void add(__global int *p) { *p += 1; }", "OpenCL source"),
        (b"//\n.version 7.0\n.target sm_80\n@%p1 bra L;", "PTX"),
    ] {
        let error = try_read(input).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}
