//! The direct calls among a module's live functions, arranged in levels with callees before their callers.

use bumpalo::Bump;
use comber_core::{GlobalId, Module};

use crate::globals::{Reach, visit_references};

#[derive(Clone, Default)]
struct Node {
    callees: Vec<GlobalId>,
    call_sites: u32,
    /// Its body must stay even when every call is inlined.
    is_kept: bool,
    /// Every cycle of calls passes through such a function, and none of them is inlined.
    is_recursive: bool,
    is_entered: bool,
    level: Option<usize>,
}

pub struct CallGraph {
    nodes: Vec<Node>,
    /// No function calls one of its own or a later level, unless that one is recursive.
    pub levels: Vec<Vec<GlobalId>>,
}

impl CallGraph {
    pub fn new(module: &Module, arena: &Bump) -> Self {
        let globals = &module.globals;
        let mut bodies = vec![None; globals.symbols.len()];
        module.functions.iter().for_each(|function| bodies[function.id.index()] = Some(function));
        let mut reach = Reach::from_roots(globals);
        let nodes = globals.ids().map(|id| Node { is_kept: reach.contains(id), ..Node::default() }).collect();
        let (mut graph, mut live) = (Self { nodes, levels: Vec::new() }, Vec::new());
        while let Some(wave) = reach.next_functions(globals) {
            for caller in wave.iter().filter_map(|id| bodies[id.index()]) {
                live.push(caller.id);
                visit_references(caller, arena, |id, is_called| {
                    reach.add(id);
                    if !is_called {
                        graph.nodes[id.index()].is_kept = true;
                    } else if bodies[id.index()].is_some() {
                        graph.nodes[id.index()].call_sites += 1;
                        graph.nodes[caller.id.index()].callees.push(id);
                    }
                });
            }
        }
        live.into_iter().for_each(|root| graph.assign_levels(root));
        graph
    }

    /// One entry for each call.
    pub fn callees(&self, id: GlobalId) -> &[GlobalId] {
        &self.nodes[id.index()].callees
    }

    pub fn is_recursive(&self, id: GlobalId) -> bool {
        self.nodes[id.index()].is_recursive
    }

    /// The length of the longest chain of calls from it.
    pub fn depth_below(&self, id: GlobalId) -> usize {
        self.nodes[id.index()].level.unwrap_or(0)
    }

    /// Inlining it moves its code and makes no second copy.
    pub fn is_called_once(&self, id: GlobalId) -> bool {
        self.nodes[id.index()].call_sites == 1 && !self.nodes[id.index()].is_kept
    }

    /// Inlining it would copy its code.
    pub fn is_shared(&self, id: GlobalId) -> bool {
        self.nodes[id.index()].call_sites > 0 && !self.is_called_once(id)
    }

    fn assign_levels(&mut self, root: GlobalId) {
        if std::mem::replace(&mut self.nodes[root.index()].is_entered, true) {
            return;
        }
        let mut path = vec![(root, 0)];
        while let Some((caller, visited)) = path.last_mut() {
            let callees = &self.nodes[caller.index()].callees;
            if let Some(&callee) = callees.get(*visited) {
                *visited += 1;
                let node = &mut self.nodes[callee.index()];
                if std::mem::replace(&mut node.is_entered, true) {
                    node.is_recursive |= node.level.is_none();
                } else {
                    path.push((callee, 0));
                }
                continue;
            }
            let level =
                callees.iter().filter_map(|callee| self.nodes[callee.index()].level).max().map_or(0, |it| it + 1);
            self.nodes[caller.index()].level = Some(level);
            self.levels.resize(self.levels.len().max(level + 1), Vec::new());
            self.levels[level].push(*caller);
            path.pop();
        }
    }
}
