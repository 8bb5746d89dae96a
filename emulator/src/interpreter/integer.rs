//! Integer arithmetic at any width: each operation is done on unbounded numbers, then wrapped or found to overflow.

use comber_core::{Flags, IntPredicate, Opcode};
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::datum::{Scalar, ones};
use super::undefined;
use crate::Fault;

pub fn fits(number: &IBig, width: u32, signed: bool) -> bool {
    if signed {
        let high = number >> (width as usize - 1);
        high == IBig::ZERO || high == IBig::NEG_ONE
    } else {
        number >> width as usize == IBig::ZERO
    }
}

/// The nearest number that the width holds.
pub fn saturated(number: IBig, width: u32, signed: bool) -> Scalar {
    let greatest = IBig::from(ones(width - u32::from(signed)));
    let least = if signed { -&greatest - IBig::ONE } else { IBig::ZERO };
    Scalar::wrapped(number.clamp(least, greatest), width)
}

/// The unbounded result of `Add`, `Sub`, `Mul`, or `Shl` by less than the width.
pub fn unbounded(opcode: Opcode, [left, right]: [&Scalar; 2], width: u32, signed: bool) -> IBig {
    let first = left.number(width, signed);
    match opcode {
        Opcode::Add => first + right.number(width, signed),
        Opcode::Sub => first - right.number(width, signed),
        Opcode::Mul => first * right.number(width, signed),
        _ => first << right.low_word() as usize,
    }
}

pub fn arithmetic(opcode: Opcode, flags: Flags, width: u32, operands: &[&Scalar]) -> Result<Scalar, Fault> {
    use Opcode::*;
    let result = match (opcode, operands) {
        (And | Or | Xor, &[left, right]) => return Ok(bitwise(opcode, flags, left, right)),
        (Shl | LShr | AShr, &[value, amount]) => return Ok(shift(opcode, flags, width, value, amount)),
        (UDiv | SDiv | URem | SRem, &[left, right]) => divide(opcode, flags, width, left, right)?,
        (_, &[operand]) => unary(opcode, flags, width, operand),
        (_, &[left, right]) => binary(opcode, flags, width, [left, right]),
        _ => {
            let joined = &operands[0].bits << width as usize | &operands[1].bits;
            let amount = (&operands[2].bits % width) as usize;
            Scalar::wrapped(joined >> if opcode == FunnelShr { amount } else { width as usize - amount }, width)
        }
    };
    Ok(result.depending_on(operands.iter().copied(), width))
}

fn overflows(opcode: Opcode, flags: Flags, width: u32, operands: [&Scalar; 2]) -> bool {
    [(Flags::NUW, false), (Flags::NSW, true)]
        .into_iter()
        .any(|(flag, signed)| flags.contains(flag) && !fits(&unbounded(opcode, operands, width, signed), width, signed))
}

fn binary(opcode: Opcode, flags: Flags, width: u32, operands: [&Scalar; 2]) -> Scalar {
    use Opcode::*;
    let signed = matches!(opcode, SMin | SMax | SAddSat | SSubSat | SMulHigh);
    let exact = |opcode| unbounded(opcode, operands, width, signed);
    let number = |index: usize| operands[index].number(width, signed);
    match opcode {
        SMin | UMin => Scalar::wrapped(number(0).min(number(1)), width),
        SMax | UMax => Scalar::wrapped(number(0).max(number(1)), width),
        UAddSat | SAddSat => saturated(exact(Add), width, signed),
        USubSat | SSubSat => saturated(exact(Sub), width, signed),
        UMulHigh | SMulHigh => Scalar::wrapped(exact(Mul) >> width as usize, width),
        _ => Scalar::wrapped(exact(opcode), width).poison_if(overflows(opcode, flags, width, operands)),
    }
}

