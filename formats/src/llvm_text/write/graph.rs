//! Writes each function's control-flow graph in Graphviz's language, with its instructions in the nodes.

use comber_core::{Block, Function, Module, Opcode};

use super::InstructionWriter;
use super::names::printed_blocks;

/// One graph, with a cluster for each function.
pub fn write_graph(module: &Module) -> String {
    let mut out = String::from("digraph module {\n  node [shape=box, fontname=monospace];\n");
    for function in &module.functions {
        let (id, mut writer) = (function.id.0, InstructionWriter::new(&module.globals, function));
        out += &format!("  subgraph cluster_{id} {{\n    label=\"{}\";\n", escape(&module.globals[function.id].name));
        for block in printed_blocks(function) {
            let mut text = format!("{}:\n", writer.body.names.block(block));
            text.extend(function.instructions(block).map(|inst| writer.write(inst) + "\n"));
            out += &format!("    b{id}_{} [label=\"{}\"];\n", block.0, escape(&text));
            for (index, successor) in function.successors(block).iter().enumerate() {
                let label = edge_label(function, block, index);
                out += &format!("    b{id}_{} -> b{id}_{} [label=\"{label}\"];\n", block.0, successor.0);
            }
        }
        out += "  }\n";
    }
    out + "}\n"
}

fn edge_label(function: &Function, block: Block, index: usize) -> String {
    let Some(terminator) = function.terminator(block) else { return String::new() };
    let case = || function.signed_constant(function.operand(terminator, index));
    match function.opcode(terminator) {
        Opcode::CondBr => (index == 0).to_string(),
        Opcode::Switch if index == 0 => "default".into(),
        Opcode::Switch => case().map(|number| number.to_string()).unwrap_or_default(),
        _ => String::new(),
    }
}

/// `\l` ends a line and sets it flush left.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\l")
}
