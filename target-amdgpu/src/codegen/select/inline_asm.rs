//! Matches the constraints of inline assembly to its operands; `docs/llvm-ir.md` lists them.
//!
//! A register that a constraint names is kept free throughout the function. The operand itself is allocated like any
//! other, and moves around the statement carry it into that register or out of it.

use comber_core::{Error, Result, Type, Value};

use super::Selector;
use super::emit::Regs;
use super::value::Part;
use crate::codegen::assembly::{Location, Move, Placeholder, Statement};
use crate::codegen::convention::{FRAME_POINTER, RETURN_ADDRESS, SCRATCH_RESOURCE};
use crate::codegen::mir::{Constraints, Effect, Kind, Reg, SLOTS, TIED_SOURCE};
use crate::isa::{MachineInst, Op, Operand};
use crate::target::Features;

const VECTOR_OUTPUTS: usize = 0;
const SCALAR_OUTPUTS: usize = 1;
const VECTOR_INPUTS: usize = 2;
const SCALAR_INPUTS: usize = 3;
/// The most registers in one slot.
const MOST_REGISTERS: usize = 48;
/// The constraints that take a constant.
const IMMEDIATES: [char; 8] = ['i', 'n', 'I', 'J', 'A', 'B', 'C', 'D'];

/// A statement being put together.
#[derive(Default)]
struct Operands {
    slots: [Regs; SLOTS],
    placeholders: Vec<Placeholder>,
    /// The registers of the outputs, without the padding between them.
    results: Regs,
    /// Where in the vector outputs each tied input goes.
    tied: Vec<(usize, Regs)>,
    before: Vec<Move>,
    after: Vec<Move>,
    named_scalars: u128,
}

impl Selector<'_, '_> {
    pub(super) fn inline_asm(&mut self, inst: Value) -> Result<()> {
        let function = self.function;
        let asm = &self.context.globals.inline_asm[function.imm(inst) as usize];
        let refuse =
            |what: &str| Error::new(function.position(inst), format!("inline assembly: {what} is not supported"));
        let constraints = asm.constraints.split(',').filter(|constraint| !constraint.is_empty());
        let input_count = constraints.clone().filter(|constraint| !constraint.starts_with(['=', '~'])).count();
        let mut inputs = function.operands(inst).take(input_count);
        let mut widths = function.operands(inst).skip(input_count).map(|width| function.constant(width));
        let whole = self.dwords(function.ty(inst));
        let has_vector_input = inputs.clone().any(|input| self.is_divergent(input));

        let mut operands = Operands::default();
        for constraint in constraints {
            let understood = match (constraint.strip_prefix('~'), constraint.strip_prefix('=')) {
                (Some(clobbered), _) => self.clobber(&mut operands, clobbered),
                (_, Some(output)) => {
                    let dwords = widths.next().flatten().map_or(whole, |dwords| dwords as usize);
                    self.add_output(&mut operands, output.trim_start_matches('&'), dwords, has_vector_input)
                }
                _ => inputs.next().and_then(|input| self.add_input(&mut operands, constraint, input)),
            };
            understood.ok_or_else(|| refuse(&format!("the constraint `{constraint}`")))?;
        }
        self.check_named_registers(inst, operands.named_scalars)?;
        if operands.results.len() != whole {
            return Err(refuse("a result that its outputs do not make up"));
        }
        if Statement::has_instructions(&asm.text) || !operands.before.is_empty() {
            self.preserve_frame_registers(&mut operands);
        }
        let Operands { mut slots, placeholders, results, tied, before, after, .. } = operands;
        if slots.iter().any(|slot| slot.len() > MOST_REGISTERS) {
            return Err(refuse("this number of registers"));
        }
        slots[TIED_SOURCE] = self.tied_inputs(&tied, slots[VECTOR_OUTPUTS].len());

        let machine = MachineInst::new(Op::s_nop, &[], &[]).with_imm(self.mir.assembly.len() as i32);
        let position = function.position(inst);
        self.mir.assembly.push(Statement { template: asm.text.clone(), placeholders, before, after, position });
        let statement = self.emit(machine, &slots.each_ref().map(|slot| &slot[..]));
        (statement.kind, statement.effect, statement.constraints) =
            (Kind::Assembly, Effect::Barrier, Constraints::EARLY_CLOBBER);
        statement.constraints.set(Constraints::TIED, !tied.is_empty());
        self.define_as(inst, &results);
        Ok(())
    }

