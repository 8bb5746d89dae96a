//! The registers of LLVM's calling convention for AMD GPUs.

use super::register_set::{RegisterSet, VGPR_COUNT};
use crate::isa::Operand;
use crate::target::{Features, Target};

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
pub const SGPRS_TO_PRESERVE: u128 = (1 << Operand::SGPR_COUNT) - (1 << 30);
/// Scalar registers that survive a call to code from any version of LLVM: s34 to s39, then every other eight.
pub const SGPRS_PRESERVED_BY_CALLS: u128 = 0x3ff_00ff_00ff_00ff_00fc_0000_0000;

/// From v40 on, every other eight registers survive a call.
pub const fn is_preserved_vgpr(index: usize) -> bool {
    index >= 40 && index / 8 % 2 == 1
}

/// The vector registers that a function may write without saving them.
pub fn unpreserved_vgprs() -> RegisterSet {
    (0..VGPR_COUNT).filter(|&index| !is_preserved_vgpr(index)).collect()
}

/// The scalar registers that take `inreg` arguments, in order.
pub fn scalar_argument_registers(target: &Target) -> impl Iterator<Item = Operand> + use<> {
    let first_free = if target.has(Features::ARCHITECTED_SCRATCH) { 0 } else { DISPATCH_PTR };
    (first_free..DISPATCH_PTR).chain(16..30).map(Operand::sgpr)
}
