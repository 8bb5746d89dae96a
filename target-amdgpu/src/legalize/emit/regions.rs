//! Blocks, branches and phis, and the loops and conditionals that some expansions need.
//!
//! An expansion leaves the builder in a new block, where the rest of the source block then goes. What it computes
//! inside a branch or loop is kept out of value numbering, as it need not dominate what follows.

use comber_core::{Block, Opcode, Type, Value};

use super::{Emitter, Op};
use crate::legalize::PHI_OF_EXPANSION;

impl<'a> Emitter<'a> {
    /// A new piece of the current source block.
    pub fn add_block(&mut self) -> Block {
        self.origins.push(self.origins[self.block.index()]);
        self.function.add_block()
    }

    fn append_with_blocks(&mut self, opcode: Opcode, ty: Type, operands: &[Value], blocks: &[Block]) -> Value {
        let inst = self.function.create_with_blocks(opcode, ty, operands, blocks);
        if self.has_strict_modes && opcode == Opcode::Phi && self.origins[self.block.index()] != self.block {
            self.function.set_flags(inst, PHI_OF_EXPANSION);
        }
        self.attach(inst, Op::new(opcode, ty), operands)
    }

    pub fn jump(&mut self, target: Block) -> Value {
        self.append_with_blocks(Opcode::Br, Type::VOID, &[], &[target])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        match self.constant(condition) {
            Some(taken) => self.jump(if taken != 0 { if_true } else { if_false }),
            None if if_true == if_false || self.function.is_undefined(condition) => self.jump(if_false),
            None => self.fork(condition, if_true, if_false),
        }
    }

    /// A conditional branch that keeps both edges, whatever the condition.
    fn fork(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        let (condition, targets) = match self.with_constant(condition, Opcode::Xor) {
            Some((opposite, _)) => (opposite, [if_false, if_true]),
            None => (condition, [if_true, if_false]),
        };
        self.append_with_blocks(Opcode::CondBr, Type::VOID, &[condition], &targets)
    }

    /// The value that is `values[i]` on arrival from `blocks[i]`; a phi only if they differ.
    pub fn merge(&mut self, ty: Type, values: &[Value], blocks: &[Block]) -> Value {
        match values {
            [] => self.undefined(ty),
            [first, rest @ ..] if rest.iter().all(|value| value == first) => *first,
            _ => self.append_with_blocks(Opcode::Phi, ty, values, blocks),
        }
    }

    /// A phi whose entries are added later, and of which nothing is known.
    pub fn open_phi(&mut self, ty: Type) -> Value {
        self.append_with_blocks(Opcode::Phi, ty, &[], &[])
    }

    /// Emits code that does not dominate the rest of its source block.
    pub fn aside<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.nesting += 1;
        let result = emit(self);
        self.nesting -= 1;
        result
    }

    /// What `body` gives where the condition holds, and `otherwise` elsewhere.
    pub fn only_if(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        body: impl FnOnce(&mut Self) -> &'a [Value],
    ) -> &'a [Value] {
        match self.constant(condition) {
            Some(0) => return self.arena.alloc_slice_copy(otherwise),
            Some(_) => return body(self),
            None => {}
        }
        let (head, taken, join) = (self.block, self.add_block(), self.add_block());
        self.fork(condition, taken, join);
        self.block = taken;
        let results = self.aside(body);
        self.jump(join);
        let blocks = [head, std::mem::replace(&mut self.block, join)];
        self.list(results.len(), |b, index| b.merge(b.ty(results[index]), &[otherwise[index], results[index]], &blocks))
    }

    /// A loop that runs at least once. From its state, `body` gives the next state and whether to go round again.
    /// The result is the last state that it gave.
    pub fn repeat(
        &mut self,
        initial: &[Value],
        body: impl FnOnce(&mut Self, &'a [Value]) -> (&'a [Value], Value),
    ) -> &'a [Value] {
        let (before, header, exit) = (self.block, self.add_block(), self.add_block());
        self.jump(header);
        self.block = header;
        let state = self.list(initial.len(), |b, index| b.open_phi(b.ty(initial[index])));
        let (next, again) = self.aside(|b| body(b, state));
        self.fork(again, header, exit);
        for (index, &phi) in state.iter().enumerate() {
            self.function.add_pair(phi, initial[index], before);
            self.function.add_pair(phi, next[index], self.block);
        }
        self.block = exit;
        next
    }
}
