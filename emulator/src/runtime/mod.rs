//! Launches a kernel as the ROCm runtime and the command processor do.
//!
//! `kernarg` lays out the arguments, `dispatch` gives each wave its first registers, and `scheduler` runs the waves.

mod dispatch;
mod kernarg;
mod scheduler;

use comber_target_amdgpu::target::Target;

use crate::execute::Device;
use crate::loader::{Descriptor, Image, KernelMetadata};
use crate::memory::GlobalMemory;
use crate::program::Program;
use crate::rules::Rules;
use crate::{Argument, Fault, FaultKind, Launch};
use dispatch::Dispatch;

/// What a launch cost, summed over its waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Instructions executed, without `s_clause` and `s_delay_alu`. A dual-issue pair is one.
    pub instructions: u64,
    /// Estimated cycles, with each wave timed as if it ran alone.
    pub cycles: u64,
}

pub(crate) fn run(
    target: Target,
    rules: Rules,
    image: &mut Image,
    kernel: &KernelMetadata,
    descriptor: &Descriptor,
    launch: &Launch,
    arguments: &mut [Argument],
) -> Result<Statistics, Fault> {
    let in_kernel = |fault: Fault| fault.at(format_args!("kernel `{}`", kernel.name));
    check_shape(kernel, launch).map_err(in_kernel)?;
    let mut program = Program::new(target, rules, descriptor.allocation, image.executable.clone());
    let mut memory = GlobalMemory::new(&mut image.bytes, image.writable.clone());

    let mut kernarg =
        kernarg::build(kernel, descriptor, launch, arguments, &mut memory, target.generation()).map_err(in_kernel)?;
    if kernarg.lds_bytes > target.chip.lds_bytes {
        let (bytes, limit) = (kernarg.lds_bytes, target.chip.lds_bytes);
        return Err(in_kernel(bad_launch(format!("{bytes} bytes of LDS exceed the limit of {limit}"))));
    }
    let preloaded = kernarg.dwords(descriptor.preloaded.clone()).map_err(in_kernel)?;
    let kernarg_address = memory.map("the kernel arguments", &mut kernarg.bytes, false);
    let mut dispatch = Dispatch::new(target, descriptor, launch, kernarg.lds_bytes).map_err(in_kernel)?;
    let (mut packet, mut queue) = (dispatch.packet(kernarg_address), dispatch::queue());
    let packet_address = memory.map("the dispatch packet", &mut packet, false);
    let queue_address = memory.map("the queue", &mut queue, false);
    dispatch.set_user_sgprs(packet_address, queue_address, kernarg_address, &preloaded).map_err(in_kernel)?;

    scheduler::run(&kernel.name, &dispatch, &mut program, &mut Device::new(target, rules, memory))
}

fn check_shape(kernel: &KernelMetadata, launch: &Launch) -> Result<(), Fault> {
    launch.validate()?;
    let items: u32 = launch.block.iter().product();
    if items > kernel.max_group_items {
        return Err(bad_launch(format!(
            "a block of {items} work-items exceeds its limit of {}",
            kernel.max_group_items
        )));
    }
    match kernel.required_block {
        Some(required @ [x, y, z]) if required != launch.block => {
            Err(bad_launch(format!("it needs a block of {x},{y},{z}")))
        }
        _ => Ok(()),
    }
}

fn bad_launch(message: String) -> Fault {
    Fault::new(FaultKind::BadLaunch, message)
}
