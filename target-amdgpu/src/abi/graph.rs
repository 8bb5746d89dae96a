//! Which globals refer to which, and which functions call which.
//!
//! Nodes are globals, and one more that stands for the target of any indirect call: it calls every function that a
//! pointer could name. Recursive functions are grouped by Tarjan's algorithm, so a fact flows up or down the whole
//! call graph in one pass.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use comber_core::analysis::Groups;
use comber_core::{Function, Global, GlobalId, GlobalKind, Initializer, Linkage, Module, Opcode, scan};

type Edges<'a> = Vec<'a, (u32, GlobalId)>;

pub struct Graph<'a> {
    references: Groups<'a, GlobalId>,
    calls: Groups<'a, GlobalId>,
    is_live: &'a [bool],
    /// Sets of functions that call each other, callees first. Only what live code can call is here.
    components: &'a [&'a [GlobalId]],
}

impl<'a> Graph<'a> {
    pub fn new(module: &Module, arena: &'a Bump) -> Self {
        let node_count = module.globals.symbols.len() + 1;
        let mut scan = Scan {
            references: Edges::new_in(arena),
            calls: Edges::new_in(arena),
            is_address_taken: arena.alloc_slice_fill_copy(node_count, false),
            indirect: GlobalId::new(node_count - 1),
        };
        scan.module(module);
        let references = Groups::new(node_count, &scan.references, arena);
        let is_live = find_live(module, &references, arena);
        for id in module.functions.iter().map(|function| function.id) {
            let can_be_named = scan.is_address_taken[id.index()] || !module.globals[id].linkage.is_local();
            if is_live[id.index()] && can_be_named && !module.globals.is_entry(id) {
                scan.calls.push((scan.indirect.0, id));
            }
        }
        let calls = Groups::new(node_count, &scan.calls, arena);
        let roots = module.functions.iter().map(|function| function.id).filter(|id| is_live[id.index()]);
        Self { references, calls, is_live, components: find_components(&calls, node_count, roots, arena) }
    }

    /// The length of a table indexed by node.
    pub fn node_count(&self) -> usize {
        self.is_live.len()
    }

    /// The node that indirect calls lead to.
    pub fn indirect(&self) -> GlobalId {
        GlobalId::new(self.node_count() - 1)
    }

    /// Whether the output needs the global, as a definition or as a name.
    pub fn is_live(&self, id: GlobalId) -> bool {
        self.is_live[id.index()]
    }

    /// The globals that a body or an initialiser names; one may repeat.
    pub fn references(&self, id: GlobalId) -> &'a [GlobalId] {
        self.references.of(id.index())
    }

    pub fn callees(&self, id: GlobalId) -> &'a [GlobalId] {
        self.calls.of(id.index())
    }

    pub fn components(&self) -> &[&'a [GlobalId]] {
        self.components
    }

    /// Joins each function's value with those of all that it may call, however indirectly.
    pub fn gather_from_callees<T: Copy>(&self, values: &mut [T], join: impl Fn(T, T) -> T) {
        for component in self.components {
            let reached = component.iter().flat_map(|&member| self.callees(member));
            let total = reached.fold(values[component[0].index()], |total, callee| join(total, values[callee.index()]));
            component.iter().for_each(|member| values[member.index()] = total);
        }
    }

    /// Joins each function's value with those of all that may call it, however indirectly.
    pub fn gather_from_callers<T: Copy>(&self, values: &mut [T], join: impl Fn(T, T) -> T) {
        for component in self.components.iter().rev() {
            let first = values[component[0].index()];
            let total = component.iter().fold(first, |total, member| join(total, values[member.index()]));
            for callee in component.iter().flat_map(|&member| self.callees(member)) {
                values[callee.index()] = join(values[callee.index()], total);
            }
        }
    }
}

struct Scan<'a> {
    references: Edges<'a>,
    calls: Edges<'a>,
    is_address_taken: &'a mut [bool],
    indirect: GlobalId,
}

