//! Scalar arithmetic. Each operation is written once, for both widths and both signs.

use comber_target_amdgpu::isa::{Format, MachineInst, OpFlags, Operand};
use comber_target_amdgpu::target::WaveSize;

use super::scalar_source::ScalarSource;
use crate::Fault;
use crate::bits::{field, low_bits, set_bits, sign_extend};
use crate::program::Mnemonic;
use crate::registers::Registers;

#[derive(Clone, Copy)]
struct Inputs {
    a: u64,
    b: u64,
    /// What the destination held.
    old: u64,
    scc: bool,
    /// The width of the widest operand.
    bits: u32,
    signed: bool,
}

/// The result, and SCC where that is something other than whether the result is non-zero.
type Outcome = (u64, Option<bool>);
type Operation = fn(Inputs) -> Outcome;

impl Inputs {
    fn number(self, value: u64) -> i128 {
        if self.signed { sign_extend(value, self.bits).into() } else { value.into() }
    }

    fn order(self) -> std::cmp::Ordering {
        self.number(self.a).cmp(&self.number(self.b))
    }

    fn position(self, value: u64) -> u32 {
        value as u32 & (self.bits - 1)
    }

    /// `a + factor * (b + carry)`, with SCC set if it does not fit.
    fn sum(self, factor: i128, carry: bool) -> Outcome {
        let sum = self.number(self.a) + factor * (self.number(self.b) + i128::from(carry));
        (sum as u64, Some(self.number(sum as u64 & low_bits(self.bits)) != sum))
    }

    fn shifted_sum(self, shift: u32) -> Outcome {
        Self { a: self.a << shift, ..self }.sum(1, false)
    }

    fn choose(self, first: bool) -> Outcome {
        (if first { self.a } else { self.b }, Some(first))
    }

    /// Counted from the top, the first set bit of `value`; -1 if there is none.
    fn first_from_top(self, value: u64) -> Outcome {
        plain(if value == 0 { u64::MAX } else { (self.bits - 1 - value.ilog2()).into() })
    }

    fn inverse(self) -> u64 {
        !self.a & low_bits(self.bits)
    }

    fn extract(self) -> Outcome {
        let (shifted, width) = ((self.number(self.a) >> self.position(self.b)) as u64, field(self.b as u32, 16, 7));
        plain(if self.signed { sign_extend(shifted, width) as u64 } else { shifted & low_bits(width) })
    }

    fn pack(self, low_shift: u32, high_shift: u32) -> Outcome {
        plain(self.a >> low_shift & 0xffff | self.b >> high_shift << 16)
    }
}

fn plain(value: u64) -> Outcome {
    (value, None)
}

fn condition(holds: bool) -> Outcome {
    (0, Some(holds))
}

fn lowest_set(value: u64) -> Outcome {
    plain(set_bits(value).next().map_or(u64::MAX, |position| position as u64))
}

/// Gives each set bit of `value` the bits that `spread` says.
fn spread_bits(value: u64, spread: impl Fn(usize) -> u64) -> Outcome {
    plain(set_bits(value).map(spread).fold(0, |all, bits| all | bits))
}

fn logic(stem: &str) -> Option<Operation> {
    Some(match stem {
        "and" => |x| plain(x.a & x.b),
        "or" => |x| plain(x.a | x.b),
        "xor" => |x| plain(x.a ^ x.b),
        "nand" => |x| plain(!(x.a & x.b)),
        "nor" => |x| plain(!(x.a | x.b)),
        "xnor" => |x| plain(!(x.a ^ x.b)),
        "andn1" => |x| plain(!x.a & x.b),
        "andn2" => |x| plain(x.a & !x.b),
        "orn1" => |x| plain(!x.a | x.b),
        "orn2" => |x| plain(x.a | !x.b),
        "not" => |x| plain(!x.a),
        "mov" | "movk" => |x| plain(x.a),
        "cmov" | "cmovk" => |x| plain(if x.scc { x.a } else { x.old }),
        "cselect" => |x| x.choose(x.scc),
        _ => return None,
    })
}

fn arithmetic(stem: &str) -> Option<Operation> {
    Some(match stem {
        "add" | "addk" | "add_nc" => |x| x.sum(1, false),
        "addc" => |x| x.sum(1, x.scc),
        "sub" | "sub_nc" => |x| x.sum(-1, false),
        "subb" => |x| x.sum(-1, x.scc),
        "lshl1_add" => |x| x.shifted_sum(1),
        "lshl2_add" => |x| x.shifted_sum(2),
        "lshl3_add" => |x| x.shifted_sum(3),
        "lshl4_add" => |x| x.shifted_sum(4),
        "mul" | "mulk" => |x| plain(x.a.wrapping_mul(x.b)),
        "mul_hi" => |x| plain(((x.number(x.a) * x.number(x.b)) >> 32) as u64),
        "min" => |x| x.choose(x.order().is_lt()),
        "max" => |x| x.choose(x.order().is_ge()),
        "abs" => |x| plain((x.a as i32).unsigned_abs().into()),
        "absdiff" => |x| plain((x.a.wrapping_sub(x.b) as i32).unsigned_abs().into()),
        "cmp_eq" | "cmpk_eq" => |x| condition(x.order().is_eq()),
        "cmp_lg" | "cmpk_lg" => |x| condition(x.order().is_ne()),
        "cmp_lt" | "cmpk_lt" => |x| condition(x.order().is_lt()),
        "cmp_le" | "cmpk_le" => |x| condition(x.order().is_le()),
        "cmp_gt" | "cmpk_gt" => |x| condition(x.order().is_gt()),
        "cmp_ge" | "cmpk_ge" => |x| condition(x.order().is_ge()),
        _ => return None,
    })
}

