//! Arithmetic, compares, selects and casts: copied when legal, done on whole dwords when the lanes are packed and the
//! machine allows, and otherwise expanded lane by lane.

use comber_core::{AddressSpace, Flags, GlobalId, Linkage, Opcode, Result, Type, Value};

use super::buffer_pointers::is_buffer_pointer;
use super::{Emitter, Lowering, Op};
use crate::legalize::expand::Scalar;

/// How many offsets are looked through for the object that a pointer is into.
const OBJECT_DEPTH: usize = 8;

/// The operations that most code consists of. Their operands and result are single parts, at their own width.
#[inline]
pub(super) fn is_common(op: Op) -> bool {
    use Opcode::*;
    match op.ty {
        Type::I32 => matches!(
            op.opcode,
            Add | Sub
                | Mul
                | Shl
                | LShr
                | AShr
                | And
                | Or
                | Xor
                | SMin
                | SMax
                | UMin
                | UMax
                | FunnelShl
                | FunnelShr
                | Select
        ),
        Type::F32 | Type::F64 => {
            matches!(op.opcode, FAdd | FSub | FMul | FNeg | FAbs | CopySign | MinNum | MaxNum | Fma | FMulAdd | Select)
        }
        _ => false,
    }
}

impl<'a> Lowering<'a> {
    /// One lane of an operation that [`is_common`] on its elements.
    #[inline(always)]
    pub(super) fn copy_lane(&mut self, inst: Value, op: Op, lane: usize) -> Value {
        let (mut operands, mut count) = ([Value::NONE; 3], 0);
        for operand in self.source.operands(inst) {
            // A scalar condition serves every lane.
            let parts = self.parts(operand);
            operands[count] = parts[if lane < parts.len() { lane } else { 0 }];
            count += 1;
        }
        match op.opcode {
            Opcode::FunnelShl => self.out.funnel_left(operands[0], operands[1], operands[2]),
            _ => self.out.emit(op, &operands[..count]),
        }
    }

    pub(super) fn expand_operation(&mut self, inst: Value) {
        let op = self.op(inst);
        if op.ty.is_aggregate() {
            return self.select_whole(inst);
        }
        if op.ty.is_vector() && self.lower_packed(inst, op) {
            return;
        }
        if self.demand.can_narrow(self.source, inst) {
            return self.lower_low_half(inst, op);
        }
        if op.opcode == Opcode::FDiv && self.lower_reciprocal_root(inst, op) {
            return;
        }
        let op = op.with_type(op.ty.element());
        let is_copied = op.ty.is_float() && is_common(op);
        self.define_lanes(inst, |this, lane| {
            if is_copied {
                let result = this.copy_lane(inst, op, lane);
                return this.out.scalar(op.ty, result);
            }
            let (args, count) = this.lane_operands(inst, lane);
            this.out.apply(op, &args[..count])
        });
    }

