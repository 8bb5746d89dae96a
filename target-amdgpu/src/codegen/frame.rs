//! A function's private memory: arguments passed in memory, then allocas, then spills and saved registers.
//!
//! A kernel's or a shader's frame starts at zero, and any other function's at the incoming stack pointer. Without architected
//! scratch, the stack and frame pointers count the bytes of the whole wave.

use smallvec::{SmallVec, smallvec};

use super::convention::{FRAME_POINTER, SCRATCH_RESOURCE, STACK_POINTER};
use crate::isa::{MachineInst, Op, Operand};
use crate::target::{Features, Target};

/// The largest immediate offset of a private access.
pub const MAX_PRIVATE_OFFSET: u32 = 4095;

#[derive(Clone, Debug)]
pub struct Frame {
    pub target: Target,
    pub is_entry: bool,
    pub has_calls: bool,
    pub has_dynamic_alloca: bool,
    /// Whether any instruction reaches private memory directly.
    pub is_accessed: bool,
    /// Per lane.
    pub bytes: u32,
}

impl Frame {
    pub fn allocate(&mut self, bytes: u32, align: u32) -> u32 {
        let offset = self.bytes.checked_next_multiple_of(align).unwrap_or(u32::MAX);
        self.bytes = offset.saturating_add(bytes);
        offset
    }

    /// Whether the stack pointer moves past this frame.
    pub fn moves_stack(&self) -> bool {
        self.has_calls || self.has_dynamic_alloca
    }

    pub fn needs_scratch(&self) -> bool {
        self.is_accessed || self.bytes > 0 || self.moves_stack()
    }

    /// The register that points to the frame; none in an entry point.
    pub fn base(&self) -> Option<Operand> {
        (!self.is_entry).then_some(if self.moves_stack() { FRAME_POINTER } else { STACK_POINTER })
    }

    /// The shift from one lane's bytes to the units of the stack pointer.
    pub fn stack_shift(&self) -> u32 {
        if self.target.has(Features::ARCHITECTED_SCRATCH) { 0 } else { self.target.wave.lanes().ilog2() }
    }

    pub fn load(&self, register: Operand, offset: u32) -> SmallVec<[MachineInst; 2]> {
        self.access([Op::scratch_load_dword, Op::buffer_load_dword], register, Operand::NONE, offset)
    }

    pub fn store(&self, register: Operand, offset: u32) -> SmallVec<[MachineInst; 2]> {
        self.access([Op::scratch_store_dword, Op::buffer_store_dword], Operand::NONE, register, offset)
    }

    /// A distant slot is reached through M0, which holds nothing else for longer than an instruction.
    fn access(
        &self,
        [scratch, buffer]: [Op; 2],
        dst: Operand,
        data: Operand,
        offset: u32,
    ) -> SmallVec<[MachineInst; 2]> {
        let (mut insts, mut base) = (smallvec![], self.base());
        if offset > MAX_PRIVATE_OFFSET {
            let setup = match base.replace(Operand::M0) {
                Some(base) => MachineInst::new(Op::s_add_i32, &[Operand::M0], &[base, Operand::LITERAL]),
                None => MachineInst::new(Op::s_mov_b32, &[Operand::M0], &[Operand::LITERAL]),
            };
            insts.push(MachineInst { literal: (offset & !MAX_PRIVATE_OFFSET) << self.stack_shift(), ..setup });
        }
        let access = if self.target.has(Features::ARCHITECTED_SCRATCH) {
            MachineInst::new(scratch, &[dst], &[Operand::NONE, data, base.unwrap_or(Operand::NONE)])
        } else {
            MachineInst::new(buffer, &[dst], &[Operand::NONE, data, SCRATCH_RESOURCE, base.unwrap_or(Operand::ZERO)])
        };
        insts.push(access.with_imm((offset & MAX_PRIVATE_OFFSET) as i32));
        insts
    }
}
