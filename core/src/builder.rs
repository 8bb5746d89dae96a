//! Emits instructions one after another at a [`Place`]. It folds nothing.

use crate::{Access, Block, Flags, FloatPredicate, Function, IntPredicate, Intrinsic};
use crate::{Opcode, Place, Position, Type, Value};

pub struct Builder<'f> {
    pub function: &'f mut Function,
    pub place: Place,
    /// The source position that new instructions get.
    pub position: Position,
}

impl Function {
    /// A builder whose instructions take the source position of the code beside them.
    pub fn at(&mut self, place: Place) -> Builder<'_> {
        let neighbour = match place {
            Place::After(value) => Some(value),
            Place::Start(block) => self.first_in_body(block),
            Place::End(block) => self.terminator(block),
        };
        let position = neighbour.map_or(Position::NONE, |neighbour| self.position(neighbour));
        Builder { function: self, place, position }
    }

    /// A builder for what will replace an instruction of a block's body.
    pub fn before(&mut self, inst: Value) -> Builder<'_> {
        Builder { place: self.place_before(inst), position: self.position(inst), function: self }
    }
}

impl Builder<'_> {
    /// Puts a detached instruction here.
    #[inline]
    pub fn attach(&mut self, inst: Value) -> Value {
        self.function.set_position(inst, self.position);
        self.function.insert(inst, self.place);
        if !matches!(self.place, Place::End(_)) && self.function.opcode(inst) != Opcode::Phi {
            self.place = Place::After(inst);
        }
        inst
    }

    #[inline]
    pub fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32) -> Value {
        let inst = self.function.create(opcode, ty, operands, imm);
        self.attach(inst)
    }

    /// An operation whose result has the type of its first operand.
    #[inline]
    pub fn arithmetic(&mut self, opcode: Opcode, operands: &[Value], flags: Flags) -> Value {
        let inst = self.emit(opcode, self.function.ty(operands[0]), operands, 0);
        self.function.set_flags(inst, flags);
        inst
    }

    pub fn unary(&mut self, opcode: Opcode, operand: Value) -> Value {
        self.arithmetic(opcode, &[operand], Flags::empty())
    }

    pub fn binary(&mut self, opcode: Opcode, left: Value, right: Value) -> Value {
        self.arithmetic(opcode, &[left, right], Flags::empty())
    }

    /// An integer operation with a constant on the right.
    pub fn binary_with(&mut self, opcode: Opcode, left: Value, right: i64) -> Value {
        let right = self.function.make_int(self.function.ty(left), right);
        self.binary(opcode, left, right)
    }

    pub fn not(&mut self, operand: Value) -> Value {
        self.binary_with(Opcode::Xor, operand, -1)
    }

    pub fn cast(&mut self, opcode: Opcode, operand: Value, ty: Type) -> Value {
        self.emit(opcode, ty, &[operand], 0)
    }

    /// Extends or truncates an integer to `ty`, or gives it back if it has that width.
    pub fn resize(&mut self, operand: Value, ty: Type, signed: bool) -> Value {
        match self.function.ty(operand).element_bits().cmp(&ty.element_bits()) {
            std::cmp::Ordering::Less => self.cast(if signed { Opcode::SExt } else { Opcode::ZExt }, operand, ty),
            std::cmp::Ordering::Equal => operand,
            std::cmp::Ordering::Greater => self.cast(Opcode::Trunc, operand, ty),
        }
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.emit(Opcode::ICmp, self.function.ty(left).with_element(Type::I1), &[left, right], predicate.to_imm())
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.emit(Opcode::FCmp, self.function.ty(left).with_element(Type::I1), &[left, right], predicate.to_imm())
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Opcode::Select, self.function.ty(if_true), &[condition, if_true, if_false], 0)
    }

    pub fn gep(&mut self, base: Value, index: Value, stride: u32, flags: Flags) -> Value {
        let inst = self.emit(Opcode::Gep, self.function.ty(base), &[base, index], stride);
        self.function.set_flags(inst, flags);
        inst
    }

    /// The address `bytes` after the scalar pointer `base`.
    pub fn offset(&mut self, base: Value, bytes: i64, flags: Flags) -> Value {
        if bytes == 0 {
            return base;
        }
        let index = self.function.make_int(self.function.ty(base).address_space().index_type(), bytes);
        self.gep(base, index, 1, flags)
    }

    pub fn extract_element(&mut self, vector: Value, lane: u32) -> Value {
        let lane = self.function.make_constant(Type::I32, lane.into());
        self.emit(Opcode::ExtractElement, self.function.ty(vector).element(), &[vector, lane], 0)
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let lane = self.function.make_constant(Type::I32, lane.into());
        self.emit(Opcode::InsertElement, self.function.ty(vector), &[vector, element, lane], 0)
    }

    pub fn build_vector(&mut self, elements: &[Value]) -> Value {
        self.emit(Opcode::BuildVector, self.function.ty(elements[0]).vector(elements.len() as u32), elements, 0)
    }

    pub fn shuffle(&mut self, first: Value, second: Value, mask: &[u32]) -> Value {
        let inst = self.function.create_shuffle(first, second, mask);
        self.attach(inst)
    }

    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.emit(Opcode::Load, ty, &[address], access.to_imm())
    }

    pub fn store(&mut self, address: Value, value: Value, access: Access) -> Value {
        self.emit(Opcode::Store, Type::VOID, &[address, value], access.to_imm())
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, arguments: &[Value]) -> Value {
        self.emit(Opcode::Intrinsic, ty, arguments, intrinsic.to_imm(0))
    }

    /// A phi in the block of this builder's place. More entries may follow, with [`Function::add_pair`].
    pub fn phi(&mut self, ty: Type, values: &[Value], blocks: &[Block]) -> Value {
        let inst = self.function.create_with_blocks(Opcode::Phi, ty, values, blocks);
        self.attach(inst)
    }

    pub fn br(&mut self, target: Block) -> Value {
        self.branch(Opcode::Br, &[], &[target])
    }

    pub fn cond_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        self.branch(Opcode::CondBr, &[condition], &[if_true, if_false])
    }

    /// The key and the default block come first in their lists.
    pub fn switch(&mut self, key_and_cases: &[Value], targets: &[Block]) -> Value {
        self.branch(Opcode::Switch, key_and_cases, targets)
    }

    pub fn ret(&mut self, value: Option<Value>) -> Value {
        let inst = self.function.create(Opcode::Ret, Type::VOID, value.as_slice(), 0);
        self.terminate(inst)
    }

    pub fn unreachable(&mut self) -> Value {
        let inst = self.function.create(Opcode::Unreachable, Type::VOID, &[], 0);
        self.terminate(inst)
    }

    fn branch(&mut self, opcode: Opcode, operands: &[Value], targets: &[Block]) -> Value {
        let inst = self.function.create_with_blocks(opcode, Type::VOID, operands, targets);
        self.terminate(inst)
    }

    /// Ends the block of this builder's place, in place of any terminator that it had.
    fn terminate(&mut self, terminator: Value) -> Value {
        let block = match self.place {
            Place::Start(block) | Place::End(block) => block,
            Place::After(value) => self.function.block_of(value).get().unwrap_or(Block::ENTRY),
        };
        if let Some(old) = self.function.terminator(block) {
            self.function.remove(old);
        }
        self.place = Place::End(block);
        self.attach(terminator)
    }
}
