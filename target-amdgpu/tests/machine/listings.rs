//! Listings written as assembly, with `name:` labels, branches to labels, `wait_for` and `load_address`.

use comber_target_amdgpu::finish;
use comber_target_amdgpu::isa::{self, MachineInst, Op, Operand};
use comber_target_amdgpu::listing::{Listing, Pending, SymbolReference};
use comber_target_amdgpu::target::Target;

fn lines(source: &str) -> impl Iterator<Item = &str> + Clone {
    source.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// A kernel, unless the first label is `function:`.
pub fn listing(source: &str, target: &Target) -> Listing {
    let labels: Vec<_> = lines(source).filter_map(|line| line.strip_suffix(':')).collect();
    let mut listing =
        Listing { is_entry: labels.first() != Some(&"function"), block_starts: vec![0], ..Listing::default() };
    for line in lines(source) {
        let (mnemonic, rest) = line.split_once(' ').unwrap_or((line, ""));
        let insts = match (mnemonic, labels.iter().position(|&label| label == rest)) {
            _ if line.ends_with(':') => {
                listing.block_starts.push(listing.insts.len() as u32);
                continue;
            }
            (_, Some(label)) => vec![isa::parse(&format!("{mnemonic} 0"), target).unwrap().with_imm(label as i32 + 1)],
            ("wait_for", _) => {
                let pending: Pending = rest.split(' ').map(|name| Pending::from_name(name).unwrap()).collect();
                vec![MachineInst::new(Op::wait_for, &[], &[]).with_imm(pending.bits().into())]
            }
            ("load_address", _) => {
                listing.references.push(SymbolReference {
                    symbol: 7,
                    addend: rest.parse().unwrap_or(0),
                    through_got: rest == "got",
                });
                vec![
                    MachineInst::new(Op::load_address, &[Operand::sgpr(4)], &[])
                        .with_imm(listing.references.len() as i32 - 1),
                ]
            }
            _ => isa::parse_lines(line, target).unwrap(),
        };
        listing.insts.extend(insts);
    }
    listing.has_exports = listing.insts.iter().any(|inst| matches!(inst.op, Op::exp | Op::lds_param_load));
    listing
}

pub fn finished(source: &str, target: &Target, optimise: bool) -> Listing {
    let mut listing = listing(source, target);
    finish::finish(&mut listing, target, optimise);
    isa::check(&listing.insts, target).unwrap();
    listing
}

pub fn text(listing: &Listing, target: &Target, force_long_branches: bool) -> String {
    let mut text = String::new();
    let write_symbol = |symbol, text: &mut String| text.push_str(&format!("symbol{symbol}"));
    finish::write_assembly(listing, target, force_long_branches, ".L", &write_symbol, &mut text);
    text
}
