//! Where each format keeps its fields, for the encoder and the decoder alike.
//!
//! Fields are counted in an instruction's dwords, read as one little-endian number.

mod fields;
mod generations;

use super::{Format, InstFlags, Op, OpFlags, Operand, OperandType};
use crate::target::Generation;
pub(super) use fields::{extension, mfma, sop, vop, vop3, vopd};

/// A bit field's position and width.
#[derive(Clone, Copy)]
pub struct Field(pub u8, pub u8);

impl Field {
    pub const ABSENT: Self = Self(0, 0);

    /// For a field in the first two dwords.
    #[inline]
    pub fn put(self, value: impl Into<i64>) -> u64 {
        (value.into() as u64 & self.mask()) << self.0
    }

    #[inline]
    pub fn put_anywhere(self, value: impl Into<i64>) -> u128 {
        u128::from(value.into() as u64 & self.mask()) << self.0
    }

    pub fn get(self, bits: impl Into<u128>) -> u32 {
        ((bits.into() >> self.0) as u64 & self.mask()) as u32
    }

    pub fn get_signed(self, bits: impl Into<u128>) -> i32 {
        (self.get(bits) as i32) << (32 - self.1) >> (32 - self.1)
    }

    pub const fn exists(self) -> bool {
        self.1 != 0
    }

    #[inline]
    const fn mask(self) -> u64 {
        (1 << self.1) - 1
    }
}

/// The bits that tell a format from the others, and its opcode field.
#[derive(Clone, Copy)]
pub struct Frame {
    pub prefix: u32,
    pub prefix_bits: u8,
    pub opcode: Field,
}

impl Frame {
    pub const fn matches(self, word: u32) -> bool {
        (word ^ self.prefix) >> (32 - self.prefix_bits) == 0
    }

    #[inline]
    pub fn put(self, opcode: u16) -> u64 {
        u64::from(self.prefix) | u64::from(opcode) << self.opcode.0
    }
}

/// The formats in the order of the flat encoding's segment field.
pub(super) const SEGMENTS: [Format; 3] = [Format::Flat, Format::Scratch, Format::Global];

/// The bit that holds each of a format's flags.
#[derive(Clone, Copy)]
pub(super) struct FlagBits {
    pub all: InstFlags,
    /// By the flag's own bit.
    positions: [u8; 16],
}

impl FlagBits {
    const NONE: Self = Self { all: InstFlags::empty(), positions: [0; 16] };

    const fn with(mut self, mut flags: &[(InstFlags, u8)]) -> Self {
        while let [(flag, position), rest @ ..] = flags {
            self.all = self.all.union(*flag);
            self.positions[flag.bits().trailing_zeros() as usize] = *position;
            flags = rest;
        }
        self
    }

    #[inline]
    pub fn put(&self, flags: InstFlags) -> u64 {
        let (mut left, mut bits) = ((flags & self.all).bits(), 0);
        while left != 0 {
            bits |= 1 << self.positions[left.trailing_zeros() as usize];
            left &= left - 1;
        }
        bits
    }

    pub fn get(&self, bits: u64) -> InstFlags {
        self.all.iter().filter(|&flag| self.put(flag) & bits != 0).collect()
    }
}

/// An encoding of per-lane memory accesses. A field that it lacks is `ABSENT`.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub frame: Frame,
    pub flags: FlagBits,
    pub address: Field,
    pub data: Field,
    pub dst: Field,
    /// `src[2]`: the second data of DS, a scalar address, or a resource.
    pub third: Field,
    /// `src[3]`: a buffer's scalar offset, or a sampler.
    pub fourth: Field,
    /// The offset, or an image's `dmask`.
    pub offset: Field,
    /// A flat access's segment, a buffer's data format, or an image's `dim`.
    pub kind: Field,
    /// The data and the result are accumulation registers.
    pub accumulation: Field,
    pub to_lds: Field,
    /// Where the opcode goes on, if its own field is too narrow.
    pub opcode_rest: Field,
}

/// How an image instruction names address registers that are not consecutive.
#[derive(Clone, Copy)]
pub(super) enum Scattering {
    Never,
    /// The field announces a third dword with four more. With `ends_in_range`, further ones follow the last.
    Optional {
        field: Field,
        ends_in_range: bool,
    },
    /// The third dword always names four; further ones follow the last.
    Always,
}

#[derive(Clone, Copy)]
pub(super) struct ScalarMemory {
    pub flags: FlagBits,
    pub offset: Field,
    /// Where this exists and is clear, `offset` holds the register.
    pub has_offset: Field,
    /// Says that the register has a field of its own. Where this is absent it always has.
    pub has_register: Field,
}

impl ScalarMemory {
    pub const BASE: Field = Field(0, 6);
    pub const DATA: Field = Field(6, 7);
    pub const REGISTER: Field = Field(57, 7);
}

