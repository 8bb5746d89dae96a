//! What a function finds in its registers on entry: launch state and arguments.

use comber_core::{Intrinsic, Opcode, Value};
use hashbrown::HashMap;

use super::Selector;
use super::value::{Part, Val};
use crate::abi::{Inputs as Received, Platform};
use crate::codegen::convention::{WORK_ITEM_ID_BITS, WORK_ITEM_IDS, scalar_argument_registers};
use crate::codegen::mir::{Constraints, Kind};
use crate::isa::{MachineInst, Op, Operand};
use crate::target::Features;

/// Virtual registers for each input. Those that go unused are removed as dead code.
#[derive(Default)]
pub struct Inputs {
    pub dispatch_ptr: Option<Val>,
    pub queue_ptr: Option<Val>,
    pub kernarg_ptr: Option<Val>,
    pub implicit_arg_ptr: Option<Val>,
    pub dispatch_id: Option<Val>,
    implicit_buffer_ptr: Option<Val>,
    pub workgroup_id: [Option<Val>; 3],
    /// One register for each dimension, or all three packed in the first.
    work_item_id: [Option<Val>; 3],
    pub frame_offsets: HashMap<Value, u32>,
}

const WORK_ITEM_INPUTS: [Received; 3] = [Received::WORK_ITEM_ID_X, Received::WORK_ITEM_ID_Y, Received::WORK_ITEM_ID_Z];

impl Selector<'_, '_> {
    pub(super) fn receive_inputs(&mut self, scalar_params: usize) {
        let function = self.function;
        let is_kernel = self.context.is_kernel;
        let arguments = self.new_vectors(function.params().len() - scalar_params);
        let ids = self.new_vectors(if self.are_work_item_ids_packed() { 1 } else { self.work_item_dimensions() });
        let first_id = if is_kernel { Operand::vgpr(0) } else { WORK_ITEM_IDS };
        let has_ids = is_kernel || WORK_ITEM_INPUTS.iter().any(|&input| self.context.inputs.contains(input));
        let ids = if has_ids { &ids[..] } else { &[] };
        let entry = self.emit(MachineInst::new(Op::s_nop, &[Operand::vgpr(0), first_id], &[]), &[&arguments, ids]);
        (entry.kind, entry.constraints) = (Kind::Entry, Constraints::PINNED);
        self.inputs.work_item_id.iter_mut().zip(ids).for_each(|(input, &id)| *input = Some(Part::Reg(id).into()));
        for (param, register) in function.params().skip(scalar_params).zip(arguments) {
            self.define_as(param, &[register]);
        }
        let scalar_registers = scalar_argument_registers(self.context.convention, self.context);
        for (param, register) in function.params().take(scalar_params).zip(scalar_registers) {
            let copy = self.receive(register.0, 1);
            self.define(param, copy);
        }

        if self.context.stage().is_some() && self.context.platform == Platform::Mesa {
            self.inputs.implicit_buffer_ptr = Some(self.receive(0, 2));
        }
        let registers = self.context.input_registers;
        self.inputs.dispatch_ptr = registers.dispatch_ptr.map(|first| self.receive(first, 2));
        self.inputs.queue_ptr = registers.queue_ptr.map(|first| self.receive(first, 2));
        self.inputs.kernarg_ptr = registers.kernarg_ptr.map(|first| self.receive(first, 2));
        self.inputs.implicit_arg_ptr = registers.implicit_arg_ptr.map(|first| self.receive(first, 2));
        self.inputs.dispatch_id = registers.dispatch_id.map(|first| self.receive(first, 2));
        self.inputs.workgroup_id = registers.workgroup_id.map(|register| register.map(|it| self.receive(it, 1)));
        if self.target.has(Features::ARCHITECTED_WORK_GROUP_IDS) {
            self.receive_architected_ids();
        }
        self.load_shared_addresses();
    }

