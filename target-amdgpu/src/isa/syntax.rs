//! The shape and vocabulary of assembly text, for the printer and the parser alike.

use super::layout::Layout;
use super::{Format, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::Generation;
use smallvec::SmallVec;
use std::ops::{Range, RangeInclusive};

/// One comma-separated operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Dst(usize),
    Src(usize),
    Immediate,
}

/// The operands that assembly spells out for `inst`, in order. Reads only its `op`, `encoding` and `flags`.
pub(super) fn slots(inst: &MachineInst, layout: &Layout) -> SmallVec<[Slot; 6]> {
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
        Format::Sopc if inst.op == Op::s_set_gpr_idx_on => &[Src(0), Immediate],
        Format::Vopc if inst.op.writes_only_exec(layout) => &[Src(0), Src(1)],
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
    let sources = op.sources_where(|ty| ty != OperandType::None).count_ones() as usize;
    sources + usize::from(op.info().flags.contains(OpFlags::RESULT_BYTE))
}

/// The type by which the assembler reads a constant in a source.
pub(super) fn constant_type(op: Op, index: usize) -> OperandType {
    if op.info().flags.contains(OpFlags::MIXED_PRECISION) { OperandType::F16 } else { op.info().src[index] }
}

/// What GCN has in place of its last four general registers, in the form of `SPECIAL_REGISTERS`.
pub(super) const GCN_REGISTERS: [(Operand, &str, &str); 4] = [
    (Operand::FLAT_SCRATCH, "flat_scratch_lo", "flat_scratch"),
    (Operand::FLAT_SCRATCH.offset(1), "flat_scratch_hi", ""),
    (Operand::XNACK_MASK, "xnack_mask_lo", "xnack_mask"),
    (Operand::XNACK_MASK.offset(1), "xnack_mask_hi", ""),
];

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

/// Flags that are one word, in the order that the assembler wants them. The cache policy and `da` part the groups.
pub(super) const FLAG_WORDS: [&[(InstFlags, &str)]; 3] = [
    &[(InstFlags::UNORM, "unorm")],
    &[(InstFlags::A16, "a16"), (InstFlags::TFE, "tfe"), (InstFlags::LWE, "lwe")],
    &[(InstFlags::D16, "d16"), (InstFlags::CLAMP, "clamp")],
];

pub(super) const ADDRESSING_WORDS: [(InstFlags, &str); 2] = [(InstFlags::IDXEN, "idxen"), (InstFlags::OFFEN, "offen")];

/// The words for the cache policy of `op`; none where it is a temporal hint and a scope.
pub(super) fn cache_words(op: Op, layout: &Layout) -> &'static [(InstFlags, &'static str)] {
    match layout.flat.flags.all.contains(InstFlags::SC1) && op.info().format != Format::Smem {
        _ if layout.has_scopes() => &[],
        true => &[(InstFlags::SC0, "sc0"), (InstFlags::NT, "nt"), (InstFlags::SC1, "sc1")],
        false => &[(InstFlags::GLC, "glc"), (InstFlags::SLC, "slc"), (InstFlags::DLC, "dlc"), (InstFlags::SC1, "scc")],
    }
}

pub(super) const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];

/// The prefix of the temporal hints of `op`, and their names; empty for a value that is reserved.
pub(super) fn temporal_hints(op: Op) -> (&'static str, [&'static str; 8]) {
    match op.info().flags {
        flags if flags.contains(OpFlags::ATOMIC) => {
            ("TH_ATOMIC_", ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""])
        }
        flags if flags.contains(OpFlags::STORE) => {
            ("TH_STORE_", ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
        }
        _ => ("TH_LOAD_", ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""]),
    }
}

/// At system scope, this hint of a load or a store has this name.
pub(super) const BYPASS: (u32, &str) = (3, "BYPASS");

pub(super) fn temporal_hint_name(inst: &MachineInst) -> Option<&'static str> {
    let (hint, is_atomic) = (inst.flags.temporal_hint(), inst.op.info().flags.contains(OpFlags::ATOMIC));
    if hint == BYPASS.0 && !is_atomic && inst.flags.contains(InstFlags::SCOPE_SYS) {
        return Some(BYPASS.1);
    }
    Some(temporal_hints(inst.op).1[hint as usize]).filter(|name| !name.is_empty())
}

/// RDNA 4's `byte_sel` of a conversion from an 8-bit float, from its `op_sel`; and the reverse.
pub(super) const fn mirrored_byte(bits: u8) -> u8 {
    bits >> 1 & 1 | bits << 1 & 2
}

pub(super) const OUTPUT_MODIFIERS: [&str; 4] = ["mul:1", "mul:2", "mul:4", "div:2"];
pub(super) const SDWA_SELECTORS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
pub(super) const SDWA_UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
pub(super) const IMAGE_DIM_PREFIX: &str = "SQ_RSRC_IMG_";
pub(super) const IMAGE_DIMS: [&str; 8] = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];

/// A DPP control beyond `quad_perm`.
pub(super) struct DppControl {
    pub name: &'static str,
    /// The control that goes with the least amount.
    pub first: u16,
    /// Empty if the name takes no amount.
    pub amounts: Range<u16>,
    generations: RangeInclusive<Generation>,
}

impl DppControl {
    pub fn all(generation: Generation) -> impl Iterator<Item = Self> {
        use Generation::*;
        let rows = [
            ("row_shl", 0x101, 1..16, Gfx9..=Gfx12),
            ("row_shr", 0x111, 1..16, Gfx9..=Gfx12),
            ("row_ror", 0x121, 1..16, Gfx9..=Gfx12),
            ("wave_shl", 0x130, 1..2, Gfx9..=Gfx942),
            ("wave_rol", 0x134, 1..2, Gfx9..=Gfx942),
            ("wave_shr", 0x138, 1..2, Gfx9..=Gfx942),
            ("wave_ror", 0x13c, 1..2, Gfx9..=Gfx942),
            ("row_mirror", 0x140, 0..0, Gfx9..=Gfx12),
            ("row_half_mirror", 0x141, 0..0, Gfx9..=Gfx12),
            ("row_bcast", 0x142, 15..16, Gfx9..=Gfx942),
            ("row_bcast", 0x143, 31..32, Gfx9..=Gfx942),
            ("row_newbcast", 0x150, 0..16, Gfx90a..=Gfx942),
            ("row_share", 0x150, 0..16, Gfx10..=Gfx12),
            ("row_xmask", 0x160, 0..16, Gfx10..=Gfx12),
        ];
        let rows =
            rows.into_iter().map(|(name, first, amounts, generations)| Self { name, first, amounts, generations });
        rows.filter(move |row| row.generations.contains(&generation))
    }
}

pub(super) const LAST_QUAD_PERM: u16 = 0xff;

/// The name and amount of a DPP control; a name that takes no amount has `None`.
pub(super) fn dpp_control_name(control: u16, generation: Generation) -> Option<(&'static str, Option<u16>)> {
    DppControl::all(generation).find_map(|mut row| {
        let step = control.checked_sub(row.first)?;
        let amount = row.amounts.nth(step.into());
        (amount.is_some() || step == 0).then_some((row.name, amount))
    })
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
