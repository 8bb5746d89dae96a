//! From legal IR to a listing of physical instructions.

mod absorb;
mod accumulators;
mod assembly;
mod check;
mod convention;
mod dead_code;
mod flatten;
mod frame;
mod frontier;
mod graphics;
mod irreducible;
mod lane_registers;
mod layout;
mod linearize;
mod literals;
mod liveness;
mod mask_ops;
mod mir;
mod pair_lds;
mod per_wave;
mod prologue;
mod register_set;
mod scalar_alloc;
mod scalar_operands;
mod scalar_pressure;
mod schedule;
mod select;
mod shape;
mod uniformity;
mod vector_alloc;

use bumpalo::Bump;
use comber_core::{CallingConvention, Error, Position, Result, Stage};

use crate::abi::{FunctionContext, max_private_bytes};
use crate::isa::Operand;
use crate::legalize::LegalFunction;
use crate::listing::Listing;
use crate::target::Features;
use check::{Bank, Snapshot};
use convention::{FRAME_POINTER, RETURN_ADDRESS, SCRATCH_RESOURCE, STACK_POINTER};
use convention::{GRAPHICS_ARGUMENT_SGPRS, preserved_sgprs, sgprs_to_preserve};
use frame::Frame;
use layout::Layout;
use register_set::{RegisterSet, VGPR_COUNT};
use scalar_alloc::{Shortage, SpillLanes};
use select::Selected;
use uniformity::Uniformity;

/// With this many scalar registers, a calling convention leaves enough of them free for any instruction.
const ROOMY_SGPRS: u32 = 64;

