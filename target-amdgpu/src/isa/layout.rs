//! Where each format keeps its fields, for the encoder and the decoder alike.
//!
//! Fields are counted in an instruction's first two dwords, read as one little-endian `u64`.

use super::{Format, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::Generation;

/// A bit field's position and width.
#[derive(Clone, Copy)]
pub(super) struct Field(pub u8, pub u8);

impl Field {
    pub const ABSENT: Self = Self(0, 0);

    #[inline]
    pub fn put(self, value: impl Into<i64>) -> u64 {
        (value.into() as u64 & self.mask()) << self.0
    }

    pub fn get(self, bits: u64) -> u32 {
        (bits >> self.0 & self.mask()) as u32
    }

    pub fn get_signed(self, bits: u64) -> i32 {
        (self.get(bits) as i32) << (32 - self.1) >> (32 - self.1)
    }

    #[inline]
    const fn mask(self) -> u64 {
        (1 << self.1) - 1
    }
}

/// The bits that tell a format from the others, and its opcode field.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub prefix: u32,
    pub prefix_bits: u32,
    pub opcode: Field,
}

impl Frame {
    pub const fn matches(self, word: u32) -> bool {
        (word ^ self.prefix) >> (32 - self.prefix_bits) == 0
    }
}

/// By format.
pub(super) static FRAMES: [Frame; Format::COUNT] = {
    let mut frames = [frame(Format::Pseudo); Format::COUNT];
    let mut row = 0;
    while row < Op::COUNT {
        let format = Op::ALL[row].info().format;
        frames[format as usize] = frame(format);
        row += 1;
    }
    frames
};

pub(super) const fn frame(format: Format) -> Frame {
    let (prefix, prefix_bits, opcode) = match format {
        Format::Sop1 => (0xbe80_0000, 9, Field(8, 8)),
        Format::Sop2 => (0x8000_0000, 2, Field(23, 7)),
        Format::Sopc => (0xbf00_0000, 9, Field(16, 7)),
        Format::Sopk => (0xb000_0000, 4, Field(23, 5)),
        Format::Sopp | Format::Pseudo => (0xbf80_0000, 9, Field(16, 7)),
        Format::Smem => (0xf400_0000, 6, Field(18, 8)),
        Format::Vop1 => (0x7e00_0000, 7, Field(9, 8)),
        Format::Vop2 => (0x0000_0000, 1, Field(25, 6)),
        Format::Vopc => (0x7c00_0000, 7, Field(17, 8)),
        Format::Vop3 => (0xd400_0000, 6, Field(16, 10)),
        Format::Vop3p => (0xcc00_0000, 8, Field(16, 7)),
        Format::Ds => (0xd800_0000, 6, Field(18, 8)),
        Format::Flat | Format::Global | Format::Scratch => (0xdc00_0000, 6, Field(18, 7)),
        Format::Mubuf => (0xe000_0000, 6, Field(18, 8)),
        Format::Mimg => (0xf000_0000, 6, Field(18, 7)),
    };
    Frame { prefix, prefix_bits, opcode }
}

/// The formats in the order of the flat encoding's segment field.
pub(super) const SEGMENTS: [Format; 3] = [Format::Flat, Format::Scratch, Format::Global];

/// The bit that holds each of a format's flags.
#[derive(Clone, Copy)]
pub(super) struct FlagBits<const N: usize>(pub [(InstFlags, u8); N]);

impl<const N: usize> FlagBits<N> {
    #[inline]
    pub fn put(&self, flags: InstFlags) -> u64 {
        self.0.iter().fold(0, |bits, &(flag, at)| bits | u64::from(flags.contains(flag)) << at)
    }

    pub fn get(&self, bits: u64) -> InstFlags {
        self.0.iter().filter(|(_, at)| bits >> at & 1 != 0).map(|&(flag, _)| flag).collect()
    }

    pub fn all(&self) -> InstFlags {
        self.get(u64::MAX)
    }
}

