//! What a work-item does with memory: addresses, loads, stores, atomics and block copies.

use comber_core::{Access, AddressSpace, AtomicOp, Flags, IntPredicate, Opcode, Ordering, Param, Type};
use dashu_int::IBig;
use smallvec::smallvec;

use super::datum::{self, Byte, Datum, Scalar};
use super::evaluate::Operation;
use super::integer::{self, fits};
use super::memory::{Accessor, LOCAL_APERTURE, PRIVATE_APERTURE, Segment, Touch, aperture, is_behind};
use super::setup::Machine;
use super::{undefined, unsupported};
use crate::{Fault, FaultKind};

/// What belongs to one work-item, beside its values.
pub struct Item {
    pub id: [u32; 3],
    pub group: [u32; 3],
    pub accessor: Accessor,
    pub private: Segment,
}

impl Item {
    fn segment<'a>(&'a mut self, machine: &'a mut Machine<'_>, address: u64) -> &'a mut Segment {
        if is_behind(PRIVATE_APERTURE, address) {
            &mut self.private
        } else if is_behind(LOCAL_APERTURE, address) {
            &mut machine.local
        } else {
            &mut machine.global
        }
    }

    /// The bytes that an operand points to.
    fn bytes<'a>(
        &'a mut self,
        machine: &'a mut Machine<'_>,
        operation: &Operation<'_>,
        (operand, size): (usize, u64),
        writes: bool,
    ) -> Result<&'a mut [Byte], Fault> {
        let (access, space) = (Access::from_imm(operation.imm), operation.operand_type(operand).address_space());
        let address = flat_address(machine, operation.scalar(operand), space)?;
        if address % u64::from(access.align) != 0 {
            return Err(Fault::new(FaultKind::BadAccess, format!("{address:#x} is not aligned to {}", access.align)));
        }
        let touch = Touch { by: self.accessor, writes, is_atomic: access.ordering != Ordering::NotAtomic };
        self.bytes_at(machine, address, size, touch)
    }

    pub fn bytes_at<'a>(
        &'a mut self,
        machine: &'a mut Machine<'_>,
        address: u64,
        size: u64,
        touch: Touch,
    ) -> Result<&'a mut [Byte], Fault> {
        self.segment(machine, address).bytes(address, size, touch.writes)?;
        if let Some(races) = &mut machine.races {
            races.record(address, size, touch)?;
        }
        self.segment(machine, address).bytes(address, size, touch.writes)
    }

    /// `Alloca`, and every opcode that has an [`Access`].
    pub fn access(&mut self, machine: &mut Machine<'_>, operation: &Operation<'_>) -> Result<Datum, Fault> {
        let Operation { types, ty, .. } = *operation;
        match operation.opcode {
            Opcode::Alloca => {
                let size = machine.decide(operation.scalar(0), "the size of an allocation")?;
                Ok(smallvec![Scalar::wrapped(self.private.allocate(size, operation.imm)?.base, ty.bits())])
            }
            Opcode::Load => {
                Ok(datum::read(types, ty, self.bytes(machine, operation, (0, types.store_size(ty)), false)?))
            }
            Opcode::Store => {
                let stored = operation.operand_type(1);
                datum::write(
                    types,
                    stored,
                    operation.operands[1],
                    self.bytes(machine, operation, (0, types.store_size(stored)), true)?,
                );
                Ok(Datum::new())
            }
            Opcode::AtomicRmw | Opcode::CmpXchg => {
                let bytes = self.bytes(machine, operation, (0, types.store_size(ty)), true)?;
                let old = datum::read(types, ty, bytes);
                let op = (operation.opcode == Opcode::AtomicRmw).then(|| Access::from_imm(operation.imm).op);
                let update = |(lane, old)| updated(operation, op, old, &operation.lane(lane)[1..]);
                datum::write(types, ty, &old.iter().enumerate().map(update).collect::<Result<Datum, _>>()?, bytes);
                Ok(old)
            }
            Opcode::Fence => Ok(Datum::new()),
            _ => self.fill_or_copy(machine, operation).map(|()| Datum::new()),
        }
    }

    fn fill_or_copy(&mut self, machine: &mut Machine<'_>, operation: &Operation<'_>) -> Result<(), Fault> {
        let size = machine.decide(operation.scalar(2), "a byte count")?;
        if size == 0 {
            return Ok(());
        }
        if operation.opcode == Opcode::MemSet {
            let mut byte = [Byte::UNSPECIFIED];
            datum::write(operation.types, Type::I8, operation.operands[1], &mut byte);
            self.bytes(machine, operation, (0, size), true)?.fill(byte[0]);
            return Ok(());
        }
        let mut address =
            |index| flat_address(machine, operation.scalar(index), operation.operand_type(index).address_space());
        if operation.opcode == Opcode::MemCopy && (1..size).contains(&address(0)?.abs_diff(address(1)?)) {
            return Err(undefined("the source and the destination overlap"));
        }
        let source = self.bytes(machine, operation, (1, size), false)?.to_vec();
        self.bytes(machine, operation, (0, size), true)?.copy_from_slice(&source);
        Ok(())
    }

    /// The callee's own copy of a `byval` argument.
    pub fn copy_to_stack(
        &mut self,
        machine: &mut Machine<'_>,
        param: &Param,
        pointer: &Scalar,
    ) -> Result<Scalar, Fault> {
        let size = machine.program.module.globals.types.size(param.pointee);
        let address = flat_address(machine, pointer, param.ty.address_space())?;
        let bytes = self.segment(machine, address).bytes(address, size, false)?.to_vec();
        let copy = self.private.allocate(size, param.align)?;
        copy.bytes = bytes;
        Ok(Scalar::wrapped(copy.base, param.ty.bits()))
    }

    pub fn offset_pointers(&mut self, machine: &mut Machine<'_>, operation: &Operation<'_>) -> Datum {
        let (flags, space) = (operation.flags, operation.ty.address_space());
        let width = space.index_type().bits();
        let offset_pointer = |(base, index): (&Scalar, &Scalar)| {
            let offset = |signed| index.number(width, signed) * IBig::from(operation.imm);
            let start = base.low_word() & comber_core::low_bits(width);
            let wraps = |flag, signed| {
                flags.contains(flag)
                    && !(fits(&offset(signed), width, signed) && fits(&(offset(signed) + start), width, false))
            };
            let result = Scalar::wrapped(offset(true) + start, width);
            let [from, to] = [start, result.low_word()].map(|address| aperture(space).unwrap_or(0) + address);
            let mut object_at = |address| self.segment(machine, address).object_at(address).map(|object| object.base);
            let escapes = flags.contains(Flags::IN_BOUNDS)
                && from != to
                && object_at(from).is_none_or(|it| Some(it) != object_at(to));
            result
                .poison_if(escapes || wraps(Flags::NSW, true) || wraps(Flags::NUW, false))
                .depending_on([base, index], width)
        };
        operation.operands[0].iter().zip(operation.operands[1]).map(offset_pointer).collect()
    }
}

