//! The kernel's instructions, each decoded, checked and prepared once, when a wave first reaches it.

mod footprint;
mod mnemonic;

pub(crate) use footprint::{Footprint, Unit, VgprUse, scalar_set};
pub(crate) use mnemonic::Mnemonic;

use std::ops::Range;

use comber_target_amdgpu::isa::{self, MachineInst};
use comber_target_amdgpu::target::Target;
use smallvec::SmallVec;

use crate::check;
use crate::execute::Action;
use crate::memory::IMAGE_BASE;
use crate::{Fault, FaultKind};

/// What issues as one: a machine instruction, or a dual-issue pair.
pub(crate) struct Instruction {
    /// The first of a pair.
    pub inst: MachineInst,
    pub bytes: u64,
    pub footprint: Footprint,
    pub action: Action,
}

pub(crate) struct Program {
    target: Target,
    vgpr_count: u32,
    executable: Vec<Range<usize>>,
    /// For each dword of the image up to the end of its code: one more than its index in `instructions`, or zero.
    slots: Vec<u32>,
    instructions: Vec<Instruction>,
}

impl Program {
    pub fn new(target: Target, vgpr_count: u32, executable: Vec<Range<usize>>) -> Self {
        let end = executable.iter().map(|range| range.end).max().unwrap_or(0);
        Self { target, vgpr_count, executable, slots: vec![0; end / 4], instructions: Vec::new() }
    }

    #[inline]
    pub fn fetch(&mut self, pc: u64, image: &[u8]) -> Result<&Instruction, Fault> {
        // A misaligned address rotates into one that is out of range.
        let dword = pc.wrapping_sub(IMAGE_BASE).rotate_right(2) as usize;
        if self.slots.get(dword).is_none_or(|&slot| slot == 0) {
            let instruction = self.prepare(pc, image)?;
            self.instructions.push(instruction);
            self.slots[dword] = self.instructions.len() as u32;
        }
        Ok(&self.instructions[self.slots[dword] as usize - 1])
    }

    pub fn disassemble(&self, pc: u64, image: &[u8]) -> Option<String> {
        let (insts, _) = self.decode(pc, image).ok()?;
        let mut text = String::new();
        insts.iter().for_each(|inst| isa::print(inst, &self.target, &mut text));
        Some(text)
    }

    #[inline(never)]
    fn prepare(&self, pc: u64, image: &[u8]) -> Result<Instruction, Fault> {
        let (insts, bytes) = self.decode(pc, image)?;
        let footprint = Footprint::of(&insts, self.target.wave);
        check::operands(&insts[0], &footprint, &self.target, self.vgpr_count)?;
        Ok(Instruction {
            inst: insts[0],
            bytes: bytes as u64,
            footprint,
            action: Action::prepare(&insts, &self.target)?,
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
