//! Machine instructions to the text that LLVM's assembler turns into the same bytes.

use super::layout::{DST_HALF, Layout};
use super::syntax::{self, Slot};
use super::{Dpp16, Encoding, Format, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType, Sdwa, WaitCounts};
use crate::target::Target;
use std::fmt::{Result, Write};

/// Appends `inst` without a line break. The first half of a pair ends in ` :: `, ready for the second.
pub fn print(inst: &MachineInst, target: &Target, text: &mut String) {
    // Writing to a string cannot fail.
    let _ = Printer { inst, target, text }.instruction();
}

/// Appends the name of the `dwords` registers that start at `register`.
pub(crate) fn print_register(register: Operand, dwords: u32, text: &mut String) -> Result {
    if let Some(&(_, single, pair)) = syntax::SPECIAL_REGISTERS.iter().find(|row| row.0 == register) {
        return text.write_str(if dwords > 1 { pair } else { single });
    }
    let (file, first) = match register.0 {
        number @ Operand::FIRST_VGPR.. => ("v", number - Operand::FIRST_VGPR),
        number @ syntax::FIRST_TRAP_TEMPORARY.. => ("ttmp", number - syntax::FIRST_TRAP_TEMPORARY),
        number => ("s", number),
    };
    match dwords {
        0 | 1 => write!(text, "{file}{first}"),
        _ => write!(text, "{file}[{first}:{}]", u32::from(first) + dwords - 1),
    }
}

struct Printer<'a> {
    inst: &'a MachineInst,
    target: &'a Target,
    text: &'a mut String,
}

