//! Why a launch was refused or stopped.

use std::fmt;

/// The rule that a launch broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The caller's mistake: no such kernel, an impossible shape, or arguments that do not fit.
    BadLaunch,
    /// A code object or module that no loader would accept.
    Malformed,
    /// Valid code that uses something the emulator does not model.
    Unsupported,
    /// Bytes that are no instruction, or operands that the hardware does not allow.
    IllegalInstruction,
    /// An access outside every buffer, a misaligned one, or a store to read-only memory.
    BadAccess,
    /// A register beyond the count that the kernel descriptor allocates.
    RegisterOutOfRange,
    /// A register read or overwritten before its load was waited for.
    MissingWait,
    /// A scalar load of bytes that a vector store wrote in the same launch.
    StaleScalarLoad,
    /// A read of another wave's store that was not waited for before the barrier or release.
    UnpublishedStore,
    /// Two instructions that need padding between them and lack it.
    Hazard,
    /// The kernel reached a trap.
    Trap,
    /// The IR gives the operation no meaning. Only the interpreter can tell.
    UndefinedBehaviour,
    /// The launch was still running at its instruction limit.
    InstructionLimit,
}

/// A launch that was refused or did not finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    kind: FaultKind,
    message: Box<str>,
}

impl Fault {
    #[cold]
    pub(crate) fn new(kind: FaultKind, message: impl Into<Box<str>>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Adds where the fault happened: the kernel, the wave or work-item, and the instruction.
    #[cold]
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }

    pub fn kind(&self) -> FaultKind {
        self.kind
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
