//! One row per machine instruction, from which the `Op` enum and everything known about each `Op` are built.
//!
//! Rows that share a shape form a group:
//!
//! ```text
//! Format [destinations] <- [sources], rate N, [FLAGS] {
//!     name [gfx9, gfx90a, gfx942, gfx10, gfx10.3, gfx11 mnemonic_there, gfx12] + EXTENSION => sources_exchanged
//! }
//! ```
//!
//! A column holds the opcode in the row's own format, or `_` where that generation lacks the instruction; `cell.rs`
//! has the rarer forms. A mnemonic holds for the later columns of its family too: GCN and CDNA, or RDNA.
//! With an extension, only the chips that have it have the row.
//! Each family's macro appends its groups and calls the next. No table holds a pointer, so none costs anything
//! when the process starts.

mod cell;
mod compare;
mod graphics;
mod image;
mod lds;
mod matrix;
mod memory;
mod names;
mod scalar;
mod vector;

use super::info::{Format, OpFlags, OpInfo, OperandType};
use crate::target::{Chip, Extensions, Generation};
pub(super) use cell::Cell;
use compare::compare_rows;
use graphics::graphics_rows;
use image::image_rows;
use lds::lds_rows;
use matrix::matrix_rows;
use memory::memory_rows;
use scalar::scalar_rows;
use vector::vector_rows;

macro_rules! cell {
    (_) => {
        Cell::ABSENT
    };
    (($form:ident $number:literal)) => {
        Cell::$form($number)
    };
    ($number:literal) => {
        Cell::plain($number)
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
            needs: Extensions::empty(),
            mirror: None,
        }
    };
}

macro_rules! declare {
    ($($format:ident $dst:tt <- $src:tt, rate $rate:literal, $flags:tt {
        $($name:ident [$($opcode:tt $($mnemonic:ident)?),*] $(+ $needs:ident)? $(=> $mirror:ident)?)*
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
            $(needs: Extensions::$needs,)?
            $(mirror: Some(Op::$mirror),)?
            ..shape!($format $dst $src $rate $flags)
        },)*)*];

        const CELLS_BY_ROW: &[[Cell; Generation::COUNT]] = &[$($([$(cell!($opcode)),*],)*)*];

        /// A line per row: its name, then after each comma a generation's own mnemonic, if it has one.
        const NAMES: &str = concat!($($(stringify!($name), $(",", $(stringify!($mnemonic),)?)* "\n",)*)*);
    };
}

scalar_rows!(vector_rows compare_rows matrix_rows lds_rows memory_rows image_rows graphics_rows declare);

const fn padded<const N: usize>(types: &[OperandType]) -> [OperandType; N] {
    let mut all = [OperandType::None; N];
    let mut index = 0;
    while index < types.len() {
        all[index] = types[index];
        index += 1;
    }
    all
}

/// By generation and then by row, so that compiling for one chip touches one column.
static CELLS: [[Cell; Op::COUNT]; Generation::COUNT] = {
    let mut cells = [[Cell::ABSENT; Op::COUNT]; Generation::COUNT];
    let mut at = 0;
    while at < Op::COUNT * Generation::COUNT {
        let (row, column) = (at / Generation::COUNT, at % Generation::COUNT);
        cells[column][row] = CELLS_BY_ROW[row][column];
        at += 1;
    }
    cells
};

/// Where each format's opcodes start in a column of `BY_OPCODE`.
const FORMAT_STARTS: [usize; Format::COUNT + 1] = {
    let mut starts = [0; Format::COUNT + 1];
    let mut format = 0;
    while format < Format::COUNT {
        starts[format + 1] =
            starts[format] + if format == Format::Vop3 as usize { 1 << Cell::OPCODE_BITS } else { 256 };
        format += 1;
    }
    starts
};

static BY_OPCODE: [[Option<Op>; FORMAT_STARTS[Format::COUNT]]; Generation::COUNT] = {
    let mut ops = [[None; FORMAT_STARTS[Format::COUNT]]; Generation::COUNT];
    let mut at = 0;
    while at < Op::COUNT * Generation::COUNT {
        let (row, column) = (at / Generation::COUNT, at % Generation::COUNT);
        let cell = CELLS[column][row];
        if cell.exists() && !cell.shares_opcode() {
            let format = if cell.is_only_long() { Format::Vop3 } else { ROWS[row].format };
            let slot = &mut ops[column][FORMAT_STARTS[format as usize] + cell.opcode() as usize];
            assert!(slot.is_none() || !ROWS[row].needs.is_empty(), "two rows share an opcode");
            *slot = Some(Op::ALL[row]);
        }
        at += 1;
    }
    ops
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

    /// The opcode in the row's shortest encoding, if any chip of the generation has the row.
    #[inline]
    pub const fn opcode(self, generation: Generation) -> Option<u16> {
        let cell = self.cell(generation);
        if cell.exists() { Some(cell.opcode()) } else { None }
    }

    #[inline]
    pub(super) const fn cell(self, generation: Generation) -> Cell {
        CELLS[generation as usize][self as usize]
    }

    pub(super) fn from_cell(format: Format, cell: Cell, chip: &Chip) -> Option<Op> {
        let search = || {
            let is_match = |op: &Op| op.cell(chip.generation) == cell && op.info().format == format;
            Self::ALL.iter().copied().filter(is_match).find(|op| op.exists_on(chip))
        };
        if cell.shares_opcode() {
            return search();
        }
        let range = FORMAT_STARTS[format as usize]..FORMAT_STARTS[format as usize + 1];
        let op = (*BY_OPCODE[chip.generation as usize][range].get(usize::from(cell.opcode()))?)?;
        Some(op).filter(|op| op.exists_on(chip)).or_else(search)
    }

    /// How many times four cycles an MFMA instruction takes.
    pub const fn matrix_passes(self, chip: &Chip) -> u32 {
        let info = self.info();
        let is_slower = match chip.generation {
            Generation::Gfx942 => {
                matches!(self, Op::v_mfma_f64_16x16x4_f64) && chip.extensions.contains(Extensions::CDNA4)
            }
            _ => info.flags.contains(OpFlags::SLOWER_BEFORE_CDNA3),
        };
        (info.rate as u32) << is_slower as u32
    }

    /// The instruction that gives the same result with the first two sources exchanged.
    #[inline]
    pub const fn swapped(self) -> Option<Op> {
        if self.info().flags.contains(OpFlags::COMMUTES) { Some(self) } else { self.info().mirror }
    }

    /// A scalar instruction that computes, as opposed to one that jumps, waits or touches a hardware register.
    #[inline]
    pub(crate) const fn is_scalar_arithmetic(self) -> bool {
        let info = self.info();
        match info.format {
            Format::Sop1 | Format::Sop2 | Format::Sopc => {
                !info.flags.intersects(OpFlags::BRANCH.union(OpFlags::MESSAGE).union(OpFlags::BARRIER))
                    && !matches!(self, Op::s_set_gpr_idx_on)
            }
            Format::Sopk => info.flags.intersects(OpFlags::SIGNED_IMMEDIATE.union(OpFlags::WRITES_SCC)),
            _ => false,
        }
    }
}
