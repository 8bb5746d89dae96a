//! Fills the kernel argument segment: the caller's arguments, then the hidden ones that the metadata asks for.

use comber_target_amdgpu::target::Generation;

use super::bad_launch;
use crate::loader::{Descriptor, KernelMetadata, Parameter};
use crate::memory::{GlobalMemory, LDS_APERTURE, PRIVATE_APERTURE};
use crate::{Argument, Fault, FaultKind, Launch};

const MAX_KERNARG_BYTES: u32 = 1 << 24;
/// The runtime allocates whole cache lines, and compilers load past the last argument.
const KERNARG_GRANULE: usize = 64;
const POINTER_BYTES: u32 = 8;

pub(super) struct Kernarg {
    pub bytes: Vec<u8>,
    /// Static and dynamic LDS together.
    pub lds_bytes: u32,
}

impl Kernarg {
    pub fn dwords(&self, range: std::ops::Range<usize>) -> Result<Vec<u32>, Fault> {
        let dwords = self.bytes.as_chunks().0.get(range);
        let dwords = dwords.ok_or_else(|| Fault::new(FaultKind::Malformed, "it preloads more than its arguments"))?;
        Ok(dwords.iter().copied().map(u32::from_le_bytes).collect())
    }
}

pub(super) fn build<'a>(
    kernel: &KernelMetadata,
    descriptor: &Descriptor,
    launch: &Launch,
    arguments: &'a mut [Argument],
    memory: &mut GlobalMemory<'a>,
    generation: Generation,
) -> Result<Kernarg, Fault> {
    let arguments = map_unbound(arguments, memory);
    let fits = |parameter: &Parameter| parameter.offset.saturating_add(parameter.size) <= kernel.kernarg_bytes;
    if kernel.kernarg_bytes > MAX_KERNARG_BYTES || !kernel.parameters.iter().all(fits) {
        return Err(Fault::new(FaultKind::Malformed, "its arguments do not fit its kernarg segment"));
    }
    let (hidden, explicit): (Vec<_>, Vec<_>) = kernel.parameters.iter().partition(|parameter| parameter.is_hidden());
    let launch_lds = match arguments.get(explicit.len()..) {
        Some([]) => 0,
        Some(&[Argument::Lds(bytes)]) => bytes,
        _ => return Err(bad_launch(format!("it takes {} arguments, not {}", explicit.len(), arguments.len()))),
    };

    let mut builder = Builder {
        bytes: vec![0; (kernel.kernarg_bytes as usize).next_multiple_of(KERNARG_GRANULE)],
        lds_bytes: u64::from(descriptor.lds_bytes) + u64::from(launch_lds),
        buffers: vec![None; explicit.len()],
        generation,
    };
    for (index, (parameter, argument)) in explicit.into_iter().zip(arguments).enumerate() {
        builder.add(index, parameter, argument, memory)?;
    }
    let lds_bytes = u32::try_from(builder.lds_bytes).unwrap_or(u32::MAX);
    for parameter in hidden {
        builder.put(parameter, &hidden_value(&parameter.kind, launch, lds_bytes - descriptor.lds_bytes).to_le_bytes());
    }
    Ok(Kernarg { bytes: builder.bytes, lds_bytes })
}

/// Maps the unbound buffers that end the list, before anything else, and gives the rest of it.
fn map_unbound<'a>(arguments: &'a mut [Argument], memory: &mut GlobalMemory<'a>) -> &'a mut [Argument] {
    let count = arguments.iter().rposition(|it| !matches!(it, Argument::Unbound(_))).map_or(0, |last| last + 1);
    let (passed, unbound) = arguments.split_at_mut(count);
    for (index, argument) in unbound.iter_mut().enumerate() {
        if let Argument::Unbound(bytes) = argument {
            memory.map(format!("unbound buffer {index}"), bytes, true);
        }
    }
    passed
}

struct Builder {
    bytes: Vec<u8>,
    lds_bytes: u64,
    /// The address of each argument that is a buffer.
    buffers: Vec<Option<u64>>,
    generation: Generation,
}

impl Builder {
    fn add<'a>(
        &mut self,
        index: usize,
        parameter: &Parameter,
        argument: &'a mut Argument,
        memory: &mut GlobalMemory<'a>,
    ) -> Result<(), Fault> {
        let Parameter { kind, size, .. } = parameter;
        let misfit = |given: &str| bad_launch(format!("argument {index} is a {kind} of {size} bytes, not {given}"));
        match argument {
            Argument::Null => {}
            Argument::Value(value) if value.len() == *size as usize => self.put(parameter, value),
            Argument::Value(value) => return Err(misfit(&format!("a value of {}", value.len()))),
            Argument::Buffer(_) | Argument::SameBuffer(_) if *size != POINTER_BYTES => return Err(misfit("a buffer")),
            Argument::Buffer(bytes) => {
                let address = memory.map(format!("the buffer of argument {index}"), bytes, true);
                self.buffers[index] = Some(address);
                self.put(parameter, &address.to_le_bytes());
            }
            Argument::Image(image) if *size == POINTER_BYTES => {
                let bytes = image.place_at(memory.next_address(), self.generation)?;
                self.put(parameter, &memory.map(format!("the image of argument {index}"), bytes, true).to_le_bytes());
            }
            Argument::Image(_) => return Err(misfit("an image")),
            Argument::Unbound(_) => return Err(misfit("an unbound buffer")),
            Argument::SameBuffer(earlier) => {
                let address = self.buffers.get(*earlier).copied().flatten();
                let address = address.ok_or_else(|| bad_launch(format!("argument {earlier} is no earlier buffer")))?;
                self.put(parameter, &address.to_le_bytes());
            }
            Argument::Lds(bytes) if kind == "dynamic_shared_pointer" => {
                let start = self.lds_bytes.next_multiple_of(parameter.pointee_align.into());
                self.lds_bytes = start + u64::from(*bytes);
                self.put(parameter, &start.to_le_bytes());
            }
            Argument::Lds(_) => return Err(misfit("LDS")),
        }
        Ok(())
    }

    fn put(&mut self, parameter: &Parameter, value: &[u8]) {
        let length = value.len().min(parameter.size as usize);
        self.bytes[parameter.offset as usize..][..length].copy_from_slice(&value[..length]);
    }
}

/// Services that need a host, such as `printf` and the heap, get a null pointer.
fn hidden_value(kind: &str, launch: &Launch, dynamic_lds_bytes: u32) -> u64 {
    let per_axis = ["_x", "_y", "_z"].iter().enumerate().find_map(|(axis, end)| Some((kind.strip_suffix(end)?, axis)));
    match per_axis.unwrap_or((kind, 0)) {
        ("hidden_block_count", axis) => (launch.grid[axis] / launch.block[axis]).into(),
        ("hidden_remainder", axis) => (launch.grid[axis] % launch.block[axis]).into(),
        ("hidden_group_size", axis) => launch.block[axis].into(),
        ("hidden_global_offset", axis) => launch.global_offset[axis],
        ("hidden_grid_dims", _) => launch.dimensions.into(),
        ("hidden_dynamic_lds_size", _) => dynamic_lds_bytes.into(),
        ("hidden_shared_base", _) => LDS_APERTURE >> 32,
        ("hidden_private_base", _) => PRIVATE_APERTURE >> 32,
        _ => 0,
    }
}
