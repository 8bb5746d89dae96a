//! A finished listing to the text that LLVM's assembler turns into the same bytes as [`assemble`](super::assemble).

use super::branches::{AddressHalf, Piece, Placement};
use crate::isa::{self, Encoding, MachineInst};
use crate::listing::Listing;
use crate::target::Target;
use std::fmt::Write;

/// Appends the function's body. Block `n` is labelled `{label_prefix}{n}`, and `write_symbol` appends a symbol's name.
pub fn write_assembly(
    listing: &Listing,
    target: &Target,
    force_long_branches: bool,
    label_prefix: &str,
    write_symbol: &dyn Fn(u32, &mut String),
    text: &mut String,
) {
    Placement::new(listing, target, force_long_branches).for_each_piece(|piece| {
        // Writing to a string cannot fail.
        let _ = match piece {
            Piece::BlockStart(block) => writeln!(text, "{label_prefix}{block}:"),
            Piece::Encoded(insts, _) | Piece::Plain(insts) => {
                insts.iter().try_for_each(|inst| write_line(inst, target, text))
            }
            Piece::Branch(branch, block) => {
                writeln!(text, "\t{} {label_prefix}{block}", branch.op.mnemonic(target.generation()))
            }
            Piece::Relocated(addition, reference, half) => {
                text.push('\t');
                isa::print(&addition, target, text);
                // The symbol takes the place of the last operand.
                text.truncate(text.rfind(' ').map_or(0, |space| space + 1));
                write_symbol(reference.symbol, text);
                let kind = if reference.through_got { "gotpcrel32" } else { "rel32" };
                match half {
                    AddressHalf::Low => writeln!(text, "@{kind}@lo{:+}", reference.addend),
                    AddressHalf::High => writeln!(text, "@{kind}@hi{:+}", reference.addend),
                    AddressHalf::Absolute => writeln!(text, "@abs32@lo"),
                }
            }
        };
    });
}

fn write_line(inst: &MachineInst, target: &Target, text: &mut String) -> std::fmt::Result {
    text.push_str(if inst.encoding == Encoding::DualY { "" } else { "\t" });
    if inst.needs_named_halves(target) {
        // So that it assembles whatever the assembler's settings.
        let mut bytes = Vec::new();
        isa::encode(&[*inst], target, &mut bytes);
        for (position, dword) in bytes.as_chunks().0.iter().enumerate() {
            write!(text, "{} {:#010x}", if position == 0 { ".long" } else { "," }, u32::from_le_bytes(*dword))?;
        }
        text.push_str(" ; ");
    }
    isa::print(inst, target, text);
    text.write_str(if inst.encoding == Encoding::DualX { "" } else { "\n" })
}
