//! The map from source values to their parts.
//!
//! A vector of 8- or 16-bit elements keeps the form that it was made in. A lane of a packed one is taken out where it
//! is read, and loose lanes are packed once, beside their definition, when something first needs the dwords.

use comber_core::{AddressSpace, Block, Opcode, Type, Value};

use super::layout::{is_packed, resting_parts};
use super::{Lowering, Parts};
use crate::legalize::expand::{Scalar, is_wide, part_count, part_type};

impl<'a> Lowering<'a> {
    #[inline]
    pub(super) fn define(&mut self, value: Value, parts: Parts<'a>) {
        self.parts[value.index()] = Some(parts);
    }

    #[inline]
    pub(super) fn define_one(&mut self, value: Value, part: Value) {
        self.define(value, self.out.one(part));
    }

    pub(super) fn define_resting(&mut self, value: Value, parts: Parts<'a>) {
        if is_packed(self.source.ty(value)) { self.define_packed(value, parts) } else { self.define(value, parts) }
    }

    fn define_packed(&mut self, value: Value, words: Parts<'a>) {
        if self.packed.is_empty() {
            self.packed = self.arena.alloc_slice_fill_copy(self.parts.len(), None);
        }
        self.packed[value.index()] = Some(words);
    }

    fn packed_words(&self, value: Value) -> Option<Parts<'a>> {
        *self.packed.get(value.index())?
    }

    /// Defines a scalar or vector by its bits.
    pub(super) fn define_words(&mut self, value: Value, words: Parts<'a>) {
        let parts = self.out.resting_from_words(self.source.ty(value), words);
        self.define_resting(value, parts);
    }

    /// Defines a vector lane by lane. Lanes that nothing reads are left undefined.
    pub(super) fn define_lanes(&mut self, value: Value, mut make: impl FnMut(&mut Self, usize) -> Scalar<'a>) {
        let ty = self.source.ty(value);
        if !ty.is_vector() {
            let scalar = make(self, 0);
            return self.define(value, scalar.parts);
        }
        let (lanes, count) = (ty.lanes() as usize, part_count(ty));
        let parts = self.arena.alloc_slice_fill_copy(lanes * count, Value::NONE);
        for lane in 0..lanes {
            let own = lane * count..(lane + 1) * count;
            if !self.demand.wants_lane(value, lane) {
                parts[own].fill(self.out.undefined(part_type(ty)));
                continue;
            }
            match make(self, lane).parts {
                // A copy of unknown length is a call.
                &[only] => parts[own.start] = only,
                wide => parts[own].copy_from_slice(wide),
            }
        }
        self.define(value, parts);
    }

    /// Whether a vector exists only as dwords.
    pub(super) fn is_only_packed(&self, value: Value) -> bool {
        self.parts[value.index()].is_none() && !self.source.opcode(value).is_constant()
    }

    /// The parts of a scalar or an aggregate, or of all the lanes of a vector.
    #[inline]
    pub(super) fn parts(&mut self, value: Value) -> Parts<'a> {
        self.ready_parts(value).unwrap_or_else(|| self.make_parts(value))
    }

    /// The parts of a value, if nothing need be emitted for them.
    #[inline]
    fn ready_parts(&self, value: Value) -> Option<Parts<'a>> {
        self.parts[value.index()].filter(|_| !(self.out.is_frozen && self.may_be_undefined(value)))
    }

    /// What an undefined constant becomes depends on whether its user is frozen.
    #[inline]
    fn may_be_undefined(&self, value: Value) -> bool {
        matches!(self.source.opcode(value), Opcode::ConstList | Opcode::Undef | Opcode::Poison)
    }

    #[inline(never)]
    fn make_parts(&mut self, value: Value) -> Parts<'a> {
        let ty = self.source.ty(value);
        if self.source.opcode(value).is_constant() {
            let parts = self.constant_parts(value);
            if !(self.out.is_frozen && self.may_be_undefined(value)) {
                self.define(value, parts);
            }
            return parts;
        }
        self.parts[value.index()].unwrap_or_else(|| {
            let words = self.packed_words(value).expect("a value is lowered before its users");
            self.out.list(ty.lanes() as usize, |b, lane| b.unpack_lane(ty.element(), words, lane).value())
        })
    }

    /// The only part of a scalar that is not wide.
    #[inline]
    pub(super) fn value(&mut self, value: Value) -> Value {
        self.parts(value)[0]
    }

    /// A lane of a vector; a scalar itself, whatever the lane.
    #[inline]
    pub(super) fn lane(&mut self, value: Value, lane: usize) -> Scalar<'a> {
        let ty = self.source.ty(value);
        match self.ready_parts(value) {
            Some(parts) if !ty.is_vector() => Scalar { ty, parts },
            Some(parts) if parts.len() == ty.lanes() as usize => {
                Scalar { ty: ty.element(), parts: std::slice::from_ref(&parts[lane]) }
            }
            _ => self.make_lane(value, lane),
        }
    }

    /// A lane that is wide, still packed, or of a constant not yet lowered.
    #[inline(never)]
    fn make_lane(&mut self, value: Value, lane: usize) -> Scalar<'a> {
        let ty = self.source.ty(value);
        if !ty.is_vector() {
            return Scalar { ty, parts: self.parts(value) };
        }
        if self.is_only_packed(value) {
            let words = self.resting(value);
            return self.out.unpack_lane(ty.element(), words, lane);
        }
        Scalar { ty: ty.element(), parts: &self.parts(value)[lane * part_count(ty)..][..part_count(ty)] }
    }

    pub(super) fn scalar(&mut self, value: Value) -> Scalar<'a> {
        self.lane(value, 0)
    }

    /// An integer as an `i32`, truncated or zero-extended.
    pub(super) fn word(&mut self, value: Value) -> Value {
        let integer = self.scalar(value);
        // Lane numbers are mostly constant `i64`s.
        match (integer.ty, self.out.constant(integer.value())) {
            (Type::I32, _) => integer.value(),
            (Type::I64, Some(bits)) => self.out.word(bits as u32),
            _ => self.out.resize(integer, Type::I32, false).value(),
        }
    }

    pub(super) fn resting(&mut self, value: Value) -> Parts<'a> {
        let ty = self.source.ty(value);
        if !is_packed(ty) {
            return self.parts(value);
        }
        if let Some(words) = self.packed_words(value) {
            return words;
        }
        let lanes = self.parts(value);
        if self.source.opcode(value).is_constant() {
            return self.out.pack_lanes(ty, lanes);
        }
        // Every user shares these dwords, so they must be as well defined as the value itself.
        let is_frozen = std::mem::replace(&mut self.out.is_frozen, self.frozen.get(value.index()) == Some(&true));
        let home = self.source.block_of(value).get().unwrap_or(Block::ENTRY);
        let words = self.at_end_of(home, |this| this.out.pack_lanes(ty, lanes));
        self.define_packed(value, words);
        self.out.is_frozen = is_frozen;
        words
    }

    /// Emits at the end of a source block, or of as much of it as has been lowered.
    pub(super) fn at_end_of<T>(&mut self, block: Block, emit: impl FnOnce(&mut Self) -> T) -> T {
        let current = self.out.block;
        self.out.block = self.exits[block.index()].get().unwrap_or(current);
        let result = emit(self);
        self.out.block = current;
        result
    }

    /// The bits of a scalar or vector, as dwords.
    pub(super) fn words(&mut self, value: Value) -> Parts<'a> {
        let parts = self.resting(value);
        self.out.resting_to_words(self.source.ty(value), parts)
    }

    fn constant_parts(&mut self, constant: Value) -> Parts<'a> {
        let (source, ty) = (self.source, self.source.ty(constant));
        // The commonest constants are legal as they are.
        if let (Type::I32 | Type::I64 | Type::F32, Some(bits)) = (ty, source.constant(constant)) {
            let part = self.out.bits(ty, bits);
            return self.out.one(part);
        }
        if source.opcode(constant) == Opcode::ConstList {
            let mut parts = bumpalo::collections::Vec::new_in(self.arena);
            source.operands(constant).for_each(|member| parts.extend_from_slice(self.resting(member)));
            return parts.into_bump_slice();
        }
        if ty.is_aggregate() {
            return self.assemble(ty, |this, leaf| {
                let (part, count) = resting_parts(leaf.ty);
                let filler =
                    if source.is_undefined(constant) { this.out.undefined(part) } else { this.out.bits(part, 0) };
                this.out.list(count, |_, _| filler)
            });
        }
        let part = part_type(ty);
        let element = match (source.global(constant), source.constant(constant)) {
            (Some(global), _) => {
                let address = match ty.address_space() {
                    AddressSpace::LOCAL => self.out.bits(part, self.context.lds_addresses[global.index()].into()),
                    _ => self.out.function.make_global_address(part, global),
                };
                self.out.known.add_new_rows(&self.out.function);
                self.out.list(part_count(ty), |_, _| address)
            }
            _ if source.is_undefined(constant) => self.out.undefined_scalar(ty.element()).parts,
            (_, Some(bits)) if !is_wide(ty) => self.out.list(1, |b, _| b.bits(part, bits)),
            _ => {
                let words = source.constant_words(constant);
                self.out.list(part_count(ty), |b, index| b.word(words.get(index).copied().unwrap_or(0)))
            }
        };
        self.out.concatenate(ty.lanes() as usize, |_, _| element)
    }
}
