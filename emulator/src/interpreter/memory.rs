//! Memory as separate objects with gaps between them, so that an access outside its object is caught.
//!
//! Every address is kept in its flat form: LDS and private memory lie behind their apertures.

use comber_core::AddressSpace;
use hashbrown::HashMap;

use super::datum::Byte;
use super::undefined;
use crate::{Fault, FaultKind};

/// The null pointer of LDS and private memory, where address zero is in use.
pub const SEGMENT_NULL: u64 = u32::MAX as u64;
pub const LOCAL_APERTURE: u64 = 1 << 48;
pub const PRIVATE_APERTURE: u64 = 2 << 48;
/// Low enough for a 32-bit constant pointer to reach.
pub const GLOBAL_BASE: u64 = 1 << 28;
const MAX_OBJECT_BYTES: u64 = 1 << 28;
const GAP_BYTES: u64 = 256;

/// The flat address of a segment's first byte.
pub fn aperture(space: AddressSpace) -> Option<u64> {
    match space {
        AddressSpace::LOCAL | AddressSpace::REGION => Some(LOCAL_APERTURE),
        AddressSpace::PRIVATE => Some(PRIVATE_APERTURE),
        _ => None,
    }
}

pub fn is_behind(aperture: u64, address: u64) -> bool {
    address >> 32 == aperture >> 32
}

#[derive(Clone, Debug)]
pub struct Object {
    pub base: u64,
    pub bytes: Vec<Byte>,
    pub is_writable: bool,
}

/// The objects of one address space, in order of address.
#[derive(Clone, Debug)]
pub struct Segment {
    base: u64,
    pub objects: Vec<Object>,
}

impl Segment {
    pub fn new(base: u64) -> Self {
        Self { base, objects: Vec::new() }
    }

    /// Adds an object whose bytes are unspecified.
    pub fn allocate(&mut self, size: u64, align: u32) -> Result<&mut Object, Fault> {
        if size > MAX_OBJECT_BYTES {
            return Err(super::unsupported(format_args!("an object of {size} bytes")));
        }
        let end = self.objects.last().map_or(self.base, |last| last.base + last.bytes.len() as u64 + GAP_BYTES);
        let base = end.next_multiple_of(GAP_BYTES.max(align.into()));
        self.objects.push(Object { base, bytes: vec![Byte::UNSPECIFIED; size as usize], is_writable: true });
        Ok(self.objects.last_mut().expect("one was just added"))
    }

    /// The object that an address points into or just past.
    pub fn object_at(&mut self, address: u64) -> Option<&mut Object> {
        let index = self.objects.partition_point(|object| object.base <= address).checked_sub(1)?;
        Some(&mut self.objects[index]).filter(|object| address - object.base <= object.bytes.len() as u64)
    }

    pub fn bytes(&mut self, address: u64, size: u64, writes: bool) -> Result<&mut [Byte], Fault> {
        let bad =
            |why: &str| Fault::new(FaultKind::BadAccess, format!("an access of {size} bytes at {address:#x} {why}"));
        let object = self.object_at(address).ok_or_else(|| bad("lies in no object"))?;
        if writes && !object.is_writable {
            return Err(bad("writes to constant memory"));
        }
        let rest = &mut object.bytes[(address - object.base) as usize..];
        rest.get_mut(..size as usize).ok_or_else(|| bad("runs past the end of its object"))
    }
}

/// Who accesses memory, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accessor {
    pub group: u32,
    pub item: u32,
    /// How many barriers the work-group has passed.
    pub phase: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Touch {
    pub by: Accessor,
    pub writes: bool,
    pub is_atomic: bool,
}

/// The accesses to each shared byte that no barrier has ordered yet.
#[derive(Default)]
pub struct RaceDetector {
    touches: HashMap<(u64, u32), Vec<Touch>>,
}

impl RaceDetector {
    pub fn record(&mut self, address: u64, size: u64, touch: Touch) -> Result<(), Fault> {
        if is_behind(PRIVATE_APERTURE, address) {
            return Ok(());
        }
        let owner = if is_behind(LOCAL_APERTURE, address) { touch.by.group } else { 0 };
        let is_unordered = |earlier: &Touch| {
            earlier.by.group != touch.by.group || earlier.by.phase == touch.by.phase && earlier.by.item != touch.by.item
        };
        let conflicts = |earlier: &Touch| (earlier.writes || touch.writes) && !(earlier.is_atomic && touch.is_atomic);
        for byte in address..address + size {
            let touches = self.touches.entry((byte, owner)).or_default();
            if touches.iter().any(|earlier| is_unordered(earlier) && conflicts(earlier)) {
                return Err(undefined(format!("a data race at {byte:#x}")));
            }
            if !touches.contains(&touch) {
                touches.push(touch);
            }
        }
        Ok(())
    }
}
