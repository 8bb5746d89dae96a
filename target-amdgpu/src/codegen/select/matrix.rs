//! Matrix products: CDNA's MFMA, RDNA's WMMA, and the sparse forms of both.
//!
//! The result is tied to the sums that it adds to, so a chain of products round a loop stays in one run of registers.

use comber_core::{Error, Intrinsic, Result, Value};

use super::Selector;
use super::emit::Regs;
use super::value::Part;
use crate::codegen::mir::Constraints;
use crate::isa::{InstFlags, MachineInst, Mfma, Op, OpFlags, Operand};
use crate::target::{CHIPS, Chip, Features};

impl Selector<'_, '_> {
    /// `candidates` are the instructions that the intrinsic is on different chips.
    pub(super) fn matrix_product(&mut self, inst: Value, candidates: &[Op]) -> Result<()> {
        let op = candidates.iter().copied().find(|op| op.exists_on(self.target.chip));
        let op = op.ok_or_else(|| self.lacks_matrix_instruction(inst, candidates))?;
        let (info, intrinsic) = (op.info(), Intrinsic::from_imm(self.function.imm(inst)).0);
        let is_sparse = info.flags.contains(OpFlags::SPARSE);
        // The integer products of RDNA say before each factor whether it is signed.
        let has_signs = info.flags.contains(OpFlags::SATURATES);
        let places = if has_signs { [1, 3, 4] } else { [0, 1, 2] };
        let [left, right, sums] = places.map(|index| self.parts(self.function.operand(inst, index)));
        let widths = [info.src[0], info.src[1], info.dst[0]].map(|ty| ty.dwords(self.target.wave) as usize);
        if [left.len(), right.len(), sums.len()] != widths {
            return Err(self.unsupported(inst, "a matrix product of these widths, in this wave size,"));
        }
        let mut machine = self.with_controls(inst, op, places[2] + 1 + usize::from(is_sparse))?;
        let [left, right] = [left, right].map(|factor| self.in_vectors(factor));

        let may_be_constant = !is_sparse
            && !self.target.has(Features::MATRIX_CONSTANT_BUG)
            && !matches!(intrinsic, Intrinsic::WmmaF16F16Tied | Intrinsic::WmmaBf16Bf16Tied);
        let (results, mut constraints) = (self.new_vectors(sums.len()), Constraints::EARLY_CLOBBER);
        let sums: Regs = if may_be_constant && sums.iter().all(|&part| part == Part::Constant(0)) {
            machine.src[2] = Operand::ZERO;
            Regs::new()
        } else {
            constraints |= Constraints::TIED;
            sums.iter().map(|&part| self.fresh_or_held(part)).collect()
        };
        let product = if is_sparse {
            let indices = self.in_vector(self.parts(self.function.operand(inst, places[2] + 1))[0]);
            self.emit(machine, &[&results, &[], &left, &right, &[indices], &sums])
        } else {
            self.emit(machine, &[&results, &[], &left, &right, &sums])
        };
        product.constraints = constraints;
        self.define_as(inst, &results);
        Ok(())
    }

    /// The instruction with the fields that the constant arguments from `first` on ask for.
    fn with_controls(&self, inst: Value, op: Op, first: usize) -> Result<MachineInst> {
        let (flags, mut machine) = (op.info().flags, MachineInst::new(op, &[], &[]));
        let control = |index: usize| match first + index < self.function.operand_count(inst) {
            true => self.immediate(inst, first + index),
            false => Ok(0),
        };
        if flags.contains(OpFlags::MFMA) {
            let fields = [control(0)?, control(1)?, control(2)?];
            let [cbsz, abid, blgp] = fields.map(|field| field.min(u8::MAX.into()) as u8);
            machine.imm = Mfma { cbsz, abid, blgp }.to_imm();
            if Mfma::from_imm(machine.imm) != (Mfma { cbsz, abid, blgp }) {
                return Err(self.unsupported(inst, "a matrix product with these broadcast controls"));
            }
            return Ok(machine);
        }
        machine.modifiers.op_sel_hi = 0b111;
        if flags.contains(OpFlags::SATURATES) {
            machine.modifiers.neg = (self.immediate(inst, 0)? | self.immediate(inst, 2)? << 1) as u8;
            machine.flags.set(InstFlags::CLAMP, control(0)? != 0);
        } else if control(0)? != 0 {
            if !matches!(op, Op::v_wmma_f16_16x16x16_f16 | Op::v_wmma_bf16_16x16x16_bf16) {
                return Err(self.unsupported(inst, "a matrix product into the upper halves of registers"));
            }
            machine.modifiers.op_sel = 0b100;
        }
        Ok(machine)
    }

    #[cold]
    fn lacks_matrix_instruction(&self, inst: Value, candidates: &[Op]) -> Error {
        let chip = self.target.chip;
        let has_any = Op::ALL.iter().any(|op| op.info().flags.contains(OpFlags::MATRIX) && op.exists_on(chip));
        let lack = if has_any { "does not have this matrix instruction" } else { "has no matrix instructions" };
        let has_it = |other: &&Chip| {
            !other.features.contains(Features::GENERIC) && candidates.iter().any(|op| op.exists_on(other))
        };
        let mut others = CHIPS.iter().filter(has_it).map(|other| other.name).collect::<Vec<_>>().join(", ");
        if let Some(last_comma) = others.rfind(',') {
            others.replace_range(last_comma..=last_comma, " and");
        }
        Error::new(self.function.position(inst), format!("{} {lack}\navailable on {others}", chip.name))
    }
}
