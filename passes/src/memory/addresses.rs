//! Reads each address as a linear sum, to tell when two lie a constant distance apart.
//!
//! An address is a root pointer, plus integers times constants, plus a constant. Sums are followed through
//! extensions only where their flags rule out wrapping. The root and the variable terms are interned as a
//! [`Family`]. What is learnt from a flag holds only of an address that is not poison, such as one that is accessed.
//!
//! In a small object, two accesses whose offsets are close modulo 2^32 are just that far apart, so sums may wrap.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{Builder, Flags, Function, Opcode, Param, ParamFlags, Value, sign_extend};
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::mix;

const MAX_TERMS: usize = 10;
/// How many operations of one index are looked into.
const MAX_INDEX_OPERATIONS: u32 = 20;
const MAX_CHAIN: usize = 64;
const MAX_MERGED_POINTERS: usize = 12;
/// Distances beyond this may have wrapped in 32 bits.
pub const MAX_DISTANCE: u64 = 1 << 30;

/// How an integer inside an index gets the index's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Widening {
    None,
    Zero,
    Sign,
    /// The integer is not negative.
    Either,
    /// Only the low 32 bits of the index matter.
    Irrelevant,
}

impl Widening {
    /// The widening of the operands of `inst`, if widening them first gives the same as widening its result.
    #[inline]
    pub fn through(self, function: &Function, inst: Value) -> Option<Self> {
        let flags = function.flags(inst);
        let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
        match (function.opcode(inst), self) {
            (Opcode::ZExt | Opcode::SExt, Self::Irrelevant) => {
                let is_wide = function.ty(function.operand(inst, 0)).element_bits() >= u32::BITS;
                if is_wide { Some(self) } else { Self::None.through(function, inst) }
            }
            (Opcode::ZExt, _) if flags.contains(Flags::NON_NEGATIVE) => Some(Self::Either),
            (Opcode::ZExt, _) => Some(Self::Zero),
            (Opcode::SExt, Self::None | Self::Sign) => Some(Self::Sign),
            (Opcode::SExt, Self::Either) => Some(self),
            (Opcode::Or, _) => flags.contains(Flags::DISJOINT).then_some(self),
            (opcode @ (Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl), _) => match self {
                Self::None | Self::Irrelevant => Some(self),
                Self::Either if nuw && matches!(opcode, Opcode::Add | Opcode::Shl) => Some(self),
                Self::Sign | Self::Either if nsw => Some(Self::Sign),
                Self::Zero | Self::Either if nuw => Some(Self::Zero),
                _ => None,
            },
            _ => None,
        }
    }

    /// A constant, widened.
    #[inline]
    pub fn constant(self, function: &Function, value: Value) -> Option<i64> {
        if self == Self::Sign {
            function.signed_constant(value)
        } else {
            function.constant(value).map(|bits| bits as i64)
        }
    }

    /// What a `Mul` or `Shl` by a constant multiplies by.
    #[inline]
    pub fn factor(self, function: &Function, inst: Value) -> Option<i64> {
        let right = function.operand(inst, 1);
        match function.opcode(inst) {
            Opcode::Mul => self.constant(function, right),
            Opcode::Shl => 1i64.checked_shl(u32::try_from(function.constant(right)?).ok()?),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    value: Value,
    widening: Widening,
    scale: i64,
}

/// Addresses that differ only by a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Family(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub family: Family,
    /// The pointer that this one is derived from on every path; [`Value::NONE`] if that is not known.
    pub object: Value,
    pub offset: i64,
}

pub struct Addresses<'a> {
    arena: &'a Bump,
    params: &'a [Param],
    /// For each value, an index into `known`; one below `first_valid` is out of date.
    slots: &'a mut [u32],
    known: BumpVec<'a, Address>,
    first_valid: u32,
    families: BumpVec<'a, (Value, &'a [Term])>,
    interned: HashTable<Family>,
}

struct Sum {
    terms: SmallVec<[Term; MAX_TERMS]>,
    constant: i64,
    budget: u32,
}

