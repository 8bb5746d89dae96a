//! Float arithmetic and conversions: source modifiers, fused multiply-adds and the correctly rounded division.

use comber_core::{DenormalMode, Flags, Opcode, Type, Value};

use super::value::{Part, Val};
use super::{Selector, patterns};
use crate::codegen::mir::Constraints;
use crate::codegen::uniformity::Class;
use crate::isa::{MachineInst, Op, Operand, OperandType};

/// `s_denorm_mode`'s two bits for keeping denormals; those for half and double precision are above these.
const KEEP_DENORMALS: i32 = 3;
/// `hwreg(HW_REG_MODE, 4, 2)`, where GCN has those two bits.
const F32_DENORMAL_MODE: i32 = 1 | 4 << 6 | 1 << 11;

/// A float and the sign changes around it.
#[derive(Clone, Copy)]
pub struct Signed {
    pub value: Value,
    pub neg: bool,
    abs: bool,
}

impl Signed {
    const fn plain(value: Value) -> Self {
        Self { value, neg: false, abs: false }
    }

    fn negated_if(self, condition: bool) -> Self {
        Self { neg: self.neg != condition, ..self }
    }
}

impl Selector<'_, '_> {
    #[inline(always)]
    fn signed(&self, value: Value) -> Signed {
        let plain = Signed::plain(value);
        if matches!(self.function.opcode(value), Opcode::FNeg | Opcode::FAbs) { self.strip_signs(plain) } else { plain }
    }

    #[inline(never)]
    fn strip_signs(&self, mut it: Signed) -> Signed {
        loop {
            if let Some([inner]) = self.look_into(it.value, Opcode::FNeg) {
                (it.value, it.neg) = (inner, it.neg == it.abs);
            } else if let Some([inner]) = self.look_into(it.value, Opcode::FAbs) {
                (it.value, it.abs) = (inner, true);
            } else {
                return it;
            }
        }
    }

    #[inline]
    fn with_signs(&self, it: Signed) -> Val {
        Val { neg: it.neg, abs: it.abs, ..self.val(it.value) }
    }

    /// A scalar float, with any `fneg` and `fabs` around it as source modifiers.
    pub(super) fn float(&self, value: Value) -> Val {
        self.with_signs(self.signed(value))
    }

    pub(super) fn float_arithmetic(&mut self, inst: Value) -> Option<Val> {
        let function = self.function;
        let (opcode, ty) = (function.opcode(inst), function.ty(inst));
        let mut operands = [Signed::plain(Value::NONE); 3];
        for (signed, operand) in operands.iter_mut().zip(function.operands(inst)) {
            *signed = self.signed(operand);
        }
        let [first, second, _] = operands;
        Some(match opcode {
            Opcode::FNeg | Opcode::FAbs => self.change_sign(self.float(inst), ty),
            Opcode::CopySign => self.copy_sign(inst),
            Opcode::FDiv => self.divide(self.with_signs(first), self.with_signs(second), ty),
            Opcode::FAdd | Opcode::FSub => self.sum(inst, [first, second.negated_if(opcode == Opcode::FSub)])?,
            Opcode::Fma | Opcode::FMulAdd => self.multiply_add_floats(operands, ty, opcode == Opcode::Fma)?,
            Opcode::FMul if self.saves_a_conversion(&[first, second], ty) => {
                self.mixed_precision([Some(first), Some(second), None], Op::v_fma_mix_f32)
            }
            Opcode::Canonicalize => self.float_operation(patterns::float(Opcode::MaxNum, ty)?, &[first; 2]),
            Opcode::Ldexp => {
                let (op, value) = (patterns::float(opcode, ty)?, self.with_signs(first));
                let mut exponent = self.val(function.operand(inst, 1));
                if ty == Type::F16 {
                    exponent = self.vector(
                        Op::v_med3_i32,
                        &[exponent, (i32::from(i16::MIN) as u32).into(), (i16::MAX as u32).into()],
                    );
                }
                self.vector(op, &[value, exponent])
            }
            Opcode::MinNum | Opcode::MaxNum if ty == Type::F32 => self.extremum(inst),
            _ => self.float_operation(patterns::float(opcode, ty)?, &operands[..function.operand_count(inst)]),
        })
    }

