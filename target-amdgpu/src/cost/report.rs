//! The report of `print<cost-model>`, in LLVM's words.

use std::fmt::{self, Write};

use comber_core::{CostKind, CostModel, Function, Value};

/// Appends one function's costs to `out`. `write_instruction` appends an instruction as the text writer prints it
/// in a function's body: indented, and with no line break at its end.
pub fn write_report(
    out: &mut String,
    name: &str,
    function: &Function,
    costs: &dyn CostModel,
    kind: CostKind,
    write_instruction: &mut dyn FnMut(&mut String, Value),
) -> fmt::Result {
    let arena = bumpalo::Bump::new();
    let use_counts = comber_core::analysis::use_counts(function, &arena);
    writeln!(out, "Printing analysis 'Cost Model Analysis' for function '{name}':")?;
    for inst in function.blocks().flat_map(|block| function.instructions(block)) {
        let cost = costs.cost(function, inst, use_counts, kind);
        write!(out, "Cost Model: Found an estimated cost of {cost} for instruction: ")?;
        write_instruction(out, inst);
        out.push('\n');
    }
    Ok(())
}
