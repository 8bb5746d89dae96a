//! The spellings that the readers and the writer share.

use comber_core::{AccessFlags, AtomicOp, CallingConvention, Flags, FunctionFlags, Linkage, Opcode, ParamFlags};
use comber_core::{Stage, Visibility};

pub const LINKAGES: &[(Linkage, &str)] = &[
    (Linkage::External, "external"),
    (Linkage::ExternWeak, "extern_weak"),
    (Linkage::AvailableExternally, "available_externally"),
    (Linkage::LinkOnce, "linkonce"),
    (Linkage::LinkOnceOdr, "linkonce_odr"),
    (Linkage::Weak, "weak"),
    (Linkage::WeakOdr, "weak_odr"),
    (Linkage::Common, "common"),
    (Linkage::Appending, "appending"),
    (Linkage::Internal, "internal"),
    (Linkage::Private, "private"),
];

pub const VISIBILITIES: &[(Visibility, &str)] =
    &[(Visibility::Default, "default"), (Visibility::Hidden, "hidden"), (Visibility::Protected, "protected")];

/// The calling conventions of graphics, with their numbers.
const GRAPHICS_CONVENTIONS: &[(u64, &str, CallingConvention)] = &[
    (87, "amdgpu_vs", CallingConvention::Shader(Stage::Vertex)),
    (88, "amdgpu_gs", CallingConvention::Shader(Stage::Geometry)),
    (89, "amdgpu_ps", CallingConvention::Shader(Stage::Pixel)),
    (90, "amdgpu_cs", CallingConvention::Shader(Stage::Compute)),
    (93, "amdgpu_hs", CallingConvention::Shader(Stage::Hull)),
    (95, "amdgpu_ls", CallingConvention::Shader(Stage::Local)),
    (96, "amdgpu_es", CallingConvention::Shader(Stage::Export)),
    (100, "amdgpu_gfx", CallingConvention::Graphics),
];

/// Every convention but those of kernels and C, with its number and its name.
pub fn further_conventions() -> impl Iterator<Item = (u64, &'static str, CallingConvention)> {
    let others = OTHER_CONVENTIONS.iter().map(|&(number, name)| (number, name, CallingConvention::Other(name)));
    GRAPHICS_CONVENTIONS.iter().copied().chain(others)
}

/// Those that are read but not compiled.
const OTHER_CONVENTIONS: &[(u64, &str)] = &[
    (104, "amdgpu_cs_chain"),
    (105, "amdgpu_cs_chain_preserve"),
    (124, "amdgpu_gfx_whole_wave"),
    (71, "ptx_kernel"),
    (72, "ptx_device"),
];

pub const FUNCTION_FLAGS: &[(FunctionFlags, &str)] = &[
    (FunctionFlags::ALWAYS_INLINE, "alwaysinline"),
    (FunctionFlags::CONVERGENT, "convergent"),
    (FunctionFlags::MUST_PROGRESS, "mustprogress"),
    (FunctionFlags::NO_BUILTIN, "nobuiltin"),
    (FunctionFlags::NO_INLINE, "noinline"),
    (FunctionFlags::NO_RECURSE, "norecurse"),
    (FunctionFlags::NO_RETURN, "noreturn"),
    (FunctionFlags::OPT_NONE, "optnone"),
    (FunctionFlags::OPT_SIZE, "optsize"),
    (FunctionFlags::STRICT_FP, "strictfp"),
    (FunctionFlags::WILL_RETURN, "willreturn"),
];

/// Quoted attributes that are flags: the key, and the value that sets the flag.
pub const QUOTED_FUNCTION_FLAGS: &[(FunctionFlags, &str, &str)] = &[
    (FunctionFlags::UNIFORM_WORK_GROUP_SIZE, "uniform-work-group-size", "true"),
    (FunctionFlags::NO_IEEE_MODE, "amdgpu-ieee", "false"),
    (FunctionFlags::IEEE_MODE, "amdgpu-ieee", "true"),
    (FunctionFlags::NO_DX10_CLAMP, "amdgpu-dx10-clamp", "false"),
];

pub const PARAM_FLAGS: &[(ParamFlags, &str)] = &[
    (ParamFlags::NO_UNDEF, "noundef"),
    (ParamFlags::IN_REG, "inreg"),
    (ParamFlags::NO_ALIAS, "noalias"),
    (ParamFlags::NON_NULL, "nonnull"),
    (ParamFlags::SIGN_EXTEND, "signext"),
    (ParamFlags::ZERO_EXTEND, "zeroext"),
];

/// Parameter attributes that name the type pointed to.
pub const POINTEE_FLAGS: &[(ParamFlags, &str)] =
    &[(ParamFlags::BY_VAL, "byval"), (ParamFlags::BY_REF, "byref"), (ParamFlags::STRUCT_RETURN, "sret")];

/// Attachments whose presence alone is the message.
pub const ACCESS_MARKERS: &[(AccessFlags, &str)] = &[
    (AccessFlags::NONTEMPORAL, "nontemporal"),
    (AccessFlags::INVARIANT, "invariant.load"),
    (AccessFlags::NO_CLOBBER, "amdgpu.noclobber"),
    (AccessFlags::NO_FINE_GRAINED, "amdgpu.no.fine.grained.memory"),
    (AccessFlags::NO_REMOTE, "amdgpu.no.remote.memory"),
    (AccessFlags::IGNORE_DENORMAL_MODE, "amdgpu.ignore.denormal.mode"),
];

