//! The spelling of types and operands.

use comber_core::{Aggregate, GlobalId, Opcode, Type, TypeKind, Value, sign_extend};

use super::names::spell;
use super::{Body, Writer, join};
use crate::llvm::type_names::{braces, spell_type};

/// A scalar from its 32-bit words, lowest first.
pub fn scalar(ty: Type, words: &[u32]) -> String {
    let word = |index: usize| u64::from(words.get(index).copied().unwrap_or(0));
    let bits = word(1) << 32 | word(0);
    match ty {
        Type::I1 => (bits != 0).to_string(),
        Type::F16 => format!("0xH{bits:04X}"),
        Type::BF16 => format!("0xR{bits:04X}"),
        Type::F32 => double(widen(bits as u32)),
        Type::F64 => double(f64::from_bits(bits)),
        _ if ty.kind() == TypeKind::Pointer => match words.iter().all(|&word| word == 0) {
            true => "null".into(),
            false => format!("inttoptr (i{} {} to {ty})", ty.bits(), scalar(Type::int(ty.bits()), words)),
        },
        _ if ty.bits() <= 64 => sign_extend(bits, ty.bits()).to_string(),
        _ if words.iter().skip(2).all(|&word| word == 0) => bits.to_string(),
        _ => words.iter().rev().fold("u0x".into(), |digits: String, word| digits + &format!("{word:08X}")),
    }
}

/// Converting a NaN as a number could quiet it.
fn widen(bits: u32) -> f64 {
    const EXTRA_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    let number = f32::from_bits(bits);
    if !number.is_nan() {
        return number.into();
    }
    f64::from_bits(u64::from(bits >> 31) << 63 | f64::INFINITY.to_bits() | u64::from(bits) << EXTRA_FRACTION_BITS)
}

/// Six decimals where they are exact, as LLVM prints them.
fn double(number: f64) -> String {
    let decimal = format!("{number:.6e}");
    match decimal.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if decimal.parse() == Ok(number) => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{:016X}", number.to_bits()),
    }
}

impl Writer<'_> {
    /// A struct that holds aggregates gets a name, as its text could otherwise grow exponentially.
    pub(super) fn ty(&mut self, ty: Type) -> String {
        if !ty.is_aggregate() {
            return ty.to_string();
        }
        if let Some(known) = self.type_spellings.get(&ty) {
            return known.clone();
        }
        let types = &self.globals.types;
        let mut text = spell_type(types, ty, &mut |member| self.ty(member));
        if matches!(types.aggregate(ty), Some(Aggregate::Struct { fields, .. }) if fields.iter().any(|it| it.is_aggregate()))
        {
            text = format!("%struct.{}", self.named_types.number(text));
        }
        self.type_spellings.insert(ty, text.clone());
        text
    }

    pub(super) fn global_name(&self, id: GlobalId) -> String {
        format!("@{}", spell(&self.globals[id].name))
    }

    /// A vector, array or struct of typed members.
    pub(super) fn member_list(&self, ty: Type, members: Vec<String>) -> String {
        match self.globals.types.aggregate(ty) {
            None => format!("<{}>", join(members)),
            Some(Aggregate::Array { .. }) => format!("[{}]", join(members)),
            Some(Aggregate::Struct { packed, .. }) => braces(join(members), *packed),
        }
    }

    pub(super) fn value(&mut self, body: &Body<'_>, value: Value) -> String {
        let function = body.function;
        let ty = function.ty(value);
        match function.opcode(value) {
            Opcode::Const if (ty.is_vector() || ty.is_aggregate()) && function.constant(value) == Some(0) => {
                "zeroinitializer".into()
            }
            Opcode::Const if ty.is_vector() => {
                format!("splat ({} {})", ty.element(), scalar(ty.element(), function.constant_words(value)))
            }
            Opcode::Const | Opcode::WideConst => scalar(ty, function.constant_words(value)),
            Opcode::ConstList => {
                let members = function.operands(value).map(|member| self.operand(body, member)).collect();
                self.member_list(ty, members)
            }
            Opcode::Undef => "undef".into(),
            Opcode::GlobalAddress => self.global_name(GlobalId(function.imm(value))),
            // Unreachable code may still name a row that was removed.
            _ if body.names.value(value).is_empty() => "poison".into(),
            _ => format!("%{}", body.names.value(value)),
        }
    }

    /// A value after its type.
    pub(super) fn operand(&mut self, body: &Body<'_>, value: Value) -> String {
        format!("{} {}", self.ty(body.function.ty(value)), self.value(body, value))
    }
}