fn unary(opcode: Opcode, flags: Flags, width: u32, operand: &Scalar) -> Scalar {
    let (bits, size) = (&operand.bits, width as usize);
    let reversed = |step: usize| {
        (0..size).step_by(step).fold(UBig::ZERO, |reversed, at| reversed << step | (bits >> at & ones(step as u32)))
    };
    let (result, is_edge) = match opcode {
        Opcode::Abs => (operand.number(width, true).unsigned_abs(), bits.trailing_zeros() == Some(size - 1)),
        Opcode::Ctlz => ((size - bits.bit_len()).into(), bits.is_zero()),
        Opcode::Cttz => (bits.trailing_zeros().unwrap_or(size).into(), bits.is_zero()),
        Opcode::Ctpop => (bits.count_ones().into(), false),
        Opcode::ByteSwap => (reversed(8), false),
        _ => (reversed(1), false),
    };
    Scalar::new(result).poison_if(is_edge && flags.contains(Flags::EDGE_IS_POISON))
}

pub fn bitwise(opcode: Opcode, flags: Flags, left: &Scalar, right: &Scalar) -> Scalar {
    let open = &left.open | &right.open;
    let known_ones = |scalar: &Scalar| (&scalar.bits | &scalar.open) ^ &scalar.open;
    let (bits, open) = match opcode {
        Opcode::And => (&left.bits & &right.bits, open & (&left.bits | &left.open) & (&right.bits | &right.open)),
        Opcode::Or => (&left.bits | &right.bits, &open ^ (&open & (known_ones(left) | known_ones(right)))),
        _ => (&left.bits ^ &right.bits, open),
    };
    let overlaps = opcode == Opcode::Or && flags.contains(Flags::DISJOINT) && !(&left.bits & &right.bits).is_zero();
    Scalar { bits, open, is_poison: left.is_poison || right.is_poison || overlaps }
}

fn shift(opcode: Opcode, flags: Flags, width: u32, value: &Scalar, amount: &Scalar) -> Scalar {
    if amount.bits >= UBig::from(width) {
        return Scalar::POISON;
    }
    let count = amount.low_word() as usize;
    let result = if opcode == Opcode::Shl {
        value.moved(|bits| bits << count & ones(width)).poison_if(overflows(opcode, flags, width, [value, amount]))
    } else {
        let loses_bits = value.bits.trailing_zeros().is_some_and(|zeros| zeros < count);
        let shifted =
            |bits: &UBig| Scalar::new(bits.clone()).number(width, opcode == Opcode::AShr) >> count & ones(width);
        value.moved(shifted).poison_if(loses_bits && flags.contains(Flags::EXACT))
    };
    result.depending_on([amount], width)
}

fn divide(opcode: Opcode, flags: Flags, width: u32, left: &Scalar, right: &Scalar) -> Result<Scalar, Fault> {
    if right.is_poison || right.bits.is_zero() {
        return Err(undefined(format!("a division by {right:?}")));
    }
    let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    let (dividend, divisor) = (left.number(width, signed), right.number(width, signed));
    let quotient = &dividend / &divisor;
    if !fits(&quotient, width, signed) || left.is_poison && divisor == IBig::NEG_ONE {
        return Err(undefined("a signed division overflows"));
    }
    let remainder = dividend - &quotient * divisor;
    Ok(match opcode {
        Opcode::URem | Opcode::SRem => Scalar::wrapped(remainder, width),
        _ => Scalar::wrapped(quotient, width).poison_if(flags.contains(Flags::EXACT) && remainder != IBig::ZERO),
    })
}

pub fn compare(predicate: IntPredicate, flags: Flags, width: u32, left: &Scalar, right: &Scalar) -> Scalar {
    let holds = match left.number(width, predicate.is_signed()).cmp(&right.number(width, predicate.is_signed())) {
        std::cmp::Ordering::Less => predicate.holds_if_less(),
        std::cmp::Ordering::Equal => predicate.holds_if_equal(),
        std::cmp::Ordering::Greater => predicate.holds_if_greater(),
    };
    let signs_differ = left.bits.bit(width as usize - 1) != right.bits.bit(width as usize - 1);
    Scalar::new(holds).poison_if(signs_differ && flags.contains(Flags::SAME_SIGN)).depending_on([left, right], 1)
}
