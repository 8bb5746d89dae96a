//! Bit fields and lane masks.

/// A mask of the lowest `count` bits; all 64 if `count` is more.
#[inline]
pub(crate) const fn low_bits(count: u32) -> u64 {
    if count >= u64::BITS { u64::MAX } else { (1 << count) - 1 }
}

/// The `width` bits of `word` from bit `start` up.
#[inline]
pub(crate) const fn field(word: u32, start: u32, width: u32) -> u32 {
    word >> start & low_bits(width) as u32
}

/// The lowest `width` bits of `value` as a signed number. A width of zero gives zero.
#[inline]
pub(crate) const fn sign_extend(value: u64, width: u32) -> i64 {
    match width {
        0 => 0,
        64.. => value as i64,
        _ => (value << (64 - width)) as i64 >> (64 - width),
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        position
    })
}
