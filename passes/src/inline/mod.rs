//! Inlines calls, and tells those that stay what their callees can do.
//!
//! The pipeline takes functions bottom-up over the [`CallGraph`], so a callee is final before any caller copies
//! it. A call is dear on a GPU: it saves registers to scratch and pins its pointer arguments' objects there.
//! So the limits are generous.

mod call_graph;
mod callee;
mod expand;

pub use call_graph::CallGraph;
pub use callee::Callee;

use comber_core::{AddressSpace, Error, Flags, Function, FunctionFlags, Globals, Result, Type, Value};

use crate::Context;
use crate::surgery::underlying_object;

const PASS: &str = "inline";
/// The size of the largest callee that is copied for no special reason.
const BASE_LIMIT: u32 = 1000;
const CONSTANT_ARGUMENT_BONUS: u32 = 100;
/// Once inlined, the object may move to registers.
const PRIVATE_ARGUMENT_BONUS: u32 = 10_000;
/// Copying stops when a caller has this many rows, unless it is asked for or makes no second copy.
const GROWTH_LIMIT: usize = 100_000;
/// Nested `alwaysinline` functions can grow exponentially, and are refused beyond this.
const HARD_GROWTH_LIMIT: usize = 1_000_000;
/// Code is copied again at each level of a chain of only calls, so beyond this many levels its size decides.
const MAX_MOVES: usize = 64;

/// Which calls to inline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Never,
    WhenAsked,
    WhenCheap,
}

pub struct Inliner<'a> {
    pub policy: Policy,
    pub graph: &'a CallGraph,
    /// Indexed by global; holds the functions that are final.
    pub callees: &'a [Option<Callee>],
}

impl Inliner<'_> {
    /// Refuses a function that its `alwaysinline` callees would make too large.
    pub fn check_growth(&self, function: &Function, globals: &Globals) -> Result<()> {
        let callees = self.graph.callees(function.id).iter().filter_map(|id| self.callees[id.index()].as_ref());
        let copied = callees.filter(|callee| callee.is_always_inlined(globals) && self.graph.is_shared(callee.body.id));
        let rows: usize = copied.map(|callee| callee.body.value_count()).sum();
        if rows <= HARD_GROWTH_LIMIT || self.policy == Policy::Never {
            return Ok(());
        }
        let name = &globals[function.id].name;
        let message = format!("`alwaysinline` adds {rows} instructions to `{name}`; the limit is {HARD_GROWTH_LIMIT}");
        Err(Error::new(globals[function.id].position, message))
    }

    pub fn run(&self, function: &mut Function, context: &Context<'_>) -> bool {
        let mut changed = false;
        expand::expand_calls(function, context, &mut |function, call| {
            let callee = self.callees[function.callee(call)?.index()].as_ref()?;
            if self.is_chosen(function, call, callee, context) {
                changed = true;
                return Some(callee);
            }
            let flags = callee.refine_call_flags(function.flags(call), context);
            changed |= flags != function.flags(call);
            function.set_flags(call, flags);
            None
        });
        changed
    }

    fn is_chosen(&self, function: &Function, call: Value, callee: &Callee, context: &Context<'_>) -> bool {
        let id = callee.body.id;
        let is_asked = function.flags(call).contains(Flags::ALWAYS_INLINE) || callee.is_always_inlined(context.globals);
        let is_exempt = context.globals.declaration_of(function).attributes.flags.contains(FunctionFlags::OPT_NONE);
        if self.policy == Policy::Never || (self.policy == Policy::WhenAsked || is_exempt) && !is_asked {
            return false;
        }
        let conclude = |is_inlined: bool, reason: &dyn Fn() -> String| {
            let (name, verdict) = (&context.globals[id].name, if is_inlined { "inlined" } else { "not inlined" });
            context.remark(PASS, function.position(call), || format!("`{name}` {verdict}: {}", reason()));
            is_inlined
        };
        let recursion = self.graph.is_recursive(id).then_some("it is recursive");
        if let Some(obstacle) = recursion.or_else(|| callee.obstacle(function, call, context)) {
            return conclude(false, &|| obstacle.into());
        }
        let is_certain = is_asked || self.graph.is_called_once(id) && self.graph.depth_below(id) < MAX_MOVES;
        let rows = function.value_count() + callee.body.value_count();
        let row_limit = if is_certain { HARD_GROWTH_LIMIT } else { GROWTH_LIMIT };
        if rows > row_limit {
            return conclude(false, &|| format!("the caller would have {rows} rows, over {row_limit}"));
        }
        if is_certain {
            return conclude(true, &|| if is_asked { "it is alwaysinline" } else { "this is its only call" }.into());
        }
        let (size, limit) = (callee.size(context), size_limit(function, call));
        conclude(size <= limit, &|| format!("size {size} {} {limit}", if size <= limit { "within" } else { "over" }))
    }
}

fn size_limit(function: &Function, call: Value) -> u32 {
    let mut arguments = function.operands(call).skip(1);
    let constants = arguments.clone().filter(|&argument| function.opcode(argument).is_constant()).count() as u32;
    let private = Type::pointer(AddressSpace::PRIVATE);
    let has_private = arguments.any(|argument| function.ty(underlying_object(function, argument)) == private);
    BASE_LIMIT + constants * CONSTANT_ARGUMENT_BONUS + u32::from(has_private) * PRIVATE_ARGUMENT_BONUS
}
