//! Short inputs that stand for a vast amount of code are refused.

use std::fmt::Write;

use crate::sandbox::Sandbox;

#[test]
fn exponential_inlining_is_refused() {
    let work = "store volatile i32 0, ptr %p\n".repeat(1100);
    let mut source = format!("define internal void @f0(ptr %p) alwaysinline {{\n{work}ret void\n}}\n");
    for (level, calls) in [(1, 4), (2, 300), (3, 300)] {
        let calls = format!("call void @f{}(ptr %p)\n", level - 1).repeat(calls);
        writeln!(source, "define void @f{level}(ptr %p) alwaysinline {{\n{calls}ret void\n}}").unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &source);
    sandbox.fails("compile k.ll --mcpu gfx1030 -o out", 1, "instructions to `f2`; the limit is 1000000");
}

#[test]
fn a_very_wide_product_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "k.ll",
        "define void @f(ptr %p) {\n%x = load i8192, ptr %p\n%y = mul i8192 %x, %x\nstore i8192 %y, ptr %p\nret void\n}",
    );
    sandbox.fails("compile k.ll --mcpu gfx1030 -o out", 1, "k.ll:3:");
    sandbox.fails("compile k.ll --mcpu gfx1030 -o out", 1, "wider than 4096 bits");
}
