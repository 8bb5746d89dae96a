//! Vector operations that the machine does on several lanes at once: on a dword of bytes, shorts or halves, or on a
//! pair of floats.

use comber_core::{Opcode, Type, Value};

use super::layout::is_packed;
use super::{Emitter, Lowering, Op};
use crate::isa;
use crate::legalize::emit::{FLOAT_PAIR, HALF_PAIR, SHORT_PAIR};

const SIGNS_OF_PAIR: u32 = 0x8000_8000;

/// Whether there is an instruction for two `i16` lanes.
pub fn works_on_short_pairs(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Add | Sub | Mul | Shl | LShr | AShr | SMin | SMax | UMin | UMax | Abs)
        || matches!(opcode, UAddSat | SAddSat | USubSat | SSubSat)
}

impl Lowering<'_> {
    /// False if the operation must go lane by lane.
    pub(super) fn lower_packed(&mut self, inst: Value, op: Op) -> bool {
        use Opcode::*;
        let is_pairwise = matches!(op.opcode, FAdd | FSub | FMul | Fma | FMulAdd | FNeg);
        if op.ty.element() == Type::F32 && is_pairwise && isa::Op::v_pk_fma_f32.exists_on(self.out.chip) {
            self.lower_on_float_pairs(inst, op);
            return true;
        }
        if !is_packed(op.ty) {
            return false;
        }
        let mut vectors = self.source.operands(inst).filter(|&it| self.source.ty(it) == op.ty);
        let stays_packed = vectors.clone().all(|it| self.is_only_packed(it) || self.source.opcode(it).is_constant());
        let is_half = op.ty.element() == Type::F16;
        let on_dwords = match op.opcode {
            Select if !self.source.ty(self.source.operand(inst, 0)).is_vector() && (stays_packed || is_half) => {
                self.select_whole(inst);
                return true;
            }
            MinNum | MaxNum | Canonicalize if is_half => op.with_type(HALF_PAIR),
            _ if is_pairwise && is_half => op.with_type(HALF_PAIR),
            And | Or | Xor | FNeg | FAbs | CopySign if stays_packed => Op::new(op.opcode, Type::I32),
            // Packing one operand costs no more than unpacking the other would.
            _ if op.ty.element() == Type::I16 && works_on_short_pairs(op.opcode) => {
                if !vectors.any(|it| self.is_only_packed(it)) {
                    return false;
                }
                Op::new(op.opcode, SHORT_PAIR)
            }
            _ => return false,
        };
        self.lower_on_dwords(inst, on_dwords);
        true
    }

    fn lower_on_dwords(&mut self, inst: Value, op: Op) {
        let (ty, operands) = (self.source.ty(inst), self.source.operands(inst));
        let mut inputs: [&[Value]; 3] = [&[]; 3];
        inputs.iter_mut().zip(operands.clone()).for_each(|(input, operand)| *input = self.resting(operand));
        let (demand, per_word) = (self.demand, 32 / ty.element_bits() as usize);
        let words = self.out.list(ty.dwords() as usize, |b, index| {
            if !(0..per_word).any(|lane| demand.wants_lane(inst, index * per_word + lane)) {
                return b.undefined(Type::I32);
            }
            let args = b.list(operands.len(), |b, position| b.as_pair_of(op.ty, inputs[position][index]));
            let result = b.on_dword(op, args);
            b.bitcast(result, Type::I32)
        });
        self.define_resting(inst, words);
    }

    /// The lanes stay apart between operations; taking two from a pair and joining them again folds away.
    fn lower_on_float_pairs(&mut self, inst: Value, op: Op) {
        let mut pair = None;
        self.define_lanes(inst, |this, lane| {
            if lane % 2 == 0 {
                let has_partner = lane + 1 < op.ty.lanes() as usize && this.demand.wants_lane(inst, lane + 1);
                pair = has_partner.then(|| this.on_float_pair(inst, op.with_type(FLOAT_PAIR), lane)).flatten();
            }
            let own = match if lane % 2 == 0 { pair } else { pair.take() } {
                Some(whole) => this.out.extract(whole, lane as u32 % 2),
                None => this.copy_lane(inst, op.with_type(Type::F32), lane),
            };
            this.out.scalar(Type::F32, own)
        });
    }

    /// The operation on lane `first` and the next; `None` if on either by itself it would fold to a constant.
    fn on_float_pair(&mut self, inst: Value, op: Op, first: usize) -> Option<Value> {
        let (mut operands, mut count, mut folds) = ([[Value::NONE; 2]; 3], 0, [true; 2]);
        for operand in self.source.operands(inst) {
            let lanes = self.parts(operand);
            operands[count] = [lanes[first], lanes[first + 1]];
            for (folds, lane) in folds.iter_mut().zip(operands[count]) {
                *folds &= self.out.function.opcode(lane).is_constant();
            }
            count += 1;
        }
        if folds != [false; 2] {
            return None;
        }
        let pairs = self.out.list(count, |b, index| b.build(&operands[index]));
        Some(self.out.shared(op, pairs))
    }
}

impl Emitter<'_> {
    /// There is no undefined `<2 x i16>`, nor any other constant of that type.
    fn as_pair_of(&mut self, ty: Type, word: Value) -> Value {
        let word = if ty == SHORT_PAIR && self.function.is_undefined(word) { self.word(0) } else { word };
        self.bitcast(word, ty)
    }

    /// An operation on all the lanes that are packed in a dword.
    fn on_dword(&mut self, op: Op, args: &[Value]) -> Value {
        match (op.opcode, op.ty) {
            (Opcode::FNeg, Type::I32) => self.xor(args[0], SIGNS_OF_PAIR),
            (Opcode::FAbs, _) => self.and(args[0], !SIGNS_OF_PAIR),
            (Opcode::CopySign, _) => {
                let (sizes, signs) = (self.and(args[0], !SIGNS_OF_PAIR), self.and(args[1], SIGNS_OF_PAIR));
                self.or(sizes, signs)
            }
            (Opcode::Abs, _) => {
                let zero = self.word(0);
                let zeros = self.bitcast(zero, SHORT_PAIR);
                let negated = self.shared(Op::new(Opcode::Sub, SHORT_PAIR), &[zeros, args[0]]);
                self.shared(Op::new(Opcode::SMax, SHORT_PAIR), &[args[0], negated])
            }
            (_, SHORT_PAIR) => self.shared(op, args),
            _ => self.emit(op, args),
        }
    }
}
