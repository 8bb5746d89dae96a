//! Float operations and conversions whose results are exact or correctly rounded.

use crate::bench::{Bench, pairs};
use crate::integers::edge_values;

pub const FLUSH: &str = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;
const TYPES: [(&str, &str); 4] = [("half", "f16"), ("bfloat", "bf16"), ("float", "f32"), ("double", "f64")];
const NUMBERS: [f64; 23] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    3.0,
    0.499_999_97,
    0.1,
    127.5,
    1.003_906_25,
    -129.0,
    65504.0,
    3e-7,
    -1e-40,
    3e-310,
    2_147_483_648.0,
    -6.1e18,
    3e38,
    1.000_488_281_250_001,
    f64::MAX,
    f64::NEG_INFINITY,
    f64::NAN,
];

fn encode(ty: &str, number: f64) -> Vec<u8> {
    match ty {
        "half" => half::f16::from_f64(number).to_le_bytes().into(),
        "bfloat" => half::bf16::from_f64(number).to_le_bytes().into(),
        "float" => (number as f32).to_le_bytes().into(),
        _ => number.to_le_bytes().into(),
    }
}

fn for_each_type(check: impl Fn(&mut Bench, &str, &str)) {
    let mut bench = Bench::new(Vec::new());
    for attributes in ["", FLUSH] {
        for (ty, suffix) in TYPES {
            (bench.rows, bench.attributes) = (pairs(&NUMBERS.map(|number| encode(ty, number))), attributes);
            check(&mut bench, ty, suffix);
        }
    }
}

#[test]
fn arithmetic() {
    for_each_type(|bench, ty, suffix| {
        for op in
            ["fadd $T %a, %b", "fmul $T %a, %b", "fdiv $T %a, %b", "fdiv $T %a, 4.0", "frem $T %a, %b", "fneg $T %a"]
        {
            bench.check(ty, &format!("%r = {op}"));
        }
        for name in ["minimum", "maximum", "minimumnum", "maxnum", "copysign"] {
            bench.check(ty, &format!("%r = call $T @llvm.{name}.{suffix}($T %a, $T %b)"));
        }
        bench.convert(ty, "i1", "%r = fcmp ule $T %a, %b");
        bench.rows.retain(|row| row[0] == row[1]);
        for name in ["sqrt", "round", "floor", "rint", "fabs"] {
            bench.check(ty, &format!("%r = call $T @llvm.{name}.{suffix}($T %a)"));
        }
        for exponent in ["i32 3", "i32 -70000", "i64 4294967296", "i8 -3"] {
            let width = exponent.split(' ').next().unwrap();
            bench.check(ty, &format!("%r = call $T @llvm.ldexp.{suffix}.{width}($T %a, {exponent})"));
        }
        bench.convert(ty, &format!("{{ {ty}, i32 }}"), &format!("%r = call $R @llvm.frexp.{suffix}.i32($T %a)"));
    });
}

#[test]
fn conversions_from_floats() {
    for_each_type(|bench, ty, suffix| {
        bench.rows.retain(|row| row[0] == row[1]);
        for bits in [8, 32, 40, 64, 128] {
            for cast in ["fptosi", "fptoui"] {
                bench.convert(ty, &format!("i{bits}"), &format!("%r = {cast} $T %a to $R"));
                bench.convert(ty, &format!("i{bits}"), &format!("%r = call $R @llvm.{cast}.sat.$R.{suffix}($T %a)"));
            }
        }
        for (other, _) in TYPES {
            match encode(other, 0.0).len().cmp(&encode(ty, 0.0).len()) {
                std::cmp::Ordering::Less => bench.convert(ty, other, "%r = fptrunc $T %a to $R"),
                std::cmp::Ordering::Greater => bench.convert(ty, other, "%r = fpext $T %a to $R"),
                std::cmp::Ordering::Equal => {}
            }
        }
    });
}

#[test]
fn conversions_from_integers() {
    let mut bench = Bench::new(Vec::new());
    for bits in [1, 8, 32, 40, 64, 65, 128] {
        bench.rows = pairs(&edge_values(bits));
        for (ty, _) in TYPES {
            for cast in ["sitofp", "uitofp"] {
                bench.convert(&format!("i{bits}"), ty, &format!("%x = sub $T %a, %b\n%r = {cast} $T %x to $R"));
            }
        }
    }
}
