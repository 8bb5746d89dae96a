//! Allocas and the stack pointer. A private pointer counts one lane's bytes from the start of its scratch.

use bumpalo::Bump;
use comber_core::{Intrinsic, Opcode, Result, Value, scan};

use super::Selector;
use super::value::{Part, Val};
use crate::abi::FunctionContext;
use crate::codegen::convention::{STACK_ALIGN, STACK_POINTER};
use crate::codegen::frame::Frame;
use crate::codegen::layout::Layout;
use crate::codegen::mir::Effect;
use crate::isa::Op;
use crate::legalize::LegalFunction;

/// A stack mark holds the number of lanes that made it from this bit up, above any private address.
const MARK_LANES_SHIFT: u32 = 24;

pub fn frame_of(legal: &LegalFunction, layout: &Layout<'_>, context: &FunctionContext<'_>, arena: &Bump) -> Frame {
    let function = &legal.body;
    let moves_stack = |value: Value| match function.opcode(value) {
        Opcode::Alloca => static_size(function, layout, value).is_none(),
        _ => matches!(function.intrinsic(value), Some(Intrinsic::StackSave | Intrinsic::StackRestore)),
    };
    Frame {
        target: context.target,
        is_entry: context.is_entry(),
        has_calls: scan::contains(function, &[Opcode::Call]),
        has_dynamic_alloca: scan::find(function, &[Opcode::Alloca, Opcode::Intrinsic], arena).values().any(moves_stack),
        is_accessed: false,
        bytes: legal.incoming_argument_bytes,
    }
}

/// The size of an alloca that runs at most once, and so can have a place in the frame.
fn static_size(function: &comber_core::Function, layout: &Layout<'_>, alloca: Value) -> Option<u32> {
    let size = function.constant(function.operand(alloca, 0))?;
    layout.loops.innermost(function.block_of(alloca)).is_none().then_some(size as u32)
}

impl Selector<'_, '_> {
    pub(super) fn alloca(&mut self, inst: Value) -> Result<Val> {
        let align = self.function.imm(inst);
        let Some(size) = static_size(self.function, self.layout, inst) else {
            return Ok(self.dynamic_alloca(inst, align));
        };
        if self.frame.is_entry {
            return Ok(self.frame.allocate(size, align).into());
        }
        // The frame is only as aligned as the stack, so more than that is found at run time.
        let slack = align.saturating_sub(STACK_ALIGN);
        let offset = self.frame.allocate(size.saturating_add(slack), align.min(STACK_ALIGN));
        let pointer = self.frame_pointer();
        let pointer = self.binary(Opcode::Add, pointer, offset.wrapping_add(slack).into());
        if slack > 0 {
            return Ok(self.binary(Opcode::And, pointer, align.wrapping_neg().into()));
        }
        self.inputs.frame_offsets.insert(inst, offset);
        Ok(pointer)
    }

    fn dynamic_alloca(&mut self, inst: Value, align: u32) -> Val {
        let [size] = self.function.args(inst);
        let size = Part::Reg(self.in_scalar(self.parts(size)[0])).into();
        let top = self.stack_pointer();
        let start = self.round_up(top, align.max(STACK_ALIGN));
        let end = self.binary(Opcode::Add, start, size);
        let end = self.round_up(end, STACK_ALIGN);
        self.set_stack_pointer(end);
        start
    }

    fn round_up(&mut self, address: Val, align: u32) -> Val {
        let beyond = self.binary(Opcode::Add, address, (align - 1).into());
        self.binary(Opcode::And, beyond, align.wrapping_neg().into())
    }

    /// The start of a callable function's frame, as a private pointer.
    pub(super) fn frame_pointer(&mut self) -> Val {
        let base = self.frame.base().map_or(0.into(), |base| Part::Fixed(base).into());
        self.scalar(Op::s_lshr_b32, &[base, self.frame.stack_shift().into()])
    }

    pub(super) fn stack_pointer(&mut self) -> Val {
        let pointer =
            self.scalar(Op::s_lshr_b32, &[Part::Fixed(STACK_POINTER).into(), self.frame.stack_shift().into()]);
        self.last().effect = Effect::Load(crate::codegen::mir::Memory::PRIVATE);
        pointer
    }

    pub(super) fn stack_mark(&mut self) -> Val {
        let pointer = self.stack_pointer();
        self.with_lane_count(pointer)
    }

    /// The wave has one stack pointer, so it goes back only if all the lanes that made the mark return to it together.
    /// Otherwise some may still need what lies above, and a later restore or the function's return frees that.
    pub(super) fn restore_stack(&mut self, mark: Val) {
        let first = Part::Reg(self.in_scalar(mark.parts[0])).into();
        let marked = self.binary(Opcode::And, first, ((1u32 << MARK_LANES_SHIFT) - 1).into());
        let shared_mark = self.with_lane_count(marked);
        let differs = self.vector(Op::v_cmp_ne_u32, &[mark.low(), shared_mark]);
        let current = self.stack_pointer();
        self.scalar(self.masks.and, &[differs, Val::EXEC]);
        let pointer = self.scalar(Op::s_cselect_b32, &[current, marked]);
        self.set_stack_pointer(pointer);
    }

    fn with_lane_count(&mut self, pointer: Val) -> Val {
        let op = if self.target.wave.mask_dwords() == 1 { Op::s_bcnt1_i32_b32 } else { Op::s_bcnt1_i32_b64 };
        let count = self.scalar(op, &[Val::EXEC]);
        let raised = self.binary(Opcode::Shl, count, MARK_LANES_SHIFT.into());
        self.binary(Opcode::Or, pointer, raised)
    }

    fn set_stack_pointer(&mut self, pointer: Val) {
        self.scalar_into(
            Part::Fixed(STACK_POINTER).into(),
            Op::s_lshl_b32,
            &[pointer, self.frame.stack_shift().into()],
        );
        self.last().effect = Effect::Barrier;
    }

    /// The register and offset that a private pointer is made of, if it is a fixed place in the frame.
    pub(super) fn frame_offset(&self, pointer: Value) -> Option<(Val, u32)> {
        let offset = match self.function.intrinsic(pointer) {
            Some(Intrinsic::IncomingArguments) => 0,
            Some(Intrinsic::OutgoingArguments) => return Some((Part::Fixed(STACK_POINTER).into(), 0)),
            _ => *self.inputs.frame_offsets.get(&pointer)?,
        };
        Some((Part::Fixed(self.frame.base()?).into(), offset))
    }
}
