//! The reference interpreter: what the IR means, written to be plain and sharing no evaluation with the compiler.
//!
//! It runs one of the executions that the IR allows, and tracks how others may differ: a value is poison, or has
//! *open* bits that the IR leaves unspecified, such as a NaN's payload or an inexact result under fast-math flags.
//! Comparing an [`Outcome`] with another run therefore needs no tolerance.

mod access;
mod amdgcn;
mod buffer;
mod byte_float;
mod cast;
mod datum;
mod evaluate;
mod float;
mod format;
mod group;
mod integer;
mod intrinsic;
mod lane;
mod matrix;
mod memory;
mod outcome;
mod products;
mod program;
mod samples;
mod setup;
mod wave;
mod wave_masks;

use comber_core::Module;
use comber_target_amdgpu::target::Chip;

pub use outcome::Outcome;

use crate::{Argument, Fault, FaultKind, Launch};
use program::Program;

/// Runs the functions of a verified module.
///
/// A function that is only declared stands for the outside world: it gives a number that depends on its name and
/// arguments, and unless it is known to write nothing, the call is part of the outcome.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Interpreter<'m> {
    module: &'m Module,
    /// 32 or 64.
    pub wave_size: u32,
    /// Decides what the `amdgcn` intrinsics leave to the chip: the 8-bit floats, a buffer's bounds check, and how
    /// far a permute reaches. Defaults to the function's `target-cpu`, else gfx1030.
    pub chip: Option<&'static Chip>,
    /// Report a data race as undefined behaviour, where only barriers order accesses. Slow.
    pub detects_races: bool,
    /// Give poison wherever some choice of unspecified bits might, as a transform may make that choice.
    pub assumes_worst: bool,
    /// One bit for each of the first arguments that is to be poison.
    pub poisoned_arguments: u64,
}

impl<'m> Interpreter<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, wave_size: 32, chip: None, detects_races: false, assumes_worst: false, poisoned_arguments: 0 }
    }

    /// Runs a function, kernel or not, in each work-item of a launch. The limit counts the steps of all of them.
    ///
    /// A buffer is put in the address space that its parameter points to.
    pub fn launch(&self, name: &str, launch: &Launch, arguments: &[Argument]) -> Result<Outcome, Fault> {
        launch.validate()?;
        let program = Program::new(self.module);
        let entry = program.named(name).ok_or_else(|| bad_launch(format!("there is no function `{name}`")))?;
        let (mut machine, start) = setup::prepare(self, &program, entry, launch, arguments)?;
        let mut first_lane = None;
        for (serial, group) in launch.groups().enumerate() {
            let lanes = group::run(&mut machine, &start, group, serial as u32)?;
            first_lane = first_lane.or_else(|| lanes.into_iter().next());
        }
        Ok(Outcome::collect(machine, &start, first_lane.expect("a launch has a work-item")))
    }

    /// Runs a function in a single work-item.
    pub fn call(&self, name: &str, arguments: &[Argument]) -> Result<Outcome, Fault> {
        self.launch(name, &Launch::new([1; 3], [1; 3]), arguments)
    }
}

fn bad_launch(message: String) -> Fault {
    Fault::new(FaultKind::BadLaunch, message)
}

fn undefined(message: impl Into<Box<str>>) -> Fault {
    Fault::new(FaultKind::UndefinedBehaviour, message)
}

fn unsupported(what: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Unsupported, format!("the interpreter does not model {what}"))
}
