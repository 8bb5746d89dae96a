//! Integer and pointer operations on zero-extended bits. The caller cuts the result to its width.

use crate::{IntPredicate, Opcode, low_bits, sign_extend};

pub(super) fn evaluate(opcode: Opcode, width: u32, imm: u32, args: &[u64]) -> Option<u64> {
    use Opcode::*;
    let (left, right) = (*args.first()?, args.get(1).copied().unwrap_or(0));
    let (signed_left, signed_right) = (sign_extend(left, width), sign_extend(right, width));
    let (least, greatest) = (sign_extend(1 << (width - 1), width), low_bits(width - 1) as i64);
    let shift = (right < width.into()).then_some(right as u32);
    let unused = 64 - width;
    Some(match opcode {
        Add => left.wrapping_add(right),
        Sub => left.wrapping_sub(right),
        Mul => left.wrapping_mul(right),
        UDiv => left.checked_div(right)?,
        URem => left.checked_rem(right)?,
        SDiv | SRem if signed_left == least && signed_right == -1 => return None,
        SDiv => signed_left.checked_div(signed_right)? as u64,
        SRem => signed_left.checked_rem(signed_right)? as u64,
        Shl => left << shift?,
        LShr => left >> shift?,
        AShr => (signed_left >> shift?) as u64,
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        SMin => signed_left.min(signed_right) as u64,
        SMax => signed_left.max(signed_right) as u64,
        UMin => left.min(right),
        UMax => left.max(right),
        UAddSat => left.saturating_add(right).min(low_bits(width)),
        USubSat => left.saturating_sub(right),
        SAddSat => signed_left.saturating_add(signed_right).clamp(least, greatest) as u64,
        SSubSat => signed_left.saturating_sub(signed_right).clamp(least, greatest) as u64,
        UMulHigh => ((u128::from(left) * u128::from(right)) >> width) as u64,
        SMulHigh => ((i128::from(signed_left) * i128::from(signed_right)) >> width) as u64,
        FunnelShl | FunnelShr => {
            let (joined, by) = (u128::from(left) << width | u128::from(right), (args[2] % u64::from(width)) as u32);
            (joined >> if opcode == FunnelShl { width - by } else { by }) as u64
        }
        Abs => signed_left.unsigned_abs(),
        Ctlz => (left.leading_zeros() - unused).into(),
        Cttz => left.trailing_zeros().min(width).into(),
        Ctpop => left.count_ones().into(),
        ByteSwap => left.swap_bytes() >> unused,
        BitReverse => left.reverse_bits() >> unused,
        Trunc | ZExt | PtrToInt | IntToPtr => left,
        SExt => signed_left as u64,
        ICmp => IntPredicate::from_imm(imm).evaluate(left, right, width).into(),
        Gep => left.wrapping_add(right.wrapping_mul(imm.into())),
        _ => return None,
    })
}
