//! Moves into scalar registers the literals that GCN cannot encode: those of its 64-bit vector instructions.
//!
//! Selection places literals as RDNA allows. A scalar register takes the same place on the constant bus, so this
//! never makes an instruction illegal. A literal stays where the instruction is sure to get a 32-bit encoding.

use smallvec::SmallVec;

use super::mir::{FIRST_SOURCE, InstId, Kind, Mir, Reg, SLOTS};
use crate::isa::{self, MachineInst, Op, Operand, OperandType};
use crate::target::Target;

/// How many constants are kept for use again.
const REMEMBERED: usize = 16;
/// After this many instructions without a use, a constant is not worth its register.
const LIFETIME: usize = 160;

/// A constant in scalar registers.
#[derive(Clone, Copy)]
struct Held {
    dwords: [Option<u32>; 2],
    first: Reg,
    last_used: usize,
}

pub fn move_literals_to_registers(mir: &mut Mir<'_>, target: &Target) {
    let mut held = Vec::new();
    for block in 0..mir.blocks.len() {
        held.clear();
        for (now, &id) in mir.take_insts(block).iter().enumerate() {
            let inst = &mir[id];
            if inst.kind == Kind::Call {
                held.clear();
            }
            let has_literal = inst.machine.has_literal() && inst.machine.is_long_vector();
            let id = if has_literal && !will_be_short(mir, id, target) {
                held.retain(|it: &Held| now - it.last_used <= LIFETIME);
                without_literal(mir, block, id, &mut held, now)
            } else {
                id
            };
            mir.blocks[block].insts.push(id);
        }
    }
}

/// Tries the instruction with the least helpful registers that allocation could give it.
fn will_be_short(mir: &Mir<'_>, id: InstId, target: &Target) -> bool {
    let mut probe = mir[id];
    for slot in 0..SLOTS {
        if let Some(first) = mir.slot(id, slot).first() {
            let number = 2 * slot as u16;
            *probe.operand(slot) = if first.is_vector() { Operand::vgpr(number) } else { Operand::sgpr(number) };
        }
    }
    isa::shorten(&mut probe.machine, target);
    !probe.machine.is_long_vector()
}

fn without_literal(mir: &mut Mir<'_>, block: usize, id: InstId, held: &mut Vec<Held>, now: usize) -> InstId {
    let mut inst = mir[id];
    let mut slots: [SmallVec<[Reg; 2]>; SLOTS] = std::array::from_fn(|slot| mir.slot(id, slot).into());
    let literal = std::mem::take(&mut inst.machine.literal);
    for (index, source) in inst.machine.src.iter_mut().enumerate().filter(|(_, it)| **it == Operand::LITERAL) {
        let dwords = match inst.machine.op.info().src[index] {
            OperandType::F64 => [Some(0), Some(literal)],
            OperandType::B64 => [Some(literal), Some((literal as i32 >> 31) as u32)],
            _ => [Some(literal), None],
        };
        let first = hold(mir, block, dwords, held, now);
        slots[FIRST_SOURCE + index] = (0..dwords.iter().flatten().count()).map(|at| first.offset(at)).collect();
        *source = Operand::NONE;
    }
    let changed = mir.create(inst.machine, &slots.each_ref().map(|slot| &slot[..]));
    (mir[changed].effect, mir[changed].constraints) = (inst.effect, inst.constraints);
    changed
}

fn hold(mir: &mut Mir<'_>, block: usize, dwords: [Option<u32>; 2], held: &mut Vec<Held>, now: usize) -> Reg {
    let known = held.iter().position(|it| it.dwords == dwords).map(|at| held.remove(at).first);
    let first = known.unwrap_or_else(|| {
        let first = mir.new_scalars(dwords.iter().flatten().count());
        for (at, &bits) in dwords.iter().flatten().enumerate() {
            let source = Operand::inline_constant(bits.into(), OperandType::B32).unwrap_or(Operand::LITERAL);
            let machine = MachineInst { literal: bits, ..MachineInst::new(Op::s_mov_b32, &[], &[source]) };
            let id = mir.create(machine, &[&[first.offset(at)]]);
            mir.push_prerequisite(block, id);
        }
        first
    });
    if held.len() == REMEMBERED {
        held.remove(0);
    }
    held.push(Held { dwords, first, last_used: now });
    first
}
