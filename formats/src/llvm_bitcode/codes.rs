//! The numbers of the blocks and records that are read, and of the choices within records.

use comber_core::{AtomicOp, Flags, Opcode, Result, Type};

use super::record::Operands;

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* $(,)? })*) => {$(
        pub mod $group {
            $(pub const $name: u64 = $code;)*
        }
    )*};
}

codes! {
    block {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12, NAMES = 14,
        METADATA = 15, ATTACHMENTS = 16, TYPES = 17, METADATA_KINDS = 22, STRINGS = 23, SYNC_SCOPES = 26,
    }
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASM = 4, SECTION = 5, VARIABLE = 7, FUNCTION = 8, OLD_ALIAS = 9,
        ALIAS = 14, IFUNC = 18,
    }
    ty {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7, TYPED_POINTER = 8, HALF = 10,
        ARRAY = 11, VECTOR = 12, X86_FP80 = 13, FP128 = 14, PPC_FP128 = 15, METADATA = 16, X86_MMX = 17, STRUCT = 18,
        NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21, TOKEN = 22, BFLOAT = 23, X86_AMX = 24, POINTER = 25, TARGET = 26,
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, OLD_GEP = 12, SELECT = 13, EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15,
        SHUFFLE = 16, COMPARE = 17, RESIZING_SHUFFLE = 19, OLD_IN_BOUNDS_GEP = 20, BLOCK_ADDRESS = 21, DATA = 22,
        OLD_IN_RANGE_GEP = 24, UNARY = 25, POISON = 26, DSO_LOCAL_EQUIVALENT = 27, NO_CFI = 29, INLINE_ASM = 30,
        IN_RANGE_GEP = 31, GEP = 32,
    }
    metadata {
        VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, NAMED_NODE = 10, STRINGS = 35,
        GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39,
    }
    name { VALUE = 1, BLOCK = 2 }
    function {
        DECLARE_BLOCKS = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE = 8, RET = 10,
        BR = 11, SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, VA_ARG = 23,
        EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28, SELECT = 29, INDIRECT_BR = 31, SAME_LOCATION = 33,
        CALL = 34, LOCATION = 35, FENCE = 36, RESUME = 39, ATOMIC_LOAD = 41, GEP = 43, STORE = 44, ATOMIC_STORE = 45,
        COMPARE_EXCHANGE = 46, LANDING_PAD = 47, CATCH_SWITCH = 52, OPERAND_BUNDLE = 55, UNARY = 56, CALL_BR = 57,
        FREEZE = 58, ATOMIC_RMW = 59, BLOCK_ADDRESS_USERS = 60, FIRST_DEBUG_RECORD = 61, LAST_DEBUG_RECORD = 66,
    }
}

/// Each binary operation on integers, and on floats.
const BINARY: [(Opcode, Opcode); 13] = {
    use Opcode::*;
    [
        (Add, FAdd),
        (Sub, FSub),
        (Mul, FMul),
        (UDiv, UDiv),
        (SDiv, FDiv),
        (URem, URem),
        (SRem, FRem),
        (Shl, Shl),
        (LShr, LShr),
        (AShr, AShr),
        (And, And),
        (Or, Or),
        (Xor, Xor),
    ]
};

#[inline]
pub fn binary_opcode(operands: &mut Operands<'_>, ty: Type) -> Result<Opcode> {
    let (on_integers, on_floats) = operands.choice(&BINARY, "binary operation")?;
    Ok(if ty.is_float() { on_floats } else { on_integers })
}

/// The last is `ptrtoaddr`.
pub const CASTS: &[Opcode] = {
    use Opcode::*;
    &[
        Trunc,
        ZExt,
        SExt,
        FpToUi,
        FpToSi,
        UiToFp,
        SiToFp,
        FpTrunc,
        FpExt,
        PtrToInt,
        IntToPtr,
        Bitcast,
        AddrSpaceCast,
        PtrToInt,
    ]
};

pub const ATOMIC_OPS: &[AtomicOp] = {
    use AtomicOp::*;
    &[
        Exchange,
        Add,
        Sub,
        And,
        Nand,
        Or,
        Xor,
        Max,
        Min,
        UMax,
        UMin,
        FAdd,
        FSub,
        FMax,
        FMin,
        IncrementWrap,
        DecrementWrap,
        SubIfAbove,
        SubSaturating,
        FMaximum,
        FMinimum,
    ]
};

/// The flags in an instruction's optional last operand.
#[inline]
pub fn flags_of(opcode: Opcode, mut bits: u64) -> Flags {
    use Opcode::*;
    const FAST_MATH: &[Flags] = &[
        Flags::FAST_MATH,
        Flags::NO_NANS,
        Flags::NO_INFS,
        Flags::NO_SIGNED_ZEROS,
        Flags::RECIPROCAL,
        Flags::CONTRACT,
        Flags::APPROXIMATE,
        Flags::REASSOCIATE,
    ];
    const GEP: &[Flags] = &[Flags::IN_BOUNDS.union(Flags::NSW), Flags::NSW, Flags::NUW];
    let mut flags = Flags::empty();
    if bits == 0 {
        return flags;
    }
    let from_lowest_bit: &[Flags] = match opcode {
        Add | Sub | Mul | Shl | Trunc => &[Flags::NUW, Flags::NSW],
        UDiv | SDiv | LShr | AShr => &[Flags::EXACT],
        Or => &[Flags::DISJOINT],
        ZExt | UiToFp => &[Flags::NON_NEGATIVE],
        ICmp => &[Flags::SAME_SIGN],
        Gep => GEP,
        FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FpTrunc | FpExt | Select | Phi | Call => FAST_MATH,
        _ => &[],
    };
    for &flag in from_lowest_bit {
        if bits & 1 == 1 {
            flags |= flag;
        }
        bits >>= 1;
    }
    flags
}
