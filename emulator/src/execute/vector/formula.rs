//! Turns a function of one lane into a loop over a frame, compiled for that function alone.

use crate::float::{Lane, Mode};
use crate::registers::MAX_LANES;

pub(super) type Values = [u64; MAX_LANES];

/// The operands and results of one computation.
pub(super) struct Frame {
    pub sources: [Values; 3],
    pub results: Values,
    pub flags_in: u64,
    pub flags_out: u64,
    /// The lanes that will be written, and how many there are up to the last active one.
    pub enabled: u64,
    pub lanes: usize,
    pub mode: Mode,
}

impl Default for Frame {
    fn default() -> Self {
        let values = [0; MAX_LANES];
        Self { sources: [values; 3], results: values, flags_in: 0, flags_out: 0, enabled: 0, lanes: 0, mode: Mode(0) }
    }
}

/// What a lane knows besides its operands.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub lane: u32,
    /// Its bit of the instruction's mask operand.
    pub flag: bool,
    pub mode: Mode,
}

pub(super) struct Formula(Box<dyn Fn(&mut Frame)>);

impl Formula {
    #[inline]
    pub fn run(&self, frame: &mut Frame) {
        (self.0)(frame);
    }
}

/// A formula that gives a value and a bit of a mask.
pub(super) fn flagged<A: Lane, B: Lane, C: Lane, R: Lane>(
    f: impl Fn(A, B, C, Context) -> (R, bool) + 'static,
) -> Formula {
    Formula(Box::new(move |frame| {
        let [a, b, c] = &frame.sources;
        let (flags_in, mode) = (frame.flags_in, frame.mode);
        let mut flags_out = 0;
        for lane in 0..frame.lanes.min(MAX_LANES) {
            let context = Context { lane: lane as u32, flag: flags_in >> lane & 1 != 0, mode };
            let (result, flag) = f(A::from_lane(a[lane]), B::from_lane(b[lane]), C::from_lane(c[lane]), context);
            frame.results[lane] = result.to_lane();
            flags_out |= u64::from(flag) << lane;
        }
        frame.flags_out = flags_out;
    }))
}

pub(super) fn ternary_in<A: Lane, B: Lane, C: Lane, R: Lane>(f: impl Fn(A, B, C, Context) -> R + 'static) -> Formula {
    flagged(move |a, b, c, context| (f(a, b, c, context), false))
}

pub(super) fn binary_in<A: Lane, B: Lane, R: Lane>(f: impl Fn(A, B, Context) -> R + 'static) -> Formula {
    flagged(move |a, b, _: u64, context| (f(a, b, context), false))
}

pub(super) fn unary_in<A: Lane, R: Lane>(f: impl Fn(A, Context) -> R + 'static) -> Formula {
    flagged(move |a, _: u64, _: u64, context| (f(a, context), false))
}

pub(super) fn ternary<A: Lane, B: Lane, C: Lane, R: Lane>(f: impl Fn(A, B, C) -> R + 'static) -> Formula {
    flagged(move |a, b, c, _| (f(a, b, c), false))
}

pub(super) fn binary<A: Lane, B: Lane, R: Lane>(f: impl Fn(A, B) -> R + 'static) -> Formula {
    flagged(move |a, b, _: u64, _| (f(a, b), false))
}

pub(super) fn unary<A: Lane, R: Lane>(f: impl Fn(A) -> R + 'static) -> Formula {
    flagged(move |a, _: u64, _: u64, _| (f(a), false))
}

pub(super) fn predicate<A: Lane, B: Lane>(f: impl Fn(A, B) -> bool + 'static) -> Formula {
    flagged(move |a, b, _: u64, _| (0u64, f(a, b)))
}
