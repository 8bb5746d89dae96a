//! The registers of LLVM's calling convention for AMD GPUs.

use comber_core::CallingConvention;

use super::register_set::{RegisterSet, VGPR_COUNT};
use crate::abi::FunctionContext;
use crate::isa::Operand;
use crate::target::Features;

/// Without architected scratch, the buffer resource through which private memory is reached.
pub const SCRATCH_RESOURCE: Operand = Operand::sgpr(0);
pub const RETURN_ADDRESS: Operand = Operand::sgpr(30);
pub const STACK_POINTER: Operand = Operand::sgpr(32);
pub const FRAME_POINTER: Operand = Operand::sgpr(33);
pub const STACK_ALIGN: u32 = 16;

pub const DISPATCH_PTR: u16 = 4;
pub const QUEUE_PTR: u16 = 6;
pub const IMPLICIT_ARG_PTR: u16 = 8;
pub const DISPATCH_ID: u16 = 10;
pub const WORKGROUP_ID: u16 = 12;
/// The three work-item ids, packed.
pub const WORK_ITEM_IDS: Operand = Operand::vgpr(31);
pub const WORK_ITEM_ID_BITS: u32 = 10;

/// Scalar registers that a function restores. Older versions of LLVM count on all of these.
const SGPRS_TO_PRESERVE: u128 = (1 << Operand::SGPR_COUNT) - (1 << 30);
/// Scalar registers that survive a call to code from any version of LLVM: s34 to s39, then every other eight.
pub const SGPRS_PRESERVED_BY_CALLS: u128 = 0x3ff_00ff_00ff_00ff_00fc_0000_0000;

/// `amdgpu_gfx` keeps s4 to s29, which hold its arguments, and all from s64 on.
pub const GRAPHICS_ARGUMENT_SGPRS: u128 = (1 << 30) - (1 << 4);
const SGPRS_PRESERVED_IN_GRAPHICS: u128 = GRAPHICS_ARGUMENT_SGPRS | ((1 << Operand::SGPR_COUNT) - (1 << 64));

/// The scalar registers that a caller may count on a function of this convention to keep.
pub fn preserved_sgprs(convention: CallingConvention) -> u128 {
    if convention == CallingConvention::Graphics { SGPRS_PRESERVED_IN_GRAPHICS } else { SGPRS_PRESERVED_BY_CALLS }
}

/// Those that such a function restores if it uses them.
pub fn sgprs_to_preserve(convention: CallingConvention) -> u128 {
    if convention == CallingConvention::Graphics { SGPRS_PRESERVED_IN_GRAPHICS } else { SGPRS_TO_PRESERVE }
}

/// From v40 on, every other eight registers survive a call.
pub const fn is_preserved_vgpr(index: usize) -> bool {
    index >= 40 && index / 8 % 2 == 1
}

/// The vector registers that a function may write without saving them.
pub fn unpreserved_vgprs() -> RegisterSet {
    (0..VGPR_COUNT).filter(|&index| !is_preserved_vgpr(index)).collect()
}

/// The scalar registers that take `inreg` arguments, in order.
pub fn scalar_argument_registers(
    convention: CallingConvention,
    context: &FunctionContext<'_>,
) -> impl Iterator<Item = Operand> + use<> {
    let (first, then) = match convention {
        CallingConvention::Shader(_) => (0..0, context.platform.first_scalar_argument()..Operand::SGPR_COUNT),
        CallingConvention::Graphics => (0..0, 4..30),
        _ if context.target.has(Features::ARCHITECTED_SCRATCH) => (0..DISPATCH_PTR, 16..30),
        _ => (0..0, 16..30),
    };
    first.chain(then).map(Operand::sgpr)
}
