//! The approximate `float` expansions, held to their error bounds against the host's `f64` functions.

use crate::bench::{Bench, random};
use crate::floats::FLUSH;

struct Case {
    body: &'static str,
    exact: fn(f64, f64) -> f64,
    ulps: f64,
}

const CASES: &[Case] = &[
    Case { body: "fdiv float %a, %b, !fpmath !0", exact: |a, b| a / b, ulps: 2.5 },
    Case { body: "fdiv float -1.0, %a, !fpmath !0", exact: |a, _| -1.0 / a, ulps: 2.5 },
    Case { body: "call float @llvm.sqrt.f32(float %a), !fpmath !0", exact: |a, _| a.sqrt(), ulps: 2.5 },
    Case { body: "call float @llvm.sqrt.f32(float %a)", exact: |a, _| a.sqrt(), ulps: 0.5 },
    Case { body: "call float @llvm.exp.f32(float %a)", exact: |a, _| a.exp(), ulps: 3.0 },
    Case { body: "call float @llvm.exp2.f32(float %a)", exact: |a, _| a.exp2(), ulps: 3.0 },
    Case { body: "call float @llvm.exp10.f32(float %a)", exact: |a, _| 10f64.powf(a), ulps: 3.0 },
    Case { body: "call afn float @llvm.exp.f32(float %a)", exact: |a, _| a.exp(), ulps: 200.0 },
    Case { body: "call afn float @llvm.exp10.f32(float %a)", exact: |a, _| 10f64.powf(a), ulps: 200.0 },
    Case { body: "call float @llvm.log.f32(float %a)", exact: |a, _| a.ln(), ulps: 3.0 },
    Case { body: "call float @llvm.log2.f32(float %a)", exact: |a, _| a.log2(), ulps: 3.0 },
    Case { body: "call float @llvm.log10.f32(float %a)", exact: |a, _| a.log10(), ulps: 3.0 },
    Case { body: "call afn float @llvm.log.f32(float %a)", exact: |a, _| a.ln(), ulps: 4.0 },
    Case { body: "call float @llvm.powi.f32.i32(float %a, i32 5)", exact: |a, _| a.powi(5), ulps: 4.0 },
];

/// Floats of any size, those where the exponentials are finite, and the special ones.
fn operand(seed: usize) -> f32 {
    match seed % 8 {
        0..3 => f32::from_bits(random(seed) as u32),
        3..7 => (random(seed) % 30_000_000) as f32 * 1e-5 - 160.0,
        _ => [0.0, -0.0, 1.0, f32::INFINITY, f32::NEG_INFINITY, 1e-41, f32::MAX][seed / 8 % 7],
    }
}

fn is_within(actual: f32, exact: f64, ulps: f64, flushes: bool) -> bool {
    let nearest = exact as f32;
    let ulp = f64::from(nearest.abs().min(f32::MAX.next_down()).next_up() - nearest.abs().min(f32::MAX.next_down()));
    actual == nearest
        || actual.is_nan() && exact.is_nan()
        || flushes && actual == 0.0 && nearest.is_subnormal()
        || (f64::from(actual) - exact).abs() <= ulps * ulp
}

#[test]
fn approximations_keep_their_bounds() {
    for attributes in ["", FLUSH] {
        let flushes = attributes == FLUSH;
        let is_read = |pair: &[f32; 2]| !(flushes && pair.iter().any(|number| number.is_subnormal()));
        let operands: Vec<_> =
            (0..1024).map(|seed| [operand(seed), operand(seed * 7 + seed / 8)]).filter(is_read).collect();
        let mut bench =
            Bench::new(operands.iter().map(|&[a, b]| [a, b, 0.0].map(|it| it.to_le_bytes().to_vec())).collect());
        (bench.attributes, bench.module) = (attributes, "!0 = !{float 2.5}".into());
        for case in CASES {
            let results = bench.results("float", &format!("%r = {}", case.body));
            let results = results.iter().map(|slot| f32::from_le_bytes(slot[..4].try_into().unwrap()));
            let is_wrong = |&([a, b], actual): &([f32; 2], f32)| {
                !is_within(actual, (case.exact)(a.into(), b.into()), case.ulps, flushes)
            };
            if let Some((operands, actual)) = operands.iter().copied().zip(results).find(is_wrong) {
                bench.fail(format!("{} of {operands:?} gives {actual:e}", case.body));
            }
        }
    }
}
