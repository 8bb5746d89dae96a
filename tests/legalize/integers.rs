//! Integer operations at odd, narrow and wide widths, and division at its extremes.

use crate::bench::{Bench, pairs, random};

const WIDTHS: [u32; 12] = [1, 3, 8, 16, 22, 24, 32, 33, 64, 65, 96, 128];

pub fn edge_values(bits: u32) -> Vec<Vec<u8>> {
    let all = u128::MAX >> (128 - bits);
    let noise = |seed| u128::from(random(seed)) << 64 | u128::from(random(seed + 100));
    let small = [0, 1, 2, 3, u128::from(bits) - 1, u128::from(bits) / 2 + 1];
    let large =
        [all, all - 1, all >> 1, !(all >> 1), all / 3, all >> (bits / 2), noise(1), noise(2) >> (128 - bits / 2 - 1)];
    small.iter().chain(&large).map(|value| (value & all).to_le_bytes().to_vec()).collect()
}

fn at_each_width(check: impl Fn(&mut Bench, &str, u32)) {
    let mut bench = Bench::new(Vec::new());
    for bits in WIDTHS {
        bench.rows = pairs(&edge_values(bits));
        check(&mut bench, &format!("i{bits}"), bits);
    }
}

/// Makes `%x` and `%y`, with noise above their width in the registers.
const DIRTY: &str = "%x = sub $T 0, %a\n%y = sub $T 0, %b\n";

/// Makes `%d` from `%b`: a divisor that is not zero, nor -1 under the least number.
const DIVISOR: &str = "%zero = icmp eq $T %b, 0\n%minus = icmp eq $T %b, -1\n%twice = add $T %a, %a
    %least = icmp eq $T %twice, 0\n%wraps = and i1 %minus, %least\n%bad = or i1 %zero, %wraps
    %d = select i1 %bad, $T 1, $T %b\n";

#[test]
fn arithmetic_and_compares() {
    at_each_width(|bench, ty, _| {
        for op in ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"] {
            bench.check(ty, &format!("%x = sub $T 0, %a\n%r = {op} $T %x, %b"));
        }
        for predicate in ["eq", "ne", "ult", "uge", "sgt", "sle"] {
            bench.convert(ty, "i8", &format!("{DIRTY}%p = icmp {predicate} $T %x, %y\n%r = sext i1 %p to i8"));
        }
    });
}

#[test]
fn intrinsics() {
    at_each_width(|bench, ty, bits| {
        for name in ["smin", "umax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat", "ushl.sat", "sshl.sat"] {
            bench.check(ty, &format!("%x = sub $T 0, %a\n%r = call $T @llvm.{name}.$T($T %x, $T %b)"));
        }
        for name in ["abs", "ctlz", "cttz"] {
            bench.check(ty, &format!("{DIRTY}%r = call $T @llvm.{name}.$T($T %x, i1 false)"));
        }
        for name in ["ctpop", "bitreverse", "bswap"].into_iter().filter(|&name| name != "bswap" || bits % 16 == 0) {
            bench.check(ty, &format!("{DIRTY}%r = call $T @llvm.{name}.$T($T %x)"));
        }
        for (name, amount) in [("fshl", "%c"), ("fshr", "%c"), ("fshl", "-1"), ("fshr", "1"), ("fshl", "0")] {
            bench.check(ty, &format!("{DIRTY}%r = call $T @llvm.{name}.$T($T %x, $T %y, $T {amount})"));
        }
        for name in ["uadd", "sadd", "usub", "ssub", "umul", "smul"] {
            bench.convert(
                ty,
                &format!("{{ {ty}, i1 }}"),
                &format!("{DIRTY}%r = call $R @llvm.{name}.with.overflow.$T($T %x, $T %y)"),
            );
        }
        bench.convert(ty, "i8", "%r = call i8 @llvm.scmp.i8.$T($T %a, $T %b)");
    });
}

#[test]
fn casts_between_widths() {
    at_each_width(|bench, ty, bits| {
        bench.rows.retain(|row| row[1] == row[0]);
        for other in WIDTHS.into_iter().filter(|&other| other != bits) {
            for cast in if other < bits { &["trunc"][..] } else { &["zext", "sext"] } {
                bench.convert(ty, &format!("i{other}"), &format!("{DIRTY}%r = {cast} $T %x to $R"));
            }
        }
    });
}

#[test]
fn division_by_variables() {
    at_each_width(|bench, ty, bits| {
        for op in ["udiv", "sdiv", "urem", "srem"].into_iter().filter(|_| bits > 1) {
            bench.check(ty, &format!("{DIVISOR}%r = {op} $T %a, %d"));
        }
    });
}

