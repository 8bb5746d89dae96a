//! Finds what must be computed in lanes that are off for a mark of strict whole-wave or whole-quad mode.
//!
//! LLVM marks only the result, and means all that it depends on, back to any `set.inactive`. Each of those values
//! gets to the mark in one of three ways: it is computed again there; it is *held*, in all lanes, from where it was
//! computed; or it is copied in for the lanes that are on, being uniform or having no meaning in the others.

use bumpalo::Bump;
use comber_core::analysis::Groups;
use comber_core::{Error, Function, Intrinsic, Opcode, Result, Value};
use hashbrown::HashSet;

use crate::legalize::PHI_OF_EXPANSION;

/// Which lanes are turned on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Quads,
    Wave,
}

impl Mode {
    /// `None` for anything but a mark.
    pub fn of(function: &Function, inst: Value) -> Option<Self> {
        match function.intrinsic(inst)? {
            Intrinsic::StrictWqm => Some(Self::Quads),
            Intrinsic::StrictWwm => Some(Self::Wave),
            _ => None,
        }
    }
}

/// What a value would be in a lane that is off, were it computed there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// Nothing that is not known from the lanes that are on, or from a pixel's own inputs.
    Own,
    /// Something that follows from the lane's number, or from other lanes.
    Lanes,
    /// Something that follows from a `set.inactive`.
    Chosen,
}

pub struct Survey {
    reach: Vec<Reach>,
    /// Each instruction's place in an order in which operands come first, and how many writes to memory precede it.
    places: Vec<(u32, u32)>,
    /// See [`whole_quad_values`](super::helpers::whole_quad_values). Empty if there are no helper lanes.
    whole_quads: Vec<bool>,
}

#[derive(Default)]
pub struct Slice {
    /// In order.
    pub repeated: Vec<Value>,
    pub held: Vec<Value>,
    pub copied: Vec<Value>,
}

/// Whether the instruction gives the same when it is run again on the same memory.
fn is_repeatable(function: &Function, inst: Value) -> bool {
    match function.intrinsic(inst) {
        Some(it) => !it.has_side_effects() && it.wave_reduction().is_none() && it != Intrinsic::LiveMask,
        None => {
            function.opcode(inst).is_pure() || function.opcode(inst) == Opcode::Load && function.access(inst).is_plain()
        }
    }
}

fn is_expansion(function: &Function, inst: Value) -> bool {
    function.opcode(inst) == Opcode::Phi && function.flags(inst).contains(PHI_OF_EXPANSION)
}

fn own_reach(function: &Function, inst: Value) -> Reach {
    match function.intrinsic(inst) {
        Some(Intrinsic::SetInactive) => Reach::Chosen,
        Some(Intrinsic::Ballot | Intrinsic::WaveICmp | Intrinsic::WaveFCmp) => Reach::Lanes,
        // Without operands it is a register that was filled for the lanes that are on.
        Some(it) if it.is_always_divergent() && function.operand_count(inst) > 0 && is_repeatable(function, inst) => {
            Reach::Lanes
        }
        Some(it) if it.takes_derivatives() => Reach::Lanes,
        _ => Reach::Own,
    }
}

impl Survey {
    pub fn new(function: &Function, insts: &[Value], whole_quads: Vec<bool>, arena: &Bump) -> Self {
        let (mut reach, mut places) = (vec![Reach::Own; function.value_count()], vec![(0, 0); function.value_count()]);
        let (mut uses, mut writes) = (Vec::new(), 0);
        for (place, &inst) in (0..).zip(insts) {
            (reach[inst.index()], places[inst.index()]) = (own_reach(function, inst), (place, writes));
            writes += u32::from(function.writes_memory(inst));
            uses.extend(function.operands(inst).map(|operand| (operand.0, inst)));
        }
        let users = Groups::new(function.value_count(), &uses, arena);
        let mut pending: Vec<Value> = insts.iter().copied().filter(|inst| reach[inst.index()] > Reach::Own).collect();
        while let Some(value) = pending.pop() {
            for &user in users.of(value.index()) {
                let passed = match reach[value.index()] {
                    _ if Mode::of(function, user).is_some() => Reach::Lanes,
                    // LLVM leaves what a phi of the input has in the other lanes undefined.
                    Reach::Lanes if !is_repeatable(function, user) && !is_expansion(function, user) => Reach::Own,
                    reach => reach,
                };
                if passed > reach[user.index()] {
                    reach[user.index()] = passed;
                    pending.push(user);
                }
            }
        }
        Self { reach, places, whole_quads }
    }

    /// Whether the code that computes a value anyway has all the lanes of this mode on.
    pub fn has_all_lanes(&self, value: Value, mode: Mode) -> bool {
        mode == Mode::Quads && self.whole_quads.get(value.index()) == Some(&true)
    }

    /// What it takes to have `roots` in all the lanes of `mode` at the instruction `site`.
    pub fn slice(&self, function: &Function, roots: &[Value], site: Value, mode: Mode) -> Result<Slice> {
        let (mut slice, mut seen, mut pending) = (Slice::default(), HashSet::new(), roots.to_vec());
        // With helpers, a lane that is off has its own inputs, and so its own value of almost anything.
        let has_inputs = mode == Mode::Quads && !self.whole_quads.is_empty();
        while let Some(value) = pending.pop() {
            if function.opcode(value).is_constant() {
                slice.copied.push(value);
                continue;
            } else if !seen.insert(value) {
                continue;
            }
            let (reach, intrinsic) = (self.reach[value.index()], function.intrinsic(value));
            let sets_inactive = intrinsic == Some(Intrinsic::SetInactive);
            let is_near = function.block_of(value) == function.block_of(site);
            let is_stale = function.reads_memory(value)
                && (!is_near || self.places[value.index()].1 != self.places[site.index()].1);
            let is_fresh = !is_stale && (is_near || !sets_inactive);
            let can_repeat = is_repeatable(function, value) && function.opcode(value).is_instruction();
            if self.has_all_lanes(value, mode) && intrinsic != Some(Intrinsic::LdsParamLoad) {
                slice.held.push(value);
            } else if reach == Reach::Own && !(has_inputs && can_repeat) {
                slice.copied.push(value);
            } else if is_expansion(function, value) {
                let message = "this operation needs a loop, which is not supported in whole-wave or whole-quad mode";
                return Err(Error::new(function.position(value), message));
            } else if !can_repeat {
                let message = "passing a `set.inactive` to whole-wave or whole-quad mode through a phi, a call or an atomic is not supported";
                return Err(Error::new(function.position(site), message));
            } else if is_fresh {
                slice.repeated.push(value);
                slice.copied.extend(sets_inactive.then(|| function.operand(value, 0)));
                pending.extend(function.operands(value).skip(sets_inactive.into()));
            } else {
                slice.held.push(value);
            }
        }
        slice.repeated.sort_unstable_by_key(|inst| self.places[inst.index()]);
        Ok(slice)
    }
}
