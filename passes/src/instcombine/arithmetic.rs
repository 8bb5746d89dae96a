//! Rules for integer addition, multiplication, division, minima and maxima.

use comber_core::Opcode::{self, *};
use comber_core::{Flags, Type, Value, low_bits, sign_extend};

use super::{Combiner, Node};

const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

/// The right operand that leaves the left one as it is.
pub fn neutral_element(opcode: Opcode, width: u32) -> Option<u64> {
    match opcode {
        Add | Sub | Or | Xor | Shl | LShr | AShr | UAddSat | SAddSat | USubSat | SSubSat => Some(0),
        Mul | UDiv | SDiv => Some(1),
        And if width <= 64 => Some(low_bits(width)),
        _ => None,
    }
}

/// The right operand that is the result whatever the left one is.
pub fn absorbing_element(opcode: Opcode, width: u32) -> Option<u64> {
    match opcode {
        Mul | And => Some(0),
        Or if width <= 64 => Some(low_bits(width)),
        _ => None,
    }
}

/// `x + 0`, `x * 1`, `x >> 0` → `x`
#[inline]
pub fn identity(_: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (node.constant? == neutral_element(node.opcode, node.width())?).then_some(node.left)
}

/// `(x op C1) op C2` → `x op (C1 op C2)`, for an associative `op`.
#[inline]
pub fn merge_constants(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let inner = combiner.opcode(node.left);
    let is_sum = node.opcode == Add && inner == Or && combiner.flags(node.left).contains(Flags::DISJOINT);
    if inner != node.opcode && !is_sum || !combiner.opcode(node.right).is_constant() {
        return None;
    }
    let [operand, first] = combiner.args(node.left);
    let merged = combiner.fold(node.opcode, node.ty, &[first, node.right], 0)?;
    let mut flags = node.flags & NO_WRAP & if is_sum { NO_WRAP } else { combiner.flags(node.left) };
    let signed = |value| combiner.signed_constant(value).map(i128::from);
    let exact = signed(first).zip(signed(node.right)).map(|(a, b)| if node.opcode == Mul { a * b } else { a + b });
    if exact.is_none() || exact != signed(merged) {
        flags -= Flags::NSW;
    }
    Some(combiner.arithmetic(node.opcode, &[operand, merged], flags))
}

/// `x + (0 - y)` → `x - y`; `(x - y) + y` → `x`; `(C1 - x) + C2` and `~x + C` → `C3 - x`.
pub fn add_of_difference(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if let Some((operand, addend)) = combiner.complemented(node.left).zip(node.constant) {
        let minuend = combiner.int(node.ty, addend.wrapping_sub(1));
        return Some(combiner.binary(Sub, minuend, operand));
    }
    node.either_order().into_iter().find_map(|(difference, other)| {
        let [minuend, subtrahend] = combiner.matches(difference, Sub)?;
        if subtrahend == other {
            return Some(minuend);
        }
        let is_negation = combiner.constant(minuend) == Some(0);
        let minuend = if is_negation { other } else { combiner.fold(Add, node.ty, &[minuend, other], 0)? };
        Some(combiner.binary(Sub, minuend, subtrahend))
    })
}

/// A value as `x * C`.
fn as_multiple(combiner: &Combiner<'_>, value: Value) -> Option<(Value, u64)> {
    let by_shift = || combiner.with_constant(value, Shl).filter(|&(_, by)| by < 64).map(|(it, by)| (it, 1 << by));
    combiner.with_constant(value, Mul).or_else(by_shift)
}

