//! Moves between lanes, and moves whose register is chosen at run time.

use comber_target_amdgpu::isa::{MachineInst, Op, OpFlags, Operand};

use super::scalar_source::ScalarSource;
use super::{Wave, unsupported};
use crate::bits::{field, set_bits};
use crate::check::Counter;
use crate::program::{Instruction, Unit};
use crate::registers::{MAX_LANES, Registers, Row, vgpr_index};
use crate::{Fault, FaultKind};

/// A swizzle stays within each half of a wave64.
const HALF_LANES: usize = 32;
const ROW_LANES: usize = 16;

pub(super) fn handles(op: Op) -> bool {
    op.info().flags.contains(OpFlags::CROSS_LANE)
        || matches!(op, Op::v_movreld_b32 | Op::v_movrels_b32 | Op::v_movrelsd_b32)
}

pub(super) fn execute(
    wave: &mut Wave,
    Instruction { inst, footprint, .. }: &Instruction,
    permute_lanes: usize,
) -> Result<(), Fault> {
    let registers = &mut wave.registers;
    let (exec, last_lane) = (registers.exec(), registers.lanes() - 1);
    let reach = permute_lanes.min(registers.lanes());
    let first = source_row(registers, inst, 0)?;
    match inst.op {
        Op::v_readfirstlane_b32 => {
            registers.set_scalar(inst.dst[0], 1, first[set_bits(exec).next().unwrap_or(0)].into())
        }
        Op::v_readlane_b32 => {
            let lane = ScalarSource::read_now(inst, 1, registers)? as usize & last_lane;
            registers.set_scalar(inst.dst[0], 1, first[lane].into());
        }
        Op::v_writelane_b32 => {
            let lane = ScalarSource::read_now(inst, 1, registers)? as usize & last_lane;
            registers.row_mut(inst.dst[0])[lane] = first[0];
        }
        Op::v_permlane16_b32 | Op::v_permlane16_var_b32 => permute_rows(registers, inst, &first, 0)?,
        Op::v_permlanex16_b32 | Op::v_permlanex16_var_b32 => permute_rows(registers, inst, &first, ROW_LANES)?,
        Op::v_permlane16_swap_b32 => swap_rows(registers, inst, &first, ROW_LANES),
        Op::v_permlane32_swap_b32 => swap_rows(registers, inst, &first, HALF_LANES),
        Op::v_permlane64_b32 if last_lane < HALF_LANES => {}
        Op::v_permlane64_b32 => registers.update_row(inst.dst[0], exec, |lane, _| first[lane ^ HALF_LANES]),
        Op::ds_swizzle_b32 => gather(registers, inst, &first, |lane| {
            within(HALF_LANES, lane, swizzled_lane(inst.imm as usize & 0xffff, lane))
        }),
        Op::ds_bpermute_b32 | Op::ds_bpermute_fi_b32 => {
            let data = source_row(registers, inst, 1)?;
            gather(registers, inst, &data, |lane| within(reach, lane, addressed_lane(first[lane], inst)));
        }
        Op::ds_permute_b32 => {
            let (data, mut received) = (source_row(registers, inst, 1)?, [0; MAX_LANES]);
            set_bits(exec)
                .for_each(|lane| received[within(reach, lane, addressed_lane(first[lane], inst))] = data[lane]);
            registers.update_row(inst.dst[0], exec, |lane, _| received[lane]);
        }
        Op::v_movreld_b32 | Op::v_movrels_b32 | Op::v_movrelsd_b32 => move_relative(wave, inst, first)?,
        _ => return Err(unsupported("this instruction")),
    }
    if footprint.unit == Unit::Lds {
        wave.waits.issue(Counter::Lds, wave.clock.now());
        wave.waits.expect_results(Counter::Lds, footprint);
    }
    Ok(())
}

fn source_row(registers: &Registers, inst: &MachineInst, index: usize) -> Result<Row, Fault> {
    if inst.src[index].is_vgpr() {
        return Ok(*registers.row(inst.src[index]));
    }
    Ok([ScalarSource::read_now(inst, index, registers)? as u32; MAX_LANES])
}

/// The lane at `position` in the group of `size` that `lane` belongs to.
fn within(size: usize, lane: usize, position: usize) -> usize {
    lane - lane % size + position % size
}

fn addressed_lane(address: u32, inst: &MachineInst) -> usize {
    address.wrapping_add_signed(inst.imm) as usize / 4
}

