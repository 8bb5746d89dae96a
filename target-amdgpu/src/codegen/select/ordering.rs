//! The memory model: the cache bits, waits and invalidations that atomics, fences and volatile accesses need.
//!
//! Waits are requests, which the wait pass drops where nothing is in flight. A work-group spans two L0 caches unless
//! it runs in CU mode; the agent spans several L1 caches.

use comber_core::{Access, AccessFlags, AddressSpace, Opcode, Ordering, Result, Scope, Value};

use super::Selector;
use super::memory::memory_of;
use super::patterns::Path;
use crate::codegen::mir::{Effect, Memory};
use crate::isa::{InstFlags, Op};
use crate::listing::Pending;
use crate::target::Generation;

const SHARED: Memory = Memory::GLOBAL.union(Memory::LDS);

impl Selector<'_, '_> {
    pub(super) fn fence(&mut self, inst: Value) -> Result<()> {
        let access = self.function.access(inst);
        let mut ordered = SHARED;
        ordered.set(Memory::LDS, !access.flags.intersects(AccessFlags::GLOBAL_ONLY | AccessFlags::ONE_ADDRESS_SPACE));
        ordered.set(Memory::GLOBAL, !access.flags.contains(AccessFlags::LOCAL_ONLY));
        if access.flags.contains(AccessFlags::LOCAL_ONLY) {
            ordered |= Memory::LDS;
        }
        self.wait_for_earlier(access.scope, ordered);
        if access.ordering.acquires() {
            self.invalidate(access.scope, ordered);
        }
        Ok(())
    }

    pub(super) fn order_before(&mut self, inst: Value, space: AddressSpace) {
        let access = self.function.access(inst);
        if access.ordering.releases() {
            self.wait_for_earlier(scope_of(access, space), ordered_by(access, space));
        }
        if self.function.opcode(inst) != Opcode::Load && memory_of(space).contains(Memory::GLOBAL) {
            self.settle_scalar_loads();
        }
    }

    /// A store could overtake an earlier scalar load of the same bytes, as the two go through different caches.
    pub(super) fn settle_scalar_loads(&mut self) {
        if self.has_writable_scalar_load {
            self.wait_for(Pending::SCALAR_LOADS);
            self.last().effect = Effect::Store(Memory::GLOBAL);
        }
    }

    /// `returns` says whether the instruction completes as a load does.
    pub(super) fn order_after(&mut self, inst: Value, space: AddressSpace, returns: bool) {
        let access = self.function.access(inst);
        let acquires = access.ordering.acquires() && self.function.opcode(inst) != Opcode::Store;
        let is_volatile = access.flags.contains(AccessFlags::VOLATILE) && access.ordering == Ordering::NotAtomic;
        let in_vector_memory = if returns { Pending::VECTOR_LOADS } else { Pending::VECTOR_STORES };
        if is_volatile && space != AddressSpace::LOCAL {
            self.wait_for(in_vector_memory);
        }
        if acquires && access.scope >= Scope::Workgroup {
            self.wait_for(match space {
                AddressSpace::LOCAL => Pending::LDS,
                AddressSpace::FLAT => in_vector_memory | Pending::LDS,
                _ => in_vector_memory,
            });
            self.invalidate(scope_of(access, space), ordered_by(access, space));
        }
    }

    /// Gives the instruction just emitted its cache bits and its effect, which is `plain` if it is a plain access.
    pub(super) fn set_policy(&mut self, inst: Value, path: Path, plain: Effect) {
        let access = self.function.access(inst);
        let is_load = self.function.opcode(inst) == Opcode::Load;
        let is_volatile = access.flags.contains(AccessFlags::VOLATILE);
        // Up to RDNA 2 this bit bypasses the L1 cache; after that it keeps data out of the last-level cache.
        let (past_l1, streaming) = match self.target.generation() >= Generation::Gfx11 {
            true => (InstFlags::empty(), InstFlags::DLC),
            false => (InstFlags::DLC, InstFlags::empty()),
        };
        let flags = match (access.ordering > Ordering::Unordered, is_load) {
            _ if path == Path::Lds => InstFlags::empty(),
            (true, true) if access.scope >= Scope::Agent => InstFlags::GLC | past_l1,
            (true, true) if access.scope == Scope::Workgroup && !self.target.cu_mode => InstFlags::GLC,
            (true, _) => InstFlags::empty(),
            (false, true) if is_volatile => InstFlags::GLC | InstFlags::DLC,
            (false, false) if is_volatile => streaming,
            _ if !access.flags.contains(AccessFlags::NONTEMPORAL) => InstFlags::empty(),
            (false, true) => InstFlags::SLC | streaming,
            (false, false) => InstFlags::GLC | InstFlags::SLC | streaming,
        };
        let last = self.last();
        last.machine.flags |= flags;
        last.effect = if access.is_plain() { plain } else { Effect::Barrier };
    }

    pub(super) fn wait_for(&mut self, pending: Pending) {
        self.emit_barrier(Op::wait_for, pending.bits().into());
    }

    fn wait_for_earlier(&mut self, scope: Scope, ordered: Memory) {
        let mut pending = Pending::empty();
        if scope >= Scope::Workgroup {
            pending.set(Pending::VECTOR_LOADS | Pending::VECTOR_STORES, ordered.contains(Memory::GLOBAL));
            pending.set(Pending::SCALAR_LOADS, ordered.contains(Memory::GLOBAL) && self.has_writable_scalar_load);
            pending.set(Pending::LDS, ordered.contains(Memory::LDS));
        }
        self.wait_for(pending);
    }

    fn invalidate(&mut self, scope: Scope, ordered: Memory) {
        if !ordered.contains(Memory::GLOBAL) {
            return;
        }
        if scope >= Scope::Agent {
            self.emit_barrier(Op::buffer_gl1_inv, 0);
        }
        if scope >= Scope::Agent || scope == Scope::Workgroup && !self.target.cu_mode {
            self.emit_barrier(Op::buffer_gl0_inv, 0);
        }
    }
}

/// Nothing beyond the work-group can see LDS.
fn scope_of(access: Access, space: AddressSpace) -> Scope {
    if space == AddressSpace::LOCAL { access.scope.min(Scope::Workgroup) } else { access.scope }
}

fn ordered_by(access: Access, space: AddressSpace) -> Memory {
    if access.flags.contains(AccessFlags::ONE_ADDRESS_SPACE) { memory_of(space) & SHARED } else { SHARED }
}
