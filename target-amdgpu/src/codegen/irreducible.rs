//! Turns each cycle that has several entries into a natural loop.
//!
//! All edges to the entries go to a new header instead, with a number that says which entry was meant, and the
//! header dispatches on it. Nothing is duplicated. Cycles are found from the outside in: the strongly connected
//! components of the graph, then those of each component without its entries, and so on.

use bumpalo::Bump;
use comber_core::analysis::Cfg;
use comber_core::{Block, Function, IntPredicate, Place, Type, Value};

pub fn add_dispatch_headers(function: &mut Function, cfg: &Cfg<'_>, arena: &Bump) {
    let mut search = ComponentSearch::new(cfg.block_count(), arena);
    let is_in_cycle = arena.alloc_slice_fill_copy(cfg.block_count(), false);
    let mut regions = vec![cfg.order().to_vec()];
    while let Some(region) = regions.pop() {
        for cycle in search.cycles(function, &region) {
            cycle.iter().for_each(|block| is_in_cycle[block.index()] = true);
            let is_inside = |block: Block| is_in_cycle[block.index()];
            let (entries, rest): (Vec<Block>, Vec<Block>) =
                cycle.iter().partition(|&&block| cfg.predecessors(block).iter().any(|&from| !is_inside(from)));
            if entries.len() > 1 {
                dispatch(function, cfg, &entries, is_inside);
            }
            cycle.iter().for_each(|block| is_in_cycle[block.index()] = false);
            regions.push(rest);
        }
    }
}

fn dispatch(function: &mut Function, cfg: &Cfg<'_>, entries: &[Block], is_inside: impl Fn(Block) -> bool) {
    let header = function.add_block();
    let (mut sources, mut numbers) = (Vec::new(), Vec::new());
    for (number, &entry) in entries.iter().enumerate() {
        let (inside, outside): (Vec<Block>, Vec<Block>) =
            cfg.predecessors(entry).iter().partition(|&&it| is_inside(it));
        for side in [inside, outside] {
            let source = function.split_predecessors(entry, &side);
            function.retarget(source, entry, header);
            sources.push(source);
            numbers.push(function.make_constant(Type::I32, number as u64));
        }
    }
    for &entry in entries {
        function.edit_phis(entry, |function, phi| {
            let ty = function.ty(phi);
            let poison = function.make_poison(ty);
            let values: Vec<Value> =
                sources.iter().map(|&from| function.incoming(phi, from).unwrap_or(poison)).collect();
            let moved = function.at(Place::End(header)).phi(ty, &values, &sources);
            function.replace(phi, moved);
        });
    }
    let wanted = function.at(Place::End(header)).phi(Type::I32, &numbers, &sources);
    let mut test = header;
    for (number, &entry) in entries[..entries.len() - 1].iter().enumerate() {
        let otherwise = if number + 2 == entries.len() { entries[number + 1] } else { function.add_block() };
        let number = function.make_constant(Type::I32, number as u64);
        let mut builder = function.at(Place::End(test));
        let is_wanted = builder.icmp(IntPredicate::EQ, wanted, number);
        builder.cond_br(is_wanted, entry, otherwise);
        test = otherwise;
    }
}

/// Tarjan's algorithm, with its own stack.
struct ComponentSearch<'a> {
    /// The least stack depth that each block reaches, or one of the two states below.
    lowest: &'a mut [u32],
}

const OUTSIDE: u32 = u32::MAX;
const UNVISITED: u32 = u32::MAX - 1;

impl<'a> ComponentSearch<'a> {
    fn new(block_count: usize, arena: &'a Bump) -> Self {
        Self { lowest: arena.alloc_slice_fill_copy(block_count, OUTSIDE) }
    }

    fn state(&self, block: Block) -> u32 {
        self.lowest.get(block.index()).copied().unwrap_or(OUTSIDE)
    }

    /// The components of `region` that have more than one block.
    fn cycles(&mut self, function: &Function, region: &[Block]) -> Vec<Vec<Block>> {
        region.iter().for_each(|block| self.lowest[block.index()] = UNVISITED);
        let (mut cycles, mut open, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for &root in region {
            let mut next = Some(root).filter(|&root| self.state(root) == UNVISITED);
            while next.is_some() || !path.is_empty() {
                if let Some(block) = next.take() {
                    self.lowest[block.index()] = open.len() as u32;
                    path.push((block, open.len()));
                    open.push(block);
                }
                let &(block, depth) = path.last().expect("the path is not empty");
                let successors = function.successors(block).iter().copied();
                next = successors.clone().find(|&successor| self.state(successor) == UNVISITED);
                if next.is_some() {
                    continue;
                }
                path.pop();
                let lowest = successors.map(|successor| self.state(successor)).fold(depth as u32, u32::min);
                self.lowest[block.index()] = lowest;
                if lowest == depth as u32 {
                    let component = open.split_off(depth);
                    component.iter().for_each(|member| self.lowest[member.index()] = OUTSIDE);
                    cycles.extend((component.len() > 1).then_some(component));
                }
            }
        }
        cycles
    }
}
