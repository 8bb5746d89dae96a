//! Rules for floats. Each is exact, or rests on the fast-math flag that it tests.

use comber_core::Opcode::*;
use comber_core::{Flags, FloatPredicate, Type, Value, fold};

use super::rules::Operands;
use super::{Combiner, Node};

const ALL_CLASSES: u32 = 0x3ff;

/// The significant bits of a float type's elements.
pub fn precision(ty: Type) -> u32 {
    match ty.element() {
        Type::BF16 => 8,
        Type::F16 => 11,
        Type::F32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    }
}

/// Whether `number` is a normal number, zero or infinity of `ty`, so that no float mode changes it.
pub fn is_exact_in(number: f64, ty: Type) -> bool {
    let bits = fold::float_to_bits(ty.element(), number);
    fold::float_from_bits(ty.element(), bits) == number
        && fold::scalar(Canonicalize, ty.element(), ty.element(), 0, &[bits]).is_some()
}

/// Adding this zero changes nothing.
fn is_neutral_addend(combiner: &Combiner<'_>, addend: Value, flags: Flags) -> bool {
    combiner
        .float_constant(addend)
        .is_some_and(|it| it == 0.0 && (it.is_sign_negative() || flags.contains(Flags::NO_SIGNED_ZEROS)))
}

/// `x + -0` → `x`; `-0 - x` → `-x`; `x - C` → `x + -C`; `x - x` → `0`.
pub fn add_zero(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.opcode == FAdd {
        return is_neutral_addend(combiner, node.right, node.flags).then_some(node.left);
    }
    if is_neutral_addend(combiner, node.left, node.flags) {
        return Some(combiner.arithmetic(FNeg, &[node.right], node.flags));
    }
    if node.left == node.right && node.flags.contains(Flags::NO_NANS) {
        return Some(combiner.float(node.ty, 0.0));
    }
    let negated = combiner.fold(FNeg, node.ty, &[node.right], 0)?;
    Some(combiner.arithmetic(FAdd, &[node.left, negated], node.flags))
}

/// `x + -y` → `x - y`; `x - -y` → `x + y`.
pub fn add_of_negation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let orders = if node.opcode == FAdd { 2 } else { 1 };
    node.either_order().into_iter().take(orders).find_map(|(first, negation)| {
        let [second] = combiner.matches(negation, FNeg)?;
        Some(combiner.arithmetic(if node.opcode == FAdd { FSub } else { FAdd }, &[first, second], node.flags))
    })
}

/// `(x op C1) op C2` → `x op (C1 op C2)`, under `reassoc`.
pub fn merge_constants(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [operand, first] = combiner.matches(node.left, node.opcode).filter(|_| node.opcode != FSub)?;
    let flags = node.flags & combiner.flags(node.left);
    if !flags.contains(Flags::REASSOCIATE | Flags::NO_SIGNED_ZEROS) {
        return None;
    }
    let merged = combiner.fold(node.opcode, node.ty, &[first, node.right], 0)?;
    let is_usable =
        combiner.float_constant(merged).is_some_and(|it| it.is_finite() && (it != 0.0 || node.opcode == FAdd));
    is_usable.then(|| combiner.arithmetic(node.opcode, &[operand, merged], flags))
}

/// What `x * factor` is without a multiplication: `x`, `-x`, or with the flags for it, zero.
pub fn trivial_product(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    match combiner.float_constant(node.right)? {
        1.0 => Some(node.left),
        -1.0 => Some(combiner.arithmetic(FNeg, &[node.left], node.flags)),
        0.0 if node.flags.contains(Flags::NO_NANS | Flags::NO_SIGNED_ZEROS) => Some(node.right),
        _ => None,
    }
}

/// `-x * -y` → `x * y`; `-x * C` → `x * -C`; the same for a division.
pub fn cancel_signs(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [left] = combiner.matches(node.left, FNeg)?;
    let right = negated_for_free(combiner, node.right)?;
    Some(combiner.repeat(node, &[left, right]))
}

