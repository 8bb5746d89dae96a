//! Arithmetic on two floats at once, where that takes no moves.
//!
//! A packed instruction reads aligned pairs of registers, and a register can be in only one. A float is in the pair
//! that it was loaded or computed in, or else in the first that asks for it. An operation whose operands do not fit
//! those pairs is done a lane at a time, which costs no more than one move would.

use comber_core::{Block, Opcode, Value};
use smallvec::SmallVec;

use super::Selector;
use super::float::Signed;
use super::packed::Lanes;
use super::value::{Part, Val};
use crate::codegen::mir::Reg;
use crate::isa::{Op, Operand, OperandType};

/// Stands for an offset in [`Recent`](super::emit::Recent), to mark a pair of constants in scalar registers.
const CONSTANT_PAIR: i64 = i64::MIN;

/// A pair of registers, and whether a float is the second of them.
type Home = (Val, bool);

/// The pairs that have been made of registers which were defined alone, and the block that made each.
#[derive(Default)]
pub struct Pairings {
    pairs: Vec<(Val, Block)>,
    /// By [`Reg::interleaved_index`]: the register's place among the dwords of `pairs`.
    places: Vec<u32>,
}

impl Pairings {
    const UNPAIRED: u32 = u32::MAX;

    fn get(&self, register: Reg) -> Option<(Home, Block)> {
        let place = *self.places.get(register.interleaved_index()).filter(|&&place| place != Self::UNPAIRED)?;
        let (pair, block) = self.pairs[place as usize / 2];
        Some(((pair, place % 2 == 1), block))
    }

    fn add(&mut self, pair: Val, block: Block) {
        for (part, place) in pair.parts.into_iter().zip(2 * self.pairs.len() as u32..) {
            let Part::Reg(register) = part else { continue };
            let index = register.interleaved_index();
            if index >= self.places.len() {
                self.places.resize((index + 1).next_power_of_two(), Self::UNPAIRED);
            }
            self.places[index] = place;
        }
        self.pairs.push((pair, block));
    }
}

#[derive(Clone, Copy)]
struct Float {
    part: Part,
    is_negated: bool,
    home: Option<Home>,
}

/// Whether two floats are in one pair, or are still free to form one.
fn fit_together([low, high]: [Float; 2]) -> bool {
    match (low.part, high.part, low.home, high.home) {
        (Part::Reg(_), Part::Reg(_), Some((pair, _)), Some((other, _))) => pair == other,
        (Part::Reg(low), Part::Reg(high), None, None) => low.is_vector() == high.is_vector(),
        (low, high, ..) => low.constant().is_some() && high.constant().is_some(),
    }
}

impl Selector<'_, '_> {
    #[inline(never)]
    pub(super) fn float_pair_operation(&mut self, op: Op, operands: &[Signed]) -> Val {
        let operands: SmallVec<[[Float; 2]; 3]> = operands.iter().map(|&operand| self.floats_of(operand)).collect();
        if operands.iter().copied().all(fit_together) {
            let lanes: SmallVec<[Lanes; 3]> = operands.iter().map(|&floats| self.register_pair(floats)).collect();
            let result = self.packed(op, &lanes);
            self.settle_in(result);
            return result;
        }
        let op = match op {
            Op::v_pk_add_f32 => Op::v_add_f32,
            Op::v_pk_mul_f32 => Op::v_mul_f32,
            _ => Op::v_fma_f32,
        };
        let [low, high] = [0, 1].map(|lane| {
            let source = |floats: &[Float; 2]| Val { neg: floats[lane].is_negated, ..floats[lane].part.into() };
            self.vector(op, &operands.iter().map(source).collect::<SmallVec<[Val; 3]>>())
        });
        Val::pair(low, high)
    }

    fn floats_of(&self, pair: Signed) -> [Float; 2] {
        let lanes = self.unsigned_lanes(pair.value);
        let parts = [0, 1].map(|lane| match lanes {
            Some((scalars, _)) => self.parts(scalars[lane])[0],
            None => self.parts(pair.value)[lane],
        });
        // A splat would also read a register that is no operand, which may not be defined on the way to this block.
        let is_usable = |&(_, block): &(Home, Block)| block == self.block || parts[0] != parts[1];
        [0, 1].map(|lane| {
            let (scalar, is_negated) = lanes.map(|(scalars, signs)| (scalars[lane], signs[lane])).unzip();
            let part = parts[lane];
            let paired = if let Part::Reg(register) = part { self.pairings.get(register) } else { None };
            let paired = paired.filter(is_usable).map(|(home, _)| home);
            let home = paired.or_else(|| self.enclosing_pair(scalar?));
            Float { part, is_negated: is_negated.unwrap_or(false) != pair.neg, home }
        })
    }

    fn register_pair(&mut self, [low, high]: [Float; 2]) -> Lanes {
        let lanes = match (low.part.constant().zip(high.part.constant()), low.home.zip(high.home)) {
            (Some((low, high)), _) => self.constant_pair(low, high),
            (_, Some(((pair, first), (_, second)))) => Lanes::new(pair, [first, second]),
            _ if low.part != high.part => Lanes::in_order(self.settle_in(Val::of(low.part, high.part))),
            _ if low.part.is_vector() => Lanes::splat(self.settle_in(low.part.into())),
            _ => Lanes::splat(Val::of(low.part, self.any_scalar())),
        };
        Lanes { is_negated: [low.is_negated, high.is_negated], ..lanes }
    }

    fn settle_in(&mut self, pair: Val) -> Val {
        self.pairings.add(pair, self.block);
        pair
    }

    /// The aligned pair of the dwords of a wide load or result that a float is one of, and whether it is the second.
    fn enclosing_pair(&self, float: Value) -> Option<Home> {
        let [element] = self.look_into(float, Opcode::Bitcast).unwrap_or([float]);
        let [vector, lane] = self.look_into(element, Opcode::ExtractElement)?;
        let lane = self.function.constant(lane).filter(|_| !self.function.ty(vector).is_float())? as usize;
        let pair = self.parts(vector).get(lane & !1..=lane | 1)?;
        let is_one_run = matches!(*pair, [Part::Reg(first), Part::Reg(second)] if second == first.offset(1));
        is_one_run.then(|| (pair.into(), lane % 2 == 1))
    }

    fn constant_pair(&mut self, low: u32, high: u32) -> Lanes {
        if low == high && Operand::inline_constant(low.into(), OperandType::F32).is_some() {
            return Lanes::splat(Val::wide_constant(low.into()));
        }
        let constants = Val::pair(low.into(), high.into());
        let held = self.recent.find(constants, CONSTANT_PAIR, self.now()).unwrap_or_else(|| {
            let first = Part::Reg(self.in_scalar(constants.parts[0]));
            let second = if low == high { self.any_scalar() } else { Part::Reg(self.in_scalar(constants.parts[1])) };
            self.recent.add(constants, CONSTANT_PAIR, Val::of(first, second), self.now());
            Val::of(first, second)
        });
        Lanes::new(held, [false, low != high])
    }

    fn any_scalar(&mut self) -> Part {
        let register = self.mir.new_scalars(1);
        self.leave_undefined(&[register]);
        Part::Reg(register)
    }
}
