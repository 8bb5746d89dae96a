//! Interpolations and exports, whose fields resemble those of no other format.

use super::layout::{Field, Layout, vop3};
use super::table::Cell;
use super::{Format, MachineInst, Op, Operand, OperandType, SourceModifiers};
use crate::target::{Chip, Generation};

pub(super) const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
pub(super) const PARAMETERS: [&str; 3] = ["p10", "p20", "p0"];
const LAST_ATTRIBUTE: u8 = 32;

mod short {
    use super::Field;
    /// The weight's register, or the parameter.
    pub const SOURCE: Field = Field(0, 8);
    pub const CHANNEL: Field = Field(8, 2);
    pub const NUMBER: Field = Field(10, 6);
    pub const DST: Field = Field(18, 8);
}

/// These take the place of VOP3's first source.
mod long {
    use super::Field;
    pub const NUMBER: Field = Field(32, 6);
    pub const CHANNEL: Field = Field(38, 2);
    pub const HIGH: Field = Field(40, 1);
}

mod load {
    use super::Field;
    pub const DST: Field = Field(0, 8);
    /// How many vector results may be in flight, in four bits. RDNA 4 has a bit for sources of accesses after those.
    pub const WAIT_FOR_VECTORS: Field = Field(16, 4);
    pub const SKIP_WAIT_FOR_MEMORY: Field = Field(23, 1);
}

mod quad {
    use super::Field;
    pub const WAIT_FOR_EXPORTS: Field = Field(8, 3);
    pub const HALVES: Field = Field(11, 4);
}

/// In a parameter load's `literal`, below the bit that RDNA 4 adds.
pub(super) const VECTOR_WAIT_BITS: u32 = 4;
pub(super) const EXPORT_WAIT_BITS: u32 = 3;

/// A bit for each operand that is half a register, as in `op_sel`.
pub(super) const fn halves_of(op: Op) -> u8 {
    match op {
        Op::v_interp_p10_f16_f32 | Op::v_interp_p10_rtz_f16_f32 => 0b0101,
        Op::v_interp_p2_f16_f32 | Op::v_interp_p2_rtz_f16_f32 => 0b1001,
        _ => 0,
    }
}

mod export {
    use super::Field;
    pub const ENABLED: Field = Field(0, 4);
    pub const TARGET: Field = Field(4, 6);
    pub const COMPRESSED: Field = Field(10, 1);
    pub const DONE: Field = Field(11, 1);
    pub const VALID_MASK: Field = Field(12, 1);
    pub const ROW: Field = Field(13, 1);
    pub const SOURCES: [Field; 4] = [Field(32, 8), Field(40, 8), Field(48, 8), Field(56, 8)];
}

/// What an interpolation reads of the primitive that M0 points to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attribute {
    pub number: u8,
    pub channel: u8,
    /// For a move: 0 for P1 - P0, 1 for P2 - P0, and 2 for P0.
    pub parameter: u8,
    /// Of two 16-bit attributes that share a channel, the second.
    pub is_high: bool,
}

impl Attribute {
    pub const fn from_imm(imm: i32) -> Self {
        let [number, channel, parameter, high] = imm.to_le_bytes();
        Self { number, channel, parameter, is_high: high != 0 }
    }

