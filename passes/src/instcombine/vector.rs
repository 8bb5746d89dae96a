//! Rules for vectors. A vector whose lanes are known becomes a `BuildVector`, and work on such vectors is done
//! lane by lane, as the machine will do it, so that the scalar rules apply.

use comber_core::Opcode::*;
use comber_core::{Flags, Function, Type, Value};
use smallvec::SmallVec;

use super::rules::{Operands, is_lane_wise};
use super::{Combiner, Node};

pub type Mask = SmallVec<[u32; 16]>;
type Lanes = SmallVec<[Value; 16]>;

/// Longer vectors are left alone, which bounds the work for each instruction.
const MAX_LANES: u32 = 64;
const MAX_CHAIN: usize = 2 * MAX_LANES as usize;

pub fn emit_shuffle(combiner: &mut Combiner<'_>, first: Value, second: Value, mask: &[u32]) -> Value {
    let shuffle = combiner.function.create_shuffle(first, second, mask);
    combiner.attach(shuffle)
}

fn extract(combiner: &mut Combiner<'_>, vector: Value, lane: u32) -> Value {
    if combiner.opcode(vector) == BuildVector {
        return combiner.operand(vector, lane as usize);
    }
    let lane = combiner.int(Type::I32, lane.into());
    combiner.emit(ExtractElement, combiner.ty(vector).element(), &[vector, lane], 0, Flags::empty())
}

fn build(combiner: &mut Combiner<'_>, ty: Type, lanes: &[Value]) -> Value {
    combiner.emit(BuildVector, ty, lanes, 0, Flags::empty())
}

/// Its lanes can be had without an instruction.
fn is_spelled_out(combiner: &Combiner<'_>, vector: Value) -> bool {
    combiner.opcode(vector) == BuildVector || combiner.opcode(vector).is_constant()
}

fn constant_lane(combiner: &Combiner<'_>, vector: Value, index: Value) -> Option<u32> {
    combiner.constant(index).filter(|&lane| lane < combiner.ty(vector).lanes().into()).map(|lane| lane as u32)
}

/// One lane of a lane-wise operation, as a scalar operation.
fn lane_of_operation(combiner: &mut Combiner<'_>, inst: Value, lane: u32) -> Value {
    let mut operands: Operands = combiner.operands(inst).collect();
    for operand in &mut operands {
        if combiner.ty(*operand).is_vector() {
            *operand = extract(combiner, *operand, lane);
        }
    }
    combiner.emit(
        combiner.opcode(inst),
        combiner.ty(inst).element(),
        &operands,
        combiner.imm(inst),
        combiner.flags(inst),
    )
}

/// `op <a, b>, <c, d>` → `<op a, c; op b, d>`, except on halves, which the machine takes in pairs.
pub fn lane_by_lane(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_scalar_work = node.ty.is_vector()
        && node.ty.lanes() <= MAX_LANES
        && node.ty.element() != Type::F16
        && node.opcode != Freeze
        && is_lane_wise(combiner, node.inst)
        && combiner.operands(node.inst).all(|operand| is_spelled_out(combiner, operand))
        && combiner.operands(node.inst).any(|operand| combiner.opcode(operand) == BuildVector);
    is_scalar_work.then(|| {
        let mut lanes = Lanes::new();
        for lane in 0..node.ty.lanes() {
            let repeats = |vector: Value| match combiner.opcode(vector) {
                BuildVector | ConstList => combiner.operand(vector, lane as usize) == combiner.operand(vector, 0),
                _ => true,
            };
            let is_as_first = lane > 0 && combiner.operands(node.inst).all(repeats);
            lanes.push(if is_as_first { lanes[0] } else { lane_of_operation(combiner, node.inst, lane) });
        }
        build(combiner, node.ty, &lanes)
    })
}

/// `c ? <v[0], y> : v` → `<v[0], c ? y : v[1]>`: a lane that both arms share needs no select.
pub fn select_with_shared_lanes(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [_, if_true, if_false] = combiner.args(node.inst);
    let (built, other) =
        if combiner.opcode(if_true) == BuildVector { (if_true, if_false) } else { (if_false, if_true) };
    if combiner.opcode(built) != BuildVector || node.ty.lanes() > MAX_LANES || node.ty.element() == Type::F16 {
        return None;
    }
    let is_shared = |combiner: &Combiner<'_>, lane: u32| {
        let element = combiner.operand(built, lane as usize);
        match combiner.matches(element, ExtractElement) {
            _ if combiner.opcode(other) == BuildVector => combiner.operand(other, lane as usize) == element,
            extraction => {
                extraction.is_some_and(|[from, at]| from == other && combiner.constant(at) == Some(lane.into()))
            }
        }
    };
    (0..node.ty.lanes()).any(|lane| is_shared(combiner, lane)).then(|| {
        let lane = |lane: u32| match is_shared(combiner, lane) {
            true => combiner.operand(built, lane as usize),
            false => lane_of_operation(combiner, node.inst, lane),
        };
        let lanes: Lanes = (0..node.ty.lanes()).map(lane).collect();
        build(combiner, node.ty, &lanes)
    })
}

/// Follows a lane back through insertions and shuffles, to its scalar or to the first vector that holds it.
pub fn extract_from_source(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let Some(mut lane) = constant_lane(combiner, node.left, node.right) else {
        return node.constant.map(|_| combiner.poison(node.ty));
    };
    let mut source = node.left;
    for _ in 0..MAX_CHAIN {
        match combiner.opcode(source) {
            BuildVector => return Some(combiner.operand(source, lane as usize)),
            InsertElement => {
                let [rest, element, index] = combiner.args(source);
                match constant_lane(combiner, source, index) {
                    Some(at) if at == lane => return Some(element),
                    Some(_) => source = rest,
                    None => break,
                }
            }
            Shuffle => match shuffled_lane(combiner, source, lane) {
                Some(origin) => (source, lane) = origin,
                None => return Some(combiner.poison(node.ty)),
            },
            _ => break,
        }
    }
    (source != node.left || combiner.ty(node.right) != Type::I32).then(|| extract(combiner, source, lane))
}

