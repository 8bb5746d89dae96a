//! Moves an addition back above the phi that separates it from its products.
//!
//! Canonical IR merges the additions of sibling branches into one, which hides each product from FMA selection.
//! Where the cost model prices the fused form lower, this puts one addition on each incoming edge. An input that
//! is itself a phi of products is split in its turn, and a zero that starts a sum needs no addition at all.
//!
//! Around a loop, the addition of one turn moves to the end of the turn before it, so its other operand must be a
//! phi of the header too, or be defined outside the loop.

use comber_core::{Block, CostKind, Flags, Opcode, Place, Value};
use smallvec::SmallVec;

use super::{NAME, Shaper};

/// How many phis deep a product may lie.
const MAX_NESTING: u32 = 8;
/// How many edges one addition may be spread over.
const MAX_EDGES: u32 = 256;
/// How much more often a loop's body is taken to run than the code around it.
const LOOP_WEIGHT: u64 = 8;

/// Keeps the estimate's sums from overflowing.
const MAX_RUNS: u128 = 1 << 36;

/// The addition that is being moved, with the phi on one side.
#[derive(Clone, Copy)]
struct Sum {
    inst: Value,
    side: usize,
    /// What lay between the phi and the addition, and so must be done on each edge.
    is_negated: bool,
    is_frozen: bool,
}

impl Sum {
    /// The same sum, seen from the phi inside `term`.
    fn inside(mut self, shaper: &Shaper<'_>, term: Value) -> Self {
        for opcode in shaper.unwrapping(term).map(|value| shaper.function.opcode(value)) {
            self.is_negated ^= opcode == Opcode::FNeg;
            self.is_frozen |= opcode == Opcode::Freeze;
        }
        self
    }
}

/// What the edges would cost, summed over them.
#[derive(Default)]
struct Estimate {
    edges: u32,
    fused: u32,
    /// Additions that stay additions.
    plain: u32,
    /// The time of the new additions and FMAs, less that of the products that they absorb, weighted by how often
    /// their blocks run.
    time: i64,
}

pub fn split_over_phi(shaper: &mut Shaper<'_>, addition: Value) {
    let function = &*shaper.function;
    let block = function.block_of(addition);
    if block == Block::NONE {
        return;
    }
    let operands = function.args::<2>(addition);
    let is_phi = |operand: Value| function.opcode(shaper.innermost(operand)) == Opcode::Phi;
    let fuses_already = |&operand: &Value| shaper.fusable_product(operand).is_some();
    if !operands.into_iter().any(is_phi) || operands.iter().any(fuses_already) || !shaper.may_fuse(addition) {
        return;
    }
    let Some(sum) = (0..2)
        .map(|side| Sum { inst: addition, side, is_negated: false, is_frozen: false })
        .find(|&sum| pays(shaper, sum))
    else {
        return;
    };
    let (term, other) = (operands[sum.side], operands[1 - sum.side]);
    let mut spent = SmallVec::new();
    let result = distribute(shaper, sum, term, other, &mut spent);
    shaper.discount_uses(addition);
    let (_, uses) = shaper.uses_mut();
    uses[result.index()] += uses[addition.index()];
    shaper.function.replace(addition, result);
    if shaper.function.opcode(other) == Opcode::Phi && shaper.uses()[other.index()] == 0 {
        spent.push(other);
    }
    for inst in spent {
        shaper.discount_uses(inst);
        shaper.function.remove(inst);
    }
}

