//! Merges two comparisons that an `and` or `or` joins.
//!
//! A comparison with a constant admits an interval of numbers that may wrap around. Two of them on one value
//! become a single comparison when their intersection or union is such an interval again.

use comber_core::Opcode::{self, *};
use comber_core::{Flags, IntPredicate, Type, Value, low_bits};

use super::{Combiner, Node};

#[inline]
pub fn merge(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.ty.element() != Type::I1 || node.opcode == Xor {
        return None;
    }
    on_same_values(combiner, node.opcode, node.left, node.right)
        .or_else(|| of_sign_or_zero_tests(combiner, node.opcode, node.left, node.right))
}

/// Reads nothing that the first comparison does not, so it also serves a `select` that hides the second's poison.
pub fn on_same_values(combiner: &mut Combiner<'_>, join: Opcode, first: Value, second: Value) -> Option<Value> {
    let opcode = combiner.opcode(first);
    if !matches!(opcode, ICmp | FCmp) || combiner.opcode(second) != opcode {
        return None;
    }
    let (first, second) = (Node::new(combiner, first), Node::new(combiner, second));
    if opcode == ICmp && first.constant.is_some() && second.constant.is_some() {
        return of_intervals(combiner, join, &first, &second);
    }
    if (first.left, first.right) != (second.left, second.right) {
        return None;
    }
    let joined = |a: u32, b: u32| if join == And { a & b } else { a | b };
    if opcode == FCmp {
        let predicate = joined(combiner.imm(first.inst), combiner.imm(second.inst));
        return Some(combiner.emit(FCmp, first.ty, &[first.left, first.right], predicate, Flags::empty()));
    }
    let [a, b] = [first.inst, second.inst].map(|compare| combiner.int_predicate(compare));
    if a.is_signed() != b.is_signed() && !a.is_equality() && !b.is_equality() {
        return None;
    }
    let outcomes = IntPredicate::from_imm(joined(a.with_sign(false).to_imm(), b.with_sign(false).to_imm()));
    if outcomes.is_equality() && outcomes.holds_if_equal() == outcomes.holds_if_less() {
        return Some(combiner.int(first.ty, outcomes.holds_if_equal().into()));
    }
    Some(combiner.icmp(outcomes.with_sign(a.is_signed() || b.is_signed()), first.left, first.right))
}

/// `a == 0 && b == 0` → `(a | b) == 0`; `a < 0 || b < 0` → `(a | b) < 0`; and their inverses.
fn of_sign_or_zero_tests(combiner: &mut Combiner<'_>, join: Opcode, first: Value, second: Value) -> Option<Value> {
    let ([left, bound], [right, other]) = (combiner.matches_once(first, ICmp)?, combiner.matches_once(second, ICmp)?);
    let predicate = combiner.int_predicate(first);
    let is_test = matches!(
        (join, predicate, combiner.signed_constant(bound)?),
        (And, IntPredicate::EQ, 0)
            | (Or, IntPredicate::NE, 0)
            | (Or, IntPredicate::SLT, 0)
            | (And, IntPredicate::SGT, -1)
    );
    (is_test && bound == other && predicate == combiner.int_predicate(second) && combiner.ty(left).is_int()).then(
        || {
            let either = combiner.binary(Or, left, right);
            combiner.icmp(predicate, either, bound)
        },
    )
}

/// `length` numbers from `start` on, modulo `modulus`.
#[derive(Clone, Copy)]
struct Interval {
    start: u128,
    length: u128,
    modulus: u128,
}

impl Interval {
    /// The numbers `x` for which `x + offset` satisfies the comparison with `bound`.
    fn admitted_by(predicate: IntPredicate, bound: u64, offset: u64, width: u32) -> Self {
        let modulus = 1 << width;
        let least = if predicate.is_signed() { modulus / 2 } else { 0 };
        let below = (u128::from(bound) + modulus - least) % modulus;
        let (start, length) = match (predicate.holds_if_less(), predicate.holds_if_greater()) {
            (false, false) => (below, 1),
            (true, true) => (below + 1, modulus - 1),
            (true, false) => (0, below + u128::from(predicate.holds_if_equal())),
            (false, true) => {
                let first = below + u128::from(!predicate.holds_if_equal());
                (first, modulus - first)
            }
        };
        Self { start: (least + start + modulus - u128::from(offset)) % modulus, length, modulus }
    }

    fn end(self) -> u128 {
        (self.start + self.length) % self.modulus
    }

    fn complement(self) -> Self {
        Self { start: self.end(), length: self.modulus - self.length, ..self }
    }

    /// `None` if it falls into two pieces.
    fn intersection(self, other: Self) -> Option<Self> {
        let from = (other.start + self.modulus - self.start) % self.modulus;
        let upper = (from + other.length).min(self.length).saturating_sub(from);
        let wrapped = (from + other.length).saturating_sub(self.modulus).min(self.length);
        match (upper, wrapped) {
            (length, 0) => Some(Self { start: other.start, length, ..self }),
            (0, length) => Some(Self { length, ..self }),
            _ => None,
        }
    }

    /// The comparison with a constant that admits exactly these numbers, if there is one.
    fn as_comparison(self) -> Option<(IntPredicate, u128)> {
        let least_signed = self.modulus / 2;
        Some(match (self.start, self.end()) {
            (start, _) if self.length == 1 => (IntPredicate::EQ, start),
            (_, end) if self.length == self.modulus - 1 => (IntPredicate::NE, end),
            (0, end) => (IntPredicate::ULT, end),
            (start, 0) => (IntPredicate::UGE, start),
            (start, end) if start == least_signed => (IntPredicate::SLT, end),
            (start, end) if end == least_signed => (IntPredicate::SGE, start),
            _ => return None,
        })
    }
}

fn of_intervals(combiner: &mut Combiner<'_>, join: Opcode, first: &Node, second: &Node) -> Option<Value> {
    let ty = combiner.ty(first.left);
    let width =
        Some(ty.element_bits()).filter(|&width| width <= 64 && ty.is_int() && ty == combiner.ty(second.left))?;
    let [(value, a), (other, b)] = [first, second].map(|compare| {
        let (value, offset) = combiner.with_constant(compare.left, Add).unwrap_or((compare.left, 0));
        let predicate = combiner.int_predicate(compare.inst);
        (value, Interval::admitted_by(predicate, compare.constant.unwrap_or(0), offset, width))
    });
    if value != other {
        return None;
    }
    let joined =
        if join == And { a.intersection(b)? } else { a.complement().intersection(b.complement())?.complement() };
    if joined.length % joined.modulus == 0 {
        return Some(combiner.int(first.ty, (joined.length != 0).into()));
    }
    if let Some((predicate, bound)) = joined.as_comparison() {
        return Some(combiner.icmp_with(predicate, value, bound as u64));
    }
    (combiner.has_one_use(first.inst) && combiner.has_one_use(second.inst)).then(|| {
        let from_start =
            combiner.binary_with(Add, value, (joined.start as u64).wrapping_neg() & low_bits(width), Flags::empty());
        combiner.icmp_with(IntPredicate::ULT, from_start, joined.length as u64)
    })
}
