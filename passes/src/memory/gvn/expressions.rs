//! The table of computed expressions, keyed by opcode, type and operands.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Dominators;
use comber_core::{Block, Flags, FloatPredicate, Function, IntPredicate, Intrinsic, Opcode, Shape, Type, Value};

use crate::memory::mix;

/// The end of a chain of entries.
const END: u32 = u32::MAX;

/// A chained hash table, which is never rehashed, as the function's size bounds its entries.
pub struct Expressions<'a> {
    /// The latest entry of each chain.
    buckets: &'a mut [u32],
    entries: BumpVec<'a, Entry>,
    dominators: Dominators<'a>,
}

struct Entry {
    inst: Value,
    /// Kept, as a phi's operands may be replaced after it is entered.
    hash: u32,
    next: u32,
}

/// What identifies an instruction, but for operands beyond the row and masks.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    opcode: Opcode,
    ty: Type,
    imm: u32,
    operands: [Value; 3],
}

/// Whether the instruction gives the same value whenever it has the same operands.
#[inline]
pub fn is_numbered(function: &Function, inst: Value) -> bool {
    match function.opcode(inst) {
        Opcode::Phi => true,
        Opcode::Call => {
            function.flags(inst).contains(Flags::NO_READS | Flags::NO_WRITES) && !function.is_convergent(inst)
        }
        Opcode::Intrinsic => {
            function.flags(inst).contains(Flags::NO_READS)
                || function.intrinsic(inst).is_some_and(Intrinsic::is_repeatable)
        }
        opcode => opcode.is_pure(),
    }
}

impl Key {
    #[inline(always)]
    fn of(function: &Function, inst: Value) -> Self {
        let (opcode, mut imm, mut rest) = (function.opcode(inst), function.imm(inst), function.operands(inst));
        let mut next = || rest.next().unwrap_or(Value::NONE);
        let mut operands = [next(), next(), next()];
        if operands[0] > operands[1] && (opcode.is_commutative() || matches!(opcode, Opcode::ICmp | Opcode::FCmp)) {
            operands.swap(0, 1);
            imm = match opcode {
                Opcode::ICmp => IntPredicate::from_imm(imm).swapped().to_imm(),
                Opcode::FCmp => FloatPredicate::from_imm(imm).swapped().to_imm(),
                _ => imm,
            };
        }
        if opcode == Opcode::Phi {
            imm = function.block_of(inst).0;
        }
        Self { opcode, ty: function.ty(inst), imm, operands }
    }

    #[inline(always)]
    fn hash(&self, function: &Function, inst: Value) -> u32 {
        // Only a cast has a type that its operands leave open.
        let detail = if self.opcode.is_cast() { self.ty.bits() } else { self.imm };
        let seed = mix(0, self.opcode as u64 | u64::from(detail) << 8);
        let mix = |hash: u64, word: u32| mix(hash, word.into());
        let mut hash = self.operands.iter().fold(seed, |hash, operand| mix(hash, operand.0));
        if self.opcode == Opcode::Shuffle {
            hash = function.shuffle_mask(inst).iter().copied().fold(hash, mix);
        } else if !matches!(self.opcode.shape(), Shape::Fixed(_)) {
            hash = function.operands(inst).skip(self.operands.len()).map(|operand| operand.0).fold(hash, mix);
        }
        (hash >> 32) as u32
    }
}

/// Whether `other` computes what `inst` would with this key.
#[inline(never)]
fn is_equal(function: &Function, key: Key, inst: Value, other: Value) -> bool {
    Key::of(function, other) == key && agree_beyond_key(function, inst, other)
}

fn agree_beyond_key(function: &Function, first: Value, second: Value) -> bool {
    match function.opcode(first) {
        Opcode::Shuffle => function.shuffle_mask(first) == function.shuffle_mask(second),
        opcode if matches!(opcode.shape(), Shape::Fixed(_)) => true,
        _ => {
            function.operands(first).eq(function.operands(second))
                && function.block_operands(first) == function.block_operands(second)
        }
    }
}

impl<'a> Expressions<'a> {
    pub fn new(function: &Function, dominators: Dominators<'a>, arena: &'a Bump) -> Self {
        let buckets = arena.alloc_slice_fill_copy(function.value_count() + 1, END);
        Self { buckets, entries: BumpVec::with_capacity_in(function.value_count() / 2, arena), dominators }
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> u32::BITS) as usize
    }

    /// The index of the entry for `key`. What the key leaves out is taken from `inst`.
    #[inline(always)]
    fn find(&self, function: &Function, key: Key, hash: u32, inst: Value) -> Option<usize> {
        let mut index = self.buckets[self.bucket(hash)] as usize;
        loop {
            let entry = self.entries.get(index)?;
            if entry.hash == hash && is_equal(function, key, inst, entry.inst) {
                return Some(index);
            }
            index = entry.next as usize;
        }
    }

    /// An equal instruction that dominates `inst`. If there is none, `inst` is entered.
    #[inline]
    pub fn find_or_insert(&mut self, function: &Function, inst: Value, block: Block) -> Option<Value> {
        let key = Key::of(function, inst);
        let hash = key.hash(function, inst);
        let Some(index) = self.find(function, key, hash, inst) else {
            let bucket = self.bucket(hash);
            let next = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as u32);
            self.entries.push(Entry { inst, hash, next });
            return None;
        };
        let leader = &mut self.entries[index].inst;
        if self.dominators.dominates(function.block_of(*leader), block) {
            return Some(*leader);
        }
        *leader = inst;
        None
    }

    /// A dominating comparison of the same operands that holds exactly when `inst` does not.
    #[inline]
    pub fn find_opposite(&self, function: &Function, inst: Value, block: Block) -> Option<Value> {
        let invert: fn(u32) -> u32 = match function.opcode(inst) {
            Opcode::ICmp => |imm| IntPredicate::from_imm(imm).inverse().to_imm(),
            Opcode::FCmp => |imm| FloatPredicate::from_imm(imm).inverse().to_imm(),
            _ => return None,
        };
        let mut key = Key::of(function, inst);
        key.imm = invert(key.imm);
        let opposite = self.entries[self.find(function, key, key.hash(function, inst), inst)?].inst;
        self.dominators.dominates(function.block_of(opposite), block).then_some(opposite)
    }
}
