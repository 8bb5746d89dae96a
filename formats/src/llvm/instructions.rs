//! The instructions that only compute a value, with their type rules. Constant expressions share them.
//!
//! Where two operands must have one type, both spellings give it once, so the readers see to that.

use comber_core::{Error, Flags, Opcode, Position, Result, Type, Value};
use smallvec::SmallVec;

use super::Emitter;

pub fn is_valid_cast(opcode: Opcode, from: Type, to: Type) -> bool {
    use Opcode::*;
    if from.is_aggregate() || to.is_aggregate() || to == Type::VOID {
        return false;
    }
    if opcode == Bitcast {
        let has_pointer = from.is_pointer() || to.is_pointer();
        return from.bits() == to.bits() && (!has_pointer || from.element() == to.element());
    }
    let (from_bits, to_bits) = (from.element_bits(), to.element_bits());
    from.with_element(to.element()) == to
        && match opcode {
            Trunc => from.is_int() && to.is_int() && from_bits > to_bits,
            ZExt | SExt => from.is_int() && to.is_int() && from_bits < to_bits,
            FpTrunc => from.is_float() && to.is_float() && from_bits > to_bits,
            FpExt => from.is_float() && to.is_float() && from_bits < to_bits,
            FpToUi | FpToSi => from.is_float() && to.is_int(),
            UiToFp | SiToFp => from.is_int() && to.is_float(),
            PtrToInt => from.is_pointer() && to.is_int(),
            IntToPtr => from.is_int() && to.is_pointer(),
            _ => from.is_pointer() && to.is_pointer() && from != to,
        }
}

/// A lane of the mask of a shuffle of two `source`s; `None` stands for one that is no number.
pub fn shuffle_lane(lane: Option<u64>, source: Type, place: Position) -> Result<u32> {
    let limit = 2 * source.lanes();
    let lane = lane.filter(|&lane| lane < limit.into()).map(|lane| lane as u32);
    lane.ok_or_else(|| Error::new(place, format!("this shuffle's lanes must be constants below {limit}")))
}

impl Emitter {
    /// Arithmetic or a comparison.
    #[inline]
    pub fn binary(&mut self, opcode: Opcode, operands: [Value; 2], imm: u32, flags: Flags) -> Result<Value> {
        let ty = self.function.ty(operands[0]);
        match opcode {
            Opcode::ICmp => self.require(ty.is_int() || ty.is_pointer(), opcode, "integers or pointers", ty)?,
            _ if opcode.is_integer_arithmetic() => self.require(ty.is_int(), opcode, "integers", ty)?,
            _ => self.require(ty.is_float(), opcode, "floats", ty)?,
        }
        let result = if matches!(opcode, Opcode::ICmp | Opcode::FCmp) { ty.with_element(Type::I1) } else { ty };
        Ok(self.emit(opcode, result, &operands, imm, flags))
    }

    /// `fneg` or `freeze`.
    pub fn unary(&mut self, opcode: Opcode, operand: Value, flags: Flags) -> Result<Value> {
        let ty = self.function.ty(operand);
        self.require(opcode == Opcode::Freeze || ty.is_float(), opcode, "a float", ty)?;
        Ok(self.emit(opcode, ty, &[operand], 0, flags))
    }

    pub fn cast(&mut self, opcode: Opcode, operand: Value, to: Type, flags: Flags) -> Result<Value> {
        let from = self.function.ty(operand);
        if opcode == Opcode::Bitcast && from == to {
            return Ok(operand);
        }
        if !is_valid_cast(opcode, from, to) {
            let (from, to) = (self.show(from), self.show(to));
            return Err(self.error(format!("`{}` cannot turn {from} into {to}", opcode.name())));
        }
        Ok(self.emit(opcode, to, &[operand], 0, flags))
    }

    pub fn select(&mut self, condition: Value, [if_true, if_false]: [Value; 2], flags: Flags) -> Result<Value> {
        let (condition_ty, ty) = (self.function.ty(condition), self.function.ty(if_true));
        let fits = condition_ty == Type::I1 || ty.is_vector() && condition_ty == ty.with_element(Type::I1);
        self.require(fits, Opcode::Select, "a condition of one i1, or of one for each element", condition_ty)?;
        let flags = if ty.is_float() { flags } else { Flags::empty() };
        Ok(self.emit(Opcode::Select, ty, &[condition, if_true, if_false], 0, flags))
    }

