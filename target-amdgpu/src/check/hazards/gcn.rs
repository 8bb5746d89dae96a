//! The wait states of GCN and CDNA: dependencies that the hardware does not see, so the program must let a number
//! of instructions pass. Any instruction is one wait state, and `s_nop N` is `N + 1`.
//!
//! The rules are lists of what one instruction needs after another. Those of matrix instructions are in `mfma`.

use super::{mfma, wait_states};
use crate::check::paths::{Fate, Risk};
use crate::check::program::Step;
use crate::check::registers::Registers;
use crate::isa::{Encoding, Format, MachineInst, Op, OpFlags, Operand, Sdwa};
use crate::target::{Generation, Target, WaveSize};

/// The longest wait after anything but a matrix instruction.
const LONGEST_PLAIN_WAIT: u8 = 5;
const HARDWARE_REGISTER_BITS: i32 = 0x3f;

/// Whether a rule applies, the wait states that it then needs, and what to say if they are missing.
pub type Rule = (bool, u8, &'static str);

/// An instruction that may still be at work.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recent {
    pub inst: MachineInst,
    pub writes: Registers,
    /// Wait states since.
    pub elapsed: u8,
    /// The latest instruction made the hardware lose sight of this one.
    pub is_hidden: bool,
}

impl Recent {
    pub fn broken(&self, rules: &[Rule]) -> Option<&'static str> {
        rules.iter().find(|&&(applies, needed, _)| applies && self.elapsed < needed).map(|&(.., problem)| problem)
    }

    fn has(&self, flags: OpFlags) -> bool {
        self.inst.op.info().flags.contains(flags)
    }

    fn conflict(&self, next: &Step, target: &Target) -> Option<&'static str> {
        match self.inst.op.info().format {
            _ if self.has(OpFlags::MATRIX) => mfma::after_product(self, next, target),
            format if format.is_vector_alu() => self
                .after_vector(next)
                .or_else(|| self.after_vector_on_cdna3(next).filter(|_| target.generation() == Generation::Gfx942))
                .or_else(|| mfma::after_vector(self, next, target)),
            format if format.is_scalar_alu() => self.after_scalar(next),
            _ => self.after_store(next, target),
        }
    }

    fn after_vector(&self, next: &Step) -> Option<&'static str> {
        let (scalars, is_dpp) = (self.writes & Registers::SCALARS, next.inst.encoding.is_dpp());
        let selects_lane = matches!(next.inst.op, Op::v_readlane_b32 | Op::v_writelane_b32);
        let tests = |condition, mask| scalars.overlaps(mask) && next.is_valu() && next.inst.src.contains(&condition);
        self.broken(&[
            (
                next.format().is_vector_memory() && scalars.overlaps(next.reads),
                5,
                "hazard: vector memory reads a scalar register within 5 wait states of a vector write",
            ),
            (
                selects_lane && scalars.overlaps(source(&next.inst, 1)),
                4,
                "hazard: a lane is selected within 4 wait states of a vector write of its number",
            ),
            (
                matches!(next.inst.op, Op::v_div_fmas_f32 | Op::v_div_fmas_f64) && scalars.overlaps(Registers::VCC),
                4,
                "hazard: v_div_fmas is within 4 wait states of a vector write of vcc",
            ),
            (
                tests(Operand::VCCZ, Registers::VCC) || tests(Operand::EXECZ, Registers::EXEC),
                5,
                "hazard: vccz or execz is read within 5 wait states of a vector write of its mask",
            ),
            (
                is_dpp && self.writes.overlaps(next.reads & Registers::VECTORS),
                2,
                "hazard: DPP reads a register within 2 wait states of its write",
            ),
            (
                is_dpp && scalars.overlaps(Registers::EXEC),
                5,
                "hazard: DPP is within 5 wait states of a vector write of exec",
            ),
        ])
    }

    /// CDNA 3 forwards fewer results from one vector instruction to the next.
    fn after_vector_on_cdna3(&self, next: &Step) -> Option<&'static str> {
        let (vectors, writes_exec) = (self.writes & Registers::VECTORS, self.writes.overlaps(Registers::EXEC));
        let reads_lane = matches!(next.inst.op, Op::v_readlane_b32 | Op::v_readfirstlane_b32);
        let swaps_lanes = next.has(OpFlags::CROSS_LANE) && next.has(OpFlags::WRITES_SRC);
        let rules = [
            (
                self.has(OpFlags::TRANSCENDENTAL) && !next.has(OpFlags::TRANSCENDENTAL) && vectors.overlaps(next.reads),
                1,
                "hazard: the result of a transcendental is read by the next instruction",
            ),
            (
                shifts_result(&self.inst) && vectors.overlaps(next.reads | next.writes),
                1,
                "hazard: a result that is shifted within its register is used by the next instruction",
            ),
            (
                self.writes.overlaps(next.reads & Registers::SCALARS),
                2,
                "hazard: a vector instruction reads a scalar register within 2 wait states of a vector write",
            ),
            (
                reads_lane && vectors.overlaps(next.reads),
                1,
                "hazard: a lane is read from the result of the instruction before",
            ),
            (
                writes_exec && (reads_lane || swaps_lanes || next.inst.op == Op::v_writelane_b32),
                4,
                "hazard: a move between lanes is within 4 wait states of a vector write of exec",
            ),
            (
                swaps_lanes && vectors.overlaps(next.reads | next.writes),
                2,
                "hazard: lanes are swapped within 2 wait states of their write",
            ),
        ];
        self.broken(&rules).filter(|_| next.is_valu())
    }

    fn after_scalar(&self, next: &Step) -> Option<&'static str> {
        let names_same_register = (self.inst.imm ^ next.inst.imm) & HARDWARE_REGISTER_BITS == 0;
        let op = next.inst.op;
        let needs_m0_early = matches!(op, Op::s_sendmsg | Op::s_sendmsghalt | Op::s_ttracedata)
            || matches!(op, Op::s_movrels_b32 | Op::s_movrels_b64 | Op::s_movreld_b32 | Op::s_movreld_b64)
            || matches!(op, Op::ds_read_addtid_b32 | Op::ds_write_addtid_b32)
            || next.has(OpFlags::TO_LDS)
            || next.is_valu() && next.format().is_graphics();
        self.broken(&[
            (
                sets_register(self.inst.op) && (sets_register(op) || op == Op::s_getreg_b32) && names_same_register,
                2,
                "hazard: a hardware register is used within 2 wait states of s_setreg",
            ),
            (
                needs_m0_early && self.writes.overlaps(Registers::M0),
                1,
                "hazard: m0 is used right after its scalar write",
            ),
        ])
    }

    fn after_store(&self, next: &Step, target: &Target) -> Option<&'static str> {
        self.broken(&[(
            next.is_valu() && next.writes.overlaps(source(&self.inst, 1)),
            if target.generation() == Generation::Gfx942 { 2 } else { 1 },
            "hazard: the data of a wide store is overwritten before it is read",
        )])
    }
}

