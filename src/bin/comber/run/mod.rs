//! `comber run`: launches one kernel in the emulator, and writes back or prints its buffers.

mod element;
mod image;
mod spec;

use std::path::PathBuf;

use comber::emulator::{Argument, CodeObject, Fault, FaultKind, Launch};
use comber::{Compiler, Options};

use crate::failure::Failure;
use crate::files;
use crate::library_flags::LibraryFlags;
use crate::shader_flags::ShaderFlags;
use crate::shared_flags::DEFAULT_CHIP;
use spec::Spec;

const ELF_MAGIC: &[u8] = b"\x7fELF";

#[derive(clap::Args)]
#[command(after_help = spec::HELP)]
pub struct Arguments {
    /// A code object from any compiler, or LLVM IR or SPIR-V to compile first
    file: PathBuf,
    /// The kernel to launch; needed if there are several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Work-items in the launch
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_axes::<u32>)]
    grid: Axes<u32>,
    /// Work-items in a work-group [default: a shader's own size, else the whole grid]
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_axes::<u32>)]
    block: Option<Axes<u32>>,
    /// What OpenCL adds to each global id
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_axes::<u64>)]
    global_offset: Option<Axes<u64>>,
    /// One for each of the kernel's arguments, in order
    #[arg(long = "arg", value_name = "SPEC", value_parser = Spec::parse)]
    specs: Vec<Spec>,
    /// The chip to compile for [default: the input's, else gfx1030]
    #[arg(long, value_name = "NAME")]
    mcpu: Option<String>,
    #[command(flatten)]
    shader: ShaderFlags,
    /// Write the instructions executed and the cycles estimated, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Fault once the launch has executed this many instructions
    #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_INSTRUCTION_LIMIT)]
    instruction_limit: u64,
    #[command(flatten)]
    libraries: LibraryFlags,
}

/// One to three numbers.
#[derive(Clone)]
struct Axes<T>(Vec<T>);

impl<T: Copy> Axes<T> {
    fn padded(&self, filler: T) -> [T; 3] {
        std::array::from_fn(|axis| self.0.get(axis).copied().unwrap_or(filler))
    }
}

fn parse_axes<T: std::str::FromStr>(text: &str) -> Result<Axes<T>, &'static str> {
    let numbers: Option<Vec<T>> = text.split(',').map(|word| word.parse().ok()).collect();
    numbers.filter(|numbers| numbers.len() <= 3).map(Axes).ok_or("expected one to three whole numbers, such as 64,4")
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault.kind() {
            FaultKind::BadLaunch => Self::wrong_call(fault),
            FaultKind::InstructionLimit => Self::refused(format!("{fault}; --instruction-limit allows more")),
            _ => Self::refused(fault),
        }
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    check_destination(&arguments)?;
    let (mut code, shader_block) = load(&arguments)?;
    let kernel = match &arguments.kernel {
        Some(name) => name.clone(),
        None => only_kernel(&code)?,
    };
    let before = spec::arguments(&arguments.specs)?;
    let mut after = before.clone();
    let statistics = code.run(&kernel, &launch(&arguments, shader_block), &mut after)?;

    let mut printed = String::new();
    for (index, spec) in arguments.specs.iter().enumerate() {
        let bytes = match &after[index] {
            Argument::Buffer(bytes) | Argument::Unbound(bytes) => bytes,
            Argument::Image(image) => &image.texels(),
            _ => continue,
        };
        match spec.storage() {
            Spec::File(path) if after[index] != before[index] => files::write(path, bytes)?,
            Spec::Typed(element, _) => printed += &format!("arg {index}: {}\n", element.print(bytes)),
            _ => {}
        }
    }
    if let Some(path) = &arguments.stats {
        let json = format!("{{\"instructions\": {}, \"cycles\": {}}}\n", statistics.instructions, statistics.cycles);
        files::write(path, json.as_bytes())?;
    }
    files::write("-".as_ref(), printed.as_bytes())
}

/// Refuses to write the statistics over a file that the command names to be read.
fn check_destination(arguments: &Arguments) -> Result<(), Failure> {
    let Some(stats) = &arguments.stats else { return Ok(()) };
    let buffers = arguments.specs.iter().filter_map(|spec| match spec.storage() {
        Spec::File(path) => Some(path),
        _ => None,
    });
    let mut sources = buffers.chain([&arguments.file]).chain(&arguments.libraries.link);
    sources.try_for_each(|source| files::check_distinct(source, stats))
}

/// Also gives the size of a work-group, if the input is a shader.
fn load(arguments: &Arguments) -> Result<(CodeObject, Option<Axes<u32>>), Failure> {
    let (name, mut bytes) = (files::input_name(&arguments.file), files::read(&arguments.file)?);
    let mut block = None;
    if !bytes.starts_with(ELF_MAGIC) {
        let mut options = Options::default();
        options.chip.clone_from(&arguments.mcpu);
        options.fallback_chip = Some(DEFAULT_CHIP.into());
        arguments.libraries.apply(&mut options)?;
        arguments.shader.apply(&mut options);
        let output = Compiler::new(options)?.compile(&name, &bytes)?;
        (bytes, block) = (output.bytes, output.reflection.map(|shader| Axes(shader.workgroup_size.into())));
    }
    Ok((CodeObject::load(&bytes).map_err(|fault| Failure::refused(format!("{name}: {fault}")))?, block))
}

fn only_kernel(code: &CodeObject) -> Result<String, Failure> {
    match code.kernel_names().collect::<Vec<_>>().as_slice() {
        [] => Err(Failure::refused("the input has no kernel")),
        [only] => Ok((*only).to_owned()),
        several => Err(Failure::wrong_call(format!("choose a kernel with --kernel: {}", several.join(", ")))),
    }
}

fn launch(arguments: &Arguments, shader_block: Option<Axes<u32>>) -> Launch {
    let block = arguments.block.as_ref().or(shader_block.as_ref()).unwrap_or(&arguments.grid);
    Launch {
        grid: arguments.grid.padded(1),
        block: block.padded(1),
        global_offset: arguments.global_offset.as_ref().map_or([0; 3], |offset| offset.padded(0)),
        dimensions: arguments.grid.0.len().max(block.0.len()) as u8,
        instruction_limit: arguments.instruction_limit,
    }
}