/// All that differs between the generations' encodings, but for opcodes.
pub(super) struct Layout {
    /// M0 and NULL have each other's numbers.
    pub swaps_m0_and_null: bool,
    /// A 16-bit operand names half a register; the 32-bit encodings spend the number's top bit on which.
    pub register_halves: bool,
    pub has_sdwa: bool,
    pub has_vop3_dpp: bool,
    pub has_dual_issue: bool,
    /// Scalar registers and literals that one vector instruction may read.
    pub constant_bus_limit: usize,
    /// What is added to a VOPC, VOP2 and VOP1 opcode in the 64-bit encoding.
    pub vop3_bases: [(Format, u16); 3],
    pub smem_flags: FlagBits<2>,
    pub flat_flags: FlagBits<3>,
    pub flat_offset: Field,
    pub flat_segment: Field,
    /// Says that a scratch instruction has a vector address. Without it, the scalar address field tells.
    pub scratch_has_vector_address: Field,
    pub buffer_flags: FlagBits<5>,
    pub image_flags: FlagBits<7>,
    pub image_dim: Field,
    pub image_sampler: Field,
    /// Dwords of extra address registers.
    pub image_nsa: Field,
    /// The last of an image's scattered addresses may be a range.
    pub partial_nsa: bool,
}

const RDNA: Layout = {
    use InstFlags as F;
    Layout {
        swaps_m0_and_null: false,
        register_halves: false,
        has_sdwa: true,
        has_vop3_dpp: false,
        has_dual_issue: false,
        constant_bus_limit: 2,
        vop3_bases: [(Format::Vopc, 0), (Format::Vop2, 256), (Format::Vop1, 384)],
        smem_flags: FlagBits([(F::DLC, 14), (F::GLC, 16)]),
        flat_flags: FlagBits([(F::DLC, 12), (F::GLC, 16), (F::SLC, 17)]),
        flat_offset: Field(0, 12),
        flat_segment: Field(14, 2),
        scratch_has_vector_address: Field::ABSENT,
        buffer_flags: FlagBits([(F::OFFEN, 12), (F::IDXEN, 13), (F::GLC, 14), (F::DLC, 15), (F::SLC, 54)]),
        image_flags: FlagBits([
            (F::DLC, 7),
            (F::UNORM, 12),
            (F::GLC, 13),
            (F::TFE, 16),
            (F::SLC, 25),
            (F::A16, 62),
            (F::D16, 63),
        ]),
        image_dim: Field(3, 3),
        image_sampler: Field(53, 5),
        image_nsa: Field(1, 2),
        partial_nsa: false,
    }
};

const RDNA3: Layout = {
    use InstFlags as F;
    Layout {
        swaps_m0_and_null: true,
        register_halves: true,
        has_sdwa: false,
        has_vop3_dpp: true,
        has_dual_issue: true,
        smem_flags: FlagBits([(F::DLC, 13), (F::GLC, 14)]),
        flat_flags: FlagBits([(F::DLC, 13), (F::GLC, 14), (F::SLC, 15)]),
        flat_offset: Field(0, 13),
        flat_segment: Field(16, 2),
        scratch_has_vector_address: Field(55, 1),
        buffer_flags: FlagBits([(F::SLC, 12), (F::DLC, 13), (F::GLC, 14), (F::OFFEN, 54), (F::IDXEN, 55)]),
        image_flags: FlagBits([
            (F::UNORM, 7),
            (F::SLC, 12),
            (F::DLC, 13),
            (F::GLC, 14),
            (F::A16, 16),
            (F::D16, 17),
            (F::TFE, 53),
        ]),
        image_dim: Field(2, 3),
        image_sampler: Field(58, 5),
        image_nsa: Field(0, 1),
        partial_nsa: true,
        ..RDNA
    }
};

static LAYOUTS: [Layout; Generation::COUNT] = [RDNA, RDNA, RDNA, RDNA, RDNA, RDNA3, RDNA3];

