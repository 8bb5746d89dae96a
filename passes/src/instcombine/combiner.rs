//! The state of the walk, and all the ways in which a rule may read and change the function.
//!
//! Every change goes through here, which keeps use counts and known bits true. Values that lose their last use
//! are only queued, and removed between instructions, so whatever a rule holds stays valid while it runs.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Bits, Cfg, Dominators, KnownBits, Loops, use_counts};
use comber_core::fold::{self, Denormals};
use comber_core::{Block, Flags, Function, IntPredicate, Opcode, ParamFlags, Type, Value, Wait, low_bits, scan};

use super::revisit::Revisit;
use super::{control, rules};
use crate::Context;

/// How deep the simplification of what rules emit may nest.
const MAX_DEPTH: u32 = 8;
/// How many rules may fire for one instruction of the input.
const FUEL: u32 = 256;
/// No rule is tried once a run has multiplied the rows by this. Fuel bounds each visit, and this their number.
const MOST_GROWTH: usize = 64;

/// The instruction that a rule is asked about, with the fields that most rules read.
pub struct Node {
    pub inst: Value,
    pub opcode: Opcode,
    pub ty: Type,
    pub flags: Flags,
    pub left: Value,
    /// The second operand, or the first again where there is only one.
    pub right: Value,
    /// The bits of `right`, if it is a scalar constant or a splat.
    pub constant: Option<u64>,
}

impl Node {
    pub fn new(function: &Function, inst: Value) -> Self {
        Self::read(function, inst)
    }

    /// As [`Self::new`], without a call, for the one place that every instruction passes.
    #[inline(always)]
    pub fn read(function: &Function, inst: Value) -> Self {
        let mut operands = function.operands(inst);
        let left = operands.next().unwrap_or(inst);
        let right = operands.next().unwrap_or(left);
        let (opcode, ty, flags) = (function.opcode(inst), function.ty(inst), function.flags(inst));
        Self { inst, opcode, ty, flags, left, right, constant: function.constant(right) }
    }

    pub fn width(&self) -> u32 {
        self.ty.element_bits()
    }

    pub fn all_ones(&self) -> u64 {
        low_bits(self.width())
    }

    /// The operands of a commutative opcode, both ways round.
    pub fn either_order(&self) -> [(Value, Value); 2] {
        [(self.left, self.right), (self.right, self.left)]
    }
}

pub struct Combiner<'a> {
    pub function: &'a mut Function,
    pub context: &'a Context<'a>,
    pub known: KnownBits<'a>,
    pub cfg: Cfg<'a>,
    pub denormals: Denormals,
    pub has_changed: bool,
    /// Without that, no load folds to a constant.
    pub names_constant_variable: bool,
    /// With that, no branch is folded.
    pub has_wide_join: bool,
    /// New instructions go before this one.
    pub anchor: Value,
    uses: BumpVec<'a, u32>,
    maybe_unused: BumpVec<'a, Value>,
    revisit: Option<Revisit<'a>>,
    /// Where a rule may have held back as a value was shared, for the next run to look again.
    waits: RefCell<BumpVec<'a, Wait>>,
    dominators: OnceCell<Dominators<'a>>,
    loops: OnceCell<Loops<'a>>,
    depth: u32,
    fuel: u32,
    most_rows: usize,
}

impl Deref for Combiner<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}

