//! Gives a shader's wave its first registers and its scratch, and runs it to its end.

use std::ops::Range;

use comber_target_amdgpu::isa::{Op, Operand};
use comber_target_amdgpu::target::{Features, Target, WaveSize};

use super::link::{TABLE, link};
use super::settings::Settings;
use super::{Driver, Returned, ShaderLaunch, ShaderObject, ShaderOutcome};
use crate::bits::{field, low_bits};
use crate::execute::{BufferResource, Device, Flow, GroupState, Pipeline, Wave};
use crate::float::Mode;
use crate::memory::{GlobalMemory, IMAGE_BASE, LDS_APERTURE, LocalMemory, SCRATCH_BASE};
use crate::program::Program;
use crate::registers::{Allocation, Registers};
use crate::rules::Rules;
use crate::{Argument, Fault, FaultKind};

const MAX_VECTORS: u32 = 256;
const MAX_SCRATCH_BYTES: u32 = 256 * 1024;
/// Not zero, so that code which forgets to add it faults.
const WAVE_OFFSET: u32 = 1 << 24;
/// PAL's table has a scratch resource for graphics, and then one for compute shaders.
const COMPUTE_RESOURCE: usize = 16;
/// Hull and geometry shaders have the wave's offset among their arguments.
const MERGED_WAVE_OFFSET: usize = 5;

fn bad_launch(message: impl Into<Box<str>>) -> Fault {
    Fault::new(FaultKind::BadLaunch, message)
}

pub fn run(
    object: &ShaderObject,
    shader: &str,
    launch: &ShaderLaunch,
    arguments: &mut [Argument],
) -> Result<ShaderOutcome, Fault> {
    let wave_size = object.chip.wave_sizes().iter().copied().find(|size| size.lanes() == launch.wave_size);
    let wave_size =
        wave_size.ok_or_else(|| bad_launch(format!("{} has no waves of {}", object.chip.name, launch.wave_size)))?;
    let target = Target { chip: object.chip, wave: wave_size, cu_mode: false };
    let (settings, rules) = (Settings::read(&object.file, object.driver, shader, &target)?, Rules::of(&target));
    if settings.scratch_bytes > MAX_SCRATCH_BYTES {
        return Err(Fault::new(
            FaultKind::Malformed,
            format!("its scratch exceeds the limit of {MAX_SCRATCH_BYTES} bytes"),
        ));
    }
    // The stages of a pipeline share the resource, which is therefore for 64 lanes.
    let (resource, is_compute) = (BufferResource::for_scratch(SCRATCH_BASE, WaveSize::Wave64), settings.stage == ".cs");
    let (mut image, code) = link(&object.file, shader, |name| match name {
        b"SCRATCH_RSRC_DWORD0" => Some(resource[0]),
        b"SCRATCH_RSRC_DWORD1" => Some(resource[1]),
        _ => launch.symbols.iter().find(|symbol| symbol.0.as_bytes() == name).map(|symbol| symbol.1),
    })?;
    let entry = TABLE + if is_compute { COMPUTE_RESOURCE } else { 0 };
    image.bytes[entry..][..size_of_val(&resource)].copy_from_slice(resource.map(u32::to_le_bytes).as_flattened());

    let mut memory = GlobalMemory::new(&mut image.bytes, image.writable);
    let mut scalars = match (object.driver, halves(IMAGE_BASE + TABLE as u64)) {
        (Driver::Pal, [low, _]) => vec![low],
        (Driver::Mesa, _) if is_compute => resource[..2].into(),
        (Driver::Mesa, table) => table.into(),
        (Driver::Other, _) => Vec::new(),
    };
    for (index, argument) in arguments.iter_mut().enumerate() {
        scalars.extend(dwords_of(argument, index, &mut memory, &target)?);
    }
    if settings.scratch_bytes > 0 && !target.has(Features::ARCHITECTED_SCRATCH) {
        match scalars.get_mut(MERGED_WAVE_OFFSET).filter(|_| matches!(settings.stage, ".hs" | ".gs")) {
            Some(register) => *register = WAVE_OFFSET,
            None => scalars.push(WAVE_OFFSET),
        }
    }
    let mut registers = first_registers(&target, &settings, launch, &scalars)?;
    registers.pc = IMAGE_BASE.wrapping_add(code.start as u64);
    let mut program = Program::new(target, rules, registers.allocation, image.executable);
    let scratch_bytes = (settings.scratch_bytes * wave_size.lanes()) as usize;
    let scratch = LocalMemory::new("the wave's scratch", SCRATCH_BASE + u64::from(WAVE_OFFSET), scratch_bytes);
    let mut wave = Wave::new(&target, 0, 0, registers, scratch);
    let mut group = GroupState::new(0, LocalMemory::new("LDS", LDS_APERTURE, settings.lds_bytes as usize));
    let mut device = Device::new(target, rules, memory);
    device.pipeline = Some(Pipeline { primitives: launch.primitives.clone(), exports: Vec::new() });
    let returned = run_to_end(&mut wave, &mut program, &mut group, &mut device, code, launch.instruction_limit)?;
    Ok(ShaderOutcome { exports: device.pipeline.map_or_else(Vec::new, |pipeline| pipeline.exports), returned })
}