    /// These stay in the trap handler's registers, where any callee can read them too.
    fn receive_architected_ids(&mut self) {
        let [x, y_and_z] = [9, 7].map(|index| Val::from(Part::Fixed(Operand::ttmp(index))));
        self.inputs.workgroup_id = [
            Some(self.scalar(Op::s_mov_b32, &[x])),
            Some(self.binary(Opcode::And, y_and_z, 0xffff.into())),
            Some(self.binary(Opcode::LShr, y_and_z, 16.into())),
        ];
    }

    fn receive(&mut self, first: u16, dwords: u16) -> Val {
        let copy = Val::registers(self.mir.new_scalars(dwords.into()), dwords.into());
        for (register, &part) in (first..first + dwords).zip(&copy.parts) {
            self.scalar_into(part.into(), Op::s_mov_b32, &[Part::Fixed(Operand::sgpr(register)).into()]);
        }
        copy
    }

    fn are_work_item_ids_packed(&self) -> bool {
        !self.context.is_kernel || self.target.has(Features::PACKED_WORK_ITEM_IDS)
    }

    /// How many of the ids the hardware sets for a kernel.
    fn work_item_dimensions(&self) -> usize {
        WORK_ITEM_INPUTS.iter().rposition(|&input| self.context.inputs.contains(input)).map_or(1, |last| last + 1)
    }

    fn work_item_id(&mut self, dimension: usize) -> Option<Val> {
        if !self.are_work_item_ids_packed() {
            return self.inputs.work_item_id[dimension];
        }
        let packed = self.inputs.work_item_id[0]?;
        let is_alone = self.work_item_dimensions() == 1 || self.context.max_work_item_id[1..] == [0; 2];
        Some(match dimension as u32 * WORK_ITEM_ID_BITS {
            0 if self.context.is_kernel && is_alone => packed,
            0 => self.binary(Opcode::And, packed, ((1 << WORK_ITEM_ID_BITS) - 1).into()),
            shift => self.vector(Op::v_bfe_u32, &[packed, shift.into(), WORK_ITEM_ID_BITS.into()]),
        })
    }

    /// The work-item ids as a callee expects them.
    pub(super) fn packed_work_item_ids(&mut self) -> Option<Val> {
        let [mut packed, rest @ ..] = self.inputs.work_item_id;
        for (dimension, id) in (1..).zip(rest.into_iter().flatten()) {
            packed = Some(self.vector(Op::v_lshl_or_b32, &[id, (dimension * WORK_ITEM_ID_BITS).into(), packed?]));
        }
        packed
    }

    pub(super) fn implicit_arg_ptr(&mut self) -> Option<Val> {
        let offset = Val::wide_constant(self.context.kernarg.implicit_offset.into());
        self.inputs.implicit_arg_ptr.or_else(|| self.inputs.kernarg_ptr.map(|kernarg| self.add_wide(kernarg, offset)))
    }

    /// The value of an intrinsic that reads launch state; zero if the function does not receive it.
    pub(super) fn launch_state(&mut self, intrinsic: Intrinsic) -> Option<Val> {
        let input = match intrinsic {
            Intrinsic::WorkitemIdX => self.work_item_id(0),
            Intrinsic::WorkitemIdY => self.work_item_id(1),
            Intrinsic::WorkitemIdZ => self.work_item_id(2),
            Intrinsic::WorkgroupIdX => self.inputs.workgroup_id[0],
            Intrinsic::WorkgroupIdY => self.inputs.workgroup_id[1],
            Intrinsic::WorkgroupIdZ => self.inputs.workgroup_id[2],
            Intrinsic::DispatchPtr => self.inputs.dispatch_ptr,
            Intrinsic::DispatchId => self.inputs.dispatch_id,
            Intrinsic::ImplicitBufferPtr => self.inputs.implicit_buffer_ptr,
            Intrinsic::QueuePtr => self.inputs.queue_ptr,
            Intrinsic::KernargSegmentPtr => self.inputs.kernarg_ptr,
            Intrinsic::ImplicitArgPtr => self.implicit_arg_ptr(),
            _ => return None,
        };
        Some(input.unwrap_or(Val::wide_constant(0)))
    }
}
