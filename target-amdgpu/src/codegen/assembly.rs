//! Inline assembly: a template whose operands are filled in once registers are allocated, then parsed.
//!
//! To the allocators a statement is one instruction, with all its vector outputs in one run of registers, and
//! likewise its scalar outputs, vector inputs and scalar inputs.

use std::fmt::Write;

use comber_core::{Error, Position, Result};

use super::mir::FIRST_SOURCE;
use crate::isa::{Format, MachineInst, OpFlags, Operand, parse_lines};
use crate::target::Target;

/// What `$n` stands for.
#[derive(Clone, Copy, Debug)]
pub enum Placeholder {
    /// Some of the registers in one of the instruction's slots.
    Registers {
        slot: usize,
        offset: u16,
        dwords: u16,
    },
    Immediate(i64),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub template: Box<str>,
    pub placeholders: Vec<Placeholder>,
    pub position: Position,
}

impl Statement {
    pub fn expand(&self, allocated: &MachineInst, target: &Target) -> Result<Vec<MachineInst>> {
        let refuse = |why: &str| Error::new(self.position, format!("inline assembly: {why}"));
        let text = self.fill_in(allocated).ok_or_else(|| refuse("a `$` names no operand"))?;
        let insts = parse_lines(&text, target).map_err(|error| refuse(&error.to_string()))?;
        match insts
            .iter()
            .map(|inst| inst.op)
            .find(|op| op.info().flags.contains(OpFlags::BRANCH) || op.info().format == Format::Pseudo)
        {
            Some(op) => Err(refuse(&format!("`{}` is not supported", op.name()))),
            None => Ok(insts),
        }
    }

    fn fill_in(&self, allocated: &MachineInst) -> Option<String> {
        let (mut text, mut rest) = (String::new(), &*self.template);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let (number, tail) = match after.strip_prefix('{') {
                Some(braced) => {
                    braced.split_once('}').map(|(inside, tail)| (inside.split(':').next().unwrap_or(inside), tail))?
                }
                None => after.split_at(after.find(|it: char| !it.is_ascii_digit()).unwrap_or(after.len())),
            };
            rest = tail;
            match *self.placeholders.get(number.parse::<usize>().ok()?)? {
                Placeholder::Immediate(value) => write!(text, "{value}").ok()?,
                Placeholder::Registers { slot, offset, dwords } => {
                    let first =
                        if slot < FIRST_SOURCE { allocated.dst[slot] } else { allocated.src[slot - FIRST_SOURCE] };
                    write_registers(&mut text, first.offset(offset), dwords).ok()?;
                }
            }
        }
        Some(text + rest)
    }
}

fn write_registers(text: &mut String, first: Operand, dwords: u16) -> std::fmt::Result {
    let (bank, index) = if first.is_vgpr() { ('v', first.0 - Operand::FIRST_VGPR) } else { ('s', first.0) };
    match (first, dwords) {
        (Operand::VCC, 1) => text.write_str("vcc_lo"),
        (Operand::VCC_HI, _) => text.write_str("vcc_hi"),
        (Operand::VCC, _) => text.write_str("vcc"),
        (_, 1) => write!(text, "{bank}{index}"),
        _ => write!(text, "{bank}[{index}:{}]", index + dwords - 1),
    }
}