impl<'a> Combiner<'a> {
    pub fn new(function: &'a mut Function, context: &'a Context<'a>) -> Self {
        let arena = context.arena;
        let mut uses = BumpVec::with_capacity_in(function.value_count() * 5 / 4, arena);
        uses.extend_from_slice_copy(use_counts(function, arena));
        function.end_waits(&uses);
        let globals = scan::find(function, &[Opcode::GlobalAddress], arena);
        let variables = globals.values().filter_map(|it| Some((it, context.globals.variable(function.global(it)?)?)));
        let (mut known, mut names_constant_variable) = (declared_facts(function, context), false);
        for (address, variable) in variables {
            known.assume_alignment(address, variable.align);
            names_constant_variable |= variable.is_constant;
        }
        let cfg = Cfg::new(function, arena);
        Self {
            known,
            names_constant_variable,
            has_wide_join: control::has_wide_join(&cfg),
            cfg,
            denormals: Denormals::of(&context.globals.declaration_of(function).attributes),
            has_changed: false,
            anchor: Value::NONE,
            uses,
            maybe_unused: BumpVec::new_in(arena),
            waits: RefCell::new(BumpVec::new_in(arena)),
            revisit: Revisit::new(function, arena),
            dominators: OnceCell::new(),
            loops: OnceCell::new(),
            depth: 0,
            fuel: 0,
            most_rows: MOST_GROWTH * function.value_count(),
            function,
            context,
        }
    }

    /// Says whether anything changed.
    pub fn finish(self) -> bool {
        self.function.track_changes(&self.waits.into_inner());
        self.has_changed
    }

    pub fn visit(&mut self, inst: Value) {
        if self.is_unused(inst) {
            self.remove(inst);
        } else if self.prepare_for_rules(inst) {
            self.fuel = if self.value_count() < self.most_rows { FUEL } else { 0 };
            let first_new = Value::new(self.value_count());
            let mut result = self.simplify(inst);
            // With the old form gone, operands may have become one-use, which lets more rules fire.
            while result >= first_new && self.opcode(result).is_pure() {
                self.remove_unused();
                let again = if self.opcode(result).is_pure() { self.simplify(result) } else { result };
                if std::mem::replace(&mut result, again) == again {
                    break;
                }
            }
        }
        self.remove_unused();
    }

    /// False if the rules have seen the instruction as it is.
    #[inline]
    fn prepare_for_rules(&mut self, inst: Value) -> bool {
        self.function.resolve_operands(inst);
        let Some(revisit) = &mut self.revisit else { return true };
        if revisit.skips(self.function, inst) {
            return false;
        }
        revisit.catch_up(self.function, &self.cfg, &mut self.known, inst);
        true
    }

    /// Applies rules until none fires, and gives the value that then stands for `inst`.
    fn simplify(&mut self, inst: Value) -> Value {
        loop {
            self.known.update(self.function, inst);
            if self.fuel == 0 || self.depth > MAX_DEPTH {
                return inst;
            }
            self.anchor = inst;
            let Some(result) = rules::apply(self, inst) else { return inst };
            self.fuel = self.fuel.saturating_sub(1);
            self.has_changed = true;
            if result != inst {
                self.replace(inst, result);
                return result;
            }
            if !self.opcode(inst).is_instruction() {
                return inst;
            }
        }
    }