    /// A named register counts as used, and one beyond the limit may leave no room for a whole work-group.
    fn check_named_registers(&self, inst: Value, named_scalars: u128) -> Result<()> {
        let banks = [
            ('v', "vector", self.clobbers.vectors.end() as u32, self.context.max_vgprs),
            ('s', "scalar", u128::BITS - named_scalars.leading_zeros(), self.context.max_sgprs),
        ];
        let Some((letter, bank, needed, limit)) = banks.into_iter().find(|&(.., needed, limit)| needed > limit) else {
            return Ok(());
        };
        let message = format!(
            "inline assembly: {letter}{} needs {needed} {bank} registers; this function's limit is {limit}, \
             by its work-group size, attributes and options",
            needed - 1
        );
        Err(Error::new(self.function.position(inst), message))
    }

    fn add_output(&mut self, operands: &mut Operands, constraint: &str, dwords: usize, is_varied: bool) -> Option<()> {
        let named = self.reserve(operands, constraint, dwords);
        let is_vector = named.map(Operand::is_vgpr).or_else(|| wants_vectors(constraint, is_varied))?;
        let (slot, regs) = if is_vector {
            (VECTOR_OUTPUTS, self.new_vectors(dwords))
        } else {
            (SCALAR_OUTPUTS, self.new_scalars(dwords))
        };
        operands.results.extend_from_slice(&regs);
        let (held, dwords) = (self.append_to_slot(operands, slot, &regs), dwords as u16);
        operands.after.extend(named.map(|named| Move { to: held, from: Location::Named(named), dwords }));
        operands.placeholders.push(Placeholder::Registers(named.map_or(held, Location::Named), dwords));
        Some(())
    }

    fn add_input(&mut self, operands: &mut Operands, constraint: &str, input: Value) -> Option<()> {
        let (parts, ty) = (self.parts(input), self.function.ty(input));
        let is_immediate = !constraint.starts_with('{') && constraint.contains(IMMEDIATES);
        if let Some(bits) = self.function.constant(input).filter(|_| is_immediate) {
            let signed = self.function.signed_constant(input).filter(|_| ty.is_int() && ty != Type::I1);
            operands.placeholders.push(Placeholder::Immediate(signed.unwrap_or(bits as i64)));
            return Some(());
        }
        let dwords = parts.len() as u16;
        let place = match constraint.parse::<usize>().map(|output| operands.placeholders.get(output)) {
            Ok(Some(&Placeholder::Registers(place, width))) if width == dwords => Some(place),
            Ok(_) => return None,
            Err(_) => self.reserve(operands, constraint, parts.len()).map(Location::Named),
        };
        let is_vector = match place {
            Some(Location::Named(Operand::EXEC | Operand::EXEC_HI)) => return None,
            Some(Location::Named(register)) => register.is_vgpr(),
            Some(Location::Allocated { slot, .. }) => slot == VECTOR_OUTPUTS || slot == VECTOR_INPUTS,
            None => wants_vectors(constraint, self.is_divergent(input))?,
        };
        let regs = if is_vector { self.in_vectors(parts) } else { self.in_scalars(parts) };
        let place = match place {
            Some(output @ Location::Allocated { slot: VECTOR_OUTPUTS, offset }) => {
                operands.tied.push((offset.into(), regs));
                output
            }
            _ => {
                let held = self.append_to_slot(operands, if is_vector { VECTOR_INPUTS } else { SCALAR_INPUTS }, &regs);
                operands.before.extend(place.map(|to| Move { to, from: held, dwords }));
                place.unwrap_or(held)
            }
        };
        operands.placeholders.push(Placeholder::Registers(place, dwords));
        Some(())
    }

    /// A slot starts as aligned as any of its operands needs to be, so padding keeps each of them aligned.
    fn append_to_slot(&mut self, operands: &mut Operands, slot: usize, regs: &[Reg]) -> Location {
        let most = match slot {
            SCALAR_OUTPUTS | SCALAR_INPUTS => 4,
            _ if self.target.has(Features::ALIGNED_TUPLES) => 2,
            _ => 1,
        };
        while !operands.slots[slot].len().is_multiple_of(regs.len().next_power_of_two().min(most)) {
            operands.slots[slot].push(match slot {
                VECTOR_OUTPUTS => self.mir.new_vectors(1),
                SCALAR_OUTPUTS => self.mir.new_scalars(1),
                VECTOR_INPUTS => self.in_vector(Part::Undefined),
                _ => self.in_scalar(Part::Undefined),
            });
        }
        let offset = operands.slots[slot].len() as u16;
        operands.slots[slot].extend_from_slice(regs);
        Location::Allocated { slot, offset }
    }