/// `x + x` → `x << 1`; `x * C1 + x * C2` → `x * (C1 + C2)`, if that needs no multiplication that was not there.
pub fn add_of_multiples(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.left == node.right && node.width() > 1 {
        return Some(combiner.binary_with(Shl, node.left, 1, node.flags));
    }
    let is_spare_product = |value| combiner.opcode(value) == Mul && combiner.has_one_use(value);
    if node.constant.is_some() || !is_spare_product(node.left) && !is_spare_product(node.right) {
        return None;
    }
    let [(left, first), (right, second)] =
        [node.left, node.right].map(|it| as_multiple(combiner, it).unwrap_or((it, 1)));
    (left == right).then(|| combiner.binary_with(Mul, left, first.wrapping_add(second), Flags::empty()))
}

/// `(x + C1) + (y + C2)` → `(x + y) + (C1 + C2)`
pub fn add_of_offsets(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (left, first) = combiner.with_constant(node.left, Add).filter(|_| combiner.has_one_use(node.left))?;
    let (right, second) = combiner.with_constant(node.right, Add).filter(|_| combiner.has_one_use(node.right))?;
    let flags = node.flags & combiner.flags(node.left) & combiner.flags(node.right) & Flags::NUW;
    let sum = combiner.arithmetic(Add, &[left, right], flags);
    Some(combiner.binary_with(Add, sum, first.wrapping_add(second), flags))
}

/// `x - C` → `x + -C`
pub fn sub_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let negated = node.constant?.wrapping_neg() & node.all_ones();
    let flags = if Some(negated) == node.constant { Flags::empty() } else { node.flags & Flags::NSW };
    Some(combiner.binary_with(Add, node.left, negated, flags))
}

/// `x - x`, `(x + y) - x`, `x - (x + y)`, `x - (x - y)` and `(x + y) - (x + z)` lose `x`.
pub fn sub_cancels(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.left == node.right {
        return Some(combiner.int(node.ty, 0));
    }
    if let Some([_, subtrahend]) = combiner.matches(node.right, Sub).filter(|&[minuend, _]| minuend == node.left) {
        return Some(subtrahend);
    }
    let (left, right) = (combiner.matches::<2>(node.left, Add), combiner.matches::<2>(node.right, Add));
    let without = |sum: Option<[Value; 2]>, term: Value| {
        sum.and_then(|[first, second]| if first == term { Some(second) } else { (second == term).then_some(first) })
    };
    if let Some(rest) = without(left, node.right) {
        return Some(rest);
    }
    if let Some(rest) = without(right, node.left) {
        return Some(combiner.negate(rest));
    }
    let (minuend, subtrahend) = left?.into_iter().find_map(|term| without(left, term).zip(without(right, term)))?;
    Some(combiner.binary(Sub, minuend, subtrahend))
}

/// `x - (0 - y)` → `x + y`; `0 - (x - y)` → `y - x`; `0 - zext b` → `sext b`.
pub fn sub_of_negation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if let Some(operand) = combiner.negated(node.right) {
        return Some(combiner.binary(Add, node.left, operand));
    }
    combiner.negated(node.inst)?;
    if let Some([minuend, subtrahend]) = combiner.matches_once(node.right, Sub) {
        return Some(combiner.binary(Sub, subtrahend, minuend));
    }
    [(ZExt, SExt), (SExt, ZExt)].into_iter().find_map(|(extension, opposite)| {
        boolean_under(combiner, node.right, extension).map(|boolean| combiner.cast(opposite, boolean, node.ty))
    })
}

/// `C1 - (x + C2)` → `C3 - x`; `C1 - (C2 - x)` → `x + C3`.
pub fn sub_from_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let minuend = combiner.constant(node.left)?;
    if let Some((operand, addend)) = combiner.with_constant(node.right, Add) {
        let minuend = combiner.int(node.ty, minuend.wrapping_sub(addend));
        return Some(combiner.binary(Sub, minuend, operand));
    }
    let [inner, operand] = combiner.matches(node.right, Sub)?;
    let addend = minuend.wrapping_sub(combiner.constant(inner)?);
    Some(combiner.binary_with(Add, operand, addend, Flags::empty()))
}