fn bit_manipulation(mnemonic: Mnemonic) -> Option<Operation> {
    Some(match mnemonic.stem {
        "lshl" => |x| plain(x.a << x.position(x.b)),
        "lshr" | "ashr" => |x| plain((x.number(x.a) >> x.position(x.b)) as u64),
        "bfe" => Inputs::extract,
        "bfm" => |x| plain(low_bits(x.position(x.a)) << x.position(x.b)),
        "brev" => |x| plain(x.a.reverse_bits() >> (u64::BITS - x.bits)),
        "bcnt0_i32" => |x| plain(x.inverse().count_ones().into()),
        "bcnt1_i32" => |x| plain(x.a.count_ones().into()),
        "ff0_i32" => |x| lowest_set(x.inverse()),
        "ff1_i32" => |x| lowest_set(x.a),
        "flbit" | "flbit_i32" => |x| x.first_from_top(if x.number(x.a) < 0 { x.inverse() } else { x.a }),
        "sext_i32" if mnemonic.suffix == "i8" => |x| plain(sign_extend(x.a, 8) as u64),
        "sext_i32" => |x| plain(sign_extend(x.a, 16) as u64),
        "bitset0" => |x| plain(x.old & !(1 << x.position(x.a))),
        "bitset1" => |x| plain(x.old | 1 << x.position(x.a)),
        "bitcmp0" => |x| condition(x.a >> x.position(x.b) & 1 == 0),
        "bitcmp1" => |x| condition(x.a >> x.position(x.b) & 1 == 1),
        "bitreplicate_b64" => |x| spread_bits(x.a, |bit| 0b11 << (2 * bit)),
        "wqm" => |x| spread_bits(x.a, |bit| 0b1111 << (bit & !3)),
        "quadmask" => |x| spread_bits(x.a, |bit| 1 << (bit / 4)),
        "pack_ll_b32" => |x| x.pack(0, 0),
        "pack_lh_b32" => |x| x.pack(0, 16),
        "pack_hl_b32" => |x| x.pack(16, 0),
        "pack_hh_b32" => |x| x.pack(16, 16),
        _ => return None,
    })
}

/// Where the result goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Delivery {
    Destination,
    /// To `exec`, whose old value goes to the destination.
    SaveExec,
    /// To both.
    WriteExec,
}

pub(crate) struct Calculation {
    operation: Operation,
    sources: [ScalarSource; 2],
    dst: Operand,
    dst_dwords: u32,
    bits: u32,
    signed: bool,
    writes_scc: bool,
    delivery: Delivery,
}

impl Calculation {
    /// `None` if the instruction is no arithmetic.
    pub fn prepare(inst: &MachineInst) -> Result<Option<Self>, Fault> {
        let (info, mnemonic) = (inst.op.info(), Mnemonic::of(inst.op));
        let (stem, delivery) = match mnemonic.stem.rsplit_once('_') {
            Some((stem, "saveexec")) => (stem, Delivery::SaveExec),
            Some((stem, "wrexec")) => (stem, Delivery::WriteExec),
            _ => (mnemonic.stem, Delivery::Destination),
        };
        let Some(operation) = logic(stem).or_else(|| arithmetic(stem)).or_else(|| bit_manipulation(mnemonic)) else {
            return Ok(None);
        };
        // No scalar operand is a lane mask, so the wave's size does not matter.
        let [dst_dwords, a_dwords, b_dwords] =
            [info.dst[0], info.src[0], info.src[1]].map(|ty| ty.dwords(WaveSize::Wave32));
        let mut sources =
            [ScalarSource::new(inst, 0, info.src[0], a_dwords)?, ScalarSource::new(inst, 1, info.src[1], b_dwords)?];
        if info.format == Format::Sopk {
            let immediate = if mnemonic.is_signed() { inst.imm as i16 as u32 } else { u32::from(inst.imm as u16) };
            sources[usize::from(a_dwords != 0)] = ScalarSource::Constant(immediate.into());
        } else if delivery != Delivery::Destination {
            sources[1] = ScalarSource::Register { first: Operand::EXEC, dwords: dst_dwords };
        }
        Ok(Some(Self {
            operation,
            sources,
            dst: inst.dst[0],
            dst_dwords,
            bits: 32 * dst_dwords.max(a_dwords),
            signed: mnemonic.is_signed(),
            writes_scc: info.flags.contains(OpFlags::WRITES_SCC),
            delivery,
        }))
    }

    #[inline]
    pub fn execute(&self, registers: &mut Registers) {
        let (a, b) = (self.sources[0].read(registers), self.sources[1].read(registers));
        let old = registers.scalar(self.dst, self.dst_dwords);
        let (result, scc) =
            (self.operation)(Inputs { a, b, old, scc: registers.scc, bits: self.bits, signed: self.signed });
        let result = result & low_bits(32 * self.dst_dwords);
        if self.writes_scc {
            registers.scc = scc.unwrap_or(result != 0);
        }
        registers.set_scalar(self.dst, self.dst_dwords, if self.delivery == Delivery::SaveExec { b } else { result });
        if self.delivery != Delivery::Destination {
            registers.set_scalar(Operand::EXEC, self.dst_dwords, result);
        }
    }
}
