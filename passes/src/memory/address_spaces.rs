//! Turns accesses through flat pointers into accesses to the memory that they must be in.
//!
//! A flat pointer's space is known where it is cast from one, or comes from the host: a kernel's argument, or a
//! pointer in memory that the kernel cannot have written a flat LDS or private address to. Spaces flow through
//! offsets, phis and selects to a fixed point. Each pointer with a space then gets a twin in it, which accesses use.
//! A flat `Alloca` first becomes a cast of a private one.
//!
//! Keeps the control-flow graph.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{reverse_post_order, users};
use comber_core::{AddressSpace, Block, Flags, Function, Intrinsic, Opcode, Place, Type, Value, scan};

use super::alias::names_memory;
use crate::Context;

const FLAT: AddressSpace = AddressSpace::FLAT;
const FLAT_POINTER: Type = Type::pointer(FLAT);

struct Inference<'a> {
    /// `None` for what fits any space: null, undefined, or not reached yet.
    spaces: &'a mut [Option<AddressSpace>],
    is_kernel: bool,
    /// No flat address of LDS or private memory exists in this launch.
    has_only_host_pointers: bool,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    if !has_flat_pointers(function) {
        return false;
    }
    let changed = make_allocas_private(function, context);
    let mut instructions = BumpVec::with_capacity_in(function.value_count(), context.arena);
    instructions
        .extend(reverse_post_order(function, context.arena).iter().flat_map(|&block| function.instructions(block)));
    let spaces = Inference::solve(function, &instructions, context);
    let is_known =
        |pointer: Value| function.ty(pointer) == FLAT_POINTER && spaces[pointer.index()].is_some_and(|it| it != FLAT);
    let gains = |&inst: &Value| {
        let is_query = matches!(function.intrinsic(inst), Some(Intrinsic::IsShared | Intrinsic::IsPrivate));
        (0..address_count(function, inst).max(is_query.into())).any(|index| is_known(function.operand(inst, index)))
    };
    if !instructions.iter().any(gains) {
        return changed;
    }
    let twins = context.arena.alloc_slice_fill_copy(function.value_count(), Value::NONE);
    Rewriter { function, spaces, twins, is_exact: true }.run(&instructions);
    true
}

/// Whether a flat pointer may have a space. Neither a dead row nor a function's address does.
fn has_flat_pointers(function: &Function) -> bool {
    let may_have_space = |opcode: Opcode| opcode.is_instruction() | (opcode == Opcode::Param);
    let rows = function.types().iter().zip(function.opcodes());
    // With no early exit, the loop is vectorised.
    rows.fold(false, |is_found, (&ty, &opcode)| is_found | (ty == FLAT_POINTER) & may_have_space(opcode))
}

fn make_allocas_private(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    for alloca in scan::find(function, &[Opcode::Alloca], context.arena).values() {
        if function.ty(alloca) == FLAT_POINTER && function.block_of(alloca) != Block::NONE {
            let is_static =
                function.block_of(alloca) == Block::ENTRY && function.constant(function.operand(alloca, 0)).is_some();
            let private = function.duplicate(alloca);
            function.set_type(private, Type::pointer(AddressSpace::PRIVATE));
            function
                .insert(private, if is_static { Place::Start(Block::ENTRY) } else { function.place_before(alloca) });
            function.rewrite(alloca, Opcode::AddrSpaceCast, &[private], 0);
            changed = true;
        }
    }
    changed
}

/// How many of the first operands are addresses that the instruction accesses.
fn address_count(function: &Function, inst: Value) -> usize {
    usize::from(names_memory(function, inst))
        + usize::from(matches!(function.opcode(inst), Opcode::MemCopy | Opcode::MemMove))
}

fn join(first: Option<AddressSpace>, second: Option<AddressSpace>) -> Option<AddressSpace> {
    if first.is_some() && second.is_some() && first != second { Some(FLAT) } else { first.or(second) }
}

