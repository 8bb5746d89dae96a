//! WMMA and MFMA, dense and sparse: `D = A * B + C`, summed in double precision and rounded once.
//!
//! The mnemonic gives the shape and the types, and `layout` says where the elements are. Every lane takes part,
//! whatever `exec` holds. A sparse A holds two of every four elements, and the third operand says which.

mod layout;

use comber_target_amdgpu::isa::{InstFlags, MachineInst, Mfma, OpFlags, Operand, OperandType};
use comber_target_amdgpu::target::{Generation, Target};

use super::scalar_source::ScalarSource;
use super::unsupported;
use crate::Fault;
use crate::bits::{field, low_bits, sign_extend};
use crate::float::{ByteFormat, FloatFormat, Rounding};
use crate::registers::Registers;
use crate::rules::{ByteFloats, Rules};
use layout::Layout;

#[derive(Clone, Copy)]
enum Element {
    Float(FloatFormat),
    /// `xf32`: a float of which only ten bits of the fraction count.
    Shortened,
    Byte(ByteFormat),
    Integer {
        bits: u32,
        signed: bool,
    },
}

impl Element {
    fn named(name: &str, signed: bool, dialect: ByteFloats) -> Option<Self> {
        Some(match name {
            "f16" => Self::Float(FloatFormat::HALF),
            "bf16" => Self::Float(FloatFormat::BRAIN),
            "f32" => Self::Float(FloatFormat::SINGLE),
            "f64" => Self::Float(FloatFormat::DOUBLE),
            "xf32" => Self::Shortened,
            "i8" | "i32" => Self::Integer { bits: name[1..].parse().ok()?, signed: true },
            "iu4" | "iu8" => Self::Integer { bits: name[2..].parse().ok()?, signed },
            _ => Self::Byte(ByteFormat::named(name, dialect)?),
        })
    }

    fn bits(self) -> u32 {
        match self {
            Self::Float(format) => 1 + format.exponent_bits + format.fraction_bits,
            Self::Shortened => u32::BITS,
            Self::Byte(_) => u8::BITS,
            Self::Integer { bits, .. } => bits,
        }
    }

    fn widen(self, raw: u64) -> f64 {
        const UNUSED_FRACTION: u64 = low_bits(FloatFormat::SINGLE.fraction_bits - FloatFormat::HALF.fraction_bits);
        match self {
            Self::Float(format) => format.widen(raw),
            Self::Shortened if FloatFormat::SINGLE.is_nan(raw) => f64::NAN,
            Self::Shortened => FloatFormat::SINGLE.widen(raw & !UNUSED_FRACTION),
            Self::Byte(format) => format.widen(raw as u8),
            Self::Integer { bits, signed: true } => sign_extend(raw, bits) as f64,
            Self::Integer { .. } => raw as f64,
        }
    }
}

/// The elements of one operand in a lane.
#[derive(Clone, Copy)]
struct Matrix {
    element: Element,
    count: usize,
    /// The first element's bit, and the distance between elements.
    start: u32,
    stride: u32,
    /// For the even and for the odd elements.
    negates: [bool; 2],
}

impl Matrix {
    /// The register and the bit at which an element starts.
    fn place(&self, first: Operand, index: usize) -> (Operand, u32) {
        let bit = self.start + index as u32 * self.stride;
        (first.offset((bit / u32::BITS) as u16), bit % u32::BITS)
    }

    /// Every lane's elements, one lane after another. A constant stands for all of them.
    fn read(&self, registers: &Registers, inst: &MachineInst, source: usize) -> Result<Vec<f64>, Fault> {
        let (bits, operand) = (self.element.bits(), inst.src[source]);
        let ty = match self.element {
            Element::Float(FloatFormat::HALF) => OperandType::F16,
            Element::Float(FloatFormat::BRAIN) => OperandType::Bf16,
            Element::Float(FloatFormat::DOUBLE) => OperandType::F64,
            _ => OperandType::F32,
        };
        let dwords = bits.div_ceil(u32::BITS);
        let constant = (!operand.is_per_lane()).then(|| ScalarSource::new(inst, source, ty, dwords)).transpose()?;
        let read = |position: usize| {
            let (lane, index) = (position / self.count, position % self.count);
            let from_register = || {
                let (register, bit) = self.place(operand, index);
                registers.lane(register, dwords, lane) >> bit
            };
            let number =
                self.element.widen(constant.map_or_else(from_register, |it| it.read(registers)) & low_bits(bits));
            if self.negates[index % 2] { -number } else { number }
        };
        Ok((0..registers.lanes() * self.count).map(read).collect())
    }
}

pub(crate) struct Product {
    /// A, B, and C, whose elements D shares.
    matrices: [Matrix; 3],
    layout: Layout,
    /// How many lanes share a row of A.
    runs: usize,
    /// In a sparse product, the bit of the third operand at which A's indices start.
    first_index: Option<u32>,
}

impl Product {
    pub fn prepare(inst: &MachineInst, target: &Target, rules: &Rules) -> Result<Self, Fault> {
        Self::describe(inst, target, rules.byte_floats).ok_or_else(|| unsupported("this matrix instruction"))
    }

