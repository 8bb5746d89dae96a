//! Hand-allocated programs, which must pass as written and fail with a fault planted.
//!
//! A line is an instruction, then `;` and the virtual registers of each slot: `_` for none, `a:b` for a run, small
//! letters for vectors and capitals for scalars. `+` marks what the allocator inserted and `-` what it dropped.
//! `block`, `jump` and `split` give the graph that lanes follow, with phis and their sources after the `;`.

use bumpalo::Bump;

use super::{Bank, Snapshot};
use crate::codegen::frame::Frame;
use crate::codegen::mir::{Block, Condition, Constraints, Exit, InstId, Kind, Mir, Reg};
use crate::codegen::register_set::RegisterSet;
use crate::isa::{self, MachineInst, Op, Operand};
use crate::target::{Chip, Target, WaveSize};

const ALLOCA_BYTES: u32 = 16;

fn registers(slot: &str) -> Vec<Reg> {
    let register =
        |name: u8| if name.is_ascii_lowercase() { Reg::vector(name.into()) } else { Reg::scalar(name.into()) };
    slot.bytes().filter(u8::is_ascii_alphabetic).map(register).collect()
}

fn create(mir: &mut Mir<'_>, line: &str, target: &Target) -> InstId {
    let (text, slots) = line.split_once(" ; ").unwrap_or((line, ""));
    let slots: Vec<_> = slots.split(' ').map(registers).collect();
    let parse = |text| isa::parse(text, target).unwrap();
    let (first, none) = (Operand::vgpr(0), Operand::NONE);
    let (machine, kind, constraints) = match text.split_once(' ').unwrap_or((text, "")) {
        ("entry", _) => (MachineInst::new(Op::s_nop, &[first], &[]), Kind::Entry, Constraints::empty()),
        ("call", _) => {
            (MachineInst::new(Op::s_swappc_b64, &[none, first], &[none, first]), Kind::Call, Constraints::empty())
        }
        ("early", rest) => (parse(rest), Kind::Machine, Constraints::EARLY_CLOBBER),
        ("tied", rest) => (parse(rest), Kind::Machine, Constraints::TIED),
        _ => (parse(text), Kind::Machine, Constraints::empty()),
    };
    let id = mir.create(machine, &slots.iter().map(Vec::as_slice).collect::<Vec<_>>());
    (mir[id].kind, mir[id].constraints) = (kind, constraints);
    id
}

fn check(bank: Bank, source: &str) -> Result<(), String> {
    let target = Target { chip: Chip::by_name("gfx1100").unwrap(), wave: WaveSize::Wave32, cu_mode: false };
    let arena = Bump::new();
    let (mut mir, mut lines) = (Mir::new(0, &arena), Vec::new());
    for line in ["block"].into_iter().chain(source.lines().map(str::trim).filter(|line| !line.is_empty())) {
        let (head, regs) = line.split_once(" ; ").map_or((line, Vec::new()), |(head, regs)| (head, registers(regs)));
        let (words, block) = (head.split(' ').collect::<Vec<_>>(), mir.blocks.len().wrapping_sub(1));
        let target_block = |word: usize| words[word].parse().unwrap();
        match words[0] {
            "block" => mir.blocks.push(Block {
                phis: bumpalo::collections::Vec::from_iter_in(regs, &arena),
                insts: bumpalo::vec![in &arena],
                phi_sources: bumpalo::vec![in &arena],
                exit: Exit::None,
                home: 0,
                in_loop: None,
            }),
            "jump" => {
                mir.blocks[block].exit = Exit::Jump(target_block(1));
                mir.blocks[block].phi_sources.extend(regs);
            }
            "split" => {
                mir.blocks[block].exit = Exit::Branch(Condition::Lanes([Reg::scalar(0); 2]), [1, 2].map(target_block))
            }
            "+" => lines.push((block, line, None)),
            _ => {
                let id = create(&mut mir, line.trim_start_matches("- "), &target);
                mir.blocks[block].insts.push(id);
                lines.push((block, line, Some(id)));
            }
        }
    }
    let (has_calls, bytes) = (source.contains("call"), ALLOCA_BYTES);
    let mut frame = Frame { target, is_entry: false, has_calls, has_dynamic_alloca: false, is_accessed: true, bytes };
    let snapshot = Snapshot::new(&mir, &frame);
    frame.bytes = 8192;
    mir.blocks.iter_mut().for_each(|block| block.insts.clear());
    for (block, line, id) in lines.into_iter().filter(|(_, line, _)| !line.starts_with('-')) {
        let id = id.unwrap_or_else(|| create(&mut mir, &line[2..], &target));
        mir.blocks[block].insts.push(id);
    }
    snapshot.check(&mir, &frame, bank).map_err(|error| error.to_string())
}

