//! How LLVM spells types, for the writer and for messages.

use comber_core::{Aggregate, Type, TypeTable};

/// One level of a type, with `member` spelling what it holds.
pub fn spell_type(types: &TypeTable, ty: Type, member: &mut dyn FnMut(Type) -> String) -> String {
    match types.aggregate(ty) {
        None => ty.to_string(),
        Some(Aggregate::Array { element, length }) => format!("[{length} x {}]", member(*element)),
        Some(Aggregate::Struct { fields, packed }) => {
            braces(fields.iter().map(|&field| member(field)).collect::<Vec<_>>().join(", "), *packed)
        }
    }
}

/// The brackets of a struct, or of a constant of one.
pub fn braces(inside: String, is_packed: bool) -> String {
    let braced = if inside.is_empty() { "{}".into() } else { format!("{{ {inside} }}") };
    if is_packed { format!("<{braced}>") } else { braced }
}

/// A type for a message, with what nests deeply left out.
pub fn describe_type(types: &TypeTable, ty: Type) -> String {
    spell_type(types, ty, &mut |member| match member.is_aggregate() {
        true => spell_type(types, member, &mut |it| {
            if it.is_aggregate() { "...".into() } else { it.to_string() }
        }),
        false => member.to_string(),
    })
}
