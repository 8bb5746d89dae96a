//! Atomic read-modify-write and compare-exchange.
//!
//! What the chip lacks, or may not use on memory of unknown kind, becomes a compare-exchange loop, on the surrounding
//! dword if the value is shorter. Private memory has one lane as its only user, so plain accesses do there.

use comber_core::{Access, AccessFlags, AddressSpace, AtomicOp, IntPredicate, Opcode, Result, Type, Value, low_bits};

use super::{Emitter, Lowering, Op, Parts};
use crate::abi::FunctionContext;
use crate::atomics;
use crate::legalize::expand::Scalar;

/// An atomic instruction, with its operands as dwords.
#[derive(Clone, Copy)]
pub(super) struct Atomic<'a> {
    ty: Type,
    access: Access,
    /// For a compare-exchange.
    expected: Option<Parts<'a>>,
    operand: Parts<'a>,
}

impl Atomic<'_> {
    /// The integer that holds its bits in memory.
    pub(super) fn cell_type(self) -> Type {
        if self.ty.bits() > 32 { Type::I64 } else { Type::I32 }
    }

    pub(super) fn is_native(self, space: AddressSpace, context: &FunctionContext<'_>) -> bool {
        match self.expected {
            Some(_) => self.ty.bits() >= 32,
            None => atomics::is_native(self.access, self.ty, space, context.target.chip, context.denormals_f32),
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn atomic_of(&mut self, inst: Value) -> Atomic<'a> {
        let (ty, access, count) = (self.source.ty(inst), self.source.access(inst), self.source.operand_count(inst));
        let expected = (count == 3).then(|| self.words(self.source.operand(inst, 1)));
        Atomic { ty, access, expected, operand: self.words(self.source.operand(inst, count - 1)) }
    }

    pub(super) fn lower_atomic(&mut self, inst: Value) -> Result<()> {
        let (ty, access) = (self.source.ty(inst), self.source.access(inst));
        let address = self.writable_address(self.source.operand(inst, 0))?;
        self.require_indivisible(ty, access)?;
        let atomic = self.atomic_of(inst);
        let context = self.context;
        let old = match self.out.ty(address).address_space() {
            AddressSpace::PRIVATE => self.out.private_atomic(atomic, address),
            // The flat instructions do 32-bit atomics on private memory, but not 64-bit ones.
            AddressSpace::FLAT if ty.bits() == 64 && !access.flags.contains(AccessFlags::NOT_PRIVATE) => {
                let is_private = self.out.points_into(address, AddressSpace::PRIVATE);
                let (is_shared, undefined) = (self.out.not(is_private), self.out.undefined(Type::I32));
                let old = self.out.only_if(is_private, &[undefined; 2], |b| {
                    let address = b.cast_address_space(address, AddressSpace::PRIVATE, false);
                    b.private_atomic(atomic, address)
                });
                self.out.only_if(is_shared, old, |b| b.shared_atomic(atomic, address, context))
            }
            _ => self.out.shared_atomic(atomic, address, context),
        };
        self.define_words(inst, old);
        Ok(())
    }
}

impl<'a> Emitter<'a> {
    fn private_atomic(&mut self, atomic: Atomic<'a>, address: Value) -> Parts<'a> {
        let access =
            Access { flags: atomic.access.flags & AccessFlags::VOLATILE, ..Access::aligned(atomic.access.align) };
        let old = self.load_words(address, atomic.ty.bytes(), access);
        let new = self.updated(atomic, old);
        self.store_words(address, new, atomic.ty.bytes(), access);
        old
    }

    fn shared_atomic(&mut self, mut atomic: Atomic<'a>, address: Value, context: &FunctionContext<'_>) -> Parts<'a> {
        let (space, cell) = (self.ty(address).address_space(), atomic.cell_type());
        let is_subtraction = atomic.expected.is_none() && atomic.access.op == AtomicOp::Sub && atomic.ty == cell;
        if is_subtraction && !atomic.is_native(space, context) {
            let operand = self.scalar_from_words(cell, atomic.operand).value();
            let negated = self.negate(operand);
            (atomic.access.op, atomic.operand) = (AtomicOp::Add, self.words_of(self.scalar(cell, negated)));
        }
        if !atomic.is_native(space, context) {
            return self.atomic_loop(atomic, address);
        }
        let ty = if atomic.ty.is_float() && atomic.access.op != AtomicOp::Exchange { atomic.ty } else { cell };
        let operand = self.scalar_from_words(cell, atomic.operand).value();
        let operand = self.bitcast(operand, ty);
        let op = |opcode| Op::new(opcode, ty).with_imm(atomic.access.to_imm());
        let old = match atomic.expected {
            Some(expected) => {
                let expected = self.scalar_from_words(ty, expected).value();
                self.append(op(Opcode::CmpXchg), &[address, expected, operand])
            }
            None => self.append(op(Opcode::AtomicRmw), &[address, operand]),
        };
        let old = self.bitcast(old, cell);
        self.words_of(self.scalar(cell, old))
    }

