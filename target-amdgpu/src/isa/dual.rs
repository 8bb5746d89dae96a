//! Which instructions can be the halves of a dual-issue (VOPD) pair, and which halves fit together.

use super::layout::Layout;
use super::{MachineInst, Op};
use crate::target::{Target, WaveSize};

/// Opcodes from here up fit only the second half.
const FIRST_Y_ONLY: u8 = 16;

const DUAL_OPCODES: [(Op, u8); 16] = [
    (Op::v_fmac_f32, 0),
    (Op::v_fmaak_f32, 1),
    (Op::v_fmamk_f32, 2),
    (Op::v_mul_f32, 3),
    (Op::v_add_f32, 4),
    (Op::v_sub_f32, 5),
    (Op::v_subrev_f32, 6),
    (Op::v_mul_legacy_f32, 7),
    (Op::v_mov_b32, 8),
    (Op::v_cndmask_b32, 9),
    (Op::v_max_f32, 10),
    (Op::v_min_f32, 11),
    (Op::v_dot2c_f32_f16, 12),
    (Op::v_add_nc_u32, 16),
    (Op::v_lshlrev_b32, 17),
    (Op::v_and_b32, 18),
];

static OPCODE_BY_OP: [Option<u8>; Op::COUNT] = {
    let mut opcodes = [None; Op::COUNT];
    let mut row = 0;
    while row < DUAL_OPCODES.len() {
        opcodes[DUAL_OPCODES[row].0 as usize] = Some(DUAL_OPCODES[row].1);
        row += 1;
    }
    opcodes
};

/// The two halves read each source through a port of its own, and need different register banks there.
const BANK_MASKS: [u16; 3] = [3, 3, 1];
const SCALAR_SOURCES_PER_PAIR: usize = 2;

impl Target {
    pub fn has_dual_issue(&self) -> bool {
        Layout::of(self.generation()).has_dual_issue && self.wave == WaveSize::Wave32
    }
}

impl Op {
    #[inline]
    pub(crate) fn dual_opcode(self) -> Option<u8> {
        OPCODE_BY_OP[self as usize]
    }

    pub(super) fn from_dual_opcode(opcode: u32) -> Option<Op> {
        DUAL_OPCODES.iter().find(|row| u32::from(row.1) == opcode).map(|row| row.0)
    }

    #[inline]
    pub(crate) fn can_be_dual_x(self) -> bool {
        self.dual_opcode().is_some_and(|opcode| opcode < FIRST_Y_ONLY)
    }
}

/// Whether the operands of two instructions, each legal as a half, allow one encoding for both.
pub(crate) fn operands_fit_one_pair(x: &MachineInst, y: &MachineInst, target: &Target) -> bool {
    let has_own_ports = x.op == Op::v_mov_b32 && y.op == x.op && Layout::of(target.generation()).dual_moves_share_banks;
    let shares_bank = |port: usize| {
        x.src[port].is_vgpr() && y.src[port].is_vgpr() && (x.src[port].0 ^ y.src[port].0) & BANK_MASKS[port] == 0
    };
    if (x.dst[0].0 ^ y.dst[0].0) & 1 == 0 || !has_own_ports && (0..BANK_MASKS.len()).any(shares_bank) {
        return false;
    }
    if x.has_literal() && y.has_literal() && x.literal != y.literal {
        return false;
    }
    let sources = [x.src[0], x.src[1], x.src[2], y.src[0], y.src[1], y.src[2]];
    let is_new_scalar = |at: usize| sources[at].uses_constant_bus() && !sources[..at].contains(&sources[at]);
    (0..sources.len()).filter(|&at| is_new_scalar(at)).count() <= SCALAR_SOURCES_PER_PAIR
}