    pub const fn to_imm(self) -> i32 {
        i32::from_le_bytes([self.number, self.channel, self.parameter, self.is_high as u8])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Export {
    pub target: u8,
    /// Each of the first two sources holds two 16-bit channels.
    pub is_compressed: bool,
    /// The last export of a pixel's colours, or of a vertex's positions.
    pub is_done: bool,
    /// `exec` says which pixels survive. From RDNA 3 on it always does.
    pub has_valid_mask: bool,
    /// M0 says which row of a mesh shader's output it is.
    pub has_row: bool,
}

impl Export {
    pub const TARGETS: u8 = 64;
    pub const FIRST_COLOUR: u8 = 0;
    pub const DEPTH: u8 = 8;
    pub const NULL: u8 = 9;

    pub const fn from_imm(imm: i32) -> Self {
        let [target, flags, ..] = imm.to_le_bytes();
        Self {
            target,
            is_compressed: flags & 1 != 0,
            is_done: flags & 2 != 0,
            has_valid_mask: flags & 4 != 0,
            has_row: flags & 8 != 0,
        }
    }

    pub const fn to_imm(self) -> i32 {
        let flags = self.is_compressed as u8
            | (self.is_done as u8) << 1
            | (self.has_valid_mask as u8) << 2
            | (self.has_row as u8) << 3;
        i32::from_le_bytes([self.target, flags, 0, 0])
    }

    /// `None` if the generation has no such target.
    pub(super) fn target_name(target: u8, generation: Generation) -> Option<String> {
        let (is_rdna, is_rdna3) = (!generation.is_gcn(), generation >= Generation::Gfx11);
        Some(match target {
            0..Self::DEPTH => format!("mrt{target}"),
            Self::DEPTH => "mrtz".into(),
            Self::NULL if !is_rdna3 => "null".into(),
            12..=16 if target < 16 || is_rdna => format!("pos{}", target - 12),
            20 if is_rdna => "prim".into(),
            21 | 22 if is_rdna3 => format!("dual_src_blend{}", target - 21),
            32..Self::TARGETS if !is_rdna3 => format!("param{}", target - 32),
            _ => return None,
        })
    }

    /// The source that a channel comes from.
    pub const fn source_of(self, channel: usize) -> usize {
        if self.is_compressed { channel / 2 } else { channel }
    }
}

pub(super) fn check(inst: &MachineInst, generation: Generation) -> Result<(), &'static str> {
    let (info, export, attribute) = (inst.op.info(), Export::from_imm(inst.imm), Attribute::from_imm(inst.imm));
    let is_export = info.format == Format::Export;
    let mut operands = inst.dst.iter().zip(info.dst).chain(inst.src.iter().zip(info.src));
    let parameters = if inst.op == Op::v_interp_mov_f32 { PARAMETERS.len() } else { 1 };
    let modifiers = SourceModifiers { op_sel: inst.modifiers.op_sel & !halves_of(inst.op), ..inst.modifiers };
    let wait_bits = match info.format {
        Format::ParamLoad => VECTOR_WAIT_BITS + u32::from(generation >= Generation::Gfx12),
        Format::QuadInterp => EXPORT_WAIT_BITS,
        _ => 0,
    };
    let fault = if (inst.flags, modifiers, inst.omod, inst.literal >> wait_bits) != Default::default() {
        "the instruction takes no such modifier"
    } else if !operands.all(|(&it, ty)| ty == OperandType::None || it.is_vgpr() || is_export && it == Operand::NONE) {
        "an operand is missing or no vector register"
    } else if !is_export {
        let exists = attribute.number <= LAST_ATTRIBUTE
            && usize::from(attribute.channel) < CHANNELS.len()
            && usize::from(attribute.parameter) < parameters
            && (!attribute.is_high || info.format == Format::LongInterp);
        return if exists { Ok(()) } else { Err("no such attribute") };
    } else if Export::target_name(export.target, generation).is_none() {
        "no such target"
    } else if generation >= Generation::Gfx11 && (export.is_compressed || export.has_valid_mask) {
        "the chip has neither `compr` nor `vm`"
    } else if generation < Generation::Gfx11 && export.has_row {
        "the chip has no `row_en`"
    } else if export.is_compressed && inst.src[2..] != [Operand::NONE; 2] {
        "a compressed export has two sources"
    } else {
        return Ok(());
    };
    Err(fault)
}

/// All but the prefix and the opcode.
pub(super) fn fields(inst: &MachineInst) -> u64 {
    let register = |field: Field, register: Operand| if register == Operand::NONE { 0 } else { field.put(register.0) };
    let (attribute, controls) = (Attribute::from_imm(inst.imm), Export::from_imm(inst.imm));
    match inst.op.info().format {
        Format::Interp => {
            register(short::DST, inst.dst[0])
                | register(short::SOURCE, inst.src[0])
                | short::SOURCE.put(attribute.parameter)
                | short::CHANNEL.put(attribute.channel)
                | short::NUMBER.put(attribute.number)
        }
        Format::LongInterp => {
            register(vop3::DST, inst.dst[0])
                | register(vop3::SRC[1], inst.src[0])
                | register(vop3::SRC[2], inst.src[1])
                | long::NUMBER.put(attribute.number)
                | long::CHANNEL.put(attribute.channel)
                | long::HIGH.put(attribute.is_high)
        }
        Format::ParamLoad => {
            register(load::DST, inst.dst[0])
                | short::CHANNEL.put(attribute.channel)
                | short::NUMBER.put(attribute.number)
                | load::WAIT_FOR_VECTORS.put(inst.literal % (1 << VECTOR_WAIT_BITS))
                | load::SKIP_WAIT_FOR_MEMORY.put(inst.literal >> VECTOR_WAIT_BITS)
        }
        Format::QuadInterp => {
            vop3::SRC.into_iter().zip(inst.src).map(|(field, source)| register(field, source)).sum::<u64>()
                | register(vop3::DST, inst.dst[0])
                | quad::WAIT_FOR_EXPORTS.put(inst.literal)
                | quad::HALVES.put(inst.modifiers.op_sel)
        }
        _ => {
            let enabled =
                (0..4).map(|channel| u8::from(inst.src[controls.source_of(channel)] != Operand::NONE) << channel);
            export::SOURCES.into_iter().zip(inst.src).map(|(field, source)| register(field, source)).sum::<u64>()
                | export::ENABLED.put(enabled.sum::<u8>())
                | export::TARGET.put(controls.target)
                | export::COMPRESSED.put(controls.is_compressed)
                | export::DONE.put(controls.is_done)
                | export::VALID_MASK.put(controls.has_valid_mask)
                | export::ROW.put(controls.has_row)
        }
    }
}

/// `None` if the bits start an instruction of another format.
pub(super) fn decode(bits: u64, chip: &Chip) -> Option<MachineInst> {
    let op = [Format::Interp, Format::LongInterp, Format::ParamLoad, Format::QuadInterp, Format::Export]
        .into_iter()
        .find_map(|format| {
            let frame =
                Some(Layout::of(chip.generation).frames[format as usize]).filter(|it| it.matches(bits as u32))?;
            Op::from_cell(format, Cell::plain(frame.opcode.get(bits) as u16), chip)
        })?;
    let (number, is_set) = (|field: Field| field.get(bits) as u8, |field: Field| field.get(bits) != 0);
    let register = |field: Field| Operand::vgpr(number(field).into());
    let sources = op.explicit_sources();
    Some(match op.info().format {
        Format::Interp => {
            let parameter = if sources == 0 { number(short::SOURCE) } else { 0 };
            let attribute =
                Attribute { number: number(short::NUMBER), channel: number(short::CHANNEL), parameter, is_high: false };
            MachineInst::new(op, &[register(short::DST)], &[register(short::SOURCE)][..sources])
                .with_imm(attribute.to_imm())
        }
        Format::LongInterp => {
            let (channel, is_high) = (number(long::CHANNEL), is_set(long::HIGH));
            let attribute = Attribute { number: number(long::NUMBER), channel, parameter: 0, is_high };
            let all = [register(vop3::SRC[1]), register(vop3::SRC[2])];
            MachineInst::new(op, &[register(vop3::DST)], &all[..sources]).with_imm(attribute.to_imm())
        }
        Format::ParamLoad => {
            let attribute =
                Attribute { number: number(short::NUMBER), channel: number(short::CHANNEL), ..Attribute::default() };
            let waits = number(load::WAIT_FOR_VECTORS) | number(load::SKIP_WAIT_FOR_MEMORY) << VECTOR_WAIT_BITS;
            MachineInst {
                literal: waits.into(),
                ..MachineInst::new(op, &[register(load::DST)], &[]).with_imm(attribute.to_imm())
            }
        }
        Format::QuadInterp => {
            let mut inst = MachineInst::new(op, &[register(vop3::DST)], &vop3::SRC.map(register));
            (inst.literal, inst.modifiers.op_sel) = (number(quad::WAIT_FOR_EXPORTS).into(), number(quad::HALVES));
            inst
        }
        _ => {
            let [is_compressed, is_done, has_valid_mask, has_row] =
                [export::COMPRESSED, export::DONE, export::VALID_MASK, export::ROW].map(is_set);
            let controls = Export { target: number(export::TARGET), is_compressed, is_done, has_valid_mask, has_row };
            let mut inst = MachineInst::new(op, &[], &[]).with_imm(controls.to_imm());
            for channel in (0..4).filter(|channel| number(export::ENABLED) >> channel & 1 != 0) {
                inst.src[controls.source_of(channel)] = register(export::SOURCES[controls.source_of(channel)]);
            }
            inst
        }
    })
}