    /// That lane of each of up to three operands, and how many there are.
    #[inline]
    pub(super) fn lane_operands(&mut self, inst: Value, lane: usize) -> ([Scalar<'a>; 3], usize) {
        let mut args = [Scalar { ty: Type::VOID, parts: &[] }; 3];
        let mut count = 0;
        for operand in self.source.operands(inst) {
            let Some(arg) = args.get_mut(count) else { break };
            *arg = self.lane(operand, lane);
            count += 1;
        }
        (args, count)
    }

    pub(super) fn lower_scalar_gep(&mut self, inst: Value) {
        let (op, [base, index]) = (self.op(inst), self.source.args(inst));
        let (base, index) = (self.value(base), self.value(index));
        let address = self.out.address(base, index, op.imm, op.flags);
        self.define_one(inst, address);
    }

    fn lower_low_half(&mut self, inst: Value, op: Op) {
        let operands = self.arena.alloc_slice_fill_iter(self.source.operands(inst));
        for operand in operands.iter_mut() {
            *operand = if self.source.ty(*operand) == Type::I1 { self.value(*operand) } else { self.word(*operand) };
        }
        let low = self.out.emit(Op::new(op.opcode, Type::I32).with_flags(op.flags & Flags::DISJOINT), operands);
        let whole = self.out.extend(low, Type::I64, false);
        self.define_one(inst, whole);
    }

    pub(super) fn select_whole(&mut self, inst: Value) {
        let [condition, if_true, if_false] = self.source.args(inst).map(|operand| self.resting(operand));
        let parts = self.out.pick_parts(condition[0], if_true, if_false);
        self.define_resting(inst, parts);
    }

    /// False unless the division is by a square root and may be fused with it.
    fn lower_reciprocal_root(&mut self, inst: Value, op: Op) -> bool {
        let [dividend, root] = self.source.args(inst);
        let Some([number]) = self.source.matches(root, Opcode::Sqrt) else { return false };
        let root = Op::of(self.source, root);
        let unit = self.source.float_constant(dividend).filter(|it| it.abs() == 1.0);
        let is_fused = unit.is_some() && Emitter::may_fuse_root(op, root) || Emitter::may_multiply_by_root(op);
        if !is_fused {
            return false;
        }
        self.define_lanes(inst, |this, lane| {
            let (dividend, number) = (this.lane(dividend, lane), this.lane(number, lane));
            let inverse = this.out.reciprocal_root(number.value(), op.flags & root.flags);
            let quotient = match unit {
                Some(unit) => this.out.fmul(inverse, unit),
                None => this.out.flagged(Opcode::FMul, dividend.value(), inverse, op.flags),
            };
            this.out.scalar(number.ty, quotient)
        });
        true
    }

    pub(super) fn lower_bitcast(&mut self, inst: Value) {
        let [operand] = self.source.args(inst);
        let (from, to) = (self.source.ty(operand), self.source.ty(inst));
        if from.lanes() != to.lanes() || self.is_only_packed(operand) {
            let words = self.words(operand);
            return self.define_words(inst, words);
        }
        let ty = to.element();
        self.define_lanes(inst, |this, lane| {
            let scalar = this.lane(operand, lane);
            match scalar.bits() {
                _ if scalar.ty == ty => scalar,
                32 | 64 => Scalar { ty, parts: this.out.list(1, |b, _| b.bitcast(scalar.value(), ty)) },
                _ => this.out.apply(Op::new(Opcode::Bitcast, ty), &[scalar]),
            }
        });
    }

    pub(super) fn lower_freeze(&mut self, inst: Value) {
        let [operand] = self.source.args(inst);
        let was_packed = self.is_only_packed(operand);
        let parts = if was_packed { self.resting(operand) } else { self.parts(operand) };
        let parts = self.out.list(parts.len(), |b, index| match parts[index] {
            part if b.function.is_undefined(part) => b.bits(b.ty(part), 0),
            part => part,
        });
        if was_packed { self.define_resting(inst, parts) } else { self.define(inst, parts) }
    }

    pub(super) fn lower_address_space_cast(&mut self, inst: Value) -> Result<()> {
        let [mut operand] = self.source.args(inst);
        let ty = self.source.ty(inst).element();
        if let Some([original]) = self.source.matches(operand, Opcode::AddrSpaceCast)
            && self.source.ty(original).element() == ty
            && self.source.ty(operand).address_space() == AddressSpace::FLAT
        {
            operand = original;
        }
        if self.source.ty(operand).address_space() == AddressSpace::BUFFER_RESOURCE && is_buffer_pointer(ty) {
            self.lower_cast_to_buffer_pointer(inst, operand);
            return Ok(());
        }
        for space in [self.source.ty(operand).address_space(), ty.address_space()] {
            if space == AddressSpace::REGION || space > AddressSpace::CONSTANT_32 {
                return Err(self.unsupported(format_args!("a cast to or from address space {}", space.0)));
            }
        }
        let may_be_null = !self.is_into_object(operand);
        self.define_lanes(inst, |this, lane| {
            let pointer = this.lane(operand, lane).value();
            let pointer = this.widen_pointer(pointer);
            let pointer = this.out.cast_address_space(pointer, ty.address_space(), may_be_null);
            this.out.scalar(ty, pointer)
        });
        Ok(())
    }

    /// Whether a pointer is into a variable, and so is not null.
    fn is_into_object(&self, pointer: Value) -> bool {
        let source = self.source;
        let base = |&pointer: &Value| match source.opcode(pointer) {
            Opcode::Gep if source.flags(pointer).contains(Flags::IN_BOUNDS) => Some(source.operand(pointer, 0)),
            Opcode::AddrSpaceCast => Some(source.operand(pointer, 0)),
            _ => None,
        };
        std::iter::successors(Some(pointer), base).take(OBJECT_DEPTH).any(|pointer| {
            let is_defined = |global: GlobalId| self.context.globals[global].linkage != Linkage::ExternWeak;
            source.opcode(pointer) == Opcode::Alloca || source.global(pointer).is_some_and(is_defined)
        })
    }
}
