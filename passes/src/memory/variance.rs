//! A quick guess at which values differ between lanes. It ignores control flow, so it may guide only what pays,
//! never what is allowed.
//!
//! Only addresses are asked about, so each question searches back through operands for a source of variance, and
//! remembers what it passed. Nothing is followed round a loop.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Cfg;
use comber_core::{AddressSpace, BitSet, Function, Opcode, ParamFlags, Value, scan};
use hashbrown::HashMap;

use crate::Context;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Uniform,
    Varying,
}

/// Holds while the function is not changed.
pub struct Variance<'a, 'c> {
    cfg: &'c Cfg<'a>,
    states: &'a mut [State],
    /// The users that the search came through, each with the next of its operands to try.
    path: BumpVec<'a, (Value, usize)>,
    /// Each phi's place in its block, for the blocks in which one phi uses another.
    phi_places: HashMap<Value, usize>,
}

impl<'a, 'c> Variance<'a, 'c> {
    pub fn new(function: &Function, cfg: &'c Cfg<'a>, context: &Context<'a>) -> Self {
        const USUAL_DEPTH: usize = 16;
        let states = context.arena.alloc_slice_fill_copy(function.value_count(), State::Unseen);
        if !context.globals.is_kernel(function.id) {
            let (params, is_shader) =
                (&context.globals.signature_of(function).params, context.globals.is_entry(function.id));
            let varies = |&index: &usize| !(is_shader && params[index].flags.contains(ParamFlags::IN_REG));
            (0..params.len()).filter(varies).for_each(|index| states[index] = State::Varying);
        }
        Self { cfg, states, path: BumpVec::with_capacity_in(USUAL_DEPTH, context.arena), phi_places: HashMap::new() }
    }

    pub fn varies(&mut self, function: &Function, value: Value) -> bool {
        let mut is_found = self.visit(function, value);
        while !is_found && let Some((user, next)) = self.path.last_mut() {
            let (user, index) = (*user, *next);
            *next += 1;
            if index == function.operand_count(user) {
                self.path.pop();
                continue;
            }
            let operand = function.operand(user, index);
            let counts = function.opcode(user) != Opcode::Phi || self.precedes(function, operand, user);
            is_found = counts && self.visit(function, operand);
        }
        while let Some((user, _)) = self.path.pop() {
            self.states[user.index()] = State::Varying;
        }
        is_found
    }

    /// Whether `value` is known to vary. If its operands must tell, it joins the path.
    #[inline(always)]
    fn visit(&mut self, function: &Function, value: Value) -> bool {
        let state = &mut self.states[value.index()];
        if *state == State::Unseen {
            let own = own_variance(function, value);
            *state = if own == Some(true) { State::Varying } else { State::Uniform };
            if own.is_none() {
                self.path.push((value, 0));
            }
        }
        *state == State::Varying
    }

    /// Whether `input` comes before `phi` in reverse post-order.
    fn precedes(&mut self, function: &Function, input: Value, phi: Value) -> bool {
        let home = function.block_of(phi);
        match function.block_of(input).get() {
            None => true,
            Some(block) if block != home => self.cfg.is_reachable(block) && self.cfg.rank(block) < self.cfg.rank(home),
            Some(_) if function.opcode(input) != Opcode::Phi => false,
            Some(_) => {
                if !self.phi_places.contains_key(&phi) {
                    self.phi_places.extend(function.phis(home).zip(0..));
                }
                self.phi_places.get(&input) < self.phi_places.get(&phi)
            }
        }
    }
}

/// Whether `value` varies, or `None` if it does just when an operand does.
#[inline]
fn own_variance(function: &Function, value: Value) -> Option<bool> {
    match (function.opcode(value), function.intrinsic(value)) {
        _ if function.block_of(value).get().is_none() => Some(false),
        (_, Some(intrinsic)) if intrinsic.is_always_divergent() => Some(true),
        (_, Some(intrinsic)) => intrinsic.is_always_uniform().then_some(false),
        (Opcode::Call | Opcode::InlineAsm | Opcode::AtomicRmw | Opcode::CmpXchg, _) => Some(true),
        (Opcode::Load, _) => {
            let space = function.ty(function.operand(value, 0)).address_space();
            (!matches!(space, AddressSpace::GLOBAL | AddressSpace::CONSTANT)).then_some(true)
        }
        _ => None,
    }
}

/// The bases and indices of `Gep`s that vary, for a pass that asks while it edits.
pub fn varying_address_parts<'a>(function: &Function, cfg: &Cfg<'a>, context: &Context<'a>) -> BitSet<'a> {
    let mut variance = Variance::new(function, cfg, context);
    let mut varying = BitSet::new(function.value_count(), context.arena);
    let is_reachable = |&gep: &Value| function.block_of(gep).get().is_some_and(|block| cfg.is_reachable(block));
    for gep in scan::find(function, &[Opcode::Gep], context.arena).values().filter(is_reachable) {
        for part in function.operands(gep).filter(|&part| variance.varies(function, part)) {
            varying.insert(part.index());
        }
    }
    varying
}
