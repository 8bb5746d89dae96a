//! Frees objects from selects and phis of their addresses, by choosing among values instead.
//!
//! A load through such a choice reads every candidate and selects one. A store rewrites every candidate, with
//! its old value unless it is the chosen one. Both are safe, as no other lane can see a private object.

use comber_core::analysis::Cfg;
use comber_core::{Access, Block, Builder, Flags, Function, Opcode, Place, Type, Value, low_bits};
use smallvec::SmallVec;

use super::objects::{Address, PrivateMemory, accessed_type};
use crate::surgery::constant_offset;

const MAX_CANDIDATES: usize = 4;

type Candidates = SmallVec<[Address; MAX_CANDIDATES]>;

/// Leaves the choices themselves behind as dead code.
pub fn resolve(function: &mut Function, memory: &PrivateMemory<'_>, cfg: &Cfg<'_>) -> bool {
    if !memory.objects.iter().any(|object| object.is_chosen && !object.escapes && object.stride == 0) {
        return false;
    }
    let is_plain_access = |&inst: &Value| {
        matches!(function.opcode(inst), Opcode::Load | Opcode::Store) && function.access(inst).is_plain()
    };
    let accesses: Vec<Value> =
        cfg.order().iter().flat_map(|&block| function.body(block)).filter(is_plain_access).collect();
    let (mut changed, pieces) = (false, StoredPieces::new(function, memory));
    for access in accesses {
        let (choice, offset) = constant_offset(function, function.operand(access, 0));
        if let Some(candidates) = candidates(function, memory, access, choice, offset)
            && candidates.iter().all(|&candidate| pieces.survive(function, access, candidate, offset))
        {
            rewrite(function, memory, access, (choice, offset), &candidates);
            changed = true;
        }
    }
    changed
}

/// Where objects are stored in pieces, each of which may be poison by itself.
struct StoredPieces {
    /// For each object and each power of two, the bytes that smaller elements are stored to, modulo 64.
    smaller_than: Vec<[u64; 5]>,
}

impl StoredPieces {
    fn new(function: &Function, memory: &PrivateMemory<'_>) -> Self {
        let mut smaller_than = vec![[0; 5]; memory.objects.len()];
        for &store in memory.accesses.iter().filter(|&&access| function.opcode(access) == Opcode::Store) {
            let ty = accessed_type(function, store);
            for address in memory.addresses_of(function, store).filter(|_| !ty.is_aggregate()) {
                let masks = smaller_than[address.object as usize].iter_mut().skip(size_class(ty) + 1);
                masks.for_each(|mask| *mask |= byte_mask(ty, address.offset.into()));
            }
        }
        Self { smaller_than }
    }

    /// Whether a candidate that is not chosen is the same once it has been loaded and stored in the access's type.
    fn survive(&self, function: &Function, access: Value, candidate: Address, offset: i64) -> bool {
        let ty = accessed_type(function, access);
        let is_whole = || {
            let smaller = self.smaller_than[candidate.object as usize][size_class(ty)];
            smaller & byte_mask(ty, i64::from(candidate.offset) + offset) == 0
        };
        function.opcode(access) == Opcode::Load || !ty.is_aggregate() && ty.bits().is_multiple_of(8) && is_whole()
    }
}

fn size_class(ty: Type) -> usize {
    ty.element().bytes().next_power_of_two().ilog2().min(4) as usize
}

fn byte_mask(ty: Type, offset: i64) -> u64 {
    low_bits(ty.bytes().min(u64::BITS)).rotate_left(offset as u32)
}

/// The distinct places that `choice` may name, if the access is within bounds at each.
fn candidates(
    function: &Function,
    memory: &PrivateMemory<'_>,
    access: Value,
    choice: Value,
    offset: i64,
) -> Option<Candidates> {
    let first_arm = match function.opcode(choice) {
        Opcode::Select => 1,
        Opcode::Phi => 0,
        _ => return None,
    };
    let bytes = u32::try_from(memory.access_bytes(function, access)).ok()?;
    let mut candidates = Candidates::new();
    for arm in function.operands(choice).skip(first_arm) {
        let address = memory.address(arm)?;
        let object = &memory.objects[address.object as usize];
        let start = address.offset.checked_add(i32::try_from(offset).ok()?)?;
        if object.escapes || object.stride != 0 || address.stride != 0 || !object.holds(start, bytes) {
            return None;
        }
        if !candidates.contains(&address) {
            candidates.push(address);
        }
        if candidates.len() > MAX_CANDIDATES {
            return None;
        }
    }
    Some(candidates)
}

fn rewrite(
    function: &mut Function,
    memory: &PrivateMemory<'_>,
    access: Value,
    (choice, offset): (Value, i64),
    candidates: &[Address],
) {
    let ty = accessed_type(function, access);
    let stored = function.matches(access, Opcode::Store).map(|[_, value]| value);
    let conditions: SmallVec<[Value; MAX_CANDIDATES]> =
        candidates.iter().map(|&candidate| is_chosen(function, memory, choice, candidate)).collect();
    let builder = &mut function.before(access);
    let mut loaded = None;
    for (candidate, condition) in candidates.iter().zip(conditions) {
        let (address, how) = locate(builder, memory, candidate.object, i64::from(candidate.offset) + offset);
        let old = builder.load(ty, address, how);
        match stored {
            Some(value) => {
                let new = builder.select(condition, value, old);
                builder.store(address, new, how);
            }
            None => loaded = Some(loaded.map_or(old, |other| builder.select(condition, old, other))),
        }
    }
    match loaded {
        Some(value) => function.replace(access, value),
        None => function.remove(access),
    }
}

fn locate(builder: &mut Builder<'_>, memory: &PrivateMemory<'_>, object: u32, offset: i64) -> (Value, Access) {
    let alloca = memory.objects[object as usize].alloca;
    let access = Access::aligned(builder.function.imm(alloca)).at_offset(offset as u64);
    (builder.offset(alloca, offset, Flags::empty()), access)
}

/// A condition, available wherever `choice` is, that holds when it names `candidate`.
fn is_chosen(function: &mut Function, memory: &PrivateMemory<'_>, choice: Value, candidate: Address) -> Value {
    let [no, yes] = [0, 1].map(|bit| function.make_constant(Type::I1, bit));
    let answers: SmallVec<[Value; 4]> =
        function.operands(choice).map(|arm| if memory.address(arm) == Some(candidate) { yes } else { no }).collect();
    if let Some([condition]) = function.matches(choice, Opcode::Select) {
        return function.at(Place::After(choice)).select(condition, answers[1], answers[2]);
    }
    let blocks: SmallVec<[Block; 4]> = function.block_operands(choice).into();
    function.at(Place::After(choice)).phi(Type::I1, &answers, &blocks)
}
