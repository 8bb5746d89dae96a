//! The IR of comber: struct-of-arrays tables under `u32` handles, with their builder, verifier and analyses.
//!
//! The semantics are LLVM's. [`Opcode`] is the reference for what each row holds.

mod access;
pub mod analysis;
mod attributes;
mod bitset;
mod budget;
mod builder;
mod cost;
mod error;
mod flags;
pub mod fold;
mod function;
mod handle;
mod intrinsic;
mod intrinsic_signature;
mod limits;
mod matrix_shapes;
mod module;
mod opcode;
mod predicate;
pub mod scan;
mod ty;
mod type_table;
mod verify;

pub use access::{Access, AccessFlags, AtomicOp, Ordering, Scope};
pub use attributes::{
    CallingConvention, DenormalMode, FunctionAttributes, FunctionFlags, KernelArgumentInfo, Param, ParamFlags,
    Signature, Stage,
};
pub use bitset::BitSet;
pub use budget::{Budget, Resource};
pub use builder::Builder;
pub use cost::{CostKind, CostModel};
pub use error::{Error, Result};
pub use flags::{Flags, LoopHint};
pub use function::{Function, Names, Place, Range, Wait};
pub use handle::{Block, GlobalId, Position, SignatureId, Value};
pub use intrinsic::{ImageDim, Intrinsic, Overload};
pub use limits::check_limits;
pub use module::{
    FunctionDecl, Global, GlobalKind, Globals, Initializer, InlineAsm, Linkage, Module, Relocation, Variable,
    Visibility,
};
pub use opcode::{Opcode, Shape};
pub use predicate::{FloatPredicate, IntPredicate};
pub use ty::{AddressSpace, Type, TypeKind, low_bits, sign_extend};
pub use type_table::{Aggregate, TypeTable};
pub use verify::verify;
