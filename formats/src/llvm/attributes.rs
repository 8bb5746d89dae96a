//! What the attributes of functions, calls and parameters say, and the calling conventions.

use std::sync::Arc;

use comber_core::{CallingConvention, DenormalMode, Error, FunctionAttributes, FunctionFlags, ParamFlags, Position};
use comber_core::{Range, Result, Type, Value, low_bits};

use super::keywords::{FUNCTION_FLAGS, PARAM_FLAGS, QUOTED_FUNCTION_FLAGS, further_conventions, meaning};
use super::{Emitter, to_text};

pub type KeyAndValue = (Box<str>, Box<str>);

/// What some function attributes say.
#[derive(Clone, Default)]
pub struct AttributeSet {
    pub flags: FunctionFlags,
    pub denormals: Option<DenormalMode>,
    pub denormals_f32: Option<DenormalMode>,
    quoted: Option<Arc<[KeyAndValue]>>,
}

impl AttributeSet {
    /// One that is not known here goes into `others`, for [`Self::keep_quoted`].
    pub fn add_quoted(&mut self, key: &[u8], value: &[u8], others: &mut Vec<KeyAndValue>) {
        let mut flags = QUOTED_FUNCTION_FLAGS.iter().filter(|(_, name, _)| name.as_bytes() == key).peekable();
        match (key, flags.peek()) {
            (b"denormal-fp-math", _) => self.denormals = Some(denormal_mode(value)),
            (b"denormal-fp-math-f32", _) => self.denormals_f32 = Some(denormal_mode(value)),
            (_, Some(_)) => flags.for_each(|&(flag, _, setting)| {
                self.flags.set(flag, value == setting.as_bytes() || value.is_empty() && setting == "true");
            }),
            _ => others.push((to_text(key), to_text(value))),
        }
    }

    pub fn keep_quoted(&mut self, others: Vec<KeyAndValue>) {
        self.quoted = (!others.is_empty()).then(|| others.into());
    }

    /// Adds what this set leaves open.
    pub fn merge(&mut self, other: &Self) {
        self.flags |= other.flags;
        self.denormals = self.denormals.or(other.denormals);
        self.denormals_f32 = self.denormals_f32.or(other.denormals_f32);
        self.quoted = match (self.quoted.take(), &other.quoted) {
            (Some(own), Some(shared)) => Some(own.iter().chain(&**shared).cloned().collect()),
            (own, shared) => own.or_else(|| shared.clone()),
        };
    }

    pub fn into_attributes(self) -> FunctionAttributes {
        FunctionAttributes {
            flags: self.flags,
            denormals_f32: self.denormals_f32.or(self.denormals).unwrap_or_default(),
            denormals_f16_f64: self.denormals.unwrap_or_default(),
            target: self.quoted.unwrap_or_default(),
            ..FunctionAttributes::default()
        }
    }
}

/// What a function attribute without arguments says, if it is known.
pub fn function_flags_of(keyword: &[u8]) -> Option<FunctionFlags> {
    Some(match keyword {
        b"readnone" => FunctionFlags::NO_READS | FunctionFlags::NO_WRITES,
        b"readonly" => FunctionFlags::NO_WRITES,
        b"writeonly" => FunctionFlags::NO_READS,
        b"speculatable" => FunctionFlags::WILL_RETURN,
        b"minsize" => FunctionFlags::OPT_SIZE,
        b"nounwind" => FunctionFlags::empty(),
        _ => return meaning(FUNCTION_FLAGS, keyword),
    })
}

/// What a parameter attribute without arguments says, if it is known.
pub fn param_flags_of(keyword: &[u8]) -> Option<ParamFlags> {
    Some(match keyword {
        b"readnone" => ParamFlags::NO_READS | ParamFlags::NO_WRITES,
        b"readonly" => ParamFlags::NO_WRITES,
        b"writeonly" => ParamFlags::NO_READS,
        b"nocapture" => ParamFlags::NO_CAPTURE,
        _ => return meaning(PARAM_FLAGS, keyword),
    })
}

/// The values from `low` up to but not including `high`, unless they wrap around.
pub fn half_open_range(low: u64, high: u64, ty: Type) -> Option<Range> {
    let max = high.wrapping_sub(1) & low_bits(ty.bits());
    (low <= max && low != high).then_some(Range { min: low, max })
}

/// The mode for inputs decides, as flushing results is allowed but never required.
pub fn denormal_mode(modes: &[u8]) -> DenormalMode {
    match modes.rsplit(|&byte| byte == b',').next().unwrap_or_default().trim_ascii() {
        b"preserve-sign" | b"positive-zero" | b"preservesign" | b"positivezero" => DenormalMode::Flush,
        b"dynamic" => DenormalMode::Dynamic,
        _ => DenormalMode::Keep,
    }
}

pub fn convention_numbered(number: u64, place: Position) -> Result<CallingConvention> {
    const C: u64 = 0;
    const FAST: u64 = 8;
    const COLD: u64 = 9;
    const SPIR_FUNCTION: u64 = 75;
    const SPIR_KERNEL: u64 = 76;
    const AMDGPU_KERNEL: u64 = 91;
    match number {
        C | FAST | COLD | SPIR_FUNCTION => Ok(CallingConvention::C),
        AMDGPU_KERNEL | SPIR_KERNEL => Ok(CallingConvention::Kernel),
        _ => match further_conventions().find(|&(known, ..)| known == number) {
            Some((.., convention)) => Ok(convention),
            None => Err(Error::new(place, format!("calling convention {number} is not supported"))),
        },
    }
}

impl Emitter {
    /// Records a range, if `value` is a kind of row that can have one.
    pub fn set_range(&mut self, value: Value, range: Option<Range>) {
        use comber_core::Opcode::{Call, Intrinsic, Load, Param};
        let Some(range) = range else { return };
        let ty = self.function.ty(value);
        let fits = ty.is_int() && !ty.is_vector() && ty.bits() <= 64 && range.max <= low_bits(ty.bits());
        let says_something = range.min > 0 || range.max < low_bits(ty.bits());
        if fits && says_something && matches!(self.function.opcode(value), Param | Load | Call | Intrinsic) {
            self.function.ranges.insert(value, range);
        }
    }
}
