//! Gathers what must run in strict whole-wave or whole-quad mode into regions of straight code.
//!
//! The slice of each mark is copied to just before it, between an instruction that turns the lanes on and one that
//! turns them off. One walk from the end does that, and drops the originals that nothing needs any more.

use bumpalo::Bump;
use comber_core::analysis::Cfg;
use comber_core::{Block, Builder, Function, Intrinsic, Opcode, Place, Result, Type, Value};
use hashbrown::HashMap;

use super::strict::{Mode, Slice, Survey};

struct Walk<'f> {
    function: &'f mut Function,
    survey: Survey,
    is_used: Vec<bool>,
    /// For each value that is held: the instruction that does so, and in which lanes it is needed.
    holds: HashMap<Value, (Value, Mode)>,
}

/// `whole_quads` is as [`Survey`] has it.
pub fn isolate(function: &mut Function, whole_quads: Vec<bool>, arena: &Bump) -> Result<()> {
    mark_quad_accesses(function, &whole_quads, arena);
    let insts = in_order(function, arena);
    let mut is_used = vec![false; function.value_count()];
    for &phi in insts.iter().filter(|&&inst| function.opcode(inst) == Opcode::Phi) {
        function.operands(phi).for_each(|operand| is_used[operand.index()] = true);
    }
    let survey = Survey::new(function, &insts, whole_quads, arena);
    // The dwords of one wide value are marked side by side.
    let are_one = |&first: &Value, &second: &Value| {
        Mode::of(function, first).is_some_and(|mode| Mode::of(function, second) == Some(mode))
            && function.next(first) == Some(second)
            && function.operand(second, 0) != first
    };
    let groups: Vec<&[Value]> = insts.chunk_by(are_one).collect();
    let mut walk = Walk { function, survey, is_used, holds: HashMap::new() };
    groups.into_iter().rev().try_for_each(|group| walk.visit(group))
}

fn in_order(function: &Function, arena: &Bump) -> Vec<Value> {
    Cfg::new(function, arena).order().iter().flat_map(|&block| function.instructions(block)).collect()
}

/// A parameter load writes all the lanes of a quad, and an interpolation reads them, whether or not they are on.
fn mark_quad_accesses(function: &mut Function, whole_quads: &[bool], arena: &Bump) {
    for inst in in_order(function, arena) {
        let accesses_quad =
            function.intrinsic(inst).is_some_and(|it| it == Intrinsic::LdsParamLoad || it.is_quad_interpolation());
        if accesses_quad && whole_quads.get(inst.index()) != Some(&true) {
            let (ty, access) = (function.ty(inst), function.duplicate(inst));
            function.before(inst).attach(access);
            let mark = function.before(inst).intrinsic(Intrinsic::StrictWqm, ty, &[access]);
            function.replace(inst, mark);
        }
    }
}