/// The vector and lane that a shuffle's lane comes from; `None` if it is poison.
fn shuffled_lane(combiner: &Combiner<'_>, shuffle: Value, lane: u32) -> Option<(Value, u32)> {
    let from = Some(combiner.shuffle_mask(shuffle)[lane as usize]).filter(|&from| from != Function::POISON_LANE)?;
    let length = combiner.ty(combiner.operand(shuffle, 0)).lanes();
    let source = combiner.operand(shuffle, (from / length) as usize);
    (combiner.opcode(source) != Poison).then_some((source, from % length))
}

/// Of an operation that is there for one lane, computes only that lane.
pub fn extract_from_operation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let lane = constant_lane(combiner, node.left, node.right)?;
    let is_nearby = combiner.block_of(node.left) == combiner.block_of(node.inst);
    (combiner.has_one_use(node.left) && is_nearby && is_lane_wise(combiner, node.left))
        .then(|| lane_of_operation(combiner, node.left, lane))
}

/// Putting a lane back where it came from does nothing, nor need inserting poison.
pub fn insert_same_lane(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let index = combiner.operand(node.inst, 2);
    let is_same = combiner.matches(node.right, ExtractElement) == Some([node.left, index]);
    (is_same || combiner.opcode(node.right) == Poison).then_some(node.left)
}

/// A chain of insertions that leaves no lane of an unknown vector becomes a `BuildVector`.
pub fn insert_as_build(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.ty.lanes() > MAX_LANES {
        return None;
    }
    let mut lanes: Lanes = smallvec::smallvec![Value::NONE; node.ty.lanes() as usize];
    let (mut source, mut missing) = (node.inst, lanes.len());
    for _ in 0..MAX_CHAIN {
        let Some([rest, element, index]) = combiner.matches(source, InsertElement).filter(|_| missing > 0) else {
            break;
        };
        let lane = &mut lanes[constant_lane(combiner, source, index)? as usize];
        if *lane == Value::NONE {
            (*lane, missing) = (element, missing - 1);
        }
        source = rest;
    }
    (missing == 0 || is_spelled_out(combiner, source)).then(|| {
        for (lane, index) in lanes.iter_mut().zip(0..).filter(|(lane, _)| **lane == Value::NONE) {
            *lane = extract(combiner, source, index);
        }
        build(combiner, node.ty, &lanes)
    })
}

/// A shuffle that moves nothing, that picks from known lanes, or that can read its operands' sources directly.
pub fn shuffle(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.ty.lanes() > MAX_LANES {
        return None;
    }
    let mut origins: SmallVec<[_; 16]> =
        (0..node.ty.lanes()).map(|lane| shuffled_lane(combiner, node.inst, lane)).collect();
    if origins.iter().flatten().all(|&(source, _)| is_spelled_out(combiner, source)) {
        let lane = |origin: &Option<(Value, u32)>| match *origin {
            Some((source, lane)) => extract(combiner, source, lane),
            None => combiner.poison(node.ty.element()),
        };
        let lanes: Lanes = origins.iter().map(lane).collect();
        return Some(build(combiner, node.ty, &lanes));
    }
    let mut has_skipped = false;
    for origin in &mut origins {
        if let Some((source, lane)) = origin.filter(|&(source, _)| combiner.opcode(source) == Shuffle) {
            (*origin, has_skipped) = (shuffled_lane(combiner, source, lane), true);
        }
    }
    if let Some(whole) = unmoved(combiner, node.ty, &origins) {
        return Some(whole);
    }
    let mut sources = origins.iter().flatten().map(|&(source, _)| source);
    let first = sources.next().filter(|_| has_skipped)?;
    let second = sources.clone().find(|&source| source != first);
    let (ty, is_pair) = (combiner.ty(first), sources.all(|source| source == first || Some(source) == second));
    (is_pair && second.is_none_or(|second| combiner.ty(second) == ty)).then(|| {
        let index = |(source, lane): (Value, u32)| if source == first { lane } else { lane + ty.lanes() };
        let mask: Mask = origins.iter().map(|origin| origin.map_or(Function::POISON_LANE, index)).collect();
        let second = second.unwrap_or_else(|| combiner.poison(ty));
        emit_shuffle(combiner, first, second, &mask)
    })
}

/// The vector of type `ty` whose lanes these are, in order; a missing lane may be anything.
fn unmoved(combiner: &Combiner<'_>, ty: Type, origins: &[Option<(Value, u32)>]) -> Option<Value> {
    let (whole, _) = *origins.iter().flatten().next()?;
    let is_in_place = |(origin, lane): (&Option<(Value, u32)>, u32)| origin.is_none_or(|it| it == (whole, lane));
    (combiner.ty(whole) == ty && origins.iter().zip(0..).all(is_in_place)).then_some(whole)
}

/// `<v[0], v[1]>` → `v`
pub fn rebuilt(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let origin = |lane: Value| {
        let [vector, index] = combiner.matches(lane, ExtractElement)?;
        Some(Some((vector, constant_lane(combiner, vector, index)?)))
    };
    let origins = combiner.operands(node.inst).map(origin).collect::<Option<SmallVec<[_; 16]>>>()?;
    unmoved(combiner, node.ty, &origins)
}
