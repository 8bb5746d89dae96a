//! Shapes addresses for the machine's addressing modes: a scalar base, a 32-bit lane offset and an immediate.
//!
//! An access whose address lies a constant distance from that of a dominating access is rewritten as that address
//! plus the distance, so neighbours share all their arithmetic however their indices were written. In the address
//! that they share, the terms that are alike in all lanes are added first, if what remains fits 32 bits.
//!
//! Keeps the control-flow graph. Leaves the old arithmetic for dead-code removal.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Dominators, KnownBits};
use comber_core::{AddressSpace, Block, Flags, Function, Opcode, Place, Value, sign_extend};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::addresses::{Addresses, MAX_DISTANCE, Widening, neighbour, strip_offsets};
use super::alias::names_memory;
use super::variance::Variance;
use crate::Context;

const MAX_TERMS: usize = 6;

/// The first access of a family.
#[derive(Clone, Copy)]
struct Anchor {
    pointer: Value,
    offset: i64,
    block: Block,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let cfg = Cfg::new(function, context.arena);
    let dominators = Dominators::new(&cfg, context.arena);
    let mut bases = BumpVec::new_in(context.arena);
    let shared = share_bases(function, &dominators, &mut bases, context);
    let reordered = !bases.is_empty() && Reorderer::new(function, &cfg, context).run(function, &bases, context);
    shared || reordered
}

/// Collects in `bases` the variable addresses of global memory that remain.
fn share_bases(
    function: &mut Function,
    dominators: &Dominators<'_>,
    bases: &mut BumpVec<'_, Value>,
    context: &Context<'_>,
) -> bool {
    let mut addresses = Addresses::new(function, &context.globals.signature_of(function).params, context.arena);
    let mut anchors = BumpVec::<Option<Anchor>>::new_in(context.arena);
    let mut changed = false;
    for &block in dominators.preorder() {
        let mut cursor = function.first_in_body(block);
        while let Some(access) = cursor {
            cursor = function.next(access);
            if !names_memory(function, access) || function.opcode(access) >= Opcode::MemCopy {
                continue;
            }
            let pointer = function.operand(access, 0);
            let (address, base) = (addresses.of(function, pointer), strip_offsets(function, pointer));
            let (slot, space) = (address.family.0 as usize, function.ty(pointer).address_space());
            anchors.resize(anchors.len().max(slot + 1), None);
            match anchors[slot].filter(|anchor| dominators.dominates(anchor.block, block)) {
                _ if function.opcode(base) != Opcode::Gep => {}
                Some(anchor) if strip_offsets(function, anchor.pointer) == base => {}
                Some(anchor) => {
                    let distance =
                        sign_extend(address.offset.wrapping_sub(anchor.offset) as u64, space.index_type().bits());
                    if distance.unsigned_abs() >= MAX_DISTANCE {
                        continue;
                    }
                    let moved = neighbour(&mut function.before(access), anchor.pointer, distance);
                    function.set_operand(access, 0, moved);
                    changed = true;
                }
                None => {
                    anchors[slot] = Some(Anchor { pointer, offset: address.offset, block });
                    bases.extend(matches!(space, AddressSpace::GLOBAL | AddressSpace::CONSTANT).then_some(base));
                }
            }
        }
    }
    changed
}

/// An index of the address's own width, and its stride.
type Term = (Value, u32);

/// An address as a root, terms that are alike in all lanes, at most one that is not, and a constant.
#[derive(Default)]
struct Parts {
    uniform: SmallVec<[Term; MAX_TERMS]>,
    varying: Option<Term>,
    constant: i64,
}

struct Reorderer<'a, 'c> {
    cfg: &'c Cfg<'a>,
    variance: Variance<'a, 'c>,
    /// The steps made so far, by base and term.
    made: HashMap<(Value, Term), Value>,
}

impl<'a, 'c> Reorderer<'a, 'c> {
    fn new(function: &Function, cfg: &'c Cfg<'a>, context: &Context<'a>) -> Self {
        Self { cfg, variance: Variance::new(function, cfg, context), made: HashMap::new() }
    }

    fn run(&mut self, function: &mut Function, bases: &[Value], context: &Context<'_>) -> bool {
        let plans: Vec<_> = bases.iter().filter_map(|&base| Some((base, self.plan(function, base)?))).collect();
        if plans.is_empty() {
            return false;
        }
        let known = KnownBits::new(function, context.arena);
        let mut changed = false;
        for (base, (root, mut parts)) in plans {
            let fits =
                |&(index, stride): &Term| known.get(index).max().saturating_mul(stride.into()) <= u32::MAX.into();
            let Some(last) = parts.varying.filter(fits).filter(|_| function.opcode(base) == Opcode::Gep) else {
                continue;
            };
            parts.uniform.sort_by_key(|&(index, _)| (self.rank(function, index), index));
            let terms = parts.uniform.into_iter().chain([last]);
            let sum = terms.fold(function.resolve(root), |sum, term| self.step(function, sum, term, base));
            let address = function.before(base).offset(sum, parts.constant, Flags::empty());
            function.replace(base, address);
            changed = true;
        }
        changed
    }

    /// The root and parts of an address whose uniform terms are not all added first.
    fn plan(&mut self, function: &Function, address: Value) -> Option<(Value, Parts)> {
        let (mut root, mut parts) = (address, Parts::default());
        let mut budget = 2 * MAX_TERMS;
        while self.variance.varies(function, root) {
            let [base, index] = function.matches(root, Opcode::Gep)?;
            self.split(function, (index, function.imm(root)), &mut parts, &mut budget)?;
            root = base;
        }
        (!parts.uniform.is_empty()).then_some((root, parts))
    }

    fn split(
        &mut self,
        function: &Function,
        (index, stride): Term,
        parts: &mut Parts,
        budget: &mut usize,
    ) -> Option<()> {
        *budget = budget.checked_sub(1)?;
        if let Some(constant) = function.signed_constant(index) {
            parts.constant = parts.constant.wrapping_add(constant.wrapping_mul(stride.into()));
            return Some(());
        }
        if !self.variance.varies(function, index) {
            parts.uniform.push((index, stride));
            return Some(());
        }
        let scaled = |factor: i64| u32::try_from(factor.checked_mul(stride.into())?).ok();
        match Widening::None.through(function, index).map(|_| function.opcode(index)) {
            Some(Opcode::Add | Opcode::Or) => {
                function.operands(index).try_for_each(|it| self.split(function, (it, stride), parts, budget))
            }
            Some(Opcode::Mul | Opcode::Shl) => {
                let stride = scaled(Widening::None.factor(function, index)?)?;
                self.split(function, (function.operand(index, 0), stride), parts, budget)
            }
            _ => parts.varying.replace((index, stride)).is_none().then_some(()),
        }
    }

    fn rank(&self, function: &Function, value: Value) -> u32 {
        function.block_of(value).get().map_or(0, |block| self.cfg.rank(block))
    }

    /// A step stands in the block of its later operand, so what was outside a loop stays outside.
    fn step(&mut self, function: &mut Function, base: Value, term: Term, user: Value) -> Value {
        let home = self.cfg.order()[self.rank(function, base).max(self.rank(function, term.0)) as usize];
        if home == function.block_of(user) {
            return function.before(user).gep(base, term.0, term.1, Flags::empty());
        }
        *self
            .made
            .entry((base, term))
            .or_insert_with(|| function.at(Place::End(home)).gep(base, term.0, term.1, Flags::empty()))
    }
}
