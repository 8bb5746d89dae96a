//! Phis, branches, values that are used before they are defined, and the end of a body.

use std::ops::Range;

use comber_core::analysis::use_counts;
use comber_core::{Block, Error, Flags, Opcode, Place, Position, Result, Type, Value};
use smallvec::SmallVec;

use super::{Emitter, Subject};

/// What is left to do when the body ends.
#[derive(Default)]
pub struct Deferred {
    /// The rows of a phi's constant expressions, which belong in the incoming block.
    phi_expressions: Vec<(Range<usize>, Block)>,
    /// The pairs that were built for `cmpxchg`, in case something uses them whole.
    pub(super) exchange_pairs: Vec<Value>,
    /// For each block, where it stood among the entries of the last phi that named it.
    phi_entries: Vec<u32>,
}

impl Deferred {
    pub fn clear(&mut self) {
        self.phi_expressions.clear();
        self.exchange_pairs.clear();
    }
}

/// The entries of a phi under construction.
#[derive(Default)]
pub struct Phi {
    values: SmallVec<[Value; 8]>,
    blocks: SmallVec<[Block; 8]>,
}

impl Emitter {
    /// A row for a value that is yet to be defined.
    pub fn stand_in(&mut self, ty: Type, place: Position) -> Value {
        let stand_in = self.function.create(Opcode::Removed, ty, &[], 0);
        self.function.set_position(stand_in, place);
        stand_in
    }

    /// `value` has the stand-in's type.
    pub fn replace_stand_in(&mut self, stand_in: Value, mut value: Value) {
        if self.function.resolve(value) == stand_in {
            // An identity of itself, which only unreachable code may hold.
            self.claim_unreachable(self.statement);
            value = self.function.make_poison(self.function.ty(value));
        }
        self.function.replace(stand_in, value);
    }

    /// `first_row` is the number of rows from before `value` was read.
    pub fn add_phi_entry(
        &mut self,
        phi: &mut Phi,
        (value, from): (Value, Block),
        first_row: usize,
        place: Position,
    ) -> Result<()> {
        let is_expression = self.new_instruction(value, first_row).is_some();
        if is_expression {
            self.deferred.phi_expressions.push((first_row..self.function.value_count(), from));
        } else if !self.function.opcode(value).is_constant() {
            self.claim_phi_use(value, from, place);
        }
        let entries = &mut self.deferred.phi_entries;
        entries.resize(entries.len().max(from.index() + 1), 0);
        let entry = &mut entries[from.index()];
        if phi.blocks.get(*entry as usize) != Some(&from) {
            *entry = phi.blocks.len() as u32;
            phi.values.push(value);
            phi.blocks.push(from);
        } else if phi.values[*entry as usize] != value && !is_expression {
            return Err(Error::new(place, "this phi has two different values for one block"));
        }
        Ok(())
    }

    pub fn phi(&mut self, entries: &Phi, ty: Type, flags: Flags) -> Value {
        let phi = self.function.create_with_blocks(Opcode::Phi, ty, &entries.values, &entries.blocks);
        self.function.set_flags(phi, if ty.is_float() { flags } else { Flags::empty() });
        self.attach(phi)
    }

    #[cold]
    pub fn late_phi(&self) -> Error {
        self.error("a phi must come before the other instructions of its block")
    }

    /// With a condition there are two targets, and without it one.
    pub fn branch(&mut self, condition: Option<Value>, targets: &[Block]) -> Value {
        let opcode = if condition.is_some() { Opcode::CondBr } else { Opcode::Br };
        let branch = self.function.create_with_blocks(opcode, Type::VOID, condition.as_slice(), targets);
        self.attach(branch)
    }

    /// The key goes with the default block, and each case with its own.
    pub fn switch(&mut self, mut values: Vec<Value>, targets: &[Block]) -> Result<Value> {
        let ty = self.function.ty(values[0]);
        self.require(ty.is_int() && !ty.is_vector(), Opcode::Switch, "an integer", ty)?;
        let switch = self.function.create_with_blocks(Opcode::Switch, Type::VOID, &values, targets);
        let cases = &mut values[1..];
        if cases.iter().any(|&case| !matches!(self.function.opcode(case), Opcode::Const | Opcode::WideConst)) {
            return Err(self.error("a case must be an integer constant"));
        }
        cases.sort_unstable();
        if cases.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(self.error("this switch has two cases for one value"));
        }
        Ok(self.attach(switch))
    }

    /// For a reader that gave phis and branches numbers of its own in place of blocks.
    pub fn renumber_blocks(&mut self, to_block: impl Fn(Block) -> Block) {
        let function = &mut self.function;
        for block in function.blocks() {
            function.edit_phis(block, |function, phi| function.map_block_operands(phi, &to_block));
            if let Some(terminator) = function.terminator(block) {
                function.map_block_operands(terminator, &to_block);
            }
        }
        self.deferred.phi_expressions.iter_mut().for_each(|(_, from)| *from = to_block(*from));
        self.flow.phi_uses.iter_mut().for_each(|claim| claim.block = to_block(claim.block));
    }

    /// Call it once every block has ended and every stand-in is replaced.
    pub fn finish_body(&mut self, spell: &dyn Fn(Subject) -> String) -> Result<()> {
        for (rows, from) in self.deferred.phi_expressions.drain(..) {
            for row in rows.map(Value::new) {
                if self.function.opcode(row).is_instruction() {
                    self.function.move_to(row, Place::End(from));
                }
            }
        }
        self.remove_unused_pairs();
        self.check_flow(spell)
    }

    fn remove_unused_pairs(&mut self) {
        let pairs = &self.deferred.exchange_pairs;
        if pairs.is_empty() {
            return;
        }
        let uses = use_counts(&self.function, &self.flow.arena);
        for &pair in pairs.iter().filter(|pair| uses[pair.index()] == 0) {
            let [half_built, success] = self.function.args(pair);
            self.function.remove(pair);
            self.function.remove(half_built);
            if uses[success.index()] == 1 {
                self.function.remove(success);
            }
        }
    }
}
