//! Integer and bitwise formulas. With the clamp bit, those that can overflow saturate.

use comber_target_amdgpu::isa::{MachineInst, Op, OpFlags};

use super::formula::{Formula, binary, binary_in, flagged, ternary, unary};
use crate::bits::{field, low_bits, set_bits, sign_extend};
use crate::float::Lane;
use crate::program::Mnemonic;

/// A 16-bit or 32-bit integer, which 64 bits hold with room to overflow.
pub(super) trait Integer: Lane + Ord + Into<i64> {
    const LEAST: i64;
    const GREATEST: i64;
    const SHIFT_MASK: u32 = 8 * size_of::<Self>() as u32 - 1;

    #[inline]
    fn fit(value: i64, saturate: bool) -> Self {
        Self::from_lane(if saturate { value.clamp(Self::LEAST, Self::GREATEST) } else { value } as u64)
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            const LEAST: i64 = <$type>::MIN as i64;
            const GREATEST: i64 = <$type>::MAX as i64;
        }
    )*};
}

integers!(u16, i16, u32, i32);

pub(super) fn formula(inst: &MachineInst, mnemonic: Mnemonic, saturate: bool) -> Option<Formula> {
    let op = inst.op;
    if op.info().flags.contains(OpFlags::TRUTH_TABLE) {
        return Some(truth_table(inst.imm as u8));
    }
    let regular = match mnemonic.suffix {
        "b16" | "u16" => any_width::<u16>(mnemonic.stem, saturate),
        "i16" => any_width::<i16>(mnemonic.stem, saturate),
        "b32" | "u32" => any_width::<u32>(mnemonic.stem, saturate),
        "i32" => any_width::<i32>(mnemonic.stem, saturate),
        _ => None,
    };
    regular.or_else(|| bitwise(op)).or_else(|| with_carry(op, saturate)).or_else(|| multiplying(op, saturate))
}

fn any_width<T: Integer>(stem: &str, saturate: bool) -> Option<Formula> {
    Some(match stem {
        "add" | "add_nc" => binary(move |a: T, b: T| T::fit(a.into() + b.into(), saturate)),
        "sub" | "sub_nc" => binary(move |a: T, b: T| T::fit(a.into() - b.into(), saturate)),
        "subrev" | "subrev_nc" => binary(move |a: T, b: T| T::fit(b.into() - a.into(), saturate)),
        "mul_lo" => binary(|a: T, b: T| T::fit(a.into().wrapping_mul(b.into()), false)),
        "mad" | "mad_legacy" => multiply_add::<T, T>(saturate),
        "min" => binary(T::min),
        "max" => binary(T::max),
        "min3" => ternary(|a: T, b: T, c: T| a.min(b).min(c)),
        "max3" => ternary(|a: T, b: T, c: T| a.max(b).max(c)),
        "med3" => ternary(|a: T, b: T, c: T| a.min(b).max(a.max(b).min(c))),
        "minmax" => ternary(|a: T, b: T, c: T| a.min(b).max(c)),
        "maxmin" => ternary(|a: T, b: T, c: T| a.max(b).min(c)),
        "lshlrev" => binary(|shift: u32, value: T| T::from_lane(value.to_lane() << (shift & T::SHIFT_MASK))),
        "lshrrev" | "ashrrev" => binary(|shift: u32, value: T| T::fit(value.into() >> (shift & T::SHIFT_MASK), false)),
        "mov" | "swap" | "accvgpr_mov" | "accvgpr_read" | "accvgpr_write" => unary(|a: T| a),
        "not" => unary(|a: u64| T::from_lane(!a)),
        "and" => binary(|a: u64, b: u64| T::from_lane(a & b)),
        "or" => binary(|a: u64, b: u64| T::from_lane(a | b)),
        "xor" => binary(|a: u64, b: u64| T::from_lane(a ^ b)),
        "cndmask" => binary_in(|a: T, b: T, context| if context.flag { b } else { a }),
        _ => return None,
    })
}

