//! Values of every shape as arguments and results, in registers and on the stack.

use crate::bench::{Bench, random_rows};

#[test]
fn arguments_and_results_survive_a_call() {
    let mut bench = Bench::new(random_rows(8));
    let types = [
        "i1",
        "i8",
        "half",
        "i64",
        "i96",
        "<3 x i8>",
        "<3 x i16>",
        "<2 x double>",
        "<{ i8, <4 x i8>, float }>",
        "[20 x i32]",
        "[40 x i32]",
    ];
    for chip in ["gfx1030", "gfx1100"] {
        for ty in types {
            bench.chip = chip;
            bench.module = "define internal $T @pick($T %x, i1 %first, $T %y) noinline {
                %r = select i1 %first, $T %x, $T %y\nret $T %r\n}"
                .into();
            bench.check(ty, "%odd = trunc i32 %id to i1\n%r = call $T @pick($T %a, i1 %odd, $T %b)");
        }
    }
}

#[test]
fn extensions_scalar_registers_and_copies() {
    let mut bench = Bench::new(random_rows(8));
    bench.module =
        "define internal signext i8 @mix(i8 zeroext %x, i32 inreg %k, ptr addrspace(5) byval([3 x i32]) %p) noinline {
          %at = getelementptr i32, ptr addrspace(5) %p, i32 2\n%v = load i32, ptr addrspace(5) %at
          store i32 0, ptr addrspace(5) %at\n%w = zext i8 %x to i32\n%q = udiv i32 %v, 77\n%s = add i32 %q, %k
          %h = lshr i32 %w, 3\n%t = xor i32 %s, %h\n%r = trunc i32 %t to i8\nret i8 %r\n}"
            .into();
    let body = "%p = alloca [3 x i32], addrspace(5)\n%at = getelementptr i32, ptr addrspace(5) %p, i32 2
        store i32 %b, ptr addrspace(5) %at\n%x = trunc i32 %a to i8
        %y = call signext i8 @mix(i8 zeroext %x, i32 inreg %group, ptr addrspace(5) byval([3 x i32]) %p)
        %z = sext i8 %y to i32\n%kept = load i32, ptr addrspace(5) %at\n%r = add i32 %z, %kept";
    bench.check("i32", body);
}
