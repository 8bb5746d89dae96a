//! What shaders need beyond kernels: helper lanes, lanes that end early, and code that runs in lanes that are off.
//!
//! Helper lanes are ordinary lanes of the graph that vector registers are allocated on, and a killed lane takes an
//! ordinary edge to the exit, so the allocators and the masks of branches know nothing of either.
//!
//! | when | file | what it does |
//! |---|---|---|
//! | before selection | `helpers`, `kills` | finds where helper lanes may go; turns kills into branches |
//! | | `strict` | finds what must run in lanes that are off |
//! | | `regions` | gathers that into straight runs of code |
//! | after selection | `region_registers` | gives those runs vector registers that nothing else has |
//! | after vector allocation | `masks` | turns helpers on, and off round side effects; sets M0 for interpolation |
//! | before scalar allocation | `entry` | a shader's first and last instructions |

mod entry;
mod helpers;
mod kills;
mod masks;
mod region_registers;
mod regions;
mod strict;

use bumpalo::Bump;
use comber_core::{Result, Value};

use super::layout::Layout;
use super::mir::{InstId, Mask};
use super::register_set::RegisterSet;
use super::shape::shape;
use crate::abi::FunctionContext;
use crate::legalize::LegalFunction;
pub use entry::surround_shader;
pub use masks::{m0_slot, set_masks_and_m0};
pub use region_registers::place_regions;

/// What is settled before selection.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// The shader starts by turning on all the lanes of each quad.
    pub has_helpers: bool,
    /// A shader with results has no last instruction: it runs on into the code that the driver puts after it.
    pub runs_on: bool,
    /// The vector registers that the hardware fills for a shader.
    pub filled_vectors: usize,
    pub vector_results: usize,
    scalar_params: u16,
    scalar_results: u16,
    first_lanes: Option<entry::FirstLanes>,
}

/// What selection has met.
#[derive(Debug, Default)]
pub struct Notes {
    /// The lanes that are neither helpers nor killed.
    pub live: Option<Mask>,
    /// The instructions that turn helpers off for good.
    pub helpers_end: Vec<InstId>,
    pub regions: Vec<Region>,
    /// The vector registers that regions were given.
    pub region_registers: RegisterSet,
    pub has_exports: bool,
    /// Some interpolation or export needs M0.
    pub reads_m0: bool,
    /// For each value that is held, the number of its first dword among all those.
    pub held: Vec<(Value, usize)>,
    pub held_dwords: usize,
    /// The moves to and from those dwords.
    pub held_moves: Vec<(InstId, usize)>,
}

/// Straight code that runs with more lanes on than its block has.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub block: usize,
    /// The number of the first vector register that its inputs were copied to.
    pub first_vector: usize,
    /// The instructions that turn the lanes on and off again.
    pub start: Option<InstId>,
    pub end: Option<InstId>,
}

pub fn prepare(legal: &mut LegalFunction, context: &FunctionContext<'_>, arena: &Bump) -> Result<Plan> {
    let mut plan = Plan { vector_results: legal.vector_results as usize, ..Plan::default() };
    let function = &mut legal.body;
    if context.stage().is_none() && !legal.has_strict_modes {
        return Ok(plan);
    }
    shape(function, arena);
    let mut whole_quads = Vec::new();
    if context.stage().is_some() {
        plan.runs_on = legal.scalar_results + legal.vector_results > 0;
        plan.filled_vectors = function.params().len() - legal.scalar_params as usize;
        (plan.scalar_params, plan.scalar_results) = (legal.scalar_params as u16, legal.scalar_results as u16);
        plan.first_lanes = entry::take_first_lanes(function, legal.scalar_params)?;
        let (layout, mut guarded) = (Layout::new(function, arena), Vec::new());
        plan.has_helpers = helpers::drop_when_done(function, &layout, context);
        if plan.has_helpers {
            (whole_quads, guarded) =
                (helpers::whole_quad_values(function, &layout), helpers::needing_guards(function, &layout));
        }
        kills::branch_to_exit(function, &layout, &plan, context)?;
        // Last first, so that splitting a block moves each of its instructions only once.
        guarded.into_iter().rev().for_each(|inst| helpers::guard(function, inst));
    }
    if legal.has_strict_modes {
        regions::isolate(function, whole_quads, arena)?;
    }
    Ok(plan)
}
