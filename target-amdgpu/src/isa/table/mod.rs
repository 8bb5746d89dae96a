//! One row per machine instruction, from which the `Op` enum and everything known about each `Op` are built.
//!
//! Rows that share a shape form a group:
//!
//! ```text
//! Format [destinations] <- [sources], rate N, [FLAGS] {
//!     name [gfx10, gfx10.3, gfx11 mnemonic_there] => name_with_sources_exchanged
//! }
//! ```
//!
//! A column holds the opcode in the row's own format, or `_` where that generation lacks the instruction.
//! Each family's macro appends its groups and calls the next. No table holds a pointer, so none costs anything
//! when the process starts.

mod compare;
mod image;
mod lds;
mod memory;
mod scalar;
mod vector;

use super::info::{Format, NO_OPCODE, OpFlags, OpInfo, OperandType};
use crate::target::{Chip, Extensions, Generation};
use compare::compare_rows;
use image::image_rows;
use lds::lds_rows;
use memory::memory_rows;
use scalar::scalar_rows;
use vector::vector_rows;

macro_rules! opcode {
    (_) => {
        NO_OPCODE
    };
    ($number:literal) => {
        $number
    };
}

macro_rules! shape {
    ($format:ident [$($dst:ident),*] [$($src:ident),*] $rate:literal [$($flag:ident),*]) => {
        OpInfo {
            format: Format::$format,
            dst: padded(&[$(OperandType::$dst),*]),
            src: padded(&[$(OperandType::$src),*]),
            rate: $rate,
            flags: OpFlags::from_bits_retain(0 $(| OpFlags::$flag.bits())*),
            opcodes: [NO_OPCODE; Generation::COUNT],
            needs: Extensions::empty(),
            mirror: None,
        }
    };
}

macro_rules! declare {
    ($($format:ident $dst:tt <- $src:tt, rate $rate:literal, $flags:tt {
        $($name:ident [$($opcode:tt $($mnemonic:ident)?),*] $(=> $mirror:ident)?)*
    })*) => {
        /// A machine instruction, named by its RDNA 2 mnemonic where it has one.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u16)]
        pub enum Op {
            $($($name,)*)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$name,)*)*];
        }

        static ROWS: [OpInfo; Op::COUNT] = [$($(OpInfo {
            opcodes: [$(opcode!($opcode)),*],
            $(mirror: Some(Op::$mirror),)?
            ..shape!($format $dst $src $rate $flags)
        },)*)*];

        /// A line per row: its name, then after each comma a generation's own mnemonic, if it has one.
        const NAMES: &str = concat!($($(stringify!($name), $(",", $(stringify!($mnemonic),)?)* "\n",)*)*);
    };
}

scalar_rows!(vector_rows compare_rows lds_rows memory_rows image_rows declare);

const fn padded<const N: usize>(types: &[OperandType]) -> [OperandType; N] {
    let mut all = [OperandType::None; N];
    let mut index = 0;
    while index < types.len() {
        all[index] = types[index];
        index += 1;
    }
    all
}

static NAME_STARTS: [u32; Op::COUNT + 1] = {
    let mut starts = [0; Op::COUNT + 1];
    let (mut at, mut row) = (0, 0);
    while at < NAMES.len() {
        if NAMES.as_bytes()[at] == b'\n' {
            row += 1;
            starts[row] = at as u32 + 1;
        }
        at += 1;
    }
    starts
};

/// No format's opcode field is wider than ten bits.
const OPCODE_BITS: u32 = 10;

/// Where each format's opcodes start in a column of `BY_OPCODE`.
const FORMAT_STARTS: [usize; Format::COUNT + 1] = {
    let mut starts = [0; Format::COUNT + 1];
    let mut format = 0;
    while format < Format::COUNT {
        starts[format + 1] = starts[format] + if format == Format::Vop3 as usize { 1 << OPCODE_BITS } else { 256 };
        format += 1;
    }
    starts
};

