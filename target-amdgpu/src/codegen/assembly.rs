//! Inline assembly: a template whose operands are filled in once registers are allocated, then parsed.
//!
//! To the allocators a statement is one instruction, with all its vector outputs in one run of registers, and
//! likewise its scalar outputs, vector inputs and scalar inputs.

use std::fmt::Write;

use comber_core::{Error, Position, Result};

use super::mir::FIRST_SOURCE;
use crate::isa::{Format, MachineInst, Op, OpFlags, Operand, parse_lines};
use crate::target::Target;

/// The first of some registers.
#[derive(Clone, Copy, Debug)]
pub enum Location {
    /// In one of the instruction's slots.
    Allocated {
        slot: usize,
        offset: u16,
    },
    Named(Operand),
}

impl Location {
    fn register(self, allocated: &MachineInst) -> Operand {
        match self {
            Self::Allocated { slot, offset } if slot < FIRST_SOURCE => allocated.dst[slot].offset(offset),
            Self::Allocated { slot, offset } => allocated.src[slot - FIRST_SOURCE].offset(offset),
            Self::Named(register) => register,
        }
    }
}

/// What `$n` stands for.
#[derive(Clone, Copy, Debug)]
pub enum Placeholder {
    /// With their number.
    Registers(Location, u16),
    Immediate(i64),
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Location,
    pub from: Location,
    pub dwords: u16,
}

impl Move {
    fn instructions(self, allocated: &MachineInst) -> impl Iterator<Item = MachineInst> {
        let [to, from] = [self.to, self.from].map(|location| location.register(allocated));
        let op = if to.is_vgpr() { Op::v_mov_b32 } else { Op::s_mov_b32 };
        (0..self.dwords).map(move |index| MachineInst::new(op, &[to.offset(index)], &[from.offset(index)]))
    }
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub template: Box<str>,
    pub placeholders: Vec<Placeholder>,
    /// Into and out of the registers that constraints name.
    pub before: Vec<Move>,
    pub after: Vec<Move>,
    pub position: Position,
}

impl Statement {
    /// Whether a template is more than blanks and comments.
    pub fn has_instructions(template: &str) -> bool {
        template
            .lines()
            .map(str::trim)
            .any(|line| !(line.is_empty() || line.starts_with(';') || line.starts_with("//")))
    }

    pub fn expand(&self, allocated: &MachineInst, target: &Target) -> Result<Vec<MachineInst>> {
        let refuse = |why: &str| Error::new(self.position, format!("inline assembly: {why}"));
        let text = self.fill_in(allocated).ok_or_else(|| refuse("a `$` names no operand"))?;
        let insts = parse_lines(&text, target).map_err(|error| refuse(&error.to_string()))?;
        let is_refused = |op: &Op| op.info().flags.contains(OpFlags::BRANCH) || op.info().format == Format::Pseudo;
        if let Some(op) = insts.iter().map(|inst| inst.op).find(is_refused) {
            return Err(refuse(&format!("`{}` is not supported", op.name())));
        }
        let [before, after] = [&self.before, &self.after].map(|it| it.iter().flat_map(|it| it.instructions(allocated)));
        Ok(before.chain(insts).chain(after).collect())
    }

    fn fill_in(&self, allocated: &MachineInst) -> Option<String> {
        let (mut text, mut rest) = (String::new(), &*self.template);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let (reference, tail) = match after.strip_prefix('{') {
                Some(braced) => braced.split_once('}')?,
                None => after.split_at(after.find(|it: char| !it.is_ascii_digit()).unwrap_or(after.len())),
            };
            rest = tail;
            let (number, modifier) = reference.split_once(':').unwrap_or((reference, ""));
            match *self.placeholders.get(number.parse::<usize>().ok()?)? {
                Placeholder::Immediate(value) if modifier == "n" => write!(text, "{}", value.wrapping_neg()).ok()?,
                Placeholder::Immediate(value) => write!(text, "{value}").ok()?,
                Placeholder::Registers(location, dwords) => {
                    write_registers(&mut text, location.register(allocated), dwords).ok()?;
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
        (Operand::M0, _) => text.write_str("m0"),
        (Operand::EXEC, 1) => text.write_str("exec_lo"),
        (Operand::EXEC_HI, _) => text.write_str("exec_hi"),
        (Operand::EXEC, _) => text.write_str("exec"),
        (_, 1) => write!(text, "{bank}{index}"),
        _ => write!(text, "{bank}[{index}:{}]", index + dwords - 1),
    }
}
