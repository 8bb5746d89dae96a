//! Rewrites a function into *legal IR*: the subset that selection maps to the machine one to one.
//!
//! | types | what may be done with them |
//! |---|---|
//! | all below but `i8`, `i16`, `<2 x i16>`, `<2 x float>` and `<N x i32>` | `Phi`; `Select` on a scalar condition; constants, undef and poison |
//! | `i1` | `And`, `Or`, `Xor`; `ZExt` and `SExt` to `i32` |
//! | `i32` | all integer arithmetic but division and `FunnelShl`; `ICmp` |
//! | `i64` | `Add`, `Sub`, `Mul`, `And`, `Or`, `Xor`, shifts, `ICmp`; `Trunc` to and extension from `i32` |
//! | `half`, `float`, `double` | `FAdd`, `FSub`, `FMul`, `Fma`, `FMulAdd`, `FNeg`, `FAbs`, `CopySign`, `MinNum`, `MaxNum`, `Floor`, `Ceil`, `FTrunc`, `RoundEven`, `Canonicalize`, `Ldexp` by an `i32`, `FCmp`, `IsFpClass`; `FpExt` and `FpTrunc` by one step; `Minimum` and `Maximum` where the chip has them |
//! | `float`, `double` | the correctly rounded `FDiv`; conversion to and from `i32` |
//! | `<2 x half>` | `FAdd`, `FSub`, `FMul`, `Fma`, `FMulAdd`, `FNeg`, `MinNum`, `MaxNum`, `Canonicalize`; `BuildVector`, `ExtractElement` |
//! | `<2 x float>`, where the chip has instructions for it | `FAdd`, `FSub`, `FMul`, `Fma`, `FMulAdd`, `FNeg`; `BuildVector`, `ExtractElement` |
//! | `<2 x i16>` | `Add`, `Sub`, `Mul`, shifts, minima, maxima and saturating sums; `Bitcast` with `i32` |
//! | 32- and 64-bit pointers | `Gep` with stride 1; `ICmp`; `PtrToInt` and `IntToPtr` at the same width; `Alloca` in address space 5 |
//! | `i8`, `i16` | only as glue: loaded, stored, `Trunc` from and extension to `i32`, `Bitcast` with `half` |
//! | `<N x i32>`, N up to 16 (136 for a call's result) | only as glue: loaded, stored, `BuildVector`, `ExtractElement` |
//!
//! - `Bitcast` joins any two of these types that have one size. Element indices are constants.
//! - A buffer resource is a `<4 x i32>`. `IntToPtr` and `PtrToInt` stand in for address-space casts, with
//!   `SharedAperture` and `PrivateAperture` as the high half of a flat address.
//! - LDS variables have become constant addresses; other globals stay `GlobalAddress`.
//! - Loads and stores are in address spaces 0, 1, 3, 4 and 5. A global or constant one may have any alignment; any
//!   other is aligned to its size or to four bytes. Selection splits wide ones. Atomics are those the chip has.
//! - There is no `Freeze`, `Switch`, `Shuffle`, `InsertElement`, aggregate or memory intrinsic. The one
//!   `ExtractValue` is that of `DivScale`'s two results.
//! - Intrinsics are the `amdgcn` ones that are one instruction or one input register, `Trap`, `DebugTrap`, the
//!   counters and the stack intrinsics. Their vector arguments and results are `<N x i32>` or 32 bits wide, and buffer
//!   operations have their `Raw` or `Struct` forms, never the `Ptr` ones.
//! - A kernel has no parameters: it loads them from `KernargSegmentPtr`. Any other function has a 32-bit parameter
//!   for each argument register, the scalar ones first, and returns an operand for each result register. A `Call` has
//!   such operands after its callee, with `imm` counting the scalar ones, and gives void, `i32` or `<N x i32>`.
//!   Arguments in memory are stored at `OutgoingArguments` and loaded from `IncomingArguments`. A shader's
//!   `Ret` has its scalar registers first too, and `imm` counts them.
//!
//! `survey` looks the source over, `lower` walks it once, `expand` holds the recipes for scalar operations that the
//! machine lacks, and all of them write through the folding builder in `emit`. `pairing` then joins like operations.

mod check;
mod emit;
mod expand;
mod lower;
mod pairing;
mod survey;

use bumpalo::Bump;
use comber_core::{Flags, Function, Result};

use crate::abi::{FunctionContext, PixelInputs};

#[derive(Clone, Debug)]
pub struct LegalFunction {
    /// May hold dead rows and unreachable blocks.
    pub body: Function,
    /// How many of the parameters arrive in scalar registers.
    pub scalar_params: u32,
    /// The most bytes that any call passes in memory.
    pub outgoing_argument_bytes: u32,
    /// The bytes of its own arguments that arrive in memory, with which its frame starts.
    pub incoming_argument_bytes: u32,
    /// The registers that its result takes. Only a shader's has scalar ones.
    pub scalar_results: u32,
    pub vector_results: u32,
    pub pixel_inputs: PixelInputs,
    /// Whether it may compute anything in strict whole-wave or whole-quad mode.
    pub has_strict_modes: bool,
}

/// On a phi, in a function with strict modes: the input had a single operation here.
pub const PHI_OF_EXPANSION: Flags = Flags::EXACT;
/// In the `imm` of a call: the callee's convention is `amdgpu_gfx`.
pub const GRAPHICS_CALL: u32 = 1 << 16;
/// In the variant of an image operation: its channels have 16 bits.
pub const IMAGE_HALVES: u16 = 1 << 3;
/// In the variant of a buffer load: a dword of status follows the data. The rest is its [`Channels`], or its bytes.
pub const BUFFER_STATUS: u16 = 1 << 15;

/// What a buffer access that converts formats moves. Its legal type does not tell, so its variant does.
#[derive(Clone, Copy)]
pub struct Channels {
    pub count: u32,
    pub are_16_bit: bool,
}

impl Channels {
    const fn to_variant(self) -> u16 {
        (self.count as u16) << 1 | self.are_16_bit as u16
    }

    pub const fn from_variant(variant: u16) -> Self {
        Self { count: variant as u32 >> 1, are_16_bit: variant & 1 != 0 }
    }
}

pub fn legalize(function: &Function, context: &FunctionContext<'_>, arena: &Bump) -> Result<LegalFunction> {
    let mut legal = lower::lower_function(function, context, arena)?;
    if context.optimise {
        pairing::pair_operations(&mut legal.body, arena);
    }
    if context.verify {
        check::check(&legal.body, context, arena)?;
    }
    Ok(legal)
}
