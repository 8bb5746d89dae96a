//! The compiler as callers hold it: checked options, and the memory and threads that last between modules.

use comber_target_amdgpu::abi::{FeatureChoices, TargetId};
use comber_target_amdgpu::compile::BackEnd;
use comber_target_amdgpu::target::WaveSize;

use crate::compilation::Compilation;
use crate::error::catch_panic;
use crate::steps::{self, Step};
use crate::threads::Threads;
use crate::{Constant, Error, Module, Options, Output};

/// Compiles any number of modules with one set of options, and reuses its memory from one to the next.
///
/// Compilers share nothing, so each thread may have its own. One stays usable after any error.
pub struct Compiler {
    pub(crate) options: Options,
    pub(crate) chip: Option<TargetId>,
    pub(crate) fallback_chip: Option<TargetId>,
    pub(crate) steps: Vec<Step>,
    #[cfg(feature = "formats")]
    pub(crate) libraries: crate::linking::Libraries,
    pub(crate) threads: Threads,
    pub(crate) back_end: BackEnd,
    /// Freed only when the next is made, so a process that compiles one module need not free it at all.
    pub(crate) module: comber_core::Module,
}

impl Compiler {
    /// Fails if the options are wrong, or if one of their libraries cannot be read.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.check()?;
        let parse_chip =
            |name: &Option<String>| name.as_deref().map(TargetId::parse).transpose().map_err(Error::options);
        Ok(Self {
            chip: parse_chip(&options.chip)?,
            fallback_chip: parse_chip(&options.fallback_chip)?,
            steps: steps::plan(&options)?,
            #[cfg(feature = "formats")]
            libraries: crate::linking::Libraries::open(&options.libraries)?,
            threads: Threads::new(options.threads),
            back_end: BackEnd::default(),
            module: comber_core::Module::default(),
            options,
        })
    }

    /// Compiles a module that was read or built before. `constants` add to [`Options::constants`], and override them.
    pub fn compile_module(&mut self, module: &Module, constants: &[(&str, Constant)]) -> Result<Output, Error> {
        catch_panic(&module.origin.name, || {
            #[cfg(feature = "formats")]
            if module.origin.is_shader() {
                return self.compile_shader(&module.origin, constants);
            }
            let compilation = Compilation::start(self, &module.origin);
            compilation.run(module.ir.clone(), constants)
        })
    }

    pub(crate) fn feature_choices(&self) -> FeatureChoices {
        let wave = self.options.wave_size.map(|lanes| if lanes == 64 { WaveSize::Wave64 } else { WaveSize::Wave32 });
        FeatureChoices { wave, ..FeatureChoices::default() }.or(FeatureChoices::parse(&self.options.features))
    }

    /// Frees the memory that is kept for the next module, and ends any threads of the compiler's own.
    pub fn release_memory(&mut self) {
        (self.module, self.back_end) = Default::default();
        self.threads = Threads::new(self.options.threads);
    }
}
