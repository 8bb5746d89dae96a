//! Atomic read-modify-write and compare-exchange.

use comber_core::{Opcode, Result, Value};

use super::Selector;
use super::emit::Regs;
use super::patterns::{self, Path};
use crate::codegen::mir::Effect;
use crate::isa::{InstFlags, Op, OperandType};

impl Selector<'_, '_> {
    pub(super) fn atomic(&mut self, inst: Value) -> Result<()> {
        let function = self.function;
        let ([pointer, operand], ty) = (function.args(inst), function.ty(inst));
        let (space, is_wide) = (function.ty(pointer).address_space(), ty.bits() == 64);
        let (address, is_used) = (self.address(pointer), self.use_counts[inst.index()] > 0);
        let mut data = [self.in_vectors(self.parts(operand)), Regs::new()];
        let op = if function.opcode(inst) == Opcode::CmpXchg {
            let (op, takes_expected_first) = self.compare_exchange(address.path, is_wide);
            data[1] = self.in_vectors(self.parts(function.operand(inst, 2)));
            data.rotate_left((!takes_expected_first).into());
            if address.path != Path::Lds {
                let expected = std::mem::take(&mut data[1]);
                data[0].extend(expected);
            }
            Some(op)
        } else if ty.is_vector() {
            Some(match address.path {
                Path::Lds => [Op::ds_pk_add_f16, Op::ds_pk_add_rtn_f16][usize::from(is_used)],
                Path::Flat => Op::flat_atomic_pk_add_f16,
                _ => Op::global_atomic_pk_add_f16,
            })
        } else {
            patterns::atomic(function.access(inst).op, address.path, is_wide, is_used)
        };
        let op = op.filter(|op| op.exists_on(self.target.chip)).ok_or_else(|| self.not_legal(inst))?;
        let returns = if address.path == Path::Lds { op.info().dst[0] != OperandType::None } else { is_used };
        let results = self.new_vectors(if returns { ty.dwords() as usize } else { 0 });
        self.order_before(inst, space);
        let atomic = self.access(op, address, &results, [&data[0], &data[1]]);
        atomic.machine.flags.set(InstFlags::GLC, returns && address.path != Path::Lds);
        self.set_policy(inst, address.path, Effect::Barrier);
        self.order_after(inst, space, returns);
        self.define_as(inst, &results);
        Ok(())
    }

    /// The instruction, and whether its expected value comes before its new one.
    pub(super) fn compare_exchange(&self, path: Path, is_wide: bool) -> (Op, bool) {
        let expects_first = path == Path::Lds && Op::ds_cmpst_rtn_b32.exists_on(self.target.chip);
        let row = match path {
            Path::Lds if expects_first => [Op::ds_cmpst_rtn_b32, Op::ds_cmpst_rtn_b64],
            Path::Lds => [Op::ds_cmpstore_rtn_b32, Op::ds_cmpstore_rtn_b64],
            Path::Flat => [Op::flat_atomic_cmpswap, Op::flat_atomic_cmpswap_x2],
            Path::Buffer => [Op::buffer_atomic_cmpswap, Op::buffer_atomic_cmpswap_x2],
            Path::Global | Path::Scratch => [Op::global_atomic_cmpswap, Op::global_atomic_cmpswap_x2],
        };
        (row[usize::from(is_wide)], expects_first)
    }
}
