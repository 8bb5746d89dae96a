//! Appends scalar instructions to the kernel, folding those on constants.

use comber_core::{Access, Block, Builder, Flags, FloatPredicate, Function, GlobalId, Globals, IntPredicate};
use comber_core::{AddressSpace, Global, GlobalKind, Initializer, Linkage, Variable, Visibility};
use comber_core::{Aggregate, Intrinsic, Opcode, Place, Position, Type, Value, fold};
use hashbrown::HashMap;

use super::values::{Run, Scalars};

/// The first symbol of the module.
pub const KERNEL: GlobalId = GlobalId(0);

pub struct Emitter {
    pub function: Function,
    pub globals: Globals,
    pub block: Block,
    pub position: Position,
    /// What float arithmetic is allowed at present.
    pub float_flags: Flags,
    pub wave_size: u32,
    pub workgroup_size: [u32; 3],
    /// LDS through which the lanes of a wave trade values, once something needs it.
    pub exchange: Option<Value>,
    /// The addresses of the constant arrays that have been put in memory.
    pub tables: HashMap<Run, Value>,
    /// A result since the end of the last label depends on which lanes run together.
    pub has_read_other_lanes: bool,
}

/// A value, or a number that takes the type of the other operand.
pub trait Operand: Copy {
    fn value(self, function: &mut Function, ty: Type) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Function, _: Type) -> Value {
        self
    }
}

impl Operand for f64 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        function.make_float(ty, self)
    }
}

impl Operand for i32 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        function.make_int(ty, self.into())
    }
}

impl Operand for u32 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        function.make_constant(ty, self.into())
    }
}

