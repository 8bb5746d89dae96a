//! Knows the library's functions by their names: OpenCL's, mangled as in C++, and OCML's.

use comber_core::{AddressSpace, Function, FunctionFlags, GlobalId, Globals, Type, Value};

/// What follows a function's first argument, which has the type of its result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    Nothing,
    Float,
    TwoFloats,
    Integer,
}

macro_rules! maths {
    ($($rest:ident: $($variant:ident $name:literal)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Maths {
            $($($variant,)*)*
        }

        impl Maths {
            fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$variant),)*)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }

            fn rest(self) -> Rest {
                match self {
                    $($(Self::$variant)|* => Rest::$rest,)*
                }
            }
        }
    };
}

maths! {
    Nothing: Sin "sin" Cos "cos" Tan "tan" Asin "asin" Acos "acos" Atan "atan" Sinh "sinh" Cosh "cosh" Tanh "tanh"
        Asinh "asinh" Acosh "acosh" Atanh "atanh" Exp "exp" Exp2 "exp2" Exp10 "exp10" Expm1 "expm1" Log "log"
        Log2 "log2" Log10 "log10" Log1p "log1p" Sqrt "sqrt" Rsqrt "rsqrt" Cbrt "cbrt" Fabs "fabs" Floor "floor"
        Ceil "ceil" Trunc "trunc" Rint "rint" Round "round";
    Float: Pow "pow" Powr "powr" Fmin "fmin" Fmax "fmax" CopySign "copysign" Atan2 "atan2" Hypot "hypot";
    TwoFloats: Fma "fma" Mad "mad";
    Integer: Pown "pown" Rootn "rootn" Ldexp "ldexp";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    OpenCl,
    Ocml,
}

#[derive(Clone, Copy, Debug)]
pub struct LibraryFunction {
    pub maths: Maths,
    pub spelling: Spelling,
    pub ty: Type,
}

const OCML_PREFIX: &str = "__ocml_";
/// Each float type, with its OpenCL mangling and its OCML suffix.
const ELEMENTS: [(Type, &str, &str); 3] = [(Type::F16, "Dh", "f16"), (Type::F32, "f", "f32"), (Type::F64, "d", "f64")];

impl LibraryFunction {
    pub fn of(globals: &Globals, id: GlobalId) -> Option<Self> {
        let declaration = globals.function(id).filter(|it| !it.attributes.flags.contains(FunctionFlags::NO_BUILTIN))?;
        let (spelling, base, types) = split(&globals[id].name)?;
        let (maths, ty) = (Maths::named(base)?, globals[declaration.signature].result.ty);
        let first = spell_type(spelling, ty)?;
        let is_spelled_so = if spelling == Spelling::Ocml { types == first } else { types.starts_with(&first) };
        is_spelled_so.then_some(Self { maths, spelling, ty })
    }

    /// Whether a call has the types that this function has in the library.
    pub fn fits(&self, function: &Function, call: Value) -> bool {
        let (count, second) = match self.maths.rest() {
            Rest::Nothing => (1, self.ty),
            Rest::Float => (2, self.ty),
            Rest::TwoFloats => (3, self.ty),
            Rest::Integer => (2, self.ty.with_element(Type::I32)),
        };
        let types = function.operands(call).skip(1).map(|argument| function.ty(argument));
        function.ty(call) == self.ty && types.eq([self.ty, second, self.ty].into_iter().take(count))
    }
}

/// A name's function, and the part that spells its types.
fn split(name: &str) -> Option<(Spelling, &str, &str)> {
    if let Some(rest) = name.strip_prefix(OCML_PREFIX) {
        return rest.rsplit_once('_').map(|(base, suffix)| (Spelling::Ocml, base, suffix));
    }
    let rest = name.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    rest.split_at_checked(length.parse().ok()?).map(|(base, types)| (Spelling::OpenCl, base, types))
}

/// The library builds its functions from one another, so rewriting its calls could make one call itself.
pub fn is_part_of_library(name: &str) -> bool {
    name.starts_with("__ocml")
        || split(name).is_some_and(|(_, base, _)| base == "sincos" || Maths::named(base).is_some())
}

fn spell_type(spelling: Spelling, ty: Type) -> Option<String> {
    let &(_, mangled, suffix) = ELEMENTS.iter().find(|(element, ..)| *element == ty.element())?;
    Some(match (spelling, ty.is_vector()) {
        (Spelling::OpenCl, false) => mangled.into(),
        (Spelling::OpenCl, true) => format!("Dv{}_{mangled}", ty.lanes()),
        (Spelling::Ocml, false) => suffix.into(),
        (Spelling::Ocml, true) => format!("{}{suffix}", ty.lanes()),
    })
}

/// The name of the `sincos` that stores its cosine in `space`, which is private or flat.
pub fn sincos_name(spelling: Spelling, ty: Type, space: AddressSpace) -> Option<String> {
    let first = spell_type(spelling, ty)?;
    let qualifier = if space == AddressSpace::PRIVATE { "U3AS5" } else { "" };
    match spelling {
        // A mangled name refers back to a vector type that it has spelled once.
        Spelling::OpenCl => Some(format!("_Z6sincos{first}P{qualifier}{}", if ty.is_vector() { "S_" } else { &first })),
        Spelling::Ocml => (space == AddressSpace::PRIVATE).then(|| format!("{OCML_PREFIX}sincos_{first}")),
    }
}
