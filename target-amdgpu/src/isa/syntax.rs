//! The shape and vocabulary of assembly text, for the printer and the parser alike.

use super::{Format, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType};
use smallvec::SmallVec;

/// One comma-separated operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Dst(usize),
    Src(usize),
    Immediate,
}

/// The operands that assembly spells out for `inst`, in order. Reads only its `op`, `encoding` and `flags`.
pub(super) fn slots(inst: &MachineInst) -> SmallVec<[Slot; 6]> {
    use Slot::{Dst, Immediate, Src};
    let info = inst.op.info();
    let data = if info.src[1] == OperandType::None { Dst(0) } else { Src(1) };
    let order: &[Slot] = match info.format {
        Format::Sopp | Format::Sopk if info.flags.contains(OpFlags::NO_IMMEDIATE) => &[],
        Format::Sopk if matches!(inst.op, Op::s_setreg_b32 | Op::s_setreg_imm32_b32) => &[Immediate, Src(0)],
        Format::Sopk if info.dst[0] == OperandType::None => &[Src(0), Immediate],
        Format::Sopp | Format::Sopk | Format::Pseudo => &[Dst(0), Immediate],
        Format::Sop1 if info.flags.contains(OpFlags::MESSAGE) => &[Dst(0), Immediate],
        Format::Mubuf | Format::Mimg => &[data, Src(0), Src(2), Src(3)],
        Format::Vopc if info.flags.contains(OpFlags::WRITES_EXEC) => &[Src(0), Src(1)],
        _ if info.flags.contains(OpFlags::ATOMIC) && !inst.returns_data() => &[Src(0), Src(1), Src(2)],
        _ if info.flags.contains(OpFlags::ACCUMULATES) => &[Dst(0), Src(0), Src(1)],
        _ => &[Dst(0), Dst(1), Src(0), Src(1), Src(2)],
    };
    let is_spelled = |&slot: &Slot| match slot_type(inst.op, slot) {
        OperandType::None => slot == Immediate,
        OperandType::LaneMask => !inst.encoding.is_dual(),
        _ => true,
    };
    order.iter().copied().filter(is_spelled).collect()
}

pub(super) fn slot_type(op: Op, slot: Slot) -> OperandType {
    match slot {
        Slot::Dst(index) => op.info().dst[index],
        Slot::Src(index) => op.info().src[index],
        Slot::Immediate => OperandType::None,
    }
}

/// The entries that an `op_sel` list has before the destination's.
pub(super) fn selectable_sources(op: Op) -> usize {
    op.sources_where(|ty| ty != OperandType::None).count_ones() as usize
}

/// The type by which the assembler reads a constant in a source.
pub(super) fn constant_type(op: Op, index: usize) -> OperandType {
    if op.info().flags.contains(OpFlags::MIXED_PRECISION) { OperandType::F16 } else { op.info().src[index] }
}

pub(super) const FIRST_TRAP_TEMPORARY: u16 = 108;

/// Names for one register and, where there is one, for the pair that starts at it.
pub(super) const SPECIAL_REGISTERS: [(Operand, &str, &str); 13] = [
    (Operand::VCC, "vcc_lo", "vcc"),
    (Operand::VCC_HI, "vcc_hi", ""),
    (Operand::M0, "m0", ""),
    (Operand::NULL, "null", "null"),
    (Operand::EXEC, "exec_lo", "exec"),
    (Operand::EXEC_HI, "exec_hi", ""),
    (Operand::SHARED_BASE, "src_shared_base", "src_shared_base"),
    (Operand::SHARED_LIMIT, "src_shared_limit", "src_shared_limit"),
    (Operand::PRIVATE_BASE, "src_private_base", "src_private_base"),
    (Operand::PRIVATE_LIMIT, "src_private_limit", "src_private_limit"),
    (Operand::VCCZ, "src_vccz", "src_vccz"),
    (Operand::EXECZ, "src_execz", "src_execz"),
    (Operand::SCC, "src_scc", "src_scc"),
];

pub(super) const INLINE_FLOATS: [&str; 9] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
pub(super) const INVERSE_TWO_PI_AS_DOUBLE: &str = "0.15915494309189532";

/// Flags that are one word, in the order that the assembler wants them.
pub(super) const FLAG_WORDS: [(InstFlags, &str); 8] = [
    (InstFlags::UNORM, "unorm"),
    (InstFlags::GLC, "glc"),
    (InstFlags::SLC, "slc"),
    (InstFlags::DLC, "dlc"),
    (InstFlags::A16, "a16"),
    (InstFlags::TFE, "tfe"),
    (InstFlags::D16, "d16"),
    (InstFlags::CLAMP, "clamp"),
];

pub(super) const OUTPUT_MODIFIERS: [&str; 4] = ["mul:1", "mul:2", "mul:4", "div:2"];
pub(super) const SDWA_SELECTORS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
pub(super) const SDWA_UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
pub(super) const IMAGE_DIM_PREFIX: &str = "SQ_RSRC_IMG_";
pub(super) const IMAGE_DIMS: [&str; 8] = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];

/// DPP controls beyond `quad_perm`: name, first control, and the least and greatest amount added to it.
pub(super) const DPP_CONTROLS: [(&str, u16, u16, u16); 7] = [
    ("row_shl", 0x100, 1, 15),
    ("row_shr", 0x110, 1, 15),
    ("row_ror", 0x120, 1, 15),
    ("row_mirror", 0x140, 0, 0),
    ("row_half_mirror", 0x141, 0, 0),
    ("row_share", 0x150, 0, 15),
    ("row_xmask", 0x160, 0, 15),
];
pub(super) const LAST_QUAD_PERM: u16 = 0xff;

/// The name and amount of a DPP control; a name that takes no amount has `None`.
pub(super) fn dpp_control_name(control: u16) -> Option<(&'static str, Option<u16>)> {
    let &(name, base, _, most) = DPP_CONTROLS.iter().find(|row| (row.1 + row.2..=row.1 + row.3).contains(&control))?;
    Some((name, (most != 0).then_some(control - base)))
}

pub(super) const DELAY_DEPENDENCIES: [&str; 12] = [
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
pub(super) const DELAY_SKIPS: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

/// The fields of `s_delay_alu`: name, position, width and the names of its values.
pub(super) const DELAY_FIELDS: [(&str, u32, u32, &[&str]); 3] =
    [("instid0", 0, 4, &DELAY_DEPENDENCIES), ("instskip", 4, 3, &DELAY_SKIPS), ("instid1", 7, 4, &DELAY_DEPENDENCIES)];
