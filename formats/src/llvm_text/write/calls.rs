//! Calls, and the rows that LLVM spells as calls of intrinsics.

use comber_core::{AccessFlags, AtomicOp, Flags, Function, FunctionFlags, ImageDim, Intrinsic, Opcode, Overload};
use comber_core::{SignatureId, Type, TypeKind, TypeTable, Value};

use super::attributes::{convention, flag_words, range};
use super::instructions::flag_keywords;
use super::names::quote;
use super::{Body, Writer, join};
use crate::llvm::keywords::{BUFFER_ATOMICS, spelling};

/// A type as an intrinsic's name spells it.
fn mangle(types: &TypeTable, ty: Type) -> String {
    match ty.kind() {
        _ if ty.is_vector() => format!("v{}{}", ty.lanes(), mangle(types, ty.element())),
        TypeKind::Void => "isVoid".into(),
        TypeKind::Int => ty.to_string(),
        TypeKind::Float => format!("f{}", ty.bits()),
        TypeKind::BFloat => "bf16".into(),
        TypeKind::Pointer => format!("p{}", ty.address_space().0),
        TypeKind::Aggregate => match types.aggregate(ty) {
            Some(comber_core::Aggregate::Array { element, length }) => format!("a{length}{}", mangle(types, *element)),
            _ => {
                let members = (0..).map_while(|index| types.member(ty, index));
                format!("sl_{}s", members.map(|(member, _)| mangle(types, member)).collect::<String>())
            }
        },
    }
}

/// The name of an intrinsic before its types, and those types.
fn intrinsic_name(function: &Function, inst: Value) -> (String, &'static [Overload]) {
    let opcode = function.opcode(inst);
    let overloads: &[Overload] = match opcode {
        Opcode::Intrinsic => {
            let (intrinsic, variant) = Intrinsic::from_imm(function.imm(inst));
            let mut name = format!("llvm.{}", intrinsic.name());
            if intrinsic.is_image_operation() {
                name.extend([".", ImageDim::ALL[usize::from(variant)].1]);
            } else if intrinsic.is_buffer_atomic() {
                name.extend([".", spelling(BUFFER_ATOMICS, AtomicOp::ALL[usize::from(variant)].0)]);
            } else if let Some(shape) = intrinsic.matrix_shapes().get(usize::from(variant)) {
                name.extend([".", shape]);
            }
            return (name, intrinsic.overloads());
        }
        Opcode::Ldexp => &[Overload::Result, Overload::Arg(1)],
        Opcode::MemCopy | Opcode::MemMove => &[Overload::Arg(0), Overload::Arg(1), Overload::Arg(2)],
        Opcode::MemSet => &[Overload::Arg(0), Overload::Arg(2)],
        _ => &[Overload::Arg(0)],
    };
    (opcode.name().into(), overloads)
}