    /// The old contents of all the vector outputs, if any is tied to an input.
    fn tied_inputs(&mut self, tied: &[(usize, Regs)], dwords: usize) -> Regs {
        let held = |place: usize| tied.iter().find_map(|(offset, regs)| regs.get(place.checked_sub(*offset)?)).copied();
        let old = |place| -> Reg { held(place).unwrap_or_else(|| self.fresh_or_held(Part::Undefined)) };
        (0..if tied.is_empty() { 0 } else { dwords }).map(old).collect()
    }

    /// The registers through which the stack is reached cannot be kept free, so they are saved around the statement.
    fn preserve_frame_registers(&mut self, operands: &mut Operands) {
        let has_descriptor = !self.target.has(Features::ARCHITECTED_SCRATCH);
        let descriptor = (SCRATCH_RESOURCE.0..SCRATCH_RESOURCE.0 + 4).filter(|_| has_descriptor);
        let named = operands.named_scalars;
        for register in descriptor.chain(RETURN_ADDRESS.0..=FRAME_POINTER.0).filter(|it| named >> it & 1 != 0) {
            let (own, spare) = (Location::Named(Operand::sgpr(register)), self.mir.new_scalars(1));
            let spare = self.append_to_slot(operands, SCALAR_OUTPUTS, &[spare]);
            operands.before.insert(0, Move { to: spare, from: own, dwords: 1 });
            operands.after.push(Move { to: own, from: spare, dwords: 1 });
        }
    }

    fn clobber(&mut self, operands: &mut Operands, constraint: &str) -> Option<()> {
        match constraint {
            "{memory}" | "{scc}" | "{cc}" | "{dirflag}" | "{fpsr}" | "{flags}" => Some(()),
            _ => self.reserve(operands, constraint, 1).map(drop),
        }
    }

    /// Keeps free the registers of a constraint such as `{v[4:5]}`, at least `dwords` of them, and gives the first.
    fn reserve(&mut self, operands: &mut Operands, constraint: &str, dwords: usize) -> Option<Operand> {
        let (first, count) = match constraint.strip_prefix('{')?.strip_suffix('}')? {
            "m0" => return Some(Operand::M0).filter(|_| dwords == 1),
            "exec" | "exec_lo" => return Some(Operand::EXEC).filter(|_| dwords <= 2),
            "exec_hi" => return Some(Operand::EXEC_HI).filter(|_| dwords == 1),
            name @ ("vcc" | "vcc_lo" | "vcc_hi") => {
                self.clobbers.scalars |= 3 << Operand::VCC.0;
                let is_high = name == "vcc_hi";
                return Some(Operand::VCC.offset(is_high.into())).filter(|_| dwords + usize::from(is_high) <= 2);
            }
            name => register_range(name)?,
        };
        for register in (0..count.max(dwords as u16)).map(|index| first.offset(index)) {
            if first.is_vgpr() && register.is_vgpr() {
                self.clobbers.vectors.insert((register.0 - Operand::FIRST_VGPR).into());
            } else if register.0 < self.target.chip.sgpr_count() {
                self.clobbers.scalars |= 1 << register.0;
                operands.named_scalars |= 1 << register.0;
            } else {
                return None;
            }
        }
        Some(first)
    }
}

/// `r` is any register, and among alternatives a vector register can hold anything.
fn wants_vectors(constraint: &str, is_varied: bool) -> Option<bool> {
    match constraint {
        _ if constraint.starts_with(['{', '*']) => None,
        _ if constraint.contains('v') || constraint.contains("VA") => Some(true),
        _ if constraint.contains('s') => Some(false),
        _ => constraint.contains('r').then_some(is_varied),
    }
}

/// The first register of `v3` or `s[4:7]`, and how many there are.
fn register_range(name: &str) -> Option<(Operand, u16)> {
    let (bank, range) = name.split_at_checked(1)?;
    let range = range.trim_matches(['[', ']']);
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let [first, last] = [first, last].map(|number| number.parse::<u8>().ok().map(u16::from));
    let count = last?.checked_sub(first?)? + 1;
    match bank {
        "v" => Some((Operand::vgpr(first?), count)),
        "s" => Some((Operand::sgpr(first?), count)),
        _ => None,
    }
}
