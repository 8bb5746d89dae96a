//! Tells when two accesses cannot touch the same bytes.
//!
//! The grounds are: constant distance, address spaces, distinct objects, `noalias` parameters, memory that nothing
//! writes, and private objects whose address goes nowhere. A distance compares one evaluation of each variable, so
//! the caller must not compare accesses from two trips round a loop that changes them.

use bumpalo::Bump;
use comber_core::analysis::reverse_post_order;
use comber_core::{AccessFlags, AddressSpace, Function, Globals, Initializer, Intrinsic, Opcode, Param, ParamFlags};
use comber_core::{Value, scan};

use super::addresses::{Address, Addresses, MAX_DISTANCE};

/// More than any object has, and little enough that sums of two do not overflow.
const UNKNOWN_SIZE: u64 = 1 << 60;

/// What is known of the object that an address points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// Might be any pointer of the function.
    Unknown,
    /// Loaded, returned or made from an integer.
    Foreign,
    Param,
    /// LDS that is sized at launch; all such variables start at one place.
    DynamicLds,
    Variable,
    NoAliasParam,
    Alloca,
    /// An `Alloca` that only this function's own accesses can reach.
    HiddenAlloca,
}

#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub address: Address,
    pub size: u64,
    space: AddressSpace,
    origin: Origin,
    /// Nothing writes it while the function runs.
    pub is_immutable: bool,
}

pub struct Alias<'a> {
    pub addresses: Addresses<'a>,
    globals: &'a Globals,
    params: &'a [Param],
    /// For each pointer into an `Alloca`, that `Alloca`; for an `Alloca` that escapes, [`Value::NONE`].
    /// Empty if the function has none.
    owners: &'a [Value],
}

impl Location {
    /// How far `other` starts after this, if that is a constant.
    #[inline]
    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        let distance = other.address.offset.wrapping_sub(self.address.offset);
        (self.address.family == other.address.family && distance.unsigned_abs() < MAX_DISTANCE).then_some(distance)
    }

    #[inline]
    pub fn may_overlap(&self, other: &Self) -> bool {
        if let Some(distance) = self.distance_to(other) {
            return distance < self.size as i64 && -distance < other.size as i64;
        }
        if self.space != other.space && self.space != AddressSpace::FLAT && other.space != AddressSpace::FLAT {
            return false;
        }
        self.address.object == other.address.object
            || match (self.origin.min(other.origin), self.origin.max(other.origin)) {
                (Origin::Unknown, _) => true,
                (_, Origin::HiddenAlloca) => false,
                (Origin::Foreign, _) => true,
                (_, Origin::Alloca | Origin::NoAliasParam) => false,
                (Origin::Param, _) => true,
                (_, greater) => greater != Origin::Variable,
            }
    }

    pub fn covers(&self, other: &Self) -> bool {
        let distance = self.distance_to(other).and_then(|distance| u64::try_from(distance).ok());
        self.size < UNKNOWN_SIZE && distance.is_some_and(|distance| distance + other.size <= self.size)
    }

    /// In an object that dies when the function returns.
    pub fn is_on_stack(&self) -> bool {
        self.origin >= Origin::Alloca
    }

    pub fn may_be_private(&self) -> bool {
        matches!(self.space, AddressSpace::PRIVATE | AddressSpace::FLAT)
    }

    pub fn is_hidden(&self) -> bool {
        self.origin == Origin::HiddenAlloca
    }
}

impl<'a> Alias<'a> {
    pub fn new(function: &Function, globals: &'a Globals, arena: &'a Bump) -> Self {
        let owners = if scan::contains(function, &[Opcode::Alloca]) { find_owners(function, arena) } else { &[] };
        let params = &globals.signature_of(function).params;
        Self { addresses: Addresses::new(function, params, arena), globals, params, owners }
    }

    /// The bytes at the first operand of a memory instruction, which is no fence.
    #[inline]
    pub fn location(&mut self, function: &Function, inst: Value) -> Location {
        self.operand_location(function, inst, 0)
    }

    /// The bytes that a `MemCopy` or `MemMove` reads.
    pub fn source(&mut self, function: &Function, copy: Value) -> Location {
        self.operand_location(function, copy, 1)
    }

    fn operand_location(&mut self, function: &Function, inst: Value, index: usize) -> Location {
        let size = match function.opcode(inst) {
            Opcode::Store => self.globals.types.store_size(function.ty(function.operand(inst, 1))),
            Opcode::MemCopy | Opcode::MemMove | Opcode::MemSet => {
                function.constant(function.operand(inst, 2)).unwrap_or(UNKNOWN_SIZE)
            }
            _ => self.globals.types.store_size(function.ty(inst)),
        };
        let pointer = function.operand(inst, index);
        let address = self.addresses.of(function, pointer);
        let (origin, is_constant) =
            address.object.get().map_or((Origin::Unknown, false), |it| self.origin(function, it));
        let space = match function.ty(pointer).address_space() {
            AddressSpace::FLAT if origin != Origin::Unknown => {
                function.ty(function.resolve(address.object)).address_space()
            }
            space => space,
        };
        let is_immutable = is_constant
            || matches!(space, AddressSpace::CONSTANT | AddressSpace::CONSTANT_32)
            || function.opcode(inst) == Opcode::Load && function.access(inst).flags.contains(AccessFlags::INVARIANT);
        let space = match space {
            AddressSpace::FLAT | AddressSpace::REGION | AddressSpace::LOCAL | AddressSpace::PRIVATE => space,
            _ => AddressSpace::GLOBAL,
        };
        Location { address, size: size.min(UNKNOWN_SIZE), space, origin, is_immutable }
    }

