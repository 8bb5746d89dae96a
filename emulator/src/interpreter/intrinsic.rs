//! The intrinsics that a work-item runs alone: its launch state, and the target-neutral ones.
//!
//! A transcendental function gives the host's result, rounded; the hardware's may differ in its last bits.

use comber_core::{Flags, Intrinsic, Opcode, Type};
use dashu_int::IBig;
use smallvec::smallvec;

use super::access::Item;
use super::buffer::is_buffer_access;
use super::cast::whole_part;
use super::datum::{Datum, Scalar, ones};
use super::evaluate::Operation;
use super::float::extremum;
use super::format::split;
use super::integer::{self, fits, saturated, unbounded};
use super::memory::{LOCAL_APERTURE, PRIVATE_APERTURE, is_behind};
use super::setup::Machine;
use crate::{Fault, FaultKind};

impl Item {
    pub fn intrinsic(
        &mut self,
        machine: &mut Machine<'_>,
        intrinsic: Intrinsic,
        operation: &Operation<'_>,
    ) -> Result<Datum, Fault> {
        use Intrinsic::*;
        let (width, lane) = (operation.ty.bits(), self.accessor.item % machine.wave_size);
        let lanes_below = |first: u32| {
            let below = comber_core::low_bits(lane.saturating_sub(first));
            u64::from((operation.scalar(0).low_word() & below).count_ones()) + operation.scalar(1).low_word()
        };
        let number: u64 = match intrinsic {
            WorkitemIdX | WorkitemIdY | WorkitemIdZ => self.id[intrinsic as usize - WorkitemIdX as usize].into(),
            WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ => self.group[intrinsic as usize - WorkgroupIdX as usize].into(),
            DispatchPtr => machine.runtime.dispatch_packet,
            QueuePtr => machine.runtime.queue,
            ImplicitArgPtr => machine.runtime.implicit_arguments,
            KernargSegmentPtr => machine.runtime.kernarg,
            WavefrontSize => machine.wave_size.into(),
            SharedAperture => LOCAL_APERTURE >> 32,
            PrivateAperture => PRIVATE_APERTURE >> 32,
            IsShared => is_behind(LOCAL_APERTURE, operation.scalar(0).low_word()).into(),
            IsPrivate => is_behind(PRIVATE_APERTURE, operation.scalar(0).low_word()).into(),
            MbcntLo => lanes_below(0),
            MbcntHi => lanes_below(32),
            StackSave => self.private.allocate(0, 1)?.base,
            StackRestore => {
                let mark = machine.decide(operation.scalar(0), "the stack pointer")? | PRIVATE_APERTURE;
                self.private.objects.retain(|object| object.base <= mark);
                return Ok(Datum::new());
            }
            DispatchId | GroupStaticSize | IsConstant | ReadCycleCounter | ReadSteadyCounter | SGetreg | SMemtime
            | SMemrealtime | SGetpc => return Ok(smallvec![Scalar::unspecified(width)]),
            DebugTrap | SWaitcnt | SDcacheInv | SSleep | SNop | SSetprio => return Ok(Datum::new()),
            SWaitLoadcnt | SWaitStorecnt | SWaitSamplecnt | SWaitBvhcnt | SWaitExpcnt | SWaitDscnt | SWaitKmcnt => {
                return Ok(Datum::new());
            }
            Trap => return Err(Fault::new(FaultKind::Trap, "the kernel reached `llvm.trap`")),
            MakeBufferRsrc => return operation.make_resource(),
            _ if is_buffer_access(intrinsic) => return self.access_buffer(machine, intrinsic, operation),
            _ => {
                let dialect = machine.rules.byte_floats;
                let result = operation
                    .dot_product(intrinsic, dialect)
                    .or_else(|| operation.convert_byte_floats(intrinsic, dialect));
                return result.map_or_else(|| operation.pure_intrinsic(intrinsic), Ok);
            }
        };
        Ok(smallvec![Scalar::wrapped(number, width).depending_on(operation.lane(0), width)])
    }
}

