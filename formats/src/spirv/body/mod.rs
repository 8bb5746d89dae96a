//! The instructions of functions: control flow, memory, images, and what lanes do together.

mod atomics;
mod built_ins;
mod calls;
mod flow;
mod image_operands;
mod images;
mod lanes;
mod memory;
mod pointers;
mod reductions;
mod sampling;
mod subgroups;
mod turns;
mod variables;

pub use flow::Flow;
pub use pointers::Pointer;

use comber_core::{Block, Result};
use spirv::Op;

use super::Reader;
use super::ids::{InstructionSet, Meaning};
use super::module::EntryPoint;
use super::words::text;

impl Reader<'_> {
    /// The entry block is kept for what variables need, which is emitted when each is first used.
    pub fn read_body(&mut self, entry_point: &EntryPoint) -> Result<()> {
        let first = self.emit.function.add_block();
        self.emit.block = first;
        self.enter_function(entry_point.function, &[])?;
        while self.flow.has_started() {
            self.flow.next = self.fetch(self.flow.next)?;
            self.spend(1 + self.operands.len() / 4)?;
            self.instruction()?;
        }
        self.emit.builder().ret(None);
        self.emit.block = Block::ENTRY;
        self.emit.builder().br(first);
        Ok(())
    }

    #[inline]
    fn instruction(&mut self) -> Result<()> {
        use Op::*;
        match self.op {
            Nop | Line | NoLine => Ok(()),
            Label => self.label(),
            FunctionEnd => self.leave_function(),
            ExtInst | ExtInstWithForwardRefsKHR => self.extended_instruction(),
            _ if !self.flow.is_in_block => Err(self.invalid("stands outside any block")),
            SelectionMerge | LifetimeStart | LifetimeStop | AssumeTrueKHR => Ok(()),
            LoopMerge => self.loop_merge(),
            Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable => self.terminator(),
            Store => self.store(),
            CopyMemory => self.copy_memory(),
            Variable => self.local_variable(),
            AtomicStore => self.atomic_store(),
            ControlBarrier | MemoryBarrier => self.barrier(),
            ImageWrite => self.image_write(),
            _ => {
                // An instruction that is not supported may have no result.
                self.take_result()
                    .map_err(|error| if self.is_known() { error } else { self.unsupported_instruction() })?;
                self.instruction_with_result()
            }
        }
    }

    /// Whether the opcode is one of those with a result that SPIR-V 1.0 gives to compute shaders.
    fn is_known(&self) -> bool {
        (Op::FunctionCall..=Op::BitCount).contains(&self.op) || (Op::AtomicLoad..=Op::Phi).contains(&self.op)
    }

    #[inline]
    fn instruction_with_result(&mut self) -> Result<()> {
        use Op::*;
        match self.op {
            Load => self.load(),
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => self.access_chain(),
            ArrayLength => self.array_length(),
            PtrEqual | PtrNotEqual | PtrDiff => self.compare_pointers(),
            Phi => self.phi(),
            FunctionCall => self.call(),
            Undef => self.define_filled(comber_core::Function::make_undef),
            CopyObject | ExpectKHR => {
                let id = self.word()?;
                let meaning = self.meaning_of_operand(id)?;
                self.bind(self.result_id, meaning)
            }
            ImageTexelPointer => self.texel_pointer(),
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => self.atomic(),
            op if (AtomicLoad..=AtomicXor).contains(&op) => self.atomic(),
            op if (SampledImage..=ImageQuerySamples).contains(&op) => self.image_instruction(),
            op if subgroups::is_subgroup_operation(op) => self.subgroup_operation(),
            _ => self.pure_instruction(),
        }
    }

    fn extended_instruction(&mut self) -> Result<()> {
        self.take_result()?;
        let id = self.word()?;
        let Meaning::InstructionSet(set) = self.ids.get(id) else {
            return Err(self.wrong_id(id, "an instruction set"));
        };
        self.apply_float_controls();
        match set {
            InstructionSet::NonSemantic => Ok(()),
            _ if !self.flow.is_in_block => Err(self.invalid("stands outside any block")),
            InstructionSet::Glsl => self.glsl_instruction(),
            InstructionSet::TrinaryMinMax => self.trinary_instruction(),
            InstructionSet::Other(import) => {
                Err(self
                    .unsupported(format_args!("the instruction set {:?}", text(&self.words[import as usize + 2..]))))
            }
        }
    }
}
