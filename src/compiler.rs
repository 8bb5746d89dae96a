//! The whole compiler as a list of calls: read, optimise, generate, write.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, Options};

/// Compiles any number of modules with one set of options, and reuses its memory from one to the next.
pub struct Compiler {
    options: Options,
}

impl Compiler {
    /// Fails if the options are wrong.
    pub fn new(options: Options) -> Result<Self, Error> {
        if options.wave_size.is_some_and(|lanes| lanes != 32 && lanes != 64) {
            return Err(Error::options("the wave size must be 32 or 64"));
        }
        Ok(Self { options })
    }

    /// Compiles one module. `name` stands for it in messages.
    pub fn compile(&mut self, name: &str, source: &[u8]) -> Result<Vec<u8>, Error> {
        catch_unwind(AssertUnwindSafe(|| self.run()))
            .map_err(|payload| Error::from_panic(&*payload, name))?
            .map_err(|error| Error::in_source(error, name, source))
    }

    fn run(&self) -> comber_core::Result<Vec<u8>> {
        Err(comber_core::Error::internal(format!("{:?} output is not available", self.options.emit)))
    }
}
