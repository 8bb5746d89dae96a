//! How each opcode turns what is known of its operands into what is known of its result.

use super::{Bits, KnownBits};
use crate::{Flags, Function, Intrinsic, Opcode, Value, low_bits, sign_extend};

const MAX_WORK_ITEM_ID: u64 = 1023;
const MAX_WAVE_SIZE: u64 = 64;

impl KnownBits<'_> {
    #[inline]
    pub(super) fn leaf(&self, function: &Function, value: Value) -> Bits {
        let blank = Bits::unknown(function.ty(value));
        match (function.opcode(value), function.constant(value)) {
            (_, Some(bits)) => Bits { is_well_defined: true, ..blank.with(!bits, bits) },
            (Opcode::ConstList, _) => self.joined(function, value, blank),
            (Opcode::WideConst | Opcode::GlobalAddress, _) => Bits { is_well_defined: true, ..blank },
            (Opcode::Param, _) => with_declared_range(function, value, blank),
            _ => blank,
        }
    }

    /// A pure instruction with a fixed number of operands. Most need only the first, so the rest are read on demand.
    #[inline(always)]
    pub(super) fn operation(&self, function: &Function, inst: Value) -> Bits {
        let (opcode, blank) = (function.opcode(inst), Bits::unknown(function.ty(inst)));
        let first = &self.rows[function.operand(inst, 0).index()];
        let is_well_defined = opcode == Opcode::Freeze || first.is_well_defined && self.stays_defined(function, inst);
        let bits = if blank.width == 0 || first.width == 0 {
            blank
        } else if opcode.is_integer_arithmetic() {
            let last = function.operand(inst, function.operand_count(inst) - 1);
            arithmetic(function, inst, blank, [first, &self.rows[last.index()]])
        } else {
            self.movement(function, inst, blank, first)
        };
        Bits { is_well_defined, ..bits }
    }

    #[inline(never)]
    fn stays_defined(&self, function: &Function, inst: Value) -> bool {
        function.operands(inst).all(|operand| self.is_well_defined(operand))
            && !function.flags(inst).intersects(Flags::POISON)
            && !creates_poison(self, function, inst)
    }

    /// The operations that convert, choose or rearrange their operands.
    #[inline(always)]
    fn movement(&self, function: &Function, inst: Value, blank: Bits, left: &Bits) -> Bits {
        use Opcode::*;
        let arg = |index: usize| self.rows[function.operand(inst, index).index()];
        match function.opcode(inst) {
            FAbs | UiToFp => blank.with(blank.sign(), 0),
            Trunc | ZExt | PtrToInt | IntToPtr => {
                let sign_bits = (left.sign_bits() + blank.width()).saturating_sub(left.width());
                blank.with(!left.max(), left.ones).with_sign_bits(if blank.width <= left.width { sign_bits } else { 1 })
            }
            SExt => {
                let extend = |bits: u64| sign_extend(bits, left.width()) as u64;
                let sign_bits = left.sign_bits() + blank.width() - left.width();
                blank.with(extend(left.zeros), extend(left.ones)).with_sign_bits(sign_bits)
            }
            Bitcast | ExtractElement if left.width == blank.width => *left,
            Freeze if left.is_well_defined => *left,
            Select => arg(1).either(arg(2)),
            InsertElement | Shuffle => left.either(arg(1)),
            Gep => {
                let offset_zeros = arg(1).trailing_zeros() + function.imm(inst).trailing_zeros();
                blank.with(low_bits(left.trailing_zeros().min(offset_zeros)), 0)
            }
            _ => blank,
        }
    }

    /// Any instruction that is not for [`Self::operation`].
    #[inline(never)]
    pub(super) fn other_instruction(&self, function: &Function, inst: Value) -> Bits {
        let blank = Bits::unknown(function.ty(inst));
        match function.opcode(inst) {
            Opcode::Phi => self.phi(function, inst, blank),
            Opcode::BuildVector => self.joined(function, inst, blank),
            Opcode::Alloca => Bits { is_well_defined: true, ..blank.with(u64::from(function.imm(inst).max(1)) - 1, 0) },
            _ if blank.width == 0 => blank,
            _ => with_declared_range(function, inst, self.intrinsic(function, inst, blank)),
        }
    }

    /// What holds of all the operands.
    fn joined(&self, function: &Function, value: Value, blank: Bits) -> Bits {
        let rows = function.operands(value).map(|operand| self.get(operand));
        let is_well_defined = rows.clone().all(|row| row.is_well_defined);
        Bits { is_well_defined, ..rows.reduce(Bits::either).filter(|_| blank.width != 0).unwrap_or(blank) }
    }

    fn phi(&self, function: &Function, phi: Value, blank: Bits) -> Bits {
        let mut joined: Option<Bits> = None;
        let mut is_well_defined = !function.flags(phi).intersects(Flags::POISON);
        for incoming in function.operands(phi).filter(|&incoming| incoming != phi) {
            let mut row = self.get(incoming);
            is_well_defined &= row.is_well_defined;
            if let Some([_, step]) = function.matches(incoming, Opcode::Add).filter(|&[from, _]| from == phi) {
                // By induction, a counter keeps the alignment and the sign that its start shares with its step.
                let step = self.get(step);
                let sign = if function.flags(incoming).contains(Flags::NSW) { step.zeros & blank.sign() } else { 0 };
                row = blank.with(low_bits(step.trailing_zeros()) | sign, 0);
            }
            joined = Some(joined.map_or(row, |joined| joined.either(row)));
        }
        Bits { is_well_defined: is_well_defined && joined.is_some(), ..joined.unwrap_or(blank) }
    }

    fn intrinsic(&self, function: &Function, inst: Value, blank: Bits) -> Bits {
        use Intrinsic::*;
        let arg = |index: usize| self.get(function.operand(inst, index));
        let defined = Bits { is_well_defined: true, ..blank };
        match function.intrinsic(inst) {
            Some(WorkitemIdX | WorkitemIdY | WorkitemIdZ) => defined.at_most(MAX_WORK_ITEM_ID),
            Some(WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ) => defined,
            Some(WavefrontSize) => defined.at_most(MAX_WAVE_SIZE),
            Some(MbcntLo | MbcntHi) => blank.at_most(arg(1).max().saturating_add(MAX_WAVE_SIZE / 2)),
            Some(ReadFirstLane) => Bits { is_well_defined: false, ..arg(0) },
            Some(Ubfe) => blank.at_most(arg(2).constant().map_or(u64::MAX, |width| low_bits(width as u32))),
            _ => blank,
        }
    }
}

