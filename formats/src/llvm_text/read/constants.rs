//! Constant operands. A constant expression becomes instructions where it is used.

use comber_core::{Aggregate, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use super::instructions::instruction_named;

/// Whether a word starts a constant, so that it ends a list of attributes.
pub fn is_constant_keyword(word: &[u8]) -> bool {
    matches!(word, b"true" | b"false" | b"null" | b"undef" | b"poison" | b"zeroinitializer" | b"splat" | b"c")
        || matches!(word, b"none" | b"blockaddress" | b"dso_local_equivalent" | b"no_cfi")
        || matches!(word, [b'u' | b's' | b'f', b'0', b'x', ..])
        || instruction_named(word).is_some()
}

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        match self.text.literal(ty)? {
            Some(bits) => Ok(self.ir.function.make_constant(ty, bits)),
            None => self.nested(|reader| reader.compound_constant(ty)),
        }
    }

    #[inline(never)]
    fn compound_constant(&mut self, ty: Type) -> Result<Value> {
        if ty.is_int()
            && !ty.is_vector()
            && let Some(words) = self.text.wide_literal(ty)
        {
            return Ok(self.ir.function.make_wide_constant(ty, &words));
        }
        match self.text.peek() {
            b'@' => return self.global_address(ty),
            b'<' | b'[' | b'{' => return self.member_list(ty),
            _ => {}
        }
        let start = self.text;
        match self.text.word() {
            b"poison" => Ok(self.ir.function.make_poison(ty)),
            b"undef" => Ok(self.ir.function.make_undef(ty)),
            b"zeroinitializer" => Ok(self.ir.function.make_constant(ty, 0)),
            b"null" if ty.is_pointer() => Ok(self.ir.function.make_constant(ty, 0)),
            b"splat" if ty.is_vector() => {
                self.text.expect(b'(')?;
                let element = self.operand_of_type(ty.element())?;
                self.text.expect(b')')?;
                Ok(self.ir.splat(element, ty.lanes()))
            }
            b"c" => {
                let bytes = self.byte_string(ty)?;
                let members: Vec<_> =
                    bytes.iter().map(|&byte| self.ir.function.make_constant(Type::I8, byte.into())).collect();
                Ok(self.ir.function.make_constant_list(ty, &members))
            }
            b"dso_local_equivalent" | b"no_cfi" => self.constant(ty),
            b"blockaddress" => Err(start.error("`blockaddress` is not supported")),
            word if instruction_named(word).is_some_and(Opcode::is_pure) => {
                self.text = start;
                let value = self.constant_expression()?;
                let found = self.ir.function.ty(value);
                if found == ty { Ok(value) } else { Err(self.ir.mismatch(start.position(), ty, found)) }
            }
            _ => Err(start.expected(&format!("a value of type {}", self.ir.show(ty)))),
        }
    }

    /// The string after a `c`, which must be the whole array `ty`.
    pub(super) fn byte_string(&mut self, ty: Type) -> Result<Vec<u8>> {
        let start = self.text;
        let bytes = self.text.string()?;
        let array = Aggregate::Array { element: Type::I8, length: bytes.len() as u64 };
        if self.ir.globals.types.aggregate(ty) != Some(&array) {
            return Err(start.error(format!("a string of {} bytes is no {}", bytes.len(), self.ir.show(ty))));
        }
        Ok(bytes.into_owned())
    }

    /// Reads the brackets, commas and member types of a constant vector, array or struct. `member` reads each
    /// value, given its type and its offset in bits.
    pub(super) fn members(
        &mut self,
        ty: Type,
        mut member: impl FnMut(&mut Self, Type, u64) -> Result<()>,
    ) -> Result<()> {
        let start = self.text;
        let (open, close): (&[u8], &[u8]) = match self.ir.globals.types.aggregate(ty) {
            Some(Aggregate::Array { .. }) => (b"[", b"]"),
            Some(Aggregate::Struct { packed: false, .. }) => (b"{", b"}"),
            Some(Aggregate::Struct { packed: true, .. }) => (b"<{", b"}>"),
            None if ty.is_vector() => (b"<", b">"),
            None => return Err(start.expected(&format!("a value of type {ty}"))),
        };
        let count = self.ir.member_count(ty);
        let miscounted = |reader: &Self| start.error(format!("a {} has {count} members", reader.ir.show(ty)));
        open.iter().try_for_each(|&byte| self.text.expect(byte))?;
        for index in 0..count {
            if !self.text.has_item(index == 0, close[0])? {
                return Err(miscounted(self));
            }
            let (member_ty, offset) = self.ir.member_place(ty, index);
            self.expect_type(member_ty)?;
            member(self, member_ty, offset)?;
        }
        if self.text.peek() == b',' {
            return Err(miscounted(self));
        }
        close.iter().try_for_each(|&byte| self.text.expect(byte))
    }

    fn member_list(&mut self, ty: Type) -> Result<Value> {
        let mut members = SmallVec::<[Value; 16]>::new();
        self.members(ty, |reader, member_ty, _| reader.constant(member_ty).map(|member| members.push(member)))?;
        Ok(self.ir.member_list(ty, &members))
    }

    /// An instruction's name, and its operands in parentheses.
    pub(super) fn constant_expression(&mut self) -> Result<Value> {
        let start = self.text;
        let opcode = instruction_named(self.text.word()).filter(|opcode| opcode.is_pure());
        let opcode = opcode.ok_or_else(|| start.expected("a constant"))?;
        let flags = self.flags(opcode);
        let predicate = self.predicate(opcode)?;
        if self.text.eat_word("inrange") {
            self.text.skip_group()?;
        }
        self.text.expect(b'(')?;
        let value = self.pure_instruction(opcode, flags, predicate, true)?;
        self.text.expect(b')').map(|()| value)
    }
}
