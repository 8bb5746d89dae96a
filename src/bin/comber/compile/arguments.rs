//! The flags of `comber compile`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use comber::{Denormals, Emit, Level, Options};

use super::cache::Cache;
use crate::failure::Failure;
use crate::files;
use crate::library_flags::LibraryFlags;
use crate::shader_flags::ShaderFlags;
use crate::shared_flags::level;

/// Optimise LLVM IR and compile it to a code object.
#[derive(clap::Parser)]
#[command(args_override_self = true, bin_name = "comber compile")]
pub struct Arguments {
    /// LLVM IR or SPIR-V, or - for standard input. With --out-dir, any number of files and folders, or - for a list.
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// The output file, or - for standard output.
    #[arg(short, long, value_name = "OUT", required_unless_present = "out_dir", conflicts_with = "out_dir")]
    pub output: Option<PathBuf>,
    /// The form of the output.
    #[arg(long, value_enum, default_value = "hsaco")]
    pub emit: Form,
    /// How hard to optimise.
    #[arg(short = 'O', value_name = "0|1|2|3", default_value = "2", value_parser = level)]
    level: Level,
    /// Threads [default: all cores].
    #[arg(short = 'j', long = "jobs", value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub threads: Option<u16>,
    /// Keep results in this folder, and reuse those for the same input, options and compiler.
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Give up on an input that takes longer.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Give up on an input that needs more memory.
    #[arg(long, value_name = "MiB")]
    memory_limit: Option<usize>,

    /// The chip or target ID [default: the input's target-cpu]. A batch may have several.
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Target")]
    mcpu: Vec<String>,
    /// Target features, such as +cumode.
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = "Target")]
    mattr: Vec<String>,
    /// Lanes in a wave [default: the input's features, else 32 where the chip has it].
    #[arg(long, value_name = "32|64", help_heading = "Target")]
    wave: Option<u32>,
    /// [default: the input's module flag, else 6]
    #[arg(long, value_name = "5|6", help_heading = "Target")]
    code_object_version: Option<u32>,
    /// The driver of LLVM's shaders: amdgcn-amd-amdpal, amdgcn-mesa-mesa3d or amdgcn [default: the input's triple].
    #[arg(long, value_name = "TRIPLE", help_heading = "Target")]
    mtriple: Option<String>,
    /// What float arithmetic does with denormals [default: each function's attribute].
    #[arg(long, value_enum, value_name = "MODE", help_heading = "Target")]
    denormals_f32: Option<DenormalMode>,
    /// The same for half and double.
    #[arg(long, value_enum, value_name = "MODE", help_heading = "Target")]
    denormals_f16_f64: Option<DenormalMode>,
    /// The most vector registers to use.
    #[arg(long, value_name = "N", help_heading = "Target")]
    max_vgprs: Option<u32>,
    /// The most scalar registers to use.
    #[arg(long, value_name = "N", help_heading = "Target")]
    max_sgprs: Option<u32>,
    /// Use few enough registers for N waves to fit on a SIMD.
    #[arg(long, value_name = "N", help_heading = "Target")]
    min_waves: Option<u32>,

    #[command(flatten)]
    shader: ShaderFlags,

    /// Compile a batch; a/b.ll under a folder becomes DIR/a/b.hsaco.
    #[arg(long, value_name = "DIR", help_heading = "Batches")]
    pub out_dir: Option<PathBuf>,
    /// Compile only part K, from 0, of N parts of the batch.
    #[arg(long, value_name = "K/N", conflicts_with = "output", value_parser = shard, help_heading = "Batches")]
    pub shard: Option<Shard>,

    /// Run every checker.
    #[arg(long, help_heading = "Reports")]
    verify: bool,
    /// Write each kernel's figures as JSON.
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub stats: Option<PathBuf>,
    /// Print the time that each pass and stage took.
    #[arg(long, help_heading = "Reports")]
    time_passes: bool,
    /// Print what the optimiser did and declined to do, and why.
    #[arg(long, help_heading = "Reports")]
    remarks: bool,
    /// Print each function after this pass, or with `all` after every pass that changes it.
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = "Reports")]
    print_after: Vec<String>,
    #[arg(long, hide = true)]
    force_slow_paths: bool,

    #[command(flatten)]
    libraries: LibraryFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    /// A linked code object.
    Hsaco,
    /// A relocatable object.
    Obj,
    /// Assembly.
    Asm,
    /// LLVM IR.
    Ir,
    /// The control-flow graph, for Graphviz.
    Dot,
}

