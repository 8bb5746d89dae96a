//! Finds a function's fixed-size private objects, every address derived from them, and how each is used.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Cfg;
use comber_core::{AddressSpace, Block, Flags, Function, Opcode, Type, TypeTable, Value};

use super::lanes::gcd;
use crate::Context;

const MAX_OBJECT_BYTES: u64 = 1 << 15;
/// One access, copy or fill of more than this could not stay in registers.
const MAX_ACCESS_BYTES: u64 = 1024;

#[derive(Clone, Copy)]
pub struct Object {
    pub alloca: Value,
    pub size: u32,
    /// Something other than plain accesses, selects and phis sees its address.
    pub escapes: bool,
    /// A select or phi takes its address.
    pub is_chosen: bool,
    /// The greatest common divisor of the strides of its variable indices; zero if it has none.
    pub stride: u32,
    /// The type of its accesses while all are alike and at offset zero; `VOID` before the first.
    pub sole_type: Option<Type>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Address {
    pub object: u32,
    /// The constant part.
    pub offset: i32,
    /// As [`Object::stride`], for this address alone.
    pub stride: u32,
}

pub struct PrivateMemory<'a> {
    pub objects: BumpVec<'a, Object>,
    /// The loads, stores, copies and fills of the objects, block by block in program order.
    pub accesses: BumpVec<'a, Value>,
    /// Comparisons of addresses, with their known answers.
    pub comparisons: BumpVec<'a, (Value, bool)>,
    pub has_stored_addresses: bool,
    addresses: BumpVec<'a, (Value, Address)>,
    /// For each value, one more than its index in `addresses`, or zero.
    numbers: &'a mut [u32],
    types: &'a TypeTable,
}

impl Object {
    pub fn is_splittable(&self) -> bool {
        !self.escapes && !self.is_chosen && self.stride == 0
    }

    pub fn holds(&self, offset: i32, bytes: u32) -> bool {
        offset >= 0 && offset as u64 + u64::from(bytes) <= self.size.into()
    }
}

impl<'a> PrivateMemory<'a> {
    pub fn survey(function: &Function, cfg: &Cfg<'_>, context: &Context<'a>) -> Self {
        let arena = context.arena;
        let mut memory = Self {
            objects: BumpVec::new_in(arena),
            accesses: BumpVec::with_capacity_in(function.value_count() / 2, arena),
            comparisons: BumpVec::new_in(arena),
            has_stored_addresses: false,
            addresses: BumpVec::new_in(arena),
            numbers: arena.alloc_slice_fill_copy(function.value_count(), 0),
            types: &context.globals.types,
        };
        for &block in cfg.order() {
            for inst in function.body(block) {
                memory.visit(function, inst);
            }
        }
        for phi in cfg.order().iter().flat_map(|&block| function.phis(block)) {
            memory.note_choice(function, phi);
        }
        memory
    }

    #[inline]
    pub fn address(&self, value: Value) -> Option<Address> {
        let number = self.numbers.get(value.index())?.checked_sub(1)?;
        Some(self.addresses[number as usize].1)
    }

    /// How many bytes a surveyed access touches.
    pub fn access_bytes(&self, function: &Function, access: Value) -> u64 {
        match accessed_type(function, access) {
            Type::VOID => function.constant(function.operand(access, 2)).unwrap_or(u64::MAX),
            ty => self.types.store_size(ty),
        }
    }

    /// The addresses in objects that an access names: one, or two for a copy.
    pub fn addresses_of(&self, function: &Function, access: Value) -> impl Iterator<Item = Address> {
        let is_copy = matches!(function.opcode(access), Opcode::MemCopy | Opcode::MemMove);
        function.operands(access).take(1 + usize::from(is_copy)).filter_map(|operand| self.address(operand))
    }

    /// Must precede [`Self::remove_objects`], as the comparisons use addresses.
    pub fn fold_comparisons(&self, function: &mut Function) -> bool {
        for &(comparison, answer) in &self.comparisons {
            let answer = function.make_constant(Type::I1, answer.into());
            function.replace(comparison, answer);
        }
        !self.comparisons.is_empty()
    }

    /// Removes the objects that `is_gone` names by index, with every address into them.
    pub fn remove_objects(&self, function: &mut Function, is_gone: impl Fn(usize) -> bool) {
        for &(value, _) in self.addresses.iter().filter(|(_, address)| is_gone(address.object as usize)) {
            function.remove(value);
        }
    }

    fn add_address(&mut self, value: Value, address: Address) {
        self.addresses.push((value, address));
        self.numbers[value.index()] = self.addresses.len() as u32;
    }

    fn escape(&mut self, value: Value) -> bool {
        let address = self.address(value);
        address.inspect(|address| self.objects[address.object as usize].escapes = true).is_some()
    }

    fn escape_operands(&mut self, function: &Function, inst: Value) {
        function.operands(inst).for_each(|operand| _ = self.escape(operand));
    }

