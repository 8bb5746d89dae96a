//! The constants that values must equal below a branch on them.

use bumpalo::Bump;
use comber_core::analysis::Dominators;
use comber_core::{Block, Function, IntPredicate, Opcode, Type, Value};
use smallvec::{SmallVec, smallvec};

/// How many parts of one condition are looked into.
const MAX_PARTS: usize = 16;
/// A switch with more cases than this teaches nothing, as each edge would search them all.
const MAX_CASES: usize = 64;

pub struct Conditions<'a> {
    dominators: Dominators<'a>,
    /// For each value, a constant that it equals in all that the block dominates.
    facts: &'a mut [(Value, Block)],
    has_facts: bool,
}

impl<'a> Conditions<'a> {
    pub fn new(function: &Function, dominators: Dominators<'a>, arena: &'a Bump) -> Self {
        let count = if function.block_count() > 1 { function.value_count() } else { 0 };
        Self { dominators, facts: arena.alloc_slice_fill_copy(count, (Value::NONE, Block::NONE)), has_facts: false }
    }

    pub fn has_facts(&self) -> bool {
        self.has_facts
    }

    #[inline]
    pub fn value_in(&self, value: Value, block: Block) -> Option<Value> {
        let &(constant, scope) = self.facts.get(value.index())?;
        constant.get().filter(|_| self.dominators.dominates(scope, block))
    }

    /// Puts constants in place of the operands that are known here.
    #[inline]
    pub fn substitute(&self, function: &mut Function, inst: Value, block: Block) -> bool {
        let has_fact = |value: Value| self.facts.get(value.index()).is_some_and(|fact| fact.0 != Value::NONE);
        self.has_facts && function.operands(inst).any(has_fact) && self.substitute_each(function, inst, block)
    }

    #[inline(never)]
    fn substitute_each(&self, function: &mut Function, inst: Value, block: Block) -> bool {
        let mut changed = false;
        for index in 0..function.operand_count(inst) {
            if let Some(constant) = self.value_in(function.operand(inst, index), block) {
                function.set_operand(inst, index, constant);
                changed = true;
            }
        }
        changed
    }

    /// `from` is the only predecessor of `block`.
    pub fn learn_from_edge(&mut self, function: &mut Function, from: Block, block: Block) {
        let Some(branch) = function.terminator(from).filter(|&it| function.operand_count(it) <= MAX_CASES) else {
            return;
        };
        let mut edges = (0..).zip(function.block_operands(branch)).filter(|&(_, &target)| target == block);
        let (Some((edge, _)), None) = (edges.next(), edges.next()) else { return };
        let constant = match function.opcode(branch) {
            Opcode::CondBr => function.make_constant(Type::I1, (edge == 0).into()),
            Opcode::Switch if edge > 0 => function.operand(branch, edge),
            _ => return,
        };
        let mut pending: SmallVec<[(Value, Value); 4]> = smallvec![(function.operand(branch, 0), constant)];
        for _ in 0..MAX_PARTS {
            let Some((value, constant)) = pending.pop() else { break };
            let is_new = !function.opcode(value).is_constant() && self.value_in(value, block).is_none();
            if let Some(fact) = self.facts.get_mut(value.index()).filter(|_| is_new) {
                (*fact, self.has_facts) = ((constant, block), true);
                if function.ty(value) == Type::I1 {
                    add_consequences(function, value, constant, &mut pending);
                }
            }
        }
    }
}

/// What follows for the operands of a condition that equals `answer`.
fn add_consequences(
    function: &mut Function,
    condition: Value,
    answer: Value,
    facts: &mut SmallVec<[(Value, Value); 4]>,
) {
    let holds = function.constant(answer) == Some(1);
    let operands: SmallVec<[Value; 3]> = function.operands(condition).take(3).collect();
    match (function.opcode(condition), &operands[..]) {
        (Opcode::And, &[left, right]) if holds => facts.extend([(left, answer), (right, answer)]),
        (Opcode::Or, &[left, right]) if !holds => facts.extend([(left, answer), (right, answer)]),
        (Opcode::Select, &[left, right, other]) if holds && function.constant(other) == Some(0) => {
            facts.extend([(left, answer), (right, answer)]);
        }
        (Opcode::Select, &[left, other, right]) if !holds && function.constant(other) == Some(1) => {
            facts.extend([(left, answer), (right, answer)]);
        }
        (Opcode::Xor, &[left, right]) if function.constant(right) == Some(1) => {
            facts.push((left, function.make_constant(Type::I1, (!holds).into())));
        }
        // Equal pointers may still belong to different objects.
        (Opcode::ICmp, &[left, right]) if function.ty(left).is_int() && function.constant(right).is_some() => {
            let equality = if holds { IntPredicate::EQ } else { IntPredicate::NE };
            facts.extend((function.int_predicate(condition) == equality).then_some((left, right)));
        }
        _ => {}
    }
}