fn flat_address(machine: &mut Machine<'_>, pointer: &Scalar, space: AddressSpace) -> Result<u64, Fault> {
    if space.pointer_bits() > u64::BITS {
        return Err(unsupported("buffer pointers"));
    }
    Ok(aperture(space).unwrap_or(0) + machine.decide(pointer, "an address")?)
}

/// What an atomic leaves in memory. With no `op` it is a compare-and-swap.
pub fn updated(
    operation: &Operation<'_>,
    op: Option<AtomicOp>,
    old: &Scalar,
    operands: &[&Scalar],
) -> Result<Scalar, Fault> {
    use AtomicOp::*;
    let (value, width) = (operands[0], operation.ty.element_bits());
    let with = |opcode, other: &Scalar| integer::arithmetic(opcode, Flags::empty(), width, &[old, other]);
    let float = |opcode| operation.arithmetic(operation.ty).evaluate(opcode, &[old, value]);
    let choose = |predicate, if_true: Scalar, if_false: Scalar| {
        let condition = integer::compare(predicate, Flags::empty(), width, old, value);
        if condition.is_true() { if_true } else { if_false }.depending_on([&condition], width)
    };
    let Some(op) = op else { return Ok(choose(IntPredicate::EQ, operands[1].clone(), old.clone())) };
    Ok(match op {
        Exchange => value.clone(),
        Add => with(Opcode::Add, value)?,
        Sub => with(Opcode::Sub, value)?,
        And => with(Opcode::And, value)?,
        Nand => integer::bitwise(Opcode::Xor, Flags::empty(), &with(Opcode::And, value)?, &Scalar::wrapped(-1, width)),
        Or => with(Opcode::Or, value)?,
        Xor => with(Opcode::Xor, value)?,
        Max => with(Opcode::SMax, value)?,
        Min => with(Opcode::SMin, value)?,
        UMax => with(Opcode::UMax, value)?,
        UMin => with(Opcode::UMin, value)?,
        FAdd => float(Opcode::FAdd),
        FSub => float(Opcode::FSub),
        FMax => float(Opcode::MaxNum),
        FMin => float(Opcode::MinNum),
        FMaximum => float(Opcode::Maximum),
        FMinimum => float(Opcode::Minimum),
        IncrementWrap => choose(IntPredicate::UGE, Scalar::new(0u8), with(Opcode::Add, &Scalar::new(1u8))?),
        DecrementWrap if !old.is_true() => value.clone().depending_on([old], width),
        DecrementWrap => choose(IntPredicate::UGT, value.clone(), with(Opcode::Sub, &Scalar::new(1u8))?),
        SubIfAbove => choose(IntPredicate::UGE, with(Opcode::Sub, value)?, old.clone()),
        SubSaturating => with(Opcode::USubSat, value)?,
    })
}
