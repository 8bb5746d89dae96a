//! A quick guess at which values differ between lanes. It ignores control flow, so it may guide only what pays,
//! never what is allowed.

use comber_core::{AddressSpace, BitSet, Block, Function, Opcode};

use crate::Context;

/// `order` is the reachable blocks in reverse post-order.
pub fn varying_values<'a>(function: &Function, order: &[Block], context: &Context<'a>) -> BitSet<'a> {
    let mut varying = BitSet::new(function.value_count(), context.arena);
    if !context.globals.is_kernel(function.id) {
        function.params().for_each(|param| _ = varying.insert(param.index()));
    }
    for inst in order.iter().flat_map(|&block| function.instructions(block)) {
        let inherits = || function.operands(inst).any(|operand| varying.contains(operand.index()));
        let varies = match (function.opcode(inst), function.intrinsic(inst)) {
            (_, Some(intrinsic)) => intrinsic.is_always_divergent() || !intrinsic.is_always_uniform() && inherits(),
            (Opcode::Call | Opcode::InlineAsm | Opcode::AtomicRmw | Opcode::CmpXchg, _) => true,
            (Opcode::Load, _) => {
                let space = function.ty(function.operand(inst, 0)).address_space();
                !matches!(space, AddressSpace::GLOBAL | AddressSpace::CONSTANT) || inherits()
            }
            _ => inherits(),
        };
        if varies {
            varying.insert(inst.index());
        }
    }
    varying
}