pub fn source(inst: &MachineInst, index: usize) -> Registers {
    Registers::run(inst.src[index], inst.src_dwords(index, WaveSize::Wave64))
}

fn sets_register(op: Op) -> bool {
    matches!(op, Op::s_setreg_b32 | Op::s_setreg_imm32_b32)
}

/// Whether the result goes to a chosen part of its register.
fn shifts_result(inst: &MachineInst) -> bool {
    const HIGH_HALF: u8 = 1 << 3;
    const ODD_BYTE: u8 = 1 << 2;
    let selects = HIGH_HALF | if inst.op.info().flags.contains(OpFlags::RESULT_BYTE) { ODD_BYTE } else { 0 };
    match inst.encoding {
        Encoding::Sdwa => Sdwa::from_imm(inst.imm).dst_sel != Sdwa::DWORD,
        _ => inst.op.info().format != Format::Vop3p && inst.modifiers.op_sel & selects != 0,
    }
}

/// Such a store reads its data late, unless a buffer's offset register has delayed it already.
fn is_wide_store(step: &Step) -> bool {
    let has_offset_register = step.format() == Format::Mubuf && step.inst.src[3].is_scalar_register();
    let is_store = step.format().is_vector_memory() && step.format() != Format::Mimg;
    is_store && step.inst.src_dwords(1, WaveSize::Wave64) > 2 && !has_offset_register
}

impl Risk for Recent {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        let writes_m0 = step.format().is_scalar_alu() && step.writes.overlaps(Registers::M0);
        if step.is_valu() || writes_m0 || sets_register(step.inst.op) || is_wide_store(step) {
            let exec = if step.has(OpFlags::WRITES_EXEC) { Registers::EXEC } else { Registers::default() };
            add(Self { inst: step.inst, writes: step.writes | exec, elapsed: 0, is_hidden: false });
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        let elapsed = self.elapsed + wait_states(step);
        let longest = if self.has(OpFlags::MATRIX) { mfma::LONGEST_WAIT } else { LONGEST_PLAIN_WAIT };
        match self.conflict(step, target) {
            Some(problem) => Fate::Strikes(problem),
            None if elapsed >= longest => Fate::Ends,
            None => Fate::Becomes(Self { elapsed, is_hidden: mfma::hides_earlier_result(step, target), ..self }),
        }
    }
}