/// One function's code, before waits and hazards, and what it needs by itself: its callees are not counted.
#[derive(Clone, Debug, Default)]
pub struct FunctionCode {
    pub listing: Listing,
    /// One more than the highest general scalar register used.
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    /// Private memory per lane.
    pub frame_bytes: u32,
    pub has_dynamic_alloca: bool,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

/// `stage_done` is called with the name of each stage as it ends, for timing, and may stop the work.
pub fn generate(
    mut function: LegalFunction,
    context: &FunctionContext<'_>,
    arena: &Bump,
    stage_done: &mut dyn FnMut(&'static str) -> Result<()>,
) -> Result<FunctionCode> {
    scalar_operands::make_uniform(&mut function.body, context.target.wave, arena);
    let plan = graphics::prepare(&mut function, context, arena)?;
    let (mut layout, mut uniformity) = loop {
        shape::shape(&mut function.body, arena);
        stage_done("shape")?;
        let layout = Layout::new(&function.body, arena);
        let uniformity = Uniformity::new(&mut function.body, &layout, function.scalar_params, arena);
        if !per_wave::rewrite(&mut function.body, &layout, &uniformity, context, plan.has_helpers, arena) {
            break (layout, uniformity);
        }
    };
    if scalar_pressure::relieve(&mut function.body, &layout, &uniformity, context, arena) {
        uniformity = Uniformity::new(&mut function.body, &layout, function.scalar_params, arena);
    }
    if layout::split_critical_edges(&mut function.body, &layout.cfg) {
        layout = Layout::new(&function.body, arena);
    }
    stage_done("uniformity")?;

    // Spilled scalars go into vector registers that are left over. If none is, start again with some set aside.
    let mut set_aside = 0;
    loop {
        let mut selected = select::select(&function, &layout, &uniformity, context, arena)?;
        dead_code::remove_dead_code(&mut selected.mir, &context.target);
        if context.optimise {
            if absorb::absorb_moves(&mut selected.mir, &context.target) {
                dead_code::remove_dead_code(&mut selected.mir, &context.target);
            }
            pair_lds::pair_lds_accesses(&mut selected.mir);
        }
        if context.target.generation().is_gcn() {
            literals::move_literals_to_registers(&mut selected.mir, &context.target);
        }
        graphics::place_regions(&mut selected, &plan, context)?;
        stage_done("select")?;
        let mut code = match allocate(selected, &plan, context, set_aside, stage_done)? {
            Ok(code) => code,
            Err(Shortage::SpillLanes) if 2 * set_aside < context.max_vgprs as usize * 3 / 4 => {
                set_aside = (2 * set_aside).max(2);
                continue;
            }
            Err(shortage) => {
                let mut message = format!("{} scalar registers are too few for this function", context.max_sgprs);
                if shortage == Shortage::SpillLanes {
                    message += &format!(", even with the lanes of {set_aside} vector registers to spill to");
                }
                return Err(Error::new(context.globals[function.body.id].position, message));
            }
        };
        code.frame_bytes = code.frame_bytes.saturating_add(function.outgoing_argument_bytes);
        return Ok(code);
    }
}

fn allocate(
    Selected { mut mir, mut frame, clobbers, notes }: Selected<'_>,
    plan: &graphics::Plan,
    context: &FunctionContext<'_>,
    set_aside: usize,
    stage_done: &mut dyn FnMut(&'static str) -> Result<()>,
) -> Result<std::result::Result<FunctionCode, Shortage>> {
    let wave = context.target.wave;
    let all_vectors = RegisterSet::below(context.max_vgprs as usize) & !clobbers.vectors;
    let survives_calls = |register: &usize| convention::is_preserved_vgpr(*register);
    let lane_holders = if frame.has_calls { all_vectors.iter().filter(survives_calls).collect() } else { all_vectors };
    let withheld = (0..VGPR_COUNT).rev().filter(|&register| lane_holders.contains(register)).take(set_aside);
    let permitted = all_vectors & !withheld.collect::<RegisterSet>();

    let vectors = lane_registers::allocate(&mut mir, &mut frame, permitted, context, stage_done)?;
    graphics::set_masks_and_m0(&mut mir, &notes, plan, context);
    linearize::linearize(&mut mir, wave, context.is_entry() && !plan.runs_on);
    let shader = graphics::surround_shader(&mut mir, &mut frame, plan, context)?;
    stage_done("linearize")?;

    let mut lanes = SpillLanes::new(lane_holders & !vectors.touched, wave);
    let permitted = permitted_scalars(&frame, context) & !clobbers.scalars;
    let before = context.verify.then(|| Snapshot::new(&mir, &frame));
    let filled_sgprs = shader.as_ref().map_or_else(|| filled_sgprs(context), |shader| shader.sgprs);
    let lost_in_calls = match context.is_entry() {
        true => 0,
        false => {
            mir.overwritten_by_calls
                & preserved_sgprs(context.convention)
                & ((1 << context.target.chip.sgpr_count()) - 1)
        }
    };
    let allocated = scalar_alloc::allocate(&mut mir, permitted, wave, &mut lanes).and_then(|scalars| {
        let surroundings = match shader {
            Some(shader) => shader.surroundings,
            None if context.is_kernel => prologue::for_kernel(&mut frame, &context.input_registers),
            None => prologue::for_callable(
                &mut frame,
                (scalars.assigned | clobbers.scalars) & sgprs_to_preserve(context.convention) | lost_in_calls,
                [
                    (vectors.written | clobbers.vectors) & !RegisterSet::below(plan.vector_results),
                    notes.region_registers,
                ],
                &mut lanes,
            )?,
        };
        Ok((scalars, surroundings))
    });
    let (scalars, surroundings) = match allocated {
        Ok(allocated) => allocated,
        Err(shortage) => return Ok(Err(shortage)),
    };
    before.map_or(Ok(()), |before| before.check(&mir, &frame, Bank::Scalar(permitted)))?;
    let limit = max_private_bytes(context.target);
    if frame.bytes > limit {
        let message = format!("the function needs {} bytes of private memory; the limit is {limit}", frame.bytes);
        return Err(Error::new(Position::NONE, message));
    }
    let mut listing = flatten::flatten(&mut mir, &surroundings, &context.target, context.is_entry())?;
    listing.has_exports =
        notes.has_exports || frame.has_calls && context.stage().is_some_and(|it| it != Stage::Compute);
    listing.runs_on = plan.runs_on;
    stage_done("allocate scalars")?;

    let fixed = if frame.moves_stack() || !context.is_entry() { 1 << FRAME_POINTER.0 } else { 0 };
    let general = (scalars.assigned | clobbers.scalars | lost_in_calls | fixed) & ((1 << Operand::SGPR_COUNT) - 1);
    Ok(Ok(FunctionCode {
        listing,
        sgprs: (u128::BITS - general.leading_zeros()).max(filled_sgprs),
        vgprs: (vectors.touched | lanes.taken | clobbers.vectors).end().max(plan.filled_vectors) as u32,
        agprs: vectors.accumulators.end() as u32,
        frame_bytes: frame.bytes,
        has_dynamic_alloca: frame.has_dynamic_alloca,
        spilled_sgprs: scalars.spilled,
        spilled_vgprs: vectors.spilled,
    }))
}

/// The scalar registers that the hardware may fill on entry, which a wave on GCN must have even if it reads none.
fn filled_sgprs(context: &FunctionContext<'_>) -> u32 {
    let inputs = &context.input_registers;
    let is_counted = context.is_kernel && context.target.generation().is_gcn();
    if is_counted { inputs.scratch_wave_offset.map_or(inputs.count, |offset| offset + 1).into() } else { 0 }
}

fn permitted_scalars(frame: &Frame, context: &FunctionContext<'_>) -> u128 {
    let mut reserved = 0;
    if !context.target.has(Features::ARCHITECTED_SCRATCH) && (frame.needs_scratch() || !context.is_entry()) {
        reserved |= 0xf << SCRATCH_RESOURCE.0;
    }
    // Where there are enough that need no saving, a function that calls no other keeps to those.
    if context.convention == CallingConvention::Graphics && !frame.has_calls && context.max_sgprs >= ROOMY_SGPRS {
        reserved |= GRAPHICS_ARGUMENT_SGPRS;
    }
    if frame.moves_stack() || !context.is_entry() {
        reserved |= 3 << RETURN_ADDRESS.0 | 1 << STACK_POINTER.0 | 1 << FRAME_POINTER.0;
    }
    (((1 << context.max_sgprs.min(Operand::SGPR_COUNT.into())) - 1) | 3 << Operand::VCC.0) & !reserved
}
