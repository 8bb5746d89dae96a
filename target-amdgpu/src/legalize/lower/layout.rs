//! How a value of any type divides into parts, and how those parts map to its bits in memory.
//!
//! A value *at rest*, as an aggregate's member or on its way to or from memory, is its scalars' parts in order, except
//! that a vector of 8- or 16-bit elements is the dwords that they are packed in.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{Aggregate, Error, Function, Intrinsic, Opcode, Position, Result, Type, TypeTable, Value};
use hashbrown::HashMap;

use super::{Demand, Emitter, Lowering, Parts};
use crate::legalize::emit::Field;
use crate::legalize::expand::{Scalar, part_count, part_type};

/// The most parts that one value may have. Far more than there are registers, yet a bound on the work.
const MAX_PARTS: u64 = 1 << 16;
/// No vector of up to this many lanes can have too many, however wide they are.
const FEW_LANES: u32 = MAX_PARTS as u32 / Type::MAX_INT_BITS.div_ceil(32);

#[inline]
pub fn is_packed(ty: Type) -> bool {
    ty.lanes() > 1 && matches!(ty.element_bits(), 8 | 16)
}

/// The type and number of the parts of a scalar or vector at rest.
pub fn resting_parts(ty: Type) -> (Type, usize) {
    if is_packed(ty) {
        (Type::I32, ty.dwords() as usize)
    } else {
        (part_type(ty), part_count(ty) * ty.lanes() as usize)
    }
}

/// A scalar or vector inside a type.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ty: Type,
    pub offset: u64,
}

pub struct Layouts<'a> {
    types: &'a TypeTable,
    arena: &'a Bump,
    /// The number of parts of each aggregate that was admitted.
    counts: HashMap<Type, u64>,
}

impl<'a> Layouts<'a> {
    pub fn new(types: &'a TypeTable, arena: &'a Bump) -> Self {
        Self { types, arena, counts: HashMap::new() }
    }

    /// Admits the type of every value that is used.
    pub fn admit_function(&mut self, function: &Function, demand: Demand<'_>, position: Position) -> Result<()> {
        let needs_count = |ty: Type| ty.is_aggregate() | (ty.lanes() > FEW_LANES);
        // With no early exit, this scan is vectorised.
        if !function.types().iter().fold(false, |any, &ty| any | needs_count(ty)) {
            return Ok(());
        }
        for (value, &ty) in function.values().zip(function.types()) {
            if needs_count(ty) && demand.is_used(value) {
                self.admit(ty, Position::NONE).map_err(|error| {
                    let user = function.values().find(|&user| function.operands(user).any(|it| it == value));
                    let place = [Some(value), user].into_iter().find_map(|it| function.position(it?).get());
                    Error { position: place.unwrap_or(position), ..error }
                })?;
            }
        }
        Ok(())
    }

    /// Refuses a type that no value can have here. Recurses only as deep as types nest, which readers bound.
    pub fn admit(&mut self, ty: Type, position: Position) -> Result<u64> {
        if let Some(&count) = self.counts.get(&ty) {
            return Ok(count);
        }
        let count = match self.types.aggregate(ty) {
            Some(Aggregate::Array { element, length }) => self.admit(*element, position)?.saturating_mul(*length),
            Some(Aggregate::Struct { fields, .. }) => {
                fields.iter().map(|&field| self.admit(field, position)).sum::<Result<u64>>()?
            }
            None => self.count(ty) as u64,
        };
        if count > MAX_PARTS {
            return Err(Error::new(position, format!("a value of more than {MAX_PARTS} registers is not supported")));
        }
        if ty.is_aggregate() {
            self.counts.insert(ty, count);
        }
        Ok(count)
    }

    /// The number of parts at rest of an admitted type.
    pub fn count(&self, ty: Type) -> usize {
        match ty {
            Type::VOID => 0,
            _ if ty.is_aggregate() => self.counts[&ty] as usize,
            _ => resting_parts(ty).1,
        }
    }

    /// Where a member's parts lie among those of its aggregate.
    pub fn member_range(&self, ty: Type, member: u32) -> std::ops::Range<usize> {
        let (start, member) = match self.types.aggregate(ty) {
            Some(Aggregate::Array { element, .. }) => (self.count(*element) * member as usize, *element),
            Some(Aggregate::Struct { fields, .. }) => {
                (fields[..member as usize].iter().map(|&field| self.count(field)).sum(), fields[member as usize])
            }
            None => (0, ty),
        };
        start..start + self.count(member)
    }

    pub fn leaves(&self, ty: Type) -> &'a [Leaf] {
        let mut leaves = BumpVec::new_in(self.arena);
        self.collect_leaves(Leaf { ty, offset: 0 }, &mut leaves);
        leaves.into_bump_slice()
    }

    fn collect_leaves(&self, whole: Leaf, leaves: &mut BumpVec<'a, Leaf>) {
        if self.count(whole.ty) == 0 {
            return;
        }
        if !whole.ty.is_aggregate() {
            return leaves.push(whole);
        }
        for (ty, offset) in (0..).map_while(|index| self.types.member(whole.ty, index)) {
            self.collect_leaves(Leaf { ty, offset: whole.offset + offset }, leaves);
        }
    }

    /// Each leaf with its share of the parts at rest.
    pub fn split(&self, ty: Type, mut parts: Parts<'a>) -> impl Iterator<Item = (Leaf, Parts<'a>)> + use<'a> {
        self.leaves(ty).iter().map(move |&leaf| {
            let own;
            (own, parts) = parts.split_at(resting_parts(leaf.ty).1);
            (leaf, own)
        })
    }
}

