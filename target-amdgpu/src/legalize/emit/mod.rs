//! The builder through which all legal IR is written.
//!
//! Each pure operation is first folded, by its constants, its operands' definitions and their known bits, and then
//! looked up among those already emitted. Expansions can therefore be written for the general case alone: the masks,
//! extensions and repacking that a particular case does not need never reach the function.

mod casts;
mod compare;
mod fields;
mod fold;
mod halves;
mod numbering;
mod regions;
mod shorthand;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Dominators, KnownBits};
use comber_core::fold::Denormals;
use comber_core::{Block, DenormalMode, Flags, Function, Opcode, Place, Position, Range, Type, Value};

pub use fields::Field;
use numbering::Numbering;

use crate::abi::FunctionContext;
use crate::target::Chip;

pub const HALF_PAIR: Type = Type::F16.vector(2);
pub const SHORT_PAIR: Type = Type::I16.vector(2);
pub const FLOAT_PAIR: Type = Type::F32.vector(2);
const WORD_PAIR: Type = Type::I32.vector(2);
/// Shift amounts and lane numbers are wanted so often that they bypass the function's constant table.
const SMALL_WORDS: usize = 65;

/// An instruction without its operands.
#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub opcode: Opcode,
    pub ty: Type,
    pub imm: u32,
    pub flags: Flags,
}

impl Op {
    pub const fn new(opcode: Opcode, ty: Type) -> Self {
        Self { opcode, ty, imm: 0, flags: Flags::empty() }
    }

    #[inline]
    pub fn of(function: &Function, inst: Value) -> Self {
        Self {
            opcode: function.opcode(inst),
            ty: function.ty(inst),
            imm: function.imm(inst),
            flags: function.flags(inst),
        }
    }

    pub const fn with_imm(self, imm: u32) -> Self {
        Self { imm, ..self }
    }

    pub const fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub const fn with_type(self, ty: Type) -> Self {
        Self { ty, ..self }
    }
}

pub struct Emitter<'a> {
    pub function: Function,
    pub known: KnownBits<'a>,
    pub arena: &'a Bump,
    /// The block at whose end code goes.
    pub block: Block,
    pub position: Position,
    /// What is being emitted feeds a `Freeze`, so it may not be undefined.
    pub is_frozen: bool,
    pub flushes_f32: bool,
    pub chip: &'static Chip,
    denormals: Denormals,
    dominators: Dominators<'a>,
    /// For each block, the source block that it is a piece of.
    origins: BumpVec<'a, Block>,
    /// How many branches of an expansion surround the code being emitted.
    pub nesting: u32,
    /// The dividend, divisor, quotient and remainder of each one that branches.
    pub long_divisions: Vec<[Value; 4]>,
    /// Strict whole-wave and whole-quad modes repeat only straight code, so no short cut may branch.
    pub has_strict_modes: bool,
    numbering: Numbering<'a>,
    small_words: [Value; SMALL_WORDS],
    /// Unused lanes ask for the same one again and again.
    last_undefined: Value,
}

impl<'a> Emitter<'a> {
    /// Starts a function that has a block for each block of `source`, under the same number.
    pub fn new(
        source: &Function,
        params: impl IntoIterator<Item = Type>,
        context: &FunctionContext<'_>,
        dominators: Dominators<'a>,
        arena: &'a Bump,
    ) -> Self {
        let mut function = Function::new(source.id, params);
        function.reserve(source.value_count() * 2);
        for _ in 1..source.block_count() {
            function.add_block();
        }
        Self {
            known: KnownBits::of_leaves(&function, arena),
            function,
            arena,
            block: Block::ENTRY,
            position: context.globals[source.id].position,
            is_frozen: false,
            flushes_f32: context.denormals_f32 == DenormalMode::Flush,
            chip: context.target.chip,
            denormals: Denormals::of(&context.globals.declaration_of(source).attributes),
            dominators,
            origins: BumpVec::from_iter_in(source.blocks(), arena),
            nesting: 0,
            long_divisions: Vec::new(),
            has_strict_modes: false,
            numbering: Numbering::new(source.value_count(), arena),
            small_words: [Value::NONE; SMALL_WORDS],
            last_undefined: Value::NONE,
        }
    }

    /// A pure operation with a fixed number of operands.
    #[inline(always)]
    pub fn emit(&mut self, op: Op, operands: &[Value]) -> Value {
        match *operands {
            [first] => self.emit_with_arity(op, [first]),
            [first, second] => self.emit_with_arity(op, [first, second]),
            [first, second, third] => self.emit_with_arity(op, [first, second, third]),
            _ => unreachable!("such an operation has one to three operands"),
        }
    }

    /// Each arity has its own copy, with no loops and with only the rules that can apply.
    #[inline(never)]
    fn emit_with_arity<const N: usize>(&mut self, op: Op, mut operands: [Value; N]) -> Value {
        let mut constants = 0;
        for operand in operands {
            match self.function.opcode(operand) {
                Opcode::Const => constants += 1,
                Opcode::Undef => return self.emit_on_undefined(op, &operands),
                _ => {}
            }
        }
        if constants == N
            && let Some(folded) = self.fold_constants(op, &operands)
        {
            return folded;
        }
        if constants != 0
            && let [left, right, ..] = operands.as_mut_slice()
            && self.constant(*left).is_some()
            && op.opcode.is_commutative()
            && self.constant(*right).is_none()
        {
            std::mem::swap(left, right);
        }
        if let Some(simpler) = self.simplify(op, &operands, constants != 0) {
            return simpler;
        }
        let value = self.find_or_add_row(op, &operands);
        let bits = if op.opcode.is_integer_arithmetic() { self.known.get(value).constant() } else { None };
        bits.map_or(value, |bits| self.bits(op.ty, bits))
    }

