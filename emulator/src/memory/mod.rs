//! The flat address space that a wave sees: global buffers, its work-group's LDS, and its own scratch.
//!
//! Addresses are made up, far apart, and checked on every access. Buffers straddle a 4 GiB boundary, so that
//! address arithmetic which drops a carry goes astray.

mod global;

pub(crate) use global::{GlobalMemory, IMAGE_BASE, buffer_address};

use crate::{Fault, FaultKind};

/// Flat addresses from here on, for 4 GiB, reach LDS.
pub(crate) const LDS_APERTURE: u64 = 1 << 48;
/// Flat addresses from here on, for 4 GiB, reach each lane's private memory.
pub(crate) const PRIVATE_APERTURE: u64 = 2 << 48;
/// The global memory behind the scratch of all waves lies between here and the apertures.
pub(crate) const SCRATCH_BASE: u64 = 0x7f00_ffff_ff00;

/// What LDS and scratch hold before they are written. It is the same everywhere, so that a kernel which reads
/// it computes the same whichever compiler laid the memory out.
const UNWRITTEN: [u8; 4] = 0xdb5a_c3e7_u32.to_le_bytes();

/// Memory that belongs to one work-group or one wave.
#[derive(Debug)]
pub(crate) struct LocalMemory {
    name: &'static str,
    base: u64,
    bytes: Vec<u8>,
}

impl LocalMemory {
    pub fn new(name: &'static str, base: u64, size: usize) -> Self {
        Self { name, base, bytes: UNWRITTEN.repeat(size.div_ceil(UNWRITTEN.len())) }
    }

    #[inline]
    fn read(&self, address: u64, data: &mut [u8]) -> Result<(), Fault> {
        let offset = address.wrapping_sub(self.base);
        if read_widened(&self.bytes, offset, data) {
            return Ok(());
        }
        Err(outside("load", data.len(), offset, self.name, self.bytes.len()))
    }

    #[inline]
    fn write(&mut self, address: u64, data: &[u8]) -> Result<(), Fault> {
        let (offset, size) = (address.wrapping_sub(self.base), self.bytes.len());
        let target = self.bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..data.len()));
        copy(target.ok_or_else(|| outside("store", data.len(), offset, self.name, size))?, data);
        Ok(())
    }
}

/// Everything that one wave can address.
pub(crate) struct AddressSpace<'a, 'buffers> {
    pub global: &'a mut GlobalMemory<'buffers>,
    pub lds: &'a mut LocalMemory,
    pub scratch: &'a mut LocalMemory,
}

impl AddressSpace<'_, '_> {
    #[inline]
    pub fn read(&self, address: u64, data: &mut [u8]) -> Result<(), Fault> {
        match address {
            ..SCRATCH_BASE => self.global.read(address, data),
            SCRATCH_BASE..LDS_APERTURE => self.scratch.read(address, data),
            LDS_APERTURE.. => self.lds.read(address, data),
        }
    }

    #[inline]
    pub fn write(&mut self, address: u64, data: &[u8]) -> Result<(), Fault> {
        match address {
            ..SCRATCH_BASE => self.global.write(address, data),
            SCRATCH_BASE..LDS_APERTURE => self.scratch.write(address, data),
            LDS_APERTURE.. => self.lds.write(address, data),
        }
    }
}

/// Copies `data` out of `bytes`, and tells whether it was there.
///
/// A compiler may widen a load up to its alignment, as that cannot reach another page. So a load that starts
/// inside may run on to the next multiple of its alignment.
#[inline]
fn read_widened(bytes: &[u8], offset: u64, data: &mut [u8]) -> bool {
    let rest = bytes.get(offset as usize..).unwrap_or_default();
    if let Some(source) = rest.get(..data.len()) {
        copy(data, source);
        return true;
    }
    data[..rest.len()].copy_from_slice(rest);
    data[rest.len()..].fill(UNWRITTEN[0]);
    let alignment = 1 << (offset as usize | data.len().next_power_of_two()).trailing_zeros();
    !rest.is_empty() && data.len() <= rest.len().next_multiple_of(alignment)
}

/// Copies the common sizes without a call, which would cost more than the rest of a lane's access.
#[inline(always)]
fn copy<T: Copy>(target: &mut [T], source: &[T]) {
    match source.len() {
        4 => target[..4].copy_from_slice(&source[..4]),
        8 => target[..8].copy_from_slice(&source[..8]),
        16 => target[..16].copy_from_slice(&source[..16]),
        _ => target.copy_from_slice(source),
    }
}

#[cold]
fn outside(action: &str, length: usize, offset: u64, name: &str, size: usize) -> Fault {
    let offset = offset as i64;
    let message = format!("a {action} of {length} bytes at offset {offset} is outside {name}, which has {size} bytes");
    Fault::new(FaultKind::BadAccess, message)
}
