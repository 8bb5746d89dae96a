//! The opcodes, each with the layout of its row. This list is the IR's reference.
//!
//! A name that starts with `llvm.` is an intrinsic in LLVM and an ordinary instruction here.

use bytemuck::NoUninit;

/// Where a row keeps its value operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// This many, in the row itself.
    Fixed(u8),
    /// Any number, in the list pool.
    List,
    /// Any number, in the list pool, each paired with a block.
    Pairs,
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $variant:ident $name:literal $shape:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, NoUninit)]
        #[repr(u8)]
        pub enum Opcode {
            $($(#[$doc])* $variant,)*
        }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// LLVM's name for the instruction or intrinsic.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            #[inline]
            pub const fn shape(self) -> Shape {
                use Shape::*;
                const SHAPES: &[Shape] = &[$($shape,)*];
                SHAPES[self as usize]
            }
        }
    };
}

opcodes! {
    /// A row that was removed.
    Removed "removed" Fixed(0),
    /// A row whose uses now mean another value. Accessors follow it, so no pass meets one as an operand.
    Forward "forward" Fixed(0),
    /// `imm` is the parameter's position, which is also its row.
    Param "parameter" Fixed(0),
    /// Up to 64 bits, zero-extended to the type. In a vector type, a splat; in an aggregate, all zeros.
    Const "constant" Fixed(0),
    /// A scalar integer constant that does not fit in 64 unsigned bits.
    WideConst "constant" Fixed(0),
    /// A vector that is no splat, an array or a struct; its operands are constants.
    ConstList "constant" List,
    Undef "undef" Fixed(0),
    Poison "poison" Fixed(0),
    /// `imm` is a [`GlobalId`](crate::GlobalId).
    GlobalAddress "global" Fixed(0),

    Add "add" Fixed(2),
    Sub "sub" Fixed(2),
    Mul "mul" Fixed(2),
    UDiv "udiv" Fixed(2),
    SDiv "sdiv" Fixed(2),
    URem "urem" Fixed(2),
    SRem "srem" Fixed(2),
    Shl "shl" Fixed(2),
    LShr "lshr" Fixed(2),
    AShr "ashr" Fixed(2),
    And "and" Fixed(2),
    Or "or" Fixed(2),
    Xor "xor" Fixed(2),
    SMin "llvm.smin" Fixed(2),
    SMax "llvm.smax" Fixed(2),
    UMin "llvm.umin" Fixed(2),
    UMax "llvm.umax" Fixed(2),
    UAddSat "llvm.uadd.sat" Fixed(2),
    SAddSat "llvm.sadd.sat" Fixed(2),
    USubSat "llvm.usub.sat" Fixed(2),
    SSubSat "llvm.ssub.sat" Fixed(2),
    /// The high half of the unsigned product. LLVM has no such instruction; it prints as a wider multiply.
    UMulHigh "umulh" Fixed(2),
    SMulHigh "smulh" Fixed(2),
    FunnelShl "llvm.fshl" Fixed(3),
    FunnelShr "llvm.fshr" Fixed(3),
    /// LLVM's second argument is [`Flags::EDGE_IS_POISON`](crate::Flags::EDGE_IS_POISON), here and on the next two.
    Abs "llvm.abs" Fixed(1),
    Ctlz "llvm.ctlz" Fixed(1),
    Cttz "llvm.cttz" Fixed(1),
    Ctpop "llvm.ctpop" Fixed(1),
    ByteSwap "llvm.bswap" Fixed(1),
    BitReverse "llvm.bitreverse" Fixed(1),

    FAdd "fadd" Fixed(2),
    FSub "fsub" Fixed(2),
    FMul "fmul" Fixed(2),
    /// `imm` is the error that `!fpmath` allows, in ulps, as the bits of an `f32`; zero for none.
    FDiv "fdiv" Fixed(2),
    FRem "frem" Fixed(2),
    FNeg "fneg" Fixed(1),
    FAbs "llvm.fabs" Fixed(1),
    CopySign "llvm.copysign" Fixed(2),
    MinNum "llvm.minnum" Fixed(2),
    MaxNum "llvm.maxnum" Fixed(2),
    Minimum "llvm.minimum" Fixed(2),
    Maximum "llvm.maximum" Fixed(2),
    Fma "llvm.fma" Fixed(3),
    FMulAdd "llvm.fmuladd" Fixed(3),
    /// `imm` as for `FDiv`.
    Sqrt "llvm.sqrt" Fixed(1),
    Floor "llvm.floor" Fixed(1),
    Ceil "llvm.ceil" Fixed(1),
    FTrunc "llvm.trunc" Fixed(1),
    /// Also `llvm.rint` and `llvm.nearbyint`.
    RoundEven "llvm.roundeven" Fixed(1),
    Round "llvm.round" Fixed(1),
    Canonicalize "llvm.canonicalize" Fixed(1),
    /// A float, and an integer exponent.
    Ldexp "llvm.ldexp" Fixed(2),

    Trunc "trunc" Fixed(1),
    ZExt "zext" Fixed(1),
    SExt "sext" Fixed(1),
    FpTrunc "fptrunc" Fixed(1),
    FpExt "fpext" Fixed(1),
    FpToUi "fptoui" Fixed(1),
    FpToSi "fptosi" Fixed(1),
    UiToFp "uitofp" Fixed(1),
    SiToFp "sitofp" Fixed(1),
    PtrToInt "ptrtoint" Fixed(1),
    IntToPtr "inttoptr" Fixed(1),
    Bitcast "bitcast" Fixed(1),
    AddrSpaceCast "addrspacecast" Fixed(1),

    /// `imm` is an [`IntPredicate`](crate::IntPredicate).
    ICmp "icmp" Fixed(2),
    /// `imm` is a [`FloatPredicate`](crate::FloatPredicate).
    FCmp "fcmp" Fixed(2),
    /// `imm` is LLVM's mask of float classes.
    IsFpClass "llvm.is.fpclass" Fixed(1),
    Select "select" Fixed(3),
    Freeze "freeze" Fixed(1),
    /// `base + index * imm`. The index has the address space's index type, and both operands have the result's
    /// lanes. A `getelementptr` with several indices is a chain of these.
    Gep "getelementptr" Fixed(2),
    /// A vector and an index.
    ExtractElement "extractelement" Fixed(2),
    /// A vector, an element and an index.
    InsertElement "insertelement" Fixed(3),
    /// Two vectors; see [`Function::shuffle_mask`](crate::Function::shuffle_mask).
    Shuffle "shufflevector" Fixed(2),
    /// A vector from its elements. It prints as a chain of `insertelement`.
    BuildVector "buildvector" List,
    /// `imm` is the member. A path of several indices is a chain of these, here and for `InsertValue`.
    ExtractValue "extractvalue" Fixed(1),
    InsertValue "insertvalue" Fixed(2),

    /// One value for each distinct predecessor, however many edges come from it.
    Phi "phi" Pairs,
    /// The size in bytes, as an `i32`; `imm` is the alignment.
    Alloca "alloca" Fixed(1),
    /// An address. `imm` is an [`Access`](crate::Access), from here to `MemSet`.
    Load "load" Fixed(1),
    /// An address and a value.
    Store "store" Fixed(2),
    /// An address and a value.
    AtomicRmw "atomicrmw" Fixed(2),
    /// An address, the expected value and the new one. Gives the old value alone, and never fails spuriously.
    CmpXchg "cmpxchg" Fixed(3),
    Fence "fence" Fixed(0),
    /// Destination, source and byte count. The alignment holds for both addresses.
    MemCopy "llvm.memcpy" Fixed(3),
    MemMove "llvm.memmove" Fixed(3),
    /// Destination, byte and byte count.
    MemSet "llvm.memset" Fixed(3),
    /// The callee, then the arguments; `imm` is the call's [`SignatureId`](crate::SignatureId).
    Call "call" List,
    /// The arguments; `imm` is an [`Intrinsic`](crate::Intrinsic) and its variant.
    Intrinsic "intrinsic" List,
    /// The arguments; `imm` indexes [`Globals::inline_asm`](crate::Globals::inline_asm).
    InlineAsm "asm" List,

    /// `imm` is a [`LoopHint`](crate::LoopHint), here and on the next two.
    Br "br" Fixed(0),
    /// The condition; its successors are the true block, then the false one.
    CondBr "br" Fixed(1),
    /// The key paired with the default block, then each case's constant paired with its block.
    Switch "switch" Pairs,
    /// No value, or one.
    Ret "ret" List,
    Unreachable "unreachable" Fixed(0),
}

