//! What is worked out once about each function: the order of its instructions and the loops around its blocks.

use std::cell::OnceCell;

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Block, Function, GlobalId, Module};

use super::datum::Datum;

pub struct Program<'m> {
    pub module: &'m Module,
    /// Indexed by global.
    bodies: Vec<Option<Body<'m>>>,
}

pub struct Body<'m> {
    pub function: &'m Function,
    /// Each instruction's place in an order where loops are contiguous and only back edges go backward.
    pub ranks: Vec<u32>,
    /// For each block, the headers of the loops that hold it, outermost first.
    pub headers: Vec<Vec<Block>>,
    /// The values of the constant rows, from the first call on.
    pub constants: OnceCell<Vec<Datum>>,
}

impl<'m> Program<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut bodies: Vec<_> = module.globals.ids().map(|_| None).collect();
        for function in &module.functions {
            bodies[function.id.index()] = Some(Body::new(function));
        }
        Self { module, bodies }
    }

    pub fn body(&self, id: GlobalId) -> Option<&Body<'m>> {
        self.bodies[id.index()].as_ref()
    }

    pub fn named(&self, name: &str) -> Option<&Body<'m>> {
        self.bodies.iter().flatten().find(|body| *self.module.globals[body.function.id].name == *name)
    }
}

impl<'m> Body<'m> {
    fn new(function: &'m Function) -> Self {
        let arena = Bump::new();
        let cfg = Cfg::new(function, &arena);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg, &arena), &arena);
        let mut ranks = vec![0; function.value_count()];
        for (rank, inst) in loops.order().iter().flat_map(|&block| function.body(block)).enumerate() {
            ranks[inst.index()] = rank as u32;
        }
        let headers_around = |block| {
            let nest = std::iter::successors(loops.innermost(block), |&id| loops[id].parent);
            let mut headers: Vec<Block> = nest.map(|id| loops[id].header).collect();
            headers.reverse();
            headers
        };
        Self { function, ranks, headers: function.blocks().map(headers_around).collect(), constants: OnceCell::new() }
    }
}
