//! The 64-byte kernel descriptor, which tells the command processor how to start a wave.

use std::ops::Range;

use comber_target_amdgpu::target::{Chip, Features, WaveSize};

use super::malformed;
use crate::Fault;
use crate::bits::field;
use crate::float::Mode;
use crate::registers::Allocation;
use crate::rules::{Accumulators, Rules};

const DESCRIPTOR_BYTES: usize = 64;
const ENTRY_ALIGNMENT: u64 = 256;
/// The code that loads a kernel's arguments on old firmware, and that hardware which preloads them skips.
const PRELOAD_HEADER_BYTES: u64 = 256;
const MAX_VECTOR_REGISTERS: u32 = 256;

bitflags::bitflags! {
    /// What the first scalar registers hold, in the order in which they are filled.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct UserSgprs: u32 {
        const SCRATCH_RESOURCE = 1 << 0;
        const DISPATCH_PACKET = 1 << 1;
        const QUEUE = 1 << 2;
        const KERNARG = 1 << 3;
        const DISPATCH_ID = 1 << 4;
        const FLAT_SCRATCH = 1 << 5;
        const PRIVATE_SIZE = 1 << 6;
    }
}

#[derive(Debug)]
pub(crate) struct Descriptor {
    /// Where the descriptor itself lies in the image.
    pub offset: u64,
    /// Where the first instruction lies in the image.
    pub entry: u64,
    pub lds_bytes: u32,
    pub private_bytes: u32,
    pub dynamic_stack: bool,
    pub wave: WaveSize,
    pub allocation: Allocation,
    pub mode: Mode,
    /// The waves of a work-group share one compute unit and its cache.
    pub cu_mode: bool,
    pub user_sgprs: UserSgprs,
    pub user_sgpr_count: u32,
    /// The dwords of the kernel arguments that follow the other user SGPRs.
    pub preloaded: Range<usize>,
    pub group_ids: [bool; 3],
    pub group_info: bool,
    pub scratch_enabled: bool,
    /// How many of the work-item ids are set up.
    pub item_id_axes: u32,
}

impl Descriptor {
    pub(super) fn read(image: &[u8], offset: usize, chip: &Chip) -> Result<Self, Fault> {
        let bytes = image
            .get(offset..offset + DESCRIPTOR_BYTES)
            .filter(|_| offset.is_multiple_of(DESCRIPTOR_BYTES))
            .ok_or_else(|| malformed("a kernel descriptor is misaligned or outside the segments"))?;
        let dword = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        let (rsrc3, rsrc1, rsrc2, properties) = (dword(44), dword(48), dword(52), dword(56));
        let is_set = |word, bit| field(word, bit, 1) != 0;

        let entry = (offset as u64).wrapping_add(u64::from(dword(16)) | u64::from(dword(20)) << 32);
        if !entry.is_multiple_of(ENTRY_ALIGNMENT) {
            return Err(malformed("a kernel's entry point is not aligned to 256 bytes"));
        }
        let wave = if is_set(properties, 10) { WaveSize::Wave32 } else { WaveSize::Wave64 };
        if !chip.wave_sizes().contains(&wave) {
            return Err(malformed(format_args!("{} has no waves of {} lanes", chip.name, wave.lanes())));
        }
        let (preload_length, preload_start) = (field(properties, 16, 7) as usize, field(properties, 23, 9) as usize);
        if preload_length != 0 && !chip.features.contains(Features::KERNARG_PRELOAD) {
            return Err(malformed(format_args!("{} cannot preload kernel arguments", chip.name)));
        }
        let (rules, is_gcn) = (Rules::of_chip(chip), chip.generation.is_gcn());
        let (clamps_nan, ieee) =
            if rules.has_nan_modes { (is_set(rsrc1, 21), is_set(rsrc1, 23)) } else { (true, false) };
        Ok(Self {
            offset: offset as u64,
            entry: entry.wrapping_add(if preload_length == 0 { 0 } else { PRELOAD_HEADER_BYTES }),
            lds_bytes: dword(0),
            private_bytes: dword(4),
            dynamic_stack: is_set(properties, 11),
            wave,
            allocation: Allocation {
                scalars: is_gcn.then(|| (field(rsrc1, 6, 4) / 2 + 1) * 16),
                ..vector_allocation(field(rsrc1, 0, 6) + 1, rsrc3, wave, rules.accumulators)?
            },
            mode: Mode::new(field(rsrc1, 12, 8), clamps_nan, ieee),
            // CDNA 2 and 3 may be told to split a work-group over compute units.
            cu_mode: !if is_gcn { is_set(rsrc3, 16) } else { is_set(rsrc1, 29) },
            user_sgprs: UserSgprs::from_bits_truncate(properties),
            user_sgpr_count: field(rsrc2, 1, 5),
            preloaded: preload_start..preload_start + preload_length,
            group_ids: [7, 8, 9].map(|bit| is_set(rsrc2, bit)),
            group_info: is_set(rsrc2, 10),
            scratch_enabled: is_set(rsrc2, 0),
            item_id_axes: (field(rsrc2, 11, 2) + 1).min(3),
        })
    }
}

fn vector_allocation(granules: u32, rsrc3: u32, wave: WaveSize, source: Accumulators) -> Result<Allocation, Fault> {
    let plain = (granules * 8 / wave.mask_dwords()).min(MAX_VECTOR_REGISTERS);
    let (vectors, accumulators) = match source {
        Accumulators::None => (plain, 0),
        Accumulators::Separate => (plain, plain),
        Accumulators::Shared => {
            let accum_offset = (field(rsrc3, 0, 6) + 1) * 4;
            let rest = (granules * 8).checked_sub(accum_offset);
            (accum_offset, rest.ok_or_else(|| malformed("a kernel's accum_offset is beyond its registers"))?)
        }
    };
    Ok(Allocation { vectors, accumulators: accumulators.min(MAX_VECTOR_REGISTERS), scalars: None })
}
