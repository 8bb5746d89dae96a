//! Data-parallel primitives: an instruction's first source comes from another lane.

use comber_target_amdgpu::isa::{Dpp16, Encoding, InstFlags, MachineInst};

use super::formula::Values;
use crate::Fault;
use crate::bits::{field, set_bits};
use crate::execute::unsupported;
use crate::registers::MAX_LANES;

const ROW_LANES: u32 = 16;

pub(super) struct Shuffle {
    /// The lane that each lane reads, unless a shift has run off the end.
    sources: [Option<u8>; MAX_LANES],
    /// The lanes that the row and bank masks let through.
    writable: u64,
    fetch_inactive: bool,
    /// A lane with nothing to read gets zero, rather than being left unwritten.
    reads_zero: bool,
}

impl Shuffle {
    pub fn prepare(inst: &MachineInst) -> Result<Option<Self>, Fault> {
        let fetch_inactive = inst.flags.contains(InstFlags::FETCH_INACTIVE);
        match inst.encoding {
            Encoding::Dpp8 | Encoding::Vop3Dpp8 => {
                let source =
                    |lane: usize| Some(lane as u8 & !7 | field(inst.imm as u32, 3 * (lane as u32 & 7), 3) as u8);
                Ok(Some(Self {
                    sources: std::array::from_fn(source),
                    writable: u64::MAX,
                    fetch_inactive,
                    reads_zero: true,
                }))
            }
            Encoding::Dpp16 | Encoding::Vop3Dpp16 => {
                let dpp = Dpp16::from_imm(inst.imm);
                let mut shuffle =
                    Self { sources: [None; MAX_LANES], writable: 0, fetch_inactive, reads_zero: dpp.bound_ctrl };
                for (lane, source) in (0..).zip(&mut shuffle.sources) {
                    let (row, column) = (lane / ROW_LANES, lane % ROW_LANES);
                    *source = source_lane(dpp.control.into(), lane)?.map(|lane| lane as u8);
                    shuffle.writable |= u64::from(dpp.row_mask >> row & dpp.bank_mask >> (column / 4) & 1) << lane;
                }
                Ok(Some(shuffle))
            }
            _ => Ok(None),
        }
    }

    /// Rearranges `values`, and gives the lanes that are to be written.
    pub fn apply(&self, values: &mut Values, exec: u64) -> u64 {
        let original = *values;
        let mut enabled = exec & self.writable;
        for lane in set_bits(enabled) {
            match self.sources[lane].filter(|source| self.fetch_inactive || exec >> source & 1 != 0) {
                Some(source) => values[lane] = original[usize::from(source)],
                None if self.reads_zero => values[lane] = 0,
                None => enabled &= !(1 << lane),
            }
        }
        enabled
    }
}

/// Only GCN has the controls that reach beyond a row.
fn source_lane(control: u32, lane: u32) -> Result<Option<u32>, Fault> {
    const LANES: u32 = MAX_LANES as u32;
    let row_start = lane - lane % ROW_LANES;
    Ok(match control {
        // wave_shl, wave_rol, wave_shr, wave_ror
        0x130 => Some(lane + 1).filter(|&source| source < LANES),
        0x134 => Some((lane + 1) % LANES),
        0x138 => lane.checked_sub(1),
        0x13c => Some(lane.wrapping_sub(1) % LANES),
        // row_bcast:15, row_bcast:31
        0x142 => row_start.checked_sub(1),
        0x143 => (lane - lane % (LANES / 2)).checked_sub(1),
        _ => Some(source_column(control, lane % ROW_LANES)?)
            .filter(|&column| column < ROW_LANES)
            .map(|it| row_start + it),
    })
}

/// The result is beyond the row where a shift runs off its end.
fn source_column(control: u32, column: u32) -> Result<u32, Fault> {
    let amount = control % ROW_LANES;
    Ok(match control {
        // quad_perm
        0x000..=0x0ff => column & !3 | field(control, 2 * (column & 3), 2),
        // row_shl, row_shr, row_ror
        0x101..=0x10f => column + amount,
        0x111..=0x11f => column.wrapping_sub(amount),
        0x121..=0x12f => column.wrapping_sub(amount) % ROW_LANES,
        // row_mirror, row_half_mirror
        0x140 => column ^ 15,
        0x141 => column ^ 7,
        // row_share, which CDNA calls row_newbcast, and row_xmask
        0x150..=0x15f => amount,
        0x160..=0x16f => column ^ amount,
        _ => return Err(unsupported(format_args!("DPP control {control:#x}"))),
    })
}
