//! Specialisation: gives values to a module's constant globals and kernel arguments, for the optimiser to fold.

use bumpalo::Bump;
use comber_core::{AddressSpace, Function, GlobalKind, Globals, Initializer, Linkage, Module, Type, fold};

/// A value for a constant global or a kernel argument, whose own type says how it is stored.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constant {
    /// For an integer that holds it as signed or as unsigned, or for a float.
    Integer(i128),
    /// For a float, to which it is rounded.
    Float(f64),
    /// The little-endian memory image, for any type of that size.
    Bytes(Vec<u8>),
}

macro_rules! conversions {
    ($($variant:ident: $($ty:ty),*;)*) => {$($(
        impl From<$ty> for Constant {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Integer: bool, i32, u32, i64, u64;
    Float: f32, f64;
    Bytes: &[u8], Vec<u8>;
}

impl Constant {
    /// The bits of a scalar of this type, or of each element of a vector.
    pub(crate) fn bits(&self, ty: Type) -> Option<u64> {
        let (element, width) = (ty.element(), ty.element_bits());
        match *self {
            Self::Integer(number) if ty.is_int() && width <= u64::BITS => (-(1 << (width - 1))..1 << width)
                .contains(&number)
                .then_some(number as u64 & comber_core::low_bits(width)),
            Self::Integer(number) if ty.is_float() => Some(fold::float_to_bits(element, number as f64)),
            Self::Float(number) if ty.is_float() => Some(fold::float_to_bits(element, number)),
            _ => None,
        }
    }

    fn image(&self, name: &str, ty: Type, globals: &Globals) -> Result<Vec<u8>, String> {
        let size = globals.types.store_size(ty) as usize;
        let image = match self {
            Self::Bytes(bytes) => Some(bytes.clone()).filter(|bytes| bytes.len() == size),
            _ => self.bits(ty).filter(|_| !ty.is_vector()).map(|bits| bits.to_le_bytes()[..size].to_vec()),
        };
        let wanted = || if ty.is_aggregate() { format!("{size} bytes") } else { ty.to_string() };
        image.ok_or_else(|| format!("the constant '{name}' holds {}, and cannot be {}", wanted(), self.describe()))
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Bytes(bytes) => format!("{} bytes", bytes.len()),
        }
    }
}

/// The options' constants and then one call's, which so override them.
pub fn standing_and_given<'a>(
    standing: &'a [(String, Constant)],
    given: &'a [(&'a str, Constant)],
) -> impl Iterator<Item = (&'a str, &'a Constant)> {
    let standing = standing.iter().map(|(name, value)| (&**name, value));
    standing.chain(given.iter().map(|(name, value)| (*name, value)))
}

/// A name that the module does not have is an error, as is a value that does not fit.
pub fn specialise(module: &mut Module, constants: &[(&str, &Constant)]) -> Result<(), String> {
    for (index, &(name, value)) in constants.iter().enumerate() {
        if constants[index + 1..].iter().any(|&(later, _)| later == name) {
            continue;
        }
        let mut is_found = set_global(&mut module.globals, name, value)?;
        for function in &mut module.functions {
            is_found |= set_argument(function, &module.globals, name, value)?;
        }
        if !is_found {
            return Err(format!("no constant global or kernel argument is named '{name}'"));
        }
    }
    Ok(())
}

fn set_global(globals: &mut Globals, name: &str, value: &Constant) -> Result<bool, String> {
    let named = globals.ids().filter(|&id| &*globals[id].name == name).find_map(|id| Some((id, globals.variable(id)?)));
    let Some((id, variable)) = named else { return Ok(false) };
    if !variable.is_constant && variable.space != AddressSpace::CONSTANT {
        return Err(format!("the global '{name}' can be written, so it cannot be made a constant"));
    }
    let mut bytes = value.image(name, variable.ty, globals)?;
    bytes.resize(globals.types.size(variable.ty) as usize, 0);
    let mut variable = variable.clone();
    variable.initializer = Initializer::Data { bytes, relocations: Vec::new() };
    (variable.is_constant, variable.is_externally_initialized) = (true, false);
    let global = &mut globals[id];
    (global.kind, global.linkage, global.visibility) =
        (GlobalKind::Variable(variable), Linkage::Internal, <_>::default());
    Ok(true)
}

/// The argument keeps its place in the layout, so every variant of a kernel is launched alike.
fn set_argument(kernel: &mut Function, globals: &Globals, name: &str, value: &Constant) -> Result<bool, String> {
    let infos = &globals.declaration_of(kernel).attributes.kernel_arguments;
    let named = kernel.params().zip(infos).find(|(_, info)| info.name.as_deref() == Some(name));
    let Some((param, _)) = named else { return Ok(false) };
    let ty = kernel.ty(param);
    let has_whole_bytes = !ty.is_vector() || ty.element_bits().is_multiple_of(u8::BITS);
    if !(ty.is_int() || ty.is_float()) || !has_whole_bytes || ty.element_bits() > u64::BITS {
        return Err(format!(
            "the argument '{name}' is no number or vector of numbers, so it cannot be made a constant"
        ));
    }
    let element = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let image = value.image(name, ty, globals)?;
    let elements: Vec<_> = image
        .chunks(ty.element().bytes() as usize)
        .map(|bytes| kernel.make_constant(ty.element(), element(bytes)))
        .collect();
    let constant = if ty.is_vector() { kernel.make_constant_list(ty, &elements) } else { elements[0] };
    kernel.replace(param, constant);
    kernel.compact(&Bump::new());
    Ok(true)
}
