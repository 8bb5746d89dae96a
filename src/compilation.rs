//! One module's way through the compiler, as a list of calls: specialise, link, optimise, generate, write.

use bumpalo::Bump;
use comber_core::{Budget, Function, GlobalKind, Module, Resource, Result};
use comber_target_amdgpu::abi::{Platform, Settings, TargetId};
use comber_target_amdgpu::compile::{Request, Timings};
use comber_target_amdgpu::cost::AmdgpuCosts;
use comber_target_amdgpu::object::Format;

use crate::module::Origin;
use crate::steps::Step;
use crate::{Compiler, Constant, Emit, Error, ErrorKind, Level, Options, Output, Pipeline, constants, printing};

pub struct Compilation<'a> {
    pub compiler: &'a mut Compiler,
    pub timings: Timings,
    origin: &'a Origin<'a>,
    budget: Budget,
    output: Output,
}

impl<'a> Compilation<'a> {
    /// The time limit counts from here.
    pub fn start(compiler: &'a mut Compiler, origin: &'a Origin<'a>) -> Self {
        let Options { time_limit, memory_limit, time_stages, .. } = compiler.options;
        compiler.module = Module::default();
        let (budget, timings) = (Budget::new(time_limit, memory_limit), Timings::new(time_stages));
        Self { compiler, timings, origin, budget, output: Output::default() }
    }

    pub fn run(self, mut module: Module, constants: &[(&str, Constant)]) -> std::result::Result<Output, Error> {
        let all: Vec<_> = constants::standing_and_given(&self.compiler.options.constants, constants).collect();
        constants::specialise(&mut module, &all)
            .map_err(|message| Error::options(format!("{}: {message}", self.origin.name)))?;
        self.run_specialised(module)
    }

    pub fn run_specialised(mut self, module: Module) -> std::result::Result<Output, Error> {
        self.compiler.module = module;
        self.override_float_modes();
        let Some(target) = self.target().map_err(|error| self.origin.error(error))? else {
            let name = &self.origin.name;
            return Err(Error::options(format!("no chip is named, and {name} has no \"target-cpu\" attribute")));
        };
        let settings = self.settings(target);
        #[cfg(feature = "formats")]
        self.link(&settings).map_err(|error| self.origin.error(error))?;
        self.transform(&settings).and_then(|()| self.emit(settings)).map_err(|error| self.failure(error))?;
        Ok(Output { timings: self.timings.entries().to_vec(), ..self.output })
    }

    fn failure(&mut self, error: comber_core::Error) -> Error {
        let error = self.origin.error(error);
        match self.budget.exhausted() {
            None => error,
            Some(Resource::Time) => error.with_kind(ErrorKind::TimeLimit),
            Some(Resource::Memory) => {
                self.compiler.release_memory();
                error.with_kind(ErrorKind::MemoryLimit)
            }
        }
    }

    fn override_float_modes(&mut self) {
        let Compiler { options, module, .. } = self.compiler;
        for global in &mut module.globals.symbols {
            if let GlobalKind::Function(function) = &mut global.kind {
                let attributes = &mut function.attributes;
                attributes.denormals_f32 = options.denormals_f32.map_or(attributes.denormals_f32, |mode| mode.to_ir());
                attributes.denormals_f16_f64 =
                    options.denormals_f16_f64.map_or(attributes.denormals_f16_f64, |mode| mode.to_ir());
            }
        }
    }

    fn target(&self) -> Result<Option<TargetId>> {
        let Compiler { chip, fallback_chip, module, .. } = &*self.compiler;
        if chip.is_some() { Ok(*chip) } else { Ok(TargetId::of_module(module)?.or(*fallback_chip)) }
    }

    fn settings(&self, target: TargetId) -> Settings {
        let options = &self.compiler.options;
        Settings {
            target,
            features: self.compiler.feature_choices(),
            platform: options.triple.as_deref().map(Platform::of_triple),
            code_object_version: options.code_object_version,
            max_vgprs: options.max_vgprs,
            max_sgprs: options.max_sgprs,
            min_waves: options.min_waves,
            optimise: options.level > Level::O0,
            infer_inputs: options.level > Level::O0 && options.pipeline == Pipeline::Full,
            verify: options.verify,
            force_slow_paths: options.force_slow_paths,
        }
    }

    #[cfg(feature = "formats")]
    fn link(&mut self, settings: &Settings) -> Result<()> {
        let Compiler { options, libraries, module, .. } = self.compiler;
        if options.libraries.is_empty() {
            return Ok(());
        }
        self.timings.time("link", || libraries.link(module, settings, options))
    }

    fn transform(&mut self, settings: &Settings) -> Result<()> {
        let Compiler { options, steps, threads, module, .. } = self.compiler;
        self.budget.resize_tables(0, module.functions.iter().map(Function::table_bytes).sum());
        self.budget.check(&Bump::new())?;
        let costs = AmdgpuCosts::new(settings.module_features(module).target(settings.target.chip));
        let mut records = comber_passes::Report::default();
        for step in &*steps {
            let run_step = |module: &mut Module, threads: usize| {
                let passes = comber_passes::Pipeline {
                    costs: &costs,
                    threads,
                    verify_each: options.verify,
                    collect_remarks: options.remarks,
                    time_passes: options.time_stages,
                    is_prelink: options.prelink,
                    budget: Some(&self.budget),
                    printer: printing::printer(options),
                };
                match step {
                    Step::Optimise(level) => passes.optimise(module, *level),
                    Step::Prepare(level) => passes.prepare(module, *level),
                    Step::Run(names) => passes.run(module, names),
                    Step::PrintCosts => Ok(comber_passes::Report {
                        printed: printing::costs(module, &costs, options),
                        ..<_>::default()
                    }),
                }
            };
            records.append(threads.run(module, run_step)?);
        }
        self.timings.extend(&records.timings);
        (self.output.remarks, self.output.printed) = (self.origin.remarks(records.remarks), records.printed);
        Ok(())
    }

    fn emit(&mut self, settings: Settings) -> Result<()> {
        let Compiler { options, threads, back_end, module, .. } = self.compiler;
        let format = match options.emit {
            Emit::CodeObject => Format::Linked,
            Emit::Relocatable => Format::Relocatable,
            Emit::Assembly => Format::Assembly,
            Emit::Ir | Emit::Graph => {
                self.output.bytes = self.timings.time("write IR", || printing::module(module, options)).into_bytes();
                return Ok(());
            }
        };
        settings.declare_driver_symbols(module);
        let compiled = threads.run(module, |module, threads| {
            let request = Request { settings, format, is_parallel: threads > 1, budget: &self.budget };
            back_end.compile(module, &request, &mut self.timings)
        })?;
        (self.output.bytes, self.output.kernels) = (compiled.bytes, compiled.kernels);
        Ok(())
    }
}