static BY_OPCODE: [[Option<Op>; FORMAT_STARTS[Format::COUNT]]; Generation::COUNT] = {
    let mut ops = [[None; FORMAT_STARTS[Format::COUNT]]; Generation::COUNT];
    let mut cell = 0;
    while cell < Op::COUNT * Generation::COUNT {
        let (row, column) = (cell / Generation::COUNT, cell % Generation::COUNT);
        let opcode = ROWS[row].opcodes[column];
        if opcode != NO_OPCODE {
            let slot = &mut ops[column][FORMAT_STARTS[ROWS[row].format as usize] + opcode as usize];
            assert!(slot.is_none(), "two rows share an opcode");
            *slot = Some(Op::ALL[row]);
        }
        cell += 1;
    }
    ops
};

static IS_ARITHMETIC: [bool; Op::COUNT] = {
    let mut table = [false; Op::COUNT];
    let mut row = 0;
    while row < Op::COUNT {
        table[row] = ROWS[row].format.is_vector_alu() || Op::ALL[row].is_scalar_arithmetic();
        row += 1;
    }
    table
};

impl Op {
    pub const COUNT: usize = Self::ALL.len();

    #[inline]
    pub const fn info(self) -> &'static OpInfo {
        &ROWS[self as usize]
    }

    /// Pseudo-instructions exist everywhere.
    #[inline]
    pub const fn exists_on(self, chip: &Chip) -> bool {
        self.opcode(chip.generation).is_some() && chip.extensions.contains(self.info().needs)
            || matches!(self.info().format, Format::Pseudo)
    }

    /// The opcode in the row's own format.
    #[inline]
    pub const fn opcode(self, generation: Generation) -> Option<u16> {
        match self.info().opcodes[generation as usize] {
            NO_OPCODE => None,
            opcode => Some(opcode),
        }
    }

    pub(super) fn from_opcode(format: Format, opcode: u32, generation: Generation) -> Option<Op> {
        let range = FORMAT_STARTS[format as usize]..FORMAT_STARTS[format as usize + 1];
        *BY_OPCODE[generation as usize][range].get(opcode as usize)?
    }

    /// The instruction that gives the same result with the first two sources exchanged.
    #[inline]
    pub const fn swapped(self) -> Option<Op> {
        if self.info().flags.contains(OpFlags::COMMUTES) { Some(self) } else { self.info().mirror }
    }

    /// A branch whose target is in `imm`.
    #[inline]
    pub const fn is_relative_branch(self) -> bool {
        self.info().flags.contains(OpFlags::BRANCH) & matches!(self.info().format, Format::Sopp)
    }

    /// A scalar instruction that computes, as opposed to one that jumps, waits or touches a hardware register.
    #[inline]
    pub(crate) const fn is_scalar_arithmetic(self) -> bool {
        let info = self.info();
        match info.format {
            Format::Sop1 | Format::Sop2 | Format::Sopc => {
                !info.flags.intersects(OpFlags::BRANCH.union(OpFlags::MESSAGE))
            }
            Format::Sopk => info.flags.intersects(OpFlags::SIGNED_IMMEDIATE.union(OpFlags::WRITES_SCC)),
            _ => false,
        }
    }

    /// Computes in registers, on either unit.
    #[inline]
    pub(crate) fn is_arithmetic(self) -> bool {
        IS_ARITHMETIC[self as usize]
    }

    /// The name of the variant.
    pub fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub fn mnemonic(self, generation: Generation) -> &'static str {
        self.names().nth(1 + generation as usize).filter(|own| !own.is_empty()).unwrap_or_else(|| self.name())
    }

    /// The instruction of this generation that `mnemonic` names, by its own or its RDNA 2 spelling.
    pub fn by_mnemonic(mnemonic: &str, generation: Generation) -> Option<Op> {
        NAMES.match_indices(mnemonic).find_map(|(at, _)| {
            let op = *Self::ALL.get(NAME_STARTS.partition_point(|&start| start as usize <= at) - 1)?;
            ((op.opcode(generation).is_some() || op.info().format == Format::Pseudo)
                && (op.name() == mnemonic || op.mnemonic(generation) == mnemonic))
                .then_some(op)
        })
    }

    fn names(self) -> std::str::Split<'static, char> {
        NAMES[NAME_STARTS[self as usize] as usize..NAME_STARTS[self as usize + 1] as usize - 1].split(',')
    }
}