    /// `insertelement` if there is an element, else `extractelement`.
    pub fn element_access(&mut self, vector: Value, element: Option<Value>, index: Value) -> Result<Value> {
        let opcode = if element.is_some() { Opcode::InsertElement } else { Opcode::ExtractElement };
        let (ty, index_ty) = (self.function.ty(vector), self.function.ty(index));
        self.require(ty.is_vector(), opcode, "a vector", ty)?;
        self.require(index_ty.is_int() && !index_ty.is_vector(), opcode, "an integer index", index_ty)?;
        Ok(match element {
            Some(element) => self.emit(opcode, ty, &[vector, element, index], 0, Flags::empty()),
            None => self.emit(opcode, ty.element(), &[vector, index], 0, Flags::empty()),
        })
    }

    pub fn check_shuffle_types(&self, source: Type, mask: Type) -> Result<()> {
        self.require(source.is_vector(), Opcode::Shuffle, "vectors", source)?;
        self.require(mask.is_vector() && mask.element() == Type::I32, Opcode::Shuffle, "a mask of i32", mask)
    }

    pub fn shuffle(&mut self, [first, second]: [Value; 2], mask: &[u32]) -> Value {
        let shuffle = self.function.create_shuffle(first, second, mask);
        self.attach(shuffle)
    }

    fn member_type(&self, aggregate: Value, index: u32, place: Position) -> Result<Type> {
        let ty = self.function.ty(aggregate);
        let member = self.globals.types.member(ty, index.into()).map(|(member, _)| member);
        member.ok_or_else(|| Error::new(place, format!("{} has no member {index}", self.show(ty))))
    }

    /// `place` is where the path of indices is.
    pub fn extract_value(&mut self, aggregate: Value, path: &[u32], place: Position) -> Result<Value> {
        path.iter().try_fold(aggregate, |value, &index| {
            let ty = self.member_type(value, index, place)?;
            Ok(match self.exchange_results(value) {
                Some(results) => results[index as usize],
                None => self.emit(Opcode::ExtractValue, ty, &[value], index, Flags::empty()),
            })
        })
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u32], place: Position) -> Result<Value> {
        let (&last, outer_path) = path.split_last().ok_or_else(|| self.error("`insertvalue` needs an index"))?;
        let (mut containers, mut innermost) = (SmallVec::<[Value; 4]>::from_slice(&[aggregate]), aggregate);
        for &index in outer_path {
            let ty = self.member_type(innermost, index, place)?;
            innermost = self.emit(Opcode::ExtractValue, ty, &[innermost], index, Flags::empty());
            containers.push(innermost);
        }
        let (wanted, found) = (self.member_type(innermost, last, place)?, self.function.ty(member));
        if wanted != found {
            return Err(self.mismatch(place, wanted, found));
        }
        Ok(containers.iter().zip(path).rev().fold(member, |inner, (&outer, &index)| {
            self.emit(Opcode::InsertValue, self.function.ty(outer), &[outer, inner], index, Flags::empty())
        }))
    }

    /// A vector, array or struct of constants and constant expressions.
    pub fn member_list(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|&member| self.function.opcode(member).is_constant()) {
            return self.function.make_constant_list(ty, members);
        }
        if ty.is_vector() {
            return self.emit(Opcode::BuildVector, ty, members, 0, Flags::empty());
        }
        let empty = self.function.make_poison(ty);
        members.iter().zip(0..).fold(empty, |aggregate, (&member, index)| {
            self.emit(Opcode::InsertValue, ty, &[aggregate, member], index, Flags::empty())
        })
    }

    /// How many members a constant vector, array or struct has.
    pub fn member_count(&self, ty: Type) -> u64 {
        if ty.is_vector() { ty.lanes().into() } else { self.globals.types.member_count(ty) }
    }

    /// The type of one of those members, and its offset in bits.
    #[inline]
    pub fn member_place(&self, ty: Type, index: u64) -> (Type, u64) {
        match self.globals.types.member(ty, index) {
            Some((member, bytes)) => (member, bytes.saturating_mul(8)),
            None => (ty.element(), index * u64::from(ty.element_bits())),
        }
    }

    pub fn splat(&mut self, element: Value, lanes: u32) -> Value {
        let ty = self.function.ty(element).vector(lanes);
        if let Some(bits) = self.function.constant(element) {
            return self.function.make_constant(ty, bits);
        }
        let elements = vec![element; lanes as usize];
        if self.function.opcode(element).is_constant() {
            return self.function.make_constant_list(ty, &elements);
        }
        self.emit(Opcode::BuildVector, ty, &elements, 0, Flags::empty())
    }
}