impl<'a> Inference<'a> {
    fn solve(function: &Function, instructions: &[Value], context: &Context<'a>) -> &'a [Option<AddressSpace>] {
        let is_kernel = context.globals.is_kernel(function.id);
        let may_expose_segment = |&inst: &Value| match function.opcode(inst) {
            Opcode::AddrSpaceCast => function.ty(function.operand(inst, 0)).element_bits() != 64,
            opcode => matches!(opcode, Opcode::Call | Opcode::InlineAsm),
        };
        let spaces = context.arena.alloc_slice_fill_iter((0..function.value_count()).map(Value::new).map(|value| {
            match function.opcode(value) {
                _ if function.ty(value) != FLAT_POINTER => Some(function.ty(value).address_space()),
                Opcode::Param if is_kernel => Some(AddressSpace::GLOBAL),
                opcode
                    if opcode.is_instruction()
                        || function.is_undefined(value)
                        || function.constant(value) == Some(0) =>
                {
                    None
                }
                _ => Some(FLAT),
            }
        }));
        let has_only_host_pointers = is_kernel && !instructions.iter().any(may_expose_segment);
        let inference = Self { spaces, is_kernel, has_only_host_pointers };
        let is_flat = |inst: &&Value| function.ty(**inst) == FLAT_POINTER;
        let users = users(function, context.arena);
        let mut pending = BumpVec::from_iter_in(instructions.iter().rev().filter(is_flat).copied(), context.arena);
        while let Some(inst) = pending.pop() {
            let space = join(inference.spaces[inst.index()], inference.transfer(function, inst));
            if std::mem::replace(&mut inference.spaces[inst.index()], space) != space {
                pending.extend(users.of(inst.index()).iter().filter(is_flat));
            }
        }
        inference.spaces
    }

    fn transfer(&self, function: &Function, inst: Value) -> Option<AddressSpace> {
        use AddressSpace as Space;
        let of = |index: usize| self.spaces[function.operand(inst, index).index()];
        match function.opcode(inst) {
            // An offset from null is an address like any other.
            Opcode::Gep if function.opcode(function.operand(inst, 0)).is_constant() => Some(FLAT),
            Opcode::Gep => of(0),
            Opcode::Select => join(of(1), of(2)),
            Opcode::Phi => (0..function.operand_count(inst)).map(of).fold(None, join),
            Opcode::AddrSpaceCast => match of(0)? {
                space @ (Space::GLOBAL | Space::CONSTANT | Space::LOCAL | Space::PRIVATE) => Some(space),
                _ => Some(FLAT),
            },
            Opcode::Load => match of(0)? {
                Space::CONSTANT => Some(Space::GLOBAL),
                Space::GLOBAL if self.has_only_host_pointers => Some(Space::GLOBAL),
                _ => Some(FLAT),
            },
            Opcode::ExtractValue if self.is_kernel && is_part_of_param(function, inst) => Some(Space::GLOBAL),
            _ => Some(FLAT),
        }
    }
}

/// Goes only as far as types nest.
fn is_part_of_param(function: &Function, mut value: Value) -> bool {
    while let Some([aggregate]) = function.matches(value, Opcode::ExtractValue) {
        value = aggregate;
    }
    function.opcode(value) == Opcode::Param
}

struct Rewriter<'f, 'a> {
    function: &'f mut Function,
    spaces: &'a [Option<AddressSpace>],
    twins: &'a mut [Value],
    /// No offset in a 32-bit space can have wrapped, so twins compare and convert as their flat pointers do.
    is_exact: bool,
}

impl Rewriter<'_, '_> {
    /// The space of a flat pointer that has one.
    fn space(&self, pointer: Value) -> Option<AddressSpace> {
        let space = self.spaces.get(pointer.index()).copied().flatten();
        space.filter(|&space| space != FLAT && self.function.ty(pointer) == FLAT_POINTER)
    }

    fn run(&mut self, instructions: &[Value]) {
        let is_derived =
            |function: &Function, inst| matches!(function.opcode(inst), Opcode::Gep | Opcode::Select | Opcode::Phi);
        let derived = instructions.iter().filter(|&&inst| is_derived(self.function, inst));
        let derived: Vec<_> = derived.filter_map(|&inst| Some((inst, self.space(inst)?))).collect();
        for &(inst, space) in &derived {
            self.make_twin(inst, space);
        }
        for &(inst, space) in &derived {
            self.connect_twin(inst, space);
        }
        instructions.iter().for_each(|&inst| self.use_twins(inst));
        for (inst, space) in derived {
            if self.is_exact || space.pointer_bits() == 64 {
                let twin = self.twins[inst.index()];
                let flat = self.function.at(Place::After(twin)).cast(Opcode::AddrSpaceCast, twin, FLAT_POINTER);
                self.function.replace(inst, flat);
            }
        }
    }