impl Layout {
    #[inline]
    pub fn of(generation: Generation) -> &'static Self {
        &LAYOUTS[generation as usize]
    }

    /// Turns an operand's number into this generation's, or back. An absent operand becomes NULL.
    #[inline]
    pub fn renumber(&self, operand: Operand) -> u16 {
        let number = if operand == Operand::NONE { Operand::NULL.0 } else { operand.0 };
        number ^ u16::from(self.swaps_m0_and_null & (number & !1 == Operand::M0.0))
    }

    #[inline]
    pub fn vop3_base(&self, format: Format) -> u16 {
        self.vop3_bases.iter().map(|&(own, base)| base * u16::from(own == format)).sum()
    }

    pub fn scratch_takes_both_addresses(&self) -> bool {
        self.scratch_has_vector_address.1 != 0
    }
}

pub(super) mod sop {
    use super::Field;
    pub const SRC: [Field; 2] = [Field(0, 8), Field(8, 8)];
    pub const DST: Field = Field(16, 7);
    pub const IMM: Field = Field(0, 16);
    /// `s_sendmsg_rtn_*` keeps its message where a source would be.
    pub const MESSAGE: Field = SRC[0];
}

pub(super) mod vop {
    use super::Field;
    pub const SRC0: Field = Field(0, 9);
    pub const SRC1: Field = Field(9, 8);
    pub const DST: Field = Field(17, 8);
    pub const HIGH_HALF: u16 = 0x80;

    // First sources that announce a further dword, which holds the real one.
    pub const DPP8: u16 = 233;
    pub const DPP8_FETCH_INACTIVE: u16 = 234;
    pub const SDWA: u16 = 249;
    pub const DPP16: u16 = 250;
}

pub(super) mod vop3 {
    use super::Field;
    pub const DST: Field = Field(0, 8);
    pub const ABS: Field = Field(8, 3);
    pub const CARRY_OUT: Field = Field(8, 7);
    pub const OP_SEL: Field = Field(11, 4);
    pub const CLAMP: Field = Field(15, 1);
    pub const SRC: [Field; 3] = [Field(32, 9), Field(41, 9), Field(50, 9)];
    pub const OMOD: Field = Field(59, 2);
    pub const NEG: Field = Field(61, 3);
    pub const PACKED_OP_SEL: Field = Field(11, 3);
    pub const OP_SEL_HI_FIRST_TWO: Field = Field(59, 2);
    pub const OP_SEL_HI_THIRD: Field = Field(14, 1);
}

/// The dword that follows an SDWA or DPP instruction.
pub(super) mod extension {
    use super::Field;
    pub const SRC0: Field = Field(0, 8);
    pub const SDWA_COMPARE_DST: Field = Field(8, 7);
    pub const SDWA_HAS_COMPARE_DST: Field = Field(15, 1);
    pub const SDWA_CLAMP: Field = Field(13, 1);
    pub const SDWA_OMOD: Field = Field(14, 2);
    pub const SDWA_NEG: [Field; 2] = [Field(20, 1), Field(28, 1)];
    pub const SDWA_ABS: [Field; 2] = [Field(21, 1), Field(29, 1)];
    pub const SDWA_IS_SCALAR: [Field; 2] = [Field(23, 1), Field(31, 1)];
    pub const DPP_FETCH_INACTIVE: Field = Field(18, 1);
    pub const DPP_NEG: [Field; 2] = [Field(20, 1), Field(22, 1)];
    pub const DPP_ABS: [Field; 2] = [Field(21, 1), Field(23, 1)];
    pub const DPP8_LANES: Field = Field(8, 24);
}

/// A dual-issue pair; each array has X's field, then Y's.
pub(super) mod vopd {
    use super::{Field, Frame};
    pub const FRAME: Frame = Frame { prefix: 0xc800_0000, prefix_bits: 6, opcode: Field::ABSENT };
    pub const OPCODE: [Field; 2] = [Field(22, 4), Field(17, 5)];
    pub const SRC0: [Field; 2] = [Field(0, 9), Field(32, 9)];
    pub const SRC1: [Field; 2] = [Field(9, 8), Field(41, 8)];
    pub const DST_X: Field = Field(56, 8);
    /// The low bit is left out: it is the opposite of X's.
    pub const DST_Y: Field = Field(49, 7);
}