/// All that differs between the generations' encodings, but for opcodes.
pub(super) struct Layout {
    /// By format. Those of per-lane memory are in their `Access`.
    pub frames: [Frame; Format::COUNT],
    /// By format, in the `Native` encoding without a literal.
    pub bytes: [u8; Format::COUNT],
    pub has_null: bool,
    /// M0 and NULL have each other's numbers.
    pub swaps_m0_and_null: bool,
    /// A 16-bit operand names half a register; the 32-bit encodings spend the number's top bit on which.
    pub register_halves: bool,
    /// `v_cmpx_*` writes a lane mask as well as EXEC.
    pub cmpx_has_dst: bool,
    pub has_vop3_literal: bool,
    pub has_sdwa: bool,
    /// And `FETCH_INACTIVE`.
    pub has_dpp8: bool,
    pub has_vop3_dpp: bool,
    pub has_dual_issue: bool,
    /// In a pair of moves, the second reads through the third port.
    pub dual_moves_share_banks: bool,
    /// Scalar registers and literals that one vector instruction may read.
    pub constant_bus_limit: usize,
    /// What is added to a VOPC, VOP2 and VOP1 opcode in the 64-bit encoding.
    pub vop3_bases: [(Format, u16); 3],
    /// An MFMA result and its sums are accumulation registers. Where this is absent they always are.
    pub sums_are_agprs: Field,
    pub smem: ScalarMemory,
    pub lds: Access,
    pub flat: Access,
    pub buffer: Access,
    pub typed: Access,
    pub image: Access,
    pub sample: Access,
    /// By segment, what the scalar address field holds when there is no such address.
    pub no_scalar_address: [u16; 3],
    /// Says that a scratch instruction has a vector address. Without it, the scalar address field tells.
    pub scratch_has_vector_address: Field,
    pub has_negative_flat_offsets: bool,
    pub has_constant_buffer_offsets: bool,
    /// The low bits of a resource's or a sampler's number that its field leaves out.
    pub resource_shift: u8,
    /// Stands in for `dim`: the image is an array or a cube.
    pub image_is_layered: Field,
    pub scattering: Scattering,
}

/// A power of two beyond every register, so that an absent operand wraps to the last entry.
const OPERAND_NUMBERS: usize = 1024;

/// Each operand's number in an encoding: without and with M0 and NULL exchanged.
static NUMBERS: [[u16; OPERAND_NUMBERS]; 2] = {
    let mut table = [[0; OPERAND_NUMBERS]; 2];
    let mut index = 0;
    while index < OPERAND_NUMBERS {
        let number = match index as u16 {
            _ if index == OPERAND_NUMBERS - 1 => Operand::NULL.0,
            agpr @ Operand::FIRST_AGPR.. => agpr - (Operand::FIRST_AGPR - Operand::FIRST_VGPR),
            own => own,
        };
        table[0][index] = number;
        table[1][index] = number ^ (number & !1 == Operand::M0.0) as u16;
        index += 1;
    }
    table
};

impl Layout {
    /// In the scalar address field before RDNA 3: neither address is used.
    pub const NO_ADDRESS: u16 = 0x7f;

    #[inline]
    pub fn of(generation: Generation) -> &'static Self {
        &generations::LAYOUTS[generation as usize]
    }

    /// Turns an operand's number into this generation's, or back. An absent operand becomes NULL.
    #[inline]
    pub fn renumber(&self, operand: Operand) -> u16 {
        NUMBERS[usize::from(self.swaps_m0_and_null)][usize::from(operand.0) % OPERAND_NUMBERS]
    }

    #[inline]
    pub fn vop3_base(&self, format: Format) -> u16 {
        self.vop3_bases.iter().map(|&(own, base)| base * u16::from(own == format)).sum()
    }

    /// The encoding of a DS or vector memory row.
    #[inline]
    pub fn access(&self, op: Op) -> &Access {
        let info = op.info();
        match info.format {
            Format::Ds => &self.lds,
            Format::Mubuf if info.flags.contains(OpFlags::TYPED) => &self.typed,
            Format::Mubuf => &self.buffer,
            Format::Mimg if info.src[3] != OperandType::None => &self.sample,
            Format::Mimg => &self.image,
            _ => &self.flat,
        }
    }

    pub fn scratch_takes_both_addresses(&self) -> bool {
        self.scratch_has_vector_address.exists()
    }

    /// Cache policy is a temporal hint and a scope.
    pub fn has_scopes(&self) -> bool {
        self.flat.flags.all.contains(InstFlags::SCOPE_SYS)
    }
}

/// The destination's bit in `op_sel`.
pub(super) const DST_HALF: u8 = 1 << 3;
