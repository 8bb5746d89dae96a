//! Simplifies control flow. A divergent branch costs a GPU several instructions and runs both of its sides, so
//! short sides become selects.
//!
//! A round folds constant branches, applies local rules from a worklist, and threads jumps. Only the first and
//! last of those remove paths, so the local rules never meet unreachable code.

mod blocks;
mod common_code;
mod graph;
mod if_conversion;
mod switches;
mod threading;

use comber_core::{Block, Function, Opcode};

use crate::Context;
use crate::sccp::{decided_successor, fold_branches};
use crate::surgery::fold_trivial_phis;
use graph::Graph;

const PASS: &str = "simplifycfg";
const MAX_ROUNDS: usize = 4;
/// Moving one edge of a block costs time for each of its others, so a block with more than this keeps its edges.
const MAX_MOVED_EDGES: usize = 256;

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    if function.block_count() == 1 {
        return false;
    }
    let mut changed = false;
    for _ in 0..MAX_ROUNDS {
        let (cfg, folded) = fold_branches(function, context.arena, &mut |_, _| false);
        changed |= folded;
        let mut graph = Graph::new(function, &cfg, context);
        while let Some(block) = graph.next_pending() {
            if simplify_block(&mut graph, block) {
                graph.revisit_around(block);
                changed = true;
            }
        }
        let headers = graph.into_headers();
        if cfg.order().iter().any(|&block| decided_successor(function, block).is_some()) {
            continue;
        }
        if !threading::run(function, cfg.order(), headers, context) {
            break;
        }
        changed = true;
    }
    changed
}

fn simplify_block(graph: &mut Graph<'_>, block: Block) -> bool {
    let Some(terminator) = graph.function.terminator(block) else { return false };
    let has_folded_phis = fold_trivial_phis(graph.function, block);
    let has_changed = match graph.function.opcode(terminator) {
        Opcode::Br => {
            blocks::absorb_successor(graph, block)
                || blocks::bypass_if_empty(graph, block)
                || common_code::sink_store(graph, block)
        }
        Opcode::CondBr if decided_successor(graph.function, block).is_none() => {
            blocks::drop_needless_condition(graph, block)
                || common_code::hoist(graph, block)
                || if_conversion::convert_to_selects(graph, block)
                || if_conversion::merge_conditions(graph, block)
        }
        Opcode::Switch => switches::drop_needless_cases(graph, block) || switches::convert_to_selects(graph, block),
        _ => false,
    };
    has_folded_phis || has_changed
}
