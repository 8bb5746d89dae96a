//! The 128-bit digests by which an earlier result is recognised.

use std::fs::File;
use std::io::{self, Read};

use comber::{Library, Options};
use xxhash_rust::xxh3::Xxh3Default;

use crate::failure::Failure;

pub fn digest(parts: &[&[u8]]) -> u128 {
    let mut hasher = Xxh3Default::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest128()
}

/// Stands for the compiler. It covers the whole program, as two builds of one version may differ.
pub fn of_program() -> Result<u128, Failure> {
    let hash = || -> io::Result<u128> {
        let (mut program, mut hasher) = (File::open(std::env::current_exe()?)?, Xxh3Default::new());
        let mut buffer = [0; 1 << 15];
        loop {
            match program.read(&mut buffer)? {
                0 => return Ok(hasher.digest128()),
                count => hasher.update(&buffer[..count]),
            }
        }
    };
    hash().map_err(|error| Failure::refused(format!("cannot read comber's own program to identify it: {error}")))
}

/// Stands for all that decides an output beside the input. Any option counts unless it is known not to.
pub fn of_recipe(program: u128, options: &Options) -> u128 {
    let mut options = options.clone();
    (options.threads, options.time_limit, options.memory_limit) = Default::default();
    let libraries = std::mem::take(&mut options.libraries);
    let libraries = digest(&libraries.iter().map(Library::bytes).collect::<Vec<_>>());
    digest(&[&program.to_le_bytes(), &libraries.to_le_bytes(), format!("{options:?}").as_bytes()])
}

/// Stands for an output.
pub fn of_input(recipe: u128, source: &[u8]) -> u128 {
    digest(&[&recipe.to_le_bytes(), source])
}
