//! A function's bytes as instructions, and where control goes after each.

use comber_core::{Error, Result};

use super::registers::Registers;
use crate::isa::{self, Decoded, Format, MachineInst, Op, OpFlags, Operand};
use crate::target::{Target, WaveSize};

const DWORD: i64 = 4;

/// An instruction, or a dual-issue pair.
pub struct Step {
    pub inst: MachineInst,
    second_half: Option<MachineInst>,
    address: i64,
    pub reads: Registers,
    pub writes: Registers,
    pub masks: Registers,
    /// The step that a jump within the function leads to.
    pub destination: Option<usize>,
}

impl Step {
    pub fn new(inst: MachineInst, second_half: Option<MachineInst>, address: i64, wave: WaveSize) -> Self {
        let both = |registers: fn(&MachineInst, _) -> Registers| {
            registers(&inst, wave) | second_half.map(|half| registers(&half, wave)).unwrap_or_default()
        };
        Self {
            inst,
            second_half,
            address,
            reads: both(Registers::read_by),
            writes: both(Registers::written_by),
            masks: both(Registers::read_as_mask),
            destination: None,
        }
    }

    pub fn format(&self) -> Format {
        self.inst.op.info().format
    }

    pub fn has(&self, flags: OpFlags) -> bool {
        self.inst.op.info().flags.contains(flags)
    }

    pub fn is_valu(&self) -> bool {
        self.format().is_vector_alu()
    }

    /// Reaches memory with an address for each lane.
    pub fn is_lane_access(&self) -> bool {
        self.format().is_vector_memory() || self.format() == Format::Ds
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self.inst.op, Op::s_branch | Op::s_setpc_b64 | Op::s_endpgm | Op::s_code_end)
    }
}

pub struct Program {
    pub target: Target,
    pub steps: Vec<Step>,
}

impl Program {
    pub fn decode(code: &[u8], target: &Target) -> Result<Self> {
        let mut program = Self { target: *target, steps: Vec::new() };
        let mut address = 0;
        while address < code.len() {
            let Decoded { inst, dual, size } = isa::decode(&code[address..], target)
                .map_err(|error| Error::internal(format!("cannot decode byte {address:#x}: {error}")))?;
            program.steps.push(Step::new(inst, dual, address as i64, target.wave));
            address += size;
        }
        for index in 0..program.steps.len() {
            program.steps[index].destination = program.destination(index, code.len() as i64)?;
        }
        Ok(program)
    }

    fn destination(&self, index: usize, size: i64) -> Result<Option<usize>> {
        let step = &self.steps[index];
        let address = match step.inst.op {
            op if op.is_relative_branch() => Some(step.address + DWORD * (1 + i64::from(step.inst.imm as i16))),
            // One that leaves the function is a tail call.
            Op::s_setpc_b64 => self.long_jump_address(index).filter(|address| (0..size).contains(address)),
            _ => None,
        };
        match address.map(|address| (address, self.steps.binary_search_by_key(&address, |step| step.address))) {
            Some((_, Ok(destination))) => Ok(Some(destination)),
            // Unreachable code may be an empty block at the end.
            Some((address, _)) if address != size => {
                Err(Error::internal(format!("a branch leads to no instruction: {}", self.describe(index))))
            }
            _ => Ok(None),
        }
    }

    /// Where `s_setpc_b64` goes, if the instructions before it add a constant to the program counter.
    fn long_jump_address(&self, index: usize) -> Option<i64> {
        let pair = self.steps[index].inst.src[0];
        let mut earlier = self.steps[..index].iter().rev().filter(|step| {
            // RDNA 4 has to extend the sign of the program counter.
            step.format() != Format::Sopp && step.inst.op != Op::s_sext_i32_i16
        });
        let mut addend = |op: Op, register: Operand| {
            let inst = earlier.next()?.inst;
            let constant = match inst.src[1] {
                Operand::LITERAL => inst.literal,
                inline => inline.inline_integer()? as u32,
            };
            ((inst.op, inst.dst[0], inst.src[0]) == (op, register, register)).then_some(i64::from(constant))
        };
        let offset = addend(Op::s_addc_u32, pair.offset(1))? << 32 | addend(Op::s_add_u32, pair)?;
        let origin = earlier.next().filter(|step| (step.inst.op, step.inst.dst[0]) == (Op::s_getpc_b64, pair))?;
        (origin.address + DWORD).checked_add(offset)
    }

    pub fn describe(&self, index: usize) -> String {
        let (step, mut text) = (&self.steps[index], String::new());
        std::iter::once(&step.inst).chain(&step.second_half).for_each(|inst| isa::print(inst, &self.target, &mut text));
        format!("`{text}` at byte {:#x}", step.address)
    }
}