impl<'a> Lowering<'a> {
    /// The parts at rest of a value, made leaf by leaf.
    pub(super) fn assemble(&mut self, ty: Type, mut make: impl FnMut(&mut Self, Leaf) -> Parts<'a>) -> Parts<'a> {
        if !ty.is_aggregate() && ty != Type::VOID {
            return make(self, Leaf { ty, offset: 0 });
        }
        let mut parts = BumpVec::with_capacity_in(self.layouts.count(ty), self.arena);
        for &leaf in self.layouts.leaves(ty) {
            parts.extend_from_slice(make(self, leaf));
        }
        parts.into_bump_slice()
    }
}

impl<'a> Emitter<'a> {
    /// The lists that `make` gives for `0..count`, joined.
    pub(super) fn concatenate(
        &mut self,
        count: usize,
        mut make: impl FnMut(&mut Self, usize) -> Parts<'a>,
    ) -> Parts<'a> {
        if count == 1 {
            return make(self, 0);
        }
        let mut parts = BumpVec::with_capacity_in(count, self.arena);
        for index in 0..count {
            parts.extend_from_slice(make(self, index));
        }
        parts.into_bump_slice()
    }

    /// The bits of a scalar or vector as dwords, from the parts of its lanes.
    pub(super) fn pack_lanes(&mut self, ty: Type, parts: Parts<'a>) -> Parts<'a> {
        let (element, count, lanes) = (ty.element(), part_count(ty), ty.lanes() as usize);
        if element == Type::I32 {
            return &parts[..lanes];
        }
        if element == Type::F32 {
            return self.list(lanes, |b, lane| b.bitcast(parts[lane], Type::I32));
        }
        if element == Type::F16 && lanes > 1 {
            return self.list(lanes.div_ceil(2), |b, index| {
                let high = parts.get(2 * index + 1).copied().unwrap_or_else(|| b.undefined(Type::F16));
                let pair = b.build(&[parts[2 * index], high]);
                b.bitcast(pair, Type::I32)
            });
        }
        if element == Type::I16 && lanes > 1 && parts.iter().any(|&part| self.is_made_from_half(part)) {
            let halves = self.list(lanes, |b, lane| b.half_from_word(parts[lane]));
            return self.pack_lanes(ty.with_element(Type::F16), halves);
        }
        let is_rounded = |&part: &Value| self.function.intrinsic(part) == Some(Intrinsic::BfloatPair);
        if element == Type::BF16 && lanes % 2 == 0 && parts.iter().all(is_rounded) {
            return self.list(lanes / 2, |b, index| {
                let floats = [0, 1].map(|lane| b.function.operand(parts[2 * index + lane], 0));
                b.intrinsic(Intrinsic::BfloatPair, Type::I32, &floats)
            });
        }
        let words = self
            .concatenate(lanes, |b, lane| b.words_of(Scalar { ty: element, parts: &parts[lane * count..][..count] }));
        if lanes == 1 || element.bits() % 32 == 0 {
            return words;
        }
        let field = |index: usize| {
            let start = 32 * (index as u32 % element.dwords());
            Field { value: words[index], bits: (element.bits() - start).min(32) }
        };
        self.pack(self.arena.alloc_slice_fill_with(words.len(), field))
    }

    /// As a `half`, such a dword can be packed without first being extended.
    fn is_made_from_half(&self, word: Value) -> bool {
        self.function.matches(word, Opcode::ZExt).is_some_and(|[short]| self.function.opcode(short) == Opcode::Bitcast)
    }

    /// One lane of a vector that is packed in `words`.
    pub(super) fn unpack_lane(&mut self, element: Type, words: &[Value], lane: usize) -> Scalar<'a> {
        let words = self.bit_range(words, lane as u32 * element.bits(), element.bits());
        self.scalar_from_words(element, words)
    }

    /// The bits of a scalar or vector at rest, as dwords.
    pub(super) fn resting_to_words(&mut self, ty: Type, parts: Parts<'a>) -> Parts<'a> {
        if is_packed(ty) { parts } else { self.pack_lanes(ty, parts) }
    }

    pub(super) fn resting_from_words(&mut self, ty: Type, words: Parts<'a>) -> Parts<'a> {
        if ty.element() == Type::I32 || is_packed(ty) {
            return &words[..ty.dwords() as usize];
        }
        if ty.element() == Type::F32 {
            return self.list(ty.lanes() as usize, |b, lane| b.bitcast(words[lane], Type::F32));
        }
        self.concatenate(ty.lanes() as usize, |b, lane| b.unpack_lane(ty.element(), words, lane).parts)
    }
}
