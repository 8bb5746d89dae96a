//! Rules for addresses, and for the memory operations whose effect is known without looking at any other.

use comber_core::Opcode::*;
use comber_core::{Access, Flags, Function, Globals, Initializer, Type, Value, sign_extend};
use smallvec::SmallVec;

use super::{Combiner, Node};

/// No access gains from more.
const MAX_USEFUL_ALIGNMENT: u32 = 16;
const MAX_ADDRESS_CHAIN: usize = 8;

/// `gep p, 0` → `p`
#[inline]
pub fn gep_of_nothing(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (node.constant == Some(0) || combiner.imm(node.inst) == 0).then_some(node.left)
}

fn constant_offset(function: &Function, gep: Value) -> Option<(Value, i64)> {
    let [base, index] = function.matches(gep, Gep)?;
    Some((base, function.signed_constant(index)?.wrapping_mul(function.imm(gep).into())))
}

/// Constant offsets are counted in bytes, and two in a row are one.
#[inline]
pub fn gep_by_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_in_bytes = combiner.imm(node.inst) == 1;
    if is_in_bytes && combiner.opcode(node.left) != Gep {
        return None;
    }
    let (mut base, mut offset) = constant_offset(combiner, node.inst)?;
    let mut flags = node.flags;
    match constant_offset(combiner, base) {
        Some((inner, first)) => {
            flags &= combiner.flags(base);
            if !flags.contains(Flags::IN_BOUNDS) {
                flags -= Flags::NSW;
            }
            (base, offset) = (inner, offset.wrapping_add(first));
        }
        None if is_in_bytes => return None,
        None => {}
    }
    let offset = combiner.int(combiner.ty(node.right), offset as u64);
    Some(combiner.emit(Gep, node.ty, &[base, offset], 1, flags))
}

/// `gep p, (i << n)` → `gep p, i` with a longer stride.
pub fn gep_by_scaled_index(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (index, by) =
        combiner.with_constant(node.right, Shl).filter(|&(_, by)| by < 16 && combiner.has_one_use(node.right))?;
    let stride = u32::try_from(u64::from(combiner.imm(node.inst)) << by).ok().filter(|&it| it <= i32::MAX as u32)?;
    let scaling = combiner.flags(node.right);
    let signed = if scaling.contains(Flags::NSW) { Flags::NSW | Flags::IN_BOUNDS } else { Flags::empty() };
    Some(combiner.emit(Gep, node.ty, &[node.left, index], stride, node.flags & (signed | scaling & Flags::NUW)))
}

/// An address as a base and a constant number of bytes.
pub fn base_and_offset(function: &Function, mut address: Value) -> (Value, i64) {
    let mut total = 0i64;
    for _ in 0..MAX_ADDRESS_CHAIN {
        if let Some((base, offset)) = constant_offset(function, address) {
            total = total.wrapping_add(sign_extend(offset as u64, function.ty(address).element_bits()));
            address = base;
        } else if let Some([source]) = function.matches(address, AddrSpaceCast) {
            address = source;
        } else {
            break;
        }
    }
    (address, total)
}

/// A load from a constant global at a constant offset is a constant.
#[inline]
pub fn load_from_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if !combiner.names_constant_variable {
        return None;
    }
    constant_load(combiner.function, combiner.context.globals, node.inst).map(|constant| combiner.track(constant))
}

/// What a load gives, if it reads a constant global at a constant offset.
pub fn constant_load(function: &mut Function, globals: &Globals, load: Value) -> Option<Value> {
    let (base, offset) = base_and_offset(function, function.operand(load, 0));
    let (id, ty) = (function.global(base)?, function.ty(load));
    let variable = globals.variable(id).filter(|it| it.is_constant && !it.is_externally_initialized)?;
    let is_whole_bytes = matches!(ty.element_bits(), 8 | 16 | 32 | 64);
    if globals[id].linkage.is_interposable() || !function.access(load).is_plain() || !is_whole_bytes {
        return None;
    }
    let start = u64::try_from(offset).ok()?;
    let end = Some(start + u64::from(ty.bytes())).filter(|&end| end <= globals.types.size(variable.ty))?;
    match &variable.initializer {
        Initializer::Zero => Some(function.make_constant(ty, 0)),
        Initializer::Data { bytes, relocations } => {
            let overlaps = relocations.iter().any(|it| it.offset < end && start < it.offset + u64::from(it.ty.bytes()));
            let image = bytes.get(start as usize..end as usize).filter(|_| !overlaps)?;
            Some(constant_from_bytes(function, ty, image))
        }
        _ => None,
    }
}

fn constant_from_bytes(function: &mut Function, ty: Type, image: &[u8]) -> Value {
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
    let elements = image.chunks(ty.element().bytes() as usize);
    let lanes: SmallVec<[Value; 16]> =
        elements.map(|bytes| function.make_constant(ty.element(), number(bytes))).collect();
    if ty.is_vector() { function.make_constant_list(ty, &lanes) } else { lanes[0] }
}

/// An access is at least as aligned as its address is known to be.
#[inline]
pub fn raise_alignment(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let align = 1 << combiner.known.trailing_zeros(node.left).min(MAX_USEFUL_ALIGNMENT.ilog2());
    let access = (align > 1).then(|| combiner.access(node.inst)).filter(|access| access.align < align)?;
    combiner.function.set_imm(node.inst, Access { align, ..access }.to_imm());
    Some(node.inst)
}

/// Whatever the memory held will do for `poison`.
#[inline]
pub fn store_of_nothing(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (combiner.opcode(node.right) == Poison && combiner.access(node.inst).is_plain()).then(|| combiner.remove(node.inst))
}

/// A copy or fill of no bytes, or a copy onto itself.
pub fn empty_transfer(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_empty = combiner.constant(combiner.operand(node.inst, 2)) == Some(0) || node.left == node.right;
    (is_empty && combiner.access(node.inst).is_plain()).then(|| combiner.remove(node.inst))
}
