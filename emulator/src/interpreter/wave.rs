//! The intrinsics through which the lanes of a wave see each other.

use comber_core::{AtomicOp, Flags, FloatPredicate, IntPredicate, Intrinsic};
use dashu_int::ops::BitTest;
use smallvec::smallvec;

use super::datum::{Datum, Scalar, ones, scalar_types};
use super::evaluate::Operation;
use super::matrix::is_matrix_product;
use super::wave_masks::{reduce, regroup_mask};
use super::{integer, unsupported};
use crate::Fault;
use crate::rules::Rules;

const ROW: usize = 16;
const HALF: usize = 32;

/// One instruction, as each active lane sees it.
pub struct Wave<'a> {
    pub lanes: Vec<Option<Operation<'a>>>,
    pub rules: &'a Rules,
}

impl<'a> Wave<'a> {
    fn active(&self) -> impl DoubleEndedIterator<Item = (usize, &Operation<'a>)> {
        self.lanes.iter().enumerate().filter_map(|(lane, operation)| Some((lane, operation.as_ref()?)))
    }

    /// An operand as another lane holds it; `None` if that lane is not active.
    fn operand_in(&self, lane: usize, operand: usize) -> Option<Datum> {
        Some(self.lanes.get(lane)?.as_ref()?.operands[operand].into())
    }

    /// The result in each active lane.
    pub fn results(&self, intrinsic: Intrinsic) -> Result<Vec<Datum>, Fault> {
        if is_matrix_product(intrinsic) {
            return self.matrix_product();
        }
        self.active().map(|(lane, _)| self.result(intrinsic, lane)).collect()
    }

    fn result(&self, intrinsic: Intrinsic, lane: usize) -> Result<Datum, Fault> {
        use Intrinsic::*;
        let own = self.lanes[lane].as_ref().expect("the lane is active");
        let number = |operand: usize| own.scalar(operand).low_word() as usize;
        let each =
            |make: &dyn Fn(u32) -> Scalar| scalar_types(own.types, own.ty).map(|ty| make(ty.bits())).collect::<Datum>();
        let read = |source, operand| self.operand_in(source, operand).unwrap_or_else(|| each(&Scalar::unspecified));
        let read_or_zero =
            |source, operand| self.operand_in(source, operand).unwrap_or_else(|| each(&|_| Scalar::default()));
        let reach = self.rules.permute_lanes.min(self.lanes.len());
        let (result, selectors) = match intrinsic {
            WaveBarrier | SBarrierSignal | SchedBarrier | SchedGroupBarrier | IglpOpt => return Ok(Datum::new()),
            Ballot | WaveICmp | WaveFCmp => return Ok(smallvec![self.ballot(intrinsic, own.ty.bits())]),
            InverseBallot => (smallvec![Scalar::new(own.scalar(0).bits.bit(lane))], 0..1),
            ReadFirstLane => (read(self.active().next().map_or(lane, |(first, _)| first), 0), 0..0),
            ReadLane => (read(number(1) % self.lanes.len(), 0), 1..2),
            WriteLane => (own.operands[if number(1) % self.lanes.len() == lane { 0 } else { 2 }].into(), 1..2),
            Permlane64 => (read(lane ^ (self.lanes.len() - HALF), 0), 0..0),
            Permlane16 | Permlanex16 | Permlane16Var | Permlanex16Var => {
                // The flags follow either a selector for each lane, or two words with one for each column.
                let flags = own.operands.len() - 2;
                let selectors = if flags == 3 { number(2) } else { number(2 + lane % ROW / 8) >> (4 * (lane % 8)) };
                let (row, selector) =
                    ((lane / ROW) ^ usize::from(matches!(intrinsic, Permlanex16 | Permlanex16Var)), selectors % ROW);
                // With its two flags, a lane that is off is read all the same, reads as zero, or is not read.
                let instead = || match [flags, flags + 1].map(|flag| number(flag) != 0) {
                    [true, _] => each(&Scalar::unspecified),
                    [false, true] => each(&|_| Scalar::default()),
                    [false, false] => own.operands[0].into(),
                };
                (self.operand_in(row * ROW + selector, 1).unwrap_or_else(instead), 2..flags)
            }
            MovDpp8 => (read(lane / 8 * 8 + (number(1) >> (3 * (lane % 8)) & 7), 0), 0..0),
            UpdateDpp | MovDpp => {
                let source = usize::from(intrinsic == UpdateDpp);
                let [control, rows, banks, zeroes] = [1, 2, 3, 4].map(|position| number(source + position));
                let old = || if intrinsic == UpdateDpp { own.operands[0].into() } else { each(&Scalar::unspecified) };
                let value = dpp_source(control, lane)?.and_then(|from| self.operand_in(from, source));
                let value = value.or_else(|| (zeroes != 0).then(|| each(&|_| Scalar::default())));
                (value.filter(|_| rows >> (lane / ROW) & banks >> (lane % ROW / 4) & 1 != 0).unwrap_or_else(old), 0..0)
            }
            DsSwizzle => (read_or_zero(swizzle_source(number(1), lane)?, 0), 0..0),
            DsBpermute => (read_or_zero(lane / reach * reach + number(0) / 4 % reach, 1), 0..1),
            DsPermute => {
                let target = |from: usize, sender: &Operation<'_>| {
                    from / reach * reach + sender.scalar(0).low_word() as usize / 4 % reach
                };
                let sender = self.active().rfind(|&(from, sender)| target(from, sender) == lane);
                let value = sender.map_or(Scalar::default(), |(_, sender)| sender.scalar(1).clone());
                (smallvec![value.depending_on(self.active().map(|(_, sender)| sender.scalar(0)), own.ty.bits())], 0..0)
            }
            WaveShuffle => (read(number(1) % self.lanes.len(), 0), 1..2),
            SWqm | SQuadmask | SBitreplicate => {
                (smallvec![regroup_mask(intrinsic, own.scalar(0), own.ty.bits())], 0..0)
            }
            WqmVote => {
                let quad = self.active().filter(|(other, _)| other / 4 == lane / 4);
                (smallvec![reduce(AtomicOp::Or, quad.map(|(_, voter)| voter))?], 0..0)
            }
            _ => {
                let op = intrinsic
                    .wave_reduction()
                    .ok_or_else(|| unsupported(format_args!("`llvm.{}`", intrinsic.name())))?;
                (smallvec![reduce(op, self.active().map(|(_, operation)| operation))?], 0..0)
            }
        };
        let selected = |scalar: Scalar| {
            scalar.depending_on(selectors.clone().map(|index| own.scalar(index)), own.ty.element_bits())
        };
        Ok(result.into_iter().map(selected).collect())
    }

    fn ballot(&self, intrinsic: Intrinsic, width: u32) -> Scalar {
        let mut mask = Scalar::default();
        for (lane, operation) in self.active() {
            let (ty, operands) = (operation.operand_type(0), operation.lane(0));
            let vote = match intrinsic {
                Intrinsic::Ballot => operands[0].clone(),
                Intrinsic::WaveFCmp => operation
                    .arithmetic(ty)
                    .compare(FloatPredicate::from_imm(operands[2].low_word() as u32), &operands[..2]),
                _ => {
                    // LLVM numbers its integer predicates from 32.
                    let predicate = IntPredicate::ALL.get((operands[2].low_word() as usize).wrapping_sub(32));
                    predicate.map_or(Scalar::POISON, |&(it, _)| {
                        integer::compare(it, Flags::empty(), ty.bits(), operands[0], operands[1])
                    })
                }
            };
            mask.is_poison |= vote.is_poison;
            mask.bits |= vote.bits << lane;
            mask.open |= vote.open << lane;
        }
        mask.moved(|bits| bits & ones(width))
    }
}

