//! The flags that link device libraries, which `compile` and `run` share.

use std::path::PathBuf;

use comber::{Library, Options};

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
#[command(next_help_heading = "Device libraries")]
pub struct LibraryFlags {
    /// Link what is used from a library of LLVM IR, as text or bitcode; may repeat.
    #[arg(long, value_name = "LIB")]
    pub link: Vec<PathBuf>,
    /// Let the libraries assume that no float is an infinity or a NaN.
    #[arg(long, requires = "link")]
    finite_only: bool,
    /// Let the libraries trade accuracy for speed.
    #[arg(long, requires = "link")]
    unsafe_math: bool,
    /// Let the libraries' square root of a float be less than correctly rounded.
    #[arg(long, requires = "link")]
    approximate_sqrt: bool,
}

impl LibraryFlags {
    /// Reads the libraries' files.
    pub fn apply(&self, options: &mut Options) -> Result<(), Failure> {
        for path in &self.link {
            options.libraries.push(Library::new(files::input_name(path), files::read(path)?));
        }
        options.finite_only = self.finite_only;
        options.unsafe_math = self.unsafe_math;
        options.approximate_sqrt = self.approximate_sqrt;
        Ok(())
    }
}
