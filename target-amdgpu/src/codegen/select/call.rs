//! Calls and returns, in LLVM's calling convention.

use comber_core::{CallingConvention, Result, Value};

use super::Selector;
use super::emit::Regs;
use super::value::{Part, Val};
use crate::codegen::convention::{self, RETURN_ADDRESS, WORK_ITEM_IDS, scalar_argument_registers};
use crate::codegen::mir::{Constraints, Effect, Kind};
use crate::isa::{MachineInst, Op, Operand};
use crate::legalize::GRAPHICS_CALL;
use crate::target::Features;

impl Selector<'_, '_> {
    pub(super) fn call(&mut self, inst: Value) -> Result<()> {
        let function = self.function;
        let (callee, scalar_count) = (function.operand(inst, 0), (function.imm(inst) & !GRAPHICS_CALL) as usize);
        let is_graphics = function.imm(inst) & GRAPHICS_CALL != 0;
        let kind = if is_graphics { CallingConvention::Graphics } else { CallingConvention::C };
        let target = function.global(callee).map_or(self.val(callee), |global| self.global_address(global));
        let target = self.in_scalars(&target.parts);
        let arguments = self.registers_for(function.operands(inst).skip(1 + scalar_count));
        let ids = if is_graphics { None } else { self.packed_work_item_ids() };
        let ids: Regs = ids.map(|ids| self.in_vector(ids.parts[0])).into_iter().collect();

        let mut scalars = if is_graphics { Vec::new() } else { self.launch_state_for_callee() };
        let is_first_call = self.mir.overwritten_by_calls == 0;
        let preserved = convention::preserved_sgprs(kind);
        self.mir.preserved_by_calls = if is_first_call { preserved } else { self.mir.preserved_by_calls & preserved };
        self.mir.overwritten_by_calls |= !preserved;
        for (argument, register) in
            function.operands(inst).skip(1).take(scalar_count).zip(scalar_argument_registers(kind, self.context))
        {
            let part = self.parts(argument)[0];
            scalars.push((register, if part.is_vector() { Part::Reg(self.in_scalar(part)) } else { part }));
        }
        for (register, part) in scalars {
            self.scalar_into(Part::Fixed(register).into(), Op::s_mov_b32, &[part.into()]);
            self.last().constraints |= Constraints::GLUED;
            self.mir.overwritten_by_calls |= 1 << register.0;
        }

        let results = self.new_vectors(function.ty(inst).dwords() as usize);
        let first = Operand::vgpr(0);
        let machine =
            MachineInst::new(Op::s_swappc_b64, &[RETURN_ADDRESS, first], &[Operand::NONE, first, WORK_ITEM_IDS]);
        let call = self.emit(machine, &[&[], &results, &target, &arguments, &ids]);
        (call.kind, call.effect) = (Kind::Call, Effect::Barrier);
        self.recent.clear();
        self.define_as(inst, &results);
        Ok(())
    }

    fn registers_for(&mut self, values: impl Iterator<Item = Value>) -> Regs {
        values.map(|value| self.fresh_or_held(self.parts(value)[0])).collect()
    }

    /// All the launch state that this function received, in the registers where a callee looks for it.
    fn launch_state_for_callee(&mut self) -> Vec<(Operand, Part)> {
        let wants_hidden = self.context.inputs.contains(crate::abi::Inputs::IMPLICIT_ARG_PTR);
        let implicit_arg_ptr = if wants_hidden { self.implicit_arg_ptr() } else { None };
        let pairs = [
            (convention::DISPATCH_PTR, self.inputs.dispatch_ptr),
            (convention::QUEUE_PTR, self.inputs.queue_ptr),
            (convention::IMPLICIT_ARG_PTR, implicit_arg_ptr),
            (convention::DISPATCH_ID, self.inputs.dispatch_id),
        ];
        let dwords = |(first, input): (u16, Option<Val>)| {
            (first..).map(Operand::sgpr).zip(input.into_iter().flat_map(|it| it.parts))
        };
        let passes_ids = !self.target.has(Features::ARCHITECTED_WORK_GROUP_IDS);
        let ids = (convention::WORKGROUP_ID..).zip(self.inputs.workgroup_id).filter(|_| passes_ids);
        let inputs = pairs.into_iter().chain(ids);
        inputs.flat_map(dwords).filter(|&(_, part)| part != Part::Undefined).collect()
    }

    /// A shader's scalar results are written last, since moving the vector ones may need the scratch resource.
    pub(super) fn leave(&mut self, inst: Value) -> Result<()> {
        let (function, scalar_count) = (self.function, self.function.imm(inst) as usize);
        let scalars: Vec<Part> = function.operands(inst).take(scalar_count).map(|it| self.scalar_result(it)).collect();
        let results = self.registers_for(function.operands(inst).skip(scalar_count));
        let machine = MachineInst::new(Op::s_endpgm, &[], &[Operand::NONE, Operand::vgpr(0)]);
        let leave = self.emit(machine, &[&[], &[], &[], &results]);
        (leave.kind, leave.effect) = (Kind::Return, Effect::Barrier);
        for (register, part) in (0..).map(Operand::sgpr).zip(scalars).filter(|&(_, part)| part != Part::Undefined) {
            self.scalar_into(Part::Fixed(register).into(), Op::s_mov_b32, &[part.into()]);
            self.last().effect = Effect::Barrier;
        }
        Ok(())
    }

    fn scalar_result(&mut self, value: Value) -> Part {
        let part = self.parts(value)[0];
        if !part.is_vector() {
            return part;
        }
        let first_lane = self.in_scalar(part);
        // Which lane is first changes when the killed ones are turned off.
        self.last().effect = Effect::Barrier;
        Part::Reg(first_lane)
    }
}
