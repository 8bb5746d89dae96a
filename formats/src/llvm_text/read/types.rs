//! Types. A typed pointer is read as an opaque one, and a named type is parsed when it is first needed.

use comber_core::{AddressSpace, Aggregate, Error, Position, Result, Type};
use hashbrown::HashMap;

use super::{Name, Reader};
use crate::llvm::keywords::is_name_byte;
use crate::llvm::{Emitter, MAX_NESTING};

#[derive(Clone, Copy)]
enum Definition {
    At(Position),
    BeingRead,
    Known(Type),
}

#[derive(Default)]
pub struct NamedTypes<'a> {
    definitions: HashMap<Name<'a>, Definition>,
    has_looked_ahead: bool,
}

/// Whether a word starts a type, so that it ends a list of attributes.
pub fn is_type_keyword(word: &[u8]) -> bool {
    matches!(word, [b'i', b'0'..=b'9', ..] | b"void" | b"ptr" | b"half" | b"bfloat" | b"float" | b"double")
        || is_unsupported_type(word)
}

fn is_unsupported_type(word: &[u8]) -> bool {
    matches!(word, b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" | b"token" | b"target" | b"metadata")
}

impl Reader<'_> {
    pub(super) fn note_type_definition(&mut self) -> Result<()> {
        let name = self.name()?;
        self.text.expect(b'=')?;
        self.text.expect_word("type")?;
        self.types.definitions.entry(name).or_insert(Definition::At(self.text.position()));
        let is_packed = self.text.peek() == b'<' && self.text.peek_at(1) == b'{' && self.text.eat(b'<');
        if self.text.peek() == b'{' {
            self.text.skip_group()?;
        } else if !self.text.eat_word("opaque") {
            self.ty()?;
        }
        if is_packed { self.text.expect(b'>') } else { Ok(()) }
    }

    /// Any type but void.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let start = self.text.position();
        match self.type_or_void()? {
            Type::VOID => Err(Error::new(start, "`void` is only the result of a function")),
            ty => Ok(ty),
        }
    }

    /// Of a function type that is not pointed to, only the result is read.
    #[inline(always)]
    pub(super) fn type_or_void(&mut self) -> Result<Type> {
        // A vector counts as a level of nesting.
        let common = if self.depth < MAX_NESTING { self.text.eat_common_type() } else { None };
        common.map_or_else(|| self.any_type(), Ok)
    }

    #[inline(never)]
    fn any_type(&mut self) -> Result<Type> {
        let base = match (self.text.peek(), self.text.peek_at(1)) {
            (b'i', b'0'..=b'9') => self.integer_type()?,
            (b'f', _) if self.text.eat_word("float") => Type::F32,
            (b'p', _) if self.text.eat_word("ptr") => Type::pointer(self.address_space()?),
            _ => self.less_common_type()?,
        };
        if matches!(self.text.peek(), b'*' | b'(' | b'a') { self.pointer_suffixes(base) } else { Ok(base) }
    }

    #[inline(always)]
    fn integer_type(&mut self) -> Result<Type> {
        match self.text.peek_digits(1) {
            (_, length) if is_name_byte(self.text.peek_at(1 + length)) => Err(self.text.expected("a type")),
            (bits, length) => {
                let ty = Emitter::integer_type(bits.unwrap_or(u64::MAX), self.text.position())?;
                self.text.advance(1 + length);
                Ok(ty)
            }
        }
    }

    /// An optional `addrspace(N)`.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<AddressSpace> {
        if let [b'a', b'd', b'd', b'r', b's', b'p', b'a', b'c', b'e', b'(', digit @ b'0'..=b'9', b')', ..] =
            *self.text.rest()
        {
            self.text.advance("addrspace(0)".len());
            return Ok(AddressSpace((digit - b'0').into()));
        }
        if self.text.eat_word("addrspace") { self.unusual_address_space() } else { Ok(AddressSpace::FLAT) }
    }

    #[cold]
    fn unusual_address_space(&mut self) -> Result<AddressSpace> {
        self.text.expect(b'(')?;
        let start = self.text;
        let space = match self.text.peek() {
            b'"' => match &*self.text.string()? {
                b"A" => AddressSpace::PRIVATE,
                b"G" => AddressSpace::GLOBAL,
                b"P" => AddressSpace::FLAT,
                _ => return Err(start.error("unknown address space")),
            },
            _ => AddressSpace(self.text.number()?),
        };
        self.text.expect(b')').map(|()| space)
    }

    fn less_common_type(&mut self) -> Result<Type> {
        let start = self.text;
        match self.text.peek() {
            b'<' => self.nested(Self::vector_or_packed_struct),
            b'[' => self.nested(Self::array_type),
            b'{' => self.nested(|reader| reader.struct_type(false)),
            b'%' => self.named_type(),
            _ => match self.text.word() {
                b"void" => Ok(Type::VOID),
                b"half" => Ok(Type::F16),
                b"bfloat" => Ok(Type::BF16),
                b"double" => Ok(Type::F64),
                word if is_unsupported_type(word) => {
                    Err(start.error(format!("the type {} is not supported", start.describe_token())))
                }
                _ => Err(start.expected("a type")),
            },
        }
    }

    /// Any `*`, `addrspace(N)*` and `(PARAMETERS)*` after a type.
    fn pointer_suffixes(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            let start = self.text.position();
            if self.text.peek() == b'(' {
                self.text.skip_group()?;
            }
            let space = self.address_space()?;
            if !self.text.eat(b'*') {
                self.text.seek(start);
                return Ok(ty);
            }
            ty = Type::pointer(space);
        }
    }

    /// What the typed pointer here points to; `None` if the type is no typed pointer.
    pub(super) fn pointee_of_typed_pointer(&mut self) -> Result<Option<Type>> {
        let start = self.text;
        self.ty()?;
        let spelling = &start.rest()[..self.text.position().index() - start.position().index()];
        let Some(mut pointee) = spelling.trim_ascii_end().strip_suffix(b"*") else { return Ok(None) };
        if pointee.trim_ascii_end().ends_with(b")") {
            pointee = &pointee[..memchr::memmem::rfind(pointee, b"addrspace").unwrap_or(pointee.len())];
        }
        let whole = self.text;
        self.text = start.cut_after(pointee.len());
        let ty = self.ty();
        self.text = whole;
        ty.map(Some)
    }

    fn vector_or_packed_struct(&mut self) -> Result<Type> {
        self.text.advance(1);
        let start = self.text;
        let ty = if self.text.peek() == b'{' {
            self.struct_type(true)?
        } else {
            if self.text.eat_word("vscale") {
                return Err(start.error("scalable vectors are not supported"));
            }
            let lanes: u64 = self.text.number()?;
            self.text.expect(b'x')?;
            Emitter::vector_type(self.ty()?, lanes, start.position())?
        };
        self.text.expect(b'>').map(|()| ty)
    }

    fn array_type(&mut self) -> Result<Type> {
        self.text.advance(1);
        let length = self.text.number()?;
        self.text.expect(b'x')?;
        let element = self.ty()?;
        self.text.expect(b']')?;
        self.ir.intern(Aggregate::Array { element, length })
    }

    fn struct_type(&mut self, packed: bool) -> Result<Type> {
        self.text.advance(1);
        let mut fields = Vec::new();
        while self.text.has_item(fields.is_empty(), b'}')? {
            fields.push(self.ty()?);
        }
        self.ir.intern(Aggregate::Struct { fields: fields.into(), packed })
    }

    fn named_type(&mut self) -> Result<Type> {
        let start = self.text;
        let name = self.name()?;
        // What is only pointed to may be recursive or opaque, and is never needed.
        let pointer = self.pointer_suffixes(Type::VOID)?;
        if pointer != Type::VOID {
            return Ok(pointer);
        }
        if !self.types.definitions.contains_key(&name) && !self.types.has_looked_ahead {
            self.visit(self.ir.statement, Self::note_later_type_definitions)?;
        }
        match self.types.definitions.get(&name).copied() {
            Some(Definition::Known(ty)) => Ok(ty),
            Some(Definition::At(place)) => {
                self.types.definitions.insert(name, Definition::BeingRead);
                let ty = self.nested(|reader| reader.visit(place, Self::type_definition))?;
                self.types.definitions.insert(name, Definition::Known(ty));
                Ok(ty)
            }
            Some(Definition::BeingRead) => Err(start.error(format!("{} contains itself", start.describe_token()))),
            None => Err(start.expected("a type")),
        }
    }

    fn type_definition(&mut self) -> Result<Type> {
        if self.text.eat_word("opaque") {
            return self.ir.intern(Aggregate::Struct { fields: [].into(), packed: false });
        }
        self.ty()
    }

    #[cold]
    fn note_later_type_definitions(&mut self) -> Result<()> {
        self.types.has_looked_ahead = true;
        while self.text.seek_outside_text(b'%', b'%') {
            if let Ok(name) = self.name()
                && self.text.eat(b'=')
                && self.text.eat_word("type")
            {
                self.types.definitions.entry(name).or_insert(Definition::At(self.text.position()));
            }
        }
        Ok(())
    }

    /// Reads a type that can only be `wanted`.
    #[inline]
    pub(super) fn expect_type(&mut self, wanted: Type) -> Result<()> {
        let start = self.text.position();
        let ty = self.type_or_void()?;
        if ty == wanted { Ok(()) } else { Err(self.ir.mismatch(start, wanted, ty)) }
    }
}
