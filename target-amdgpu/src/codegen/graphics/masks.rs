//! Adds what must not be parted from its instruction by the moves and reloads of vector allocation: the mask that
//! keeps helper lanes from a side effect, and the M0 of an interpolation or of an export's row.

use super::{Notes, Plan};
use crate::abi::FunctionContext;
use crate::codegen::convention::SCRATCH_RESOURCE;
use crate::codegen::mask_ops::{Lanes, MaskOps};
use crate::codegen::mir::{FIRST_SOURCE, Inst, InstId, Kind, Mask, Mir};
use crate::isa::{Export, Format, MachineInst, Op, OpFlags, Operand, OperandType};

/// Until M0 is set, an interpolation has its value in the first slot that the instruction has no use for.
pub fn m0_slot(op: Op) -> usize {
    FIRST_SOURCE + op.info().src.iter().take_while(|&&ty| ty != OperandType::None).count()
}

pub fn set_masks_and_m0(mir: &mut Mir<'_>, notes: &Notes, plan: &Plan, context: &FunctionContext<'_>) {
    if notes.reads_m0 {
        (0..mir.blocks.len()).for_each(|block| set_m0(mir, block));
    }
    let ops = MaskOps::of(context.target.wave);
    let Some(live) = notes.live.or_else(|| plan.has_helpers.then(|| ops.new_mask(mir))) else { return };
    let body = mir.take_insts(0);
    ops.emit(mir, 0, ops.mov, Lanes::In(live), &[Lanes::Exec]);
    if plan.has_helpers {
        ops.emit(mir, 0, ops.whole_quads, Lanes::Exec, &[Lanes::Exec]);
    }
    mir.blocks[0].insts.extend_from_slice(body);
    if plan.has_helpers {
        mask_side_effects(mir, notes, live, ops);
    }
    if context.shader.returns_helpers && plan.runs_on {
        ops.emit(mir, mir.blocks.len() - 1, ops.mov, Lanes::Exec, &[Lanes::In(live)]);
    }
}

fn set_m0(mir: &mut Mir<'_>, block: usize) {
    let mut held = None;
    for &id in mir.take_insts(block) {
        let Inst { machine, kind, .. } = mir[id];
        if matches!(machine.op.info().format, Format::Interp | Format::LongInterp | Format::ParamLoad) {
            let wanted = mir.slot(id, m0_slot(machine.op))[0];
            mir.clear_slot(id, m0_slot(machine.op));
            if held.replace(wanted) != Some(wanted) {
                let setting = mir.create(MachineInst::new(Op::s_mov_b32, &[Operand::M0], &[]), &[&[], &[], &[wanted]]);
                mir.blocks[block].insts.push(setting);
            }
        } else if machine.op == Op::exp && Export::from_imm(machine.imm).has_row {
            // An export has no slot to spare, so selection has set M0 in the instruction before it.
            let (insts, setting) = (&mut mir.blocks[block].insts, InstId(id.0 - 1));
            let position = insts.iter().rposition(|&it| it == setting).expect("the two are glued");
            insts[position..].rotate_left(1);
        } else if machine.dst[0] == Operand::M0 || matches!(kind, Kind::Call | Kind::Assembly) {
            held = None;
        }
        mir.blocks[block].insts.push(id);
    }
}

/// Private memory is a lane's own, and a helper needs it as much as its registers.
fn is_seen_by_others(inst: &Inst) -> bool {
    let (machine, info) = (&inst.machine, inst.machine.op.info());
    let is_private =
        info.format == Format::Scratch || info.format == Format::Mubuf && machine.src[2] == SCRATCH_RESOURCE;
    match inst.kind {
        Kind::Machine if matches!(machine.op, Op::exp | Op::ds_append | Op::ds_consume) => true,
        Kind::Machine => info.flags.intersects(OpFlags::STORE | OpFlags::ATOMIC) && !is_private,
        _ => false,
    }
}

fn mask_side_effects(mir: &mut Mir<'_>, notes: &Notes, live: Mask, ops: &MaskOps) {
    // Whether helpers may be on at the end of each block. A block is dominated by its home.
    let mut has_helpers = vec![true; mir.blocks.len()];
    for block in 0..mir.blocks.len() {
        has_helpers[block] = has_helpers[mir.blocks[block].home as usize];
        if !has_helpers[block] {
            continue;
        }
        let mut saved = None;
        for &id in mir.take_insts(block) {
            let is_masked = has_helpers[block] && is_seen_by_others(&mir[id]);
            if let Some(saved) = saved.take_if(|_| !is_masked) {
                ops.emit(mir, block, ops.mov, Lanes::Exec, &[Lanes::In(saved)]);
            }
            if is_masked && saved.is_none() {
                let all = *saved.insert(ops.new_mask(mir));
                ops.emit(mir, block, ops.save_and, Lanes::In(all), &[Lanes::In(live)]);
            }
            mir.blocks[block].insts.push(id);
            has_helpers[block] &= !notes.helpers_end.contains(&id);
        }
        if let Some(saved) = saved {
            ops.emit(mir, block, ops.mov, Lanes::Exec, &[Lanes::In(saved)]);
        }
    }
}