fn halves(address: u64) -> [u32; 2] {
    [address as u32, (address >> 32) as u32]
}

fn dwords_of<'a>(
    argument: &'a mut Argument,
    index: usize,
    memory: &mut GlobalMemory<'a>,
    target: &Target,
) -> Result<Vec<u32>, Fault> {
    let bytes = match argument {
        Argument::Value(bytes) if bytes.len().is_multiple_of(4) => {
            return Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect());
        }
        Argument::Null => return Ok(halves(0).into()),
        Argument::Buffer(bytes) => bytes,
        Argument::Image(image) => image.place_at(memory.next_address(), target.generation())?,
        _ => {
            return Err(bad_launch(format!(
                "argument {index} is no buffer, image, null pointer or whole number of dwords"
            )));
        }
    };
    Ok(halves(memory.map(format!("the memory of argument {index}"), bytes, true)).into())
}

fn first_registers(
    target: &Target,
    settings: &Settings,
    launch: &ShaderLaunch,
    scalars: &[u32],
) -> Result<Registers, Fault> {
    let vectors = settings.vectors.min(MAX_VECTORS);
    if scalars.len() > Operand::SGPR_COUNT.into() || launch.vectors.len() > vectors as usize {
        return Err(bad_launch("its inputs are more than its registers"));
    }
    let allocation =
        Allocation { vectors, accumulators: 0, scalars: target.generation().is_gcn().then_some(settings.scalars) };
    let is_set = |bit| field(settings.modes, bit, 1) != 0;
    let (clamps_nan, ieee) = if Rules::of(target).has_nan_modes { (is_set(21), is_set(23)) } else { (true, false) };
    let mut registers =
        Registers::new(target.wave, allocation, Mode::new(field(settings.modes, 12, 8), clamps_nan, ieee), 0);
    if target.has(Features::ARCHITECTED_SCRATCH) {
        registers.hidden_flat_scratch = Some(SCRATCH_BASE + u64::from(WAVE_OFFSET));
    }
    registers.set_scalar(Operand::EXEC, 2, launch.lanes & low_bits(target.wave.lanes()));
    (0..).zip(scalars).for_each(|(index, &value)| registers.set_scalar(Operand::sgpr(index), 1, value.into()));
    for (index, values) in (0..).zip(&launch.vectors) {
        registers.row_mut(Operand::vgpr(index)).iter_mut().zip(values).for_each(|(lane, &value)| *lane = value);
    }
    Ok(registers)
}

/// The wave is its work-group's only one, so it passes any barrier at once.
fn run_to_end(
    wave: &mut Wave,
    program: &mut Program,
    group: &mut GroupState,
    device: &mut Device,
    code: Range<usize>,
    instruction_limit: u64,
) -> Result<Option<Returned>, Fault> {
    let (mut effort, mut has_called) = (0, false);
    // A function that the shader calls may start just where the shader ends.
    while has_called || wave.registers.pc != IMAGE_BASE.wrapping_add(code.end as u64) {
        if effort >= instruction_limit {
            let message = format!("it is still running at its limit of {instruction_limit} instructions");
            return Err(Fault::new(FaultKind::InstructionLimit, message));
        }
        let pc = wave.registers.pc;
        let flow = program.current(&wave.registers, device.memory.image()).and_then(|instruction| {
            (effort, has_called) =
                (effort + instruction.action.effort(wave.registers.size), instruction.inst.op == Op::s_swappc_b64);
            wave.step(instruction, group, device)
        });
        match flow.map_err(|fault| fault.at(program.describe(pc, device.memory.image())))? {
            Flow::End => return Ok(None),
            Flow::Barrier => group.release_barrier(std::slice::from_mut(wave)),
            Flow::Continue | Flow::Yield => {}
        }
    }
    wave.check_settled()?;
    let registers = &wave.registers;
    let row = |index| registers.row(Operand::vgpr(index))[..registers.lanes()].into();
    Ok(Some(Returned {
        lanes: registers.exec(),
        scalars: (0..Operand::SGPR_COUNT).map(|index| registers.scalar(Operand::sgpr(index), 1) as u32).collect(),
        vectors: (0..registers.allocation.vectors as u16).map(row).collect(),
    }))
}