/// Each lane reads the one that `source` names, or zero if that one is off.
fn gather(registers: &mut Registers, inst: &MachineInst, data: &Row, source: impl Fn(usize) -> usize) {
    let exec = registers.exec();
    let readable = if inst.op == Op::ds_bpermute_fi_b32 { u64::MAX } else { exec };
    registers.update_row(
        inst.dst[0],
        exec,
        |lane, _| if readable >> source(lane) & 1 != 0 { data[source(lane)] } else { 0 },
    );
}

/// Exchanges the odd groups of `size` lanes in the destination with the even ones in the source.
fn swap_rows(registers: &mut Registers, inst: &MachineInst, source: &Row, size: usize) {
    let (exec, destination) = (registers.exec(), *registers.row(inst.dst[0]));
    registers.update_row(inst.dst[0], exec, |lane, old| if lane & size != 0 { source[lane ^ size] } else { old });
    registers.update_row(inst.src[0], exec, |lane, old| if lane & size == 0 { destination[lane ^ size] } else { old });
}

fn swizzled_lane(pattern: usize, lane: usize) -> usize {
    let (lane, mask) = (lane % HALF_LANES, pattern & 31);
    match pattern {
        // And, or and xor masks.
        ..0x8000 => (lane & mask | pattern >> 5 & 31) ^ pattern >> 10,
        // Any order within four lanes.
        0x8000..0xc000 => lane & !3 | pattern >> (2 * (lane & 3)) & 3,
        // Rotation, to the right if bit 10 is set.
        0xc000..0xe000 => {
            let distance = pattern >> 5 & 31;
            let rotated = if pattern >> 10 & 1 != 0 { lane + HALF_LANES - distance } else { lane + distance };
            lane & mask | rotated & !mask
        }
        // The bit reversal of an FFT.
        0xe000.. => usize::from((lane as u8).reverse_bits() >> 3) >> mask.count_ones() | lane & mask,
    }
}

/// Each lane reads any of the 16 in the row that lies `row_flip` from its own.
fn permute_rows(registers: &mut Registers, inst: &MachineInst, data: &Row, row_flip: usize) -> Result<(), Fault> {
    // Either each lane has a selector of its own, or two scalars hold one for each column.
    let [low, high] = [source_row(registers, inst, 1)?, source_row(registers, inst, 2)?];
    let selector = |lane: usize, column: usize| match inst.src[2] {
        Operand::NONE => low[lane] as usize,
        _ => ((u64::from(high[lane]) << 32 | u64::from(low[lane])) >> (4 * column)) as usize,
    };
    let [fetch_inactive, zero_if_inactive] = [0, 1].map(|bit| field(inst.modifiers.op_sel.into(), bit, 1) != 0);
    let exec = registers.exec();
    registers.update_row(inst.dst[0], exec, |lane, old| {
        let column = lane % ROW_LANES;
        let source = ((lane - column) ^ row_flip) + selector(lane, column) % ROW_LANES;
        match (fetch_inactive || exec >> source & 1 != 0, zero_if_inactive) {
            (true, _) => data[source],
            (false, true) => 0,
            (false, false) => old,
        }
    });
    Ok(())
}

/// An index out of range reads `v0`, as on the hardware; a compiler may read such an element and not use it.
fn move_relative(wave: &mut Wave, inst: &MachineInst, mut data: Row) -> Result<(), Fault> {
    let registers = &mut wave.registers;
    let (index, count) = (registers.m0() as usize, registers.allocation.vectors as usize);
    let indexed =
        |base: Operand| (base.is_vgpr() && vgpr_index(base) + index < count).then(|| base.offset(index as u16));
    if inst.op != Op::v_movreld_b32 {
        let source = indexed(inst.src[0]).unwrap_or(Operand::vgpr(0));
        wave.waits.check_vector(vgpr_index(source), "read", None)?;
        data = *registers.row(source);
    }
    let target = if inst.op == Op::v_movrels_b32 { Some(inst.dst[0]) } else { indexed(inst.dst[0]) };
    let target = target.ok_or_else(|| {
        let message = format!("index {index} is beyond the {count} vector registers that the descriptor allocates");
        Fault::new(FaultKind::RegisterOutOfRange, message)
    })?;
    wave.waits.check_vector(vgpr_index(target), "overwritten", None)?;
    registers.update_row(target, registers.exec(), |lane, _| data[lane]);
    Ok(())
}
