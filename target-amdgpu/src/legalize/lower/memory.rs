//! Loads, stores and allocas. A value that is no legal scalar moves as dwords, in the widest pieces that its alignment
//! allows.

use std::ops::Range;

use comber_core::{Access, AccessFlags, AddressSpace, Opcode, Ordering, Result, Type, Value};
use smallvec::SmallVec;

use super::layout::resting_parts;
use super::{Emitter, Lowering, Op, Parts};
use crate::legalize::emit::Field;

const MAX_PIECE_BYTES: u32 = 64;

/// The most bytes that one access may move.
pub fn widest_piece(space: AddressSpace, align: u32) -> u32 {
    let needs_alignment = !matches!(space, AddressSpace::GLOBAL | AddressSpace::CONSTANT);
    if needs_alignment && align < 4 { align } else { MAX_PIECE_BYTES }
}

/// The offset and size of each piece: whole dwords, then a short, then a byte.
pub fn pieces(bytes: u32, widest: u32) -> impl Iterator<Item = (u32, u32)> {
    let at = move |offset: u32| {
        let rest = (bytes - offset).min(widest);
        (rest != 0).then(|| (offset, if rest >= 4 { rest & !3 } else { rest.min(2) }))
    };
    std::iter::successors(at(0), move |&(offset, size)| at(offset + size))
}

/// The legal type that moves a piece.
pub fn piece_type(bytes: u32) -> Type {
    if bytes > 4 { Type::I32.vector(bytes / 4) } else { Type::int(8 * bytes) }
}

/// Whether a scalar or vector can be accessed as its only part.
fn moves_as_itself(ty: Type, space: AddressSpace, access: Access) -> bool {
    resting_parts(ty) == (ty.element(), 1) && ty.bits() >= 16 && ty.bytes() <= widest_piece(space, access.align)
}