impl Sum {
    /// Recurses no deeper than the budget.
    fn add(&mut self, function: &Function, value: Value, widening: Widening, scale: i64) {
        if let Some(constant) = widening.constant(function, value) {
            self.constant = self.constant.wrapping_add(constant.wrapping_mul(scale));
            return;
        }
        if let Some(inner) = widening.through(function, value).filter(|_| self.budget > 0) {
            self.budget -= 1;
            let (opcode, left) = (function.opcode(value), function.operand(value, 0));
            match (opcode, opcode.is_cast()) {
                (_, true) => return self.add(function, left, inner, scale),
                (Opcode::Add | Opcode::Or | Opcode::Sub, _) => {
                    let right_scale = if opcode == Opcode::Sub { scale.wrapping_neg() } else { scale };
                    self.add(function, function.operand(value, 1), inner, right_scale);
                    return self.add(function, left, inner, scale);
                }
                _ => {
                    if let Some(factor) = inner.factor(function, value) {
                        return self.add(function, left, inner, scale.wrapping_mul(factor));
                    }
                }
            }
        }
        let widening = if widening == Widening::Either { Widening::Sign } else { widening };
        match self.terms.iter_mut().find(|term| term.value == value && term.widening == widening) {
            Some(term) => term.scale = term.scale.wrapping_add(scale),
            None => self.terms.push(Term { value, widening, scale }),
        }
    }
}

impl<'a> Addresses<'a> {
    pub fn new(function: &Function, params: &'a [Param], arena: &'a Bump) -> Self {
        let mut known = BumpVec::with_capacity_in(function.value_count() / 4, arena);
        known.push(Address { family: Family(u32::MAX), object: Value::NONE, offset: 0 });
        let slots = arena.alloc_slice_fill_copy(function.value_count(), 0);
        Self {
            arena,
            params,
            slots,
            known,
            first_valid: 1,
            families: BumpVec::new_in(arena),
            interned: HashTable::new(),
        }
    }

    /// To be called when an integer loses a flag. What was learnt of accesses that have run stays true.
    pub fn forget(&mut self) {
        self.first_valid = self.known.len() as u32;
    }

    #[inline]
    fn cached(&self, pointer: Value) -> Option<Address> {
        self.slots.get(pointer.index()).filter(|&&slot| slot >= self.first_valid).map(|&slot| self.known[slot as usize])
    }

    #[cold]
    fn grow_slots(&mut self, length: usize) {
        let slots = self.arena.alloc_slice_fill_copy(length, 0);
        slots[..self.slots.len()].copy_from_slice(self.slots);
        self.slots = slots;
    }

    #[inline]
    fn remember(&mut self, pointer: Value, address: Address) -> Address {
        if pointer.index() >= self.slots.len() {
            self.grow_slots(2 * pointer.index() + 1);
        }
        self.slots[pointer.index()] = self.known.len() as u32;
        self.known.push(address);
        address
    }

    /// `pointer` is no vector.
    #[inline]
    pub fn of(&mut self, function: &Function, pointer: Value) -> Address {
        self.cached(pointer).unwrap_or_else(|| self.work_out(function, pointer))
    }

    fn work_out(&mut self, function: &Function, mut pointer: Value) -> Address {
        let mut chain = SmallVec::<[Value; 8]>::new();
        let start = loop {
            if let Some(address) = self.cached(pointer) {
                break address;
            }
            if function.opcode(pointer) != Opcode::Gep || chain.len() == MAX_CHAIN {
                let address =
                    Address { family: self.family(pointer, &[]), object: sole_origin(function, pointer), offset: 0 };
                break self.remember(pointer, address);
            }
            chain.push(pointer);
            pointer = function.operand(pointer, 0);
        };
        chain.iter().rev().fold(start, |base, &gep| {
            let address = self.step(function, base, gep);
            self.remember(gep, address)
        })
    }