fn multiply_add<Factor: Integer, Sum: Integer>(saturate: bool) -> Formula {
    ternary(move |a: Factor, b: Factor, c: Sum| Sum::fit(a.into() * b.into() + c.into(), saturate))
}

fn bitwise(op: Op) -> Option<Formula> {
    let position_or_none = |value: u32, position: u32| if value == 0 { u32::MAX } else { position };
    let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    Some(match op {
        Op::v_mov_b64 => unary(|a: u64| a),
        Op::v_lshl_add_u64 => ternary(|a: u64, shift: u32, c: u64| (a << (shift & 7)).wrapping_add(c)),
        // One step of a linear feedback shift register.
        Op::v_prng_b32 => unary(|a: u32| (a << 1) ^ (197 * (a >> 31))),
        Op::v_xnor_b32 => binary(|a: u32, b: u32| !(a ^ b)),
        Op::v_or3_b32 => ternary(|a: u32, b: u32, c: u32| a | b | c),
        Op::v_xor3_b32 => ternary(|a: u32, b: u32, c: u32| a ^ b ^ c),
        Op::v_and_or_b32 => ternary(|a: u32, b: u32, c: u32| a & b | c),
        Op::v_lshl_or_b32 => ternary(|a: u32, b: u32, c: u32| a.wrapping_shl(b) | c),
        Op::v_lshl_add_u32 => ternary(|a: u32, b: u32, c: u32| a.wrapping_shl(b).wrapping_add(c)),
        Op::v_add_lshl_u32 => ternary(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_shl(c)),
        Op::v_add3_u32 => ternary(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        Op::v_xad_u32 => ternary(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        Op::v_lshlrev_b64 => binary(|shift: u32, value: u64| value.wrapping_shl(shift)),
        Op::v_lshrrev_b64 => binary(|shift: u32, value: u64| value.wrapping_shr(shift)),
        Op::v_ashrrev_i64 => binary(|shift: u32, value: i64| value.wrapping_shr(shift)),
        Op::v_bfe_u32 => ternary(|value: u32, start: u32, width: u32| field(value, start & 31, width & 31)),
        Op::v_bfe_i32 => ternary(|value: i32, start: u32, width: u32| {
            sign_extend(value.wrapping_shr(start) as u64, width & 31) as i32
        }),
        Op::v_bfi_b32 => ternary(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        Op::v_bfm_b32 => binary(|width: u32, start: u32| (low_bits(width & 31) as u32).wrapping_shl(start)),
        Op::v_bfrev_b32 => unary(u32::reverse_bits),
        Op::v_alignbit_b32 => ternary(move |a, b, shift: u32| (joined(a, b) >> (shift & 31)) as u32),
        Op::v_alignbyte_b32 => ternary(move |a, b, shift: u32| (joined(a, b) >> (8 * (shift & 3))) as u32),
        Op::v_perm_b32 => ternary(move |a, b, selectors: u32| {
            u32::from_le_bytes(selectors.to_le_bytes().map(|selector| permuted_byte(joined(a, b), selector)))
        }),
        Op::v_ffbh_u32 => unary(move |a: u32| position_or_none(a, a.leading_zeros())),
        Op::v_ffbl_b32 => unary(move |a: u32| position_or_none(a, a.trailing_zeros())),
        Op::v_ffbh_i32 => unary(move |a: i32| {
            let unlike_sign = (a ^ a >> 31) as u32;
            position_or_none(unlike_sign, unlike_sign.leading_zeros())
        }),
        Op::v_bcnt_u32_b32 => binary(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        Op::v_mbcnt_lo_u32_b32 => count_lower_lanes(0),
        Op::v_mbcnt_hi_u32_b32 => count_lower_lanes(32),
        _ => return None,
    })
}

/// Bit `4a + 2b + c` of the table is the result for bits `a`, `b` and `c`.
fn truth_table(table: u8) -> Formula {
    ternary(move |a: u32, b: u32, c: u32| {
        let matching = |row: usize| {
            [c, b, a]
                .into_iter()
                .enumerate()
                .fold(u32::MAX, |all, (bit, source)| all & if row >> bit & 1 != 0 { source } else { !source })
        };
        set_bits(table.into()).map(matching).fold(0, |result, bits| result | bits)
    })
}

fn count_lower_lanes(first_lane: u32) -> Formula {
    binary_in(move |mask: u32, sum: u32, context| {
        (u64::from(mask) << first_lane & low_bits(context.lane)).count_ones().wrapping_add(sum)
    })
}

fn permuted_byte(bytes: u64, selector: u8) -> u8 {
    match selector {
        0..8 => (bytes >> (8 * selector)) as u8,
        // The sign of one of the four words.
        8..12 => ((bytes >> (16 * (selector - 8))) as i16 >> 15) as u8,
        12 => 0,
        13.. => 0xff,
    }
}

fn with_carry(op: Op, saturate: bool) -> Option<Formula> {
    let (a_sign, b_sign, carry_sign) = match op {
        Op::v_add_co_u32 => (1, 1, 0),
        Op::v_sub_co_u32 => (1, -1, 0),
        Op::v_subrev_co_u32 => (-1, 1, 0),
        Op::v_add_co_ci_u32 => (1, 1, 1),
        Op::v_sub_co_ci_u32 => (1, -1, -1),
        Op::v_subrev_co_ci_u32 => (-1, 1, -1),
        _ => return None,
    };
    Some(flagged(move |a: u32, b: u32, _: u32, context| {
        let sum = a_sign * i64::from(a) + b_sign * i64::from(b) + carry_sign * i64::from(context.flag);
        (u32::fit(sum, saturate), sum >> 32 != 0)
    }))
}

fn multiplying(op: Op, saturate: bool) -> Option<Formula> {
    let unsigned24 = |a: u64, b: u64| ((a & low_bits(24)) * (b & low_bits(24))) as i64;
    let signed24 = |a: u64, b: u64| sign_extend(a, 24) * sign_extend(b, 24);
    Some(match op {
        Op::v_mul_hi_u32 => binary(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        Op::v_mul_hi_i32 => binary(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        Op::v_mul_u32_u24 => binary(move |a, b| u32::fit(unsigned24(a, b), saturate)),
        Op::v_mul_i32_i24 => binary(move |a, b| i32::fit(signed24(a, b), saturate)),
        Op::v_mul_hi_u32_u24 => binary(move |a, b| (unsigned24(a, b) >> 32) as u32),
        Op::v_mul_hi_i32_i24 => binary(move |a, b| (signed24(a, b) >> 32) as i32),
        Op::v_mad_u32_u24 => ternary(move |a, b, c: u32| u32::fit(unsigned24(a, b) + i64::from(c), saturate)),
        Op::v_mad_i32_i24 => ternary(move |a, b, c: i32| i32::fit(signed24(a, b) + i64::from(c), saturate)),
        Op::v_mad_u32_u16 => multiply_add::<u16, u32>(saturate),
        Op::v_mad_i32_i16 => multiply_add::<i16, i32>(saturate),
        Op::v_mad_u64_u32 => flagged(move |a: u32, b: u32, c: u64, _| {
            let (sum, carry) = (u64::from(a) * u64::from(b)).overflowing_add(c);
            (if carry && saturate { u64::MAX } else { sum }, carry)
        }),
        Op::v_mad_i64_i32 => flagged(move |a: i32, b: i32, c: i64, _| {
            let product = i64::from(a) * i64::from(b);
            let sum = if saturate { product.saturating_add(c) } else { product.wrapping_add(c) };
            (sum, i128::from(product) + i128::from(c) < 0)
        }),
        _ => return None,
    })
}
