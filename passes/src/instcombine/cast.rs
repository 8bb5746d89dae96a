//! Rules for integer and pointer casts. Registers are 32 bits wide, so 64-bit work is narrowed wherever its upper
//! half is unused or known, and nothing is narrowed further than that.

use comber_core::Opcode::*;
use comber_core::{AddressSpace, Flags, IntPredicate, Type, Value, low_bits};

use super::{Combiner, Node};

pub const REGISTER_BITS: u32 = 32;

/// `trunc (ext x)` and `trunc (trunc x)` → one cast, or none.
pub fn trunc_of_cast(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let inner = combiner.opcode(node.left);
    matches!(inner, ZExt | SExt | Trunc).then(|| combiner.resize(inner, combiner.operand(node.left, 0), node.ty))
}

/// `trunc ((ext a * ext b) >> width)` → the high half of `a * b`.
pub fn high_product(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let shift = combiner.with_constant(node.left, LShr).or_else(|| combiner.with_constant(node.left, AShr));
    let (product, _) = shift.filter(|&(_, by)| by == node.width().into() && matches!(by, 32 | 64))?;
    let [left, right] = combiner.matches_once(product, Mul)?;
    let extension = combiner.opcode(left);
    if !matches!(extension, ZExt | SExt) || combiner.ty(product).element_bits() < 2 * node.width() {
        return None;
    }
    let fits = |factor: Value| match (combiner.matches(factor, extension), combiner.constant(factor)) {
        (Some([source]), _) => combiner.ty(source).element_bits() <= node.width(),
        (_, Some(bits)) => bits <= node.all_ones() >> u32::from(extension == SExt),
        _ => false,
    };
    (fits(left) && fits(right)).then(|| {
        let [left, right] = [left, right].map(|factor| combiner.cast(Trunc, factor, node.ty));
        combiner.binary(if extension == SExt { SMulHigh } else { UMulHigh }, left, right)
    })
}

/// `trunc (a op b)` → `trunc a op trunc b`, where the low bits depend on low bits alone.
pub fn narrow_operation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_wide = combiner.ty(node.left).element_bits() > REGISTER_BITS;
    if !combiner.has_one_use(node.left) || !is_wide && node.width() > 1 {
        return None;
    }
    let wide = Node::new(combiner, node.left);
    let is_extension = |value: Value| {
        matches!(combiner.opcode(value), ZExt | SExt) && combiner.ty(combiner.operand(value, 0)) == node.ty
            || combiner.constant(value).is_some()
    };
    let narrow = if is_wide && node.width() < REGISTER_BITS { node.ty.with_element(Type::I32) } else { node.ty };
    let first_narrowed = match wide.opcode {
        And | Or | Xor if is_wide || is_extension(wide.left) && is_extension(wide.right) => 0,
        Add | Sub | Mul if is_wide => 0,
        Shl if is_wide && combiner.bits(wide.right).max() < narrow.element_bits().into() => 0,
        Select if is_wide || combiner.operands(wide.inst).skip(1).all(is_extension) => 1,
        _ => return None,
    };
    let mut operands: super::rules::Operands = combiner.operands(wide.inst).collect();
    operands[first_narrowed..].iter_mut().for_each(|operand| *operand = combiner.cast(Trunc, *operand, narrow));
    let result = combiner.emit(wide.opcode, narrow, &operands, 0, Flags::empty());
    Some(combiner.cast(Trunc, result, node.ty))
}

/// A 64-bit operation whose result is known to fit one register is done in one.
#[inline]
pub fn narrow_small_result(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (node.width() == 64).then(|| narrow_long_result(combiner, node))?
}

#[inline(never)]
fn narrow_long_result(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let fits = |value: Value| combiner.bits(value).max() <= low_bits(REGISTER_BITS);
    if !fits(node.inst) {
        return None;
    }
    let is_short_shift = || combiner.bits(node.right).max() < REGISTER_BITS.into();
    let opcode = match node.opcode {
        Add | Sub | Mul | And | Or | Xor => node.opcode,
        Shl if is_short_shift() => Shl,
        LShr if is_short_shift() && fits(node.left) => LShr,
        UDiv | URem | UMin | UMax if fits(node.left) && fits(node.right) => node.opcode,
        SMin | SMax if fits(node.left) && fits(node.right) => {
            if node.opcode == SMin {
                UMin
            } else {
                UMax
            }
        }
        _ => return None,
    };
    let narrow = node.ty.with_element(Type::I32);
    let [left, right] = [node.left, node.right].map(|operand| combiner.cast(Trunc, operand, narrow));
    let result = combiner.binary(opcode, left, right);
    Some(combiner.cast(ZExt, result, node.ty))
}