/// Each fault is some text, what replaces it, and part of the finding.
fn passes_until(bank: Bank, source: &str, faults: &[(&str, &str, &str)]) {
    assert_eq!(check(bank, source), Ok(()));
    for &(right, wrong, expected) in faults {
        assert!(source.contains(right), "{right}");
        let finding = check(bank, &source.replace(right, wrong)).expect_err(wrong);
        assert!(finding.contains(expected), "{right} -> {wrong}: {finding}");
    }
}

fn vectors() -> Bank {
    Bank::Vector { vectors: RegisterSet::below(64), accumulators: RegisterSet::EMPTY }
}

const SCALARS: Bank = Bank::Scalar(((1 << 108) - 1) & !(0xf << 30));

#[test]
fn phis_that_swap_in_a_loop() {
    let source = "entry ; a:b:c
        jump 1 ; a b
        block ; x y
        v_add_f32 v3, v0, v2 ; d _ x c
        split 2 3
        block
        + v_swap_b32 v0, v1
        jump 1 ; y x
        block
        v_add_f32 v0, v3, v1 ; e _ d y";
    let faults = [
        ("+ v_swap_b32 v0, v1", "", "v_add_f32 (instruction 1) in block 1 reads v0, which does not hold %v120"),
        ("+ v_swap_b32 v0, v1", "+ v_mov_b32 v0, v1\n+ v_mov_b32 v1, v0", "does not hold"),
        ("v3", "v2", "reads v2, which does not hold %v99; see v_add_f32"),
        ("v3", "v64", "not the allocator's to give"),
        ("v_add_f32 v3", "- v_add_f32 v3", "was dropped"),
    ];
    passes_until(vectors(), source, &faults);
}

#[test]
fn a_hoisted_move_must_spare_the_other_side() {
    let source = "entry ; a:b
        + v_mov_b32 v2, v0
        split 1 2
        block
        jump 3 ; a
        block
        v_add_f32 v2, v1, v1 ; c _ b b
        jump 3 ; c
        block ; x
        v_add_f32 v0, v2, v2 ; d _ x x";
    passes_until(vectors(), source, &[("v2", "v1", "reads v1"), ("+ v_mov_b32 v2, v0", "", "reads v2")]);
}

#[test]
fn spills_and_calls() {
    let source = "entry ; a:b:c:d
        + scratch_store_b32 off, v0, s33 offset:16
        + s_add_i32 m0, s33, 4096
        + scratch_store_b32 off, v1, m0 offset:16
        + v_mov_b32 v40, v2
        + v_mov_b32 v0, v3
        call ; _ r _ d
        + scratch_load_b32 v1, off, s33 offset:16
        + s_add_i32 m0, s33, 0x1000
        + scratch_load_b32 v2, off, m0 offset:16
        s_cmp_eq_u32 0, 1
        s_cselect_b32 s4, 0, 1 ; A
        v_fma_f32 v1, v1, v2, v40 ; e _ a b c
        v_add_f32 v0, v0, v1 ; f _ r e";
    let faults = [
        ("v40", "v48", "reads v48, which does not hold %v99; see s_swappc_b64"),
        ("+ v_mov_b32 v0, v3", "", "s_swappc_b64 (instruction 1) in block 0 reads v0"),
        ("0x1000", "0x1004", "reads v2"),
        ("m0 offset:16", "s33 offset:16", "reads v1"),
        ("s33 offset:16", "s33 offset:12", "valid spill"),
        ("s33 offset:16", "s32 offset:16", "valid spill"),
        ("s_cselect", "+ s_add_i32 m0, s33, 4096\ns_cselect", "reads scc"),
    ];
    passes_until(vectors(), source, &faults);
}

