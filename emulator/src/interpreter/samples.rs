//! Seeded arguments for any function: small numbers, numbers on the edges of their types, and noise.

use comber_core::{AddressSpace, Param, ParamFlags, Type};
use dashu_int::IBig;

use super::Interpreter;
use super::datum::{self, Byte, Datum, Scalar, scalar_types};
use super::format::{Format, scale};
use crate::Argument;

impl Interpreter<'_> {
    /// Arguments that suit a function, with a buffer of `buffer_bytes` for each pointer; `None` if there is no such
    /// function. One seed in four gives only small whole numbers, which can serve as indices and counts.
    pub fn sample_arguments(&self, name: &str, seed: u64, buffer_bytes: usize) -> Option<Vec<Argument>> {
        let (globals, mut sampler) = (&self.module.globals, Sampler { state: seed, is_small: seed.is_multiple_of(4) });
        let function = self.module.functions.iter().find(|function| *globals[function.id].name == *name)?;
        let sample = |param: &Param| {
            let ty = if param.flags.contains(ParamFlags::BY_REF) { param.pointee } else { param.ty };
            if ty == Type::pointer(AddressSpace::LOCAL) && globals.is_kernel(function.id) {
                return Argument::Lds(buffer_bytes as u32);
            }
            if ty.is_pointer() && !ty.is_vector() {
                return Argument::Buffer(sampler.buffer(buffer_bytes));
            }
            let scalars: Datum = scalar_types(&globals.types, ty).map(|ty| sampler.scalar(ty)).collect();
            let mut bytes = vec![Byte::UNSPECIFIED; globals.types.size(ty) as usize];
            datum::write(&globals.types, ty, &scalars, &mut bytes);
            Argument::Value(bytes.iter().map(|byte| byte.bits).collect())
        };
        Some(globals.signature_of(function).params.iter().map(sample).collect())
    }
}

struct Sampler {
    state: u64,
    is_small: bool,
}

impl Sampler {
    /// SplitMix64.
    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    fn buffer(&mut self, size: usize) -> Vec<u8> {
        const MIXTURE: [Type; 8] =
            [Type::I32, Type::I32, Type::F32, Type::I64, Type::F64, Type::F16, Type::I16, Type::I32];
        // Sixteen bytes at a time have one type, so that aligned loads find edges of every width.
        const RUN: usize = 16;
        // Making each number anew would cost more than most runs do.
        const DISTINCT_BYTES: usize = 4096;
        let mut bytes = Vec::with_capacity(size + RUN);
        let only = self.is_small.then(|| [Type::I32, Type::F32][self.below(2)]);
        while bytes.len() < size.min(DISTINCT_BYTES) {
            let ty = only.unwrap_or_else(|| MIXTURE[self.below(MIXTURE.len())]);
            for _ in 0..RUN / ty.bytes() as usize {
                bytes.extend(&self.scalar(ty).low_word().to_le_bytes()[..ty.bytes() as usize]);
            }
        }
        bytes.into_iter().cycle().take(size).collect()
    }

    fn scalar(&mut self, ty: Type) -> Scalar {
        let (width, small) = (ty.bits(), self.below(9) as i32);
        let kind = if self.is_small { 0 } else { self.below(6) };
        if kind >= 4 {
            let noise = (0..width.div_ceil(u64::BITS)).fold(IBig::ZERO, |high, _| (high << 64) + self.word());
            return Scalar::wrapped(noise, width);
        }
        let sign = if self.is_small || self.below(2) == 0 { 1 } else { -1 };
        if !ty.is_float() {
            let exponent = if kind == 2 { width as usize - 1 } else { self.below(width as usize) };
            let near_power = (IBig::from(sign) << exponent) + small % 3 - 1;
            return Scalar::wrapped(if kind < 2 { IBig::from(sign * small) } else { near_power }, width);
        }
        let format = Format::of(ty);
        let least_normal = scale(1.0, format.least_exponent());
        let greatest = format.decode(&Scalar::new(format.infinity() - 1));
        let least = format.decode(&Scalar::new(1u8));
        let edges = [0.0, 0.0, 1.0, f64::INFINITY, f64::NAN, least, least_normal - least, least_normal, greatest];
        let magnitude =
            [small.into(), f64::from(small) / 4.0, edges[small as usize], self.below(1 << 20) as f64 / 1000.0][kind];
        Scalar::new(format.encode(f64::from(sign) * magnitude).bits)
    }
}
