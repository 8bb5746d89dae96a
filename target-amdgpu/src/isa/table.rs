//! One row per machine instruction.

/// A machine instruction, named by its RDNA 2 mnemonic where it has one.
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u16)]
pub enum Op {
    s_nop,
}
