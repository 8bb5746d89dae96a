//! An operand that is the same in every lane: a scalar register, a constant or a condition.

use comber_target_amdgpu::isa::{MachineInst, Operand, OperandType};

use super::unsupported;
use crate::Fault;
use crate::bits::low_bits;
use crate::memory::{LDS_APERTURE, PRIVATE_APERTURE};
use crate::registers::Registers;

const SHARED_LIMIT: Operand = Operand(236);
const PRIVATE_LIMIT: Operand = Operand(238);
const VCC_IS_ZERO: Operand = Operand(251);
const EXEC_IS_ZERO: Operand = Operand(252);

#[derive(Clone, Copy, Debug)]
pub(super) enum ScalarSource {
    Register { first: Operand, dwords: u32 },
    Constant(u64),
    Scc,
    MaskIsZero(Operand),
}

impl ScalarSource {
    /// Source `index` of `inst`, read as `ty` from `dwords` registers.
    pub fn new(inst: &MachineInst, index: usize, ty: OperandType, dwords: u32) -> Result<Self, Fault> {
        let operand = inst.src[index];
        let constant = match operand {
            Operand::NONE => 0,
            _ if operand.is_scalar_register() => return Ok(Self::Register { first: operand, dwords }),
            Operand::SCC => return Ok(Self::Scc),
            VCC_IS_ZERO => return Ok(Self::MaskIsZero(Operand::VCC)),
            EXEC_IS_ZERO => return Ok(Self::MaskIsZero(Operand::EXEC)),
            Operand::LITERAL if ty == OperandType::F64 => u64::from(inst.literal) << 32,
            Operand::LITERAL if inst.op.name().contains("_i64") => inst.literal as i32 as u64,
            Operand::LITERAL => inst.literal.into(),
            Operand::SHARED_BASE => LDS_APERTURE,
            Operand::PRIVATE_BASE => PRIVATE_APERTURE,
            SHARED_LIMIT => LDS_APERTURE | u64::from(u32::MAX),
            PRIVATE_LIMIT => PRIVATE_APERTURE | u64::from(u32::MAX),
            _ => operand.constant_value(ty).ok_or_else(|| unsupported(format_args!("operand {} here", operand.0)))?,
        };
        Ok(Self::Constant(constant & low_bits(32 * dwords)))
    }

    /// Reads source `index` of `inst` once, as the type that the table gives it.
    pub fn read_now(inst: &MachineInst, index: usize, registers: &Registers) -> Result<u64, Fault> {
        let ty = inst.op.info().src[index];
        Ok(Self::new(inst, index, ty, ty.dwords(registers.size))?.read(registers))
    }

    #[inline]
    pub fn read(self, registers: &Registers) -> u64 {
        match self {
            Self::Register { first, dwords } => registers.scalar(first, dwords),
            Self::Constant(value) => value,
            Self::Scc => registers.scc.into(),
            Self::MaskIsZero(mask) => (registers.mask(mask) == 0).into(),
        }
    }
}
