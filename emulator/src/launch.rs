//! What a caller says about one launch of a kernel: its shape and its arguments.
//!
//! The emulator and the interpreter take the same description, so that their results can be compared.

use crate::fault::{Fault, FaultKind};

/// The most work-items that one work-group can have.
const MAX_GROUP_ITEMS: u64 = 1024;

/// The shape of a launch, as a dispatch packet gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// Work-items on each axis. The last work-group of an axis is partial if `block` does not divide this.
    pub grid: [u32; 3],
    /// Work-items of a work-group on each axis.
    pub block: [u32; 3],
    /// What OpenCL adds to each global id.
    pub global_offset: [u64; 3],
    /// How many axes the launch has, from 1 to 3.
    pub dimensions: u8,
    /// The launch faults once it has executed this many instructions. Those that are slow to emulate count as several.
    pub instruction_limit: u64,
}

impl Launch {
    pub const DEFAULT_INSTRUCTION_LIMIT: u64 = 50_000_000;

    /// A launch with no offset, and with as many axes as its grid needs.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        let last_axis = (0..3).rfind(|&axis| grid[axis] > 1 || block[axis] > 1).unwrap_or(0);
        Self {
            grid,
            block,
            global_offset: [0; 3],
            dimensions: last_axis as u8 + 1,
            instruction_limit: Self::DEFAULT_INSTRUCTION_LIMIT,
        }
    }

    /// Refuses a shape that no runtime would launch.
    pub(crate) fn validate(&self) -> Result<(), Fault> {
        if self.grid.contains(&0) || self.block.contains(&0) {
            return Err(Fault::new(FaultKind::BadLaunch, "the grid and the block need at least 1 on each axis"));
        }
        let items = self.block.iter().fold(1u64, |items, &size| items.saturating_mul(size.into()));
        if items > MAX_GROUP_ITEMS {
            let message = format!("a block of {items} work-items exceeds the limit of {MAX_GROUP_ITEMS}");
            return Err(Fault::new(FaultKind::BadLaunch, message));
        }
        Ok(())
    }

    /// Work-groups on each axis, partial ones included.
    fn group_counts(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.grid[axis].div_ceil(self.block[axis]))
    }

    /// The id of every work-group, X fastest.
    pub(crate) fn groups(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let [width, height, depth] = self.group_counts();
        (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
    }

    /// Work-items on each axis of one work-group.
    pub(crate) fn group_extent(&self, group: [u32; 3]) -> [u32; 3] {
        std::array::from_fn(|axis| self.block[axis].min(self.grid[axis] - group[axis] * self.block[axis]))
    }
}

/// One explicit argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A global buffer. After the launch it holds what the kernel left there.
    Buffer(Vec<u8>),
    /// A pointer to the buffer of the earlier argument with this index.
    SameBuffer(usize),
    /// A value, as its little-endian bytes.
    Value(Vec<u8>),
    /// This many bytes of dynamic LDS. After the last argument: the LDS that HIP and Triton size at launch.
    Lds(u32),
    /// A null pointer.
    Null,
    /// The address of an image's descriptor. After the launch the image holds what the kernel left there.
    Image(crate::Image),
    /// After the last argument: a buffer that the kernel reaches only by [`Self::unbound_address`].
    Unbound(Vec<u8>),
}

impl Argument {
    /// Where a launch's [`Self::Unbound`] buffers lie, counted from zero.
    pub fn unbound_address(index: u16) -> u64 {
        crate::memory::buffer_address(index.into())
    }
}
