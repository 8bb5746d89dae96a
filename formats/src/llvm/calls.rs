//! Calls of functions, pointers and inline assembly, with the flags that their attributes imply.

use comber_core::{AddressSpace, CallingConvention, Flags, FunctionAttributes, FunctionDecl, FunctionFlags, GlobalId};
use comber_core::{GlobalKind, InlineAsm, Opcode, Param, ParamFlags, Position, Result, Signature, SignatureId};
use comber_core::{Type, Value};
use smallvec::SmallVec;

use super::Emitter;

/// The attributes that change how an argument is passed.
const PASSING_FLAGS: ParamFlags = ParamFlags::ZERO_EXTEND
    .union(ParamFlags::SIGN_EXTEND)
    .union(ParamFlags::IN_REG)
    .union(ParamFlags::BY_VAL)
    .union(ParamFlags::STRUCT_RETURN);

pub struct CallSite<'a> {
    pub fast_math: Flags,
    pub convention: CallingConvention,
    pub result: Param,
    /// How many parameters are fixed, if the callee is variadic.
    pub fixed_count: Option<usize>,
    /// Where the callee is named.
    pub callee: Position,
    /// The callee's name, if it is an intrinsic.
    pub intrinsic: &'a [u8],
    pub params: SmallVec<[Param; 8]>,
    pub arguments: SmallVec<[Value; 8]>,
    /// The string that an intrinsic's metadata argument holds. Such an argument is not among the others.
    pub metadata: &'a [u8],
    pub attributes: FunctionFlags,
}

impl CallSite<'_> {
    /// A call whose arguments are yet to be read.
    #[inline]
    pub fn new(convention: CallingConvention, result: Param, fast_math: Flags, callee: Position) -> Self {
        Self {
            fast_math: if result.ty.is_float() { fast_math } else { Flags::empty() },
            convention,
            result,
            fixed_count: None,
            callee,
            intrinsic: &[],
            params: SmallVec::new(),
            arguments: SmallVec::new(),
            metadata: &[],
            attributes: FunctionFlags::empty(),
        }
    }

    /// Whether the callee's own signature says all that this call does of how values are passed.
    fn agrees_with(&self, declared: &Signature) -> bool {
        self.convention == declared.convention
            && self.fixed_count.is_some() == declared.is_variadic
            && self.fixed_count.unwrap_or(self.params.len()) == declared.params.len()
            && self.params.len() >= declared.params.len()
            && is_passed_as(&self.result, &declared.result)
            && self.params.iter().zip(&declared.params).all(|(own, declared)| is_passed_as(own, declared))
    }
}

/// Whether `declared` says all that `own` does of how a value is passed.
pub fn is_passed_as(own: &Param, declared: &Param) -> bool {
    own.ty == declared.ty && declared.flags.contains(own.flags & PASSING_FLAGS)
}

pub fn call_flags(attributes: FunctionFlags) -> Flags {
    let has = |flag| attributes.intersects(flag);
    let mut flags = Flags::empty();
    flags.set(Flags::NO_READS, has(FunctionFlags::NO_READS));
    // With nothing else to show for its progress, a function that must make some has to return.
    let returns = has(FunctionFlags::WILL_RETURN | FunctionFlags::MUST_PROGRESS) && !has(FunctionFlags::NO_RETURN);
    flags.set(Flags::NO_WRITES, has(FunctionFlags::NO_WRITES) && returns);
    flags.set(Flags::CONVERGENT, has(FunctionFlags::CONVERGENT));
    flags
}

impl Emitter {
    pub fn function_call(&mut self, mut callee: Value, site: &mut CallSite) -> Result<Value> {
        let flat = Type::pointer(AddressSpace::FLAT);
        // HIP's virtual calls go through global pointers.
        if self.function.ty(callee) != flat {
            callee = self.emit(Opcode::AddrSpaceCast, flat, &[callee], 0, Flags::empty());
        }
        let declaration = self.function.global(callee).and_then(|id| self.globals.function(id));
        let inherited = declaration.map_or(FunctionFlags::empty(), |it| it.attributes.flags);
        let mut flags = site.fast_math | call_flags(site.attributes | inherited);
        flags.set(Flags::NO_BUILTIN, site.attributes.contains(FunctionFlags::NO_BUILTIN));
        flags.set(Flags::NO_INLINE, site.attributes.contains(FunctionFlags::NO_INLINE));
        flags.set(Flags::ALWAYS_INLINE, site.attributes.contains(FunctionFlags::ALWAYS_INLINE));
        let signature = match declaration.map(|it| it.signature) {
            Some(declared) if site.agrees_with(&self.globals[declared]) => declared,
            _ if site.fixed_count > Some(site.params.len()) => {
                return Err(self.error("this call has too few arguments"));
            }
            _ => self.site_signature(site),
        };
        let mut variable_params = site.params.iter().skip(site.fixed_count.unwrap_or(usize::MAX));
        if variable_params.any(|param| param.flags.contains(ParamFlags::BY_VAL)) {
            return Err(self.error("a byval argument among the variable ones is not supported"));
        }
        site.arguments.insert(0, callee);
        Ok(self.emit(Opcode::Call, site.result.ty, &site.arguments, signature.0, flags))
    }

    fn site_signature(&mut self, site: &CallSite) -> SignatureId {
        let params = site.params.iter().copied().take(site.fixed_count.unwrap_or(usize::MAX)).collect();
        let is_variadic = site.fixed_count.is_some();
        self.intern_signature(Signature { convention: site.convention, result: site.result, params, is_variadic })
    }

    /// Declares the intrinsic as its first call uses it, for the back end to refuse if the call survives.
    pub fn declare_unknown_intrinsic(&mut self, id: GlobalId, attributes: FunctionAttributes, site: &CallSite) {
        let declaration = FunctionDecl { signature: self.site_signature(site), attributes, has_body: false };
        (self.globals[id].kind, self.globals[id].position) = (GlobalKind::Function(declaration), Position::NONE);
    }

    pub fn direct_call(&mut self, id: GlobalId, site: &mut CallSite) -> Result<Value> {
        let callee = self.function.make_global_address(Type::pointer(AddressSpace::FLAT), id);
        self.function_call(callee, site)
    }

    pub fn inline_asm(&mut self, asm: InlineAsm, site: &CallSite) -> Value {
        let mut attributes = site.attributes | FunctionFlags::WILL_RETURN;
        if asm.has_side_effects || asm.constraints.contains("~{memory}") {
            attributes -= FunctionFlags::NO_READS | FunctionFlags::NO_WRITES;
        }
        let index = self.globals.inline_asm.len() as u32;
        self.globals.inline_asm.push(asm);
        self.emit(Opcode::InlineAsm, site.result.ty, &site.arguments, index, call_flags(attributes))
    }
}