/// The operations of buffer atomics, as their intrinsics spell them.
pub const BUFFER_ATOMICS: &[(AtomicOp, &str)] = &[
    (AtomicOp::Exchange, "swap"),
    (AtomicOp::Add, "add"),
    (AtomicOp::Sub, "sub"),
    (AtomicOp::And, "and"),
    (AtomicOp::Or, "or"),
    (AtomicOp::Xor, "xor"),
    (AtomicOp::Max, "smax"),
    (AtomicOp::Min, "smin"),
    (AtomicOp::UMax, "umax"),
    (AtomicOp::UMin, "umin"),
    (AtomicOp::FAdd, "fadd"),
    (AtomicOp::FMax, "fmax"),
    (AtomicOp::FMin, "fmin"),
    (AtomicOp::IncrementWrap, "inc"),
    (AtomicOp::DecrementWrap, "dec"),
    (AtomicOp::SubIfAbove, "cond.sub.u32"),
    (AtomicOp::SubSaturating, "sub.clamp.u32"),
];

/// A keyword that stands for several flags comes before those for its parts.
const FAST_MATH_FLAGS: &[(Flags, &str)] = &[
    (Flags::FAST_MATH, "fast"),
    (Flags::REASSOCIATE, "reassoc"),
    (Flags::NO_NANS, "nnan"),
    (Flags::NO_INFS, "ninf"),
    (Flags::NO_SIGNED_ZEROS, "nsz"),
    (Flags::RECIPROCAL, "arcp"),
    (Flags::CONTRACT, "contract"),
    (Flags::APPROXIMATE, "afn"),
];

/// Keywords of flags, of which the first three bytes of a word rule out all but one.
pub struct FlagKeywords {
    pub table: &'static [(Flags, &'static str)],
    /// For each slot, a row of the table or a number beyond it.
    rows: [u8; FlagKeywords::SLOTS],
}

impl FlagKeywords {
    const SLOTS: usize = 32;

    const fn of(table: &'static [(Flags, &'static str)]) -> Self {
        let (mut rows, mut row) = ([u8::MAX; FlagKeywords::SLOTS], 0);
        while row < table.len() {
            let slot = Self::slot(table[row].1.as_bytes().first_chunk().expect("a flag has three letters or more"));
            assert!(rows[slot] == u8::MAX, "two flags of one instruction share a slot");
            rows[slot] = row as u8;
            row += 1;
        }
        Self { table, rows }
    }

    #[inline(always)]
    const fn slot(&[first, second, third]: &[u8; 3]) -> usize {
        first.wrapping_add(second).wrapping_add(third) as usize % Self::SLOTS
    }

    /// The only keyword that may start so.
    #[inline(always)]
    pub fn candidate(&self, start: &[u8; 3]) -> Option<&'static (Flags, &'static str)> {
        self.table.get(usize::from(self.rows[Self::slot(start)]))
    }
}

/// The flags that may follow an instruction's name.
#[inline(always)]
pub fn flags_of(opcode: Opcode) -> &'static FlagKeywords {
    use Opcode::*;
    const GEP_FLAGS: &[(Flags, &str)] =
        &[(Flags::IN_BOUNDS.union(Flags::NSW), "inbounds"), (Flags::NSW, "nusw"), (Flags::NUW, "nuw")];
    match opcode {
        Add | Sub | Mul | Shl | Trunc => &const { FlagKeywords::of(&[(Flags::NUW, "nuw"), (Flags::NSW, "nsw")]) },
        UDiv | SDiv | LShr | AShr => &const { FlagKeywords::of(&[(Flags::EXACT, "exact")]) },
        Or => &const { FlagKeywords::of(&[(Flags::DISJOINT, "disjoint")]) },
        ZExt | UiToFp => &const { FlagKeywords::of(&[(Flags::NON_NEGATIVE, "nneg")]) },
        ICmp => &const { FlagKeywords::of(&[(Flags::SAME_SIGN, "samesign")]) },
        Gep => &const { FlagKeywords::of(GEP_FLAGS) },
        FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FpTrunc | FpExt | Select | Phi | Call => {
            &const { FlagKeywords::of(FAST_MATH_FLAGS) }
        }
        _ => &const { FlagKeywords::of(&[]) },
    }
}

/// The item that a table spells as `word`.
#[inline]
pub fn meaning<T: Copy>(table: &[(T, &str)], word: &[u8]) -> Option<T> {
    let is_word = |text: &[u8]| text.len() == word.len() && text.iter().zip(word).all(|(left, right)| left == right);
    table.iter().find(|(_, text)| is_word(text.as_bytes())).map(|&(item, _)| item)
}

pub fn spelling<T: PartialEq>(table: &[(T, &'static str)], item: T) -> &'static str {
    table.iter().find(|(candidate, _)| *candidate == item).map_or("", |&(_, text)| text)
}

/// Whether a byte meets a condition on it. The answers are worked out at compile time, which leaves one load.
macro_rules! tabulated_test {
    ($byte:ident, $condition:expr) => {{
        static ANSWERS: [bool; 256] = {
            let (mut answers, mut index) = ([false; 256], 0);
            while index < answers.len() {
                let $byte = index as u8;
                answers[index] = $condition;
                index += 1;
            }
            answers
        };
        ANSWERS[usize::from($byte)]
    }};
}
pub(crate) use tabulated_test;

/// Whether a byte may stand in a keyword, or in a name without quotes.
#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    tabulated_test!(byte, byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_'))
}