    /// Appends an instruction as it is.
    #[inline(never)]
    pub fn append(&mut self, op: Op, operands: &[Value]) -> Value {
        self.add_row(op, operands)
    }

    #[inline(always)]
    fn add_row(&mut self, op: Op, operands: &[Value]) -> Value {
        let inst = self.function.create(op.opcode, op.ty, operands, op.imm);
        self.function.set_flags(inst, op.flags);
        self.attach(inst, op, operands)
    }

    /// Puts a new row, made of `op` and `operands`, at the end of the current block.
    #[inline(always)]
    fn attach(&mut self, inst: Value, op: Op, operands: &[Value]) -> Value {
        self.function.set_position(inst, self.position);
        self.function.insert(inst, Place::End(self.block));
        if self.may_have_known_bits(op, operands) {
            self.known.update(&self.function, inst);
        } else {
            self.known.add_new_rows(&self.function);
        }
        inst
    }

    /// Spares the analysis the commonest instructions of which it would learn nothing that is used here.
    #[inline(always)]
    fn may_have_known_bits(&self, op: Op, operands: &[Value]) -> bool {
        use Opcode::*;
        if !(op.ty.is_int() || op.ty.is_pointer()) {
            return false;
        }
        match (op.opcode, operands) {
            (Add | Xor, &[left, right]) => !self.is_opaque(left) && !self.is_opaque(right),
            (Bitcast | Trunc | ExtractElement | Gep, &[first, ..]) => !self.is_opaque(first),
            (Select, &[_, if_true, if_false]) => !self.is_opaque(if_true) && !self.is_opaque(if_false),
            (FunnelShr | ICmp | FCmp | Load, _) => false,
            _ => true,
        }
    }

    #[inline]
    fn is_opaque(&self, value: Value) -> bool {
        let bits = self.known.get(value);
        bits.zeros | bits.ones == 0 && bits.sign_bits() == 1
    }

    /// Promises a range for a value that nothing uses yet.
    pub fn assume_range(&mut self, value: Value, range: Range) {
        if range.min <= range.max {
            self.function.ranges.insert(value, range);
            self.known.assume_range(value, range);
        }
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<u64> {
        self.function.constant(value)
    }

    /// The greatest unsigned value, which is also the mask of the bits that may be set.
    #[inline]
    pub fn max(&self, value: Value) -> u64 {
        self.known.get(value).max()
    }

    /// The left operand and the constant right one, if `value` is such an operation.
    // Inlined, the common miss is one compare.
    #[inline(always)]
    pub fn with_constant(&self, value: Value, opcode: Opcode) -> Option<(Value, u64)> {
        if self.function.opcode(value) == opcode { self.left_and_constant(value) } else { None }
    }

    fn left_and_constant(&self, inst: Value) -> Option<(Value, u64)> {
        let [left, right] = self.function.args(inst);
        Some((left, self.constant(right)?))
    }

    /// The constant with these bits.
    #[inline(never)]
    pub fn bits(&mut self, ty: Type, bits: u64) -> Value {
        self.small_word(ty, bits).and_then(|cached| cached.get()).unwrap_or_else(|| self.intern(ty, bits))
    }

    #[inline]
    fn small_word(&mut self, ty: Type, bits: u64) -> Option<&mut Value> {
        (ty == Type::I32 && bits < SMALL_WORDS as u64).then(|| &mut self.small_words[bits as usize])
    }

    #[inline(never)]
    fn intern(&mut self, ty: Type, bits: u64) -> Value {
        let constant = self.function.make_constant(ty, bits);
        self.known.add_new_rows(&self.function);
        if let Some(cached) = self.small_word(ty, bits) {
            *cached = constant;
        }
        constant
    }

    pub fn word(&mut self, bits: u32) -> Value {
        self.bits(Type::I32, bits.into())
    }

    /// Stands for poison too: several source values may share a dword, and one must not spoil the others.
    pub fn undefined(&mut self, ty: Type) -> Value {
        if self.is_frozen {
            return self.bits(ty, 0);
        }
        if self.last_undefined.get().is_none_or(|last| self.ty(last) != ty) {
            self.last_undefined = self.function.make_undef(ty);
            self.known.add_new_rows(&self.function);
        }
        self.last_undefined
    }

    /// `count` values in the arena, each made by `make` from its index.
    #[inline]
    pub fn list(&mut self, count: usize, mut make: impl FnMut(&mut Self, usize) -> Value) -> &'a [Value] {
        let values = self.arena.alloc_slice_fill_copy(count, Value::NONE);
        for (index, value) in values.iter_mut().enumerate() {
            *value = make(self, index);
        }
        values
    }

    #[inline]
    pub fn one(&self, value: Value) -> &'a [Value] {
        std::slice::from_ref(self.arena.alloc(value))
    }
}

/// A type that exists only on the way to or from memory, and has no constants.
fn is_glue(ty: Type) -> bool {
    ty == Type::I8 || ty == Type::I16 || ty.is_vector() && ty != HALF_PAIR
}
