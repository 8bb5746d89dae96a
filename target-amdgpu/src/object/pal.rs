//! The description of a pipeline that PAL reads: the front end's, with what only the back end knows added.
//!
//! Up to version 2 the settings are whole registers, to which both ends add bits. From version 3 each has a name.

use bumpalo::Bump;
use comber_core::{CallingConvention, Error, Position, Result, Stage};

use super::Program;
use super::document::Node;
use super::stage_registers::{PIXEL_INPUTS_ENABLED, PIXEL_INPUTS_PLACED, StageCode, StageRow};
use super::tree::Tree;
use crate::target::{Features, Generation};

const NAMED_SETTINGS: [i128; 2] = [3, 0];
/// From this version on an entry point goes only by its symbol.
const NO_STAGE_NAMES: [i128; 2] = [3, 6];
const SCRATCH_ALIGN: u32 = 16;

const PIXEL_INPUTS: [&str; 16] = [
    "persp_sample",
    "persp_center",
    "persp_centroid",
    "persp_pull_model",
    "linear_sample",
    "linear_center",
    "linear_centroid",
    "line_stipple_tex",
    "pos_x_float",
    "pos_y_float",
    "pos_z_float",
    "pos_w_float",
    "front_face",
    "ancillary",
    "sample_coverage",
    "pos_fixed_pt",
];

pub fn describe<'a>(program: &Program<'_>, arena: &'a Bump) -> Result<Node<'a>> {
    let given = &program.plan.globals.pal_metadata;
    let root = if given.is_empty() { Some(Tree::default()) } else { Tree::decode(given) };
    let mut root = root.ok_or_else(|| {
        let message = "`!amdgpu.pal.metadata.msgpack` is not MessagePack of integers, flags, strings, arrays and maps";
        Error::new(Position::NONE, message)
    })?;
    let version = match root.get("amdpal.version") {
        Some(Tree::List(numbers)) if let [Tree::Integer(major), Tree::Integer(minor)] = numbers[..] => [major, minor],
        _ => [0; 2],
    };
    let pipeline = root.at("amdpal.pipelines").first();
    for function in &program.functions {
        let code = StageCode { function, stage: function.context.stage().unwrap_or(Stage::Compute) };
        match function.context.convention {
            CallingConvention::Shader(_) => add_shader(pipeline, code, version),
            CallingConvention::Graphics => add_function(pipeline, code),
            _ => continue,
        }
        if version >= NAMED_SETTINGS { add_named_settings(pipeline, code) } else { add_registers(pipeline, code) }
    }
    Ok(root.to_node(arena))
}

fn stage_of<'t>(pipeline: &'t mut Tree, code: StageCode<'_>) -> &'t mut Tree {
    pipeline.at(".hardware_stages").at(&*format!(".{}", StageRow::of(code.stage).name))
}

fn add_counts(entry: &mut Tree, code: StageCode<'_>) {
    entry.set(".sgpr_count", code.function.total_sgprs());
    entry.set(".vgpr_count", code.function.total_vgprs().max(1));
}

fn add_shader(pipeline: &mut Tree, code: StageCode<'_>, version: [i128; 2]) {
    let (stage, function) = (stage_of(pipeline, code), code.function);
    stage.set(".entry_point_symbol", &*function.global().name);
    if version < NO_STAGE_NAMES {
        stage.set(".entry_point", &*format!("_amdgpu_{}_main", StageRow::of(code.stage).name));
    }
    add_counts(stage, code);
    if function.context.target.has(Features::ACCUMULATION_REGISTERS) {
        stage.set(".agpr_count", function.usage.agprs);
    }
    stage.set(".scratch_memory_size", function.usage.stack_bytes.next_multiple_of(SCRATCH_ALIGN));
    if version >= NAMED_SETTINGS {
        stage.set(".debug_mode", false);
        stage.set(".scratch_en", code.uses_scratch());
    } else if let Some((register, bit)) = code.wave_size_bit() {
        pipeline.at(".registers").at(register).include(bit);
    }
}

/// A function that other objects call. Its settings count toward those of the compute stage.
fn add_function(pipeline: &mut Tree, code: StageCode<'_>) {
    let (entry, function) = (pipeline.at(".shader_functions").at(&*code.function.global().name), code.function);
    add_counts(entry, code);
    entry.set(".lds_size", function.context.lds_size);
    entry.set(".stack_frame_size_in_bytes", function.frame_bytes);
    entry.set(".backend_stack_size", function.frame_bytes);
}

fn add_registers(pipeline: &mut Tree, code: StageCode<'_>) {
    let (registers, first) = (pipeline.at(".registers"), StageRow::of(code.stage).first_register);
    registers.at(first).include(code.first_register());
    registers.at(first + 1).include(code.second_register());
    if code.stage == Stage::Pixel {
        registers.at(PIXEL_INPUTS_ENABLED).include(code.function.pixel_inputs.enabled);
        registers.at(PIXEL_INPUTS_PLACED).include(code.function.pixel_inputs.placed);
    }
}

fn add_named_settings(pipeline: &mut Tree, code: StageCode<'_>) {
    let (stage, context) = (stage_of(pipeline, code), &code.function.context);
    let (target, is_rdna) = (context.target, !context.target.generation().is_gcn());
    if target.generation() < Generation::Gfx12 {
        stage.set(".ieee_mode", context.ieee_mode);
    }
    stage.set(".wgp_mode", is_rdna && !target.cu_mode);
    stage.set(".mem_ordered", is_rdna);
    stage.set(".forward_progress", is_rdna);
    stage.set(".lds_size", code.lds_steps(Stage::Compute) * code.lds_step(Stage::Compute));
    if code.stage == Stage::Compute {
        stage.set(".trap_present", false);
        stage.set(".excp_en", 0u32);
    }
    if code.stage == Stage::Pixel {
        let (registers, inputs) = (pipeline.at(".graphics_registers"), code.function.pixel_inputs);
        registers.set(".ps_extra_lds_size", code.lds_steps(code.stage) * code.lds_step(code.stage));
        for (register, bits) in [(".spi_ps_input_ena", inputs.enabled), (".spi_ps_input_addr", inputs.placed)] {
            for (bit, name) in PIXEL_INPUTS.into_iter().enumerate() {
                registers.at(register).set(&*format!(".{name}_ena"), bits >> bit & 1 != 0);
            }
        }
    }
}
