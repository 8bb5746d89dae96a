//! The layout of each generation, as its differences from an earlier one.

use super::{Access, Field, FlagBits, Frame, Layout, ScalarMemory, Scattering};
use crate::isa::{Format, InstFlags as F, Operand};
use crate::target::Generation;

pub(super) static LAYOUTS: [Layout; Generation::COUNT] = [GCN, CDNA2, CDNA3, RDNA, RDNA, RDNA3, RDNA4];

const fn frame(prefix: u32, prefix_bits: u8, opcode: Field) -> Frame {
    Frame { prefix, prefix_bits, opcode }
}

const fn flags(positions: &[(F, u8)]) -> FlagBits {
    FlagBits::NONE.with(positions)
}

/// `table`, which is by format, with some entries replaced.
const fn changed<T: Copy>(mut table: [T; Format::COUNT], mut entries: &[(Format, T)]) -> [T; Format::COUNT] {
    while let [(format, entry), rest @ ..] = entries {
        table[*format as usize] = *entry;
        entries = rest;
    }
    table
}

const GCN_LDS: Access = Access {
    frame: frame(0xd800_0000, 6, Field(17, 8)),
    flags: FlagBits::NONE,
    address: Field(32, 8),
    data: Field(40, 8),
    dst: Field(56, 8),
    third: Field(48, 8),
    fourth: Field::ABSENT,
    offset: Field(0, 16),
    kind: Field::ABSENT,
    accumulation: Field::ABSENT,
    to_lds: Field::ABSENT,
    opcode_rest: Field::ABSENT,
};

const GCN_BUFFER_FLAGS: FlagBits = flags(&[(F::OFFEN, 12), (F::IDXEN, 13), (F::GLC, 14), (F::SLC, 17)]);

const GCN_BUFFER: Access = Access {
    frame: frame(0xe000_0000, 6, Field(18, 8)),
    flags: GCN_BUFFER_FLAGS.with(&[(F::TFE, 55)]),
    dst: GCN_LDS.data,
    third: Field(48, 5),
    fourth: Field(56, 8),
    offset: Field(0, 12),
    to_lds: Field(16, 1),
    ..GCN_LDS
};

const GCN_IMAGE: Access = Access {
    frame: frame(0xf000_0000, 6, Field(18, 7)),
    flags: flags(&[(F::UNORM, 12), (F::GLC, 13), (F::A16, 15), (F::SLC, 25), (F::D16, 63)])
        .with(&[(F::TFE, 16), (F::LWE, 17)]),
    fourth: Field(53, 5),
    offset: Field(8, 4),
    to_lds: Field::ABSENT,
    ..GCN_BUFFER
};

const GCN: Layout = Layout {
    frames: changed(
        [frame(0xbf80_0000, 9, Field(16, 7)); Format::COUNT],
        &[
            (Format::Sop1, frame(0xbe80_0000, 9, Field(8, 8))),
            (Format::Sop2, frame(0x8000_0000, 2, Field(23, 7))),
            (Format::Sopc, frame(0xbf00_0000, 9, Field(16, 7))),
            (Format::Sopk, frame(0xb000_0000, 4, Field(23, 5))),
            (Format::Smem, frame(0xc000_0000, 6, Field(18, 8))),
            (Format::Vop1, frame(0x7e00_0000, 7, Field(9, 8))),
            (Format::Vop2, frame(0x0000_0000, 1, Field(25, 6))),
            (Format::Vopc, frame(0x7c00_0000, 7, Field(17, 8))),
            (Format::Vop3, frame(0xd000_0000, 6, Field(16, 10))),
            (Format::Vop3p, frame(0xd380_0000, 9, Field(16, 7))),
            (Format::Interp, frame(0xd400_0000, 6, Field(16, 2))),
            (Format::LongInterp, frame(0xd200_0000, 8, Field(16, 8))),
            (Format::Export, frame(0xc400_0000, 6, Field::ABSENT)),
        ],
    ),
    bytes: {
        use Format::*;
        let short =
            [(Sop1, 4), (Sop2, 4), (Sopc, 4), (Sopk, 4), (Sopp, 4), (Vop1, 4), (Vop2, 4), (Vopc, 4), (Pseudo, 0)];
        changed(changed([8; Format::COUNT], &short), &[(Interp, 4), (ParamLoad, 4)])
    },
    has_null: false,
    swaps_m0_and_null: false,
    register_halves: false,
    cmpx_has_dst: true,
    has_vop3_literal: false,
    has_sdwa: true,
    has_dpp8: false,
    has_vop3_dpp: false,
    has_dual_issue: false,
    dual_moves_share_banks: false,
    constant_bus_limit: 1,
    vop3_bases: [(Format::Vopc, 0), (Format::Vop2, 256), (Format::Vop1, 320)],
    sums_are_agprs: Field::ABSENT,
    smem: ScalarMemory {
        flags: flags(&[(F::GLC, 16)]),
        offset: Field(32, 21),
        has_offset: Field(17, 1),
        has_register: Field(14, 1),
    },
    lds: GCN_LDS,
    flat: Access {
        frame: frame(0xdc00_0000, 6, Field(18, 7)),
        flags: flags(&[(F::GLC, 16), (F::SLC, 17)]),
        third: Field(48, 7),
        offset: Field(0, 13),
        kind: Field(14, 2),
        to_lds: Field(13, 1),
        ..GCN_LDS
    },
    buffer: GCN_BUFFER,
    typed: Access {
        frame: frame(0xe800_0000, 6, Field(15, 4)),
        flags: GCN_BUFFER_FLAGS.with(&[(F::SLC, 54)]),
        kind: Field(19, 7),
        to_lds: Field::ABSENT,
        ..GCN_BUFFER
    },
    image: GCN_IMAGE,
    sample: GCN_IMAGE,
    no_scalar_address: [0, Layout::NO_ADDRESS, Layout::NO_ADDRESS],
    scratch_has_vector_address: Field::ABSENT,
    has_negative_flat_offsets: false,
    has_constant_buffer_offsets: true,
    resource_shift: 2,
    image_is_layered: Field(14, 1),
    scattering: Scattering::Never,
};