fn negated_for_free(combiner: &mut Combiner<'_>, value: Value) -> Option<Value> {
    combiner
        .matches(value, FNeg)
        .map(|[operand]| operand)
        .or_else(|| combiner.fold(FNeg, combiner.ty(value), &[value], 0))
}

/// `x / C` → `x * (1 / C)`, where the reciprocal is exact or `arcp` allows it.
pub fn div_as_mul(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let divisor = combiner.float_constant(node.right).filter(|&it| it.is_normal() && is_exact_in(it, node.ty))?;
    let is_power_of_two = divisor.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    if !is_power_of_two && !node.flags.contains(Flags::RECIPROCAL) {
        return None;
    }
    let reciprocal = fold::float_from_bits(node.ty.element(), fold::float_to_bits(node.ty.element(), divisor.recip()));
    (reciprocal.is_normal() && is_exact_in(reciprocal, node.ty)).then(|| {
        let reciprocal = combiner.float(node.ty, reciprocal);
        combiner.arithmetic(FMul, &[node.left, reciprocal], node.flags)
    })
}

/// A trivial product leaves an addition, and a neutral addend leaves a multiplication.
pub fn fma_with_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let addend = combiner.operand(node.inst, 2);
    if is_neutral_addend(combiner, addend, node.flags) {
        return Some(combiner.arithmetic(FMul, &[node.left, node.right], node.flags));
    }
    let unfused = |combiner: &mut Combiner<'_>| combiner.fold(FMul, node.ty, &[node.left, node.right], 0);
    let product = trivial_product(combiner, node).or_else(|| (node.opcode == FMulAdd).then(|| unfused(combiner))?)?;
    Some(combiner.arithmetic(FAdd, &[product, addend], node.flags))
}

/// `--x` → `x`; `-(x * C)` → `x * -C`; `-(x - y)` → `y - x` under `nsz`.
pub fn negation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let inner = Node::new(combiner, node.left);
    match inner.opcode {
        FNeg => Some(inner.left),
        _ if !combiner.has_one_use(node.left) => None,
        FMul | FDiv => {
            negated_for_free(combiner, inner.right).map(|right| combiner.repeat(&inner, &[inner.left, right]))
        }
        FSub if node.flags.contains(Flags::NO_SIGNED_ZEROS) => {
            Some(combiner.repeat(&inner, &[inner.right, inner.left]))
        }
        _ => None,
    }
}

/// `fabs` and `copysign` ignore the sign of their first operand, and a known sign needs no `copysign`.
pub fn sign_overridden(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let sign = combiner.bits(node.right);
    if node.opcode == FAbs && sign.is_non_negative() {
        return Some(node.left);
    }
    if matches!(combiner.opcode(node.left), FNeg | FAbs | CopySign) {
        return Some(combiner.set_operand(node.inst, 0, combiner.operand(node.left, 0)));
    }
    (node.opcode == CopySign && (sign.is_non_negative() || sign.is_negative())).then(|| {
        let size = combiner.arithmetic(FAbs, &[node.left], node.flags);
        if sign.is_negative() { combiner.arithmetic(FNeg, &[size], node.flags) } else { size }
    })
}

/// `min x, x` → `x`; `min (min x, C1), C2` → `min x, C3`.
pub fn extreme(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.left == node.right {
        return Some(node.left);
    }
    let [operand, first] = combiner.matches(node.left, node.opcode)?;
    let bound = combiner.fold(node.opcode, node.ty, &[first, node.right], 0)?;
    Some(combiner.arithmetic(node.opcode, &[operand, bound], node.flags & combiner.flags(node.left)))
}

/// Rounding what is already a whole number does nothing.
pub fn already_integral(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    matches!(combiner.opcode(node.left), Floor | Ceil | FTrunc | RoundEven | Round | SiToFp | UiToFp)
        .then_some(node.left)
}

pub fn scale_by_zero(_: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (node.constant == Some(0)).then_some(node.left)
}

