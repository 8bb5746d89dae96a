//! Prints what compilations reported: remarks and times for people, figures as JSON for programs.

use comber::{Kernel, Output};
use comber_target_amdgpu::compile::Timings;
use serde_json::{Value, json};

use crate::failure::diagnose;

/// Each report comes with the name of its input. The times are summed over them all.
pub fn print_remarks_and_timings(reports: &[(String, &Output)]) {
    let mut text = String::new();
    let mut timings = Timings::default();
    for (input, report) in reports {
        for remark in &report.remarks {
            let gap = if remark.location.is_some() { "" } else { " " };
            text += &format!("remark: {input}:{gap}{remark}\n");
        }
        text += &report.printed;
        timings.extend(&report.timings);
    }
    let totals = timings.entries();
    if !totals.is_empty() {
        let total = totals.iter().map(|&(_, time)| time).sum();
        for (stage, time) in totals.iter().copied().chain([("total", total)]) {
            let share = 100.0 * time.div_duration_f64(total);
            text += &format!("{:12.3} ms {share:6.1}%  {stage}\n", time.as_secs_f64() * 1e3);
        }
    }
    if !text.is_empty() {
        diagnose(&text);
    }
}

pub fn statistics_json(reports: &[(String, &Output)]) -> String {
    let kernels =
        reports.iter().flat_map(|(input, report)| report.kernels.iter().map(move |kernel| figures(input, kernel)));
    format!("{:#}\n", json!({ "kernels": kernels.collect::<Vec<_>>() }))
}

fn figures(input: &str, kernel: &Kernel) -> Value {
    json!({
        "input": input,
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