/// The lane that a DPP control reads; `None` beyond the end of the row.
fn dpp_source(control: usize, lane: usize) -> Result<Option<usize>, Fault> {
    let (column, amount) = (lane % ROW, control % ROW);
    let source = match control {
        0x000..=0x0ff => Some(column / 4 * 4 + (control >> (2 * (column % 4)) & 3)),
        0x101..=0x10f => Some(column + amount).filter(|&source| source < ROW),
        0x111..=0x11f => column.checked_sub(amount),
        0x121..=0x12f => Some((column + ROW - amount) % ROW),
        // GCN shifts and rotates the whole wave by one, and broadcasts the last lane of a row or of a half.
        0x130 => return Ok(Some(lane + 1)),
        0x134 => return Ok(Some((lane + 1) % (2 * HALF))),
        0x138 => return Ok(lane.checked_sub(1)),
        0x13c => return Ok(Some((lane + 2 * HALF - 1) % (2 * HALF))),
        0x142 => return Ok((lane - column).checked_sub(1)),
        0x143 => return Ok((lane >= HALF).then_some(HALF - 1)),
        0x140 => Some(column ^ 15),
        0x141 => Some(column ^ 7),
        0x150..=0x15f => Some(amount),
        0x160..=0x16f => Some(column ^ amount),
        _ => return Err(unsupported(format_args!("the DPP control {control:#x}"))),
    };
    Ok(source.map(|source| lane - column + source))
}

fn swizzle_source(pattern: usize, lane: usize) -> Result<usize, Fault> {
    let mask = |index: usize| pattern >> (5 * index) & 31;
    match pattern {
        0x0000..0x8000 => Ok(lane / HALF * HALF + ((lane & mask(0) | mask(1)) ^ mask(2))),
        0x8000..0xc000 => Ok(lane / 4 * 4 + (pattern >> (2 * (lane % 4)) & 3)),
        0xc000..0xe000 => {
            let distance = if pattern >> 10 & 1 == 0 { mask(1) } else { HALF - mask(1) };
            Ok(lane / HALF * HALF + (lane & mask(0) | ((lane + distance) % HALF) & !mask(0)))
        }
        _ => Err(unsupported(format_args!("the swizzle {pattern:#x}"))),
    }
}