impl Walk<'_> {
    fn note_use(&mut self, value: Value) {
        if let Some(is_used) = self.is_used.get_mut(value.index()) {
            *is_used = true;
        }
    }

    /// `group` is one instruction, or several marks.
    fn visit(&mut self, group: &[Value]) -> Result<()> {
        let first = group[0];
        group.iter().try_for_each(|&inst| self.fill_hold(inst))?;
        if let Some(mode) = Mode::of(self.function, first) {
            let (used, unused): (Vec<Value>, _) = group.iter().partition(|mark| self.is_used[mark.index()]);
            unused.into_iter().for_each(|mark| self.function.remove(mark));
            return if used.is_empty() { Ok(()) } else { self.replace_marks(&used, mode) };
        }
        let (opcode, function) = (self.function.opcode(first), &mut *self.function);
        if !self.is_used[first.index()]
            && !function.has_side_effects(first)
            && opcode != Opcode::Phi
            && !opcode.is_terminator()
        {
            function.remove(first);
        } else if function.intrinsic(first) == Some(Intrinsic::SetInactive) {
            let active = function.operand(first, 0);
            function.replace(first, active);
            self.note_use(active);
        } else {
            (0..function.operand_count(first)).for_each(|index| self.note_use(self.function.operand(first, index)));
        }
        Ok(())
    }

    /// If later regions need this value held, has it computed in all their lanes here.
    fn fill_hold(&mut self, value: Value) -> Result<()> {
        let Some(&(hold, mode)) = self.holds.get(&value) else { return Ok(()) };
        if self.survey.has_all_lanes(value, mode) {
            self.note_use(value);
            return Ok(());
        }
        let slice = self.survey.slice(self.function, &[value], value, mode)?;
        let (inside, were_on) = self.open_region(&slice, hold, mode);
        self.function.set_operand(hold, 0, inside[&value]);
        self.function.at(Place::After(hold)).intrinsic(Intrinsic::RestoreLanes, Type::VOID, &[were_on]);
        Ok(())
    }

    fn replace_marks(&mut self, marks: &[Value], mode: Mode) -> Result<()> {
        let roots: Vec<Value> = marks.iter().map(|&mark| self.function.operand(mark, 0)).collect();
        let is_whole = self.survey.has_all_lanes(marks[0], mode);
        let slice =
            if is_whole { Slice::default() } else { self.survey.slice(self.function, &roots, marks[0], mode)? };
        if slice.repeated.is_empty() && slice.held.iter().all(|&it| self.survey.has_all_lanes(it, mode)) {
            // The values are right as they are, if they are computed before the helpers go.
            marks.iter().for_each(|&mark| self.function.set_imm(mark, Intrinsic::Wqm.to_imm(0)));
            roots.into_iter().for_each(|root| self.note_use(root));
            return Ok(());
        }
        let (inside, were_on) = self.open_region(&slice, marks[0], mode);
        let mut builder = self.function.before(marks[0]);
        builder.intrinsic(Intrinsic::RestoreLanes, Type::VOID, &[were_on]);
        let results: Vec<Value> =
            roots.iter().map(|root| carry(&mut builder, Intrinsic::OutOfRegion, inside[root])).collect();
        marks.iter().zip(results).for_each(|(&mark, result)| self.function.replace(mark, result));
        Ok(())
    }

    fn hold(&mut self, value: Value, mode: Mode) -> Value {
        let function = &mut *self.function;
        let (hold, widest) = self.holds.entry(value).or_insert_with(|| {
            let place =
                if function.opcode(value) == Opcode::Param { Place::Start(Block::ENTRY) } else { Place::After(value) };
            let ty = function.ty(value);
            (function.at(place).intrinsic(Intrinsic::Hold, ty, &[value]), mode)
        });
        *widest = mode.max(*widest);
        *hold
    }

    /// Turns the lanes on before `site`, and computes the slice. Gives each value's copy, and the lanes that were on.
    fn open_region(&mut self, slice: &Slice, site: Value, mode: Mode) -> (HashMap<Value, Value>, Value) {
        slice.copied.iter().for_each(|&value| self.note_use(value));
        let holds: Vec<Value> = slice.held.iter().map(|&value| self.hold(value, mode)).collect();
        let (mut builder, mut copied) = (self.function.before(site), HashMap::new());
        for &value in &slice.copied {
            copied.entry(value).or_insert_with(|| carry(&mut builder, Intrinsic::IntoRegion, value));
        }
        let were_on = builder.intrinsic(
            if mode == Mode::Wave { Intrinsic::EnableWave } else { Intrinsic::EnableQuads },
            Type::I1,
            &[],
        );
        let mut inside = copied.clone();
        for (&value, hold) in slice.held.iter().zip(holds) {
            inside.insert(value, carry(&mut builder, Intrinsic::FromHold, hold));
        }
        for &inst in &slice.repeated {
            let again = match builder.function.intrinsic(inst) {
                Some(Intrinsic::SetInactive) => {
                    let [active, inactive] = builder.function.args(inst);
                    builder.select(were_on, copied[&active], inside[&inactive])
                }
                Some(Intrinsic::StrictWqm | Intrinsic::StrictWwm | Intrinsic::Wqm | Intrinsic::SoftWqm) => {
                    inside[&builder.function.operand(inst, 0)]
                }
                _ => {
                    let again = builder.function.duplicate(inst);
                    builder.function.map_operands(again, |operand| inside[&operand]);
                    builder.attach(again)
                }
            };
            inside.insert(inst, again);
        }
        (inside, were_on)
    }
}

/// Takes a value across the edge of a region.
fn carry(builder: &mut Builder<'_>, intrinsic: Intrinsic, value: Value) -> Value {
    let (ty, is_constant) = (builder.function.ty(value), builder.function.opcode(value).is_constant());
    if is_constant { value } else { builder.intrinsic(intrinsic, ty, &[value]) }
}