macro_rules! shorthands {
    ($($name:ident $opcode:ident,)*) => {$(
        pub fn $name(&mut self, left: Value, right: impl Operand) -> Value {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl Emitter {
    /// The function has no parameters yet, and serves to hold constants.
    pub fn new(wave_size: u32) -> Self {
        Self {
            function: Function::new(KERNEL, []),
            globals: Globals::default(),
            block: Block::ENTRY,
            position: Position::NONE,
            float_flags: Flags::empty(),
            wave_size,
            workgroup_size: [1; 3],
            exchange: None,
            tables: HashMap::new(),
            has_read_other_lanes: false,
        }
    }

    #[inline]
    pub fn builder(&mut self) -> Builder<'_> {
        Builder { function: &mut self.function, place: Place::End(self.block), position: self.position }
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub fn constant(&mut self, ty: Type, number: impl Operand) -> Value {
        number.value(&mut self.function, ty)
    }

    /// A constant of the type of `other`.
    pub fn like(&mut self, other: Value, number: impl Operand) -> Value {
        self.constant(self.ty(other), number)
    }

    pub fn dword(&mut self, number: u32) -> Value {
        self.constant(Type::I32, number)
    }

    /// A pure operation on scalars.
    pub fn pure(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32) -> Value {
        if let Some(bits) = self.folded(opcode, ty, operands, imm) {
            return self.function.make_constant(ty, bits);
        }
        let inst = self.builder().emit(opcode, ty, operands, imm);
        if opcode.is_float_arithmetic() {
            self.function.set_flags(inst, self.flags_for(ty));
        }
        inst
    }

    #[inline]
    fn folded(&self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32) -> Option<u64> {
        let mut bits = [0; 3];
        for (bits, &operand) in bits.iter_mut().zip(operands) {
            *bits = self.function.constant(operand)?;
        }
        fold::scalar(opcode, ty, self.ty(operands[0]), imm, &bits[..operands.len()]).filter(|_| !ty.is_pointer())
    }

    /// The approximate quotient of doubles would turn a division by zero into a NaN.
    fn flags_for(&self, ty: Type) -> Flags {
        if ty == Type::F64 { self.float_flags - Flags::APPROXIMATE - Flags::RECIPROCAL } else { self.float_flags }
    }

    /// An operation whose result has the type of its first operand.
    pub fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        self.pure(opcode, self.ty(operands[0]), operands, 0)
    }

    pub fn unary(&mut self, opcode: Opcode, operand: Value) -> Value {
        self.apply(opcode, &[operand])
    }

    pub fn binary(&mut self, opcode: Opcode, left: Value, right: impl Operand) -> Value {
        let right = self.like(left, right);
        self.apply(opcode, &[left, right])
    }

    /// `number - value`, and so on.
    pub fn reversed(&mut self, opcode: Opcode, number: impl Operand, value: Value) -> Value {
        let number = self.like(value, number);
        self.apply(opcode, &[number, value])
    }

    /// Integer arithmetic that is known not to wrap.
    pub fn unwrapped(&mut self, opcode: Opcode, left: Value, right: impl Operand) -> Value {
        let result = self.binary(opcode, left, right);
        if self.function.opcode(result) == opcode {
            self.function.set_flags(result, Flags::NUW);
        }
        result
    }

    shorthands! {
        add Add, sub Sub, mul Mul, and And, or Or, xor Xor, shl Shl, lshr LShr,
        fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv,
    }

    /// `left * right + addend`, fused if that is allowed.
    pub fn multiply_add(&mut self, left: Value, right: impl Operand, addend: impl Operand) -> Value {
        let product = self.fmul(left, right);
        self.fadd(product, addend)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: impl Operand) -> Value {
        let right = self.like(left, right);
        self.pure(Opcode::ICmp, Type::I1, &[left, right], predicate.to_imm())
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: impl Operand) -> Value {
        let right = self.like(left, right);
        self.pure(Opcode::FCmp, Type::I1, &[left, right], predicate.to_imm())
    }

    pub fn select(&mut self, condition: Value, if_true: impl Operand, if_false: Value) -> Value {
        let if_true = self.like(if_false, if_true);
        match self.function.constant(condition) {
            Some(0) => if_false,
            Some(_) => if_true,
            None => self.builder().select(condition, if_true, if_false),
        }
    }

    pub fn cast(&mut self, opcode: Opcode, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.pure(opcode, ty, &[value], 0) }
    }

    pub fn resize(&mut self, integer: Value, ty: Type, is_signed: bool) -> Value {
        let extension = if is_signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if ty.bits() < self.ty(integer).bits() { Opcode::Trunc } else { extension }, integer, ty)
    }

    pub fn resize_float(&mut self, float: Value, ty: Type) -> Value {
        self.cast(if ty.bits() < self.ty(float).bits() { Opcode::FpTrunc } else { Opcode::FpExt }, float, ty)
    }

    /// The same bits as scalars of another type, which they must fill exactly.
    pub fn regroup(&mut self, scalars: &[Value], ty: Type) -> Scalars {
        let as_number = |ty: Type| if ty.is_pointer() { Type::int(ty.bits()) } else { ty };
        let (source, target) = (as_number(self.ty(scalars[0])), as_number(ty));
        let mut parts: Scalars = scalars.iter().map(|&scalar| self.cast(Opcode::PtrToInt, scalar, source)).collect();
        if source.bits() == target.bits() {
            parts.iter_mut().for_each(|part| *part = self.cast(Opcode::Bitcast, *part, target));
        } else {
            let (whole, lanes) = (self.join(&parts), parts.len() as u32 * source.bits() / target.bits());
            let whole = self.builder().cast(Opcode::Bitcast, whole, vector_of(target, lanes));
            parts = self.split(whole);
        }
        parts.iter().map(|&part| self.cast(Opcode::IntToPtr, part, ty)).collect()
    }

    /// One scalar as it is, or several as a vector.
    pub fn join(&mut self, scalars: &[Value]) -> Value {
        if let [only] = *scalars { only } else { self.builder().build_vector(scalars) }
    }

    pub fn split(&mut self, whole: Value) -> Scalars {
        match self.ty(whole).lanes() {
            1 => Scalars::from_slice(&[whole]),
            lanes => (0..lanes).map(|lane| self.builder().extract_element(whole, lane)).collect(),
        }
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, arguments: &[Value]) -> Value {
        self.has_read_other_lanes |= intrinsic.is_convergent() && ty != Type::VOID;
        self.builder().intrinsic(intrinsic, ty, arguments)
    }

    /// A float intrinsic whose result has the type of its first argument.
    pub fn function_of(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Value {
        let ty = self.ty(arguments[0]);
        let inst = self.intrinsic(intrinsic, ty, arguments);
        self.function.set_flags(inst, self.flags_for(ty));
        inst
    }

    pub fn load(&mut self, ty: Type, address: Value, align: u32) -> Value {
        self.builder().load(ty, address, Access::aligned(align))
    }

    /// Emits `action` under a condition. Where that fails, its result is `otherwise`.
    pub fn only_if(
        &mut self,
        condition: Value,
        otherwise: Option<Value>,
        action: &mut dyn FnMut(&mut Self) -> Value,
    ) -> Value {
        let [before, after] = self.enter_if(condition);
        let result = action(self);
        let inside = self.continue_at(after);
        otherwise.map_or(result, |otherwise| self.phi(&[otherwise, result], &[before, inside]))
    }

    /// Goes on in a block that runs under a condition. Gives the block that this ends, and the one where both meet.
    pub fn enter_if(&mut self, condition: Value) -> [Block; 2] {
        let (inside, after) = (self.function.add_block(), self.function.add_block());
        self.builder().cond_br(condition, inside, after);
        [std::mem::replace(&mut self.block, inside), after]
    }

    /// Branches to a block and goes on there. Gives the block that this ends.
    pub fn continue_at(&mut self, block: Block) -> Block {
        self.builder().br(block);
        std::mem::replace(&mut self.block, block)
    }

    pub fn phi(&mut self, values: &[Value], blocks: &[Block]) -> Value {
        let ty = self.ty(values[0]);
        self.builder().phi(ty, values, blocks)
    }

    pub fn byte_array(&mut self, size: u32) -> Type {
        self.globals.types.intern(Aggregate::Array { element: Type::I8, length: size.into() })
    }

    /// The address of a new variable in LDS, or of a constant.
    pub fn add_variable(&mut self, size: u32, align: u32, initializer: Initializer) -> Value {
        let is_constant = initializer != Initializer::Undefined;
        let (space, stem) =
            if is_constant { (AddressSpace::CONSTANT, "table") } else { (AddressSpace::LOCAL, "shared") };
        let ty = self.byte_array(size);
        let variable =
            Variable { ty, space, align, is_constant, is_externally_initialized: false, section: None, initializer };
        let name = format!("{}.{stem}.{}", self.globals[KERNEL].name, self.globals.symbols.len());
        let id = self.add_symbol(name, Linkage::Internal, GlobalKind::Variable(variable));
        self.function.make_global_address(Type::pointer(space), id)
    }

    pub fn add_symbol(&mut self, name: String, linkage: Linkage, kind: GlobalKind) -> GlobalId {
        let visibility = if linkage.is_local() { Visibility::Default } else { Visibility::Protected };
        let position = self.position;
        self.globals.add(Global { name: name.into(), linkage, visibility, is_retained: false, position, kind })
    }
}

pub fn vector_of(element: Type, lanes: u32) -> Type {
    if lanes == 1 { element } else { element.vector(lanes) }
}
