//! Whether an instruction can be encoded and means on the hardware what its fields say.

mod memory;
mod vector;

use super::dual::operands_fit_one_pair;
use super::layout::Layout;
use super::{Encoding, Format, InstFlags, IsaError, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::{Features, Target};

type Verdict = Result<(), &'static str>;

#[inline]
fn require(condition: bool, otherwise: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Names the first instruction that the target cannot run, and why.
pub fn check(insts: &[MachineInst], target: &Target) -> Result<(), IsaError> {
    for (index, inst) in insts.iter().enumerate() {
        check_single(inst, target)
            .and_then(|()| check_pairing(insts, index, target))
            .map_err(|reason| illegal(inst, target, reason))?;
    }
    Ok(())
}

#[cold]
pub(super) fn illegal(inst: &MachineInst, target: &Target, reason: &str) -> IsaError {
    let mut text = String::new();
    super::print(inst, target, &mut text);
    IsaError::new(format!("`{text}` on {}: {reason}", target.chip.name))
}

fn check_pairing(insts: &[MachineInst], index: usize, target: &Target) -> Verdict {
    let is_at = |index: usize, encoding| insts.get(index).is_some_and(|half| half.encoding == encoding);
    match insts[index].encoding {
        Encoding::DualX => require(is_at(index + 1, Encoding::DualY), "the pair lacks its second half"),
        Encoding::DualY => {
            require(is_at(index.wrapping_sub(1), Encoding::DualX), "the pair lacks its first half")?;
            require(operands_fit_one_pair(&insts[index - 1], &insts[index], target), "the halves' operands conflict")
        }
        _ => Ok(()),
    }
}

pub(super) fn check_single(inst: &MachineInst, target: &Target) -> Verdict {
    let format = inst.op.info().format;
    require(inst.op.exists_on(target.chip), "the chip has no such instruction")?;
    require(inst.op.has_encoding(inst.encoding, target), "the instruction has no such encoding")?;
    let operands = Operands { inst, target, layout: Layout::of(target.generation()) };
    if format.is_graphics() {
        return super::graphics::check(inst, target.generation());
    }
    if format.is_vector_alu() {
        return operands.check_vector();
    }
    require(inst.modifiers == Default::default() && inst.omod == 0, "only vector instructions take modifiers")?;
    match format {
        Format::Pseudo => operands.dst(0, Class::SCALAR),
        _ if format.is_scalar_alu() => operands.check_scalar(),
        _ => operands.check_memory(),
    }
}

bitflags::bitflags! {
    /// What an operand field can hold.
    #[derive(Clone, Copy)]
    struct Class: u8 {
        const VECTOR = 1 << 0;
        const SCALAR = 1 << 1;
        /// Inline constants, and values that can only be read, such as SCC.
        const CONSTANT = 1 << 2;
        const LITERAL = 1 << 3;
        const ABSENT = 1 << 4;
        const ACCUMULATION = 1 << 5;
        const PER_LANE = Self::VECTOR.bits() | Self::ACCUMULATION.bits();
        const ANY_SCALAR = Self::SCALAR.bits() | Self::CONSTANT.bits() | Self::LITERAL.bits();
        const ANY = Self::ANY_SCALAR.bits() | Self::VECTOR.bits();
    }
}

struct Operands<'a> {
    inst: &'a MachineInst,
    target: &'a Target,
    layout: &'static Layout,
}

impl Operands<'_> {
    #[inline]
    fn operand(&self, operand: Operand, ty: OperandType, dwords: u32, allowed: Class) -> Verdict {
        let (first, dwords) = (u32::from(operand.0), dwords.max(1));
        let class = match operand {
            _ if ty == OperandType::None => return Ok(()),
            Operand::NONE => Class::ABSENT,
            _ if operand.is_per_lane() => {
                require(first % 256 + dwords <= 256, "the registers run past v255")?;
                let is_aligned = dwords == 1 || first % 2 == 0 || !self.target.has(Features::ALIGNED_TUPLES);
                require(is_aligned, "a vector register range is not aligned")?;
                if operand.is_vgpr() { Class::VECTOR } else { Class::ACCUMULATION }
            }
            Operand::NULL => {
                return require(self.layout.has_null && allowed.contains(Class::SCALAR), "`null` cannot be here");
            }
            _ if operand.is_scalar_register() => {
                require(first % dwords.next_power_of_two().min(4) == 0, "a scalar register range is not aligned")?;
                let end = operand.end_of_scalar_group(self.target.chip.sgpr_count());
                require(first + dwords <= end.into(), "a scalar register range runs too far")?;
                Class::SCALAR
            }
            Operand::LITERAL => Class::LITERAL,
            _ if operand.is_inline_constant() || operand.is_read_only_register() => Class::CONSTANT,
            _ => Class::empty(),
        };
        require(allowed.intersects(class), "an operand is missing or of a kind that its field cannot hold")
    }

    #[inline]
    fn dst(&self, index: usize, allowed: Class) -> Verdict {
        let inst = self.inst;
        self.operand(inst.dst[index], inst.op.info().dst[index], inst.dst_dwords(index, self.target.wave), allowed)
    }

    #[inline]
    fn src(&self, index: usize, allowed: Class) -> Verdict {
        let inst = self.inst;
        self.operand(inst.src[index], inst.op.info().src[index], inst.src_dwords(index, self.target.wave), allowed)
    }

    fn immediate_and_flags(&self, allowed: InstFlags) -> Verdict {
        require(allowed.contains(self.inst.flags), "the instruction has no such flag")?;
        require(self.inst.op.immediate_range(self.target).contains(&self.inst.imm), "the immediate is out of range")
    }

    fn check_accumulator(&self) -> Verdict {
        let inst = self.inst;
        let is_tied = !inst.op.info().flags.contains(OpFlags::ACCUMULATES) || inst.src[2] == inst.dst[0];
        require(is_tied, "the accumulator must be the destination")
    }

    fn check_scalar(&self) -> Verdict {
        let (inst, info) = (self.inst, self.inst.op.info());
        self.dst(0, Class::SCALAR)?;
        self.src(
            0,
            match info.format {
                _ if inst.op == Op::s_setreg_imm32_b32 => Class::LITERAL,
                Format::Sopk if info.dst[0] != OperandType::None => {
                    require(
                        info.src[0] == OperandType::None || inst.src[0] == inst.dst[0],
                        "the source must be the destination",
                    )?;
                    Class::SCALAR
                }
                Format::Sopk => Class::SCALAR | Class::ABSENT,
                _ if info.flags.contains(OpFlags::BARRIER) => {
                    if inst.src[0] == Operand::M0 {
                        Class::SCALAR
                    } else {
                        Class::CONSTANT
                    }
                }
                _ if info.flags.contains(OpFlags::BRANCH)
                    || matches!(inst.op, Op::s_movrels_b32 | Op::s_movrels_b64) =>
                {
                    Class::SCALAR
                }
                _ => Class::ANY_SCALAR,
            },
        )?;
        for index in 1..3 {
            self.src(index, if inst.op.source_is_always_literal(index) { Class::LITERAL } else { Class::ANY_SCALAR })?;
        }
        self.check_accumulator()?;
        // In a listing a branch holds a block's index, which may be any number.
        if inst.op.is_relative_branch() && inst.flags.is_empty() {
            Ok(())
        } else {
            self.immediate_and_flags(InstFlags::empty())
        }
    }
}
