//! `comber compile`: the optimiser and the back end, on one module or a batch.

mod arguments;
mod batch;
mod cache;
mod digest;

use std::mem::ManuallyDrop;
use std::path::Path;

use comber::{Compiler, Options};

use crate::failure::{Failure, diagnose};
use crate::{files, reports};
pub use arguments::Arguments;

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    arguments.check_destinations()?;
    match (&arguments.inputs[..], &arguments.output, &arguments.out_dir) {
        (_, _, Some(folder)) => batch::run(&arguments, folder),
        ([input], Some(output), None) => match <[Options; 1]>::try_from(arguments.options_for_each_chip()?) {
            Ok([options]) => compile_one(&arguments, options, input, output),
            Err(_) => Err(Failure::wrong_call("-o takes one chip; for several, give --out-dir")),
        },
        _ => Err(Failure::wrong_call("-o takes one input; for several, give --out-dir")),
    }
}

fn compile_one(arguments: &Arguments, options: Options, input: &Path, destination: &Path) -> Result<(), Failure> {
    let cache = match arguments.open_cache() {
        Some(cache) => Some((cache, digest::of_recipe(digest::of_program()?, &options))),
        None => None,
    };
    // The process is about to end, which frees the compiler's memory faster than dropping it would.
    let mut compiler = ManuallyDrop::new(Compiler::new(options)?);
    let (name, source) = (files::input_name(input), files::read(input)?);
    let cache = cache.map(|(cache, recipe)| (cache, digest::of_input(recipe, &source)));
    let (bytes, kernels) = match cache.as_ref().and_then(|(cache, key)| cache.get(*key)) {
        Some(stored) => stored,
        None => {
            let output = compiler.compile(&name, &source)?;
            diagnose(&(reports::notes(&name, &output) + &reports::timing_table(&output.timings)));
            let needs_kernels = cache.is_some() || arguments.stats.is_some();
            let kernels = if needs_kernels { reports::describe_kernels(&output) } else { Vec::new() };
            if let Some((cache, key)) = &cache {
                cache.put(*key, &output.bytes, &kernels);
            }
            (output.bytes, kernels)
        }
    };
    files::write(destination, &bytes)?;
    let Some(path) = &arguments.stats else { return Ok(()) };
    reports::write_statistics(path, kernels.iter().map(|kernel| reports::with_input(&name, kernel)).collect())
}
