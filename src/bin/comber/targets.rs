//! `comber targets`: lists the chips.

use std::fmt::Write;
use std::path::Path;

use comber_target_amdgpu::abi::TargetId;
use comber_target_amdgpu::target::{CHIPS, Chip, Extensions, Features, Generation};

use crate::failure::Failure;
use crate::files;

pub fn run() -> Result<(), Failure> {
    let mut text = String::new();
    let heading = ["chip", "family", "waves", "settings"].map(String::from);
    for [name, family, waves, settings] in std::iter::once(heading).chain(CHIPS.iter().map(row)) {
        let line = format!("{name:<17}{family:<10}{waves:<8}{settings}");
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{}", line.trim_end());
    }
    files::write(Path::new("-"), text.as_bytes())
}

fn row(chip: &Chip) -> [String; 4] {
    let waves: Vec<_> = chip.wave_sizes().iter().map(|wave| wave.lanes().to_string()).collect();
    let settings = TargetId::SETTINGS.iter().filter(|&&(_, feature)| chip.features.contains(feature));
    let settings: Vec<_> = settings.map(|&(name, _)| name).collect();
    [chip.name.into(), family(chip).into(), waves.join(", "), settings.join(", ")]
}

fn family(chip: &Chip) -> &'static str {
    use Generation::*;
    match chip.generation {
        Gfx9 if chip.features.contains(Features::ACCUMULATION_REGISTERS) => "CDNA 1",
        Gfx9 => "GCN 5",
        Gfx90a => "CDNA 2",
        Gfx942 if chip.extensions.contains(Extensions::CDNA4) => "CDNA 4",
        Gfx942 => "CDNA 3",
        Gfx10 => "RDNA 1",
        Gfx10_3 => "RDNA 2",
        Gfx11 if chip.extensions.contains(Extensions::SCALAR_FLOATS) => "RDNA 3.5",
        Gfx11 => "RDNA 3",
        Gfx12 => "RDNA 4",
    }
}
