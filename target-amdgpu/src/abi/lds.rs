//! Gives every LDS variable an address.
//!
//! A callable function is compiled once, so a variable that one names has the same address in every kernel that can
//! reach it. Those come first, each as low as all its kernels allow. A kernel's other variables follow, packed by
//! alignment, and LDS that is sized at launch starts after them all. Shaders count as kernels here, and so do
//! `amdgpu_gfx` functions, which a shader in another module may call.

use std::cmp::Reverse;

use comber_core::{AddressSpace, Error, GlobalId, Globals, Initializer, Result};
use hashbrown::{HashMap, HashSet};

use super::graph::Graph;
use crate::target::Chip;

/// The widest LDS access. Variables are aligned up to it, so that their accesses can be merged.
const WIDEST_ACCESS: u64 = 16;

#[derive(Clone, Copy, Debug)]
struct LdsVariable {
    id: GlobalId,
    size: u64,
    align: u64,
    is_dynamic: bool,
}

#[derive(Clone, Debug, Default)]
pub struct KernelLds {
    /// Includes the padding before dynamic LDS.
    pub size: u64,
    pub has_dynamic: bool,
    addresses: HashMap<GlobalId, u64>,
}

#[derive(Debug, Default)]
pub struct LdsLayout {
    /// The variables that callable functions name.
    shared: HashMap<GlobalId, u64>,
    /// Only the kernels that reach any LDS.
    kernels: HashMap<GlobalId, KernelLds>,
}

impl LdsLayout {
    pub fn new(globals: &Globals, graph: &Graph<'_>, kernels: &[GlobalId], chip: &Chip) -> Result<Self> {
        let mut layout = Self::default();
        let mut variables = globals.ids().filter(|&id| graph.is_live(id) && is_lds(globals, id)).peekable();
        if variables.peek().is_none() {
            return Ok(layout);
        }
        variables.try_for_each(|id| check_initializer(globals, id))?;
        let (dynamic, fixed): (Vec<_>, Vec<_>) =
            shared_variables(globals, graph, kernels).into_iter().partition(|(variable, _)| variable.is_dynamic);
        layout.place_shared(&fixed);
        for &kernel in kernels {
            layout.place_own(kernel, named_by(globals, graph, kernel));
        }
        layout.place_shared_dynamic(&dynamic);
        for &kernel in kernels {
            layout.place_own_dynamic(kernel, named_by(globals, graph, kernel));
            check_size(globals, kernel, layout.kernel(kernel).map_or(0, |lds| lds.size), chip)?;
        }
        Ok(layout)
    }

    pub fn kernel(&self, kernel: GlobalId) -> Option<&KernelLds> {
        self.kernels.get(&kernel)
    }

    /// A table by global that is just long enough for the variables that `function` names.
    pub fn addresses(&self, graph: &Graph<'_>, function: GlobalId) -> Vec<u32> {
        let own = self.kernel(function).map(|lds| &lds.addresses);
        let mut addresses = Vec::new();
        for id in graph.references(function) {
            if let Some(&address) = own.and_then(|own| own.get(id)).or(self.shared.get(id)) {
                addresses.resize(addresses.len().max(id.index() + 1), 0);
                addresses[id.index()] = address as u32;
            }
        }
        addresses
    }

    fn end_of(&self, kernels: &[GlobalId]) -> u64 {
        kernels.iter().filter_map(|&kernel| self.kernel(kernel)).map(|lds| lds.size).max().unwrap_or(0)
    }

    fn place_shared(&mut self, variables: &[(LdsVariable, Vec<GlobalId>)]) {
        for (variable, kernels) in variables {
            let address = self.end_of(kernels).next_multiple_of(variable.align);
            self.shared.insert(variable.id, address);
            for &kernel in kernels {
                self.kernels.entry(kernel).or_default().size = address + variable.size;
            }
        }
    }

    /// At each step takes the variable that needs the least padding, and of those the most aligned and largest.
    fn place_own(&mut self, kernel: GlobalId, mut variables: Vec<LdsVariable>) {
        variables.retain(|variable| !variable.is_dynamic && !self.shared.contains_key(&variable.id));
        variables.sort_unstable_by_key(|variable| (Reverse(variable.align), Reverse(variable.size), variable.id));
        let mut queues: Vec<_> = variables.chunk_by(|left, right| left.align == right.align).collect();
        for _ in 0..variables.len() {
            let lds = self.kernels.entry(kernel).or_default();
            let waiting = queues.iter_mut().filter(|queue| !queue.is_empty());
            let best = waiting.min_by_key(|queue| lds.size.next_multiple_of(queue[0].align));
            if let Some(variable) = best.and_then(|queue| queue.split_off_first()) {
                let address = lds.size.next_multiple_of(variable.align);
                lds.addresses.insert(variable.id, address);
                lds.size = address + variable.size;
            }
        }
    }

