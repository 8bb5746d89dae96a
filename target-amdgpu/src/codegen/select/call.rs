//! Calls and returns, in LLVM's calling convention.

use comber_core::{Result, Value};

use super::Selector;
use super::emit::Regs;
use super::value::{Part, Val};
use crate::codegen::convention::{self, RETURN_ADDRESS, WORK_ITEM_IDS, scalar_argument_registers};
use crate::codegen::mir::{Effect, Kind};
use crate::isa::{MachineInst, Op, Operand};
use crate::target::Features;

impl Selector<'_, '_> {
    pub(super) fn call(&mut self, inst: Value) -> Result<()> {
        let function = self.function;
        let (callee, scalar_count) = (function.operand(inst, 0), function.imm(inst) as usize);
        let target = function.global(callee).map_or(self.val(callee), |global| self.global_address(global));
        let target = self.in_scalars(&target.parts);
        let arguments = self.registers_for(function.operands(inst).skip(1 + scalar_count));
        let ids: Regs = self.packed_work_item_ids().map(|ids| self.in_vector(ids.parts[0])).into_iter().collect();

        let mut scalars = self.launch_state_for_callee();
        for (argument, register) in
            function.operands(inst).skip(1).take(scalar_count).zip(scalar_argument_registers(&self.target))
        {
            let part = self.parts(argument)[0];
            scalars.push((register, if part.is_vector() { Part::Reg(self.in_scalar(part)) } else { part }));
        }
        for (register, part) in scalars {
            self.scalar_into(Part::Fixed(register).into(), Op::s_mov_b32, &[part.into()]);
            self.last().constraints |= crate::codegen::mir::Constraints::GLUED;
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

    pub(super) fn leave(&mut self, inst: Value) -> Result<()> {
        let results = self.registers_for(self.function.operands(inst));
        let machine = MachineInst::new(Op::s_endpgm, &[], &[Operand::NONE, Operand::vgpr(0)]);
        let leave = self.emit(machine, &[&[], &[], &[], &results]);
        (leave.kind, leave.effect) = (Kind::Return, Effect::Barrier);
        Ok(())
    }
}
