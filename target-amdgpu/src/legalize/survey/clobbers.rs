//! Which of a kernel's global loads no write can precede, so that the scalar cache may serve them.
//!
//! Memory is divided into regions, one bit each: one for each `noalias` argument, and one for all the rest. Every
//! pointer gets the set of regions that it may point into, and every block the set that may be written before it.
//! What an acquire makes visible counts as written, as its writer may be on another path, or in another kernel.

use bumpalo::Bump;
use comber_core::analysis::Cfg;
use comber_core::{AddressSpace, Block, Function, Intrinsic, Opcode, Param, ParamFlags, Scope, Value};

type Regions = u64;

const SHARED_REGION: Regions = 1;
/// No region: an atomic or volatile read has run, through which a later fence may acquire.
const HAS_POLLED: Regions = 2;
/// Even an argument that is not captured may pass through memory while the kernel runs.
const ANYWHERE: Regions = Regions::MAX;
/// After this many sweeps without settling, everything is taken to be written.
const MAX_SWEEPS: usize = 12;

pub struct Clobbers<'a> {
    regions: &'a mut [Regions],
    written_before: &'a mut [Regions],
    read_only: Regions,
    /// What may have been written before the instruction being lowered.
    written: Regions,
}

impl<'a> Clobbers<'a> {
    pub fn new(kernel: &Function, params: &[Param], cfg: &Cfg<'_>, arena: &'a Bump) -> Self {
        let mut this = Self {
            regions: arena.alloc_slice_fill_copy(kernel.value_count(), 0),
            written_before: arena.alloc_slice_fill_copy(kernel.block_count(), 0),
            read_only: 0,
            written: 0,
        };
        let mut free_regions = (HAS_POLLED.ilog2() + 1..Regions::BITS).map(|bit| 1 << bit);
        for (index, param) in params.iter().enumerate() {
            let own = param.flags.contains(ParamFlags::NO_ALIAS).then(|| free_regions.next()).flatten();
            this.regions[index] = own.unwrap_or(SHARED_REGION);
            if param.flags.contains(ParamFlags::NO_WRITES) {
                this.read_only |= own.unwrap_or(0);
            }
        }
        if (0..MAX_SWEEPS).all(|_| this.sweep(kernel, cfg)) {
            this.regions.fill(ANYWHERE);
            this.written_before.fill(ANYWHERE);
        }
        this
    }

    /// Whether anything changed that a block already swept depends on.
    #[inline(never)]
    fn sweep(&mut self, kernel: &Function, cfg: &Cfg<'_>) -> bool {
        let mut changed = false;
        for &block in cfg.order() {
            self.enter(block);
            kernel.phis(block).for_each(|phi| self.follow_pointer(kernel, phi));
            for inst in kernel.body(block) {
                self.follow_pointer(kernel, inst);
                self.pass(kernel, inst);
            }
            for &next in kernel.successors(block) {
                let is_back_edge = cfg.rank(next) <= cfg.rank(block);
                changed |= is_back_edge && self.written & !self.written_before[next.index()] != 0;
                self.written_before[next.index()] |= self.written;
                for phi in kernel.phis(next).take_while(|_| is_back_edge).filter(|&phi| kernel.ty(phi).is_pointer()) {
                    changed |= self.regions_from_operands(kernel, phi) & !self.regions[phi.index()] != 0;
                }
            }
        }
        changed
    }

    #[inline]
    fn follow_pointer(&mut self, kernel: &Function, inst: Value) {
        if kernel.ty(inst).is_pointer() {
            self.regions[inst.index()] |= self.regions_from_operands(kernel, inst);
        }
    }

    fn regions_from_operands(&self, kernel: &Function, inst: Value) -> Regions {
        use Opcode::{ExtractValue, IntToPtr, Phi};
        let opcode = kernel.opcode(inst);
        let is_derived = (opcode.is_pure() || opcode == Phi) && !matches!(opcode, IntToPtr | ExtractValue)
            || matches!(kernel.intrinsic(inst), Some(Intrinsic::MakeBufferRsrc | Intrinsic::PtrMask));
        is_derived.then(|| self.regions_of_all(kernel, inst)).flatten().unwrap_or(ANYWHERE)
    }

    /// The regions of all the pointer operands; `None` if there are none.
    fn regions_of_all(&self, kernel: &Function, inst: Value) -> Option<Regions> {
        let pointers = kernel.operands(inst).filter(|&operand| kernel.ty(operand).is_pointer());
        pointers.map(|pointer| self.regions_of(kernel, pointer)).reduce(|all, regions| all | regions)
    }

    fn regions_of(&self, kernel: &Function, pointer: Value) -> Regions {
        match kernel.ty(pointer).address_space() {
            AddressSpace::LOCAL | AddressSpace::PRIVATE => 0,
            _ if kernel.opcode(pointer).is_constant() => SHARED_REGION,
            _ => self.regions[pointer.index()],
        }
    }

    pub fn enter(&mut self, block: Block) {
        self.written = self.written_before[block.index()];
    }

    /// Takes note of what the next instruction of the block writes.
    #[inline]
    pub fn pass(&mut self, kernel: &Function, inst: Value) {
        if kernel.opcode(inst) >= Opcode::Load {
            self.written |= self.regions_written(kernel, inst);
        }
    }

    #[inline(never)]
    fn regions_written(&self, kernel: &Function, inst: Value) -> Regions {
        use Opcode::*;
        match kernel.opcode(inst) {
            Load | AtomicRmw | CmpXchg | Fence if self.acquires(kernel, inst) => ANYWHERE,
            Load if !kernel.access(inst).is_plain() => HAS_POLLED,
            AtomicRmw | CmpXchg => self.regions_of(kernel, kernel.operand(inst, 0)) | HAS_POLLED,
            Store | MemCopy | MemMove | MemSet => self.regions_of(kernel, kernel.operand(inst, 0)),
            Call | InlineAsm if kernel.writes_memory(inst) => ANYWHERE,
            Intrinsic if kernel.writes_memory(inst) && !only_synchronises(kernel, inst) => {
                let polls = if kernel.reads_memory(inst) { HAS_POLLED } else { 0 };
                self.regions_of_all(kernel, inst).unwrap_or(ANYWHERE) | polls
            }
            _ => 0,
        }
    }

    /// A work-group's fence with no poll before it belongs to a barrier, whose writers are on this path.
    fn acquires(&self, kernel: &Function, inst: Value) -> bool {
        let access = kernel.access(inst);
        let belongs_to_barrier =
            kernel.opcode(inst) == Opcode::Fence && access.scope <= Scope::Workgroup && self.written & HAS_POLLED == 0;
        access.ordering.acquires() && !belongs_to_barrier
    }

    /// Whether the bytes at `address` may have been written by now.
    pub fn may_be_written(&self, kernel: &Function, address: Value) -> bool {
        self.regions_of(kernel, address) & self.written & !self.read_only != 0
    }
}

fn only_synchronises(kernel: &Function, inst: Value) -> bool {
    use Intrinsic::*;
    matches!(kernel.intrinsic(inst), Some(SBarrier | WaveBarrier | SWaitcnt | SDcacheInv))
}
