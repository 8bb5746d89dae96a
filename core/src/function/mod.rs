//! A function's tables: parallel columns indexed by [`Value`], and the blocks that order them.
//!
//! Parameters, constants and instructions are all rows, so one dense side table covers any of them. There are
//! no use lists. Replacing a value turns its row into a forward, which every accessor follows, and
//! [`Function::compact`] later drops forwards and dead rows and restores table order.

mod changes;
mod compact;
mod constants;
mod edit;
mod effects;
mod layout;
mod liveness;
mod rows;

use std::sync::OnceLock;

use hashbrown::{HashMap, HashTable};

use changes::Changes;
pub use changes::Wait;
pub use layout::Place;
use layout::{BlockRow, Link};
use rows::{Row, Rows};

use crate::analysis::SavedCfg;
use crate::{Access, Block, Flags, FloatPredicate, GlobalId, IntPredicate, Intrinsic};
use crate::{Opcode, Position, Shape, Type, Value};

/// A row's operand slots. With [`Shape::List`] or [`Shape::Pairs`] they hold the start, length and capacity of a
/// run in the list pool; the blocks of pairs follow the values, `capacity` further on.
type Slots = [u32; 3];

/// The unsigned values that an integer may have, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: u64,
    pub max: u64,
}

/// The names that the input gave, kept only when the IR is to be printed.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub values: HashMap<Value, Box<str>>,
    pub blocks: HashMap<Block, Box<str>>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub id: GlobalId,
    rows: Rows,
    lists: Vec<u32>,
    blocks: Vec<BlockRow>,
    constants: HashTable<Value>,
    param_count: u32,
    changes: Changes,
    /// Empty unless the blocks and edges are still those that were analysed.
    pub(crate) saved_cfg: OnceLock<SavedCfg>,
    /// From `!range` and `range(..)`: a value outside its range is poison.
    pub ranges: HashMap<Value, Range>,
    pub names: Names,
}

impl Function {
    /// A function with its parameters and an empty entry block.
    pub fn new(id: GlobalId, params: impl IntoIterator<Item = Type>) -> Self {
        let mut function = Self {
            id,
            rows: Rows::default(),
            lists: Vec::new(),
            blocks: vec![BlockRow::EMPTY],
            constants: HashTable::new(),
            param_count: 0,
            changes: Changes::default(),
            saved_cfg: OnceLock::new(),
            ranges: HashMap::new(),
            names: Names::default(),
        };
        for ty in params {
            function.push_row(Opcode::Param, ty, [0; 3], function.param_count);
            function.param_count += 1;
        }
        function
    }

    /// Makes room for `rows` more rows.
    pub fn reserve(&mut self, rows: usize) {
        self.rows.reserve(rows);
    }

    #[inline(always)]
    fn push_row(&mut self, opcode: Opcode, ty: Type, slots: Slots, imm: u32) -> Value {
        let value = Value::new(self.rows.len());
        let (flags, link, position) = (Flags::empty(), Link::DETACHED, Position::NONE);
        self.rows.push(Row { opcode, flags, ty, slots, imm, link, position });
        value
    }

