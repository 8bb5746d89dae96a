//! Machine instructions to the text that LLVM's assembler turns into the same bytes.

mod graphics;
mod modifiers;

use super::layout::{DST_HALF, Layout};
use super::syntax::{self, Slot};
use super::{Encoding, Format, MachineInst, Op, OpFlags, Operand, OperandType, Sdwa, WaitCounts};
use crate::target::{Generation, Target};
use std::fmt::{Result, Write};

/// Appends `inst` without a line break. The first half of a pair ends in ` :: `, ready for the second.
pub fn print(inst: &MachineInst, target: &Target, text: &mut String) {
    // Writing to a string cannot fail.
    let _ = Printer { inst, target, layout: Layout::of(target.generation()), text }.instruction();
}

impl MachineInst {
    /// Whether LLVM's assembler takes the text only with `+real-true16`, which for RDNA 4 is not its default.
    pub fn needs_named_halves(&self, target: &Target) -> bool {
        let info = self.op.info();
        let has_no_list = info.format.is_short_vector()
            && !info.flags.contains(OpFlags::FROM_FP8)
            && !matches!(self.op, Op::v_add_nc_u16 | Op::v_sub_nc_u16)
            || matches!(self.op, Op::v_cndmask_b16 | Op::v_and_b16 | Op::v_or_b16 | Op::v_xor_b16);
        target.generation() >= Generation::Gfx12
            && (has_no_list && self.modifiers.op_sel != 0 || matches!(self.op, Op::v_mov_b16 | Op::v_swap_b16))
    }
}

/// Appends the name of the `dwords` registers that start at `register`.
pub(crate) fn print_register(register: Operand, dwords: u32, text: &mut String) -> Result {
    if let Some(&(_, single, pair)) = syntax::SPECIAL_REGISTERS.iter().find(|row| row.0 == register) {
        return text.write_str(if dwords > 1 { pair } else { single });
    }
    let (file, first) = match register.0 {
        number @ Operand::FIRST_AGPR.. => ("a", number - Operand::FIRST_AGPR),
        number @ Operand::FIRST_VGPR.. => ("v", number - Operand::FIRST_VGPR),
        number @ Operand::FIRST_TTMP.. => ("ttmp", number - Operand::FIRST_TTMP),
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
    layout: &'static Layout,
    text: &'a mut String,
}

impl Printer<'_> {
    fn instruction(&mut self) -> Result {
        self.mnemonic()?;
        if self.inst.op.info().format.is_graphics() {
            return graphics::operands(self.inst, self.target.generation(), self.text);
        }
        for (position, slot) in syntax::slots(self.inst, self.layout).into_iter().enumerate() {
            self.text.push_str(if position == 0 { " " } else { ", " });
            match slot {
                Slot::Dst(index) => self.destination(index)?,
                Slot::Src(index) => self.source(index)?,
                Slot::Immediate => self.immediate()?,
            }
        }
        self.modifiers()
    }

    fn mnemonic(&mut self) -> Result {
        let info = self.inst.op.info();
        let mnemonic = self.inst.op.mnemonic(self.target.generation());
        let cell = self.inst.op.cell(self.target.generation());
        if cell.has_lds_bit() {
            return self.text.write_str(&mnemonic.replace("_lds", ""));
        }
        let has_two_sizes =
            info.format.is_short_vector() && !info.flags.contains(OpFlags::NO_VOP3) && !cell.is_only_long();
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
        let is_gcn = self.target.generation().is_gcn();
        match syntax::GCN_REGISTERS.iter().find(|row| is_gcn && row.0 == register) {
            Some(&(_, single, pair)) => self.text.push_str(if dwords > 1 { pair } else { single }),
            None => print_register(register, dwords, self.text)?,
        }
        let names_half = match self.target.generation() {
            Generation::Gfx11 => self.inst.op.info().format != Format::Vop3p,
            _ => self.inst.needs_named_halves(self.target),
        };
        if names_half && ty.is_16_bit() && register.is_vgpr() {
            self.text.push_str(if self.inst.modifiers.op_sel & half == 0 { ".l" } else { ".h" });
        }
        Ok(())
    }

    fn destination(&mut self, index: usize) -> Result {
        let inst = self.inst;
        self.register(
            inst.dst[index],
            inst.spelled_dst_dwords(index, self.target.wave),
            inst.op.info().dst[index],
            DST_HALF,
        )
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
        let is_buffer_offset = info.format == Format::Mubuf && index == 3;
        let operand = if is_buffer_offset { inst.buffer_offset_register(self.layout) } else { inst.src[index] };
        if let Some(value) = operand.inline_integer() {
            return write!(self.text, "{value}");
        }
        if let Some(float) = operand.inline_float_index() {
            let is_double = float == syntax::INLINE_FLOATS.len() - 1
                && matches!(info.src[index], OperandType::B64 | OperandType::F64 | OperandType::LaneMask);
            return self.text.write_str(if is_double {
                syntax::INVERSE_TWO_PI_AS_DOUBLE
            } else {
                syntax::INLINE_FLOATS[float]
            });
        }
        match operand {
            Operand::NONE | Operand::NULL if info.format == Format::Smem && index == 1 => self.signed_hex(inst.imm),
            Operand::NONE if info.format == Format::Sopk => self.text.write_str("null"),
            Operand::NONE => self.text.write_str("off"),
            Operand::LITERAL => self.literal(index),
            _ if index == 0 && info.format == Format::Mimg && inst.listed_addresses(self.layout) > 1 => {
                self.scattered_address()
            }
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
        let listed = self.inst.listed_addresses(self.layout);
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
}