    pub fn dominators(&self) -> &Dominators<'a> {
        self.dominators.get_or_init(|| Dominators::new(&self.cfg, self.context.arena))
    }

    pub fn loops(&self) -> &Loops<'a> {
        self.loops.get_or_init(|| Loops::new(&self.cfg, self.dominators(), self.context.arena))
    }

    /// Whether the walk reaches `from` no sooner than `to`.
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.cfg.rank(from) >= self.cfg.rank(to)
    }

    pub fn is_entered_from_below(&self, block: Block) -> bool {
        self.cfg.predecessors(block).last().is_some_and(|&from| self.is_back_edge(from, block))
    }

    /// Whether a value is defined before `block` on every path to it.
    pub fn is_defined_above(&self, value: Value, block: Block) -> bool {
        self.block_of(value).get().is_none_or(|home| home != block && self.dominators().dominates(home, block))
    }

    #[inline]
    pub fn bits(&self, value: Value) -> Bits {
        self.known.get(value)
    }

    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        let has_one_use = self.uses.get(value.index()) == Some(&1);
        if !has_one_use {
            self.wait_for(value);
        }
        has_one_use
    }

    #[inline(never)]
    fn wait_for(&self, shared: Value) {
        self.waits.borrow_mut().push(Wait { inst: self.anchor, shared });
    }

    /// As [`Function::matches`], for a value that dies with its one user.
    #[inline]
    pub fn matches_once<const N: usize>(&self, value: Value, opcode: Opcode) -> Option<[Value; N]> {
        self.matches(value, opcode).filter(|_| self.has_one_use(value))
    }

    /// The operands of a binary operation whose second is a constant.
    #[inline]
    pub fn with_constant(&self, value: Value, opcode: Opcode) -> Option<(Value, u64)> {
        let [left, right] = self.matches(value, opcode)?;
        Some((left, self.constant(right)?))
    }

    /// What `value` is the complement of.
    #[inline]
    pub fn complemented(&self, value: Value) -> Option<Value> {
        let (operand, mask) = self.with_constant(value, Opcode::Xor)?;
        (mask == low_bits(self.ty(value).element_bits()) && self.ty(value).element_bits() <= 64).then_some(operand)
    }

    /// What the integer `value` is the negation of.
    #[inline]
    pub fn negated(&self, value: Value) -> Option<Value> {
        self.matches(value, Opcode::Sub).and_then(|[zero, operand]| (self.constant(zero) == Some(0)).then_some(operand))
    }

    /// Extends the side tables over the rows that were just made.
    #[inline]
    pub fn track(&mut self, value: Value) -> Value {
        if self.uses.len() < self.value_count() {
            self.uses.resize(self.function.value_count(), 0);
            self.known.add_new_rows(self.function);
        }
        value
    }

    pub fn int(&mut self, ty: Type, bits: u64) -> Value {
        let constant = self.function.make_constant(ty, bits);
        self.track(constant)
    }

    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        let constant = self.function.make_float(ty, number);
        self.track(constant)
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        let constant = self.function.make_poison(ty);
        self.track(constant)
    }

    pub fn fold(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32) -> Option<Value> {
        fold::operation(self.function, opcode, ty, operands, imm, self.denormals).map(|folded| self.track(folded))
    }

    /// A value for this operation, simplified and placed before the anchor.
    pub fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32, flags: Flags) -> Value {
        self.fold(opcode, ty, operands, imm).unwrap_or_else(|| {
            let inst = self.function.create(opcode, ty, operands, imm);
            self.function.set_flags(inst, flags);
            self.attach(inst)
        })
    }

    /// Places a detached instruction before the anchor, and simplifies it.
    pub fn attach(&mut self, inst: Value) -> Value {
        let anchor = self.anchor;
        self.function.before(anchor).attach(inst);
        self.track(inst);
        for operand in self.function.operands(inst) {
            self.uses[operand.index()] += 1;
        }
        self.maybe_unused.push(inst);
        self.depth += 1;
        let result = self.simplify(inst);
        self.depth -= 1;
        self.anchor = anchor;
        result
    }

    /// An operation whose result has the type of its first operand.
    pub fn arithmetic(&mut self, opcode: Opcode, operands: &[Value], flags: Flags) -> Value {
        self.emit(opcode, self.ty(operands[0]), operands, 0, flags)
    }

    pub fn binary(&mut self, opcode: Opcode, left: Value, right: Value) -> Value {
        self.arithmetic(opcode, &[left, right], Flags::empty())
    }

    pub fn binary_with(&mut self, opcode: Opcode, left: Value, right: u64, flags: Flags) -> Value {
        let right = self.int(self.ty(left), right);
        self.arithmetic(opcode, &[left, right], flags)
    }

    pub fn not(&mut self, operand: Value) -> Value {
        self.binary_with(Opcode::Xor, operand, u64::MAX, Flags::empty())
    }

    pub fn negate(&mut self, operand: Value) -> Value {
        let zero = self.int(self.ty(operand), 0);
        self.binary(Opcode::Sub, zero, operand)
    }

    /// Gives the operand back if it has that type.
    pub fn cast(&mut self, opcode: Opcode, operand: Value, ty: Type) -> Value {
        if self.ty(operand) == ty { operand } else { self.emit(opcode, ty, &[operand], 0, Flags::empty()) }
    }

    /// Truncates an integer to `ty`, or else applies `extension`.
    pub fn resize(&mut self, extension: Opcode, operand: Value, ty: Type) -> Value {
        let is_narrower = ty.element_bits() < self.ty(operand).element_bits();
        self.cast(if is_narrower { Opcode::Trunc } else { extension }, operand, ty)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.emit(
            Opcode::ICmp,
            self.ty(left).with_element(Type::I1),
            &[left, right],
            predicate.to_imm(),
            Flags::empty(),
        )
    }

    pub fn icmp_with(&mut self, predicate: IntPredicate, left: Value, right: u64) -> Value {
        let right = self.int(self.ty(left), right);
        self.icmp(predicate, left, right)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Opcode::Select, self.ty(if_true), &[condition, if_true, if_false], 0, Flags::empty())
    }

    /// The node's operation again, with its flags, on other operands.
    pub fn repeat(&mut self, node: &Node, operands: &[Value]) -> Value {
        self.emit(node.opcode, node.ty, operands, self.imm(node.inst), node.flags)
    }

    /// Changes an operand in place, and gives the instruction back.
    pub fn set_operand(&mut self, inst: Value, index: usize, operand: Value) -> Value {
        self.uses[operand.index()] += 1;
        self.release(self.operand(inst, index));
        self.function.set_operand(inst, index, operand);
        inst
    }

    pub fn swap_operands(&mut self, inst: Value, first: usize) -> Value {
        let (left, right) = (self.operand(inst, first), self.operand(inst, first + 1));
        self.function.set_operand(inst, first, right);
        self.function.set_operand(inst, first + 1, left);
        inst
    }

    pub fn drop_poison_flags(&mut self, inst: Value) {
        self.function.set_flags(inst, self.flags(inst) - Flags::POISON);
    }

    pub fn replace(&mut self, old: Value, new: Value) {
        self.track(new);
        // A phi may be its own operand, so its uses are only final after this.
        self.release_operands(old);
        self.uses[new.index()] += std::mem::take(&mut self.uses[old.index()]);
        self.function.replace(old, new);
        self.has_changed = true;
    }

    /// Removes an instruction that has no uses that will stay, and gives it back.
    pub fn remove(&mut self, inst: Value) -> Value {
        self.release_operands(inst);
        self.function.remove(inst);
        self.has_changed = true;
        inst
    }

    fn release_operands(&mut self, inst: Value) {
        for index in 0..self.operand_count(inst) {
            self.release(self.operand(inst, index));
        }
    }

    /// Counts one use less.
    pub fn release(&mut self, value: Value) {
        self.uses[value.index()] -= 1;
        if self.uses[value.index()] == 0 {
            self.maybe_unused.push(value);
        }
    }

    #[inline]
    fn is_unused(&self, value: Value) -> bool {
        self.uses[value.index()] == 0 && self.opcode(value).is_instruction() && !self.has_side_effects(value)
    }

    #[inline]
    pub fn remove_unused(&mut self) {
        while let Some(value) = self.maybe_unused.pop() {
            if self.is_unused(value) {
                self.remove(value);
            }
        }
    }
}

/// What the module says of a function's parameters.
fn declared_facts<'a>(function: &Function, context: &Context<'a>) -> KnownBits<'a> {
    let mut known = KnownBits::of_leaves(function, context.arena);
    for (value, param) in function.params().zip(&context.globals.signature_of(function).params) {
        if param.flags.contains(ParamFlags::NO_UNDEF) {
            known.assume_well_defined(value);
        }
        if param.ty.is_pointer() && param.align != 0 {
            known.assume_alignment(value, param.align);
        }
    }
    known
}
