//! Which instructions may run on a path that did not run them, loads from known objects among them.

use comber_core::{Function, Globals, Initializer, Intrinsic, Linkage, Opcode, Value};

/// Bounds the walks below, which unreachable code could otherwise send round a cycle.
const MAX_ADDRESS_STEPS: usize = 32;
const DISPATCH_PACKET_BYTES: u64 = 64;
const IMPLICIT_ARGUMENT_BYTES: u64 = 256;

/// An address as a base and a constant number of bytes.
pub fn constant_offset(function: &Function, mut address: Value) -> (Value, i64) {
    let mut offset = 0i64;
    for _ in 0..MAX_ADDRESS_STEPS {
        let Some([base, index]) = function.matches(address, Opcode::Gep) else { break };
        let step = function.signed_constant(index).and_then(|index| index.checked_mul(function.imm(address).into()));
        let Some(sum) = step.and_then(|step| offset.checked_add(step)) else { break };
        (address, offset) = (base, sum);
    }
    (address, offset)
}

/// The pointer that an address was computed from.
pub fn underlying_object(function: &Function, mut address: Value) -> Value {
    for _ in 0..MAX_ADDRESS_STEPS {
        match function.opcode(address) {
            Opcode::Gep | Opcode::AddrSpaceCast => address = function.operand(address, 0),
            _ => break,
        }
    }
    address
}

/// Says nothing of whether a load would read the same value elsewhere.
pub fn can_speculate(function: &Function, globals: &Globals, inst: Value) -> bool {
    function.is_speculatable(inst) || function.opcode(inst) == Opcode::Load && is_safe_load(function, globals, inst)
}

fn is_safe_load(function: &Function, globals: &Globals, load: Value) -> bool {
    let access = function.access(load);
    let (base, offset) = constant_offset(function, function.operand(load, 0));
    let Some((size, align)) = extent(function, globals, base) else { return false };
    let Ok(offset) = u64::try_from(offset) else { return false };
    access.is_plain()
        && offset.saturating_add(globals.types.store_size(function.ty(load))) <= size
        && access.align <= align
        && offset % u64::from(access.align) == 0
}

/// The size and alignment of the object that `base` points to the start of.
fn extent(function: &Function, globals: &Globals, base: Value) -> Option<(u64, u32)> {
    if let Some([size]) = function.matches(base, Opcode::Alloca) {
        return Some((function.constant(size)?, function.imm(base)));
    }
    if let Some(id) = function.global(base) {
        let variable = globals.variable(id).filter(|_| globals[id].linkage != Linkage::ExternWeak)?;
        let is_sized = variable.initializer != Initializer::External;
        return is_sized.then(|| (globals.types.size(variable.ty), variable.align));
    }
    match function.intrinsic(base)? {
        Intrinsic::DispatchPtr => Some((DISPATCH_PACKET_BYTES, 8)),
        Intrinsic::ImplicitArgPtr => {
            let stated = globals.declaration_of(function).attributes.target_attribute("amdgpu-implicitarg-num-bytes");
            Some((stated.map_or(Some(IMPLICIT_ARGUMENT_BYTES), |bytes| bytes.parse().ok())?, 8))
        }
        _ => None,
    }
}
