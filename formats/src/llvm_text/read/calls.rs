//! The syntax of calls.

use comber_core::{AddressSpace, FunctionFlags, GlobalKind, InlineAsm, Opcode, Result, Type, Value};

use super::symbols::Symbol;
use super::{Name, Reader};
use crate::llvm::calls::CallSite;
use crate::llvm::intrinsic_names::{Lowering, lowering_of};

impl<'a> Reader<'a> {
    /// Gives [`Value::NONE`] for a call that is dropped and has no result.
    #[inline(never)]
    pub(super) fn call(&mut self) -> Result<Value> {
        if !self.text.eat_word("tail call") && !self.text.eat_word("call") {
            self.text.word();
            self.text.expect_word("call")?;
        }
        let fast_math = self.flags(Opcode::Call);
        let convention = self.calling_convention()?;
        let (result, range, space) = self.result()?;
        let fixed_count = self.fixed_param_count()?;
        let mut site = CallSite::new(convention, result, fast_math, self.text.position());
        site.fixed_count = fixed_count;
        let first_row = self.ir.function.value_count();
        let value = self.callee_and_arguments(space, &mut site)?;
        if value != Value::NONE && value.index() >= first_row {
            self.ir.set_range(value, range);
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

    fn callee_and_arguments(&mut self, space: AddressSpace, site: &mut CallSite<'a>) -> Result<Value> {
        if self.text.eat_word("asm") {
            return self.inline_asm(site);
        }
        if matches!(
            self.text.rest(),
            [b'@', b'l', b'l', b'v', b'm', b'.', ..] | [b'@', b'"', b'l', b'l', b'v', b'm', b'.', ..]
        ) {
            let name = self.name()?;
            if let Name::Text(text) = name {
                site.intrinsic = text;
            }
            let Some(lowering) = self.intrinsic_named(name) else { return self.unknown_intrinsic_call(name, site) };
            if lowering.ignores_arguments() { self.skip_arguments() } else { self.arguments(site) }?;
            return self.ir.intrinsic_call(lowering, site);
        }
        let callee = self.value(Type::pointer(space))?;
        self.arguments(site)?;
        self.ir.function_call(callee, site)
    }

    fn intrinsic_named(&mut self, name: Name<'a>) -> Option<Lowering> {
        match (self.symbols.get(&name), name) {
            (Some(&Symbol::Intrinsic(lowering)), _) => Some(lowering),
            (None, Name::Text(text)) => {
                let lowering = lowering_of(text)?;
                self.symbols.insert(name, Symbol::Intrinsic(lowering));
                Some(lowering)
            }
            _ => None,
        }
    }

    /// The arguments, and the attributes after them.
    fn arguments(&mut self, site: &mut CallSite<'a>) -> Result<()> {
        self.text.expect(b'(')?;
        let mut is_first = true;
        while self.text.has_item(std::mem::take(&mut is_first), b')')? {
            if !site.intrinsic.is_empty() && self.text.eat_word("metadata") {
                site.metadata = self.metadata_argument()?;
                continue;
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

    fn skip_arguments(&mut self) -> Result<()> {
        self.text.skip_group()?;
        self.function_attributes(false)?;
        if self.text.peek() == b'[' {
            self.text.skip_group()?;
        }
        Ok(())
    }

    fn unknown_intrinsic_call(&mut self, name: Name<'a>, site: &mut CallSite<'a>) -> Result<Value> {
        self.arguments(site)?;
        let id = self.global_named(name, site.callee)?;
        if matches!(self.ir.globals[id].kind, GlobalKind::Removed) {
            let declared = match self.headers.intrinsics.get(&name) {
                Some(&place) => self.visit(place, |reader| reader.function_attributes(false))?,
                None => Default::default(),
            };
            let attributes = self.resolve_attributes(declared)?;
            self.ir.declare_unknown_intrinsic(id, attributes, site);
        }
        self.ir.direct_call(id, site)
    }

    fn inline_asm(&mut self, site: &mut CallSite<'a>) -> Result<Value> {
        let has_side_effects = self.text.eat_word("sideeffect");
        while ["alignstack", "inteldialect", "unwind"].iter().any(|word| self.text.eat_word(word)) {}
        let text = self.text.text()?;
        self.text.expect(b',')?;
        let constraints = self.text.text()?;
        self.arguments(site)?;
        Ok(self.ir.inline_asm(InlineAsm { text, constraints, has_side_effects }, site))
    }
}
