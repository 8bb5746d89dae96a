//! The attributes and metadata of functions and parameters.

use comber_core::{CallingConvention, DenormalMode, Function, FunctionAttributes, FunctionFlags, KernelArgumentInfo};
use comber_core::{Param, ParamFlags, Value, sign_extend};

use super::names::{quote, spell};
use super::{Body, Writer, join};
use crate::llvm::keywords::{FUNCTION_FLAGS, PARAM_FLAGS, POINTEE_FLAGS, QUOTED_FUNCTION_FLAGS, further_conventions};

/// The keyword and a space, or nothing.
pub fn convention(convention: CallingConvention) -> String {
    match convention {
        CallingConvention::C => String::new(),
        CallingConvention::Kernel => "amdgpu_kernel ".into(),
        _ => further_conventions().filter(|row| row.2 == convention).map(|(_, name, _)| format!("{name} ")).collect(),
    }
}

/// The first value of a row's range, and the first after it.
pub fn range_bounds(function: &Function, value: Value) -> Option<[i64; 2]> {
    let (range, ty) = (function.ranges.get(&value)?, function.ty(value));
    let [low, high] = [range.min, range.max.wrapping_add(1)].map(|bound| sign_extend(bound, ty.bits()));
    (ty.is_int() && low != high).then_some([low, high])
}

pub fn range(function: &Function, value: Value) -> Option<String> {
    range_bounds(function, value).map(|[low, high]| format!("range({} {low}, {high})", function.ty(value).element()))
}

/// The keywords for a function's or a call's flags.
pub fn flag_words(mut flags: FunctionFlags) -> Vec<String> {
    if flags.intersects(FunctionFlags::OPT_NONE) {
        flags = (flags | FunctionFlags::NO_INLINE) - FunctionFlags::ALWAYS_INLINE - FunctionFlags::OPT_SIZE;
    }
    let memory = match (flags.contains(FunctionFlags::NO_READS), flags.contains(FunctionFlags::NO_WRITES)) {
        (true, true) => Some("memory(none)"),
        (true, false) => Some("memory(write)"),
        (false, true) => Some("memory(read)"),
        (false, false) => None,
    };
    let words = FUNCTION_FLAGS.iter().filter(|(flag, _)| flags.contains(*flag)).map(|&(_, word)| word);
    words.chain(memory).map(String::from).collect()
}

fn denormal_modes(mode: DenormalMode) -> &'static str {
    match mode {
        DenormalMode::Keep => "ieee,ieee",
        DenormalMode::Flush => "preserve-sign,preserve-sign",
        DenormalMode::Dynamic => "dynamic,dynamic",
    }
}

impl Writer<'_> {
    fn param_attributes(&mut self, param: &Param) -> Vec<String> {
        let has = |flag| param.flags.contains(flag);
        let mut words: Vec<String> =
            PARAM_FLAGS.iter().filter(|(flag, _)| has(*flag)).map(|&(_, word)| word.into()).collect();
        words.extend(match (has(ParamFlags::NO_READS), has(ParamFlags::NO_WRITES)) {
            (true, true) => Some("readnone".into()),
            (true, false) => Some("writeonly".into()),
            (false, true) => Some("readonly".into()),
            (false, false) => None,
        });
        for (_, word) in POINTEE_FLAGS.iter().filter(|(flag, _)| has(*flag)) {
            words.push(format!("{word}({})", self.ty(param.pointee)));
        }
        words.extend((param.align != 0).then(|| format!("align {}", param.align)));
        words.extend(has(ParamFlags::NO_CAPTURE).then(|| "captures(none)".into()));
        words
    }

    pub(super) fn param(&mut self, param: &Param) -> String {
        [vec![self.ty(param.ty)], self.param_attributes(param)].concat().join(" ")
    }

    pub(super) fn result(&mut self, result: &Param) -> String {
        [self.param_attributes(result), vec![self.ty(result.ty)]].concat().join(" ")
    }

    /// A space and the name of the group with these attributes, or nothing if there are none.
    pub(super) fn group(&mut self, words: Vec<String>) -> String {
        if words.is_empty() { String::new() } else { format!(" #{}", self.attribute_groups.number(words.join(" "))) }
    }

    pub(super) fn function_attributes(&mut self, attributes: &FunctionAttributes) -> String {
        let mut quoted: Vec<(&str, &str)> = attributes.target.iter().map(|(key, value)| (&**key, &**value)).collect();
        let set_flags = QUOTED_FUNCTION_FLAGS.iter().filter(|(flag, ..)| attributes.flags.contains(*flag));
        quoted.extend(set_flags.map(|&(_, key, value)| (key, value)));
        if attributes.denormals_f16_f64 != DenormalMode::Keep {
            quoted.push(("denormal-fp-math", denormal_modes(attributes.denormals_f16_f64)));
        }
        if attributes.denormals_f32 != attributes.denormals_f16_f64 {
            quoted.push(("denormal-fp-math-f32", denormal_modes(attributes.denormals_f32)));
        }
        let mut words = flag_words(attributes.flags);
        words.extend(quoted.iter().map(|(key, value)| match *value {
            "" => quote(key.as_bytes()),
            _ => format!("{}={}", quote(key.as_bytes()), quote(value.as_bytes())),
        }));
        self.group(words)
    }

    pub(super) fn function_metadata(&mut self, body: &Body<'_>, attributes: &FunctionAttributes) {
        type Field = fn(&KernelArgumentInfo) -> &Option<Box<str>>;
        const FIELDS: [(&str, Field); 5] = [
            ("access_qual", |argument| &argument.access_qualifier),
            ("type", |argument| &argument.type_name),
            ("base_type", |argument| &argument.base_type_name),
            ("type_qual", |argument| &argument.type_qualifiers),
            ("name", |argument| &argument.name),
        ];
        let arguments = &attributes.kernel_arguments;
        let names_are_implied = arguments.iter().zip(body.function.params()).all(|(argument, param)| {
            argument.name.as_deref().is_none_or(|name| spell(name) == body.names.value(param))
        });
        for (kind, field) in FIELDS.into_iter().filter(|&(kind, _)| kind != "name" || !names_are_implied) {
            if arguments.iter().any(|argument| field(argument).is_some()) {
                let texts =
                    arguments.iter().map(|it| format!("!{}", quote(field(it).as_deref().unwrap_or("").as_bytes())));
                put!(self, " !kernel_arg_{kind} {}", self.node(&join(texts)));
            }
        }
        let sizes = [
            ("reqd_work_group_size", attributes.required_work_group_size),
            ("work_group_size_hint", attributes.work_group_size_hint),
        ];
        for (kind, size) in sizes {
            if let Some(size) = size {
                put!(self, " !{kind} {}", self.node(&join(size.map(|extent| format!("i32 {extent}")))));
            }
        }
        if let Some((ty, is_signed)) = attributes.vector_type_hint {
            let ty = self.ty(ty);
            put!(self, " !vec_type_hint {}", self.node(&format!("{ty} poison, i32 {}", u8::from(is_signed))));
        }
    }
}