    fn atomic_loop(&mut self, atomic: Atomic<'a>, address: Value) -> Parts<'a> {
        let cell = atomic.cell_type();
        let (address, shift) = self.enclosing_dword(address, atomic.access.align);
        let access = Access { align: atomic.access.align.max(4), op: AtomicOp::Exchange, ..atomic.access };
        let guess = self.load(cell, address, Access::aligned(access.align));
        self.update_by_exchange(atomic, guess, shift, |b, expected, new| {
            b.append(Op::new(Opcode::CmpXchg, cell).with_imm(access.to_imm()), &[address, expected, new])
        })
    }

    /// Repeats `exchange`, of an expected cell for a new one, until it succeeds. A short value lies at bit `shift`.
    ///
    /// A stale first `guess` only costs a round, since the exchange then gives the true contents.
    pub(super) fn update_by_exchange(
        &mut self,
        atomic: Atomic<'a>,
        guess: Value,
        shift: Value,
        exchange: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Parts<'a> {
        let (cell, bits) = (atomic.cell_type(), atomic.ty.bits());
        let field = |b: &mut Self, contents: Value| match bits {
            ..32 => b.list(1, |b, _| b.lshr(contents, shift)),
            _ => b.words_of(b.scalar(cell, contents)),
        };
        let seen = self.repeat(&[guess], |b, state| {
            let old = field(b, state[0]);
            let new = b.updated(atomic, old);
            let mut new = b.scalar_from_words(cell, new).value();
            if bits < 32 {
                let change = b.xor(new, old[0]);
                let change = b.and(change, low_bits(bits));
                let change = b.shl(change, shift);
                new = b.xor(state[0], change);
            }
            let seen = exchange(b, state[0], new);
            (b.one(seen), b.icmp(IntPredicate::NE, seen, state[0]))
        });
        field(self, seen[0])
    }

    /// The address of the dword around `address`, and the bit at which that lies in it.
    fn enclosing_dword(&mut self, address: Value, align: u32) -> (Value, Value) {
        if align >= 4 {
            return (address, self.word(0));
        }
        let ty = self.ty(address);
        let integer = self.cast(Opcode::PtrToInt, address, ty.address_space().index_type());
        let (aligned, low) = (self.and(integer, !3), self.low(integer));
        let byte = self.and(low, 3);
        (self.cast(Opcode::IntToPtr, aligned, ty), self.shl(byte, 3))
    }

    /// The dwords that the atomic leaves where it finds `old`.
    fn updated(&mut self, atomic: Atomic<'a>, old: Parts<'a>) -> Parts<'a> {
        if let Some(expected) = atomic.expected {
            let [found, expected] =
                [old, expected].map(|words| self.scalar_from_words(Type::int(atomic.ty.bits()), words));
            let matches = self.compare(IntPredicate::EQ, found, expected);
            return self.pick_parts(matches, atomic.operand, old);
        }
        let lanes = self.concatenate(atomic.ty.lanes() as usize, |b, lane| {
            let [old, operand] = [old, atomic.operand].map(|words| b.unpack_lane(atomic.ty.element(), words, lane));
            b.atomic_result(atomic.access.op, old, operand).parts
        });
        self.pack_lanes(atomic.ty, lanes)
    }

    fn atomic_result(&mut self, op: AtomicOp, old: Scalar<'a>, operand: Scalar<'a>) -> Scalar<'a> {
        let opcode = match op {
            AtomicOp::Exchange => return operand,
            AtomicOp::Add => Opcode::Add,
            AtomicOp::Sub => Opcode::Sub,
            AtomicOp::And => Opcode::And,
            AtomicOp::Or => Opcode::Or,
            AtomicOp::Xor => Opcode::Xor,
            AtomicOp::Max => Opcode::SMax,
            AtomicOp::Min => Opcode::SMin,
            AtomicOp::UMax => Opcode::UMax,
            AtomicOp::UMin => Opcode::UMin,
            AtomicOp::FAdd => Opcode::FAdd,
            AtomicOp::FSub => Opcode::FSub,
            AtomicOp::FMax => Opcode::MaxNum,
            AtomicOp::FMin => Opcode::MinNum,
            AtomicOp::FMaximum => Opcode::Maximum,
            AtomicOp::FMinimum => Opcode::Minimum,
            AtomicOp::SubSaturating => Opcode::USubSat,
            AtomicOp::Nand => {
                let both = self.combine(Opcode::And, old, operand);
                return self.combine_with(Opcode::Xor, both, -1);
            }
            AtomicOp::IncrementWrap => {
                let (wraps, zero) = (self.compare(IntPredicate::UGE, old, operand), self.number(old.ty, 0));
                let next = self.combine_with(Opcode::Add, old, 1);
                return self.pick(wraps, zero, next);
            }
            AtomicOp::DecrementWrap => {
                // Zero wraps to the greatest number, which the operand then caps like any other that is too great.
                let previous = self.combine_with(Opcode::Add, old, -1);
                return self.combine(Opcode::UMin, previous, operand);
            }
            AtomicOp::SubIfAbove => {
                let (fits, difference) =
                    (self.compare(IntPredicate::UGE, old, operand), self.combine(Opcode::Sub, old, operand));
                return self.pick(fits, difference, old);
            }
        };
        self.combine(opcode, old, operand)
    }
}
