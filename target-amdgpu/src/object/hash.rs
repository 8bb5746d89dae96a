//! The two tables through which a loader finds a dynamic symbol by its name.

use super::elf::Symbol;

const SYMBOLS_PER_BUCKET: usize = 4;
const BLOOM_BITS_PER_SYMBOL: usize = 12;
const BLOOM_SHIFT: u32 = 26;

fn gnu_hash(symbol: &Symbol<'_>) -> u32 {
    symbol.name_bytes().fold(5381, |hash: u32, byte| hash.wrapping_mul(33).wrapping_add(byte.into()))
}

fn sysv_hash(symbol: &Symbol<'_>) -> u32 {
    symbol.name_bytes().fold(0, |hash: u32, byte| {
        let hash = (hash << 4).wrapping_add(byte.into());
        (hash ^ (hash >> 24 & 0xf0)) & 0x0fff_ffff
    })
}

fn gnu_bucket_count(defined: usize) -> usize {
    (defined / SYMBOLS_PER_BUCKET).max(1)
}

/// Puts indices of `symbols` in the order that `.gnu.hash` needs: undefined ones first, the rest by bucket.
pub fn sort_for_gnu_table(order: &mut [usize], symbols: &[Symbol<'_>]) {
    let buckets = gnu_bucket_count(order.iter().filter(|&&index| symbols[index].place.is_some()).count());
    order.sort_by_cached_key(|&index| symbols[index].place.map(|_| gnu_hash(&symbols[index]) as usize % buckets));
}

/// `symbols` is the dynamic symbol table after its null entry, here and below.
pub fn gnu_table(symbols: &[Symbol<'_>]) -> Vec<u8> {
    let first = symbols.partition_point(|symbol| symbol.place.is_none());
    let hashes: Vec<u32> = symbols[first..].iter().map(gnu_hash).collect();
    let mut bloom = vec![0u64; (hashes.len() * BLOOM_BITS_PER_SYMBOL / u64::BITS as usize + 1).next_power_of_two()];
    let (bloom_words, bucket_count) = (bloom.len(), gnu_bucket_count(hashes.len()));
    let (mut buckets, mut chain) = (vec![0u32; bucket_count], hashes.clone());
    for (index, &hash) in hashes.iter().enumerate().rev() {
        bloom[(hash / u64::BITS) as usize % bloom_words] |=
            1 << (hash % u64::BITS) | 1 << ((hash >> BLOOM_SHIFT) % u64::BITS);
        let bucket = &mut buckets[hash as usize % bucket_count];
        let ends_chain = *bucket == 0;
        chain[index] = hash & !1 | u32::from(ends_chain);
        *bucket = (1 + first + index) as u32;
    }
    let header = [bucket_count as u32, 1 + first as u32, bloom_words as u32, BLOOM_SHIFT];
    let bloom = bloom.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    header.into_iter().chain(bloom).chain(buckets).chain(chain).flat_map(u32::to_le_bytes).collect()
}

pub fn sysv_table(symbols: &[Symbol<'_>]) -> Vec<u8> {
    let count = symbols.len() + 1;
    let (mut buckets, mut chain) = (vec![0u32; count], vec![0u32; count]);
    for (symbol, index) in symbols.iter().zip(1..) {
        chain[index as usize] = std::mem::replace(&mut buckets[sysv_hash(symbol) as usize % count], index);
    }
    [count as u32; 2].into_iter().chain(buckets).chain(chain).flat_map(u32::to_le_bytes).collect()
}
