//! Short inputs that stand for a vast amount of code or work are refused or held in bounds.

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

/// With a branch each, the quotients would all be live in three blocks for every division.
#[test]
fn many_long_divisions_add_a_bounded_number_of_blocks() {
    const COUNT: u64 = 400;
    let mut source = String::from("define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %by) {\n");
    for n in 0..COUNT {
        writeln!(source, "%p{n} = getelementptr i64, ptr addrspace(1) %out, i32 {n}").unwrap();
        writeln!(source, "%x{n} = load volatile i64, ptr addrspace(1) %p{n}\n%q{n} = udiv i64 %x{n}, %by").unwrap();
        writeln!(source, "store i64 %q{n}, ptr addrspace(1) %p{n}").unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &(source + "ret void\n}"));
    let branches = sandbox.ok("compile k.ll --mcpu gfx1030 --emit asm -o -").matches("s_cbranch").count();
    assert!((1..=COUNT as usize / 2).contains(&branches), "{branches} branches");
    let printed = sandbox.ok(&format!("run k.ll --grid 1 --arg u64[{COUNT}]:700,70000000000 --arg u64:7"));
    let quotients: Vec<&str> = printed.split_whitespace().skip(2).collect();
    assert_eq!(quotients, ["100", "10000000000"].repeat(COUNT as usize / 2));
}

/// Inlined whole, each link would be copied once for every link above it.
#[test]
fn a_long_chain_of_only_calls_is_cut() {
    let mut source = String::from("define internal i32 @f0(i32 %x) {\nret i32 %x\n}\n");
    for n in 1..=1500 {
        let body = format!("%y = call i32 @f{}(i32 %x)\n%z = mul i32 %y, %x\n%sum = add i32 %z, 1", n - 1);
        writeln!(source, "define internal i32 @f{n}(i32 %x) {{\n{body}\nret i32 %sum\n}}").unwrap();
    }
    let sandbox = crate::kernels::kernel(&format!(
        "%sum = call i32 @f1500(i32 %id)\nstore i32 %sum, ptr addrspace(1) %own\n---\n{source}"
    ));
    assert!(sandbox.ok("compile k.ll --mcpu gfx1030 --emit asm -o -").contains("s_swappc_b64"));
    assert_eq!(crate::kernels::run(&sandbox, "gfx1030", 32, 2, "i32[2]"), "1 1501");
}
