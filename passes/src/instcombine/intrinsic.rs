//! Rules for the intrinsics that have no opcode: folds them on constants, or turns them into plain operations.

use comber_core::{AddressSpace, Flags, Intrinsic, Opcode, Type, Value, low_bits};

use super::{Combiner, Node};

pub fn simplify(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    use Intrinsic::*;
    let has_constant_argument = combiner.opcode(node.left).is_constant();
    match combiner.intrinsic(node.inst)? {
        IsConstant if combiner.constant(node.left).is_some() => Some(combiner.int(node.ty, 1)),
        ReadFirstLane | ReadLane if has_constant_argument => Some(node.left),
        Ballot if combiner.constant(node.left) == Some(0) => Some(combiner.int(node.ty, 0)),
        IsShared => is_in_space(combiner, node, AddressSpace::LOCAL),
        IsPrivate => is_in_space(combiner, node, AddressSpace::PRIVATE),
        Ubfe => unsigned_field(combiner, node),
        MulU24 | MulI24 if combiner.constant(node.left).or(node.constant) == Some(0) => Some(combiner.int(node.ty, 0)),
        intrinsic if has_constant_argument && node.ty.is_float() => elementary_function(combiner, node, intrinsic),
        _ => None,
    }
}

/// A flat pointer that was cast from global or constant memory is in neither aperture.
fn is_in_space(combiner: &mut Combiner<'_>, node: &Node, space: AddressSpace) -> Option<Value> {
    let [source] = combiner.matches(node.left, Opcode::AddrSpaceCast)?;
    (combiner.ty(source).address_space() != space).then(|| combiner.int(node.ty, 0))
}

/// A bit field at a constant place is a shift and a mask, which the other rules know.
fn unsigned_field(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_in_range = |&number: &u64| number < node.width().into();
    let width = combiner.constant(combiner.operand(node.inst, 2)).filter(is_in_range)?;
    let shifted = combiner.binary_with(Opcode::LShr, node.left, node.constant.filter(is_in_range)?, Flags::empty());
    Some(combiner.binary_with(Opcode::And, shifted, low_bits(width as u32), Flags::empty()))
}

/// Computed in `f64`, so only narrower types fold: their result does not depend on the host's last bit.
fn elementary_function(combiner: &mut Combiner<'_>, node: &Node, intrinsic: Intrinsic) -> Option<Value> {
    use Intrinsic::*;
    let x = combiner.float_constant(node.left).filter(|_| node.ty.element() != Type::F64)?;
    let result = match intrinsic {
        Sin => x.sin(),
        Cos => x.cos(),
        Exp => x.exp(),
        Exp2 => x.exp2(),
        Exp10 => 10f64.powf(x),
        Log => x.ln(),
        Log2 => x.log2(),
        Log10 => x.log10(),
        Pow => x.powf(combiner.float_constant(node.right)?),
        Rcp => x.recip(),
        _ => return None,
    };
    let result = combiner.float(node.ty, result);
    // A denormal on either side depends on the float mode, and a NaN's bits on the machine.
    let is_ordinary = |value| combiner.float_constant(value).is_some_and(|it| super::float::is_exact_in(it, node.ty));
    (is_ordinary(node.left) && is_ordinary(result)).then_some(result)
}
