//! Dual issue, and the hints that go with issuing.

use crate::diffs::optimised;
use crate::listings::{finished, listing};
use crate::{random_below, target};
use comber_target_amdgpu::isa::{Encoding, MachineInst, Op, Operand, OperandType};

#[test]
fn independent_neighbours_pair_in_wave32() {
    let apart = "v_and_b32 v0, v4, v5\nv_sub_f32 v1, v8, v9";
    optimised("gfx1100/64 gfx1030", apart);
    optimised(
        "gfx1100",
        "- v_and_b32 v0, v4, v5
        s_mov_b32 s0, 0
        - v_mul_f32 v1, s0, v6
        + s_delay_alu instid0(SALU_CYCLE_1)
        + v_dual_mul_f32 v1, s0, v6 :: v_dual_and_b32 v0, v4, v5",
    );
    optimised(
        "gfx1100",
        "- v_and_b32 v0, v4, v5
        - v_sub_f32 v1, v8, v9
        + v_dual_sub_f32 v1, v8, v9 :: v_dual_and_b32 v0, v5, v4",
    );
}

#[test]
fn nothing_pairs_across_a_change_of_exec_or_mode() {
    for fence in ["s_and_saveexec_b32 s0, s1", "v_cmpx_eq_u32 v8, v9", "s_denorm_mode 0", "s_setreg_b32 1, s0", "next:"]
    {
        optimised("gfx1100", &format!("v_mov_b32 v0, 0\n{fence}\nv_mov_b32 v1, 0"));
    }
}

#[test]
fn hints_from_inline_assembly_are_replaced() {
    optimised(
        "gfx1100",
        "- s_clause 5\n- s_delay_alu 1\n+ s_clause 1\ns_load_dword s4, s[0:1]\ns_load_dword s5, s[0:1]",
    );
}

#[test]
fn hints_name_the_producer_and_share_an_instruction() {
    optimised(
        "gfx1100",
        "v_not_b32 v1, v0
        v_not_b32 v2, v0
        + s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1)
        v_not_b32 v3, v1
        s_nop 0
        v_not_b32 v4, v3
        ds_write_b32 v0, v4
        v_not_b32 v5, v4",
    );
}

/// Gives each result a hash of its operation and sources, so any change to the data flow shows.
fn final_registers(insts: &[MachineInst]) -> Vec<u64> {
    let mut registers: Vec<u64> = (0..512).collect();
    let mut held_back = None;
    for inst in insts.iter().filter(|inst| inst.dst[0] != Operand::NONE) {
        let sources = inst.src.iter().zip(inst.op.info().src).filter(|source| source.1 != OperandType::None);
        let mut values: Vec<u64> = sources.map(|source| registers[usize::from(source.0.0)]).collect();
        let mut op = inst.op;
        if let Some(swapped) = op.swapped().filter(|&swapped| (swapped as u16, values[1]) < (op as u16, values[0])) {
            values.swap(0, 1);
            op = swapped;
        }
        let result = values
            .iter()
            .fold(op as u64, |hash, value| (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29));
        let write = (usize::from(inst.dst[0].0), result);
        if inst.encoding == Encoding::DualX {
            held_back = Some(write);
        } else {
            held_back.take().into_iter().chain([write]).for_each(|(register, value)| registers[register] = value);
        }
    }
    registers
}

#[test]
fn pairing_keeps_the_data_flow_of_random_code() {
    let (target, mut below, mut pairs) = (target("gfx1100"), random_below(), 0);
    for _ in 0..300 {
        let mut line = || {
            let (dst, one, other) = (below(10), below(10), below(10));
            match below(12) {
                0 => format!("v_cmp_lt_f32 vcc_lo, v{one}, v{other}\n"),
                1 => format!("v_readfirstlane_b32 s0, v{one}\n"),
                2 => format!("v_mul_f32 v{dst}, s0, v{other}\n"),
                3 => format!("v_mov_b32 v{dst}, v{one}\n"),
                4 => format!("ds_read_b32 v{dst}, v{one}\n"),
                kind => {
                    let ops = [
                        Op::v_fmac_f32,
                        Op::v_sub_f32,
                        Op::v_add_f32,
                        Op::v_and_b32,
                        Op::v_lshlrev_b32,
                        Op::v_xor_b32,
                        Op::v_cndmask_b32,
                    ];
                    format!("{} v{dst}, v{one}, v{other}\n", ops[kind as usize - 5].name())
                }
            }
        };
        let source: String = (0..40).map(|_| line()).collect();
        let paired = finished(&source, &target, true).insts;
        assert_eq!(final_registers(&paired), final_registers(&listing(&source, &target).insts), "{source}");
        pairs += paired.iter().filter(|inst| inst.encoding == Encoding::DualX).count();
    }
    assert!(pairs > 1000, "only {pairs} pairs");
}