/// An extension is exact, so a conversion may start from its source.
pub fn conversion_of_extension(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [source] = combiner.matches(node.left, FpExt)?;
    match combiner.ty(source).element_bits().cmp(&node.width()) {
        std::cmp::Ordering::Equal => (combiner.ty(source) == node.ty).then_some(source),
        std::cmp::Ordering::Less => Some(combiner.cast(FpExt, source, node.ty)),
        std::cmp::Ordering::Greater => Some(combiner.cast(FpTrunc, source, node.ty)),
    }
}

/// The value of type `narrow` that `value` extends, or a constant that it could.
fn narrowed(combiner: &mut Combiner<'_>, value: Value, narrow: Type) -> Option<Value> {
    match combiner.float_constant(value) {
        Some(number) => is_exact_in(number, narrow).then(|| combiner.float(narrow, number)),
        None => combiner.matches(value, FpExt).map(|[source]| source).filter(|&source| combiner.ty(source) == narrow),
    }
}

/// `fptrunc (fpext a op fpext b)` → `a op b`. With over twice the precision, rounding twice equals rounding once.
pub fn narrow_operation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let opcode = combiner.opcode(node.left);
    let rounds_once =
        precision(combiner.ty(node.left)) >= 2 * precision(node.ty) + 2 && node.ty.element() != Type::BF16;
    let is_basic = matches!(opcode, FAdd | FSub | FMul | FDiv | Sqrt | FNeg | FAbs | MinNum | MaxNum | Floor | Ceil);
    if node.opcode != FpTrunc || !is_basic || !rounds_once || !combiner.has_one_use(node.left) {
        return None;
    }
    let wide: Operands = combiner.operands(node.left).collect();
    let operands = wide.into_iter().map(|it| narrowed(combiner, it, node.ty)).collect::<Option<Operands>>()?;
    // The narrow result may overflow where the wide one did not.
    Some(combiner.arithmetic(opcode, &operands, combiner.flags(node.left) - Flags::NO_INFS - Flags::CONTRACT))
}

/// Comparisons that only a NaN could sway, or that not even one does.
pub fn decided_compare(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let predicate = combiner.float_predicate(node.inst);
    if combiner.float_constant(node.right).is_some_and(f64::is_nan) {
        return Some(combiner.int(node.ty, predicate.holds_if_unordered().into()));
    }
    let when_ordered = predicate.holds_if_equal();
    if node.left != node.right && [predicate.holds_if_less(), predicate.holds_if_greater()] != [when_ordered; 2] {
        return None;
    }
    let is_number = |it: Value| {
        matches!(combiner.opcode(it), SiToFp | UiToFp) || combiner.float_constant(it).is_some_and(|it| !it.is_nan())
    };
    let has_no_nan = node.flags.contains(Flags::NO_NANS) || is_number(node.left) && is_number(node.right);
    if when_ordered == predicate.holds_if_unordered() || has_no_nan {
        return Some(combiner.int(node.ty, when_ordered.into()));
    }
    (node.left == node.right).then(|| {
        let zero = combiner.float(combiner.ty(node.left), 0.0);
        let test = if when_ordered { FloatPredicate::ORD } else { FloatPredicate::UNO };
        combiner.emit(FCmp, node.ty, &[node.left, zero], test.to_imm(), node.flags)
    })
}

/// Compares what was negated or extended on both sides.
pub fn compare_through(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let predicate = combiner.float_predicate(node.inst);
    let (left, right, predicate) = match (combiner.matches(node.left, FNeg), combiner.matches(node.left, FpExt)) {
        (Some([left]), _) => (left, negated_for_free(combiner, node.right)?, predicate.swapped()),
        (_, Some([left])) if combiner.ty(left).element() != Type::BF16 => {
            (left, narrowed(combiner, node.right, combiner.ty(left))?, predicate)
        }
        _ => return None,
    };
    Some(combiner.emit(FCmp, node.ty, &[left, right], predicate.to_imm(), node.flags))
}

/// A test for no class, or for all.
pub fn trivial_class(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let classes = combiner.imm(node.inst) & ALL_CLASSES;
    matches!(classes, 0 | ALL_CLASSES).then(|| combiner.int(node.ty, (classes != 0).into()))
}
