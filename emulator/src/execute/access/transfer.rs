//! Moves each lane's bytes between its registers and memory.

use comber_target_amdgpu::isa::{Op, OpFlags, Operand};
use comber_target_amdgpu::target::WaveSize;

use super::Part;
use super::addressing::Targets;
use super::atomic::Atomic;
use crate::bits::{set_bits, sign_extend};
use crate::execute::unsupported;
use crate::memory::AddressSpace;
use crate::registers::Registers;
use crate::{Fault, FaultKind};

/// The widest access, as its dwords.
type Value = [[u8; 4]; 4];

/// Which part of a register a narrow value uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Whole,
    LowHalf,
    HighHalf,
}

#[derive(Clone, Copy)]
pub(super) enum Transfer {
    /// `kept` has the bits of the register that a 16-bit load may leave alone.
    Load {
        signed: bool,
        placement: Placement,
        kept: u32,
    },
    Store {
        placement: Placement,
    },
    Atomic(Atomic),
}

impl Transfer {
    /// What the instruction does, and to how many bytes at each address.
    pub fn of(op: Op, wave: WaveSize, clears_other_half: bool) -> Result<(Self, usize), Fault> {
        let info = op.info();
        let has = |words: &[&str]| op.name().split('_').any(|word| words.contains(&word));
        let dwords = match info.dst[0].dwords(wave) {
            0 => info.src[1].dwords(wave),
            dwords if info.flags.contains(OpFlags::TWO_OFFSETS) => dwords / 2,
            dwords => dwords,
        };
        let bytes = if has(&["pk"]) {
            4
        } else if has(&["byte", "ubyte", "sbyte", "b8", "u8", "i8"]) {
            1
        } else if has(&["short", "ushort", "sshort", "b16", "u16", "i16"]) {
            2
        } else {
            4 * dwords as usize
        };
        let placement = match (has(&["d16"]), has(&["hi"])) {
            (false, _) => Placement::Whole,
            (true, false) => Placement::LowHalf,
            (true, true) => Placement::HighHalf,
        };
        let transfer = if info.flags.contains(OpFlags::ATOMIC) {
            Self::Atomic(Atomic::of(op).ok_or_else(|| unsupported("this atomic"))?)
        } else if info.flags.contains(OpFlags::LOAD) {
            Self::Load {
                signed: has(&["sbyte", "sshort", "i8", "i16"]),
                placement,
                kept: if clears_other_half { 0 } else { u32::MAX },
            }
        } else {
            Self::Store { placement }
        };
        Ok((transfer, bytes))
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Load { .. })
    }

    pub fn run(
        self,
        part: &Part,
        targets: &Targets,
        registers: &mut Registers,
        space: &mut AddressSpace,
    ) -> Result<(), Fault> {
        let dwords = targets.bytes.div_ceil(4);
        match self {
            Self::Load { signed, placement, kept } => set_bits(targets.active).try_for_each(|lane| {
                let mut value = read(targets, lane, space)?.map(u32::from_le_bytes);
                if signed {
                    value[0] = sign_extend(value[0].into(), 8 * targets.bytes as u32) as u32;
                }
                deliver(registers, part.result, lane, &value[..dwords], placement, kept);
                Ok(())
            }),
            Self::Store { placement } => set_bits(targets.active).try_for_each(|lane| {
                let shift = if placement == Placement::HighHalf { 16 } else { 0 };
                let mut value = Value::default();
                for (index, dword) in value[..dwords].iter_mut().enumerate() {
                    *dword = (registers.row(part.data.offset(index as u16))[lane] >> shift).to_le_bytes();
                }
                write(targets, lane, value.as_flattened(), space)
            }),
            Self::Atomic(atomic) => modify(atomic, part, targets, registers, space),
        }
    }
}

/// Bytes that fail a buffer's bounds check read as zero.
#[inline]
pub(super) fn read(targets: &Targets, lane: usize, space: &AddressSpace) -> Result<Value, Fault> {
    let mut value = Value::default();
    targets.for_each_run(lane, |address, run| space.read(address, &mut value.as_flattened_mut()[run]))?;
    Ok(value)
}

#[inline]
pub(super) fn write(targets: &Targets, lane: usize, value: &[u8], space: &mut AddressSpace) -> Result<(), Fault> {
    targets.for_each_run(lane, |address, run| space.write(address, &value[run]))
}

#[inline]
fn deliver(registers: &mut Registers, result: Operand, lane: usize, value: &[u32], placement: Placement, kept: u32) {
    for (index, &dword) in value.iter().enumerate() {
        let register = &mut registers.row_mut(result.offset(index as u16))[lane];
        *register = match placement {
            Placement::Whole => dword,
            Placement::LowHalf => *register & kept & 0xffff_0000 | dword & 0xffff,
            Placement::HighHalf => *register & kept & 0xffff | dword << 16,
        };
    }
}

/// Lanes take their turns from the lowest up.
fn modify(
    atomic: Atomic,
    part: &Part,
    targets: &Targets,
    registers: &mut Registers,
    space: &mut AddressSpace,
) -> Result<(), Fault> {
    let dwords = targets.bytes / 4;
    let mut first_value = None;
    for lane in set_bits(targets.active) {
        if !targets.address(lane).is_multiple_of(targets.bytes as u64) {
            let message = format!("lane {lane}: an atomic at {:#x} is not naturally aligned", targets.address(lane));
            return Err(Fault::new(FaultKind::BadAccess, message));
        }
        let value = read(targets, lane, space)?.map(u32::from_le_bytes);
        let [data, extra] = [part.data, part.extra].map(|register| registers.lane(register, dwords as u32, lane));
        let new = atomic.apply(u64::from(value[0]) | u64::from(value[1]) << 32, data, extra, 32 * dwords as u32);
        write(targets, lane, &new.to_le_bytes(), space)?;
        if part.result != Operand::NONE {
            let value = if atomic.counts_lanes() { *first_value.get_or_insert(value) } else { value };
            deliver(registers, part.result, lane, &value[..dwords], Placement::Whole, 0);
        }
    }
    Ok(())
}