impl Printer<'_> {
    fn instruction(&mut self) -> Result {
        self.mnemonic()?;
        for (position, slot) in syntax::slots(self.inst).into_iter().enumerate() {
            self.text.push_str(if position == 0 { " " } else { ", " });
            match slot {
                Slot::Dst(index) => self.destination(index)?,
                Slot::Src(index) => self.source(index)?,
                Slot::Immediate => self.immediate()?,
            }
        }
        if self.inst.op.info().format.is_vector_alu() {
            self.operand_selects()?;
        } else {
            self.memory_modifiers()?;
        }
        for (_, word) in syntax::FLAG_WORDS.iter().filter(|row| self.inst.flags.contains(row.0)) {
            write!(self.text, " {word}")?;
        }
        if self.inst.omod != 0 {
            write!(self.text, " {}", syntax::OUTPUT_MODIFIERS[usize::from(self.inst.omod & 3)])?;
        }
        match self.inst.encoding {
            Encoding::Sdwa => self.sdwa(),
            Encoding::DualX => self.text.write_str(" :: "),
            encoding if encoding.is_dpp() => self.dpp(),
            _ => Ok(()),
        }
    }

    fn mnemonic(&mut self) -> Result {
        let info = self.inst.op.info();
        let mnemonic = self.inst.op.mnemonic(self.target.generation());
        let has_two_sizes = info.format.is_short_vector() && !info.flags.contains(OpFlags::NO_VOP3);
        let suffix = match self.inst.encoding {
            Encoding::DualX | Encoding::DualY => return write!(self.text, "v_dual_{}", &mnemonic["v_".len()..]),
            Encoding::Native if has_two_sizes && info.src[0] != OperandType::None => "_e32",
            Encoding::Vop3 if has_two_sizes => "_e64",
            Encoding::Sdwa => "_sdwa",
            Encoding::Dpp16 | Encoding::Dpp8 => "_dpp",
            Encoding::Vop3Dpp16 | Encoding::Vop3Dpp8 => "_e64_dpp",
            _ => "",
        };
        write!(self.text, "{mnemonic}{suffix}")
    }

    fn register(&mut self, register: Operand, dwords: u32, ty: OperandType, half: u8) -> Result {
        print_register(register, dwords, self.text)?;
        let names_half =
            Layout::of(self.target.generation()).register_halves && self.inst.op.info().format != Format::Vop3p;
        if names_half && ty.is_16_bit() && register.is_vgpr() {
            self.text.push_str(if self.inst.modifiers.op_sel & half == 0 { ".l" } else { ".h" });
        }
        Ok(())
    }

    fn destination(&mut self, index: usize) -> Result {
        let inst = self.inst;
        self.register(inst.dst[index], inst.dst_dwords(index, self.target.wave), inst.op.info().dst[index], DST_HALF)
    }

    fn source(&mut self, index: usize) -> Result {
        let (inst, info) = (self.inst, self.inst.op.info());
        let has_signs = info.format != Format::Vop3p || info.flags.contains(OpFlags::MIXED_PRECISION);
        let is_set = |mask: u8| has_signs && mask >> index & 1 != 0;
        let is_constant = inst.src[index].is_inline_constant() || inst.src[index] == Operand::LITERAL;
        let is_extended = inst.encoding == Encoding::Sdwa && index < 2 && Sdwa::from_imm(inst.imm).sign_extend[index];
        let (open, close) = match (is_set(inst.modifiers.neg), is_set(inst.modifiers.abs)) {
            _ if is_extended => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (true, false) if is_constant => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, true) => ("|", "|"),
            (false, false) => ("", ""),
        };
        self.text.push_str(open);
        self.plain_source(index)?;
        self.text.write_str(close)
    }

    fn plain_source(&mut self, index: usize) -> Result {
        let (inst, info) = (self.inst, self.inst.op.info());
        let operand = inst.src[index];
        if let Some(value) = operand.inline_integer() {
            return write!(self.text, "{value}");
        }
        if let Some(float) = operand.inline_float_index() {
            let is_double = float == syntax::INLINE_FLOATS.len() - 1 && info.src[index].dwords(self.target.wave) == 2;
            return self.text.write_str(if is_double {
                syntax::INVERSE_TWO_PI_AS_DOUBLE
            } else {
                syntax::INLINE_FLOATS[float]
            });
        }
        match operand {
            Operand::NONE | Operand::NULL if info.format == Format::Smem && index == 1 => self.signed_hex(inst.imm),
            Operand::NONE if info.format == Format::Sopk || index == 3 => self.text.write_str("null"),
            Operand::NONE => self.text.write_str("off"),
            Operand::LITERAL => self.literal(index),
            _ if inst.encoding == Encoding::Nsa && index == 0 => self.scattered_address(),
            _ => self.register(operand, inst.src_dwords(index, self.target.wave), info.src[index], 1 << index),
        }
    }

    fn literal(&mut self, index: usize) -> Result {
        let ty = syntax::constant_type(self.inst.op, index);
        let literal = if ty.is_16_bit() { self.inst.literal & 0xffff } else { self.inst.literal };
        let value = u64::from(literal) << if ty == OperandType::F64 { 32 } else { 0 };
        // Left to itself, the assembler would use the inline constant.
        if !self.inst.op.source_is_always_literal(index) && Operand::inline_constant(value, ty).is_some() {
            write!(self.text, "lit({literal:#x})")
        } else {
            write!(self.text, "{literal:#x}")
        }
    }

    fn scattered_address(&mut self) -> Result {
        let dwords = self.inst.src_dwords(0, self.target.wave);
        let listed = dwords.min(MachineInst::SCATTERED_ADDRESSES);
        for index in 0..listed {
            self.text.push_str(if index == 0 { "[" } else { ", " });
            let width = if index + 1 == listed { dwords - index } else { 1 };
            print_register(self.inst.address_register(index), width, self.text)?;
        }
        self.text.write_str("]")
    }

    fn signed_hex(&mut self, value: i32) -> Result {
        write!(self.text, "{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
    }

    fn immediate(&mut self) -> Result {
        let (op, imm) = (self.inst.op, self.inst.imm);
        match op {
            Op::s_waitcnt => self.wait_counts(),
            Op::s_delay_alu => self.delays(),
            _ if op.info().flags.contains(OpFlags::BRANCH) || (0..10).contains(&imm) => write!(self.text, "{imm}"),
            _ => write!(self.text, "{:#x}", imm as u16),
        }
    }

    fn wait_counts(&mut self) -> Result {
        let (imm, generation) = (self.inst.imm, self.target.generation());
        let (counts, none) = (WaitCounts::from_imm(imm, generation), WaitCounts::NO_WAIT);
        if counts.to_imm(generation) != imm || counts == none {
            return write!(self.text, "{imm:#x}");
        }
        let counters =
            [("vmcnt", counts.vm, none.vm), ("expcnt", counts.exp, none.exp), ("lgkmcnt", counts.lgkm, none.lgkm)];
        for (position, (name, count, _)) in counters.into_iter().filter(|row| row.1 != row.2).enumerate() {
            write!(self.text, "{}{name}({count})", if position == 0 { "" } else { " " })?;
        }
        Ok(())
    }

    fn delays(&mut self) -> Result {
        let imm = self.inst.imm as usize;
        let values =
            syntax::DELAY_FIELDS.map(|(name, shift, width, values)| (name, imm >> shift & ((1 << width) - 1), values));
        if imm == 0 || imm >> 11 != 0 || values.iter().any(|(_, value, names)| *value >= names.len()) {
            return write!(self.text, "{imm:#x}");
        }
        for (position, (name, value, names)) in values.into_iter().filter(|field| field.1 != 0).enumerate() {
            write!(self.text, "{}{name}({})", if position == 0 { "" } else { " | " }, names[value])?;
        }
        Ok(())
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
                if !is_mixed {
                    self.bit_list("neg_lo", modifiers.neg, 0, count)?;
                    self.bit_list("neg_hi", modifiers.abs, 0, count)?;
                }
                Ok(())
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
        for (flag, word) in [(InstFlags::IDXEN, " idxen"), (InstFlags::OFFEN, " offen")] {
            self.text.push_str(if inst.flags.contains(flag) { word } else { "" });
        }
        match info.format {
            Format::Mimg => {
                let dim = syntax::IMAGE_DIMS[inst.imm as usize >> 4 & 7];
                write!(self.text, " dmask:{:#x} dim:{}{dim}", inst.imm & 15, syntax::IMAGE_DIM_PREFIX)
            }
            Format::Smem if matches!(inst.src[1], Operand::NONE | Operand::NULL) => Ok(()),
            format if inst.imm == 0 || format.is_scalar_alu() || format == Format::Pseudo => Ok(()),
            _ if info.flags.contains(OpFlags::TWO_OFFSETS) => {
                let offsets = [inst.imm & 0xff, inst.imm >> 8].into_iter().enumerate();
                offsets
                    .filter(|offset| offset.1 != 0)
                    .try_for_each(|(index, offset)| write!(self.text, " offset{index}:{offset}"))
            }
            _ => write!(self.text, " offset:{}", inst.imm),
        }
    }

    fn sdwa(&mut self) -> Result {
        let (sdwa, format) = (Sdwa::from_imm(self.inst.imm), self.inst.op.info().format);
        let name = |names: &[&'static str], value: u8| names.get(usize::from(value)).copied().unwrap_or("?");
        if format != Format::Vopc {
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
            match syntax::dpp_control_name(dpp.control) {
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