/// The last argument that LLVM has where a row has a flag or an `imm`.
fn extra_argument(function: &Function, inst: Value) -> Option<(Type, String)> {
    match function.opcode(inst) {
        Opcode::Abs | Opcode::Ctlz | Opcode::Cttz => {
            Some((Type::I1, function.flags(inst).contains(Flags::EDGE_IS_POISON).to_string()))
        }
        Opcode::IsFpClass => Some((Type::I32, function.imm(inst).to_string())),
        opcode if opcode.is_memory_access() => {
            Some((Type::I1, function.access(inst).flags.contains(AccessFlags::VOLATILE).to_string()))
        }
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn call(&mut self, body: &Body<'_>, inst: Value) -> String {
        let function = body.function;
        let head = format!("call{}", flag_keywords(Opcode::Call, function.flags(inst), function.ty(inst)));
        let range = range(function, inst).map_or(String::new(), |range| range + " ");
        match function.opcode(inst) {
            Opcode::Call => {
                let convention = convention(self.globals[SignatureId(function.imm(inst))].convention);
                format!(
                    "{head} {convention}{range}{}{}",
                    self.function_call(body, inst),
                    self.call_attributes(function, inst)
                )
            }
            Opcode::InlineAsm => {
                format!("{head} {}{}", self.inline_asm(body, inst), self.call_attributes(function, inst))
            }
            Opcode::Intrinsic => format!("{head} {range}{}", self.intrinsic_call(body, inst)),
            _ => format!("{head} {}", self.intrinsic_call(body, inst)),
        }
    }

    fn function_call(&mut self, body: &Body<'_>, inst: Value) -> String {
        let function = body.function;
        let signature = &self.globals[SignatureId(function.imm(inst))];
        let mut result = self.result(&signature.result);
        if signature.is_variadic {
            let params = signature.params.iter().map(|param| self.ty(param.ty)).chain(["...".into()]);
            result = format!("{result} ({})", join(params));
        }
        let arguments =
            function.operands(inst).skip(1).enumerate().map(|(index, argument)| match signature.params.get(index) {
                Some(param) => format!("{} {}", self.param(param), self.value(body, argument)),
                None => self.operand(body, argument),
            });
        let arguments = join(arguments);
        format!("{result} {}({arguments})", self.value(body, function.operand(inst, 0)))
    }

    /// The flags of a call that its callee's declaration does not imply.
    fn call_attributes(&mut self, function: &Function, inst: Value) -> String {
        const MEMORY: FunctionFlags = FunctionFlags::NO_READS.union(FunctionFlags::NO_WRITES);
        const INLINING: FunctionFlags = FunctionFlags::NO_INLINE.union(FunctionFlags::ALWAYS_INLINE);
        const MEANINGS: [(Flags, FunctionFlags); 6] = [
            (Flags::NO_READS, FunctionFlags::NO_READS),
            (Flags::NO_WRITES, FunctionFlags::NO_WRITES.union(FunctionFlags::WILL_RETURN)),
            (Flags::CONVERGENT, FunctionFlags::CONVERGENT),
            (Flags::NO_BUILTIN, FunctionFlags::NO_BUILTIN),
            (Flags::NO_INLINE, FunctionFlags::NO_INLINE),
            (Flags::ALWAYS_INLINE, FunctionFlags::ALWAYS_INLINE),
        ];
        let set = MEANINGS.iter().filter(|(flag, _)| function.flags(inst).contains(*flag));
        let flags: FunctionFlags = set.map(|&(_, meaning)| meaning).collect();
        let declaration = function.callee(inst).and_then(|callee| self.globals.function(callee));
        let mut implied = declaration.map_or(FunctionFlags::empty(), |it| it.attributes.flags - INLINING);
        if !implied.contains(flags & MEMORY) {
            implied -= MEMORY;
        }
        self.group(flag_words(flags - implied))
    }

    fn inline_asm(&mut self, body: &Body<'_>, inst: Value) -> String {
        let asm = &self.globals.inline_asm[body.function.imm(inst) as usize];
        let effect = if asm.has_side_effects { " sideeffect" } else { "" };
        let takes_argument = |it: &&str| !it.starts_with('~') && (!it.starts_with('=') || it.contains('*'));
        let mut constraints = asm.constraints.split(',').filter(takes_argument);
        let arguments = join(body.function.operands(inst).map(|argument| {
            let pointee = if constraints.next().is_some_and(|it| it.contains('*')) { " elementtype(i8)" } else { "" };
            format!("{}{pointee} {}", self.ty(body.function.ty(argument)), self.value(body, argument))
        }));
        let (text, constraints) = (quote(asm.text.as_bytes()), quote(asm.constraints.as_bytes()));
        format!("{} asm{effect} {text}, {constraints}({arguments})", self.ty(body.function.ty(inst)))
    }

    fn intrinsic_call(&mut self, body: &Body<'_>, inst: Value) -> String {
        let (function, types) = (body.function, &self.globals.types);
        let (mut name, overloads) = intrinsic_name(function, inst);
        if function.intrinsic(inst) == Some(Intrinsic::RelocConstant)
            && let Some(symbol) = function.global(function.operand(inst, 0))
        {
            self.declarations.number(format!("declare i32 @{name}(metadata)"));
            let symbol = super::names::quote(self.globals[symbol].name.as_bytes());
            return format!("i32 @{name}(metadata {})", self.node(&format!("!{symbol}")));
        }
        for overload in overloads {
            let ty = match *overload {
                Overload::Result => Some(function.ty(inst)),
                Overload::Member(index) => types.member(function.ty(inst), index.into()).map(|(ty, _)| ty),
                Overload::Arg(index @ 0..) => function.operands(inst).nth(index as usize).map(|it| function.ty(it)),
                Overload::Arg(index) => function.operands(inst).nth_back(!index as usize).map(|it| function.ty(it)),
            };
            name.extend(ty.map(|ty| format!(".{}", mangle(types, ty))));
        }
        let mut arguments: Vec<_> = function.operands(inst).map(|it| (function.ty(it), self.value(body, it))).collect();
        arguments.extend(extra_argument(function, inst));
        let result = self.ty(function.ty(inst));
        let declaration = format!("declare {result} @{name}({})", join(arguments.iter().map(|&(ty, _)| self.ty(ty))));
        self.declarations.number(declaration);
        let align = function.opcode(inst).is_memory_access().then(|| format!(" align {}", function.access(inst).align));
        let arguments = arguments.into_iter().map(|(ty, value)| {
            format!("{}{} {value}", self.ty(ty), align.as_deref().filter(|_| ty.is_pointer()).unwrap_or(""))
        });
        format!("{result} @{name}({})", join(arguments))
    }
}