    fn step(&mut self, function: &Function, base: Address, gep: Value) -> Address {
        let index = function.operand(gep, 1);
        let is_small =
            self.params.get(base.object.index()).is_some_and(|it| it.flags.contains(ParamFlags::SMALL_OBJECT));
        let (widening, bits) =
            if is_small { (Widening::Irrelevant, u32::BITS) } else { (Widening::None, function.ty(index).bits()) };
        let moved = |by: i64| sign_extend(base.offset.wrapping_add(by) as u64, bits);
        if let Some(constant) = function.signed_constant(index) {
            return Address { offset: moved(constant.wrapping_mul(function.imm(gep).into())), ..base };
        }
        let (root, terms) = self.families[base.family.0 as usize];
        let mut sum = Sum { terms: SmallVec::from_slice(terms), constant: 0, budget: MAX_INDEX_OPERATIONS };
        sum.add(function, index, widening, function.imm(gep).into());
        sum.terms.retain(|term| term.scale != 0);
        if sum.terms.len() > MAX_TERMS {
            return Address { family: self.family(gep, &[]), offset: 0, ..base };
        }
        sum.terms.sort_unstable();
        Address { family: self.family(root, &sum.terms), offset: moved(sum.constant), ..base }
    }

    fn family(&mut self, root: Value, terms: &[Term]) -> Family {
        let (families, hash) = (&mut self.families, hash_of((root, terms)));
        if let Some(&family) = self.interned.find(hash, |family| families[family.0 as usize] == (root, terms)) {
            return family;
        }
        let family = Family(families.len() as u32);
        families.push((root, self.arena.alloc_slice_copy(terms)));
        if self.interned.is_empty() {
            self.interned.reserve(self.slots.len() / 8, |_| 0);
        }
        self.interned.insert_unique(hash, family, |family| hash_of(families[family.0 as usize]));
        family
    }

    /// Whether the family is its object and a constant.
    pub fn is_fixed(&self, address: Address) -> bool {
        self.families[address.family.0 as usize] == (address.object, &[])
    }
}

fn hash_of((root, terms): (Value, &[Term])) -> u64 {
    let words = terms.iter().map(|term| (term.scale as u64).rotate_left(u32::BITS) ^ u64::from(term.value.0));
    let hash = words.fold(mix(0, root.0.into()), mix);
    hash ^ hash >> u32::BITS
}

/// The one pointer that all paths derive `pointer` from, or [`Value::NONE`].
fn sole_origin(function: &Function, pointer: Value) -> Value {
    let mut seen = SmallVec::<[Value; MAX_MERGED_POINTERS]>::from_slice(&[pointer]);
    let (mut origin, mut next) = (Value::NONE, 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let sources = match function.opcode(value) {
            Opcode::Gep | Opcode::AddrSpaceCast => 0..1,
            Opcode::Select => 1..3,
            Opcode::Phi => 0..function.operand_count(value),
            _ if origin == Value::NONE => {
                origin = value;
                continue;
            }
            _ => return Value::NONE,
        };
        for source in sources.map(|index| function.operand(value, index)) {
            if !seen.contains(&source) {
                if seen.len() == MAX_MERGED_POINTERS {
                    return Value::NONE;
                }
                seen.push(source);
            }
        }
    }
    origin
}

/// `pointer` without the constant offsets that end it.
pub fn strip_offsets(function: &Function, mut pointer: Value) -> Value {
    for _ in 0..MAX_CHAIN {
        match function.matches(pointer, Opcode::Gep) {
            Some([base, index]) if function.constant(index).is_some() => pointer = base,
            _ => break,
        }
    }
    pointer
}

/// The address `distance` bytes from `pointer`. Both are accessed, so both are in one object.
pub fn neighbour(builder: &mut Builder<'_>, pointer: Value, distance: i64) -> Value {
    // But a buffer may be accessed out of its bounds, even below its start.
    if builder.function.ty(pointer).bits() > u64::BITS {
        return builder.offset(pointer, distance, Flags::empty());
    }
    let rising = if distance > 0 { Flags::NUW } else { Flags::empty() };
    builder.offset(pointer, distance, Flags::IN_BOUNDS | Flags::NSW | rising)
}
