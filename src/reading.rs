//! The ways into the compiler that start from bytes.

use comber_formats::ReadOptions;

use crate::compilation::Compilation;
use crate::error::catch_panic;
use crate::module::Origin;
use crate::{Compiler, Error, Module, Options, Output};

impl Compiler {
    /// Compiles one module, whose format is told from its content. `name` stands for it in messages.
    pub fn compile(&mut self, name: &str, source: &[u8]) -> Result<Output, Error> {
        let origin = Origin { name: name.into(), source: source.into(), ..Origin::default() };
        catch_panic(name, || {
            if origin.is_shader() {
                return self.compile_shader(&origin, &[]);
            }
            let mut compilation = Compilation::start(self, &origin);
            let module = compilation.timings.time("read", || read(&origin, &compilation.compiler.options))?;
            compilation.run(module, &[])
        })
    }

    /// Reads a module once, for [`Self::compile_module`] to compile with other constants or for other chips.
    ///
    /// SPIR-V is only kept, since its constants decide its types. Its faults show when it is compiled.
    pub fn read(&self, name: &str, source: &[u8]) -> Result<Module, Error> {
        let origin = Origin { name: name.to_owned().into(), source: source.to_vec().into(), ..Origin::default() };
        if origin.is_shader() {
            return Ok(Module { ir: comber_core::Module::default(), origin });
        }
        catch_panic(name, || Ok(Module { ir: read(&origin, &self.options)?, origin }))
    }
}

fn read(origin: &Origin<'_>, options: &Options) -> Result<comber_core::Module, Error> {
    let read_options = ReadOptions { keep_names: options.prints_ir() };
    comber_formats::read(&origin.source, &read_options).map_err(|error| origin.error(error))
}
