//! The table of computed expressions, keyed by opcode, type and operands.

use comber_core::analysis::Dominators;
use comber_core::{Block, Flags, FloatPredicate, Function, IntPredicate, Intrinsic, Opcode, Shape, Type, Value};
use hashbrown::HashTable;

pub struct Expressions<'a> {
    /// Each with its hash, as a phi's operands may be replaced after it is entered.
    table: HashTable<(u32, Value)>,
    dominators: Dominators<'a>,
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
    #[inline]
    fn of(function: &Function, inst: Value) -> Self {
        let (opcode, mut imm, mut operands) = (function.opcode(inst), function.imm(inst), [Value::NONE; 3]);
        operands.iter_mut().zip(function.operands(inst)).for_each(|(slot, operand)| *slot = operand);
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

    #[inline]
    fn hash(&self, function: &Function, inst: Value) -> u32 {
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u32| (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(MULTIPLIER);
        let seed = mix(self.opcode as u64 | u64::from(self.ty.bits()) << 8, self.imm);
        let mut hash = self.operands.iter().fold(seed, |hash, operand| mix(hash, operand.0));
        if self.opcode == Opcode::Shuffle {
            hash = function.shuffle_mask(inst).iter().copied().fold(hash, mix);
        } else if !matches!(self.opcode.shape(), Shape::Fixed(_)) {
            hash = function.operands(inst).skip(self.operands.len()).map(|operand| operand.0).fold(hash, mix);
        }
        (hash >> 32) as u32
    }
}

/// The table takes its tags from the top of a hash, and its places from the bottom.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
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
    pub fn new(function: &Function, dominators: Dominators<'a>) -> Self {
        Self { table: HashTable::with_capacity(function.value_count() * 3 / 4), dominators }
    }

    /// An equal instruction that dominates `inst`. If there is none, `inst` is entered.
    #[inline]
    pub fn find_or_insert(&mut self, function: &Function, inst: Value, block: Block) -> Option<Value> {
        let key = Key::of(function, inst);
        let hash = key.hash(function, inst);
        let is_equal = |&(other_hash, other): &(u32, Value)| {
            other_hash == hash && Key::of(function, other) == key && agree_beyond_key(function, inst, other)
        };
        match self.table.find_mut(spread(hash), is_equal) {
            Some(&mut (_, leader)) if self.dominators.dominates(function.block_of(leader), block) => {
                return Some(leader);
            }
            Some((_, stale)) => *stale = inst,
            None => _ = self.table.insert_unique(spread(hash), (hash, inst), |&(hash, _)| spread(hash)),
        }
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
        let &(_, opposite) =
            self.table.find(spread(key.hash(function, inst)), |&(_, other)| Key::of(function, other) == key)?;
        self.dominators.dominates(function.block_of(opposite), block).then_some(opposite)
    }
}