    /// The number of rows, dead ones included: the length of a side table indexed by value.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.rows.len()
    }

    /// What the rows, lists and blocks take.
    #[inline]
    pub fn table_bytes(&self) -> usize {
        const ROW: usize = size_of::<(Opcode, Flags, Type, Slots, u32, Link, Position)>();
        self.value_count() * ROW + size_of_val(&*self.lists) + size_of_val(&*self.blocks)
    }

    /// Every row, in table order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.rows.len() as u32).map(Value)
    }

    pub fn params(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (0..self.param_count).map(Value)
    }

    /// The opcode column, for scans.
    pub fn opcodes(&self) -> &[Opcode] {
        self.rows.opcodes()
    }

    /// The flag column, for scans.
    pub fn flag_column(&self) -> &[Flags] {
        self.rows.flags()
    }

    /// The type column, for scans.
    pub fn types(&self) -> &[Type] {
        self.rows.types()
    }

    #[inline]
    pub fn opcode(&self, value: Value) -> Opcode {
        self.rows.opcodes()[value.index()]
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.rows.types()[value.index()]
    }

    #[inline]
    pub fn flags(&self, value: Value) -> Flags {
        self.rows.flags()[value.index()]
    }

    /// The row's immediate, whose meaning its [`Opcode`] gives.
    #[inline]
    pub fn imm(&self, value: Value) -> u32 {
        self.rows.imms()[value.index()]
    }

    #[inline]
    pub fn position(&self, value: Value) -> Position {
        self.rows.positions()[value.index()]
    }

    /// What `value` stands for now, after any replacements.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self.opcode(value) == Opcode::Forward {
            value = Value(self.rows.slots()[value.index()][0]);
        }
        value
    }

    /// The operands as stored, forwards and all.
    #[inline]
    fn stored_operands(&self, inst: Value) -> &[Value] {
        let slots = &self.rows.slots()[inst.index()];
        bytemuck::cast_slice(match self.opcode(inst).shape() {
            Shape::Fixed(count) => &slots[..count as usize],
            Shape::List | Shape::Pairs => &self.lists[slots[0] as usize..][..slots[1] as usize],
        })
    }

    /// Visits [`Self::stored_operands`], without a loop for those in the row itself.
    #[inline(always)]
    pub(crate) fn for_each_stored_operand(&self, inst: Value, mut visit: impl FnMut(Value)) {
        if let Shape::Fixed(count) = self.opcode(inst).shape() {
            for (index, &slot) in self.rows.slots()[inst.index()].iter().enumerate() {
                if index >= count as usize {
                    break;
                }
                visit(Value(slot));
            }
        } else {
            self.stored_operands(inst).iter().for_each(|&operand| visit(operand));
        }
    }

    #[inline]
    pub fn operand_count(&self, inst: Value) -> usize {
        self.stored_operands(inst).len()
    }

    #[inline]
    pub fn operand(&self, inst: Value, index: usize) -> Value {
        self.resolve(self.stored_operands(inst)[index])
    }

    #[inline]
    pub fn operands(&self, inst: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        self.stored_operands(inst).iter().map(|&operand| self.resolve(operand))
    }

    /// The first `N` operands, for destructuring.
    #[inline]
    pub fn args<const N: usize>(&self, inst: Value) -> [Value; N] {
        let stored = self.stored_operands(inst);
        std::array::from_fn(|index| self.resolve(stored[index]))
    }

    /// The first `N` operands, if `value` has that opcode.
    // Inlined, the common miss is one compare, and a hit knows the row's shape.
    #[inline(always)]
    pub fn matches<const N: usize>(&self, value: Value, opcode: Opcode) -> Option<[Value; N]> {
        (self.opcode(value) == opcode).then(|| self.args(value))
    }

    /// A phi's incoming blocks or a terminator's successors, in operand order; empty for anything else.
    #[inline(always)]
    pub fn block_operands(&self, inst: Value) -> &[Block] {
        let slots = &self.rows.slots()[inst.index()];
        bytemuck::cast_slice(match self.opcode(inst) {
            Opcode::Br => &slots[..1],
            Opcode::CondBr => &slots[1..],
            Opcode::Phi | Opcode::Switch => &self.lists[(slots[0] + slots[2]) as usize..][..slots[1] as usize],
            _ => &[],
        })
    }

    /// A phi's entries, or a switch's default and cases.
    pub fn pairs(&self, inst: Value) -> impl ExactSizeIterator<Item = (Value, Block)> + Clone {
        self.operands(inst).zip(self.block_operands(inst).iter().copied())
    }

    /// The value that a phi takes when entered from `predecessor`.
    pub fn incoming(&self, phi: Value, predecessor: Block) -> Option<Value> {
        let index = self.block_operands(phi).iter().position(|&block| block == predecessor)?;
        Some(self.operand(phi, index))
    }

    /// For each lane of a `Shuffle`, the lane of the joined operands that it takes, or [`Self::POISON_LANE`].
    pub fn shuffle_mask(&self, shuffle: Value) -> &[u32] {
        &self.lists[self.rows.slots()[shuffle.index()][2] as usize..][..self.ty(shuffle).lanes() as usize]
    }

    pub const POISON_LANE: u32 = u32::MAX;

    #[inline]
    pub fn access(&self, inst: Value) -> Access {
        Access::from_imm(self.imm(inst))
    }

    #[inline]
    pub fn int_predicate(&self, compare: Value) -> IntPredicate {
        IntPredicate::from_imm(self.imm(compare))
    }

    #[inline]
    pub fn float_predicate(&self, compare: Value) -> FloatPredicate {
        FloatPredicate::from_imm(self.imm(compare))
    }

    #[inline]
    pub fn intrinsic(&self, value: Value) -> Option<Intrinsic> {
        (self.opcode(value) == Opcode::Intrinsic).then(|| Intrinsic::from_imm(self.imm(value)).0)
    }

    /// The global that `value` is the address of.
    #[inline]
    pub fn global(&self, value: Value) -> Option<GlobalId> {
        (self.opcode(value) == Opcode::GlobalAddress).then(|| GlobalId(self.imm(value)))
    }

    /// The function that a direct call calls.
    pub fn callee(&self, value: Value) -> Option<GlobalId> {
        self.matches(value, Opcode::Call).and_then(|[callee]| self.global(callee))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hot_columns_stay_within_24_bytes_a_row() {
        let row = size_of::<Opcode>() + size_of::<Flags>() + size_of::<Type>() + size_of::<Slots>() + size_of::<u32>();
        assert!(row <= 24, "{row} bytes");
    }
}
