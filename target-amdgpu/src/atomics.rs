//! Which read-modify-write operations are one instruction. That depends on the chip, and on where the memory may be.

use comber_core::{Access, AccessFlags, AddressSpace, AtomicOp, DenormalMode, Scope, Type};

use crate::isa::Op::*;
use crate::target::{Chip, Features};

const HALF_PAIR: Type = Type::F16.vector(2);

/// `denormals` is the function's mode for `float`.
pub fn is_native(access: Access, ty: Type, space: AddressSpace, chip: &Chip, denormals: DenormalMode) -> bool {
    use AtomicOp::*;
    let has = |feature: Features| chip.features.contains(feature);
    let (flags, is_lds) = (access.flags, space == AddressSpace::LOCAL);
    let is_local = flags.contains(AccessFlags::NO_REMOTE);
    // PCIe carries only add, exchange and compare-exchange, and fine-grained memory may lie beyond it.
    let stays_off_the_bus = is_lds
        || flags.contains(AccessFlags::NO_FINE_GRAINED)
        || has(Features::REMOTE_ATOMICS) && (is_local || access.scope < Scope::System);
    let [global, flat, lds] = match (access.op, ty) {
        _ if ty.bits() < 32 => return false,
        (Exchange, _) => return true,
        (FAdd, HALF_PAIR) => [global_atomic_pk_add_f16, flat_atomic_pk_add_f16, ds_pk_add_f16],
        _ if ty.is_vector() => return false,
        (Add, _) => return true,
        (Sub | And | Or | Xor | Max | Min | UMax | UMin | IncrementWrap | DecrementWrap, _) => {
            return stays_off_the_bus || is_local;
        }
        (FAdd, Type::F32) => [global_atomic_add_f32, flat_atomic_add_f32, ds_add_f32],
        (FAdd, Type::F64) => [global_atomic_add_f64, flat_atomic_add_f64, ds_add_f64],
        (FMin | FMax, Type::F32) => [global_atomic_fmin, flat_atomic_fmin, ds_min_f32],
        (FMin | FMax, Type::F64) => [global_atomic_fmin_x2, flat_atomic_fmin_x2, ds_min_f64],
        _ => return false,
    };
    if is_lds {
        return lds.exists_on(chip);
    }
    let may_flush = denormals == DenormalMode::Flush || flags.contains(AccessFlags::IGNORE_DENORMAL_MODE);
    let flushes = global == global_atomic_add_f32 && !has(Features::FLOAT_ATOMIC_DENORMALS);
    stays_off_the_bus
        && (may_flush || !flushes)
        && !has(Features::FLOAT_ATOMICS_RETURN_NOTHING)
        && if space == AddressSpace::FLAT { flat } else { global }.exists_on(chip)
}
