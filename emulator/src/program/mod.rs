//! The kernel's instructions, each decoded, checked and prepared once, when a wave first reaches it.

mod footprint;
mod mnemonic;

pub(crate) use footprint::{Footprint, Unit, VgprUse, scalar_set};
pub(crate) use mnemonic::Mnemonic;

use std::ops::Range;

use comber_target_amdgpu::check::TraceStep;
use comber_target_amdgpu::isa::{self, MachineInst, OpFlags, Operand};
use comber_target_amdgpu::target::Target;
use smallvec::SmallVec;

use crate::bits::field;
use crate::check::{Hazards, OperandChecker};
use crate::execute::Action;
use crate::memory::IMAGE_BASE;
use crate::registers::{Allocation, Registers, vgpr_index};
use crate::rules::Rules;
use crate::{Fault, FaultKind};

/// What issues as one: a machine instruction, or a dual-issue pair.
pub(crate) struct Instruction {
    /// The first of a pair.
    pub inst: MachineInst,
    pub bytes: u64,
    pub footprint: Footprint,
    pub action: Action,
    /// On chips that have wait states.
    pub trace_step: Option<Box<TraceStep>>,
}

pub(crate) struct Program {
    target: Target,
    rules: Rules,
    operands: OperandChecker,
    executable: Vec<Range<usize>>,
    /// For each dword of the image up to the end of its code: one more than its index in `instructions`, or zero.
    slots: Vec<u32>,
    instructions: Vec<Instruction>,
    /// The latest that ran with indexing on.
    indexed: Option<Instruction>,
}

impl Program {
    pub fn new(target: Target, rules: Rules, allocation: Allocation, executable: Vec<Range<usize>>) -> Self {
        let end = executable.iter().map(|range| range.end).max().unwrap_or(0);
        let operands = OperandChecker::new(allocation, rules.hazards);
        Self { target, rules, operands, executable, slots: vec![0; end / 4], instructions: Vec::new(), indexed: None }
    }

    /// What a wave runs next.
    #[inline]
    pub fn current(&mut self, registers: &Registers, image: &[u8]) -> Result<&Instruction, Fault> {
        if !registers.is_indexing {
            return self.fetch(registers.pc, image);
        }
        let instruction = self.indexed(registers.pc, registers.m0(), image)?;
        Ok(self.indexed.insert(instruction))
    }

    #[inline]
    fn fetch(&mut self, pc: u64, image: &[u8]) -> Result<&Instruction, Fault> {
        // A misaligned address rotates into one that is out of range.
        let dword = pc.wrapping_sub(IMAGE_BASE).rotate_right(2) as usize;
        if self.slots.get(dword).is_none_or(|&slot| slot == 0) {
            let (insts, bytes) = self.decode(pc, image)?;
            let instruction = self.prepare(&insts, bytes)?;
            self.instructions.push(instruction);
            self.slots[dword] = self.instructions.len() as u32;
        }
        Ok(&self.instructions[self.slots[dword] as usize - 1])
    }

    /// A place in the image, with the instruction there if there is one.
    pub fn describe(&self, pc: u64, image: &[u8]) -> String {
        let mut text = format!("at {:#x}", pc.wrapping_sub(IMAGE_BASE));
        if let Ok((insts, _)) = self.decode(pc, image) {
            text += " `";
            insts.iter().for_each(|inst| isa::print(inst, &self.target, &mut text));
            text += "`";
        }
        text
    }

    /// The instruction at `pc` under `s_set_gpr_idx_on`: `m0` holds an index, and the operands that it is added to.
    ///
    /// A source that is out of range reads `v0`, as on the hardware; a compiler may read one and not use it.
    fn indexed(&mut self, pc: u64, m0: u32, image: &[u8]) -> Result<Instruction, Fault> {
        let (mut insts, bytes) = self.decode(pc, image)?;
        let (inst, index, count) = (&mut insts[0], field(m0, 0, 8), self.operands.allocation.vectors as usize);
        let info = inst.op.info();
        if info.format.is_vector_alu() && !info.flags.contains(OpFlags::MATRIX) {
            let operands = inst.src[..3].iter_mut().chain(&mut inst.dst[..1]).zip(12..);
            for (operand, bit) in operands.filter(|(operand, bit)| operand.is_vgpr() && field(m0, *bit, 1) != 0) {
                let moved = operand.offset(index as u16);
                *operand = match vgpr_index(moved) {
                    inside if inside < count => moved,
                    _ if bit < 15 => Operand::vgpr(0),
                    _ => return Err(self.operands.index_out_of_range(index)),
                };
            }
        }
        self.prepare(&insts, bytes)
    }

    #[inline(never)]
    fn prepare(&mut self, insts: &[MachineInst], bytes: usize) -> Result<Instruction, Fault> {
        let (inst, footprint) = (insts[0], Footprint::of(insts, &self.target));
        self.operands.check(&inst, &footprint, self.target.wave)?;
        let has_wait_states = self.rules.hazards.contains(Hazards::WAIT_STATES);
        Ok(Instruction {
            inst,
            bytes: bytes as u64,
            footprint,
            action: Action::prepare(insts, &self.target, &self.rules)?,
            trace_step: has_wait_states.then(|| Box::new(TraceStep::new(inst, &self.target))),
        })
    }

    fn decode(&self, pc: u64, image: &[u8]) -> Result<(SmallVec<[MachineInst; 2]>, usize), Fault> {
        let offset = pc.wrapping_sub(IMAGE_BASE) as usize;
        let segment = self.executable.iter().find(|range| range.contains(&offset) && offset.is_multiple_of(4));
        let segment = segment.ok_or_else(|| Fault::new(FaultKind::BadAccess, "execution has left the code"))?;
        let decoded = isa::decode(&image[offset..segment.end], &self.target)
            .map_err(|error| Fault::new(FaultKind::IllegalInstruction, error.to_string()))?;
        Ok((std::iter::once(decoded.inst).chain(decoded.dual).collect(), decoded.size))
    }
}
