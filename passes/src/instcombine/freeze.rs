//! Removes freezes, and moves the rest toward the inputs, where they stand inside no pattern.
//!
//! Only an operation that the freeze alone uses is passed. So all users still see one frozen value, and nobody
//! else relied on the poison flags, which must go: `freeze (x +nsw 1)` is never poison, `freeze x +nsw 1` may be.

use comber_core::Opcode::*;
use comber_core::{Flags, Value};
use smallvec::SmallVec;

use super::{Combiner, Node};

/// How many operations one freeze passes in one walk.
const MAX_STEPS: usize = 32;

pub fn of_well_defined(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    combiner.known.is_well_defined(node.left).then_some(node.left)
}

/// `freeze (op x, y)` → `op (freeze x), y`, down a chain of operations with one operand that may be poison.
pub fn push_toward_inputs(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let mut passed = SmallVec::<[Value; 8]>::new();
    let mut next = Some(node.left);
    while let Some(inst) = next.filter(|&inst| can_pass(combiner, inst, passed.len())) {
        passed.push(inst);
        next = combiner.operands(inst).find(|&operand| !combiner.known.is_well_defined(operand));
        if is_fusable_product(combiner, inst) {
            break;
        }
    }
    let innermost = *passed.last()?;
    combiner.anchor = innermost;
    let mut last_frozen = None;
    for index in 0..combiner.operand_count(innermost) {
        let operand = combiner.operand(innermost, index);
        if !combiner.known.is_well_defined(operand) {
            let frozen = match last_frozen {
                Some((same, frozen)) if same == operand => frozen,
                _ => combiner.arithmetic(Freeze, &[operand], Flags::empty()),
            };
            last_frozen = Some((operand, frozen));
            combiner.set_operand(innermost, index, frozen);
        }
    }
    for &inst in passed.iter().rev() {
        combiner.drop_poison_flags(inst);
        combiner.known.update(combiner.function, inst);
    }
    Some(node.left)
}

fn can_pass(combiner: &Combiner<'_>, inst: Value, steps: usize) -> bool {
    if !combiner.opcode(inst).is_pure() || !combiner.has_one_use(inst) || combiner.known.creates_poison(combiner, inst)
    {
        return false;
    }
    let doubtful = combiner.operands(inst).filter(|&operand| !combiner.known.is_well_defined(operand)).count();
    // A freeze left on a product would stand between it and its addition, which is worth a second freeze to avoid.
    is_fusable_product(combiner, inst) || doubtful <= 1 && steps < MAX_STEPS
}

fn is_fusable_product(combiner: &Combiner<'_>, inst: Value) -> bool {
    combiner.opcode(inst) == FMul && combiner.flags(inst).contains(Flags::CONTRACT)
}