const CDNA2_IMAGE: Access = Access {
    flags: flags(&[(F::UNORM, 12), (F::GLC, 13), (F::A16, 15), (F::SLC, 25), (F::D16, 63)]),
    accumulation: Field(16, 1),
    ..GCN_IMAGE
};

const CDNA2: Layout = Layout {
    sums_are_agprs: Field(15, 1),
    lds: Access { accumulation: Field(25, 1), ..GCN.lds },
    flat: Access { accumulation: Field(55, 1), ..GCN.flat },
    buffer: Access { flags: GCN_BUFFER_FLAGS.with(&[(F::SC1, 15)]), accumulation: Field(55, 1), ..GCN.buffer },
    typed: Access { accumulation: Field(55, 1), ..GCN.typed },
    image: CDNA2_IMAGE,
    sample: CDNA2_IMAGE,
    ..GCN
};

const CDNA3: Layout = Layout {
    flat: Access { flags: GCN.flat.flags.with(&[(F::SC1, 25)]), to_lds: Field::ABSENT, ..CDNA2.flat },
    typed: Access { flags: GCN.typed.flags.with(&[(F::SC1, 53)]), ..CDNA2.typed },
    scratch_has_vector_address: Field(13, 1),
    ..CDNA2
};

const RDNA_BUFFER_FLAGS: FlagBits = GCN_BUFFER_FLAGS.with(&[(F::DLC, 15), (F::SLC, 54)]);
const RDNA_IMAGE: Access = Access {
    flags: GCN_IMAGE.flags.with(&[(F::DLC, 7), (F::A16, 62)]),
    kind: Field(3, 3),
    opcode_rest: Field(0, 1),
    ..GCN_IMAGE
};

const RDNA: Layout = Layout {
    frames: changed(
        GCN.frames,
        &[
            (Format::Smem, frame(0xf400_0000, 6, Field(18, 8))),
            (Format::Vop3, frame(0xd400_0000, 6, Field(16, 10))),
            (Format::Vop3p, frame(0xcc00_0000, 8, Field(16, 7))),
            (Format::Interp, frame(0xc800_0000, 6, Field(16, 2))),
            (Format::LongInterp, frame(0xd700_0000, 8, Field(16, 8))),
            (Format::Export, frame(0xf800_0000, 6, Field::ABSENT)),
        ],
    ),
    has_null: true,
    cmpx_has_dst: false,
    has_vop3_literal: true,
    has_dpp8: true,
    constant_bus_limit: 2,
    vop3_bases: [(Format::Vopc, 0), (Format::Vop2, 256), (Format::Vop1, 384)],
    smem: ScalarMemory {
        flags: flags(&[(F::DLC, 14), (F::GLC, 16)]),
        has_offset: Field::ABSENT,
        has_register: Field::ABSENT,
        ..GCN.smem
    },
    lds: Access { frame: frame(0xd800_0000, 6, Field(18, 8)), ..GCN.lds },
    flat: Access { flags: GCN.flat.flags.with(&[(F::DLC, 12)]), offset: Field(0, 12), ..GCN.flat },
    buffer: Access { flags: RDNA_BUFFER_FLAGS.with(&[(F::TFE, 55)]), ..GCN.buffer },
    typed: Access {
        frame: frame(0xe800_0000, 6, Field(16, 3)),
        opcode_rest: Field(53, 1),
        flags: RDNA_BUFFER_FLAGS,
        ..GCN.typed
    },
    image: RDNA_IMAGE,
    sample: RDNA_IMAGE,
    no_scalar_address: [Operand::NULL.0; 3],
    image_is_layered: Field::ABSENT,
    scattering: Scattering::Optional { field: Field(1, 2), ends_in_range: false },
    ..GCN
};

