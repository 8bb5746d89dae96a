//! Global memory: the code object's image, the caller's buffers and what the runtime allocates.
//!
//! Each region has a slot of the address space to itself, so finding it is a shift.

use std::borrow::Cow;
use std::ops::Range;

use super::{copy, outside, read_widened};
use crate::{Fault, FaultKind};

const SLOT_BITS: u32 = 37;
/// A region lies near the middle of its slot, so that a stray access is blamed on the right one.
const SLOT_MIDDLE: u64 = 1 << (SLOT_BITS - 1);
/// Where a buffer starts in its slot: aligned as `hipMalloc` promises, just below a 4 GiB boundary.
const BUFFER_OFFSET: u64 = SLOT_MIDDLE - 256;
/// The image takes the first slot that holds no null pointer, and is aligned to a page.
pub(crate) const IMAGE_BASE: u64 = (1 << SLOT_BITS) + SLOT_MIDDLE - 4096;

const WIDEST_STORE: usize = 16;

struct Region<'a> {
    name: Cow<'static, str>,
    base: u64,
    bytes: &'a mut [u8],
    writable: Vec<Range<usize>>,
    /// Which bytes a vector store wrote in this launch; empty until the first does.
    stored: Vec<bool>,
}

pub(crate) struct GlobalMemory<'a> {
    regions: Vec<Region<'a>>,
}

/// Where the buffers start, in the order in which they are mapped.
pub(crate) fn buffer_address(index: usize) -> u64 {
    ((index as u64 + 2) << SLOT_BITS) + BUFFER_OFFSET
}

impl<'a> GlobalMemory<'a> {
    pub fn new(image: &'a mut [u8], writable: Vec<Range<usize>>) -> Self {
        let name = "the code object".into();
        Self { regions: vec![Region { name, base: IMAGE_BASE, bytes: image, writable, stored: Vec::new() }] }
    }

    pub fn next_address(&self) -> u64 {
        buffer_address(self.regions.len() - 1)
    }

    /// Gives `bytes` an address.
    pub fn map(&mut self, name: impl Into<Cow<'static, str>>, bytes: &'a mut [u8], writable: bool) -> u64 {
        let base = self.next_address();
        let writable = writable.then_some(0..bytes.len()).into_iter().collect();
        self.regions.push(Region { name: name.into(), base, bytes, writable, stored: Vec::new() });
        base
    }

    pub fn image(&self) -> &[u8] {
        self.regions[0].bytes
    }

    #[inline]
    pub fn read(&self, address: u64, data: &mut [u8]) -> Result<(), Fault> {
        let region = self.regions.get(slot(address)).ok_or_else(|| unmapped(address))?;
        let offset = address.wrapping_sub(region.base);
        if read_widened(region.bytes, offset, data) {
            return Ok(());
        }
        Err(outside("load", data.len(), offset, &region.name, region.bytes.len()))
    }

    /// Reads through the scalar cache, which vector stores do not update.
    pub fn read_scalar(&self, address: u64, data: &mut [u8]) -> Result<(), Fault> {
        self.read(address, data)?;
        let region = &self.regions[slot(address)];
        let offset = (address - region.base) as usize;
        let Some(stale) = region.stored.iter().skip(offset).take(data.len()).position(|&stored| stored) else {
            return Ok(());
        };
        let message =
            format!("a scalar load reads byte {} of {}, which a vector store wrote", offset + stale, region.name);
        Err(Fault::new(FaultKind::StaleScalarLoad, message))
    }

    #[inline]
    pub fn write(&mut self, address: u64, data: &[u8]) -> Result<(), Fault> {
        let region = self.regions.get_mut(slot(address)).ok_or_else(|| unmapped(address))?;
        let start = address.wrapping_sub(region.base) as usize;
        let range = start..start.saturating_add(data.len());
        if !region.writable.iter().any(|writable| writable.start <= range.start && range.end <= writable.end) {
            return Err(region.refuse_store(range));
        }
        if region.stored.is_empty() {
            region.stored = vec![false; region.bytes.len()];
        }
        copy(&mut region.bytes[range.clone()], data);
        copy(&mut region.stored[range], &[true; WIDEST_STORE][..data.len()]);
        Ok(())
    }
}

impl Region<'_> {
    #[cold]
    fn refuse_store(&self, range: Range<usize>) -> Fault {
        if range.end > self.bytes.len() {
            return outside("store", range.len(), range.start as u64, &self.name, self.bytes.len());
        }
        Fault::new(FaultKind::BadAccess, format!("byte {} of {} is read-only", range.start, self.name))
    }
}

#[inline]
fn slot(address: u64) -> usize {
    ((address >> SLOT_BITS) as usize).wrapping_sub(1)
}

#[cold]
fn unmapped(address: u64) -> Fault {
    Fault::new(FaultKind::BadAccess, format!("no buffer lies at address {address:#x}"))
}