fn with_declared_range(function: &Function, value: Value, bits: Bits) -> Bits {
    match function.ranges.get(&value) {
        Some(&range) if range.min <= range.max => bits.within(range),
        _ => bits,
    }
}

/// Integer arithmetic, from its first operand and its last.
#[inline(never)]
fn arithmetic(function: &Function, inst: Value, blank: Bits, [&left, &right]: [&Bits; 2]) -> Bits {
    use Opcode::*;
    let flags = function.flags(inst);
    let keeps_sign = |bits: Bits, second: Bits| {
        let sign = if flags.contains(Flags::NSW) { blank.sign() } else { 0 };
        bits.refined(blank.with(left.zeros & second.zeros & sign, 0))
    };
    let shared_sign_bits = || left.sign_bits().min(right.sign_bits());
    match function.opcode(inst) {
        Add => keeps_sign(left.add(right, 0), right),
        Sub if flags.contains(Flags::NUW) => left.add(right.not(), 1).refined(blank.at_most(left.max())),
        Sub => left.add(right.not(), 1),
        Mul => keeps_sign(left.mul(right), right),
        Shl => keeps_sign(left.shl(right), left),
        LShr => left.lshr(right),
        AShr => left.ashr(right),
        And => blank.with(left.zeros | right.zeros, left.ones & right.ones).with_sign_bits(shared_sign_bits()),
        Or => blank.with(left.zeros & right.zeros, left.ones | right.ones).with_sign_bits(shared_sign_bits()),
        Xor => {
            let ones = left.zeros & right.ones | left.ones & right.zeros;
            blank.with(left.zeros & right.zeros | left.ones & right.ones, ones).with_sign_bits(shared_sign_bits())
        }
        UDiv => blank.at_most(left.max() / right.ones.max(1)),
        SDiv if left.is_non_negative() && right.is_non_negative() => blank.at_most(left.max()),
        URem => blank.at_most(left.max().min(right.max().saturating_sub(1))),
        SRem if left.is_non_negative() => blank.at_most(left.max()),
        SRem => blank.with_sign_bits(left.sign_bits().max(right.sign_bits())),
        UMin => left.either(right).refined(blank.at_most(left.max().min(right.max()))),
        SMax => left.either(right).refined(blank.with((left.zeros | right.zeros) & blank.sign(), 0)),
        SMin if left.is_non_negative() && right.is_non_negative() => blank.at_most(left.max().min(right.max())),
        SMin | UMax => left.either(right),
        USubSat => blank.at_most(left.max()),
        UMulHigh => blank.at_most(((u128::from(left.max()) * u128::from(right.max())) >> blank.width()) as u64),
        Abs if left.sign_bits() > 1 => blank.at_most(1 << (blank.width() - left.sign_bits())),
        Abs if flags.contains(Flags::EDGE_IS_POISON) => blank.with(blank.sign(), 0),
        Ctlz | Cttz if flags.contains(Flags::EDGE_IS_POISON) => blank.at_most(u64::from(blank.width()) - 1),
        Ctlz | Cttz | Ctpop => blank.at_most(blank.width().into()),
        _ => blank,
    }
}

pub(super) fn creates_poison(known: &KnownBits<'_>, function: &Function, inst: Value) -> bool {
    use Opcode::*;
    // The bounds of what may be poison are lost once it is frozen.
    let may_reach = |index: usize, limit: u32| {
        let bits = known.get(function.operand(inst, index));
        !bits.is_well_defined || bits.max() >= limit.into()
    };
    match function.opcode(inst) {
        Shl | LShr | AShr => may_reach(1, function.ty(inst).element_bits()),
        ExtractElement => may_reach(1, function.ty(function.operand(inst, 0)).lanes()),
        InsertElement => may_reach(2, function.ty(inst).lanes()),
        Shuffle => function.shuffle_mask(inst).contains(&Function::POISON_LANE),
        FpToUi | FpToSi | AddrSpaceCast => true,
        opcode => !opcode.is_pure() && opcode != Phi,
    }
}