impl Scan<'_> {
    fn module(&mut self, module: &Module) {
        for function in &module.functions {
            if is_defined(&module.globals[function.id]) {
                self.body(function);
            }
        }
        for id in module.globals.ids() {
            match &module.globals[id].kind {
                GlobalKind::Alias { target, .. } => self.take_address(id, *target),
                GlobalKind::Variable(variable) => {
                    if let Initializer::Data { relocations, .. } = &variable.initializer {
                        relocations.iter().for_each(|relocation| self.take_address(id, relocation.target));
                    }
                }
                GlobalKind::Function(_) | GlobalKind::Removed => {}
            }
        }
    }

    fn body(&mut self, function: &Function) {
        if !scan::contains(function, &[Opcode::GlobalAddress, Opcode::Call]) {
            return;
        }
        for row in function.values() {
            let mut operands = function.operands(row);
            if function.opcode(row) == Opcode::Call {
                operands.next();
                let callee = function.callee(row);
                self.calls.push((function.id.0, callee.unwrap_or(self.indirect)));
                self.references.extend(callee.map(|callee| (function.id.0, callee)));
            }
            for operand in operands {
                if let Some(target) = function.global(operand) {
                    self.take_address(function.id, target);
                }
            }
        }
    }

    fn take_address(&mut self, user: GlobalId, target: GlobalId) {
        self.is_address_taken[target.index()] = true;
        if self.references.last() != Some(&(user.0, target)) {
            self.references.push((user.0, target));
        }
    }
}

/// A definition that is only `available_externally` does not count.
pub fn is_defined(global: &Global) -> bool {
    match &global.kind {
        _ if global.linkage == Linkage::AvailableExternally => false,
        GlobalKind::Function(function) => function.has_body,
        GlobalKind::Variable(variable) => !matches!(variable.initializer, Initializer::External),
        GlobalKind::Alias { .. } => true,
        GlobalKind::Removed => false,
    }
}

fn find_live<'a>(module: &Module, references: &Groups<'_, GlobalId>, arena: &'a Bump) -> &'a [bool] {
    let is_live = arena.alloc_slice_fill_copy(module.globals.symbols.len() + 1, false);
    let is_root = |&id: &GlobalId| {
        let global = &module.globals[id];
        is_defined(global) && (!global.linkage.is_local() || global.is_retained)
    };
    let mut pending = Vec::from_iter_in(module.globals.ids().filter(is_root), arena);
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_live[id.index()], true) {
            pending.extend_from_slice_copy(references.of(id.index()));
        }
    }
    is_live
}

fn find_components<'a>(
    calls: &Groups<'_, GlobalId>,
    node_count: usize,
    roots: impl Iterator<Item = GlobalId>,
    arena: &'a Bump,
) -> &'a [&'a [GlobalId]] {
    const UNSEEN: usize = 0;
    const GROUPED: usize = usize::MAX;
    // For an open node, the lowest place in `open`, counted from one, that it is known to reach.
    let lowest = arena.alloc_slice_fill_copy(node_count, UNSEEN);
    let (mut components, mut open, mut path) = (Vec::new_in(arena), Vec::new_in(arena), Vec::new_in(arena));
    for root in roots {
        let mut entered = (lowest[root.index()] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entered.take() {
                open.push(node);
                lowest[node.index()] = open.len();
                path.push((node, open.len(), calls.of(node.index())));
            }
            let Some((node, place, unvisited)) = path.last_mut() else { break };
            match unvisited.first() {
                Some(&callee) if lowest[callee.index()] == UNSEEN => entered = Some(callee),
                Some(&callee) => {
                    lowest[node.index()] = lowest[node.index()].min(lowest[callee.index()]);
                    *unvisited = &unvisited[1..];
                }
                None => {
                    if lowest[node.index()] == *place {
                        components.push(&*arena.alloc_slice_copy(&open[*place - 1..]));
                        open.drain(*place - 1..).for_each(|member: GlobalId| lowest[member.index()] = GROUPED);
                    }
                    path.pop();
                }
            }
        }
    }
    components.into_bump_slice()
}
