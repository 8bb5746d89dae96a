//! The cost model, and the decisions that rest on phis being free.

use comber_core::{CostKind, CostModel, analysis::use_counts};
use comber_target_amdgpu::cost::AmdgpuCosts;
use comber_target_amdgpu::target::{Chip, Target, WaveSize};

use crate::harness::{read, transform};

const KINDS: [CostKind; 4] = [CostKind::Throughput, CostKind::Latency, CostKind::CodeSize, CostKind::SizeAndLatency];

const CHIPS: [&str; 3] = ["gfx1010", "gfx1030", "gfx1100"];

/// The cost of each instruction of the first function, for each chip.
fn costs(source: &str, kind: CostKind) -> Vec<Vec<u32>> {
    let (module, arena) = (read(source), bumpalo::Bump::new());
    let (function, mut all) = (&module.functions[0], Vec::new());
    let uses = use_counts(function, &arena);
    for chip in CHIPS.map(|name| Chip::by_name(name).unwrap()) {
        let model = AmdgpuCosts::new(Target { chip, wave: WaveSize::Wave32, cu_mode: false });
        let instructions = function.blocks().flat_map(|block| function.instructions(block));
        all.push(instructions.map(|inst| model.cost(function, inst, uses, kind)).collect());
    }
    all
}

#[test]
fn control_flow_costs_the_same_on_every_chip() {
    // A conditional branch, a switch of three cases, two jumps, a phi, a store and a return.
    let expected = [[7, 32, 4, 4, 1, 1, 10], [7, 32, 4, 4, 0, 1, 10], [5, 24, 1, 1, 0, 1, 1], [5, 24, 1, 1, 0, 1, 1]];
    for (kind, expected) in KINDS.into_iter().zip(expected) {
        for found in costs(include_str!("../../../tests/cases/control-flow-cost.ll"), kind) {
            assert_eq!(found, expected, "{kind:?}");
        }
    }
}

#[test]
fn rates_come_from_the_instruction_table() {
    let source = "define void @f(i32 %x, i64 %y, <4 x float> %v, <4 x half> %h) {
          %full = add i32 %x, %x
          %half = shl i64 %y, %y
          %quarter = mul i32 %x, %x
          %shift = mul i32 %x, 8
          %lanes = fadd <4 x float> %v, %v
          %pairs = fadd <4 x half> %h, %h
          ret void
        }";
    assert_eq!(costs(source, CostKind::Throughput)[0], [1, 2, 4, 1, 4, 2, 10]);
    assert_eq!(costs(source, CostKind::CodeSize)[0], [1, 1, 1, 1, 4, 2, 1]);
}

#[test]
fn only_a_product_that_will_fuse_is_free() {
    let product_costs = |flag: &str, addend: &str| {
        let source = format!(
            "define float @f(float %x, float %y) {{
              %p = fmul contract float %x, %y
              %q = fmul contract float %y, %y
              %s = fadd {flag} float %p, {addend}
              ret float %s
            }}"
        );
        costs(&source, CostKind::Throughput)[0][..2].to_vec()
    };
    assert_eq!(product_costs("contract", "%x"), [0, 1]);
    assert_eq!(product_costs("contract", "%q"), [0, 1]);
    assert_eq!(product_costs("", "%x"), [1, 1]);
    assert_eq!(product_costs("contract", "%p"), [1, 1]);
}

#[test]
fn an_atomic_that_a_chip_lacks_costs_a_loop_there() {
    let source = "define void @f(ptr addrspace(1) %p) {
          %old = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic, !amdgpu.no.fine.grained.memory !{}
          ret void
        }";
    let found = costs(source, CostKind::CodeSize);
    let on = |name: &str| found[CHIPS.iter().position(|&chip| chip == name).unwrap()][0];
    assert!(on("gfx1100") == 1 && on("gfx1030") > 5, "{found:?}");
}

/// A loop of `turns` that is tested at the top, and passes a value down a line of `phis` phis.
fn delay_line(phis: usize, turns: &str) -> String {
    let phi = |index: usize| format!("%d{index} = phi i32 [ %x, %entry ], [ %d{}, %body ]\n", index + 1);
    format!(
        "define i32 @f(i32 %x, i8 %count) {{
        entry:
          %n = zext i8 %count to i32
          br label %header
        header:
          {}
          %d{phis} = phi i32 [ 0, %entry ], [ %next, %body ]
          %more = icmp ult i32 %d{phis}, {turns}
          br i1 %more, label %body, label %done
        body:
          %next = add i32 %d{phis}, 1
          br label %header
        done:
          ret i32 %d1
        }}",
        (1..phis).map(phi).collect::<String>(),
    )
}

#[test]
fn a_header_of_64_phis_rotates_and_unrolls_like_one_of_a_single_phi() {
    for phis in [1, 64] {
        let rotated = transform("loop-rotate", &delay_line(phis, "%n"));
        assert_eq!(rotated.matches("icmp").count(), 2, "{phis} phis:\n{rotated}");
        let unrolled = transform("loop-rotate,loop-unroll,instcombine,simplifycfg", &delay_line(phis, "16"));
        assert!(!unrolled.contains("phi") && !unrolled.contains("br "), "{phis} phis:\n{unrolled}");
    }
}
