//! The folding rules for casts, and for building and taking apart the few legal vectors.

use comber_core::{Opcode, Type, Value, low_bits};

use super::{Emitter, HALF_PAIR, Op};

impl<'a> Emitter<'a> {
    pub(super) fn simplify_cast(&mut self, op: Op, operand: Value) -> Option<Value> {
        use Opcode::*;
        let inner_opcode = self.function.opcode(operand);
        let inner = inner_opcode.is_cast().then(|| self.function.operand(operand, 0));
        match (op.opcode, inner_opcode, inner) {
            (Bitcast, Bitcast, Some(inner)) => Some(self.bitcast(inner, op.ty)),
            (Trunc, ZExt | SExt, Some(inner))
            | (FpTrunc, FpExt, Some(inner))
            | (PtrToInt, IntToPtr, Some(inner))
            | (IntToPtr, PtrToInt, Some(inner))
                if self.ty(inner) == op.ty =>
            {
                Some(inner)
            }
            (Trunc, Bitcast, Some(inner)) if self.ty(inner) == super::WORD_PAIR => Some(self.extract(inner, 0)),
            (ZExt | SExt, Trunc, Some(inner)) if op.ty == Type::I32 => {
                Some(self.extend_in_place(inner, self.ty(operand).bits(), op.opcode == SExt))
            }
            (Trunc, ..) if op.ty != Type::I32 => {
                let stripped = self.strip(operand, low_bits(op.ty.bits()));
                (stripped != operand).then(|| self.cast(Trunc, stripped, op.ty))
            }
            (SExt, ..) if self.known.is_non_negative(operand) => Some(self.cast(ZExt, operand, op.ty)),
            (SiToFp, ..) if self.known.is_non_negative(operand) => Some(self.cast(UiToFp, operand, op.ty)),
            _ => None,
        }
    }

    /// Fills what lies above the low `bits` bits of an `i32` or `i64` with zeros or with their sign.
    pub fn extend_in_place(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let unused = self.ty(value).bits() - bits;
        if unused == 0 {
            return value;
        }
        if !signed {
            return self.and(value, low_bits(bits));
        }
        if self.known.sign_bits(value) > unused {
            return value;
        }
        let value = self.strip(value, low_bits(bits));
        if let Some([narrow]) = self.function.matches(value, Opcode::ZExt)
            && self.ty(narrow).bits() == bits
        {
            return self.cast(Opcode::SExt, narrow, self.ty(value));
        }
        let raised = match self.with_constant(value, Opcode::LShr) {
            Some((whole, offset)) if offset <= unused.into() => self.shl(whole, unused - offset as u32),
            _ => self.shl(value, unused),
        };
        self.ashr(raised, unused)
    }

    /// An `<N x i32>`, or a pair of halves or floats; one element stands for itself.
    pub fn build(&mut self, elements: &[Value]) -> Value {
        if let [only] = elements {
            return *only;
        }
        let ty = self.ty(elements[0]).vector(elements.len() as u32);
        if let Some(whole) = self.common_vector(elements, ty) {
            return whole;
        }
        if ty == HALF_PAIR {
            let bits = |value| if self.function.is_undefined(value) { Some(0) } else { self.constant(value) };
            if elements.iter().all(|&element| self.function.is_undefined(element)) {
                return self.undefined(ty);
            }
            if let (Some(low), Some(high)) = (bits(elements[0]), bits(elements[1])) {
                let word = self.bits(Type::I32, high << 16 | low);
                return self.bitcast(word, ty);
            }
        }
        self.shared(Op::new(Opcode::BuildVector, ty), elements)
    }

    /// The vector of type `ty` from which all the defined elements were taken, each from its own lane.
    fn common_vector(&self, elements: &[Value], ty: Type) -> Option<Value> {
        let mut common = None;
        for (lane, &element) in elements.iter().enumerate().filter(|(_, it)| !self.function.is_undefined(**it)) {
            let (vector, index) = self.with_constant(element, Opcode::ExtractElement)?;
            if index != lane as u64 || self.ty(vector) != ty || *common.get_or_insert(vector) != vector {
                return None;
            }
        }
        common
    }

    pub fn extract(&mut self, vector: Value, lane: u32) -> Value {
        let ty = self.ty(vector).element();
        match self.function.opcode(vector) {
            _ if !self.ty(vector).is_vector() => return vector,
            Opcode::BuildVector => return self.function.operand(vector, lane as usize),
            Opcode::Undef => return self.undefined(ty),
            Opcode::Const => return self.bits(ty, self.constant(vector).unwrap_or_default()),
            Opcode::Bitcast => {
                if let Some(bits) = self.constant(self.function.operand(vector, 0)) {
                    return self.bits(ty, bits >> (lane * ty.bits()));
                }
            }
            _ => {}
        }
        let lane = self.word(lane);
        self.shared(Op::new(Opcode::ExtractElement, ty), &[vector, lane])
    }

    /// The dwords of an `i32` or an `<N x i32>`.
    pub fn elements(&mut self, vector: Value) -> &'a [Value] {
        self.list(self.ty(vector).lanes() as usize, |b, lane| b.extract(vector, lane as u32))
    }

    /// The `half` in the low bits of a dword.
    pub fn half_from_word(&mut self, word: Value) -> Value {
        if self.function.is_undefined(word) {
            return self.undefined(Type::F16);
        }
        let word = self.strip(word, low_bits(16));
        if let Some(bits) = self.constant(word) {
            return self.bits(Type::F16, bits);
        }
        if self.function.opcode(word) == Opcode::ZExt {
            let short = self.cast(Opcode::Trunc, word, Type::I16);
            return self.bitcast(short, Type::F16);
        }
        let (word, lane) = match self.with_constant(word, Opcode::LShr) {
            Some((whole, 16)) => (whole, 1),
            _ => (word, 0),
        };
        let pair = self.bitcast(word, HALF_PAIR);
        self.extract(pair, lane)
    }

    /// A dword with a `half` in its low bits, and anything above.
    pub fn word_from_half(&mut self, half: Value) -> Value {
        if self.function.is_undefined(half) {
            return self.undefined(Type::I32);
        }
        if let Some(bits) = self.constant(half) {
            return self.bits(Type::I32, bits);
        }
        if let Some((pair, lane)) = self.with_constant(half, Opcode::ExtractElement) {
            let word = self.bitcast(pair, Type::I32);
            return self.lshr(word, 16 * lane);
        }
        let short = self.bitcast(half, Type::I16);
        self.cast(Opcode::ZExt, short, Type::I32)
    }
}