/// `x * 2^n` → `x << n`; `x * -1` → `0 - x`; `x * (1 << y)` → `x << y`.
pub fn mul_as_shift(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.constant == Some(node.all_ones()) {
        return Some(combiner.negate(node.left));
    }
    node.either_order().into_iter().find_map(|(operand, factor)| {
        let amount = logarithm(combiner, factor)?;
        let kept = if combiner.known.is_non_negative(factor) { NO_WRAP } else { Flags::NUW };
        Some(combiner.arithmetic(Shl, &[operand, amount], node.flags & kept))
    })
}

/// The exponent of a power of two that is written `C` or `1 << y`.
fn logarithm(combiner: &mut Combiner<'_>, value: Value) -> Option<Value> {
    if let Some(constant) = combiner.constant(value) {
        return constant.is_power_of_two().then(|| combiner.int(combiner.ty(value), constant.ilog2().into()));
    }
    combiner.matches(value, Shl).and_then(|[one, amount]| (combiner.constant(one) == Some(1)).then_some(amount))
}

/// `(x << C1) * C2` and `(0 - x) * C` → `x * C3`
pub fn mul_of_scaled(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let factor = node.constant?;
    let (operand, inner) = as_multiple(combiner, node.left).or(combiner.negated(node.left).map(|it| (it, u64::MAX)))?;
    let exact = i128::from(sign_extend(inner, node.width())) * i128::from(sign_extend(factor, node.width()));
    let is_small = inner <= node.all_ones() >> 1 && exact == sign_extend(exact as u64, node.width()).into();
    let flags = if is_small { node.flags & combiner.flags(node.left) & NO_WRAP } else { Flags::empty() };
    Some(combiner.binary_with(Mul, operand, inner.wrapping_mul(factor), flags))
}

/// `(x + C1) * C2` → `x * C2 + C3`, so that neighbours share the product. Not where that would lose an `nsw`, by
/// which a later pass could have moved the offset into the address.
pub fn scale_offset(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (operand, offset) = combiner.with_constant(node.left, Add).filter(|_| combiner.has_one_use(node.left))?;
    let (_, factor) = as_multiple(combiner, node.inst)?;
    let flags = node.flags & combiner.flags(node.left);
    (!flags.contains(Flags::NSW)).then(|| {
        let scaled = combiner.arithmetic(node.opcode, &[operand, node.right], flags & Flags::NUW);
        combiner.binary_with(Add, scaled, offset.wrapping_mul(factor), flags & Flags::NUW)
    })
}

/// The `i1` that `value` extends in that way.
pub fn boolean_under(combiner: &Combiner<'_>, value: Value, extension: Opcode) -> Option<Value> {
    combiner.matches(value, extension).map(|[source]| source).filter(|&it| combiner.ty(it).element() == Type::I1)
}

/// `x * zext b` → `b ? x : 0`
pub fn mul_by_boolean(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    node.either_order().into_iter().find_map(|(extended, other)| {
        let condition = boolean_under(combiner, extended, ZExt)?;
        let zero = combiner.int(node.ty, 0);
        Some(combiner.select(condition, other, zero))
    })
}

/// By a power of two, a shift or a mask; of a smaller number, nothing; of a quotient or a multiple, one step.
pub fn unsigned_division(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_quotient = node.opcode == UDiv;
    if combiner.bits(node.left).max() < combiner.bits(node.right).ones {
        return Some(if is_quotient { combiner.int(node.ty, 0) } else { node.left });
    }
    if let Some(amount) = logarithm(combiner, node.right) {
        if is_quotient {
            return Some(combiner.arithmetic(LShr, &[node.left, amount], node.flags));
        }
        let mask = combiner.binary_with(Add, node.right, u64::MAX, Flags::empty());
        return Some(combiner.binary(And, node.left, mask));
    }
    let divisor = node.constant.filter(|&divisor| divisor != 0)?;
    if let Some((operand, first)) = combiner.with_constant(node.left, UDiv).filter(|_| is_quotient) {
        let product = first.checked_mul(divisor).filter(|&product| product <= node.all_ones())?;
        return Some(combiner.binary_with(UDiv, operand, product, Flags::empty()));
    }
    let (operand, factor) =
        as_multiple(combiner, node.left).filter(|_| combiner.flags(node.left).contains(Flags::NUW))?;
    (factor % divisor == 0)
        .then(|| combiner.binary_with(Mul, operand, if is_quotient { factor / divisor } else { 0 }, Flags::NUW))
}