    #[inline(always)]
    fn visit(&mut self, function: &Function, inst: Value) {
        match function.opcode(inst) {
            Opcode::Alloca => self.add_object(function, inst),
            Opcode::Gep | Opcode::AddrSpaceCast => self.derive(function, inst),
            Opcode::Load | Opcode::MemSet => self.note_access(function, inst, 1),
            Opcode::MemCopy | Opcode::MemMove => self.note_access(function, inst, 2),
            Opcode::Store => {
                self.has_stored_addresses |= self.escape(function.operand(inst, 1));
                self.note_access(function, inst, 1);
            }
            Opcode::ICmp => match self.compare(function, inst) {
                Some(answer) => self.comparisons.push((inst, answer)),
                None => self.escape_operands(function, inst),
            },
            Opcode::Select => self.note_choice(function, inst),
            opcode if opcode.is_integer_arithmetic() || opcode.is_float_arithmetic() => {}
            _ => self.escape_operands(function, inst),
        }
    }

    fn add_object(&mut self, function: &Function, alloca: Value) {
        let size = function.constant(function.operand(alloca, 0)).filter(|&size| size <= MAX_OBJECT_BYTES);
        if let Some(size) = size.filter(|_| function.block_of(alloca) == Block::ENTRY) {
            self.add_address(alloca, Address { object: self.objects.len() as u32, offset: 0, stride: 0 });
            let (size, sole_type) = (size as u32, Some(Type::VOID));
            self.objects.push(Object { alloca, size, escapes: false, is_chosen: false, stride: 0, sole_type });
        }
    }

    fn derive(&mut self, function: &Function, inst: Value) {
        let base = function.operand(inst, 0);
        let Some(address) = self.address(base) else { return };
        let derived = if function.opcode(inst) == Opcode::AddrSpaceCast {
            matches!(function.ty(inst).address_space(), AddressSpace::FLAT | AddressSpace::PRIVATE).then_some(address)
        } else if let Some(index) = function.signed_constant(function.operand(inst, 1)) {
            let step = index.checked_mul(function.imm(inst).into()).and_then(|step| i32::try_from(step).ok());
            step.and_then(|step| address.offset.checked_add(step)).map(|offset| Address { offset, ..address })
        } else {
            // An address that wraps keeps only the stride's power of two.
            let (scale, may_wrap) = (function.imm(inst), !function.flags(inst).contains(Flags::NSW));
            let stride = if may_wrap { scale & scale.wrapping_neg() } else { scale };
            Some(Address { stride: gcd(address.stride, stride), ..address })
        };
        match derived {
            Some(derived) => self.add_address(inst, derived),
            None => _ = self.escape(base),
        }
    }

    /// Two places in one object compare as their offsets do, and none of them is null.
    fn compare(&self, function: &Function, comparison: Value) -> Option<bool> {
        let ([left, right], predicate) = (function.args(comparison), function.int_predicate(comparison));
        let inside = |it: &Address| it.stride == 0 && self.objects[it.object as usize].holds(it.offset, 0);
        let first = self.address(left).filter(inside)?;
        if let Some(second) = self.address(right).filter(|it| inside(it) && it.object == first.object) {
            return (!predicate.is_signed()).then(|| predicate.evaluate(first.offset as u64, second.offset as u64, 32));
        }
        let flat = function.matches(right, Opcode::AddrSpaceCast).map_or(right, |[source]| source);
        let is_null = function.ty(flat) == Type::pointer(AddressSpace::FLAT) && function.constant(flat) == Some(0);
        (is_null && predicate.is_equality()).then(|| !predicate.holds_if_equal())
    }

    fn note_choice(&mut self, function: &Function, choice: Value) {
        for operand in function.operands(choice).filter(|_| function.ty(choice).is_pointer()) {
            if let Some(address) = self.address(operand) {
                self.objects[address.object as usize].is_chosen = true;
            }
        }
    }

    fn note_access(&mut self, function: &Function, access: Value, address_count: usize) {
        let mut is_private = false;
        for operand in function.operands(access).take(address_count) {
            let Some(address) = self.address(operand) else { continue };
            is_private = true;
            let (ty, bytes) = (accessed_type(function, access), self.access_bytes(function, access));
            let object = &mut self.objects[address.object as usize];
            let is_whole = address.offset == 0 && ty != Type::VOID && !ty.is_aggregate();
            object.sole_type =
                object.sole_type.filter(|&sole| is_whole && (sole == ty || sole == Type::VOID)).map(|_| ty);
            object.stride = gcd(object.stride, address.stride);
            // Unrolling leaves loads and stores beyond the end on paths that never run; those are dropped.
            let is_beyond = ty != Type::VOID && (address.offset < 0 || address.offset as u32 >= object.size);
            let fits = bytes <= MAX_ACCESS_BYTES
                && (address.stride != 0 || is_beyond || object.holds(address.offset, bytes as u32));
            object.escapes |= !fits || !function.access(access).is_plain();
        }
        if is_private {
            self.accesses.push(access);
        }
    }
}

/// What a load or store moves; `VOID` for a copy or fill.
pub fn accessed_type(function: &Function, access: Value) -> Type {
    function.ty(if function.opcode(access) == Opcode::Store { function.operand(access, 1) } else { access })
}