fn pays(shaper: &Shaper<'_>, sum: Sum) -> bool {
    let (function, costs) = (&*shaper.function, shaper.context.costs);
    let [term, other] = [sum.side, 1 - sum.side].map(|side| function.operand(sum.inst, side));
    if !holds_product(shaper, term, 0) || !shaper.graph().cfg.is_reachable(function.block_of(sum.inst)) {
        return false;
    }
    let mut estimate = Estimate::default();
    let entries = frequency(shaper, function.block_of(shaper.unwrapped(term)));
    if estimate_edges(shaper, sum, term, other, entries, &mut estimate).is_none() {
        return false;
    }
    let cost = |opcode, kind| costs.operation_cost(opcode, function.ty(sum.inst), kind);
    let time_before =
        frequency(shaper, function.block_of(sum.inst)) as i64 * i64::from(cost(Opcode::FAdd, CostKind::Throughput));
    let [add, mul, fma] = [Opcode::FAdd, Opcode::FMul, Opcode::Fma].map(|opcode| cost(opcode, CostKind::CodeSize));
    let (size_before, size_after) = (add + estimate.fused * mul, estimate.fused * fma + estimate.plain * add);
    // Each FMA may pay for one addition's worth of growth.
    let size_limit = size_before + estimate.fused * add;
    let pays = estimate.time <= time_before && size_after <= size_limit;
    shaper.context.remark(NAME, function.position(sum.inst), || {
        format!(
            "addition {} over a phi for {} FMAs: time {}% of before, size {size_after} with a limit of {size_limit}",
            if pays { "split" } else { "not split" },
            estimate.fused,
            100 * estimate.time / time_before.max(1),
        )
    });
    pays
}

/// Whether `value` is a one-use phi with a fusable product among its inputs, or those of nested ones.
fn holds_product(shaper: &Shaper<'_>, value: Value, nesting: u32) -> bool {
    let phi = shaper.unwrapped(value);
    shaper.function.opcode(phi) == Opcode::Phi
        && shaper.has_one_use(phi)
        && nesting < MAX_NESTING
        && shaper
            .function
            .operands(phi)
            .any(|it| shaper.fusable_product(it).is_some() || holds_product(shaper, it, nesting + 1))
}

/// How often a block runs, by its loops alone, on a scale that leaves room to divide among branches.
fn frequency(shaper: &Shaper<'_>, block: Block) -> u64 {
    const ONCE: u64 = 1 << 16;
    const MAX_DEPTH: u32 = 6;
    ONCE * LOOP_WEIGHT.pow(shaper.graph().loops.depth(block).min(MAX_DEPTH))
}

/// Adds up the edges of the phi inside `term`, whose block runs `entries` times. `None` if they are too many, or if
/// `other` is not there on all of them.
fn estimate_edges(
    shaper: &Shaper<'_>,
    sum: Sum,
    term: Value,
    other: Value,
    entries: u64,
    estimate: &mut Estimate,
) -> Option<()> {
    let (sum, phi) = (sum.inside(shaper, term), shaper.unwrapped(term));
    let (function, block) = (&*shaper.function, shaper.function.block_of(phi));
    let time = |opcode| i64::from(shaper.context.costs.operation_cost(opcode, function.ty(phi), CostKind::Throughput));
    for (input, from) in function.pairs(phi) {
        estimate.edges += 1;
        let other = on_edge(shaper, other, block, from).filter(|_| estimate.edges <= MAX_EDGES)?;
        // A block with another way out runs its addition more often than the edge is taken.
        let share = entries / function.operand_count(phi) as u64 * function.successors(from).len().min(2) as u64;
        let runs = (u128::from(share) * u128::from(frequency(shaper, from)) / u128::from(frequency(shaper, block)))
            .min(MAX_RUNS) as u64;
        match classify(shaper, sum, (input, from), other) {
            Edge::Free => {}
            Edge::Nested => estimate_edges(shaper, sum, input, other, runs, estimate)?,
            Edge::Fused => {
                estimate.fused += 1;
                estimate.time += runs as i64 * (time(Opcode::Fma) - time(Opcode::FMul));
            }
            Edge::Plain => {
                estimate.plain += 1;
                estimate.time += runs as i64 * time(Opcode::FAdd);
            }
        }
    }
    Some(())
}

enum Edge {
    /// The sum is the other operand.
    Free,
    Nested,
    Fused,
    Plain,
}