impl Opcode {
    #[inline]
    const fn is_between(self, first: Self, last: Self) -> bool {
        self as u8 >= first as u8 && self as u8 <= last as u8
    }

    #[inline]
    pub const fn is_constant(self) -> bool {
        self.is_between(Self::Const, Self::GlobalAddress)
    }

    /// A row that stands in a block.
    #[inline]
    pub const fn is_instruction(self) -> bool {
        self as u8 >= Self::Add as u8
    }

    /// A function of its operands alone. Division is one, though it may not be moved to where it could trap.
    #[inline]
    pub const fn is_pure(self) -> bool {
        self.is_between(Self::Add, Self::InsertValue)
    }

    #[inline]
    pub const fn is_integer_arithmetic(self) -> bool {
        self.is_between(Self::Add, Self::BitReverse)
    }

    #[inline]
    pub const fn is_integer_division(self) -> bool {
        self.is_between(Self::UDiv, Self::SRem)
    }

    #[inline]
    pub const fn is_float_arithmetic(self) -> bool {
        self.is_between(Self::FAdd, Self::Ldexp)
    }

    #[inline]
    pub const fn is_cast(self) -> bool {
        self.is_between(Self::Trunc, Self::AddrSpaceCast)
    }

    /// Its `imm` is an [`Access`](crate::Access).
    #[inline]
    pub const fn is_memory_access(self) -> bool {
        self.is_between(Self::Load, Self::MemSet)
    }

    #[inline]
    pub const fn is_terminator(self) -> bool {
        self as u8 >= Self::Br as u8
    }

    /// Its first two operands may be exchanged.
    pub const fn is_commutative(self) -> bool {
        use Opcode::*;
        self.is_between(And, SAddSat)
            || self.is_between(MinNum, FMulAdd)
            || matches!(self, Add | Mul | UMulHigh | SMulHigh | FAdd | FMul)
    }
}