    fn float_operation(&mut self, op: Op, operands: &[Signed]) -> Val {
        match op.info().dst[0] {
            OperandType::PackedF16 => return self.packed_halves(op, operands),
            OperandType::PackedF32 => return self.float_pair_operation(op, operands),
            _ => {}
        }
        let mut sources = [Val::UNDEFINED; 3];
        sources.iter_mut().zip(operands).for_each(|(source, &operand)| *source = self.with_signs(operand));
        self.vector(op, &sources[..operands.len()])
    }

    fn sum(&mut self, inst: Value, terms: [Signed; 2]) -> Option<Val> {
        let function = self.function;
        let ty = function.ty(inst);
        let contracts = |value| function.flags(value).contains(Flags::CONTRACT);
        let is_product = |term: &Signed| {
            function.opcode(term.value) == Opcode::FMul
                && contracts(term.value)
                && !term.abs
                && function.block_of(term.value) == self.block
        };
        let products = (0..2).filter(|&side| contracts(inst) && is_product(&terms[side]));
        if let Some(side) = products.min_by_key(|&side| self.use_counts[terms[side].value.index()]) {
            let [left, right] = function.args(terms[side].value).map(|factor| self.signed(factor));
            return self.multiply_add_floats([left.negated_if(terms[side].neg), right, terms[1 - side]], ty, false);
        }
        if self.saves_a_conversion(&terms, ty) {
            return Some(self.mixed_precision([Some(terms[0]), None, Some(terms[1])], Op::v_fma_mix_f32));
        }
        Some(match patterns::float(Opcode::FSub, ty) {
            Some(subtract) if terms[1].neg => self.float_operation(subtract, &[terms[0], terms[1].negated_if(true)]),
            Some(subtract) if terms[0].neg => self.float_operation(subtract, &[terms[1], terms[0].negated_if(true)]),
            _ => self.float_operation(patterns::float(Opcode::FAdd, ty)?, &terms),
        })
    }

    fn multiply_add_floats(&mut self, operands: [Signed; 3], ty: Type, must_fuse: bool) -> Option<Val> {
        let has_half = ty == Type::F32 && operands.iter().any(|&it| self.extended_half(it).is_some());
        Some(match has_half.then(|| self.mixed_multiply_add(must_fuse)).flatten() {
            Some(op) => self.mixed_precision(operands.map(Some), op),
            None => self.float_operation(patterns::float(Opcode::Fma, ty)?, &operands),
        })
    }

    fn mixed_multiply_add(&self, must_fuse: bool) -> Option<Op> {
        // The first chips round the product, and have no float denormals in this instruction.
        let may_round_twice = !must_fuse && self.context.denormals_f32 == DenormalMode::Flush;
        let unfused = (may_round_twice && self.has(Op::v_mad_mix_f32)).then_some(Op::v_mad_mix_f32);
        self.has(Op::v_fma_mix_f32).then_some(Op::v_fma_mix_f32).or(unfused)
    }

    #[inline(always)]
    fn extended_half(&self, float: Signed) -> Option<Signed> {
        let [half] = self.look_into(float.value, Opcode::FpExt)?;
        self.val(half).constant().is_none().then(|| self.strip_signs(Signed { value: half, ..float }))
    }

    /// Whether a sum or product is better done as a mixed-precision multiply-add.
    #[inline]
    fn saves_a_conversion(&self, operands: &[Signed; 2], ty: Type) -> bool {
        let is_saved = |&it: &Signed| self.extended_half(it).is_some() && self.use_counts[it.value.index()] == 1;
        ty == Type::F32 && operands.iter().any(is_saved) && self.has(Op::v_fma_mix_f32)
    }

    /// Converts for free the operands that are extended from `half`. A missing factor or addend changes nothing.
    fn mixed_precision(&mut self, operands: [Option<Signed>; 3], op: Op) -> Val {
        let (mut op_sel, mut op_sel_hi) = (0, 0);
        let sources: [Val; 3] = std::array::from_fn(|index| {
            let Some(operand) = operands[index] else {
                return if index < 2 { 1f32.to_bits().into() } else { Val::from(0).negated() };
            };
            let Some(half) = self.extended_half(operand) else { return self.without_literal(self.with_signs(operand)) };
            let (register, is_high) = self.half_register(half.value);
            (op_sel, op_sel_hi) = (op_sel | u8::from(is_high) << index, op_sel_hi | 1 << index);
            Val { neg: half.neg, abs: half.abs, ..register }
        });
        let result = self.vector(op, &sources);
        let machine = &mut self.last().machine;
        (machine.modifiers.op_sel, machine.modifiers.op_sel_hi) = (op_sel, op_sel_hi);
        *machine = machine.with_half_constants().unwrap_or(*machine);
        result
    }