    /// Also tells whether the object is constant.
    fn origin(&self, function: &Function, object: Value) -> (Origin, bool) {
        if let Some(variable) = function.global(object).and_then(|id| self.globals.variable(id)) {
            let is_unsized = variable.initializer == Initializer::External || self.globals.types.size(variable.ty) == 0;
            let is_dynamic = variable.space == AddressSpace::LOCAL && is_unsized;
            return (if is_dynamic { Origin::DynamicLds } else { Origin::Variable }, variable.is_constant);
        }
        match (function.opcode(object), self.params.get(object.index())) {
            (Opcode::Alloca, _) if self.owners.get(object.index()) == Some(&object) => (Origin::HiddenAlloca, false),
            (Opcode::Alloca, _) => (Origin::Alloca, false),
            (Opcode::Param, Some(param)) if param.flags.contains(ParamFlags::NO_ALIAS) => {
                (Origin::NoAliasParam, param.flags.contains(ParamFlags::NO_WRITES))
            }
            (Opcode::Param, _) => (Origin::Param, false),
            _ => (Origin::Foreign, false),
        }
    }

    /// Whether the bytes may differ after `inst`, by its own doing or as it makes other lanes' writes visible.
    pub fn may_write(&mut self, function: &Function, inst: Value, location: &Location) -> bool {
        // What is freed holds nothing afterwards.
        if function.intrinsic(inst) == Some(Intrinsic::StackRestore) {
            return location.may_be_private();
        }
        if location.is_immutable || !function.writes_memory(inst) {
            return false;
        }
        let is_named = names_memory(function, inst) && self.location(function, inst).may_overlap(location);
        is_named || reaches_beyond_operands(function, inst, location)
    }

    /// Whether `inst` may look at the bytes, or let anything else do so.
    pub fn may_read(&mut self, function: &Function, inst: Value, location: &Location) -> bool {
        let is_named = match function.opcode(inst) {
            Opcode::MemCopy | Opcode::MemMove => self.source(function, inst).may_overlap(location),
            Opcode::Load | Opcode::AtomicRmw | Opcode::CmpXchg => self.location(function, inst).may_overlap(location),
            _ => false,
        };
        is_named || touches_memory(function, inst) && reaches_beyond_operands(function, inst, location)
    }
}

/// Whether the first operand is an address that the instruction accesses.
#[inline]
pub fn names_memory(function: &Function, inst: Value) -> bool {
    function.opcode(inst).is_memory_access() && function.opcode(inst) != Opcode::Fence
}

#[inline]
pub fn is_plain_access(function: &Function, inst: Value) -> bool {
    names_memory(function, inst) && function.access(inst).is_plain()
}

/// Whether the instruction reads or writes memory, or has any other effect. Branches do not count.
#[inline]
pub fn touches_memory(function: &Function, inst: Value) -> bool {
    let opcode = function.opcode(inst);
    opcode >= Opcode::Load
        && !opcode.is_terminator()
        && (function.has_side_effects(inst) || function.reads_memory(inst))
}

fn reaches_beyond_operands(function: &Function, inst: Value, location: &Location) -> bool {
    match function.opcode(inst) {
        _ if function.intrinsic(inst) == Some(Intrinsic::StackRestore) => true,
        _ if location.is_hidden() || is_plain_access(function, inst) => false,
        Opcode::Call | Opcode::InlineAsm => true,
        // Other lanes cannot reach private memory.
        _ => location.space != AddressSpace::PRIVATE,
    }
}

fn find_owners<'a>(function: &Function, arena: &'a Bump) -> &'a [Value] {
    let owners = arena.alloc_slice_fill_copy(function.value_count(), Value::NONE);
    let order = reverse_post_order(function, arena);
    let instructions = || order.iter().flat_map(|&block| function.instructions(block));
    for inst in instructions() {
        match function.opcode(inst) {
            Opcode::Alloca => owners[inst.index()] = inst,
            Opcode::Gep | Opcode::AddrSpaceCast => owners[inst.index()] = owners[function.operand(inst, 0).index()],
            _ => {}
        }
    }
    for inst in instructions() {
        let addresses = match function.opcode(inst) {
            Opcode::Gep | Opcode::AddrSpaceCast | Opcode::ICmp | Opcode::MemCopy | Opcode::MemMove => continue,
            _ => usize::from(names_memory(function, inst)),
        };
        for operand in function.operands(inst).skip(addresses) {
            if let Some(owner) = owners[operand.index()].get() {
                owners[owner.index()] = Value::NONE;
            }
        }
    }
    owners
}