#[derive(Clone, Copy, ValueEnum)]
enum DenormalMode {
    Keep,
    Flush,
}

#[derive(Clone, Copy)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parse = |(index, count): (&str, &str)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? });
    text.split_once('/')
        .and_then(parse)
        .filter(|shard| shard.index < shard.count)
        .ok_or("K must be from 0 to N-1, as in 0/4")
}

impl Form {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Hsaco => "hsaco",
            Self::Obj => "o",
            Self::Asm => "s",
            Self::Ir => "ll",
            Self::Dot => "dot",
        }
    }
}

impl Arguments {
    pub fn options_for_each_chip(&self) -> Result<Vec<Options>, Failure> {
        let mut options = self.options();
        self.libraries.apply(&mut options)?;
        let mut all = vec![options; self.mcpu.len().max(1)];
        all.iter_mut().zip(&self.mcpu).for_each(|(options, chip)| options.chip = Some(chip.clone()));
        all.sort_by(|first, second| first.chip.cmp(&second.chip));
        all.dedup_by(|first, second| first.chip == second.chip);
        Ok(all)
    }

    /// Refuses to write over a file that the command names to be read, or to write one file twice.
    pub fn check_destinations(&self) -> Result<(), Failure> {
        if let (Some(output), Some(stats)) = (&self.output, &self.stats)
            && output.is_file() == output.exists()
            && !files::is_standard_stream(output)
            && std::path::absolute(output).ok() == std::path::absolute(stats).ok()
        {
            return Err(Failure::wrong_call(format!("--stats would overwrite the output {}", output.display())));
        }
        for destination in self.output.iter().chain(&self.stats) {
            let mut sources = self.inputs.iter().chain(&self.libraries.link);
            sources.try_for_each(|source| files::check_distinct(source, destination))?;
        }
        Ok(())
    }

    /// Whether something is asked for that no stored result can give.
    pub fn watches_passes(&self) -> bool {
        self.time_passes || self.remarks || !self.print_after.is_empty()
    }

    pub fn open_cache(&self) -> Option<Cache> {
        self.cache.as_deref().filter(|_| !self.watches_passes()).map(Cache::new)
    }

    fn options(&self) -> Options {
        let denormals = |mode| match mode {
            DenormalMode::Keep => Denormals::Keep,
            DenormalMode::Flush => Denormals::Flush,
        };
        let mut options = Options::default();
        options.emit = match self.emit {
            Form::Hsaco => Emit::CodeObject,
            Form::Obj => Emit::Relocatable,
            Form::Asm => Emit::Assembly,
            Form::Ir => Emit::Ir,
            Form::Dot => Emit::Graph,
        };
        options.level = self.level;
        options.threads = self.threads.map_or(usize::MAX, usize::from);
        options.time_limit = self.time_limit;
        options.memory_limit = self.memory_limit.map(|mebibytes| mebibytes.saturating_mul(1 << 20));
        options.features = self.mattr.join(",");
        options.triple = self.mtriple.clone();
        options.wave_size = self.wave;
        options.code_object_version = self.code_object_version;
        options.denormals_f32 = self.denormals_f32.map(denormals);
        options.denormals_f16_f64 = self.denormals_f16_f64.map(denormals);
        options.max_vgprs = self.max_vgprs;
        options.max_sgprs = self.max_sgprs;
        options.min_waves = self.min_waves;
        options.verify = self.verify;
        options.time_stages = self.time_passes;
        options.remarks = self.remarks;
        options.print_after.clone_from(&self.print_after);
        options.force_slow_paths = self.force_slow_paths;
        self.shader.apply(&mut options);
        options
    }
}