/// `ext (ext x)` → one extension; `ext (trunc x)` → `x` resized if nothing was lost, or else masked.
pub fn extension_of_cast(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let inner = combiner.opcode(node.left);
    let source = matches!(inner, ZExt | SExt | Trunc).then(|| combiner.operand(node.left, 0))?;
    if inner != Trunc {
        return (inner == ZExt || node.opcode == SExt).then(|| combiner.cast(inner, source, node.ty));
    }
    let (kept, bits) = (combiner.ty(node.left).element_bits(), combiner.bits(source));
    let dropped = combiner.ty(source).element_bits() - kept;
    let is_lossless = match node.opcode {
        ZExt => bits.leading_zeros() >= dropped || combiner.flags(node.left).contains(Flags::NUW),
        _ => bits.sign_bits() > dropped || combiner.flags(node.left).contains(Flags::NSW),
    };
    if is_lossless {
        return Some(combiner.resize(node.opcode, source, node.ty));
    }
    (node.opcode == ZExt && kept < REGISTER_BITS && (REGISTER_BITS..=64).contains(&node.width())).then(|| {
        let register = combiner.resize(ZExt, source, node.ty.with_element(Type::I32));
        let masked = combiner.binary_with(And, register, low_bits(kept), Flags::empty());
        combiner.cast(ZExt, masked, node.ty)
    })
}

/// `sext x` → `zext nneg x`, where `x` is not negative.
pub fn sext_of_non_negative(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (node.opcode == SExt && combiner.known.is_non_negative(node.left))
        .then(|| combiner.emit(ZExt, node.ty, &[node.left], 0, Flags::NON_NEGATIVE))
}

/// `zext (x < 0)` and `sext (x < 0)` are shifts of `x`.
pub fn extended_sign_test(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [operand, bound] = combiner.matches_once(node.left, ICmp)?;
    let is_sign_test = combiner.int_predicate(node.left) == IntPredicate::SLT && combiner.constant(bound) == Some(0);
    (is_sign_test && combiner.ty(operand) == node.ty && node.width() == REGISTER_BITS).then(|| {
        let shift = if node.opcode == ZExt { LShr } else { AShr };
        combiner.binary_with(shift, operand, u64::from(REGISTER_BITS) - 1, Flags::empty())
    })
}

/// Converts from one register where the integer fits it, and as unsigned where it is not negative.
pub fn float_from_small_integer(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (source, bits) = (combiner.ty(node.left), combiner.bits(node.left));
    if node.opcode == SiToFp && bits.is_non_negative() {
        return Some(combiner.emit(UiToFp, node.ty, &[node.left], 0, Flags::NON_NEGATIVE));
    }
    let spare = if node.opcode == UiToFp { bits.leading_zeros() } else { bits.sign_bits() - 1 };
    (source.element_bits() == 64 && spare >= REGISTER_BITS).then(|| {
        let register = combiner.cast(Trunc, node.left, source.with_element(Type::I32));
        combiner.cast(node.opcode, register, node.ty)
    })
}

/// `fptosi (sitofp x)` → `x` resized, where the float holds `x` exactly; `fptosi (trunc f)` → `fptosi f`.
pub fn integer_round_trip(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if let Some([float]) = combiner.matches(node.left, FTrunc) {
        return Some(combiner.repeat(node, &[float]));
    }
    let inner = combiner.opcode(node.left);
    let source = matches!(inner, UiToFp | SiToFp).then(|| combiner.operand(node.left, 0))?;
    let spare = if inner == UiToFp { combiner.known.leading_zeros(source) } else { combiner.known.sign_bits(source) };
    (combiner.ty(source).element_bits() - spare <= super::float::precision(combiner.ty(node.left)))
        .then(|| combiner.resize(if inner == UiToFp { ZExt } else { SExt }, source, node.ty))
}

/// Casts that keep the bits, and undo or extend one another.
pub fn reinterpretation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if combiner.ty(node.left) == node.ty {
        return Some(node.left);
    }
    let inner = combiner.opcode(node.left);
    let source = inner.is_cast().then(|| combiner.operand(node.left, 0))?;
    let (middle, is_round_trip) = (combiner.ty(node.left), combiner.ty(source) == node.ty);
    match (inner, node.opcode) {
        (Bitcast, Bitcast) => Some(combiner.cast(Bitcast, source, node.ty)),
        (PtrToInt, IntToPtr) | (IntToPtr, PtrToInt) if is_round_trip && middle.element_bits() >= node.width() => {
            Some(source)
        }
        (AddrSpaceCast, AddrSpaceCast) if is_round_trip && middle.address_space() == AddressSpace::FLAT => Some(source),
        _ => None,
    }
}