fn classify(shaper: &Shaper<'_>, sum: Sum, (input, from): (Value, Block), other: Value) -> Edge {
    let (function, graph) = (&*shaper.function, shaper.graph());
    let inner = shaper.unwrapped(input);
    let is_in_same_loop = || graph.loops.innermost(function.block_of(inner)) == graph.loops.innermost(from);
    if is_neutral(shaper, sum, input) {
        Edge::Free
    } else if shaper.fusable_product(input).is_some() && is_in_same_loop() {
        Edge::Fused
    } else if holds_product(shaper, input, 0) && is_in_same_loop() && is_there_on_all_edges(shaper, other, inner) {
        Edge::Nested
    } else {
        Edge::Plain
    }
}

/// A zero that leaves the other operand as it is.
fn is_neutral(shaper: &Shaper<'_>, sum: Sum, input: Value) -> bool {
    let function = &*shaper.function;
    let is_subtraction = function.opcode(sum.inst) == Opcode::FSub;
    let has_right_sign = |zero: f64| {
        (zero.is_sign_negative() ^ sum.is_negated) != is_subtraction
            || function.flags(sum.inst).contains(Flags::NO_SIGNED_ZEROS)
    };
    !(is_subtraction && sum.side == 0)
        && function.float_constant(input).is_some_and(|it| it == 0.0 && has_right_sign(it))
}

fn is_there_on_all_edges(shaper: &Shaper<'_>, value: Value, phi: Value) -> bool {
    let block = shaper.function.block_of(phi);
    shaper.function.block_operands(phi).iter().all(|&from| on_edge(shaper, value, block, from).is_some())
}

/// What `value`, as seen after the phis of `block`, is at the end of its predecessor `from`.
fn on_edge(shaper: &Shaper<'_>, value: Value, block: Block, from: Block) -> Option<Value> {
    let (function, graph) = (&*shaper.function, shaper.graph());
    match function.block_of(value).get() {
        _ if !graph.cfg.is_reachable(from) => None,
        None => Some(value),
        Some(home) if home == block => {
            (function.opcode(value) == Opcode::Phi).then(|| function.incoming(value, from))?
        }
        Some(home) => graph.dominators.dominates(home, block).then_some(value),
    }
}

/// A phi of sums that stands for the sum of `other` and `term`. What it makes needless is added to `spent`.
fn distribute(shaper: &mut Shaper<'_>, sum: Sum, term: Value, other: Value, spent: &mut SmallVec<[Value; 8]>) -> Value {
    let (sum, phi) = (sum.inside(shaper, term), shaper.unwrapped(term));
    spent.extend(shaper.unwrapping(term));
    let (ty, block) = (shaper.function.ty(phi), shaper.function.block_of(phi));
    let (mut inputs, blocks): (SmallVec<[Value; 4]>, SmallVec<[Block; 4]>) = shaper.function.pairs(phi).unzip();
    for (input, &from) in inputs.iter_mut().zip(&blocks) {
        let other = on_edge(shaper, other, block, from).expect("the estimate found it on every edge");
        *input = match classify(shaper, sum, (*input, from), other) {
            Edge::Free => other,
            Edge::Nested => distribute(shaper, sum, *input, other, spent),
            Edge::Fused | Edge::Plain => add_at_end(shaper, sum, from, *input, other),
        };
    }
    let joined = shaper.function.at(Place::Start(block)).phi(ty, &inputs, &blocks);
    shaper.count_uses(joined);
    joined
}

fn add_at_end(shaper: &mut Shaper<'_>, sum: Sum, block: Block, mut term: Value, other: Value) -> Value {
    let function = &*shaper.function;
    let (opcode, flags, position) = (function.opcode(sum.inst), function.flags(sum.inst), function.position(sum.inst));
    let mut emit = |opcode: Opcode, operands: &[Value], flags: Flags| {
        let inst = shaper.function.at(Place::End(block)).arithmetic(opcode, operands, flags);
        shaper.function.set_position(inst, position);
        shaper.count_uses(inst);
        inst
    };
    for (is_needed, wrapper) in [(sum.is_frozen, Opcode::Freeze), (sum.is_negated, Opcode::FNeg)] {
        if is_needed {
            term = emit(wrapper, &[term], Flags::empty());
        }
    }
    emit(opcode, &if sum.side == 0 { [term, other] } else { [other, term] }, flags)
}
