//! `memcpy`, `memmove` and `memset`: straight-line code for a small constant size, otherwise a loop over the widest
//! unit that the alignment allows, and then the bytes that are left.

use comber_core::{Access, AddressSpace, Flags, IntPredicate, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::memory::{piece_type, pieces, widest_piece};
use super::{Emitter, Lowering};
use crate::legalize::emit::Field;

/// What one vector memory instruction can move.
const MAX_UNIT: u32 = 16;
/// A transfer of up to this many units has no loop.
const MAX_INLINE_UNITS: u64 = 32;
/// How many pieces are loaded before any is stored: enough to overlap their latencies, in few registers.
const BATCH: usize = 8;

#[derive(Clone, Copy)]
enum Source {
    Memory(Value, Access),
    /// A dword of four equal bytes.
    Fill(Value),
}

#[derive(Clone, Copy)]
struct Transfer {
    destination: Value,
    source: Source,
    access: Access,
    unit: u32,
    /// The last bytes go first.
    is_backward: bool,
}

impl Lowering<'_> {
    pub(super) fn lower_transfer(&mut self, inst: Value) -> Result<()> {
        let ([to, from, length], opcode) = (self.source.args(inst), self.source.opcode(inst));
        let (destination, access) = (self.writable_address(to)?, self.source.access(inst));
        let mut unit = self.out.transfer_unit(destination, access);
        let source = if opcode == Opcode::MemSet {
            let byte = Field { value: self.value(from), bits: 8 };
            Source::Fill(self.out.pack(&[byte; 4])[0])
        } else {
            let address = self.address(from)?;
            unit = unit.min(self.out.transfer_unit(address, access));
            // A move writes what it reads, so it is never taken as unclobbered.
            Source::Memory(address, if opcode == Opcode::MemCopy { self.read_access(inst, from) } else { access })
        };
        let length = self.scalar(length);
        let length = self.out.resize(length, Type::I64, false).value();
        let is_short = self.out.fits_unsigned(length) || self.out.ty(destination).bits() == 32;
        let length = if is_short { self.out.low(length) } else { length };
        let transfer = Transfer { destination, source, access, unit, is_backward: false };
        match source {
            Source::Memory(address, _) if opcode == Opcode::MemMove => self.out.move_bytes(transfer, address, length),
            _ => self.out.transfer_bytes(transfer, length),
        }
        Ok(())
    }
}

impl Emitter<'_> {
    /// Copies between places that do not overlap.
    pub(super) fn copy_bytes(&mut self, destination: Value, source: Value, bytes: u32, access: Access) {
        let unit = self.transfer_unit(destination, access).min(self.transfer_unit(source, access));
        let (source, length) = (Source::Memory(source, access), self.word(bytes));
        self.transfer_bytes(Transfer { destination, source, access, unit, is_backward: false }, length);
    }

    fn transfer_unit(&self, address: Value, access: Access) -> u32 {
        widest_piece(self.ty(address).address_space(), access.align).min(MAX_UNIT)
    }

    fn move_bytes(&mut self, transfer: Transfer, source: Value, length: Value) {
        let spaces = [source, transfer.destination].map(|address| self.ty(address).address_space());
        let is_segment = |space: &AddressSpace| space.pointer_bits() == 32;
        let are_apart =
            spaces[0] != spaces[1] && !spaces.contains(&AddressSpace::FLAT) && spaces.iter().any(is_segment);
        let is_one_batch =
            |bytes| u32::try_from(bytes).is_ok_and(|bytes| pieces(bytes, transfer.unit).nth(BATCH).is_none());
        if are_apart || self.constant(length).is_some_and(is_one_batch) {
            return self.transfer_bytes(transfer, length);
        }
        let common = if spaces[0] == spaces[1] { spaces[0] } else { AddressSpace::FLAT };
        let [source, destination] = [source, transfer.destination].map(|it| self.cast_address_space(it, common, false));
        let goes_up = self.icmp(IntPredicate::ULT, source, destination);
        let goes_down = self.not(goes_up);
        for (condition, is_backward) in [(goes_up, true), (goes_down, false)] {
            self.only_if(condition, &[], |b| {
                b.transfer_bytes(Transfer { is_backward, ..transfer }, length);
                &[]
            });
        }
    }

    fn transfer_bytes(&mut self, transfer: Transfer, length: Value) {
        let (zero, unit) = (self.bits(self.ty(length), 0), u64::from(transfer.unit));
        let fixed = self.constant(length);
        if let Some(bytes) = fixed.filter(|&bytes| bytes <= MAX_INLINE_UNITS * unit) {
            return self.transfer_inline(transfer, zero, bytes as u32);
        }
        let whole = self.and(length, unit.wrapping_neg());
        let rest = |b: &mut Self| match fixed {
            Some(bytes) => b.transfer_inline(transfer, whole, (bytes % unit) as u32),
            None => b.transfer_loop(Transfer { unit: 1, ..transfer }, whole, length),
        };
        if transfer.is_backward {
            rest(self);
        }
        self.transfer_loop(transfer, zero, whole);
        if !transfer.is_backward {
            rest(self);
        }
    }

    /// Transfers the units from offset `start` to `end`.
    fn transfer_loop(&mut self, transfer: Transfer, start: Value, end: Value) {
        let has_work = self.icmp(IntPredicate::NE, start, end);
        let (first, last) = if transfer.is_backward { (end, start) } else { (start, end) };
        self.only_if(has_work, &[], |b| {
            b.repeat(&[first], |b, state| {
                let next =
                    b.binary(if transfer.is_backward { Opcode::Sub } else { Opcode::Add }, state[0], transfer.unit);
                b.transfer_inline(transfer, if transfer.is_backward { next } else { state[0] }, transfer.unit);
                (b.one(next), b.icmp(IntPredicate::NE, next, last))
            });
            &[]
        });
    }

    /// Transfers `bytes` bytes at the offset `start`, which is a multiple of the unit.
    fn transfer_inline(&mut self, transfer: Transfer, start: Value, bytes: u32) {
        let step = self.constant(start).unwrap_or(transfer.unit.into());
        let place = |b: &mut Self, base: Value, offset: u32, access: Access| {
            let index_type = b.ty(base).address_space().index_type();
            let start = if index_type == Type::I32 { b.low(start) } else { b.extend(start, index_type, false) };
            let address = b.address(base, start, 1, Flags::empty());
            (b.within(address, offset.into()), access.at_offset(step).at_offset(offset.into()))
        };
        let mut pieces: SmallVec<[(u32, u32); BATCH]> = pieces(bytes, transfer.unit).collect();
        if transfer.is_backward {
            pieces.reverse();
        }
        for batch in pieces.chunks(BATCH) {
            let values = self.list(batch.len(), |b, index| match (transfer.source, batch[index]) {
                (Source::Memory(base, access), (offset, size)) => {
                    let (address, access) = place(b, base, offset, access);
                    b.load(piece_type(size), address, access)
                }
                (Source::Fill(word), (_, size @ ..4)) => b.cast(Opcode::Trunc, word, piece_type(size)),
                (Source::Fill(word), (_, size)) => b.build(&[word; MAX_UNIT as usize / 4][..size as usize / 4]),
            });
            for (&(offset, _), &value) in batch.iter().zip(values) {
                let (address, access) = place(self, transfer.destination, offset, transfer.access);
                self.store(address, value, access);
            }
        }
    }
}