#[test]
fn tied_and_early_results() {
    let source = "entry ; a:b
        + v_mov_b32 v2, v0
        tied v_permlane16_b32 v2, v1, s0, s1 ; c _ b _ _ a
        early v_mad_u64_u32 v[4:5], null, v0, v2, 0 ; d:e _ a c";
    let faults = [("+ v_mov_b32 v2, v0", "", "v_permlane16_b32"), ("v[4:5]", "v[1:2]", "too early")];
    passes_until(vectors(), source, &faults);
}

#[test]
fn scalar_copies_are_dropped_only_where_values_agree() {
    let source = "s_mov_b32 s0, 0 ; I
        - s_mov_b32 s0, s0 ; C _ I
        s_branch 1
        block
        - s_mov_b32 s0, s0 ; P _ C
        s_add_u32 s1, s0, 1 ; N _ P
        s_cmp_lt_u32 s0, 9 ; _ _ P
        s_mov_b32 s0, s1 ; C _ N
        s_cbranch_scc1 1
        s_branch 2
        block
        s_add_u32 s0, s1, 1 ; R _ N";
    let faults = [
        ("s_mov_b32 s0, s1", "- s_mov_b32 s0, s1", "reads s0, which does not hold %s80"),
        ("s1", "s0", "s_cmp_lt_u32"),
        ("s_cbranch", "+ s_add_i32 m0, s0, 1\ns_cbranch", "reads scc"),
        ("s1", "s32", "not the allocator's to give"),
    ];
    passes_until(SCALARS, source, &faults);
}

#[test]
fn scalar_inputs_lanes_and_named_registers() {
    let source = "s_mov_b32 s9, s5 ; A
        s_mov_b32 s8, s4 ; B
        s_load_b64 s[10:11], s[8:9], 0 ; C:D _ B:A
        + v_writelane_b32 v41, s10, 3
        s_mov_b32 vcc_lo, s11 ; _ _ D
        s_not_b32 s34, s8 ; E _ B
        v_div_fmas_f32 v0, v0, v0, v0
        s_mov_b32 s16, s34 ; _ _ E
        s_not_b32 s35, s34 ; F _ E
        call
        + v_readlane_b32 s0, v41, 3
        s_add_u32 s0, s0, s35 ; G _ C F";
    let faults = [
        ("s_mov_b32 s9, s5 ; A", "s_mov_b32 s4, s5 ; A\n+ s_mov_b32 s9, s4", "reads s8"),
        ("s34", "vcc_lo", "v_div_fmas_f32"),
        ("C:D _", "C _", "wider than its virtual registers"),
        ("s35", "s16", "s_swappc_b64"),
        ("s35", "s20", "reads s20"),
        ("s0, v41, 3", "s0, v41, 4", "reads s0"),
        ("v41", "v39", "spills to a register that is in use; see s_swappc_b64"),
        ("v0, v0, v0, v0", "v41, v0, v0, v0", "spills to a register that is in use; see v_div_fmas_f32"),
        ("s_not_b32 s35, s34 ; F", "s_not_b32 s35, s34 ; F:H", "misaligned"),
    ];
    passes_until(SCALARS, source, &faults);
}
