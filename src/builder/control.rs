//! Variables, blocks and branches.
//!
//! Until `finish`, a variable is an `alloca` where it was declared, so the verifier proves that each use follows that.

use comber_core::{self as ir, Access, Opcode};

use super::{KernelBuilder, Type, Value, expect};

/// A straight run of operations, which ends in one jump, branch or return.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    id: ir::Block,
    owner: u32,
}

/// Holds a value that may change. It takes no memory.
#[derive(Clone, Copy, Debug)]
pub struct Variable(Value);

impl KernelBuilder {
    /// A variable of the type of its first value. Every path to a use of it must pass through here.
    #[track_caller]
    pub fn variable(&mut self, initial: Value) -> Variable {
        let slot = self.emit(initial.ty, &[initial], |at| {
            let size = at.function.make_constant(ir::Type::I32, initial.ty.ir.bytes().into());
            let slot = at.emit(Opcode::Alloca, Type::PRIVATE_POINTER.ir, &[size], 1);
            at.store(slot, initial.row, Access::aligned(1));
            Ok(slot)
        });
        self.variables.push((slot.row, slot.ty.ir));
        Variable(slot)
    }

    /// The value that a variable has here.
    #[track_caller]
    pub fn get(&mut self, Variable(slot): Variable) -> Value {
        self.emit(slot.ty, &[slot], |at| Ok(at.load(slot.ty.ir, slot.row, Access::aligned(1))))
    }

    #[track_caller]
    pub fn set(&mut self, Variable(slot): Variable, value: Value) {
        self.emit(Type::VOID, &[slot, value], |at| {
            expect(slot.ty, value).map(|()| at.store(slot.row, value.row, Access::aligned(1)))
        });
    }

    /// A new block, to jump to and to [`enter`](Self::enter).
    pub fn block(&mut self) -> Block {
        Block { id: self.function.add_block(), owner: self.owner }
    }

    /// Makes a block the current one.
    #[track_caller]
    pub fn enter(&mut self, block: Block) {
        self.require_own(block.owner);
        if block.owner == self.owner {
            self.block = block.id;
        }
    }

    /// Ends the current block.
    #[track_caller]
    pub fn jump(&mut self, target: Block) {
        self.require_own(target.owner);
        self.emit(Type::VOID, &[], |at| Ok(at.br(target.id)));
    }

    /// Ends the current block.
    #[track_caller]
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.require_own(if_true.owner);
        self.require_own(if_false.owner);
        self.emit(Type::VOID, &[condition], |at| {
            expect(Type::BOOL, condition).map(|()| at.cond_br(condition.row, if_true.id, if_false.id))
        });
    }

    /// Ends the current block, and the work-item with it.
    #[track_caller]
    pub fn ret(&mut self) {
        self.emit(Type::VOID, &[], |at| Ok(at.ret(None)));
    }

    #[track_caller]
    pub fn if_then(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let (body, after) = (self.block(), self.block());
        self.branch(condition, body, after);
        self.fill(body, then, after);
        self.enter(after);
    }

    #[track_caller]
    pub fn if_else(&mut self, condition: Value, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (if_true, if_false, after) = (self.block(), self.block(), self.block());
        self.branch(condition, if_true, if_false);
        self.fill(if_true, then, after);
        self.fill(if_false, otherwise, after);
        self.enter(after);
    }

    /// Runs `body` for as long as what `condition` builds is true.
    #[track_caller]
    pub fn while_loop(&mut self, condition: impl FnOnce(&mut Self) -> Value, body: impl FnOnce(&mut Self)) {
        let (header, inside, after) = (self.block(), self.block(), self.block());
        self.jump(header);
        self.enter(header);
        let goes_on = condition(self);
        self.branch(goes_on, inside, after);
        self.fill(inside, body, header);
        self.enter(after);
    }

    /// Builds into `block`, and goes on to `next` unless the code has left by another way.
    #[track_caller]
    fn fill(&mut self, block: Block, build: impl FnOnce(&mut Self), next: Block) {
        self.enter(block);
        build(self);
        if self.is_open() {
            self.jump(next);
        }
    }
}