    /// A copy in the new space, whose pointer operands are still flat.
    fn make_twin(&mut self, inst: Value, space: AddressSpace) {
        let function = &mut *self.function;
        let twin = function.duplicate(inst);
        function.set_type(twin, Type::pointer(space));
        function.insert(twin, Place::After(inst));
        if function.opcode(inst) == Opcode::Gep && space.pointer_bits() != 64 {
            let index = function.operand(inst, 1);
            let narrow = match (function.opcode(index), function.constant(index)) {
                (_, Some(bits)) => function.make_constant(Type::I32, bits),
                (Opcode::ZExt | Opcode::SExt, _) if function.ty(function.operand(index, 0)) == Type::I32 => {
                    function.operand(index, 0)
                }
                _ => function.before(twin).cast(Opcode::Trunc, index, Type::I32),
            };
            function.set_operand(twin, 1, narrow);
            if !function.flags(inst).contains(Flags::IN_BOUNDS) {
                function.set_flags(twin, Flags::empty());
                self.is_exact = false;
            }
        }
        self.twins[inst.index()] = twin;
    }

    fn connect_twin(&mut self, inst: Value, space: AddressSpace) {
        for index in 0..self.function.operand_count(inst) {
            let operand = self.function.operand(inst, index);
            if self.function.ty(operand) == FLAT_POINTER {
                let operand = self.twin(operand, space);
                self.function.set_operand(self.twins[inst.index()], index, operand);
            }
        }
    }

    fn twin(&mut self, pointer: Value, space: AddressSpace) -> Value {
        let (function, ty) = (&mut *self.function, Type::pointer(space));
        match (self.twins[pointer.index()].get(), function.opcode(pointer)) {
            (Some(twin), _) if function.ty(twin) == ty => twin,
            (_, Opcode::AddrSpaceCast) if function.ty(function.operand(pointer, 0)) == ty => {
                function.operand(pointer, 0)
            }
            (_, Opcode::Undef) => function.make_undef(ty),
            (_, Opcode::Poison) => function.make_poison(ty),
            (_, Opcode::Const) if ty.bits() == 64 => function.make_constant(ty, 0),
            // Only an unreachable edge brings a pointer that stands in no block.
            (_, Opcode::Removed) => function.make_poison(ty),
            (known, _) => {
                let cast = function.at(Place::After(pointer)).cast(Opcode::AddrSpaceCast, pointer, ty);
                self.twins[pointer.index()] = known.unwrap_or(cast);
                cast
            }
        }
    }

    fn use_twin(&mut self, inst: Value, index: usize, space: AddressSpace) {
        let twin = self.twin(self.function.operand(inst, index), space);
        self.function.set_operand(inst, index, twin);
    }

    fn use_twins(&mut self, inst: Value) {
        let opcode = self.function.opcode(inst);
        let space_of = |this: &Self, index| this.space(this.function.operand(inst, index));
        for index in 0..address_count(self.function, inst) {
            let is_read = opcode == Opcode::Load || index == 1;
            if let Some(space) = space_of(self, index).filter(|&space| is_read || space != AddressSpace::CONSTANT) {
                self.use_twin(inst, index, space);
            }
        }
        match (opcode, self.function.intrinsic(inst)) {
            (Opcode::ICmp, _) if !self.function.int_predicate(inst).is_signed() => {
                let shared = space_of(self, 0).filter(|&space| space_of(self, 1) == Some(space));
                let is_equality = self.function.int_predicate(inst).is_equality();
                if let Some(space) = shared.filter(|space| space.pointer_bits() == 64 || self.is_exact && is_equality) {
                    (0..2).for_each(|index| self.use_twin(inst, index, space));
                }
            }
            (_, Some(query @ (Intrinsic::IsShared | Intrinsic::IsPrivate))) => {
                // A pointer of the space asked for might still be null.
                let asked = if query == Intrinsic::IsShared { AddressSpace::LOCAL } else { AddressSpace::PRIVATE };
                if space_of(self, 0).is_some_and(|space| space != asked) {
                    let no = self.function.make_constant(Type::I1, 0);
                    self.function.replace(inst, no);
                }
            }
            _ => {}
        }
    }
}
