//! The buffer intrinsics: accesses through a resource, which drops those that fail its bounds check.
//!
//! As LLVM documents them, the scalar offset moves the address and takes no part in the check.

use comber_core::{AtomicOp, Intrinsic, Type, low_bits};

use super::access::{Item, updated};
use super::datum::{self, Byte, Datum, Scalar, regroup};
use super::evaluate::Operation;
use super::memory::Touch;
use super::setup::Machine;
use super::unsupported;
use crate::Fault;
use crate::rules::BufferBounds;

const ADDRESS_BITS: u32 = 48;
const DWORD: usize = 4;

/// Where an access falls in its buffer.
struct Place {
    address: u64,
    /// How many bytes from there on pass the bounds check.
    room: u64,
}

pub fn is_buffer_access(intrinsic: Intrinsic) -> bool {
    intrinsic.name().contains(".buffer.") && intrinsic != Intrinsic::MakeBufferRsrc
}

impl Operation<'_> {
    pub fn make_resource(&self) -> Result<Datum, Fault> {
        if self.ty.bits() != u128::BITS {
            return Err(unsupported("buffer pointers"));
        }
        let fields = [(0, ADDRESS_BITS), (48, 16), (64, 32), (96, 32)].into_iter().enumerate();
        let bits: u128 = fields
            .map(|(index, (start, width))| u128::from(self.scalar(index).low_word() & low_bits(width)) << start)
            .sum();
        Ok(Datum::from_elem(Scalar::new(bits).depending_on(self.lane(0), u128::BITS), 1))
    }

    /// The operands end in the resource, an index if `is_indexed`, one or two offsets, and the cache policy.
    fn buffer_place(&self, machine: &mut Machine<'_>, intrinsic: Intrinsic) -> Result<Place, Fault> {
        let (is_scalar, is_indexed) = (intrinsic == Intrinsic::SBufferLoad, intrinsic.name().contains(".struct."));
        let position = if is_scalar { 0 } else { self.operands.len() - 4 - usize::from(is_indexed) };
        let dwords = regroup(self.operands[position], self.operand_type(position).element_bits(), u32::BITS, 4);
        let mut decide = |scalar| machine.decide(scalar, "a buffer address");
        let [low, high, records, flags] = [0, 1, 2, 3].map(|dword| decide(&dwords[dword]));
        let (low, high, records, flags) = (low?, high?, records?, flags?);
        let index = if is_indexed { decide(self.scalar(position + 1))? } else { 0 };
        let offset = decide(self.scalar(position + 1 + usize::from(is_indexed)))?;
        let scalar_offset = if is_scalar { 0 } else { decide(self.scalar(self.operands.len() - 2))? };

        let (base, stride) = ((high << 32 | low) & low_bits(ADDRESS_BITS), high >> 16 & low_bits(14));
        let adds_lane = flags >> 23 & 1 != 0;
        if high as u32 & machine.rules.swizzle_bits != 0 || adds_lane {
            return Err(unsupported("a swizzled buffer"));
        }
        let only_if = |passes: bool, limit: u64| if passes { limit } else { 0 };
        let limit = match (machine.rules.buffer_bounds, flags >> 28 & 3) {
            _ if is_scalar => records * stride.max(1),
            (BufferBounds::Implied, _) if stride == 0 || !is_indexed => records,
            (BufferBounds::Implied, _) | (BufferBounds::Selected, 0) => only_if(index < records, stride),
            (BufferBounds::Selected, 1) => only_if(index < records, u64::MAX),
            (BufferBounds::Selected, 2) => only_if(records != 0, u64::MAX),
            (BufferBounds::Selected, _) => records,
        };
        Ok(Place { address: base + scalar_offset + index * stride + offset, room: limit.saturating_sub(offset) })
    }
}

impl Item {
    pub fn access_buffer(
        &mut self,
        machine: &mut Machine<'_>,
        intrinsic: Intrinsic,
        operation: &Operation<'_>,
    ) -> Result<Datum, Fault> {
        let (types, writes) = (operation.types, !intrinsic.name().contains(".load"));
        let ty = if operation.ty == Type::VOID { operation.operand_type(0) } else { operation.ty };
        if intrinsic.name().ends_with(".format") || ty.is_aggregate() {
            return Err(unsupported(format_args!("`llvm.{}` on this type", intrinsic.name())));
        }
        let Place { address, room } = operation.buffer_place(machine, intrinsic)?;
        let is_atomic = intrinsic.name().contains(".atomic");
        let mut value = vec![Byte::new(0); ty.bytes() as usize];
        // A wide load or store is checked a dword at a time.
        let length = match value.len() {
            whole if whole as u64 <= room => whole,
            _ if is_atomic => 0,
            _ => room as usize / DWORD * DWORD,
        };
        let touch = Touch { by: self.accessor, writes, is_atomic };
        let memory = if length == 0 { &mut [] } else { self.bytes_at(machine, address, length as u64, touch)? };
        value[..length].copy_from_slice(memory);
        let old = datum::read(types, ty, &value);
        if writes {
            let new = if is_atomic { atomic_result(intrinsic, operation, &old)? } else { operation.operands[0].into() };
            datum::write(types, ty, &new, &mut value);
            memory.copy_from_slice(&value[..length]);
        }
        Ok(if operation.ty == Type::VOID { Datum::new() } else { old })
    }
}

/// A compare-and-swap takes the new value first, and then the expected one.
fn atomic_result(intrinsic: Intrinsic, operation: &Operation<'_>, old: &[Scalar]) -> Result<Datum, Fault> {
    let op = intrinsic.is_buffer_atomic().then(|| AtomicOp::ALL[usize::from(Intrinsic::from_imm(operation.imm).1)].0);
    let update = |(lane, old)| {
        let operands = operation.lane(lane);
        updated(operation, op, old, &[operands[usize::from(op.is_none())], operands[0]])
    };
    old.iter().enumerate().map(update).collect()
}