    /// All dynamic variables name the same bytes, so the kernels that reach a shared one all end at one address.
    fn place_shared_dynamic(&mut self, variables: &[(LdsVariable, Vec<GlobalId>)]) {
        let kernels: Vec<_> = variables.iter().flat_map(|(_, kernels)| kernels).copied().collect();
        let align = variables.iter().map(|(variable, _)| variable.align).max().unwrap_or(1);
        let address = self.end_of(&kernels).next_multiple_of(align);
        self.shared.extend(variables.iter().map(|(variable, _)| (variable.id, address)));
        for kernel in kernels {
            let lds = self.kernels.entry(kernel).or_default();
            (lds.size, lds.has_dynamic) = (address, true);
        }
    }

    fn place_own_dynamic(&mut self, kernel: GlobalId, mut variables: Vec<LdsVariable>) {
        variables.retain(|variable| variable.is_dynamic);
        let Some(align) = variables.iter().map(|variable| variable.align).max() else { return };
        let lds = self.kernels.entry(kernel).or_default();
        (lds.size, lds.has_dynamic) = (lds.size.next_multiple_of(align), true);
        lds.addresses.extend(variables.iter().map(|variable| (variable.id, lds.size)));
    }
}

fn is_lds(globals: &Globals, id: GlobalId) -> bool {
    globals.variable(id).is_some_and(|variable| variable.space == AddressSpace::LOCAL)
}

fn describe(globals: &Globals, id: GlobalId) -> Option<LdsVariable> {
    let variable = globals.variable(id).filter(|_| is_lds(globals, id))?;
    // Any size past the limit is refused, and this one cannot overflow a sum.
    let size = globals.types.size(variable.ty).min(u32::MAX.into());
    let align = u64::from(variable.align).max(size.next_power_of_two().min(WIDEST_ACCESS));
    Some(LdsVariable { id, size, align, is_dynamic: size == 0 })
}

fn named_by(globals: &Globals, graph: &Graph<'_>, function: GlobalId) -> Vec<LdsVariable> {
    let mut variables: Vec<_> = graph.references(function).iter().filter_map(|&id| describe(globals, id)).collect();
    variables.sort_unstable_by_key(|variable| variable.id);
    variables.dedup_by_key(|variable| variable.id);
    variables
}

/// Each variable that a callable function names, with the kernels that reach it; the most widely reached first.
fn shared_variables(globals: &Globals, graph: &Graph<'_>, kernels: &[GlobalId]) -> Vec<(LdsVariable, Vec<GlobalId>)> {
    let is_callable = |&id: &GlobalId| graph.is_live(id) && globals.function(id).is_some() && !globals.is_entry(id);
    let mut users = HashMap::new();
    let mut reaches_lds = vec![false; graph.node_count()];
    for function in globals.ids().filter(is_callable) {
        for variable in named_by(globals, graph, function) {
            users.insert(variable.id, (variable, Vec::new()));
            reaches_lds[function.index()] = true;
        }
    }
    graph.gather_from_callees(&mut reaches_lds, |left, right| left | right);
    for &kernel in if users.is_empty() { &[] } else { kernels } {
        let (mut pending, mut seen) = (vec![kernel], HashSet::new());
        while let Some(function) = pending.pop() {
            pending.extend(graph.callees(function).iter().filter(|&&id| reaches_lds[id.index()] && seen.insert(id)));
            for id in graph.references(function) {
                if let Some((_, kernels)) = users.get_mut(id).filter(|(_, kernels)| kernels.last() != Some(&kernel)) {
                    kernels.push(kernel);
                }
            }
        }
    }
    let mut shared: Vec<_> = users.into_values().collect();
    shared.sort_unstable_by_key(|(variable, kernels)| {
        (Reverse(kernels.len()), Reverse(variable.align), Reverse(variable.size), variable.id)
    });
    shared
}

fn check_initializer(globals: &Globals, id: GlobalId) -> Result<()> {
    match globals.variable(id).map(|variable| &variable.initializer) {
        Some(Initializer::Zero | Initializer::Data { .. }) => {
            let message =
                format!("the LDS variable '{}' has an initialiser, but LDS starts undefined", globals[id].name);
            Err(Error::new(globals[id].position, message))
        }
        _ => Ok(()),
    }
}

pub fn check_size(globals: &Globals, kernel: GlobalId, bytes: u64, chip: &Chip) -> Result<()> {
    if bytes <= chip.lds_bytes.into() {
        return Ok(());
    }
    let (name, kind) = (&globals[kernel].name, if globals.is_kernel(kernel) { "kernel" } else { "function" });
    let message = format!("the {kind} '{name}' needs {bytes} bytes of LDS; the limit is {}", chip.lds_bytes);
    Err(Error::new(globals[kernel].position, message))
}
