//! The whole compiler as a list of calls: read, optimise, generate, write.

use std::panic::{AssertUnwindSafe, catch_unwind};

use comber_core::{GlobalKind, Module};
use comber_formats::{ReadOptions, llvm_text};
use comber_target_amdgpu::abi::{FeatureChoices, Settings, TargetId};
use comber_target_amdgpu::compile::{BackEnd, Request, Timings};
use comber_target_amdgpu::cost::{self, AmdgpuCosts};
use comber_target_amdgpu::object::Format;
use comber_target_amdgpu::target::WaveSize;

use crate::steps::{self, Step};
use crate::threads::Threads;
use crate::{Emit, Error, Level, Options, Pipeline, Report, report};

/// Compiles any number of modules with one set of options, and reuses its memory and threads from one to the next.
pub struct Compiler {
    options: Options,
    chip: Option<TargetId>,
    fallback_chip: Option<TargetId>,
    steps: Vec<Step>,
    threads: Threads,
    back_end: BackEnd,
    timings: Timings,
    report: Report,
    /// Freed only when the next is read, so a process that compiles one module need not free it at all.
    module: Module,
}

impl Compiler {
    /// Fails if the options are wrong.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.check()?;
        let parse_chip =
            |name: &Option<String>| name.as_deref().map(TargetId::parse).transpose().map_err(Error::options);
        Ok(Self {
            chip: parse_chip(&options.chip)?,
            fallback_chip: parse_chip(&options.fallback_chip)?,
            steps: steps::plan(&options)?,
            threads: Threads::new(options.threads),
            back_end: BackEnd::default(),
            timings: Timings::default(),
            report: Report::default(),
            module: Module::default(),
            options,
        })
    }

    /// Compiles one module. `name` stands for it in messages.
    pub fn compile(&mut self, name: &str, source: &[u8]) -> Result<Vec<u8>, Error> {
        (self.module, self.report) = Default::default();
        self.timings = Timings::new(self.options.time_stages);
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(name, source)));
        self.report.timings = self.timings.entries().to_vec();
        outcome.unwrap_or_else(|payload| Err(Error::from_panic(&*payload, name)))
    }

    /// The figures and remarks of the latest compilation.
    pub fn report(&self) -> &Report {
        &self.report
    }

    fn run(&mut self, name: &str, source: &[u8]) -> Result<Vec<u8>, Error> {
        let located = |error| Error::in_source(error, name, source);
        self.read(source).map_err(located)?;
        let Some(target) = self.target().map_err(located)? else {
            return Err(Error::options(format!("no chip is named, and {name} has no \"target-cpu\" attribute")));
        };
        let settings = self.settings(target);
        self.transform(&settings, source).map_err(located)?;
        match self.options.emit {
            Emit::CodeObject => self.generate(settings, Format::Linked).map_err(located),
            Emit::Relocatable => self.generate(settings, Format::Relocatable).map_err(located),
            Emit::Assembly => self.generate(settings, Format::Assembly).map_err(located),
            Emit::Ir => Ok(self.timings.time("write IR", || llvm_text::write(&self.module)).into_bytes()),
        }
    }

    fn read(&mut self, source: &[u8]) -> comber_core::Result<()> {
        let keep_names = self.options.emit == Emit::Ir || self.steps.contains(&Step::PrintCosts);
        self.module = self.timings.time("read", || comber_formats::read(source, &ReadOptions { keep_names }))?;
        let Options { denormals_f32, denormals_f16_f64, .. } = self.options;
        for global in &mut self.module.globals.symbols {
            if let GlobalKind::Function(function) = &mut global.kind {
                let attributes = &mut function.attributes;
                attributes.denormals_f32 = denormals_f32.map_or(attributes.denormals_f32, |mode| mode.to_ir());
                attributes.denormals_f16_f64 =
                    denormals_f16_f64.map_or(attributes.denormals_f16_f64, |mode| mode.to_ir());
            }
        }
        Ok(())
    }

    fn target(&self) -> comber_core::Result<Option<TargetId>> {
        if self.chip.is_some() { Ok(self.chip) } else { Ok(TargetId::of_module(&self.module)?.or(self.fallback_chip)) }
    }

    fn settings(&self, target: TargetId) -> Settings {
        let options = &self.options;
        let wave = options.wave_size.map(|lanes| if lanes == 64 { WaveSize::Wave64 } else { WaveSize::Wave32 });
        Settings {
            target,
            features: FeatureChoices { wave, ..FeatureChoices::default() }.or(FeatureChoices::parse(&options.features)),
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

    fn transform(&mut self, settings: &Settings, source: &[u8]) -> comber_core::Result<()> {
        let costs = AmdgpuCosts::new(settings.module_features(&self.module).target(settings.target.chip));
        let (options, mut records) = (&self.options, comber_passes::Report::default());
        for step in &self.steps {
            let run_step = |module: &mut Module, threads: usize| {
                let passes = comber_passes::Pipeline {
                    threads,
                    verify_each: options.verify,
                    collect_remarks: options.remarks,
                    time_passes: options.time_stages,
                    is_prelink: options.prelink,
                    ..comber_passes::Pipeline::new(&costs)
                };
                match step {
                    Step::Optimise(level) => passes.optimise(module, *level),
                    Step::Prepare(level) => passes.prepare(module, *level),
                    Step::Run(names) => passes.run(module, names),
                    Step::PrintCosts => {
                        print_costs(module, &costs, options, &mut self.report.costs);
                        Ok(comber_passes::Report::default())
                    }
                }
            };
            records.append(self.threads.run(&mut self.module, run_step)?);
        }
        self.timings.extend(&records.timings);
        self.report.remarks = report::locate(records.remarks, source);
        Ok(())
    }

    fn generate(&mut self, settings: Settings, format: Format) -> comber_core::Result<Vec<u8>> {
        let output = self.threads.run(&mut self.module, |module, threads| {
            self.back_end.compile(module, &Request { settings, format, is_parallel: threads > 1 }, &mut self.timings)
        })?;
        self.report.kernels = output.kernels;
        Ok(output.bytes)
    }
}

fn print_costs(module: &Module, costs: &AmdgpuCosts, options: &Options, out: &mut String) {
    for function in &module.functions {
        let name = &module.globals[function.id].name;
        let mut writer = llvm_text::InstructionWriter::new(&module.globals, function);
        let mut write_instruction = |out: &mut String, inst| out.push_str(&writer.write(inst));
        cost::write_report(out, name, function, costs, options.cost_kind.to_ir(), &mut write_instruction)
            .expect("writing to a string cannot fail");
    }
}