/// Unsigned where neither side is negative; an exact one by a power of two is a shift.
pub fn signed_division(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (dividend, is_quotient) = (combiner.bits(node.left), node.opcode == SDiv);
    if dividend.is_non_negative() && combiner.known.is_non_negative(node.right) {
        return Some(combiner.arithmetic(if is_quotient { UDiv } else { URem }, &[node.left, node.right], node.flags));
    }
    let divisor = combiner.signed_constant(node.right)?;
    let is_exact = node.flags.contains(Flags::EXACT) || dividend.trailing_zeros() >= divisor.trailing_zeros();
    if divisor != -1 && !(divisor > 0 && divisor.count_ones() == 1 && is_exact) {
        return None;
    }
    Some(match divisor {
        _ if !is_quotient => combiner.int(node.ty, 0),
        -1 => combiner.negate(node.left),
        _ => combiner.binary_with(AShr, node.left, divisor.ilog2().into(), Flags::EXACT),
    })
}

/// A minimum or maximum whose operands are known to be in order, or that repeats an inner one's operand.
pub fn decided_extreme(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let range = |value: Value| match (node.opcode, combiner.bits(value)) {
        (SMin | SMax, bits) => (i128::from(bits.signed_range().0), i128::from(bits.signed_range().1)),
        (_, bits) => (bits.ones.into(), bits.max().into()),
    };
    node.either_order().into_iter().find_map(|(first, second)| {
        if first == second || range(first).1 <= range(second).0 {
            return Some(if matches!(node.opcode, SMin | UMin) { first } else { second });
        }
        combiner.matches::<2>(first, node.opcode)?.contains(&second).then_some(first)
    })
}

/// `abs x` → `x` where it is not negative; `abs (0 - x)` → `abs x`.
pub fn abs(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if combiner.known.is_non_negative(node.left) || combiner.opcode(node.left) == Abs {
        return Some(node.left);
    }
    combiner.negated(node.left).map(|operand| combiner.repeat(node, &[operand]))
}

/// Records that an operation cannot wrap, which lets later passes take addresses apart.
#[inline]
pub fn infer_no_wrap(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (left, right) = (combiner.bits(node.left), combiner.bits(node.right));
    if node.flags.contains(NO_WRAP) || left.sign_bits() == 1 && !left.is_non_negative() {
        return None;
    }
    let (unsigned, signed) = match node.opcode {
        Add => (
            left.max().checked_add(right.max()).is_some_and(|sum| sum <= node.all_ones()),
            left.sign_bits() > 1 && right.sign_bits() > 1,
        ),
        Sub => (left.ones >= right.max(), left.is_non_negative() && right.is_non_negative()),
        Mul => (
            left.max().checked_mul(right.max()).is_some_and(|product| product <= node.all_ones()),
            left.sign_bits() + right.sign_bits() > node.width() + 1,
        ),
        Shl => (right.max() <= left.leading_zeros().into(), right.max() < left.sign_bits().into()),
        _ => return None,
    };
    let mut flags = node.flags;
    flags.set(Flags::NUW, unsigned || flags.contains(Flags::NUW));
    flags.set(Flags::NSW, signed || flags.contains(Flags::NSW));
    (flags != node.flags).then(|| {
        combiner.function.set_flags(node.inst, flags);
        node.inst
    })
}