    /// A mixed-precision instruction takes only the constants that halves hold too.
    fn without_literal(&mut self, float: Val) -> Val {
        match float.constant().map(|bits| Operand::inline_constant(bits.into(), OperandType::F32)) {
            Some(inline) if !inline.is_some_and(Operand::is_exact_float) => {
                Val { parts: [Part::Reg(self.in_scalar(float.parts[0])), Part::Undefined], ..float }
            }
            _ => float,
        }
    }

    fn extremum(&mut self, inst: Value) -> Val {
        let opcode = self.function.opcode(inst);
        let [of_two, of_three] =
            if opcode == Opcode::MinNum { [Op::v_min_f32, Op::v_min3_f32] } else { [Op::v_max_f32, Op::v_max3_f32] };
        let [left, right] = self.function.args(inst);
        for (inner, other) in [(left, right), (right, left)] {
            let is_chained = |operands: &[Value; 2]| operands.iter().any(|&it| self.absorb::<2>(it, opcode).is_some());
            let inner_is_plain = |operands: &[Value; 2]| !is_chained(operands) || !self.has_fused(inner);
            if let Some([first, second]) = self.absorb(inner, opcode).filter(inner_is_plain) {
                return self.vector(of_three, &[first, second, other].map(|source| self.float(source)));
            }
        }
        self.vector(of_two, &[self.float(left), self.float(right)])
    }

    /// Applies source modifiers by integer arithmetic, which leaves NaNs and denormals as they are.
    fn change_sign(&mut self, value: Val, ty: Type) -> Val {
        if ty.is_vector() && ty.element() == Type::F32 {
            let [low, high] = value.parts.map(|part| Val { parts: [part, Part::Undefined], ..value });
            return Val::pair(self.change_sign(low, Type::F32), self.change_sign(high, Type::F32));
        }
        let sign: u32 = match (ty.element_bits(), ty.is_vector()) {
            (16, true) => 0x8000_8000,
            (16, false) => 0x8000,
            _ => 1 << 31,
        };
        let word = if ty.bits() == 64 { value.high() } else { value.low() };
        let changed = match (value.neg, value.abs) {
            (true, true) => self.binary(Opcode::Or, word, sign.into()),
            (true, false) => self.binary(Opcode::Xor, word, sign.into()),
            (false, true) => self.binary(Opcode::And, word, (!sign).into()),
            (false, false) => word,
        };
        if ty.bits() == 64 { Val::pair(value, changed) } else { changed }
    }

    fn copy_sign(&mut self, inst: Value) -> Val {
        let [magnitude, sign] = self.function.args(inst);
        let (magnitude, sign) = (self.val(self.signed(magnitude).value), self.val(sign));
        match self.function.ty(inst).bits() {
            16 => self.vector(Op::v_bfi_b32, &[0x7fff.into(), magnitude, sign]),
            32 => self.vector(Op::v_bfi_b32, &[(u32::MAX >> 1).into(), magnitude, sign]),
            _ => Val::pair(
                magnitude,
                self.vector(Op::v_bfi_b32, &[(u32::MAX >> 1).into(), magnitude.high(), sign.high()]),
            ),
        }
    }