const RDNA3_CACHE_BITS: FlagBits = flags(&[(F::SLC, 12), (F::DLC, 13), (F::GLC, 14)]);
const RDNA3_BUFFER_FLAGS: FlagBits = RDNA3_CACHE_BITS.with(&[(F::OFFEN, 54), (F::IDXEN, 55)]);
const RDNA3_IMAGE: Access = Access {
    flags: RDNA3_CACHE_BITS.with(&[(F::UNORM, 7), (F::A16, 16), (F::D16, 17), (F::TFE, 53), (F::LWE, 54)]),
    fourth: Field(58, 5),
    opcode_rest: Field::ABSENT,
    kind: Field(2, 3),
    ..RDNA_IMAGE
};

const RDNA3: Layout = Layout {
    frames: changed(
        RDNA.frames,
        &[
            (Format::ParamLoad, frame(0xce00_0000, 8, Field(20, 2))),
            (Format::QuadInterp, frame(0xcd00_0000, 8, Field(16, 7))),
        ],
    ),
    swaps_m0_and_null: true,
    register_halves: true,
    has_sdwa: false,
    has_vop3_dpp: true,
    has_dual_issue: true,
    smem: ScalarMemory { flags: flags(&[(F::DLC, 13), (F::GLC, 14)]), ..RDNA.smem },
    flat: Access {
        flags: RDNA3_CACHE_BITS.with(&[(F::SLC, 15)]),
        kind: Field(16, 2),
        to_lds: Field::ABSENT,
        ..GCN.flat
    },
    buffer: Access { flags: RDNA3_BUFFER_FLAGS.with(&[(F::TFE, 53)]), to_lds: Field::ABSENT, ..GCN.buffer },
    typed: Access { flags: RDNA3_BUFFER_FLAGS, ..GCN.typed },
    image: RDNA3_IMAGE,
    sample: RDNA3_IMAGE,
    // NULL, which has M0's old number.
    no_scalar_address: [Operand::M0.0; 3],
    scratch_has_vector_address: Field(55, 1),
    scattering: Scattering::Optional { field: Field(0, 1), ends_in_range: true },
    ..RDNA
};

const RDNA4_CACHE_BITS: FlagBits =
    flags(&[(F::SCOPE_SE, 50), (F::SCOPE_DEV, 51), (F::GLC, 52), (F::SLC, 53), (F::DLC, 54)]);

const RDNA4_FLAT: Access = Access {
    frame: frame(0xec00_0000, 6, Field(14, 8)),
    flags: RDNA4_CACHE_BITS,
    address: Field(64, 8),
    data: Field(55, 8),
    dst: Field(32, 8),
    third: Field(0, 7),
    offset: Field(72, 24),
    kind: Field(24, 2),
    ..GCN_LDS
};

const RDNA4_BUFFER: Access = Access {
    frame: frame(0xc400_0000, 6, Field(14, 8)),
    flags: RDNA4_CACHE_BITS.with(&[(F::OFFEN, 62), (F::IDXEN, 63)]),
    data: RDNA4_FLAT.dst,
    third: Field(41, 9),
    fourth: Field(0, 7),
    kind: Field(55, 7),
    ..RDNA4_FLAT
};

const RDNA4_IMAGE: Access = Access {
    frame: frame(0xd000_0000, 6, Field(14, 8)),
    flags: RDNA4_CACHE_BITS.with(&[(F::D16, 5), (F::A16, 6), (F::TFE, 55)]),
    fourth: Field::ABSENT,
    offset: Field(22, 4),
    kind: Field(0, 3),
    ..RDNA4_BUFFER
};

const RDNA4: Layout = Layout {
    frames: changed(RDNA3.frames, &[(Format::Smem, frame(0xf400_0000, 6, Field(13, 8)))]),
    bytes: {
        use Format::*;
        changed(GCN.bytes, &[(Flat, 12), (Global, 12), (Scratch, 12), (Mubuf, 12), (Mimg, 12)])
    },
    dual_moves_share_banks: true,
    smem: ScalarMemory {
        flags: flags(&[(F::SCOPE_SE, 21), (F::SCOPE_DEV, 22), (F::GLC, 23), (F::SLC, 24)]),
        offset: Field(32, 24),
        ..RDNA.smem
    },
    flat: RDNA4_FLAT,
    buffer: Access { flags: RDNA4_BUFFER.flags.with(&[(F::TFE, 22)]), ..RDNA4_BUFFER },
    typed: RDNA4_BUFFER,
    image: RDNA4_IMAGE,
    sample: Access {
        frame: frame(0xe400_0000, 6, Field(14, 8)),
        flags: RDNA4_IMAGE.flags.with(&[(F::TFE, 3), (F::UNORM, 13), (F::LWE, 40)]),
        fourth: Field(55, 9),
        ..RDNA4_IMAGE
    },
    scratch_has_vector_address: Field(49, 1),
    has_negative_flat_offsets: true,
    has_constant_buffer_offsets: false,
    resource_shift: 0,
    scattering: Scattering::Always,
    ..RDNA3
};