impl Operation<'_> {
    fn pure_intrinsic(&self, intrinsic: Intrinsic) -> Result<Datum, Fault> {
        use Intrinsic::*;
        let (width, arithmetic) = (self.ty.element_bits(), self.arithmetic(self.ty));
        let math = |function: fn(f64, f64) -> f64| {
            self.each_lane(&|lane| arithmetic.compute(lane, &|[a, b, _]| function(a, b)))
        };
        Ok(match intrinsic {
            Sin => math(|x, _| x.sin()),
            Cos => math(|x, _| x.cos()),
            Exp => math(|x, _| x.exp()),
            Exp2 => math(|x, _| x.exp2()),
            Exp10 => math(|x, _| 10f64.powf(x)),
            Log => math(|x, _| x.ln()),
            Log2 => math(|x, _| x.log2()),
            Log10 => math(|x, _| x.log10()),
            Pow => math(f64::powf),
            MinimumNum => math(|a, b| extremum(false, a, b)),
            MaximumNum => math(|a, b| extremum(true, a, b)),
            Powi => self.each_lane(&|lane| {
                let power = comber_core::sign_extend(lane[1].low_word(), self.operand_type(1).bits()) as f64;
                arithmetic.compute(&lane[..1], &|[x, ..]| x.powf(power)).depending_on([lane[1]], width)
            }),
            Frexp => self.frexp(),
            UShlSat | SShlSat => self.each_lane(&|lane| {
                if lane[1].bits >= width.into() {
                    return Scalar::POISON;
                }
                let signed = intrinsic == SShlSat;
                saturated(unbounded(Opcode::Shl, [lane[0], lane[1]], width, signed), width, signed)
                    .depending_on(lane.iter().copied(), width)
            }),
            FpToSiSat | FpToUiSat | LRint | LLRint | LRound | LLRound => self.each_lane(&|lane| {
                self.arithmetic(self.operand_type(0))
                    .apply(lane, width, &|[number, ..]| to_integer(intrinsic, number, width))
            }),
            UCmp | SCmp => self.each_lane(&|lane| {
                let number = |index: usize| lane[index].number(self.operand_type(0).element_bits(), intrinsic == SCmp);
                Scalar::wrapped(number(0).cmp(&number(1)) as i8, width).depending_on(lane.iter().copied(), width)
            }),
            UAddOverflow | SAddOverflow => self.with_overflow(Opcode::Add, intrinsic == SAddOverflow),
            USubOverflow | SSubOverflow => self.with_overflow(Opcode::Sub, intrinsic == SSubOverflow),
            UMulOverflow | SMulOverflow => self.with_overflow(Opcode::Mul, intrinsic == SMulOverflow),
            PtrMask => self.each_lane(&|lane| integer::bitwise(Opcode::And, Flags::empty(), lane[0], lane[1])),
            _ => match reduction(intrinsic) {
                Some(opcode) => smallvec![self.reduce(opcode)?],
                None => self.amdgcn_arithmetic(intrinsic)?,
            },
        })
    }

    fn with_overflow(&self, opcode: Opcode, signed: bool) -> Datum {
        let width = self.operand_type(0).element_bits();
        let exact = |lane: &[&Scalar]| unbounded(opcode, [lane[0], lane[1]], width, signed);
        let mut result =
            self.each_lane(&|lane| Scalar::wrapped(exact(lane), width).depending_on(lane.iter().copied(), width));
        result.extend(
            self.each_lane(&|lane| {
                Scalar::new(!fits(&exact(lane), width, signed)).depending_on(lane.iter().copied(), 1)
            }),
        );
        result
    }

    fn frexp(&self) -> Datum {
        let arithmetic = self.arithmetic(self.operand_type(0));
        let width = self.types.member(self.ty, 1).map_or(Type::I32, |(ty, _)| ty).element_bits();
        let exponent = |[number, ..]: [f64; 3]| {
            if number.is_finite() { Scalar::wrapped(split(number).1, width) } else { Scalar::unspecified(width) }
        };
        let mut result = self.each_lane(&|lane| arithmetic.compute(lane, &|[number, ..]| split(number).0));
        result.extend(self.each_lane(&|lane| arithmetic.apply(lane, width, &exponent)));
        result
    }

    /// Folds the scalars of all operands from the left.
    fn reduce(&self, opcode: Opcode) -> Result<Scalar, Fault> {
        self.operands.iter().copied().flatten().skip(1).try_fold(self.scalar(0).clone(), |total, next| {
            if self.ty.is_float() {
                return Ok(self.arithmetic(self.ty).evaluate(opcode, &[&total, next]));
            }
            integer::arithmetic(opcode, Flags::empty(), self.ty.bits(), &[&total, next])
        })
    }
}

fn to_integer(intrinsic: Intrinsic, number: f64, width: u32) -> Scalar {
    let rounded = match intrinsic {
        Intrinsic::LRint | Intrinsic::LLRint => number.round_ties_even(),
        Intrinsic::LRound | Intrinsic::LLRound => number.round(),
        _ => {
            let beyond = || IBig::from(ones(width)) * IBig::from(number.signum() as i8);
            return saturated(whole_part(number).unwrap_or_else(beyond), width, intrinsic == Intrinsic::FpToSiSat);
        }
    };
    let whole = whole_part(rounded).filter(|whole| fits(whole, width, true));
    whole.map_or(Scalar::unspecified(width), |whole| Scalar::wrapped(whole, width))
}

fn reduction(intrinsic: Intrinsic) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match intrinsic {
        ReduceAdd => Opcode::Add,
        ReduceMul => Opcode::Mul,
        ReduceAnd => Opcode::And,
        ReduceOr => Opcode::Or,
        ReduceXor => Opcode::Xor,
        ReduceSMin => Opcode::SMin,
        ReduceSMax => Opcode::SMax,
        ReduceUMin => Opcode::UMin,
        ReduceUMax => Opcode::UMax,
        ReduceFMin => Opcode::MinNum,
        ReduceFMax => Opcode::MaxNum,
        ReduceFMinimum => Opcode::Minimum,
        ReduceFMaximum => Opcode::Maximum,
        ReduceFAdd => Opcode::FAdd,
        ReduceFMul => Opcode::FMul,
        _ => return None,
    })
}
