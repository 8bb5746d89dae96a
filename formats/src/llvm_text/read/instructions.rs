//! The instructions that only compute a value, with their type rules. Constant expressions share them.

use comber_core::{Flags, FloatPredicate, Function, IntPredicate, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use crate::llvm_text::keywords::flags_of;

/// The opcode of the instruction that starts with `word`.
#[inline]
pub fn instruction_named(word: &[u8]) -> Option<Opcode> {
    use Opcode::*;
    Some(match word {
        b"add" => Add,
        b"sub" => Sub,
        b"mul" => Mul,
        b"udiv" => UDiv,
        b"sdiv" => SDiv,
        b"urem" => URem,
        b"srem" => SRem,
        b"shl" => Shl,
        b"lshr" => LShr,
        b"ashr" => AShr,
        b"and" => And,
        b"or" => Or,
        b"xor" => Xor,
        b"fadd" => FAdd,
        b"fsub" => FSub,
        b"fmul" => FMul,
        b"fdiv" => FDiv,
        b"frem" => FRem,
        b"fneg" => FNeg,
        b"trunc" => Trunc,
        b"zext" => ZExt,
        b"sext" => SExt,
        b"fptrunc" => FpTrunc,
        b"fpext" => FpExt,
        b"fptoui" => FpToUi,
        b"fptosi" => FpToSi,
        b"uitofp" => UiToFp,
        b"sitofp" => SiToFp,
        b"ptrtoint" | b"ptrtoaddr" => PtrToInt,
        b"inttoptr" => IntToPtr,
        b"bitcast" => Bitcast,
        b"addrspacecast" => AddrSpaceCast,
        b"icmp" => ICmp,
        b"fcmp" => FCmp,
        b"select" => Select,
        b"freeze" => Freeze,
        b"getelementptr" => Gep,
        b"extractelement" => ExtractElement,
        b"insertelement" => InsertElement,
        b"shufflevector" => Shuffle,
        b"extractvalue" => ExtractValue,
        b"insertvalue" => InsertValue,
        b"phi" => Phi,
        b"alloca" => Alloca,
        b"load" => Load,
        b"store" => Store,
        b"atomicrmw" => AtomicRmw,
        b"cmpxchg" => CmpXchg,
        b"fence" => Fence,
        b"call" | b"tail" | b"musttail" | b"notail" => Call,
        b"br" => Br,
        b"switch" => Switch,
        b"ret" => Ret,
        b"unreachable" => Unreachable,
        _ => return None,
    })
}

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

impl Reader<'_> {
    #[inline]
    pub(super) fn flags(&mut self, opcode: Opcode) -> Flags {
        let mut flags = Flags::empty();
        let allowed = flags_of(opcode);
        // No flag starts as an integer, a vector, a pointer or `float` does.
        while !allowed.is_empty()
            && !matches!(self.text.window(), [b'i', b'0'..=b'9', ..] | [b'<' | b'p' | b'v', ..] | [b'f', b'l', ..])
            && let Some(flag) = self.text.eat_keyword(allowed)
        {
            flags |= flag;
        }
        flags
    }

    /// A comparison's predicate as its `imm`; zero for any other instruction.
    #[inline]
    pub(super) fn predicate(&mut self, opcode: Opcode) -> Result<u32> {
        let predicate = match opcode {
            Opcode::ICmp => self.text.eat_keyword(IntPredicate::ALL).map(IntPredicate::to_imm),
            Opcode::FCmp => self.text.eat_keyword(FloatPredicate::ALL).map(FloatPredicate::to_imm),
            _ => Some(0),
        };
        predicate.ok_or_else(|| self.text.expected(&format!("a predicate of `{}`", opcode.name())))
    }

    #[inline(always)]
    pub(super) fn require(&self, holds: bool, opcode: Opcode, wanted: &str, found: Type) -> Result<()> {
        if holds { Ok(()) } else { Err(self.wrong_operand(opcode, wanted, found)) }
    }

    #[cold]
    fn wrong_operand(&self, opcode: Opcode, wanted: &str, found: Type) -> comber_core::Error {
        self.error(format!("`{}` needs {wanted}, not {}", opcode.name(), self.show(found)))
    }

    /// The operands of a pure instruction. A constant expression repeats the type of a second operand.
    pub(super) fn pure_instruction(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        imm: u32,
        is_constant: bool,
    ) -> Result<Value> {
        use Opcode::*;
        if opcode == Gep {
            return self.gep(flags);
        }
        let (first, ty) = self.operand()?;
        match opcode {
            _ if opcode.is_cast() => return self.cast(opcode, first, flags),
            Freeze => return Ok(self.emit(opcode, ty, &[first], 0, flags)),
            FNeg => {
                self.require(ty.is_float(), opcode, "a float", ty)?;
                return Ok(self.emit(opcode, ty, &[first], 0, flags));
            }
            _ => self.text.expect(b',')?,
        }
        match opcode {
            Select => return self.select(first, flags),
            ExtractElement | InsertElement => return self.element_access(opcode, first),
            Shuffle => return self.shuffle(first),
            ExtractValue => return self.extract_value(first),
            InsertValue => return self.insert_value(first),
            ICmp => self.require(ty.is_int() || ty.is_pointer(), opcode, "integers or pointers", ty)?,
            _ if opcode.is_integer_arithmetic() => self.require(ty.is_int(), opcode, "integers", ty)?,
            _ => self.require(ty.is_float(), opcode, "floats", ty)?,
        }
        let second = if is_constant { self.operand_of_type(ty)? } else { self.value(ty)? };
        let result = if matches!(opcode, ICmp | FCmp) { ty.with_element(Type::I1) } else { ty };
        Ok(self.emit(opcode, result, &[first, second], imm, flags))
    }

    fn cast(&mut self, opcode: Opcode, operand: Value, flags: Flags) -> Result<Value> {
        self.text.expect_word("to")?;
        let (from, to) = (self.function.ty(operand), self.ty()?);
        if opcode == Opcode::Bitcast && from == to {
            return Ok(operand);
        }
        if !is_valid_cast(opcode, from, to) {
            return Err(self.error(format!(
                "`{}` cannot turn {} into {}",
                opcode.name(),
                self.show(from),
                self.show(to)
            )));
        }
        Ok(self.emit(opcode, to, &[operand], 0, flags))
    }

    fn select(&mut self, condition: Value, flags: Flags) -> Result<Value> {
        let (if_true, ty) = self.operand()?;
        self.text.expect(b',')?;
        let if_false = self.operand_of_type(ty)?;
        let condition_ty = self.function.ty(condition);
        let fits = condition_ty == Type::I1 || ty.is_vector() && condition_ty == ty.with_element(Type::I1);
        self.require(fits, Opcode::Select, "a condition of one i1, or of one for each element", condition_ty)?;
        let flags = if ty.is_float() { flags } else { Flags::empty() };
        Ok(self.emit(Opcode::Select, ty, &[condition, if_true, if_false], 0, flags))
    }

    fn element_access(&mut self, opcode: Opcode, vector: Value) -> Result<Value> {
        let ty = self.function.ty(vector);
        self.require(ty.is_vector(), opcode, "a vector", ty)?;
        let mut element = None;
        if opcode == Opcode::InsertElement {
            element = Some(self.operand_of_type(ty.element())?);
            self.text.expect(b',')?;
        }
        let (index, index_ty) = self.operand()?;
        self.require(index_ty.is_int() && !index_ty.is_vector(), opcode, "an integer index", index_ty)?;
        Ok(match element {
            Some(element) => self.emit(opcode, ty, &[vector, element, index], 0, Flags::empty()),
            None => self.emit(opcode, ty.element(), &[vector, index], 0, Flags::empty()),
        })
    }

    fn shuffle(&mut self, first: Value) -> Result<Value> {
        let ty = self.function.ty(first);
        self.require(ty.is_vector(), Opcode::Shuffle, "vectors", ty)?;
        let second = self.operand_of_type(ty)?;
        self.text.expect(b',')?;
        let mask_ty = self.ty()?;
        self.require(mask_ty.is_vector() && mask_ty.element() == Type::I32, Opcode::Shuffle, "a mask of i32", mask_ty)?;
        let mut mask = SmallVec::<[u32; 16]>::new();
        if self.text.peek() == b'<' {
            self.members(mask_ty, |reader, _, _| reader.mask_lane(Type::I32, ty).map(|lane| mask.push(lane)))?;
        } else {
            mask.resize(mask_ty.lanes() as usize, self.mask_lane(mask_ty, ty)?);
        }
        let shuffle = self.function.create_shuffle(first, second, &mask);
        Ok(self.attach(shuffle))
    }

    /// One lane of a shuffle's mask, or a mask whose lanes are all alike.
    fn mask_lane(&mut self, ty: Type, source: Type) -> Result<u32> {
        let start = self.text;
        let lane = match self.text.literal(ty)? {
            None => match self.constant(ty)? {
                constant if self.function.is_undefined(constant) => return Ok(Function::POISON_LANE),
                constant => self.function.constant(constant),
            },
            literal => literal,
        };
        let limit = 2 * source.lanes();
        let lane = lane.filter(|&lane| lane < limit.into()).map(|lane| lane as u32);
        lane.ok_or_else(|| start.error(format!("this shuffle's lanes must be constants below {limit}")))
    }

    /// An index into `aggregate`, and the member's type.
    fn member_index(&mut self, aggregate: Type) -> Result<(u32, Type)> {
        let start = self.text;
        let index: u32 = self.text.number()?;
        let member = self.globals.types.member(aggregate, index.into());
        member
            .map(|(ty, _)| (index, ty))
            .ok_or_else(|| start.error(format!("{} has no member {index}", self.show(aggregate))))
    }

    fn extract_value(&mut self, mut value: Value) -> Result<Value> {
        loop {
            let (index, ty) = self.member_index(self.function.ty(value))?;
            value = match self.exchange_results(value) {
                Some(results) => results[index as usize],
                None => self.emit(Opcode::ExtractValue, ty, &[value], index, Flags::empty()),
            };
            if !self.text.has_more_operands() {
                return Ok(value);
            }
        }
    }

    fn insert_value(&mut self, mut aggregate: Value) -> Result<Value> {
        let start = self.text.position();
        let (member, member_ty) = self.operand()?;
        self.text.expect(b',')?;
        let mut path = SmallVec::<[(Value, u32); 4]>::new();
        loop {
            let (index, ty) = self.member_index(self.function.ty(aggregate))?;
            path.push((aggregate, index));
            if self.text.has_more_operands() {
                aggregate = self.emit(Opcode::ExtractValue, ty, &[aggregate], index, Flags::empty());
            } else if ty == member_ty {
                break;
            } else {
                return Err(self.mismatch(start, ty, member_ty));
            }
        }
        Ok(path.iter().rev().fold(member, |inner, &(outer, index)| {
            self.emit(Opcode::InsertValue, self.function.ty(outer), &[outer, inner], index, Flags::empty())
        }))
    }
}
