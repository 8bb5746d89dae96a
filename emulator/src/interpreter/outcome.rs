//! All that can be seen of a run from outside, and whether another run is allowed to stand in for it.

use std::hash::{DefaultHasher, Hash, Hasher};

use comber_core::Type;

use super::datum::{self, Byte, Datum, Scalar, scalar_types};
use super::lane::Lane;
use super::memory::aperture;
use super::setup::{Machine, Start};
use crate::Argument;

#[derive(Clone, Debug)]
pub struct OutsideCall {
    name: Box<str>,
    arguments: Datum,
}

/// The buffers, exported variables, result and outside calls of a finished run.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// One for each argument; empty unless that is a buffer.
    buffers: Vec<Vec<Byte>>,
    variables: Vec<(Box<str>, Vec<Byte>)>,
    result: Datum,
    result_bytes: Vec<Byte>,
    calls: Vec<OutsideCall>,
    is_determinate: bool,
    steps: u64,
}

impl Machine<'_> {
    pub fn call_outside(&mut self, name: &str, arguments: Vec<Datum>, result: Type, is_recorded: bool) -> Datum {
        let arguments: Datum = arguments.into_iter().flatten().collect();
        let mut hasher = DefaultHasher::new();
        (name, is_recorded.then_some(self.outside_calls.len())).hash(&mut hasher);
        arguments.iter().for_each(|argument| argument.bits.hash(&mut hasher));
        let make = |ty: Type| {
            hasher.write_u8(0);
            Scalar::wrapped(hasher.finish(), ty.bits()).depending_on(&arguments, ty.bits())
        };
        let result = scalar_types(&self.program.module.globals.types, result).map(make).collect();
        if is_recorded {
            self.outside_calls.push(OutsideCall { name: name.into(), arguments });
        }
        result
    }
}

impl Outcome {
    pub(super) fn collect(machine: Machine<'_>, start: &Start<'_>, first_lane: Lane<'_>) -> Self {
        let globals = &machine.program.module.globals;
        let mut segments = [machine.global, machine.local, first_lane.item.private];
        let mut contents = |address: u64| {
            let object = segments.iter_mut().find_map(|segment| segment.object_at(address));
            object.map(|object| std::mem::take(&mut object.bytes)).unwrap_or_default()
        };
        let buffers = start.buffers.iter().map(|address| address.map(&mut contents).unwrap_or_default()).collect();
        let is_exported = |&id: &_| {
            let is_written = globals.variable(id).is_some_and(|it| !it.is_constant && aperture(it.space).is_none());
            is_written && !globals[id].linkage.is_discardable()
        };
        let variables = globals
            .ids()
            .filter(is_exported)
            .map(|id| (globals[id].name.clone(), contents(machine.addresses[id.index()])));
        let ty = globals.signature_of(start.entry.function).result.ty;
        let mut result_bytes = vec![Byte::UNSPECIFIED; globals.types.store_size(ty) as usize];
        datum::write(&globals.types, ty, &first_lane.result, &mut result_bytes);
        Self {
            buffers,
            variables: variables.collect(),
            result: first_lane.result,
            result_bytes,
            calls: machine.outside_calls,
            is_determinate: machine.is_determinate,
            steps: machine.launch.instruction_limit - machine.steps_left,
        }
    }

    /// What this run left in the buffer of an argument.
    pub fn buffer(&self, argument: usize) -> Vec<u8> {
        self.buffers[argument].iter().map(|byte| byte.bits).collect()
    }

    /// The bytes of what the first work-item returned; `None` if any of it is poison.
    pub fn result(&self) -> Option<Vec<u8>> {
        self.result_bytes.iter().map(|byte| (!byte.is_poison).then_some(byte.bits)).collect()
    }

    /// False if an unspecified value chose a path, an address or a divisor: other runs may then differ anywhere.
    pub fn is_determinate(&self) -> bool {
        self.is_determinate
    }

    /// The instructions that all work-items ran.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The share of the bits of the buffers and the result that every allowed run has alike.
    pub fn specified_share(&self) -> f64 {
        let bytes = self.buffers.iter().flatten().chain(&self.result_bytes);
        let unspecified: u32 =
            bytes.clone().map(|byte| if byte.is_poison { u8::BITS } else { byte.open.count_ones() }).sum();
        1.0 - f64::from(unspecified) / (8 * bytes.count()).max(1) as f64
    }

    /// Checks that a run of a transformed module differs only where this one has poison or open bits.
    pub fn check_refined_by(&self, other: &Self) -> Result<(), String> {
        let refines = |own: &[Scalar], other: &[Scalar]| {
            own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.is_refined_by(b))
        };
        if !refines(&self.result, &other.result) {
            return Err(format!("the result should be {:?}, but is {:?}", self.result, other.result));
        }
        for (index, (own, other)) in self.buffers.iter().zip(&other.buffers).enumerate() {
            compare(&format!("the buffer of argument {index}"), own, other)?;
        }
        for (name, own) in &self.variables {
            let other = other.variables.iter().find(|(other, _)| other == name);
            compare(&format!("@{name}"), own, other.map_or(&[], |(_, bytes)| bytes))?;
        }
        for index in 0..self.calls.len().max(other.calls.len()) {
            match (self.calls.get(index), other.calls.get(index)) {
                (Some(own), Some(other)) if own.name == other.name && refines(&own.arguments, &other.arguments) => {}
                (own, other) => return Err(format!("outside call {index} should be {own:?}, but is {other:?}")),
            }
        }
        Ok(())
    }

    /// Checks the buffers that the emulator left, in the same way.
    pub fn check_buffers(&self, arguments: &[Argument]) -> Result<(), String> {
        self.buffers.iter().zip(arguments).enumerate().try_for_each(|(index, (own, argument))| match argument {
            Argument::Buffer(bytes) => {
                compare(&format!("the buffer of argument {index}"), own, &datum::known_bytes(bytes))
            }
            _ => Ok(()),
        })
    }
}

fn compare(place: &str, own: &[Byte], other: &[Byte]) -> Result<(), String> {
    if own.len() != other.len() {
        return Err(format!("{place} should have {} bytes, but has {}", own.len(), other.len()));
    }
    let Some(first) = own.iter().zip(other).position(|(own, other)| !own.is_refined_by(*other)) else { return Ok(()) };
    let start = first / 4 * 4;
    let word = |bytes: &[Byte]| {
        let scalars: Vec<Scalar> = bytes[start..].iter().take(4).map(|byte| byte.to_scalar()).collect();
        datum::regroup(&scalars, 8, 32, 1).remove(0)
    };
    Err(format!("the word at byte {start} of {place} should be {:?}, but is {:?}", word(own), word(other)))
}
