//! What a function pass may read beside its function, and where it reports its decisions.

use std::cell::RefCell;

use bumpalo::Bump;
use comber_core::{CostModel, Globals, Position};

/// Something that a pass did or declined to do, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub pass: &'static str,
    pub position: Position,
    pub message: String,
}

pub struct Context<'a> {
    pub globals: &'a Globals,
    pub costs: &'a dyn CostModel,
    /// The worker's scratch memory, reset between passes.
    pub arena: &'a Bump,
    /// `None` when nobody asked for remarks.
    pub remarks: Option<&'a RefCell<Vec<Remark>>>,
}

impl Context<'_> {
    pub fn remark(&self, pass: &'static str, position: Position, message: impl FnOnce() -> String) {
        if let Some(remarks) = self.remarks {
            remarks.borrow_mut().push(Remark { pass, position, message: message() });
        }
    }
}

/// What a module pass may read beside its module.
pub struct ModuleContext<'a> {
    pub costs: &'a dyn CostModel,
    pub arena: &'a Bump,
    pub remarks: Option<&'a RefCell<Vec<Remark>>>,
    /// The device library will be linked later, so a pass may declare any of its functions.
    pub is_prelink: bool,
}

impl<'a> ModuleContext<'a> {
    /// The context for work on one function's body.
    pub fn with_globals(&self, globals: &'a Globals) -> Context<'a> {
        Context { globals, costs: self.costs, arena: self.arena, remarks: self.remarks }
    }
}
