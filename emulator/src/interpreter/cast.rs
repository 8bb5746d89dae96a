//! Conversions between integers, floats and pointers.

use comber_core::{AddressSpace, Flags, Opcode, Type};
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::datum::{Scalar, ones};
use super::evaluate::Operation;
use super::format::{Format, scale, split};
use super::integer::fits;
use super::memory::{SEGMENT_NULL, aperture};

impl Operation<'_> {
    /// Any cast but `Bitcast`, on one lane.
    pub fn cast(&self, from: Type, operand: &Scalar) -> Scalar {
        use Opcode::*;
        let (source_width, width) = (from.element_bits(), self.ty.element_bits());
        let is_negative = operand.bits.bit(source_width as usize - 1);
        let breaks_sign_promise = is_negative && self.flags.contains(Flags::NON_NEGATIVE);
        match self.opcode {
            Trunc => {
                let loses = |flag, signed| {
                    self.flags.contains(flag) && !fits(&operand.number(source_width, signed), width, signed)
                };
                operand.moved(|bits| bits & ones(width)).poison_if(loses(Flags::NUW, false) || loses(Flags::NSW, true))
            }
            ZExt => operand.clone().poison_if(breaks_sign_promise),
            SExt => operand.moved(|bits| Scalar::new(bits.clone()).number(source_width, true) & ones(width)),
            FpTrunc | FpExt => {
                let output = self.arithmetic(self.ty);
                self.arithmetic(from).convert(&[operand], output, &|[number, ..]| {
                    let mut result = output.rounded(number);
                    // These flags allow rounding twice, or not at all.
                    if self.flags.intersects(Flags::APPROXIMATE | Flags::CONTRACT)
                        && output.format.round(number) != number
                    {
                        result.open = ones(width);
                    }
                    result
                })
            }
            FpToUi | FpToSi => self.arithmetic(from).apply(&[operand], width, &|[number, ..]| {
                let number = whole_part(number).filter(|number| fits(number, width, self.opcode == FpToSi));
                number.map_or(Scalar::POISON, |number| Scalar::wrapped(number, width))
            }),
            UiToFp | SiToFp => {
                let result = nearest_float(operand.number(source_width, self.opcode == SiToFp), Format::of(self.ty));
                result.poison_if(self.opcode == UiToFp && breaks_sign_promise).depending_on([operand], width)
            }
            AddrSpaceCast => {
                let address = recast_address(operand.low_word(), from.address_space(), self.ty.address_space());
                Scalar::wrapped(address, width).depending_on([operand], width)
            }
            _ => operand.moved(|bits| bits & ones(width)),
        }
    }
}

/// `None` for an infinity or a NaN.
pub fn whole_part(number: f64) -> Option<IBig> {
    const DIGITS: i32 = f64::MANTISSA_DIGITS as i32;
    let (fraction, exponent) = split(number.trunc());
    let whole = || IBig::from(scale(fraction, DIGITS) as i64) << exponent as usize >> DIGITS as usize;
    number.is_finite().then(whole)
}

fn nearest_float(number: IBig, format: Format) -> Scalar {
    let sign = if number < IBig::ZERO { -1.0 } else { 1.0 };
    let magnitude: UBig = number.unsigned_abs();
    // Two bits more than the format keeps, the last of them sticky, round as the whole number does.
    let dropped = magnitude.bit_len().saturating_sub(format.fraction_bits as usize + 3);
    let is_sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = Scalar::new(magnitude >> dropped).low_word() | u64::from(is_sticky);
    format.encode(scale(sign * kept as f64, dropped as i32))
}

fn recast_address(address: u64, from: AddressSpace, to: AddressSpace) -> u64 {
    match (aperture(from), aperture(to)) {
        (Some(_), None) if address == SEGMENT_NULL => 0,
        (Some(base), None) => base + address,
        (None, Some(_)) if address == 0 => SEGMENT_NULL,
        _ => address,
    }
}
