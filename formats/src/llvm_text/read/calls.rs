//! Calls of functions, pointers and inline assembly, with the flags that their attributes imply.

use comber_core::{AddressSpace, CallingConvention, Flags, FunctionDecl, FunctionFlags, GlobalKind, InlineAsm, Opcode};
use comber_core::{Param, ParamFlags, Position, Result, Signature, SignatureId, Type, Value};
use smallvec::SmallVec;

use super::intrinsic_names::{Lowering, lowering_of};
use super::symbols::{Qualifiers, Symbol};
use super::{Name, Reader};

/// The attributes that change how an argument is passed.
const PASSING_FLAGS: ParamFlags = ParamFlags::ZERO_EXTEND
    .union(ParamFlags::SIGN_EXTEND)
    .union(ParamFlags::IN_REG)
    .union(ParamFlags::BY_VAL)
    .union(ParamFlags::STRUCT_RETURN);

pub struct CallSite {
    pub fast_math: Flags,
    convention: CallingConvention,
    pub result: Param,
    /// How many parameters are fixed, if the callee is variadic.
    fixed_count: Option<usize>,
    /// Where the callee is named.
    pub callee: Position,
    pub params: SmallVec<[Param; 8]>,
    pub arguments: SmallVec<[Value; 8]>,
    attributes: FunctionFlags,
}

fn call_flags(attributes: FunctionFlags) -> Flags {
    let has = |flag| attributes.intersects(flag);
    let mut flags = Flags::empty();
    flags.set(Flags::NO_READS, has(FunctionFlags::NO_READS));
    // With nothing else to show for its progress, a function that must make some has to return.
    let returns = has(FunctionFlags::WILL_RETURN | FunctionFlags::MUST_PROGRESS) && !has(FunctionFlags::NO_RETURN);
    flags.set(Flags::NO_WRITES, has(FunctionFlags::NO_WRITES) && returns);
    flags.set(Flags::CONVERGENT, has(FunctionFlags::CONVERGENT));
    flags
}

impl<'a> Reader<'a> {
    /// Gives [`Value::NONE`] for a call that is dropped and has no result.
    pub(super) fn call(&mut self) -> Result<Value> {
        if !self.text.eat_word("call") {
            self.text.word();
            self.text.expect_word("call")?;
        }
        let fast_math = self.flags(Opcode::Call);
        let convention = self.calling_convention()?;
        let (result, range) = self.result()?;
        let mut site = CallSite {
            fast_math: if result.ty.is_float() { fast_math } else { Flags::empty() },
            convention,
            result,
            fixed_count: self.fixed_param_count()?,
            callee: self.text.position(),
            params: SmallVec::new(),
            arguments: SmallVec::new(),
            attributes: FunctionFlags::empty(),
        };
        let first_row = self.function.value_count();
        let value = self.callee_and_arguments(&mut site)?;
        if value != Value::NONE && value.index() >= first_row {
            self.set_range(value, range);
        }
        Ok(value)
    }

    /// Reads the parameter types that a call may spell out.
    fn fixed_param_count(&mut self) -> Result<Option<usize>> {
        let mut count = 0;
        if self.text.eat(b'(') {
            while self.text.has_item(count == 0, b')')? {
                if self.text.eat_word("...") {
                    return self.text.expect(b')').map(|()| Some(count));
                }
                if !self.text.eat_word("metadata") {
                    self.ty()?;
                }
                count += 1;
            }
        }
        Ok(None)
    }

    fn callee_and_arguments(&mut self, site: &mut CallSite) -> Result<Value> {
        if self.text.eat_word("asm") {
            return self.inline_asm(site);
        }
        if matches!(
            self.text.rest(),
            [b'@', b'l', b'l', b'v', b'm', b'.', ..] | [b'@', b'"', b'l', b'l', b'v', b'm', b'.', ..]
        ) {
            let name = self.name()?;
            match self.intrinsic_named(name) {
                Some(Lowering::Dropped) => return self.dropped_call(site),
                Some(Lowering::True) => {
                    return self.dropped_call(site).and_then(|_| self.intrinsic_call(Lowering::True, site));
                }
                Some(lowering) => return self.arguments(site).and_then(|()| self.intrinsic_call(lowering, site)),
                None => return self.unknown_intrinsic_call(name, site),
            }
        }
        let callee = self.value(Type::pointer(AddressSpace::FLAT))?;
        self.arguments(site)?;
        self.function_call(callee, site)
    }

    fn intrinsic_named(&mut self, name: Name<'a>) -> Option<Lowering> {
        match (self.symbols.get(&name), name) {
            (Some(&Symbol::Intrinsic(lowering)), _) => Some(lowering),
            (None, Name::Text(text)) => {
                let lowering = lowering_of(str::from_utf8(text).ok()?.strip_prefix("llvm.")?)?;
                self.symbols.insert(name, Symbol::Intrinsic(lowering));
                Some(lowering)
            }
            _ => None,
        }
    }