pub(super) mod memory {
    use super::Field;
    pub const SMEM_BASE: Field = Field(0, 6);
    pub const SMEM_DATA: Field = Field(6, 7);
    pub const SMEM_OFFSET: Field = Field(32, 21);
    pub const SMEM_OFFSET_REGISTER: Field = Field(57, 7);
    pub const ADDRESS: Field = Field(32, 8);
    pub const DATA: Field = Field(40, 8);
    pub const DST: Field = Field(56, 8);
    pub const DS_OFFSET: Field = Field(0, 16);
    pub const DS_DATA1: Field = Field(48, 8);
    pub const SCALAR_ADDRESS: Field = Field(48, 7);
    /// In the scalar address field of RDNA 2: neither address is used.
    pub const NO_ADDRESS: u16 = 0x7f;
    pub const BUFFER_OFFSET: Field = Field(0, 12);
    pub const RESOURCE: Field = Field(48, 5);
    pub const BUFFER_OFFSET_REGISTER: Field = Field(56, 8);
    pub const DMASK: Field = Field(8, 4);
}

/// The destination's bit in `op_sel`.
pub(super) const DST_HALF: u8 = 1 << 3;

impl Op {
    /// Which source the 32-bit encodings keep in their second source field.
    #[inline]
    pub(super) fn second_encoded_source(self) -> usize {
        1 + usize::from(self.info().flags.contains(OpFlags::LITERAL_FACTOR))
    }

    pub(super) fn source_is_always_literal(self, index: usize) -> bool {
        let flags = self.info().flags;
        index == 1 && flags.contains(OpFlags::LITERAL_FACTOR)
            || index == 2 && flags.contains(OpFlags::LITERAL_ADDEND)
            || self == Op::s_setreg_imm32_b32
    }

    /// The value of a SOPK or SOPP immediate.
    #[inline]
    pub(super) fn extend_immediate(self, field: u16) -> i32 {
        let is_signed = self.info().flags.intersects(OpFlags::SIGNED_IMMEDIATE | OpFlags::BRANCH);
        if is_signed { (field as i16).into() } else { field.into() }
    }

    /// The sources of a vector instruction that assembly and the 64-bit encoding spell out.
    #[inline]
    pub(super) fn explicit_sources(self) -> usize {
        let info = self.info();
        let count = info.src.iter().filter(|&&ty| ty != OperandType::None).count();
        count - usize::from(info.flags.contains(OpFlags::ACCUMULATES))
    }

    /// The `op_sel_hi` bits of a VOP3P instruction that select nothing, and are encoded as ones.
    #[inline]
    pub(super) fn fixed_op_sel_hi(self) -> u8 {
        let info = self.info();
        if info.flags.contains(OpFlags::MIXED_PRECISION) {
            return 0;
        }
        (0..3).fold(0, |mask, index| mask | u8::from(!info.src[index].is_packed()) << index)
    }
}

impl MachineInst {
    /// Spells out the operands that the encoding leaves implied.
    pub(super) fn fill_implied_operands(&mut self) {
        let info = self.op.info();
        if info.flags.contains(OpFlags::WRITES_EXEC) {
            self.dst[0] = Operand::EXEC;
        }
        let operands = self.dst.iter_mut().zip(info.dst).chain(self.src.iter_mut().zip(info.src));
        for (operand, ty) in operands {
            if ty == OperandType::LaneMask && *operand == Operand::NONE {
                *operand = Operand::VCC;
            }
        }
        if info.flags.contains(OpFlags::ACCUMULATES) {
            self.src[2] = self.dst[0];
            self.modifiers.op_sel |= (self.modifiers.op_sel & DST_HALF) >> 1;
        }
    }
}