    fn describe(inst: &MachineInst, target: &Target, dialect: ByteFloats) -> Option<Self> {
        let (side, depth, names) = parse(inst.op.name())?;
        let (is_sparse, lanes) = (inst.op.info().flags.contains(OpFlags::SPARSE), target.wave.lanes() as usize);
        let (is_mfma, is_double) = (target.generation().is_gcn(), names[0] == "f64");
        let control = if is_mfma { Mfma::from_imm(inst.imm) } else { Mfma::default() };
        let matrix = |source: usize| {
            // `neg` says that integers are signed. Of floats it negates the even ones, and `abs` the odd ones.
            let [neg, abs] = [inst.modifiers.neg, inst.modifiers.abs].map(|mask| mask >> source & 1 != 0);
            let element = Element::named(names[source], neg, dialect)?;
            let negates = match element {
                _ if is_double => [target.generation() == Generation::Gfx942 && control.blgp >> source & 1 != 0; 2],
                Element::Float(_) if source < 2 => [neg, abs],
                _ => [false; 2],
            };
            let dwords =
                if source == 2 { inst.dst_dwords(0, target.wave) } else { inst.src_dwords(source, target.wave) };
            let count = (dwords * u32::BITS / element.bits()) as usize;
            Some(Matrix { element, count, start: 0, stride: element.bits(), negates })
        };
        let [a, b, mut c] = [matrix(0)?, matrix(1)?, matrix(2)?];
        let (runs, groups) = (depth / b.count, lanes / side);
        let layout = if is_mfma {
            let sharing = if is_sparse || is_double { Mfma::default() } else { control };
            let blocks = groups / runs;
            let abid = if sharing.cbsz == 0 { 0 } else { sharing.abid };
            if 1 << sharing.cbsz > blocks || abid >= 1 << sharing.cbsz {
                return None;
            }
            Layout::Blocks { side, blocks, band: if is_double { 1 } else { 4 }, sharing: Mfma { abid, ..sharing } }
        } else if runs == 1 {
            // A 16-bit accumulator takes one half of each register.
            let start = if c.element.bits() == 16 { 16 * field(inst.modifiers.op_sel.into(), 2, 1) } else { 0 };
            c = Matrix { count: side / groups, start, stride: u32::BITS, ..c };
            Layout::Repeated { groups }
        } else {
            Layout::Spread { groups }
        };
        let index_set = if !is_mfma {
            inst.modifiers.op_sel & 3
        } else if control.cbsz == 0 {
            control.abid
        } else {
            0
        };
        let first_index = is_sparse.then_some(u32::from(index_set) * 2 * a.count as u32 % u32::BITS);
        // The widest sparse products of CDNA 4, and one of RDNA 4 in wave64, pair their factors across lanes.
        let pairs_within_lanes =
            !is_sparse || b.count == 2 * a.count && !(is_mfma && inst.src_dwords(0, target.wave) > 2);
        pairs_within_lanes.then_some(Self { matrices: [a, b, c], layout, runs, first_index })
    }

    pub fn execute(&self, registers: &mut Registers, inst: &MachineInst) -> Result<(), Fault> {
        if registers.exec() == 0 {
            return Ok(());
        }
        let [a, b, c] = &self.matrices;
        let (mut rows, columns) = (a.read(registers, inst, 0)?, b.read(registers, inst, 1)?);
        let mut accumulating = *inst;
        if let Some(first_index) = self.first_index {
            rows = expanded(&rows, a.count, |lane| registers.row(inst.src[2])[lane] >> first_index);
            accumulating.src[2] = inst.dst[0];
        }
        let [negates, absolute] = [inst.modifiers.neg, inst.modifiers.abs].map(|mask| mask >> 2 & 1 != 0);
        for (position, addend) in c.read(registers, &accumulating, 2)?.into_iter().enumerate() {
            let (lane, index) = (position / c.count, position % c.count);
            let addend = if absolute { addend.abs() } else { addend };
            let mut sum = if negates { -addend } else { addend };
            for run in 0..self.runs {
                let [row, column] = self.layout.factor_lanes(lane, index, run).map(|lane| lane * b.count);
                let pairs = rows[row..][..b.count].iter().zip(&columns[column..]);
                sum = pairs.fold(sum, |sum, (a, b)| a.mul_add(*b, sum));
            }
            self.write(registers, inst, (lane, index), sum);
        }
        Ok(())
    }

    fn write(&self, registers: &mut Registers, inst: &MachineInst, (lane, index): (usize, usize), sum: f64) {
        let result = &self.matrices[2];
        let raw = match result.element {
            Element::Float(format) => format.round(sum, 0, Rounding::NearestEven),
            _ if inst.flags.contains(InstFlags::CLAMP) => sum as i32 as u64,
            _ => sum as i64 as u64,
        };
        let (register, bit) = result.place(inst.dst[0], index);
        let (mask, dword) = ((low_bits(result.element.bits()) << bit) as u32, &mut registers.row_mut(register)[lane]);
        *dword = *dword & !mask | (raw << bit) as u32 & mask;
        if result.element.bits() == u64::BITS {
            registers.row_mut(register.offset(1))[lane] = (raw >> u32::BITS) as u32;
        }
    }
}

/// From a name such as `v_mfma_f32_16x16x4_4b_f16`: the side, the depth, and the types of A, B and C.
fn parse(name: &str) -> Option<(usize, usize, [&str; 3])> {
    let (result, rest) = name.splitn(3, '_').nth(2)?.split_once('_')?;
    let (sizes, types) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != 'x')?);
    let mut sizes = sizes.split('x').map(str::parse);
    let mut types = types.split('_').filter(|word| word.starts_with(['b', 'f', 'i', 'x']));
    let first = types.next()?;
    Some((sizes.next()?.ok()?, sizes.nth(1)?.ok()?, [first, types.next().unwrap_or(first), result]))
}

/// A sparse factor with its zeros. Each element has two bits of its lane's `indices` for its place among four.
fn expanded(elements: &[f64], count: usize, indices: impl Fn(usize) -> u32) -> Vec<f64> {
    let mut dense = vec![0.0; 2 * elements.len()];
    for (position, element) in elements.iter().enumerate() {
        let place = field(indices(position / count), 2 * (position % count) as u32, 2);
        dense[position / 2 * 4 + place as usize] += element;
    }
    dense
}