    /// The arguments, and the attributes after them.
    fn arguments(&mut self, site: &mut CallSite) -> Result<()> {
        self.text.expect(b'(')?;
        while self.text.has_item(site.params.is_empty(), b')')? {
            if self.text.eat_word("metadata") {
                return Err(self.name_error(site.callee, "is not supported"));
            }
            let (param, _) = self.param()?;
            site.arguments.push(self.value(param.ty)?);
            site.params.push(param);
        }
        site.attributes = self.call_attributes()?;
        if self.text.peek() == b'[' { Err(self.text.error("operand bundles are not supported")) } else { Ok(()) }
    }

    fn call_attributes(&mut self) -> Result<FunctionFlags> {
        if matches!(self.text.peek(), b'%' | b',') {
            return Ok(FunctionFlags::empty());
        }
        let attributes = self.function_attributes(false)?;
        self.resolve_flags(&attributes)
    }

    fn dropped_call(&mut self, site: &CallSite) -> Result<Value> {
        self.text.skip_group()?;
        self.function_attributes(false)?;
        if self.text.peek() == b'[' {
            self.text.skip_group()?;
        }
        Ok(if site.result.ty == Type::VOID { Value::NONE } else { self.function.make_undef(site.result.ty) })
    }

    /// Declares the intrinsic as its first call uses it, for the back end to refuse if the call survives.
    fn unknown_intrinsic_call(&mut self, name: Name<'a>, site: &mut CallSite) -> Result<Value> {
        self.arguments(site)?;
        let id = self.global_named(name, site.callee)?;
        if matches!(self.globals[id].kind, GlobalKind::Removed) {
            let declared = match self.headers.intrinsics.get(&name) {
                Some(&place) => self.visit(place, |reader| reader.function_attributes(false))?,
                None => Default::default(),
            };
            let attributes = self.resolve_attributes(declared)?;
            let declaration = FunctionDecl { signature: self.site_signature(site), attributes, has_body: false };
            self.define_global(id, Position::NONE, Qualifiers::default(), GlobalKind::Function(declaration))?;
        }
        let callee = self.function.make_global_address(Type::pointer(AddressSpace::FLAT), id);
        self.function_call(callee, site)
    }

    fn function_call(&mut self, callee: Value, site: &mut CallSite) -> Result<Value> {
        let declaration = self.function.global(callee).and_then(|id| self.globals.function(id));
        let inherited = declaration.map_or(FunctionFlags::empty(), |it| it.attributes.flags);
        let mut flags = site.fast_math | call_flags(site.attributes | inherited);
        flags.set(Flags::NO_INLINE, site.attributes.contains(FunctionFlags::NO_INLINE));
        flags.set(Flags::ALWAYS_INLINE, site.attributes.contains(FunctionFlags::ALWAYS_INLINE));
        let signature = match declaration.map(|it| it.signature) {
            Some(declared) if site.agrees_with(&self.globals[declared]) => declared,
            _ if site.fixed_count > Some(site.params.len()) => {
                return Err(self.error("this call has too few arguments"));
            }
            _ => self.site_signature(site),
        };
        site.arguments.insert(0, callee);
        Ok(self.emit(Opcode::Call, site.result.ty, &site.arguments, signature.0, flags))
    }

    fn site_signature(&mut self, site: &CallSite) -> SignatureId {
        let params = site.params.iter().copied().take(site.fixed_count.unwrap_or(usize::MAX)).collect();
        let is_variadic = site.fixed_count.is_some();
        self.intern_signature(Signature { convention: site.convention, result: site.result, params, is_variadic })
    }

    fn inline_asm(&mut self, site: &mut CallSite) -> Result<Value> {
        let has_side_effects = self.text.eat_word("sideeffect");
        while ["alignstack", "inteldialect", "unwind"].iter().any(|word| self.text.eat_word(word)) {}
        let text = self.text.text()?;
        self.text.expect(b',')?;
        let constraints = self.text.text()?;
        self.arguments(site)?;
        let mut attributes = site.attributes | FunctionFlags::WILL_RETURN;
        if has_side_effects || constraints.contains("~{memory}") {
            attributes -= FunctionFlags::NO_READS | FunctionFlags::NO_WRITES;
        }
        let index = self.globals.inline_asm.len() as u32;
        self.globals.inline_asm.push(InlineAsm { text, constraints, has_side_effects });
        Ok(self.emit(Opcode::InlineAsm, site.result.ty, &site.arguments, index, call_flags(attributes)))
    }
}

impl CallSite {
    /// Whether the callee's own signature says all that this call does of how values are passed.
    fn agrees_with(&self, declared: &Signature) -> bool {
        let agrees =
            |own: &Param, declared: &Param| own.ty == declared.ty && declared.flags.contains(own.flags & PASSING_FLAGS);
        self.convention == declared.convention
            && self.fixed_count.is_some() == declared.is_variadic
            && self.fixed_count.unwrap_or(self.params.len()) == declared.params.len()
            && self.params.len() >= declared.params.len()
            && agrees(&self.result, &declared.result)
            && self.params.iter().zip(&declared.params).all(|(own, declared)| agrees(own, declared))
    }
}
