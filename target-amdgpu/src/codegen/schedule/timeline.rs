//! The issue slots of one block, and the free registers, over time.

/// One slot for each instruction that a wave could issue. Times go on from block to block.
#[derive(Default)]
pub struct Timeline {
    start: u32,
    /// Every slot from here on is free.
    pub end: u32,
    words: Vec<Word>,
    /// What starts in each slot.
    occupants: Vec<u32>,
}

/// A bit for each of 64 slots.
#[derive(Clone, Copy, Default)]
struct Word {
    busy: u64,
    starts: u64,
}

const WORD: usize = u64::BITS as usize;

impl Timeline {
    pub fn start_block(&mut self) {
        self.start = self.end;
        self.words.clear();
    }

    /// Puts `occupant` in the first free slot from `earliest` on, and gives its time. The rest of its `length`
    /// is kept free of later occupants, but may overlap earlier ones.
    #[inline]
    pub fn occupy(&mut self, earliest: u32, length: u32, occupant: usize) -> u32 {
        let earliest = (earliest - self.start) as usize;
        let (mut index, mut allowed) = (earliest / WORD, u64::MAX << (earliest % WORD));
        let bit = loop {
            if index >= self.words.len() {
                self.extend_to(index);
            }
            match allowed & !self.words[index].busy {
                0 => (index, allowed) = (index + 1, u64::MAX),
                free => break free.trailing_zeros(),
            }
        };
        let word = &mut self.words[index];
        word.starts |= 1 << bit;
        word.busy |= ((1 << length.min(u64::BITS - 1)) - 1) << bit;
        let slot = index * WORD + bit as usize;
        self.occupants[slot] = occupant as u32;
        let time = self.start + slot as u32;
        self.end = self.end.max(time + length);
        time
    }

    fn extend_to(&mut self, word: usize) {
        self.words.resize(word + 1, Word::default());
        self.occupants.resize(self.occupants.len().max((word + 1) * WORD), 0);
    }

    /// Visits the block's occupants in the order of time.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (word, occupants) in self.words.iter().zip(self.occupants.chunks_exact(WORD)) {
            let mut left = word.starts;
            while left != 0 {
                visit(occupants[left.trailing_zeros() as usize] as usize);
                left &= left - 1;
            }
        }
    }
}

/// The vector registers that hold nothing from some time on. A result takes the one freed last before it, which
/// leaves the others to instructions that move further up.
#[derive(Default)]
pub struct FreeRegisters {
    /// Those not yet used in the block. Negative while more are live than the limit allows.
    pub unused: i32,
    /// When each of the others was freed, in order.
    freed: Vec<u32>,
}

impl FreeRegisters {
    pub fn start_block(&mut self, unused: i32) {
        self.unused = unused;
        self.freed.clear();
    }

    /// From when on `count` registers are free, if they ever are.
    #[inline]
    pub fn time_for(&self, count: i32) -> Option<u32> {
        match usize::try_from(count - self.unused.max(0) - 1) {
            Ok(index) => self.freed.get(index).copied(),
            Err(_) => Some(0),
        }
    }

    #[inline]
    pub fn take(&mut self, time: u32) {
        match self.freed.iter().rposition(|&freed| freed <= time) {
            Some(index) => _ = self.freed.remove(index),
            None => self.unused -= 1,
        }
    }

    #[inline]
    pub fn release(&mut self, time: u32) {
        if self.unused < 0 {
            self.unused += 1;
        } else {
            let index = self.freed.iter().rposition(|&freed| freed <= time).map_or(0, |before| before + 1);
            self.freed.insert(index, time);
        }
    }
}
