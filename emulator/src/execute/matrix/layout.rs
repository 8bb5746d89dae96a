//! Which lanes and registers hold which elements of a matrix.
//!
//! A lane holds a run of one row of A, and the same run of one column of B; further runs follow in later lanes. So
//! an element of the result needs only the lanes of its row and of its column, and not the order within them.

use comber_target_amdgpu::isa::Mfma;

use crate::registers::MAX_LANES;

/// The side of a WMMA tile, and the lanes that MFMA's `blgp` moves together.
const GROUP: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// RDNA 3: every 16 lanes hold all of A and B, and take the rows of the result in turn.
    Repeated { groups: usize },
    /// RDNA 4: each element is held once, and 16 lanes have neighbouring rows of the result.
    Spread { groups: usize },
    /// CDNA: `blocks` products side by side. A lane holds the result in bands of `band` rows.
    Blocks { side: usize, blocks: usize, band: usize, sharing: Mfma },
}

impl Layout {
    /// The lanes of A and of B that hold one run of the factors of a lane's `element` of the result.
    pub fn factor_lanes(self, lane: usize, element: usize, run: usize) -> [usize; 2] {
        let (group, column) = (lane / GROUP, lane % GROUP);
        match self {
            Self::Repeated { groups } => [group * GROUP + element * groups + group, lane],
            Self::Spread { groups } => {
                let row = group % 2 * (GROUP / 2) + group / 2 * (GROUP / groups) + element;
                [run * GROUP + row, run * GROUP + column]
            }
            Self::Blocks { side, blocks, band, sharing } => {
                // Small blocks share registers, and large ones take several each.
                let (slot, elements_in_block) = (lane / side, (side * side / MAX_LANES).max(band));
                let blocks_in_register = (MAX_LANES * band).div_ceil(side * side);
                let (block, within) =
                    (element / elements_in_block + slot % blocks_in_register, element % elements_in_block);
                let row = (within / band * (MAX_LANES / side) + slot / blocks_in_register) * band + within % band;
                let block_of_a = block >> sharing.cbsz << sharing.cbsz | usize::from(sharing.abid);
                let lane_of_b = (run * blocks + block) * side + lane % side;
                [(run * blocks + block_of_a) * side + row, moved_by_pattern(lane_of_b, sharing.blgp.into())]
            }
        }
    }
}

fn moved_by_pattern(lane: usize, pattern: usize) -> usize {
    const HALF: usize = MAX_LANES / 2;
    match pattern {
        0 => lane,
        1 | 2 => lane % HALF + (pattern - 1) * HALF,
        3 => (lane + GROUP) % MAX_LANES,
        _ => lane % GROUP + (pattern - 4) * GROUP,
    }
}
