//! Recognises loop counters: integers that start somewhere and grow by a constant each time round.

use comber_core::{Flags, Function, Opcode, Value};

use super::Shape;

const MAX_ADDITIONS: usize = 8;

/// `base + offset`, or just `offset`.
#[derive(Clone, Copy)]
pub struct Sum {
    pub base: Option<Value>,
    pub offset: i128,
    /// `NSW` and `NUW`, where every addition has them.
    pub flags: Flags,
}

#[derive(Clone, Copy)]
pub struct Counter {
    /// Its value in the first iteration.
    pub first: Sum,
    pub step: i128,
}

impl Sum {
    pub fn of(function: &Function, mut value: Value) -> Self {
        let (mut offset, mut flags) = (0, Flags::NSW | Flags::NUW);
        for _ in 0..MAX_ADDITIONS {
            if let Some(constant) = function.signed_constant(value) {
                return Self { base: None, offset: offset + i128::from(constant), flags };
            }
            let (sign, promises) = match function.opcode(value) {
                Opcode::Add => (1, function.flags(value)),
                Opcode::Sub => (-1, function.flags(value)),
                Opcode::Or if function.flags(value).contains(Flags::DISJOINT) => (1, Flags::NSW | Flags::NUW),
                _ => break,
            };
            let Some(constant) = function.signed_constant(function.operand(value, 1)) else { break };
            // `nuw` speaks of the constant as unsigned, which is not how it is summed here.
            flags &= if constant < 0 { promises - Flags::NUW } else { promises };
            (value, offset) = (function.operand(value, 0), offset + sign * i128::from(constant));
        }
        Self { base: Some(value), offset, flags }
    }
}

impl Counter {
    /// `value` as a header phi plus a constant.
    pub fn of(function: &Function, shape: &Shape<'_>, value: Value) -> Option<Self> {
        let tested = Sum::of(function, value);
        let phi =
            tested.base.filter(|&it| function.opcode(it) == Opcode::Phi && function.block_of(it) == shape.header)?;
        let start = Sum::of(function, function.incoming(phi, shape.preheader)?);
        let next = Sum::of(function, function.incoming(phi, shape.latch)?);
        let flags = tested.flags & start.flags & next.flags;
        let first = Sum { base: start.base, offset: start.offset + tested.offset, flags };
        (next.base == Some(phi) && next.offset != 0).then_some(Self { first, step: next.offset })
    }
}