fn parse_word(text: &str) -> Option<u32> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_alloca(&mut self, inst: Value) -> Result<()> {
        let (op, size) = (self.op(inst), self.word(self.source.operand(inst, 0)));
        let space = op.ty.address_space();
        if !matches!(space, AddressSpace::PRIVATE | AddressSpace::FLAT) {
            return Err(self.unsupported(format_args!("alloca in address space {}", space.0)));
        }
        let slot = self.out.append(op.with_type(Type::pointer(AddressSpace::PRIVATE)), &[size]);
        let pointer = self.out.cast_address_space(slot, space, false);
        self.define_one(inst, pointer);
        Ok(())
    }

    /// Turns a 32-bit constant pointer into a 64-bit one, and leaves any other as it is.
    pub(super) fn widen_pointer(&mut self, pointer: Value) -> Value {
        if self.out.ty(pointer).address_space() != AddressSpace::CONSTANT_32 {
            return pointer;
        }
        let attributes = &self.context.globals.declaration_of(self.source).attributes;
        let high = attributes.target_attribute("amdgpu-32bit-address-high-bits").and_then(parse_word);
        let (low, high) = (self.out.cast(Opcode::PtrToInt, pointer, Type::I32), self.out.word(high.unwrap_or(0)));
        let address = self.out.pair(low, high);
        self.out.cast(Opcode::IntToPtr, address, Type::pointer(AddressSpace::CONSTANT))
    }

    /// A pointer in an address space that the machine can access.
    pub(super) fn address(&mut self, pointer: Value) -> Result<Value> {
        let space = self.source.ty(pointer).address_space();
        if space == AddressSpace::REGION || space > AddressSpace::CONSTANT_32 {
            return Err(self.unsupported(format_args!("a memory access in address space {}", space.0)));
        }
        let pointer = self.value(pointer);
        Ok(self.widen_pointer(pointer))
    }

    /// How the instruction reads at `pointer`, with what is known of earlier writes.
    pub(super) fn read_access(&self, inst: Value, pointer: Value) -> Access {
        let mut access = self.source.access(inst);
        if access.is_plain()
            && self.source.ty(pointer).address_space() == AddressSpace::GLOBAL
            && self.clobbers.as_ref().is_some_and(|clobbers| !clobbers.may_be_written(self.source, pointer))
        {
            access.flags |= AccessFlags::NO_CLOBBER;
        }
        access
    }

    /// An atomic access must be one instruction.
    pub(super) fn require_indivisible(&self, ty: Type, access: Access) -> Result<()> {
        if access.ordering == Ordering::NotAtomic || matches!(ty.bytes(), 1 | 2 | 4 | 8) && access.align >= ty.bytes() {
            return Ok(());
        }
        Err(self.unsupported(format_args!("an atomic access to {ty} with alignment {}", access.align)))
    }

    pub(super) fn lower_load(&mut self, inst: Value) -> Result<()> {
        if self.take_from_launch_data(inst) {
            return Ok(());
        }
        let ([pointer], ty) = (self.source.args(inst), self.source.ty(inst));
        let (address, access) = (self.address(pointer)?, self.read_access(inst, pointer));
        self.require_indivisible(ty, access)?;
        if let Some(wanted) = self.wanted_words(inst).filter(|_| access.is_plain()) {
            self.load_some_words(inst, address, access, wanted);
            return Ok(());
        }
        let parts = self.load(ty, address, access);
        if let [part] = *parts
            && self.out.ty(address).address_space() != AddressSpace::CONSTANT
        {
            self.keep_range(inst, part);
        }
        self.define_resting(inst, parts);
        Ok(())
    }

    /// Carries an instruction's range over to the new, unshared value that is its result.
    pub(super) fn keep_range(&mut self, inst: Value, part: Value) {
        if !self.out.is_frozen
            && self.source.ty(inst) == self.out.ty(part)
            && self.out.function.opcode(part) >= Opcode::Load
            && let Some(&range) = self.source.ranges.get(&inst)
        {
            self.out.assume_range(part, range);
        }
    }

    /// The dwords that hold what is used of a loaded value, if fewer than all. They are one, an aligned pair, or aligned
    /// groups of four, as other shapes would take more instructions or lose alignment.
    fn wanted_words(&self, inst: Value) -> Option<Range<u32>> {
        let ty = self.source.ty(inst);
        if self.demand.wants_low_half_only(self.source, inst) {
            return Some(0..1);
        }
        if !ty.is_vector() {
            return None;
        }
        let mut lanes = (0..ty.lanes()).filter(|&lane| self.demand.wants_lane(inst, lane as usize));
        let first = lanes.next()?;
        let last = lanes.next_back().unwrap_or(first);
        let (first, last) = (first * ty.element_bits() / 32, ((last + 1) * ty.element_bits() - 1) / 32);
        let step = [1, 2].into_iter().find(|step| first / step == last / step).unwrap_or(4);
        let wanted = first / step * step..(last + 1).next_multiple_of(step).min(ty.dwords());
        (wanted.len() < ty.dwords() as usize).then_some(wanted)
    }

    fn load_some_words(&mut self, inst: Value, address: Value, access: Access, wanted: Range<u32>) {
        let (ty, start) = (self.source.ty(inst), 4 * wanted.start);
        let address = self.out.within(address, start.into());
        let loaded =
            self.out.load_words(address, ty.bytes().min(4 * wanted.end) - start, access.at_offset(start.into()));
        self.define_some_words(inst, wanted.start, loaded);
    }

    /// Defines a value of which only the dwords from `first` on that are given matter.
    pub(super) fn define_some_words(&mut self, inst: Value, first: u32, given: Parts<'a>) {
        let ty = self.source.ty(inst);
        let filler = if ty.is_vector() { self.out.undefined(Type::I32) } else { self.out.word(0) };
        let word = |index: usize| given.get(index.wrapping_sub(first as usize)).copied().unwrap_or(filler);
        let words = self.out.list(ty.dwords() as usize, |_, index| word(index));
        self.define_words(inst, words);
    }

    /// The parts at rest of a value in memory.
    pub(super) fn load(&mut self, ty: Type, address: Value, access: Access) -> Parts<'a> {
        let space = self.out.ty(address).address_space();
        self.assemble(ty, |this, leaf| {
            let (address, access) = (this.out.within(address, leaf.offset), access.at_offset(leaf.offset));
            if moves_as_itself(leaf.ty, space, access) && !(space == AddressSpace::CONSTANT && leaf.ty.bits() < 32) {
                return this.out.list(1, |b, _| b.load(leaf.ty.element(), address, access));
            }
            let words = this.out.load_words(address, leaf.ty.bytes(), access);
            this.out.resting_from_words(leaf.ty, words)
        })
    }

    pub(super) fn lower_store(&mut self, inst: Value) -> Result<()> {
        let [pointer, value] = self.source.args(inst);
        let (ty, access, address) = (self.source.ty(value), self.source.access(inst), self.writable_address(pointer)?);
        self.require_indivisible(ty, access)?;
        let parts = self.resting(value);
        self.store(ty, address, parts, access);
        Ok(())
    }

    /// Constant memory is global memory to whoever does write it.
    pub(super) fn writable_address(&mut self, pointer: Value) -> Result<Value> {
        let address = self.address(pointer)?;
        let is_constant = self.out.ty(address).address_space() == AddressSpace::CONSTANT;
        Ok(if is_constant { self.out.cast_address_space(address, AddressSpace::GLOBAL, false) } else { address })
    }

    pub(super) fn store(&mut self, ty: Type, address: Value, parts: Parts<'a>, access: Access) {
        if !ty.is_aggregate() {
            return self.out.store_leaf(ty, address, parts, access);
        }
        for (leaf, parts) in self.layouts.split(ty, parts) {
            let address = self.out.within(address, leaf.offset);
            self.out.store_leaf(leaf.ty, address, parts, access.at_offset(leaf.offset));
        }
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        let op = Op::new(Opcode::Load, ty).with_imm(access.to_imm());
        let never_changes = self.ty(address).address_space() == AddressSpace::CONSTANT && access.is_plain();
        if never_changes { self.shared(op, &[address]) } else { self.append(op, &[address]) }
    }

    pub(super) fn store(&mut self, address: Value, value: Value, access: Access) {
        if !(self.function.is_undefined(value) && access.is_plain()) {
            self.append(Op::new(Opcode::Store, Type::VOID).with_imm(access.to_imm()), &[address, value]);
        }
    }

    fn store_leaf(&mut self, ty: Type, address: Value, parts: Parts<'a>, access: Access) {
        if moves_as_itself(ty, self.ty(address).address_space(), access) {
            return self.store(address, parts[0], access);
        }
        let words = self.stored_words(ty, parts);
        self.store_words(address, words, ty.bytes(), access);
    }

    /// The dwords of a scalar or vector at rest, with zeros to fill its last byte.
    pub(super) fn stored_words(&mut self, ty: Type, parts: Parts<'a>) -> Parts<'a> {
        let mut words = self.resting_to_words(ty, parts);
        if !ty.bits().is_multiple_of(8) {
            let last = self.extend_in_place(words[words.len() - 1], ty.bits() % 32, false);
            words = self.list(words.len(), |_, index| if index + 1 == words.len() { last } else { words[index] });
        }
        words
    }

    pub(super) fn load_words(&mut self, address: Value, mut bytes: u32, access: Access) -> Parts<'a> {
        let space = self.ty(address).address_space();
        // The scalar unit loads only dwords, and the rest of an aligned dword is always there to be read.
        if space == AddressSpace::CONSTANT && access.align >= 4 && access.is_plain() {
            bytes = bytes.next_multiple_of(4);
        }
        self.read_pieces(bytes, widest_piece(space, access.align), |b, offset, ty| {
            let address = b.within(address, offset.into());
            b.load(ty, address, access.at_offset(offset.into()))
        })
    }

    pub(super) fn store_words(&mut self, address: Value, words: &[Value], bytes: u32, access: Access) {
        let widest = widest_piece(self.ty(address).address_space(), access.align);
        self.write_pieces(words, bytes, widest, |b, offset, piece| {
            let address = b.within(address, offset.into());
            b.store(address, piece, access.at_offset(offset.into()));
        });
    }

    /// Joins into dwords the pieces that `read` gives from their offset and type.
    pub(super) fn read_pieces(
        &mut self,
        bytes: u32,
        widest: u32,
        mut read: impl FnMut(&mut Self, u32, Type) -> Value,
    ) -> Parts<'a> {
        let mut fields = SmallVec::<[Field; 16]>::new();
        for (offset, size) in pieces(bytes, widest) {
            let mut piece = read(self, offset, piece_type(size));
            if size < 4 {
                piece = self.extend(piece, Type::I32, false);
            }
            let words = self.elements(piece);
            if size == bytes {
                return words;
            }
            fields.extend(words.iter().map(|&value| Field { value, bits: 8 * size.min(4) }));
        }
        self.pack(&fields)
    }

    /// Gives `write` each piece of `words` with its offset.
    pub(super) fn write_pieces(
        &mut self,
        words: &[Value],
        bytes: u32,
        widest: u32,
        mut write: impl FnMut(&mut Self, u32, Value),
    ) {
        for (offset, size) in pieces(bytes, widest) {
            let words = self.bit_range(words, 8 * offset, 8 * size);
            let piece = if size < 4 { self.cast(Opcode::Trunc, words[0], piece_type(size)) } else { self.build(words) };
            write(self, offset, piece);
        }
    }
}
