//! Bit fields in dwords: reading one out, and packing several together.
//!
//! Packing traces each field back to the dword that it was shifted out of. Fields that only moved together are thus
//! never taken apart, and bytes that need masks are gathered with `v_perm_b32`.

use comber_core::{Flags, Intrinsic, Opcode, Type, Value, low_bits};
use smallvec::SmallVec;

use super::Emitter;

/// The `v_perm_b32` selector that gives a zero byte. Selectors 0 to 3 take from its second operand, 4 to 7 its first.
const ZERO_BYTE: u8 = 0x0c;

/// The low `bits` bits of an `i32`.
#[derive(Clone, Copy)]
pub struct Field {
    pub value: Value,
    pub bits: u32,
}

/// A run of bits that moves from one place in `source` to another in the result.
#[derive(Clone, Copy)]
struct Move {
    source: Value,
    from: u32,
    to: u32,
    bits: u32,
}

impl Move {
    fn mask(self) -> u64 {
        low_bits(self.bits) << self.to
    }
}

impl<'a> Emitter<'a> {
    /// A dword whose low `bits` bits are those at `offset` in `words`.
    pub fn bit_field(&mut self, words: &[Value], offset: u32, bits: u32) -> Value {
        let (index, shift) = (offset as usize / 32, offset % 32);
        match shift {
            0 => words[index],
            _ if shift + bits > 32 => self.funnel(words[index + 1], words[index], shift),
            _ if self.function.is_undefined(words[index]) => words[index],
            _ => self.lshr(words[index], shift),
        }
    }

    /// The dwords of the `bits` bits at `offset` in `words`.
    pub fn bit_range(&mut self, words: &[Value], offset: u32, bits: u32) -> &'a [Value] {
        self.list(bits.div_ceil(32) as usize, |b, index| {
            let start = 32 * index as u32;
            b.bit_field(words, offset + start, (bits - start).min(32))
        })
    }

    /// The fields one after another, lowest first. What follows the last one is unspecified.
    pub fn pack(&mut self, fields: &[Field]) -> &'a [Value] {
        let total: u32 = fields.iter().map(|field| field.bits).sum();
        let (mut next, mut taken) = (0, 0);
        self.list(total.div_ceil(32) as usize, |b, _| {
            let mut moves = SmallVec::<[Move; 4]>::new();
            let mut to = 0;
            while let Some(field) = fields.get(next).filter(|_| to < 32) {
                let bits = (field.bits - taken).min(32 - to);
                if !b.function.is_undefined(field.value) {
                    let traced = b.trace(Move { source: field.value, from: taken, to, bits });
                    match moves.last_mut() {
                        Some(last) if continues(*last, traced) => last.bits += bits,
                        _ => moves.push(traced),
                    }
                }
                to += bits;
                (next, taken) = if taken + bits == field.bits { (next + 1, 0) } else { (next, taken + bits) };
            }
            b.gather(&moves)
        })
    }

    /// The same bits, taken from before a shift or mask that they went through.
    fn trace(&mut self, mut moved: Move) -> Move {
        if moved.bits == 32 {
            return moved;
        }
        let wanted = low_bits(moved.bits) << moved.from;
        let stripped = self.strip(moved.source, wanted);
        moved.source = stripped;
        if let Some((whole, shift)) = self.with_constant(stripped, Opcode::LShr)
            && moved.from + moved.bits + shift as u32 <= 32
        {
            (moved.source, moved.from) = (whole, moved.from + shift as u32);
        }
        moved
    }

    fn gather(&mut self, moves: &[Move]) -> Value {
        if moves.is_empty() {
            return self.undefined(Type::I32);
        }
        let defined = moves.iter().fold(0, |mask, moved| mask | moved.mask());
        let needs_mask =
            |b: &Self, moved: &Move| (b.max(moved.source) << moved.to >> moved.from) & defined & !moved.mask() != 0;
        let mut fixed = 0;
        let mut variable = SmallVec::<[Move; 4]>::new();
        for &moved in moves {
            match self.constant(moved.source) {
                Some(bits) => fixed |= bits >> moved.from << moved.to & moved.mask(),
                None => variable.push(moved),
            }
        }
        let in_bytes = variable.iter().all(|moved| (moved.from | moved.to | moved.bits) % 8 == 0);
        if in_bytes && variable.len() > 1 && variable.iter().any(|it| it.from > it.to || needs_mask(self, it)) {
            let permuted = self.permute(&variable);
            return self.or(permuted, fixed);
        }
        let mut packed = self.word(0);
        for moved in &variable {
            let mut placed = match moved.to.checked_sub(moved.from) {
                Some(up) => self.shl(moved.source, up),
                None => self.lshr(moved.source, moved.from - moved.to),
            };
            if needs_mask(self, moved) {
                placed = self.and(placed, moved.mask());
            }
            let flags = if self.max(packed) & self.max(placed) == 0 { Flags::DISJOINT } else { Flags::empty() };
            packed = self.flagged(Opcode::Or, packed, placed, flags);
        }
        self.or(packed, fixed)
    }

    /// Gathers whole bytes with one permute for each source after the first. Other bytes are zero.
    fn permute(&mut self, moves: &[Move]) -> Value {
        let mut sources = SmallVec::<[Value; 4]>::new();
        for moved in moves {
            if !sources.contains(&moved.source) {
                sources.push(moved.source);
            }
        }
        let choose = |selectors: &mut [u8; 4], source: Value, first_selector: u32| {
            for moved in moves.iter().filter(|moved| moved.source == source) {
                for byte in 0..moved.bits / 8 {
                    selectors[(moved.to / 8 + byte) as usize] = (first_selector + moved.from / 8 + byte) as u8;
                }
            }
        };
        let mut selectors = [ZERO_BYTE; 4];
        let mut gathered = sources[0];
        choose(&mut selectors, gathered, 0);
        for &source in &sources[usize::from(sources.len() > 1)..] {
            choose(&mut selectors, source, 4);
            let selector = self.word(u32::from_le_bytes(selectors));
            gathered = self.intrinsic(Intrinsic::Perm, Type::I32, &[source, gathered, selector]);
            selectors = std::array::from_fn(|byte| if selectors[byte] == ZERO_BYTE { ZERO_BYTE } else { byte as u8 });
        }
        gathered
    }
}

/// Whether `next` moves bits of the same source by the same distance, right after those of `last`.
fn continues(last: Move, next: Move) -> bool {
    last.source == next.source && last.from + last.bits == next.from && last.to + last.bits == next.to
}
