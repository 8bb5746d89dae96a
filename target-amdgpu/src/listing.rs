//! A function's machine code after register allocation: blocks of physical instructions, in layout order.

use crate::isa::MachineInst;

/// Instructions in layout order. A block falls through unless it ends in `s_branch`, `s_setpc_b64` or `s_endpgm`.
///
/// A branch holds its target's block index in `imm`, and only further branches follow it in its block.
/// VCC and SCC are dead on entry to a block, so a long branch may use them.
///
/// Three pseudo-instructions may appear:
/// - `wait_for`, whose `imm` is a [`Pending`] set: the memory model's request that those accesses be complete.
/// - `load_address`, which puts `references[imm]` in the scalar pair `dst[0]` and overwrites SCC.
/// - `load_symbol`, which puts the low half of the value of `references[imm]` in `dst[0]`.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub insts: Vec<MachineInst>,
    /// The index in `insts` at which each block starts.
    pub block_starts: Vec<u32>,
    pub references: Vec<SymbolReference>,
    /// A kernel or a shader starts with nothing in flight; a callable function must assume that anything is.
    pub is_entry: bool,
    /// Whether it may export or load parameters, or is a shader whose callees may. If not, nothing looks for those.
    pub has_exports: bool,
    /// It has no last instruction that leaves: the driver puts more code after it.
    pub runs_on: bool,
}

impl Listing {
    /// The indices in `insts` of a block's instructions.
    #[inline]
    pub fn block_range(&self, block: usize) -> std::ops::Range<usize> {
        let end = self.block_starts.get(block + 1).map_or(self.insts.len(), |&start| start as usize);
        self.block_starts[block] as usize..end
    }
}

/// An address that is known only once the module is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolReference {
    /// The index of a global in the module.
    pub symbol: u32,
    pub addend: i64,
    /// The address wanted is that of the symbol's slot in the global offset table.
    pub through_got: bool,
}

bitflags::bitflags! {
    /// Kinds of memory access that may be in flight.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Pending: u8 {
        const VECTOR_LOADS = 1 << 0;
        const VECTOR_STORES = 1 << 1;
        const LDS = 1 << 2;
        const SCALAR_LOADS = 1 << 3;
    }
}
