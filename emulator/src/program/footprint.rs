//! Which registers an instruction reads and writes, and which unit runs it: all that the checks need to know.

use comber_target_amdgpu::isa::{Encoding, Format, MachineInst, OpFlags, Operand, OperandType};
use comber_target_amdgpu::target::{Target, WaveSize};
use smallvec::SmallVec;

use crate::bits::low_bits;
use crate::registers::vgpr_index;

const CYCLES_PER_PASS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// Branches, waits and hints; also exports and parameter loads, which only the static checker times.
    Sequencer,
    Scalar,
    ScalarMemory,
    Vector,
    Lds,
    /// Global, scratch and buffer instructions.
    VectorMemory,
    /// Either of the two above, by its address.
    Flat,
}

impl Unit {
    fn of(format: Format) -> Self {
        match format {
            Format::Sopp => Self::Sequencer,
            Format::Smem => Self::ScalarMemory,
            Format::Ds => Self::Lds,
            Format::Flat => Self::Flat,
            Format::Export | Format::ParamLoad => Self::Sequencer,
            _ if format.is_vector_alu() => Self::Vector,
            _ if format.is_vector_memory() => Self::VectorMemory,
            _ => Self::Scalar,
        }
    }

    pub fn is_per_lane_memory(self) -> bool {
        matches!(self, Self::Lds | Self::VectorMemory | Self::Flat)
    }
}

/// A vector register, and a bit for each of its 16-bit halves that is used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VgprUse {
    index: u16,
    pub halves: u8,
}

impl VgprUse {
    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }
}

/// Scalar registers are sets with a bit per operand number.
#[derive(Debug)]
pub(crate) struct Footprint {
    pub unit: Unit,
    pub flags: OpFlags,
    /// Cycles until the next instruction can issue.
    pub issue_cycles: u64,
    /// Without the `exec` that every per-lane instruction reads.
    pub scalar_reads: u128,
    /// Those of `scalar_reads` that are read as a lane mask.
    pub mask_reads: u128,
    /// Without an `exec` that no operand names.
    pub scalar_writes: u128,
    pub has_scalar_dst: bool,
    pub has_literal: bool,
    pub vector_reads: SmallVec<[VgprUse; 8]>,
    pub vector_writes: SmallVec<[VgprUse; 8]>,
}

/// The scalar registers that an operand covers; none if it is anything else.
pub(crate) const fn scalar_set(operand: Operand, dwords: u32) -> u128 {
    if operand.is_scalar_register() && operand.0 != Operand::NULL.0 {
        (low_bits(dwords) as u128) << operand.0
    } else {
        0
    }
}

impl Footprint {
    pub fn of(insts: &[MachineInst], target: &Target) -> Self {
        let (info, wave) = (insts[0].op.info(), target.wave);
        let unit = Unit::of(info.format);
        let issue_cycles = match unit {
            Unit::Vector if info.flags.contains(OpFlags::MFMA) => {
                CYCLES_PER_PASS * insts[0].op.matrix_passes(target.chip)
            }
            Unit::Vector => u32::from(info.rate) * wave.mask_dwords(),
            _ => info.rate.into(),
        };
        let mut footprint = Self {
            unit,
            flags: info.flags,
            issue_cycles: issue_cycles.into(),
            scalar_reads: 0,
            mask_reads: 0,
            scalar_writes: 0,
            has_scalar_dst: false,
            has_literal: false,
            vector_reads: SmallVec::new(),
            vector_writes: SmallVec::new(),
        };
        for inst in insts {
            footprint.add_operands(inst, wave);
            footprint.add_implied(inst, wave);
        }
        footprint
    }

    fn add_operands(&mut self, inst: &MachineInst, wave: WaveSize) {
        const DST_SELECT_BIT: usize = 3;
        let info = inst.op.info();
        for (index, &operand) in inst.src.iter().enumerate() {
            let (ty, dwords) = (info.src[index], inst.src_dwords(index, wave));
            self.scalar_reads |= scalar_set(operand, dwords);
            self.mask_reads |= if ty == OperandType::LaneMask { scalar_set(operand, dwords) } else { 0 };
            self.vector_reads.extend(vector_uses(operand, dwords, halves(inst, ty, index)));
        }
        for (index, &operand) in inst.dst.iter().enumerate() {
            let dwords = inst.dst_dwords(index, wave);
            self.scalar_writes |= scalar_set(operand, dwords);
            self.has_scalar_dst |= operand.is_scalar_register();
            self.vector_writes.extend(vector_uses(operand, dwords, halves(inst, info.dst[index], DST_SELECT_BIT)));
        }
        self.has_literal |= inst.has_literal();
    }

    fn add_implied(&mut self, inst: &MachineInst, wave: WaveSize) {
        let flags = inst.op.info().flags;
        let implied = [
            (OpFlags::READS_VCC, scalar_set(Operand::VCC, wave.mask_dwords())),
            (OpFlags::READS_EXEC, scalar_set(Operand::EXEC, wave.mask_dwords())),
            (OpFlags::READS_M0, scalar_set(Operand::M0, 1)),
        ];
        for (_, registers) in implied.into_iter().filter(|&(flag, _)| flags.contains(flag)) {
            self.scalar_reads |= registers;
        }
        if flags.contains(OpFlags::READS_VCC) && self.unit == Unit::Vector {
            self.mask_reads |= implied[0].1;
        }
    }
}

/// SDWA and mixed-precision instructions count as using the whole register.
fn halves(inst: &MachineInst, ty: OperandType, select_bit: usize) -> u8 {
    let is_whole = inst.encoding == Encoding::Sdwa || inst.op.info().flags.contains(OpFlags::MIXED_PRECISION);
    if ty.is_16_bit() && !is_whole { 1 << (inst.modifiers.op_sel >> select_bit & 1) } else { 0b11 }
}

fn vector_uses(operand: Operand, dwords: u32, halves: u8) -> impl Iterator<Item = VgprUse> {
    let count = if operand.is_per_lane() { dwords as u16 } else { 0 };
    (0..count).map(move |dword| VgprUse { index: vgpr_index(operand.offset(dword)) as u16, halves })
}
