//! Checks that a function is well formed: its blocks, its phis, the types of its rows, and dominance.
//!
//! One walk over the instructions, after the dominator tree. Unreachable blocks are ignored, as are the entries
//! of phis that name them: passes leave such code half removed until the next compaction.

mod types;

use bumpalo::Bump;

use crate::analysis::{Cfg, Dominators};
use crate::{Block, Error, Function, Globals, Opcode, Position, Result, Value};

/// The first rule that the function breaks, at the position of the instruction that breaks it.
pub fn verify(function: &Function, globals: &Globals, arena: &Bump) -> Result<()> {
    check_targets_exist(function)?;
    let cfg = Cfg::new(function, arena);
    let mut verifier = Verifier {
        function,
        globals,
        cfg,
        dominators: Dominators::new(&cfg, arena),
        is_defined: arena.alloc_slice_fill_copy(function.value_count(), false),
        awaited_by: arena.alloc_slice_fill_copy(function.block_count(), Value::NONE),
    };
    verifier.check_parameters()?;
    cfg.order().iter().try_for_each(|&block| verifier.check_block(block))
}

#[cold]
fn broken(function: &Function, inst: Value, rule: impl std::fmt::Display) -> Error {
    match function.intrinsic(inst) {
        Some(intrinsic) => Error::new(function.position(inst), format!("`llvm.{}` {rule}", intrinsic.name())),
        None => Error::new(function.position(inst), format!("`{}` {rule}", function.opcode(inst).name())),
    }
}

fn check_targets_exist(function: &Function) -> Result<()> {
    for terminator in function.blocks().filter_map(|block| function.terminator(block)) {
        if function.block_operands(terminator).iter().any(|target| target.index() >= function.block_count()) {
            return Err(broken(function, terminator, "goes to a block that does not exist"));
        }
    }
    Ok(())
}

struct Verifier<'a> {
    function: &'a Function,
    globals: &'a Globals,
    cfg: Cfg<'a>,
    dominators: Dominators<'a>,
    /// The instructions that the walk has passed.
    is_defined: &'a mut [bool],
    /// For each block, the phi that still lacks an entry for it.
    awaited_by: &'a mut [Value],
}

impl Verifier<'_> {
    fn function_position(&self) -> Position {
        self.globals[self.function.id].position
    }

    fn check_parameters(&self) -> Result<()> {
        let declared = self.globals.signature_of(self.function).params.iter().map(|param| param.ty);
        if declared.eq(self.function.params().map(|param| self.function.ty(param))) {
            return Ok(());
        }
        Err(Error::new(self.function_position(), "the function's parameters differ from its signature"))
    }

    fn check_block(&mut self, block: Block) -> Result<()> {
        let function = self.function;
        if function.terminator(block).is_none() {
            let last = function.instructions(block).last();
            let position = last.map_or(self.function_position(), |last| function.position(last));
            return Err(Error::new(position, "a block does not end in a terminator"));
        }
        for phi in function.phis(block) {
            self.check_row(phi, block)?;
            self.check_phi(phi, block)?;
            self.is_defined[phi.index()] = true;
        }
        for inst in function.body(block) {
            self.check_row(inst, block)?;
            function.operands(inst).try_for_each(|operand| self.check_available(operand, inst, block))?;
            self.is_defined[inst.index()] = true;
            if function.opcode(inst).is_terminator() {
                self.check_terminator(inst)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn check_row(&self, inst: Value, block: Block) -> Result<()> {
        let function = self.function;
        if !function.opcode(inst).is_instruction() || function.block_of(inst) != block {
            return Err(broken(function, inst, "is linked into a block that it does not belong to"));
        }
        types::check(function, self.globals, inst)
    }

    /// Checks that `operand` has a value where `user` reads it, in `block`.
    #[inline]
    fn check_available(&self, operand: Value, user: Value, block: Block) -> Result<()> {
        let (opcode, home) = (self.function.opcode(operand), self.function.block_of(operand));
        let rule = if opcode == Opcode::Param || opcode.is_constant() {
            return Ok(());
        } else if home == Block::NONE {
            "uses a value that is in no block"
        } else if !self.dominators.dominates(home, block) {
            "uses a value that is not defined on every path to it"
        } else if !self.is_defined[operand.index()] && self.function.opcode(user) != Opcode::Phi {
            "uses a value before its definition"
        } else {
            return Ok(());
        };
        Err(broken(self.function, user, rule))
    }

    fn check_phi(&mut self, phi: Value, block: Block) -> Result<()> {
        let (function, predecessors) = (self.function, self.cfg.predecessors(block));
        if block == Block::ENTRY {
            return Err(broken(function, phi, "stands in the entry block"));
        }
        predecessors.iter().for_each(|from| self.awaited_by[from.index()] = phi);
        let mut entries = 0;
        for (value, from) in function.pairs(phi) {
            if from.index() >= function.block_count() {
                return Err(broken(function, phi, "names a block that does not exist"));
            }
            if !self.cfg.is_reachable(from) {
                continue;
            }
            if std::mem::replace(&mut self.awaited_by[from.index()], Value::NONE) != phi {
                return Err(broken(function, phi, "names a block twice, or one that is no predecessor"));
            }
            if function.ty(value) != function.ty(phi) {
                let rule = format_args!("of {} has an entry of {}", function.ty(phi), function.ty(value));
                return Err(broken(function, phi, rule));
            }
            self.check_available(value, phi, from)?;
            entries += 1;
        }
        if entries < predecessors.len() {
            return Err(broken(function, phi, "lacks an entry for a predecessor"));
        }
        Ok(())
    }

    fn check_terminator(&self, terminator: Value) -> Result<()> {
        let function = self.function;
        if function.next(terminator).is_some() {
            return Err(broken(function, terminator, "is not the last instruction of its block"));
        }
        if function.block_operands(terminator).contains(&Block::ENTRY) {
            return Err(broken(function, terminator, "goes to the entry block"));
        }
        if function.opcode(terminator) == Opcode::Switch {
            // Constants are interned, so equal cases are one row.
            let mut cases: Vec<Value> = function.operands(terminator).skip(1).collect();
            cases.sort_unstable();
            if cases.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err(broken(function, terminator, "has two cases with one value"));
            }
        }
        Ok(())
    }
}
