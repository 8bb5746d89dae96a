//! Prints what compilations reported: remarks and times for people, figures as JSON for programs.

use std::path::Path;
use std::time::Duration;

use comber::reflection::{Argument, Member, Reflection, SpecConstant};
use comber::{Kernel, Output};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::files;

/// The remarks, and what passes printed.
pub fn notes(input: &str, output: &Output) -> String {
    let line = |remark: &comber::Remark| {
        let gap = if remark.location.is_some() { "" } else { " " };
        format!("remark: {input}:{gap}{remark}\n")
    };
    output.remarks.iter().map(line).collect::<String>() + &output.printed
}

pub fn timing_table(timings: &[(&str, Duration)]) -> String {
    let total = timings.iter().map(|&(_, time)| time).sum();
    let line = |&(stage, time): &(&str, Duration)| {
        format!("{:12.3} ms {:6.1}%  {stage}\n", time.as_secs_f64() * 1e3, 100.0 * time.div_duration_f64(total))
    };
    timings.iter().chain(&timings.first().map(|_| ("total", total))).map(line).collect()
}

pub fn write_statistics(path: &Path, kernels: Vec<Value>) -> Result<(), Failure> {
    files::write(path, format!("{:#}\n", json!({ "kernels": kernels })).as_bytes())
}

pub fn with_input(input: &str, kernel: &Value) -> Value {
    let mut kernel = kernel.clone();
    kernel["input"] = input.into();
    kernel
}

pub fn describe_kernels(output: &Output) -> Vec<Value> {
    let mut kernels: Vec<_> = output.kernels.iter().map(figures).collect();
    if let Some((kernel, reflection)) = kernels.first_mut().zip(output.reflection.as_ref()) {
        kernel["reflection"] = describe(reflection);
    }
    kernels
}

fn describe(reflection: &Reflection) -> Value {
    let member = |it: &Member| json!({ "name": it.name, "offset": it.offset, "size": it.size, "stride": it.stride });
    let constant = |it: &SpecConstant| json!({ "id": it.id, "name": it.name, "bits": it.bits });
    let argument = |it: &Argument| {
        json!({
            "kind": it.kind.name(),
            "name": it.name,
            "set": it.binding.map(|(set, _)| set),
            "binding": it.binding.map(|(_, binding)| binding),
            "element": it.element,
            "offset": it.offset,
            "size": it.size,
            "writable": it.is_writable,
            "members": it.members.iter().map(member).collect::<Value>(),
        })
    };
    json!({
        "workgroup_size": reflection.workgroup_size,
        "arguments": reflection.arguments.iter().map(argument).collect::<Value>(),
        "spec_constants": reflection.spec_constants.iter().map(constant).collect::<Value>(),
    })
}

fn figures(kernel: &Kernel) -> Value {
    json!({
        "name": kernel.name,
        "instructions": kernel.instructions,
        "code_bytes": kernel.code_bytes,
        "wave_size": kernel.wave_size,
        "vgprs": kernel.vgprs,
        "sgprs": kernel.sgprs,
        "spilled_vgprs": kernel.spilled_vgprs,
        "spilled_sgprs": kernel.spilled_sgprs,
        "lds_bytes": kernel.lds_bytes,
        "scratch_bytes": kernel.scratch_bytes,
        "occupancy": kernel.occupancy,
    })
}
