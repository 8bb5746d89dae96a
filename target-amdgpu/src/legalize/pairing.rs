//! Joins two like operations on scalars into one on a pair, where their results are wanted as a pair.
//!
//! It starts from each `BuildVector` of two floats and works toward the operands, for as long as at most one pair of
//! those would have to be moved together. A packed instruction picks its operands' halves and signs for free.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::use_counts;
use comber_core::{Flags, Function, Opcode, Place, Type, Value, scan};
use smallvec::SmallVec;

/// How many levels of operands are priced. Below that, operations that are alike are taken to join.
const LOOK_AHEAD: u32 = 2;
/// What joining saves is one operation and the move that packed the results.
const AFFORDABLE_MOVES: u32 = 1;

type Pair = [Value; 2];

pub fn pair_operations(function: &mut Function, arena: &Bump) {
    let builds = scan::find(function, &[Opcode::BuildVector], arena);
    let is_seed = |&build: &Value| function.ty(build).is_float() && are_alike(function, function.args(build));
    let mut pending = BumpVec::from_iter_in(builds.values().filter(is_seed), arena);
    if pending.is_empty() {
        return;
    }
    let uses = use_counts(function, arena);
    while let Some(build) = pending.pop() {
        let pair = function.args(build);
        if operand_moves(Pricing { function, uses }, pair, LOOK_AHEAD).is_some_and(|moves| moves <= AFFORDABLE_MOVES) {
            join(function, build, pair, &mut pending);
        }
    }
}

fn are_alike(function: &Function, [low, high]: Pair) -> bool {
    use Opcode::*;
    let has_packed_form = match function.opcode(low) {
        FAdd | FSub | FMul | Fma | FMulAdd | FNeg => true,
        MinNum | MaxNum => function.ty(low) == Type::F16,
        _ => false,
    };
    has_packed_form
        && low != high
        && function.opcode(low) == function.opcode(high)
        && function.block_of(low) == function.block_of(high)
        // Otherwise a product that would have been fused into its sum might no longer be.
        && !(function.flags(low) ^ function.flags(high)).contains(Flags::CONTRACT)
}

fn operand_pairs(function: &Function, [low, high]: Pair) -> impl Iterator<Item = Pair> {
    function.operands(low).zip(function.operands(high)).map(Pair::from)
}

#[derive(Clone, Copy)]
struct Pricing<'a> {
    function: &'a Function,
    uses: &'a [u32],
}

/// The moves that joining a pair needs for its operands; `None` if it cannot be joined.
fn operand_moves(pricing: Pricing<'_>, pair: Pair, depth: u32) -> Option<u32> {
    let Pricing { function, uses } = pricing;
    let is_joinable = are_alike(function, pair) && pair.iter().all(|value| uses.get(value.index()) == Some(&1));
    let moves = |operands: Pair| {
        if lie_together(function, operands) {
            return 0;
        }
        match operand_moves(pricing, operands, depth - 1) {
            Some(moves @ ..=AFFORDABLE_MOVES) => moves,
            // The products would also lose their fusion.
            _ if operands.iter().any(|&it| fuses_into(function, it, pair[0])) => AFFORDABLE_MOVES + 1,
            _ => 1,
        }
    };
    is_joinable.then(|| if depth == 0 { 0 } else { operand_pairs(function, pair).map(moves).sum() })
}

fn fuses_into(function: &Function, product: Value, sum: Value) -> bool {
    function.opcode(product) == Opcode::FMul
        && matches!(function.opcode(sum), Opcode::FAdd | Opcode::FSub)
        && (function.flags(product) & function.flags(sum)).contains(Flags::CONTRACT)
}

/// Whether two values are constants, one and the same, or within one aligned pair of a vector's lanes.
fn lie_together(function: &Function, pair: Pair) -> bool {
    let [low, high] = pair.map(|lane| {
        let [unsigned] = function.matches(lane, Opcode::FNeg).unwrap_or([lane]);
        let [element] = function.matches(unsigned, Opcode::Bitcast).unwrap_or([unsigned]);
        let in_vector = |[vector, index]: Pair| (vector, function.constant(index).map(|index| index / 2));
        function.matches(element, Opcode::ExtractElement).map_or((unsigned, None), in_vector)
    });
    low == high || [low, high].iter().all(|&(lane, _)| function.opcode(lane).is_constant())
}

fn join(function: &mut Function, build: Value, pair: Pair, pending: &mut BumpVec<'_, Value>) {
    let (ty, flags) = (function.ty(build), function.flags(pair[0]) & function.flags(pair[1]));
    let pairs: SmallVec<[Pair; 3]> = operand_pairs(function, pair).collect();
    // Within a block, rows were made in the order in which they stand.
    let later = Value::new(pair[0].index().max(pair[1].index()));
    let joined = function.create(function.opcode(later), ty, &[build; 3][..pairs.len()], 0);
    function.set_flags(joined, flags);
    function.set_position(joined, function.position(later));
    function.insert(joined, Place::After(later));
    for (index, lanes) in pairs.into_iter().enumerate() {
        let operand = whole_vector(function, lanes).unwrap_or_else(|| {
            let operand = function.before(joined).build_vector(&lanes);
            pending.push(operand);
            operand
        });
        function.set_operand(joined, index, operand);
    }
    function.replace(build, joined);
    pair.into_iter().for_each(|scalar| function.remove(scalar));
}

/// The pair whose two lanes these are, in order.
fn whole_vector(function: &Function, pair: Pair) -> Option<Value> {
    let [low, high] = [0, 1].map(|lane| {
        let [vector, index] = function.matches(pair[lane], Opcode::ExtractElement)?;
        (function.constant(index) == Some(lane as u64)).then_some(vector)
    });
    low.filter(|_| low == high)
}
