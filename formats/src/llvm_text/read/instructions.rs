//! The syntax of the instructions that only compute a value. Constant expressions share them.

use comber_core::{Flags, FloatPredicate, Function, IntPredicate, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use crate::llvm::instructions::shuffle_lane;
use crate::llvm::keywords::{FlagKeywords, flags_of};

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

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn flags(&mut self, opcode: Opcode) -> Flags {
        let allowed = flags_of(opcode);
        if self.possible_flag(allowed).is_some() { self.flags_among(allowed) } else { Flags::empty() }
    }

    #[inline(always)]
    fn possible_flag(&self, allowed: &FlagKeywords) -> Option<&'static (Flags, &'static str)> {
        allowed.candidate(self.text.peek_chunk()?)
    }

    #[inline(never)]
    fn flags_among(&mut self, allowed: &FlagKeywords) -> Flags {
        let mut flags = Flags::empty();
        while let Some(&(flag, keyword)) = self.possible_flag(allowed)
            && self.text.eat_word(keyword)
        {
            flags |= flag;
        }
        flags
    }

    /// A comparison's predicate as its `imm`; zero for any other instruction.
    #[inline(always)]
    pub(super) fn predicate(&mut self, opcode: Opcode) -> Result<u32> {
        if matches!(opcode, Opcode::ICmp | Opcode::FCmp) { self.comparison_predicate(opcode) } else { Ok(0) }
    }

    fn comparison_predicate(&mut self, opcode: Opcode) -> Result<u32> {
        let predicate = match opcode {
            Opcode::ICmp => self.text.eat_keyword(IntPredicate::ALL).map(IntPredicate::to_imm),
            _ => self.text.eat_keyword(FloatPredicate::ALL).map(FloatPredicate::to_imm),
        };
        predicate.ok_or_else(|| self.text.expected(&format!("a predicate of `{}`", opcode.name())))
    }

    /// The operands of a pure instruction. A constant expression repeats the type of a second operand.
    #[inline(always)]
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
            _ if opcode.is_cast() => {
                self.text.expect_word("to")?;
                let to = self.ty()?;
                return self.ir.cast(opcode, first, to, flags);
            }
            Freeze | FNeg => return self.ir.unary(opcode, first, flags),
            _ => self.text.expect(b',')?,
        }
        match opcode {
            Select => self.select(first, flags),
            ExtractElement | InsertElement => self.element_access(opcode, first),
            Shuffle => self.shuffle(first),
            ExtractValue | InsertValue => self.member_access(opcode, first),
            _ => {
                let second = if is_constant { self.operand_of_type(ty)? } else { self.value(ty)? };
                self.ir.binary(opcode, [first, second], imm, flags)
            }
        }
    }

    fn select(&mut self, condition: Value, flags: Flags) -> Result<Value> {
        let (if_true, ty) = self.operand()?;
        self.text.expect(b',')?;
        let if_false = self.operand_of_type(ty)?;
        self.ir.select(condition, [if_true, if_false], flags)
    }

    fn element_access(&mut self, opcode: Opcode, vector: Value) -> Result<Value> {
        let mut element = None;
        if opcode == Opcode::InsertElement {
            element = Some(self.operand_of_type(self.ir.function.ty(vector).element())?);
            self.text.expect(b',')?;
        }
        let (index, _) = self.operand()?;
        self.ir.element_access(vector, element, index)
    }

    fn shuffle(&mut self, first: Value) -> Result<Value> {
        let ty = self.ir.function.ty(first);
        let second = self.operand_of_type(ty)?;
        self.text.expect(b',')?;
        let mask_ty = self.ty()?;
        self.ir.check_shuffle_types(ty, mask_ty)?;
        let mut mask = SmallVec::<[u32; 16]>::new();
        if self.text.peek() == b'<' {
            self.members(mask_ty, |reader, _, _| reader.mask_lane(Type::I32, ty).map(|lane| mask.push(lane)))?;
        } else {
            mask.resize(mask_ty.lanes() as usize, self.mask_lane(mask_ty, ty)?);
        }
        Ok(self.ir.shuffle([first, second], &mask))
    }

    /// One lane of a shuffle's mask, or a mask whose lanes are all alike.
    fn mask_lane(&mut self, ty: Type, source: Type) -> Result<u32> {
        let start = self.text.position();
        let lane = match self.text.literal(ty)? {
            None => match self.constant(ty)? {
                constant if self.ir.function.is_undefined(constant) => return Ok(Function::POISON_LANE),
                constant => self.ir.function.constant(constant),
            },
            literal => literal,
        };
        shuffle_lane(lane, source, start)
    }

    fn member_access(&mut self, opcode: Opcode, aggregate: Value) -> Result<Value> {
        let (start, mut member) = (self.text.position(), None);
        if opcode == Opcode::InsertValue {
            member = Some(self.operand()?.0);
            self.text.expect(b',')?;
        }
        let mut path = SmallVec::<[u32; 4]>::from_slice(&[self.text.number()?]);
        while self.text.has_more_operands() {
            path.push(self.text.number()?);
        }
        match member {
            Some(member) => self.ir.insert_value(aggregate, member, &path, start),
            None => self.ir.extract_value(aggregate, &path, start),
        }
    }
}
