//! Matches the constraints of inline assembly to its operands.
//!
//! Supported: `v` and `s` for registers, `=` and `&` for outputs, a digit for an input tied to a vector output,
//! `i`, `n` and `I` for integers, and clobbers.

use comber_core::{Error, Result, Value};

use super::Selector;
use super::emit::Regs;
use super::value::Part;
use crate::codegen::assembly::{Placeholder, Statement};
use crate::codegen::mir::{Constraints, Effect, Kind, Reg, SLOTS, TIED_SOURCE};
use crate::isa::{MachineInst, Op, Operand};

const VECTOR_OUTPUTS: usize = 0;
const SCALAR_OUTPUTS: usize = 1;
const VECTOR_INPUTS: usize = 2;
const SCALAR_INPUTS: usize = 3;
/// The most registers in one slot.
const MOST_REGISTERS: usize = 32;

impl Selector<'_, '_> {
    pub(super) fn inline_asm(&mut self, inst: Value) -> Result<()> {
        let function = self.function;
        let asm = &self.context.globals.inline_asm[function.imm(inst) as usize];
        let refuse =
            |what: &str| Error::new(function.position(inst), format!("inline assembly: {what} is not supported"));
        let constraints = asm.constraints.split(',').filter(|constraint| !constraint.is_empty());
        let output_count = constraints.clone().filter(|constraint| constraint.starts_with('=')).count();
        // Several outputs share the result evenly.
        let result_dwords = self.dwords(function.ty(inst));
        let output_dwords = result_dwords.checked_div(output_count).unwrap_or(0);
        if output_dwords * output_count != result_dwords || output_count > 1 && output_dwords != 1 {
            return Err(refuse("more than one output, unless each is 32 bits wide,"));
        }

        let (mut slots, mut placeholders, mut results): ([Regs; SLOTS], Vec<_>, Regs) = Default::default();
        let mut inputs = function.operands(inst);
        let mut tied: Vec<(usize, Regs)> = Vec::new();
        for constraint in constraints {
            let unknown = || refuse(&format!("the constraint `{constraint}`"));
            if let Some(clobbered) = constraint.strip_prefix('~') {
                self.clobber(clobbered.trim_matches(['{', '}'])).ok_or_else(unknown)?;
                continue;
            }
            let (slot, regs) = match constraint.strip_prefix('=').map(|output| output.trim_start_matches('&')) {
                Some("v") => (VECTOR_OUTPUTS, self.new_vectors(output_dwords)),
                Some("s") => (SCALAR_OUTPUTS, self.new_scalars(output_dwords)),
                Some(_) => return Err(unknown()),
                None => {
                    let input = inputs.next().ok_or_else(unknown)?;
                    match (constraint, constraint.parse::<usize>().ok().and_then(|it| placeholders.get(it).copied())) {
                        ("v", _) => (VECTOR_INPUTS, self.in_vectors(self.parts(input))),
                        ("s", _) => (SCALAR_INPUTS, self.in_scalars(self.parts(input))),
                        ("i" | "n" | "I", _) => {
                            placeholders
                                .push(Placeholder::Immediate(function.signed_constant(input).ok_or_else(unknown)?));
                            continue;
                        }
                        (_, Some(output @ Placeholder::Registers { slot: VECTOR_OUTPUTS, offset, dwords }))
                            if usize::from(dwords) == self.parts(input).len() =>
                        {
                            tied.push((offset.into(), self.in_vectors(self.parts(input))));
                            placeholders.push(output);
                            continue;
                        }
                        _ => return Err(unknown()),
                    }
                }
            };
            if slot <= SCALAR_OUTPUTS {
                results.extend_from_slice(&regs);
            }
            while slot == SCALAR_INPUTS && !slots[slot].len().is_multiple_of(regs.len().next_power_of_two().min(4)) {
                slots[slot].push(self.in_scalar(Part::Undefined));
            }
            placeholders.push(Placeholder::Registers {
                slot,
                offset: slots[slot].len() as u16,
                dwords: regs.len() as u16,
            });
            slots[slot].extend(regs);
        }
        if slots.iter().any(|slot| slot.len() > MOST_REGISTERS) {
            return Err(refuse("this number of registers"));
        }
        slots[TIED_SOURCE] = self.tied_inputs(&tied, slots[VECTOR_OUTPUTS].len());

        let machine = MachineInst::new(Op::s_nop, &[], &[]).with_imm(self.mir.assembly.len() as i32);
        self.mir.assembly.push(Statement {
            template: asm.text.clone(),
            placeholders,
            position: function.position(inst),
        });
        let statement = self.emit(machine, &slots.each_ref().map(|slot| &slot[..]));
        (statement.kind, statement.effect, statement.constraints) =
            (Kind::Assembly, Effect::Barrier, Constraints::EARLY_CLOBBER);
        statement.constraints.set(Constraints::TIED, !tied.is_empty());
        self.define_as(inst, &results);
        Ok(())
    }

    /// The old contents of all the vector outputs, if any is tied to an input.
    fn tied_inputs(&mut self, tied: &[(usize, Regs)], dwords: usize) -> Regs {
        let held = |place: usize| tied.iter().find_map(|(offset, regs)| regs.get(place.checked_sub(*offset)?)).copied();
        let old = |place| -> Reg { held(place).unwrap_or_else(|| self.fresh_or_held(Part::Undefined)) };
        (0..if tied.is_empty() { 0 } else { dwords }).map(old).collect()
    }

    fn clobber(&mut self, name: &str) -> Option<()> {
        match name {
            "memory" | "scc" | "cc" | "m0" | "exec" | "exec_lo" | "exec_hi" => return Some(()),
            "vcc" | "vcc_lo" | "vcc_hi" => self.clobbers.scalars |= 3 << Operand::VCC.0,
            _ => {
                let (bank, range) = name.split_at_checked(1)?;
                let range = range.trim_matches(['[', ']']);
                let (first, last) = range.split_once(':').unwrap_or((range, range));
                for register in first.parse::<u8>().ok()?..=last.parse().ok()? {
                    match bank {
                        "v" => self.clobbers.vectors.insert(register.into()),
                        "s" if u16::from(register) < Operand::SGPR_COUNT => self.clobbers.scalars |= 1 << register,
                        _ => return None,
                    }
                }
            }
        }
        Some(())
    }
}