#[test]
fn division_next_to_exact_multiples() {
    let mut bench = Bench::new(Vec::new());
    for bits in [22, 23, 24, 32, 64] {
        let all = u64::MAX >> (64 - bits);
        let row = |seed: usize| {
            let divisor = (random(seed / 2) & all >> (seed / 2 % bits)).max(1);
            [all / divisor * divisor - seed as u64 % 2, divisor, 0].map(|value| value.to_le_bytes().to_vec())
        };
        bench.rows = (0..2048).map(row).collect();
        for op in ["udiv", "srem"] {
            bench.check(&format!("i{bits}"), &format!("{DIVISOR}%r = {op} $T %a, %d"));
        }
    }
}

#[test]
fn division_by_constants() {
    at_each_width(|bench, ty, bits| {
        bench.rows.retain(|row| row[1] == row[0]);
        let fits = |divisor: &i64| divisor.unsigned_abs().ilog2() + 1 < bits;
        for divisor in [1, 2, 3, 7, 10, 14, 64, 641, -2, -7, 1_000_000_007, -5_000_000_011].into_iter().filter(fits) {
            for op in ["udiv", "sdiv", "urem", "srem", "udiv exact", "sdiv exact"] {
                bench.check(ty, &format!("%r = {op} $T %a, {divisor}"));
            }
        }
    });
}

#[test]
fn long_operations_on_extended_words() {
    let mut bench = Bench::new(pairs(&edge_values(32)));
    for (left, right) in [("zext", "zext"), ("sext", "sext"), ("zext", "sext")] {
        let extend = format!("%x = {left} i32 %a to i64\n%y = {right} i32 %b to i64\n");
        for op in ["add", "sub", "mul", "and", "or", "xor"] {
            for after in ["ashr i64 %z, 0", "lshr i64 %z, 32", "ashr i64 %z, 7", "shl i64 %z, 33", "and i64 %z, 65280"]
            {
                bench.convert("i32", "i64", &format!("{extend}%z = {op} i64 %x, %y\n%r = {after}"));
            }
        }
        for predicate in ["ult", "slt", "eq"] {
            bench.convert("i32", "i1", &format!("{extend}%r = icmp {predicate} i64 %x, %y"));
        }
        for op in ["sdiv", "urem"] {
            bench.convert("i32", "i64", &format!("{extend}%d = or i64 %y, 1\n%r = {op} i64 %x, %d"));
            bench.convert(
                "i32",
                "i64",
                &format!("{extend}%h = shl i64 %y, 31\n%d = or i64 %h, 5\n%r = {op} i64 %x, %d"),
            );
        }
    }
}

#[test]
fn all_uses_of_a_frozen_value_agree() {
    let bench = Bench::new(pairs(&edge_values(32)));
    // The sum of two naturals cannot be negative unless `nsw` is broken; the compare must then still see the true sign.
    let body = "%x = lshr i32 %a, 1\n%y = lshr i32 %b, 1\n%s = add nsw i32 %x, %y\n%f = freeze i32 %s
        store i32 %s, ptr addrspace(1) %in\n%n = icmp slt i32 %f, 0\n%m = select i1 %n, i32 1, i32 0
        %t = and i32 %f, -2\n%r = or i32 %t, %m";
    for slot in bench.results("i32", body) {
        assert_eq!(slot[0] & 1, slot[3] >> 7, "{:?}", &slot[..4]);
    }
}

#[test]
fn switches() {
    at_each_width(|bench, ty, bits| {
        let cases: &[i32] = if bits < 8 { &[0] } else { &[0, 1, 2, 3, 5, 7, 9, 12, 13, 15, 21, 31, -1, -2] };
        let case =
            |key: &i32| format!("$T {key}, label %{}\n", ["one", "one", "two", "end"][key.rem_euclid(4) as usize]);
        let cases: String = cases.iter().map(case).collect();
        let from_entry =
            if bits < 8 { "" } else { ", [4, %entry], [4, %entry], [4, %entry], [4, %entry], [4, %entry]" };
        let two = if bits < 8 { "" } else { "two: br label %end\n" };
        let from_two = if bits < 8 { "" } else { ", [2, %two]" };
        let body = format!(
            "switch $T %a, label %other [{cases}]\none: br label %end\n{two}other: br label %end
            end: %r = phi i32 [1, %one], [3, %other]{from_two}{from_entry}"
        );
        bench.convert(ty, "i32", &body);
    });
}
