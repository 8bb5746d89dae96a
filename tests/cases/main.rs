//! Execution tests: kernels are compiled, emulated, and compared with the interpreter.
//!
//! Each `.ll` file in a subfolder is a test; those in this folder itself are inputs of the passes' tests.
//! `COMBER_CASE=TEXT` runs only those whose path holds the text.

mod generated;
mod pressure;

use std::path::{Path, PathBuf};

use comber_properties::{Case, Configuration, Property};
use comber_target_amdgpu::target::Chip;

const ROOT: &str = "tests/cases";
/// These chips get every configuration, and the others a few each, which keeps the run short.
const EXHAUSTED_CHIPS: [&str; 3] = ["gfx1010", "gfx1030", "gfx1100"];
const CONFIGURATIONS_ON_OTHERS: usize = 4;

fn find_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().expect("the folder can be listed") {
        let path = entry.expect("the folder can be listed").path();
        if path.is_dir() {
            find_files(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            files.push(path);
        }
    }
}

/// The first property that does not hold. A line `; passes: A,B` adds that order of passes to the properties, and
/// `; configurations: N` limits a big file to that many.
fn check(file: &Path) -> Result<(), String> {
    let text = std::fs::read_to_string(file).map_err(|error| error.to_string())?;
    let case = Case::new(&text).and_then(|case| case.check_race_free().map(|()| case)).map_err(|it| it.to_string())?;
    let orders = text.lines().filter_map(|line| line.strip_prefix("; passes: "));
    let orders = orders.map(|names| Property::Passes(names.split(',').map(String::from).collect()));
    let count = text.lines().find_map(|line| line.strip_prefix("; configurations: ")?.parse().ok());
    let on_chip = |chip: &str| {
        let count = if EXHAUSTED_CHIPS.contains(&chip) { usize::MAX } else { CONFIGURATIONS_ON_OTHERS };
        Property::sample_among(Configuration::on(chip), "run", (&text, chip), count)
    };
    let on_target = |&(chip, lanes): &(&Chip, u32)| {
        let configurations = Configuration::on(chip.name).into_iter().filter(|it| it.wave_size == lanes).collect();
        Property::sample_among(configurations, "run", (&text, chip.name), count.unwrap_or(CONFIGURATIONS_ON_OTHERS))
    };
    let runs = match count {
        _ if !case.targets().is_empty() => case.targets().iter().flat_map(on_target).collect(),
        Some(count) => Property::sample("run", &text, count),
        None => Configuration::CHIPS.into_iter().flat_map(on_chip).collect(),
    };
    let mut properties = orders.chain([Property::Print]).chain(runs);
    properties.try_for_each(|property| property.check(&case).map_err(|finding| format!("{property}: {finding}")))
}

#[test]
fn each_file_runs_as_interpreted_in_every_configuration() {
    let (mut files, filter) = (Vec::new(), std::env::var("COMBER_CASE").unwrap_or_default());
    find_files(Path::new(ROOT), &mut files);
    files.retain(|file| file.parent() != Some(Path::new(ROOT)) && file.to_string_lossy().contains(&filter));
    files.sort();
    assert!(!files.is_empty(), "no file matches");
    let failures: Vec<String> =
        files.iter().filter_map(|file| Some(format!("{} {}", file.display(), check(file).err()?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
