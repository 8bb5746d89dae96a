//! From rows to their mnemonics, and back.

use super::{NAMES, Op};
use crate::target::Generation;

/// More than twice the number of spellings.
const BUCKETS: usize = 1 << 13;

struct Index {
    /// Where each row's line of `NAMES` starts.
    starts: [u32; Op::COUNT + 1],
    /// Each spelling's row, at its hash or in the next free bucket.
    rows: [Option<Op>; BUCKETS],
}

const fn hash_step(hash: usize, letter: u8) -> usize {
    (hash * 131 + letter as usize) % BUCKETS
}

static INDEX: Index = {
    let mut index = Index { starts: [0; Op::COUNT + 1], rows: [None; BUCKETS] };
    let (mut letters, mut row, mut hash, mut is_empty) = (NAMES.as_bytes(), 0, 0, true);
    while let [letter, rest @ ..] = letters {
        letters = rest;
        if !matches!(letter, b',' | b'\n') {
            (hash, is_empty) = (hash_step(hash, *letter), false);
        } else if !is_empty {
            while index.rows[hash].is_some() {
                hash = (hash + 1) % BUCKETS;
            }
            index.rows[hash] = Some(Op::ALL[row]);
            (hash, is_empty) = (0, true);
        }
        if *letter == b'\n' {
            row += 1;
            index.starts[row] = (NAMES.len() - rest.len()) as u32;
        }
    }
    index
};

impl Op {
    /// The name of the variant.
    pub fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub fn mnemonic(self, generation: Generation) -> &'static str {
        self.spellings(generation).last().unwrap_or_default()
    }

    /// The instruction of this generation that `mnemonic` names, by its own spelling or an earlier one.
    pub fn by_mnemonic(mnemonic: &str, generation: Generation) -> Option<Op> {
        let hash = mnemonic.bytes().fold(0, hash_step);
        let mut candidates = (hash..).map_while(|bucket| INDEX.rows[bucket % BUCKETS]);
        candidates.find(|op| op.opcode(generation).is_some() && op.spellings(generation).any(|name| name == mnemonic))
    }

    /// The variant's name, then the mnemonics that the generation's family has had up to it.
    fn spellings(self, generation: Generation) -> impl Iterator<Item = &'static str> {
        let first = if generation.is_gcn() { Generation::Gfx9 } else { Generation::Gfx10 };
        let own = self.names().skip(1).take(generation as usize + 1).skip(first as usize);
        self.names().take(1).chain(own.filter(|name| !name.is_empty()))
    }

    fn names(self) -> std::str::Split<'static, char> {
        NAMES[INDEX.starts[self as usize] as usize..INDEX.starts[self as usize + 1] as usize - 1].split(',')
    }
}
