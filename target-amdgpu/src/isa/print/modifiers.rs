//! The words that follow an instruction's operands.

use super::Printer;
use crate::isa::layout::DST_HALF;
use crate::isa::{Dpp16, Encoding, Format, InstFlags, Mfma, Op, OpFlags, Operand, OperandType, Sdwa, syntax};
use crate::target::Generation;
use std::fmt::{Result, Write};

impl Printer<'_> {
    pub(super) fn modifiers(&mut self) -> Result {
        let inst = self.inst;
        if inst.op.info().format.is_vector_alu() {
            self.controls()?;
        } else {
            self.memory_modifiers()?;
        }
        let [before_policy, before_layers, last] = syntax::FLAG_WORDS;
        self.words(before_policy)?;
        self.cache_policy()?;
        self.words(before_layers)?;
        if inst.op.info().format == Format::Mimg && self.layout.image_is_layered.exists() && inst.image_is_layered() {
            self.text.push_str(" da");
        }
        self.words(last)?;
        if inst.omod != 0 {
            write!(self.text, " {}", syntax::OUTPUT_MODIFIERS[usize::from(inst.omod & 3)])?;
        }
        match inst.encoding {
            Encoding::Sdwa => self.sdwa(),
            Encoding::DualX => self.text.write_str(" :: "),
            encoding if encoding.is_dpp() => self.dpp(),
            _ if inst.op.cell(self.target.generation()).has_lds_bit() => self.text.write_str(" lds"),
            _ => Ok(()),
        }
    }

    fn words(&mut self, words: &[(InstFlags, &str)]) -> Result {
        words.iter().filter(|row| self.inst.flags.contains(row.0)).try_for_each(|row| write!(self.text, " {}", row.1))
    }

    /// A field that is left out when it is zero.
    fn number(&mut self, name: &str, value: impl Into<i32>) -> Result {
        match value.into() {
            0 => Ok(()),
            value => write!(self.text, " {name}:{value}"),
        }
    }

    fn cache_policy(&mut self) -> Result {
        let inst = self.inst;
        self.words(syntax::cache_words(inst.op, self.layout))?;
        if self.layout.has_scopes() && inst.flags.temporal_hint() != 0 {
            let (prefix, name) = (syntax::temporal_hints(inst.op).0, syntax::temporal_hint_name(inst).unwrap_or("?"));
            write!(self.text, " th:{prefix}{name}")?;
        }
        match inst.flags.scope() {
            0 => Ok(()),
            scope => write!(self.text, " scope:{}", syntax::SCOPES[scope as usize]),
        }
    }

    /// What a vector instruction has in `op_sel`, or in its place.
    fn controls(&mut self) -> Result {
        let (inst, info) = (self.inst, self.inst.op.info());
        let op_sel = inst.modifiers.op_sel;
        match info.flags {
            flags if flags.contains(OpFlags::MFMA) => self.mfma(),
            flags if flags.contains(OpFlags::TRUTH_TABLE) => {
                self.number("bitop3", inst.imm).and_then(|()| self.operand_selects())
            }
            flags if flags.contains(OpFlags::SPARSE) => {
                self.number("index_key", op_sel).and_then(|()| self.packed_signs())
            }
            flags if flags.contains(OpFlags::RESULT_BYTE) && self.layout.register_halves => {
                self.number("byte_sel", op_sel >> 2)
            }
            flags
                if flags.contains(OpFlags::FROM_FP8)
                    && info.src[0] == OperandType::B32
                    && info.format == Format::Vop1 =>
            {
                self.number("byte_sel", syntax::mirrored_byte(op_sel))
            }
            _ => self.operand_selects(),
        }
    }

    fn mfma(&mut self) -> Result {
        let control = Mfma::from_imm(self.inst.imm);
        self.number("cbsz", control.cbsz)?;
        self.number("abid", control.abid)?;
        let negates = self.inst.op.info().src[0] == OperandType::F64 && self.target.generation() == Generation::Gfx942;
        if negates { self.bit_list("neg", control.blgp, 0, 3) } else { self.number("blgp", control.blgp) }
    }

    fn packed_signs(&mut self) -> Result {
        let (modifiers, count) = (self.inst.modifiers, syntax::selectable_sources(self.inst.op));
        self.bit_list("neg_lo", modifiers.neg, 0, count)?;
        self.bit_list("neg_hi", modifiers.abs, 0, count)
    }

    fn list(&mut self, name: &str, values: impl Iterator<Item = u32>) -> Result {
        write!(self.text, " {name}:")?;
        for (position, value) in values.enumerate() {
            write!(self.text, "{}{value}", if position == 0 { '[' } else { ',' })?;
        }
        self.text.write_str("]")
    }

    fn bit_list(&mut self, name: &str, mask: u8, default: u8, count: usize) -> Result {
        if (mask ^ default) & ((1 << count) - 1) == 0 {
            return Ok(());
        }
        self.list(name, (0..count).map(|index| u32::from(mask >> index & 1)))
    }

    fn operand_selects(&mut self) -> Result {
        let (op, modifiers) = (self.inst.op, self.inst.modifiers);
        let count = syntax::selectable_sources(op);
        match op.info().format {
            Format::Vop3p => {
                let is_mixed = op.info().flags.contains(OpFlags::MIXED_PRECISION);
                self.bit_list("op_sel", modifiers.op_sel, 0, count)?;
                self.bit_list(
                    "op_sel_hi",
                    modifiers.op_sel_hi | op.fixed_op_sel_hi(),
                    if is_mixed { 0 } else { 7 },
                    count,
                )?;
                if is_mixed { Ok(()) } else { self.packed_signs() }
            }
            _ if op.info().flags.contains(OpFlags::CROSS_LANE) => self.bit_list("op_sel", modifiers.op_sel, 0, 2),
            // Its registers name their halves, and the assembler takes no list beside them.
            _ if op == Op::v_cndmask_b16 => Ok(()),
            _ if self.inst.is_long_vector() => {
                let packed = modifiers.op_sel & !DST_HALF | u8::from(modifiers.op_sel & DST_HALF != 0) << count;
                self.bit_list("op_sel", packed, 0, count + 1)
            }
            _ => Ok(()),
        }
    }

    fn memory_modifiers(&mut self) -> Result {
        let (inst, info) = (self.inst, self.inst.op.info());
        if info.flags.contains(OpFlags::TYPED) {
            write!(self.text, " format:{}", inst.literal)?;
        }
        self.words(&syntax::ADDRESSING_WORDS)?;
        match info.format {
            Format::Mimg if self.layout.image_is_layered.exists() => write!(self.text, " dmask:{:#x}", inst.imm & 15),
            Format::Smem if inst.flags.contains(InstFlags::ZERO_OFFSET) => self.text.write_str(" offset:0"),
            Format::Mimg => {
                let dim = syntax::IMAGE_DIMS[inst.imm as usize >> 4 & 7];
                write!(self.text, " dmask:{:#x} dim:{}{dim}", inst.imm & 15, syntax::IMAGE_DIM_PREFIX)
            }
            Format::Smem if matches!(inst.src[1], Operand::NONE | Operand::NULL) => Ok(()),
            format if inst.imm == 0 || format.is_scalar_alu() || format == Format::Pseudo => Ok(()),
            _ if info.flags.contains(OpFlags::TWO_OFFSETS) => {
                self.number("offset0", inst.imm & 0xff)?;
                self.number("offset1", inst.imm >> 8)
            }
            _ => write!(self.text, " offset:{}", inst.imm),
        }
    }

    fn sdwa(&mut self) -> Result {
        let (sdwa, format) = (Sdwa::from_imm(self.inst.imm), self.inst.op.info().format);
        let name = |names: &[&'static str], value: u8| names.get(usize::from(value)).copied().unwrap_or("?");
        if format != Format::Vopc && !self.inst.op.info().flags.contains(OpFlags::FROM_FP8) {
            let (selector, unused) =
                (name(&syntax::SDWA_SELECTORS, sdwa.dst_sel), name(&syntax::SDWA_UNUSED, sdwa.dst_unused));
            write!(self.text, " dst_sel:{selector} dst_unused:{unused}")?;
        }
        let sources = if format == Format::Vop1 { 1 } else { 2 };
        (0..sources).try_for_each(|index| {
            write!(self.text, " src{index}_sel:{}", name(&syntax::SDWA_SELECTORS, sdwa.src_sel[index]))
        })
    }

    fn dpp(&mut self) -> Result {
        let imm = self.inst.imm;
        if matches!(self.inst.encoding, Encoding::Dpp8 | Encoding::Vop3Dpp8) {
            self.list("dpp8", (0..8).map(|lane| imm as u32 >> (3 * lane) & 7))?;
        } else {
            let dpp = Dpp16::from_imm(imm);
            match syntax::dpp_control_name(dpp.control, self.target.generation()) {
                Some((name, Some(amount))) => write!(self.text, " {name}:{amount}")?,
                Some((name, None)) => write!(self.text, " {name}")?,
                None => self.list("quad_perm", (0..4).map(|lane| u32::from(dpp.control) >> (2 * lane) & 3))?,
            }
            write!(self.text, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
            self.text.push_str(if dpp.bound_ctrl { " bound_ctrl:1" } else { "" });
        }
        self.text.write_str(if self.inst.flags.contains(InstFlags::FETCH_INACTIVE) { " fi:1" } else { "" })
    }
}