    /// Scales the operands into range, refines the reciprocal and the quotient by Newton's method, and scales back.
    fn divide(&mut self, dividend: Val, divisor: Val, ty: Type) -> Val {
        let is_double = ty == Type::F64;
        let ([scale, rcp, fma, mul, fixup], one) = match is_double {
            true => (
                [Op::v_div_scale_f64, Op::v_rcp_f64, Op::v_fma_f64, Op::v_mul_f64, Op::v_div_fixup_f64],
                Val::wide_constant(1f64.to_bits()),
            ),
            false => (
                [Op::v_div_scale_f32, Op::v_rcp_f32, Op::v_fma_f32, Op::v_mul_f32, Op::v_div_fixup_f32],
                1f32.to_bits().into(),
            ),
        };
        let [top, bottom] = [dividend, divisor].map(|operand| self.without_abs(operand, ty));
        let denominator = self.vector(scale, &[bottom, bottom, top]);
        let mut reciprocal = self.vector(rcp, &[denominator]);
        let [numerator, was_scaled] = self.vector_with_carry(scale, &[top, bottom, top]);
        let flushes = !is_double && self.context.denormals_f32 == DenormalMode::Flush;
        if flushes {
            self.set_f32_denormals(KEEP_DENORMALS);
        }
        for _ in 0..if is_double { 2 } else { 1 } {
            let error = self.vector(fma, &[denominator.negated(), reciprocal, one]);
            reciprocal = self.vector(fma, &[error, reciprocal, reciprocal]);
        }
        let mut quotient = self.vector(mul, &[numerator, reciprocal]);
        let mut remainder = self.vector(fma, &[denominator.negated(), quotient, numerator]);
        if !is_double {
            quotient = self.vector(fma, &[remainder, reciprocal, quotient]);
            remainder = self.vector(fma, &[denominator.negated(), quotient, numerator]);
        }
        if flushes {
            self.glue_back_to(|inst| matches!(inst.machine.op, Op::s_denorm_mode | Op::s_setreg_imm32_b32));
            self.set_f32_denormals(0);
            self.last().constraints |= Constraints::GLUED;
        }
        let scaled_back = self.div_fmas([remainder, reciprocal, quotient], was_scaled, ty);
        self.vector(fixup, &[scaled_back, divisor, dividend])
    }

    /// An instruction with a second result has no room for `abs`.
    pub(super) fn without_abs(&mut self, operand: Val, ty: Type) -> Val {
        if operand.abs { self.change_sign(operand, ty) } else { operand }
    }

    fn set_f32_denormals(&mut self, mode: i32) {
        let others = if self.context.denormals_f16_f64 == DenormalMode::Flush { 0 } else { KEEP_DENORMALS };
        let machine = if Op::s_denorm_mode.exists_on(self.target.chip) {
            MachineInst::new(Op::s_denorm_mode, &[], &[]).with_imm(mode | others << 2)
        } else {
            let set = MachineInst::new(Op::s_setreg_imm32_b32, &[], &[Operand::LITERAL]).with_imm(F32_DENORMAL_MODE);
            MachineInst { literal: mode as u32, ..set }
        };
        self.emit(machine, &[]);
    }

    pub(super) fn div_fmas(&mut self, sources: [Val; 3], was_scaled: Val, ty: Type) -> Val {
        for index in 0..self.dwords(Type::I1) {
            let vcc = Part::Fixed(Operand::VCC.offset(index as u16));
            self.scalar_into(vcc.into(), Op::s_mov_b32, &[was_scaled.parts[index].into()]);
        }
        let result = self.vector(if ty == Type::F64 { Op::v_div_fmas_f64 } else { Op::v_div_fmas_f32 }, &sources);
        self.glue_back_to(|inst| inst.machine.dst[0] == Operand::VCC);
        self.last().constraints -= Constraints::GLUED;
        result
    }

    pub(super) fn convert(&mut self, inst: Value) -> Option<Val> {
        let (opcode, [source]) = (self.function.opcode(inst), self.function.args(inst));
        let op = patterns::conversion(opcode, self.function.ty(source), self.function.ty(inst))?;
        let result = match op {
            Op::v_cvt_f32_u32 | Op::v_cvt_f32_i32 => {
                self.byte_to_float(source).unwrap_or_else(|| self.vector(op, &[self.val(source)]))
            }
            _ => self.vector(op, &[self.float(source)]),
        };
        Some(if self.uniformity.class(inst) == Class::Scalar {
            Part::Reg(self.in_scalar(result.parts[0])).into()
        } else {
            result
        })
    }

    fn byte_to_float(&mut self, value: Value) -> Option<Val> {
        const BY_BYTE: [Op; 4] =
            [Op::v_cvt_f32_ubyte0, Op::v_cvt_f32_ubyte1, Op::v_cvt_f32_ubyte2, Op::v_cvt_f32_ubyte3];
        let masked = self.look_into(value, Opcode::And).filter(|&[_, mask]| self.function.constant(mask) == Some(0xff));
        let low_byte =
            masked.map(|[bits, _]| bits).or((self.known.get(value).leading_zeros() >= 24).then_some(value))?;
        let shifted = self
            .look_into(low_byte, Opcode::LShr)
            .and_then(|[whole, amount]| Some((whole, self.function.constant(amount)?)));
        let (whole, shift) = shifted.filter(|&(_, shift)| shift % 8 == 0 && shift < 32).unwrap_or((low_byte, 0));
        Some(self.vector(BY_BYTE[shift as usize / 8], &[self.val(whole)]))
    }
}
