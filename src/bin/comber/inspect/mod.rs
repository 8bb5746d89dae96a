//! `comber inspect`: what is in a code object from any compiler.

mod file;
mod listing;

use std::path::PathBuf;

use comber_target_amdgpu::abi::waves_for_lds;
use comber_target_amdgpu::target::{CHIPS, Chip, Target, WaveSize};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::files;
use file::CodeFile;

const MAX_WORK_GROUP_SIZE: u32 = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// A code object, linked or relocatable.
    file: PathBuf,
    /// Show only this kernel.
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Show the instructions too.
    #[arg(short, long)]
    disassemble: bool,
    /// Print each kernel's whole metadata and its occupancy as JSON.
    #[arg(long, conflicts_with = "disassemble")]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (name, bytes) = (files::input_name(&arguments.file), files::read(&arguments.file)?);
    let mut file = CodeFile::parse(&bytes).map_err(|reason| Failure::refused(format!("{name}: {reason}")))?;
    if let Some(wanted) = &arguments.kernel {
        file.kernels.retain(|kernel| kernel["name"] == **wanted);
        file.functions.retain(|function| function.name == *wanted);
        if file.kernels.is_empty() {
            return Err(Failure::wrong_call(format!("{name} has no kernel named '{wanted}'")));
        }
    }
    let chip = CHIPS.iter().find(|chip| u32::from(chip.elf_machine) == file.machine);
    let target_id = file.target_id.clone().or(chip.map(|chip| chip.name.into()));
    let target_id = target_id.unwrap_or_else(|| format!("EF_AMDGPU_MACH {:#x}", file.machine));
    chip.inspect(|chip| file.kernels.iter_mut().for_each(|kernel| add_occupancy(kernel, chip)));

    let mut text = match arguments.json {
        true => format!("{:#}\n", json!({ "target": target_id, "kernels": file.kernels })),
        false => format!("target {target_id}\n") + &file.kernels.iter().map(summary).collect::<String>(),
    };
    if arguments.disassemble {
        let chip =
            chip.ok_or_else(|| Failure::refused(format!("{name}: comber cannot decode code for {target_id}")))?;
        for function in &file.functions {
            // Callable functions have the wave size of the kernels that call them.
            let kernel = file.kernels.iter().find(|kernel| kernel["name"] == *function.name).or(file.kernels.first());
            let code = listing::disassemble(function, &target_of(kernel.unwrap_or(&Value::Null), chip));
            text += &format!("\n{}:\n{code}", function.name.escape_debug());
        }
    }
    files::write("-".as_ref(), text.as_bytes())
}

fn number(entry: &Value, key: &str) -> u32 {
    entry[key].as_u64().and_then(|number| number.try_into().ok()).unwrap_or(0)
}

/// A file's control characters are kept from the terminal.
fn word(value: &Value) -> impl std::fmt::Display {
    value.as_str().unwrap_or_default().escape_debug()
}

fn target_of(kernel: &Value, chip: &'static Chip) -> Target {
    let is_wave64 = number(kernel, "wavefront_size") == 64 || chip.generation.is_gcn();
    let cu_mode = kernel["workgroup_processor_mode"] == 0 || chip.generation.is_gcn();
    Target { chip, wave: if is_wave64 { WaveSize::Wave64 } else { WaveSize::Wave32 }, cu_mode }
}

fn add_occupancy(kernel: &mut Value, chip: &'static Chip) {
    let target = target_of(kernel, chip);
    let required = kernel["reqd_workgroup_size"].as_array().into_iter().flatten().filter_map(Value::as_u64);
    let group_size = required.reduce(u64::saturating_mul).unwrap_or(number(kernel, "max_flat_workgroup_size").into());
    let group_size = group_size.clamp(1, MAX_WORK_GROUP_SIZE.into()) as u32;
    let limits = [
        ("the chip", chip.max_waves_per_simd),
        ("vector registers", target.waves_for_vgprs(number(kernel, "vgpr_count").min(chip.vgpr_file))),
        ("scalar registers", target.waves_for_sgprs(number(kernel, "sgpr_count"))),
        ("LDS", waves_for_lds(target, group_size, number(kernel, "group_segment_fixed_size"))),
    ];
    let (cause, waves) = limits.into_iter().min_by_key(|&(_, waves)| waves).expect("there are limits");
    kernel["occupancy"] = json!({ "waves": waves, "most": chip.max_waves_per_simd, "limited_by": cause });
}

fn summary(kernel: &Value) -> String {
    let figure = |key| number(kernel, key);
    let growth = if kernel["uses_dynamic_stack"] == true { ", and a dynamic stack" } else { "" };
    let mut rows = vec![
        (
            "work-group",
            format!("up to {} work-items, in waves of {}", figure("max_flat_workgroup_size"), figure("wavefront_size")),
        ),
        ("registers", format!("{} vector, {} scalar", figure("vgpr_count"), figure("sgpr_count"))),
        ("spilled", format!("{} vector, {} scalar", figure("vgpr_spill_count"), figure("sgpr_spill_count"))),
        ("LDS", format!("{} bytes", figure("group_segment_fixed_size"))),
        ("scratch", format!("{} bytes a lane{growth}", figure("private_segment_fixed_size"))),
    ];
    if let Some(it) = kernel.get("occupancy") {
        let cause = word(&it["limited_by"]);
        rows.push(("occupancy", format!("{} of {} waves a SIMD, limited by {cause}", it["waves"], it["most"])));
    }
    rows.push(("arguments", format!("{} bytes", figure("kernarg_segment_size"))));
    let mut text = format!("\nkernel {}\n", word(&kernel["name"]));
    text.extend(rows.iter().map(|(label, value)| format!("  {label:11} {value}\n")));
    for argument in kernel["args"].as_array().into_iter().flatten() {
        let (offset, size) = (number(argument, "offset"), number(argument, "size"));
        let line =
            format!("    at {offset:3}, {size:2} bytes: {} {}", word(&argument["value_kind"]), word(&argument["name"]));
        text += &format!("{}\n", line.trim_end());
    }
    text
}
