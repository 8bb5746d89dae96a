//! The scalar instructions that work on lane masks, for each wave size.

use crate::isa::Op;
use crate::target::WaveSize;

pub struct MaskOps {
    pub mov: Op,
    pub not: Op,
    pub and: Op,
    pub or: Op,
    pub xor: Op,
    pub and_not: Op,
    pub or_not: Op,
    pub xnor: Op,
    pub select: Op,
    pub save_and: Op,
    /// Saves `exec`, then keeps the lanes that are not in the operand.
    pub save_and_not: Op,
    pub save_or: Op,
}

impl MaskOps {
    pub const fn of(wave: WaveSize) -> &'static Self {
        match wave {
            WaveSize::Wave32 => &Self {
                mov: Op::s_mov_b32,
                not: Op::s_not_b32,
                and: Op::s_and_b32,
                or: Op::s_or_b32,
                xor: Op::s_xor_b32,
                and_not: Op::s_andn2_b32,
                or_not: Op::s_orn2_b32,
                xnor: Op::s_xnor_b32,
                select: Op::s_cselect_b32,
                save_and: Op::s_and_saveexec_b32,
                save_and_not: Op::s_andn1_saveexec_b32,
                save_or: Op::s_or_saveexec_b32,
            },
            WaveSize::Wave64 => &Self {
                mov: Op::s_mov_b64,
                not: Op::s_not_b64,
                and: Op::s_and_b64,
                or: Op::s_or_b64,
                xor: Op::s_xor_b64,
                and_not: Op::s_andn2_b64,
                or_not: Op::s_orn2_b64,
                xnor: Op::s_xnor_b64,
                select: Op::s_cselect_b64,
                save_and: Op::s_and_saveexec_b64,
                save_and_not: Op::s_andn1_saveexec_b64,
                save_or: Op::s_or_saveexec_b64,
            },
        }
    }
}
