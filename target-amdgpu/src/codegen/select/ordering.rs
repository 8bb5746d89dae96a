//! The memory model: the cache bits, waits and invalidations that atomics, fences and volatile accesses need.
//!
//! Waits are requests, which the wait pass drops where nothing is in flight. What differs between chips is in
//! [`Caches`].

use comber_core::{Access, AccessFlags, AddressSpace, Opcode, Ordering, Result, Scope, Value};

use super::Selector;
use super::caches::{Caches, Reach};
use super::memory::memory_of;
use super::patterns::Path;
use crate::codegen::mir::{Effect, Memory};
use crate::isa::{InstFlags, Op};
use crate::listing::Pending;
use crate::target::Features;

const SHARED: Memory = Memory::GLOBAL.union(Memory::LDS);

/// The number by which RDNA 4 names the barrier of the whole work-group.
const WORK_GROUP_BARRIER: i32 = -1;

impl Selector<'_, '_> {
    pub(super) fn caches(&self) -> &'static Caches {
        Caches::of(self.target.generation())
    }

    /// Waits for the other waves of the work-group.
    pub(super) fn barrier(&mut self) {
        if !self.target.has(Features::BACK_OFF_BARRIER) {
            self.wait_for(Pending::all());
        }
        if !self.target.has(Features::SPLIT_BARRIERS) {
            return self.emit_barrier(Op::s_barrier, 0);
        }
        self.scalar(Op::s_barrier_signal, &[(WORK_GROUP_BARRIER as u32).into()]);
        self.last().effect = Effect::Barrier;
        self.emit_barrier(Op::s_barrier_wait, WORK_GROUP_BARRIER);
    }

    pub(super) fn fence(&mut self, inst: Value) -> Result<()> {
        let access = self.function.access(inst);
        let mut ordered = SHARED;
        ordered.set(Memory::LDS, !access.flags.intersects(AccessFlags::GLOBAL_ONLY | AccessFlags::ONE_ADDRESS_SPACE));
        ordered.set(Memory::GLOBAL, !access.flags.contains(AccessFlags::LOCAL_ONLY));
        if access.flags.contains(AccessFlags::LOCAL_ONLY) {
            ordered |= Memory::LDS;
        }
        if access.ordering.releases() {
            self.write_back(access.scope, ordered);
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
            // A sequentially consistent load has nothing of its own to publish.
            if self.function.opcode(inst) != Opcode::Load {
                self.write_back(scope_of(access, space), ordered_by(access, space));
            }
            self.wait_for_earlier(scope_of(access, space), ordered_by(access, space));
        } else if access.flags.contains(AccessFlags::VOLATILE)
            && self.caches().waits_before_volatile_store
            && self.function.opcode(inst) == Opcode::Store
            && space != AddressSpace::LOCAL
        {
            self.wait_for(Pending::VECTOR_LOADS | Pending::VECTOR_STORES | Pending::SCALAR_LOADS);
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
        let (caches, reach) = (self.caches(), Reach::of(access.scope, &self.target) as usize);
        let opcode = self.function.opcode(inst);
        let direction = usize::from(opcode == Opcode::Store);
        let flags = match opcode {
            _ if path == Path::Lds => InstFlags::empty(),
            Opcode::AtomicRmw | Opcode::CmpXchg => caches.atomic_update[reach],
            _ if access.ordering > Ordering::Unordered => [caches.atomic_load, caches.atomic_store][direction][reach],
            _ if access.flags.contains(AccessFlags::VOLATILE) => caches.volatile[direction],
            _ if access.flags.contains(AccessFlags::NONTEMPORAL) => caches.nontemporal[direction],
            _ => InstFlags::empty(),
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
            let is_unordered = Reach::of(scope, &self.target) >= self.caches().unordered_from;
            pending
                .set(Pending::VECTOR_LOADS | Pending::VECTOR_STORES, ordered.contains(Memory::GLOBAL) && is_unordered);
            pending.set(Pending::SCALAR_LOADS, ordered.contains(Memory::GLOBAL) && self.has_writable_scalar_load);
            pending.set(Pending::LDS, ordered.contains(Memory::LDS));
        }
        self.wait_for(pending);
    }

    fn write_back(&mut self, scope: Scope, ordered: Memory) {
        self.maintain(self.caches().write_back[Reach::of(scope, &self.target) as usize], ordered);
    }

    fn invalidate(&mut self, scope: Scope, ordered: Memory) {
        self.maintain(self.caches().invalidate[Reach::of(scope, &self.target) as usize], ordered);
    }

    fn maintain(&mut self, insts: &[(Op, InstFlags)], ordered: Memory) {
        for &(op, flags) in insts.iter().filter(|_| ordered.contains(Memory::GLOBAL)) {
            self.emit_barrier(op, 0);
            self.last().machine.flags = flags;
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
