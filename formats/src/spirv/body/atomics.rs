//! Atomics and barriers, with SPIR-V's scopes and semantics put in the IR's terms.

use comber_core::{Access, AccessFlags, AtomicOp, Intrinsic, Opcode, Ordering, Result, Scope, Type, Value};
use spirv::{MemorySemantics, Op};

use super::pointers::{Pointer, Target};
use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::Class;

/// A shader's buffers are device memory, on which every atomic instruction works.
const DEVICE_MEMORY: AccessFlags =
    AccessFlags::NO_FINE_GRAINED.union(AccessFlags::NO_REMOTE).union(AccessFlags::IGNORE_DENORMAL_MODE);
const BEYOND_LDS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::CROSS_WORKGROUP_MEMORY)
    .union(MemorySemantics::ATOMIC_COUNTER_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY);

fn ordering_of(semantics: MemorySemantics) -> Ordering {
    match semantics {
        _ if semantics.contains(MemorySemantics::ACQUIRE | MemorySemantics::RELEASE) => Ordering::AcquireRelease,
        _ if semantics.contains(MemorySemantics::ACQUIRE) => Ordering::Acquire,
        _ if semantics.contains(MemorySemantics::RELEASE) => Ordering::Release,
        _ if semantics.intersects(MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT) => {
            Ordering::AcquireRelease
        }
        _ => Ordering::Monotonic,
    }
}

/// The flags of a fence that orders this memory.
fn reach_of(semantics: MemorySemantics) -> AccessFlags {
    if semantics.intersects(BEYOND_LDS) { AccessFlags::empty() } else { AccessFlags::LOCAL_ONLY }
}

impl Emitter {
    fn fence(&mut self, ordering: Ordering, scope: Scope, flags: AccessFlags) {
        let access = Access { ordering, scope, flags, ..Access::aligned(1) };
        self.builder().emit(Opcode::Fence, Type::VOID, &[], access.to_imm());
    }

    /// Waits for the invocations of one scope, and shares their writes within another.
    pub fn synchronise(&mut self, execution: Scope, memory: Scope, reach: AccessFlags) {
        self.fence(Ordering::Release, memory, reach);
        let barrier = if execution >= Scope::Workgroup { Intrinsic::SBarrier } else { Intrinsic::WaveBarrier };
        self.intrinsic(barrier, Type::VOID, &[]);
        self.fence(Ordering::Acquire, memory, reach);
    }
}

impl Reader<'_> {
    pub(super) fn scope(&mut self) -> Result<Scope> {
        Ok(match spirv::Scope::from_u32(self.constant()?) {
            Some(spirv::Scope::CrossDevice) => Scope::System,
            Some(spirv::Scope::Device | spirv::Scope::QueueFamily) => Scope::Agent,
            Some(spirv::Scope::Workgroup) => Scope::Workgroup,
            Some(spirv::Scope::Subgroup) => Scope::Wavefront,
            Some(spirv::Scope::Invocation) => Scope::SingleThread,
            _ => return Err(self.invalid("has a scope that compute shaders do not")),
        })
    }

    fn semantics(&mut self) -> Result<MemorySemantics> {
        self.constant().map(MemorySemantics::from_bits_retain)
    }

    pub(super) fn barrier(&mut self) -> Result<()> {
        let execution = if self.op == Op::ControlBarrier { Some(self.scope()?) } else { None };
        let (scope, semantics) = (self.scope()?, self.semantics()?);
        match (execution, ordering_of(semantics)) {
            // Older front ends mean GLSL's barrier by one with no semantics, so shared memory is always ordered.
            (Some(execution), _) => self.emit.synchronise(execution, scope.max(execution), reach_of(semantics)),
            (None, Ordering::Monotonic) => {}
            (None, ordering) => self.emit.fence(ordering, scope, reach_of(semantics)),
        }
        Ok(())
    }

    pub(super) fn atomic_store(&mut self) -> Result<()> {
        let (pointer, scope, semantics) = (self.pointer()?, self.scope()?, self.semantics()?);
        let value = self.scalar(Class::Any)?;
        self.fenced(&pointer, scope, semantics, (Opcode::Store, AtomicOp::Exchange), &[value]).map(drop)
    }

    pub(super) fn atomic(&mut self) -> Result<()> {
        use Op::*;
        let (pointer, scope, semantics) = (self.pointer()?, self.scope()?, self.semantics()?);
        let ty = self.result_scalar(match self.op {
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => Class::Float,
            AtomicLoad | AtomicExchange => Class::Any,
            _ => Class::Integer,
        })?;
        let op = match self.op {
            AtomicIAdd | AtomicIIncrement => AtomicOp::Add,
            AtomicISub | AtomicIDecrement => AtomicOp::Sub,
            AtomicSMin => AtomicOp::Min,
            AtomicUMin => AtomicOp::UMin,
            AtomicSMax => AtomicOp::Max,
            AtomicUMax => AtomicOp::UMax,
            AtomicAnd => AtomicOp::And,
            AtomicOr => AtomicOp::Or,
            AtomicXor => AtomicOp::Xor,
            AtomicFAddEXT => AtomicOp::FAdd,
            AtomicFMinEXT => AtomicOp::FMin,
            AtomicFMaxEXT => AtomicOp::FMax,
            _ => AtomicOp::Exchange,
        };
        let (opcode, data): (_, &[Value]) = match self.op {
            AtomicLoad => (Opcode::Load, &[]),
            AtomicIIncrement | AtomicIDecrement => (Opcode::AtomicRmw, &[self.emit.constant(ty, 1)]),
            AtomicCompareExchange | AtomicCompareExchangeWeak => {
                // The semantics of a failure are no stronger than those of a success.
                let (_, new, expected) =
                    (self.semantics()?, self.scalar(Class::Integer)?, self.scalar(Class::Integer)?);
                (Opcode::CmpXchg, &[expected, new])
            }
            _ => (Opcode::AtomicRmw, &[self.scalar(Class::Any)?]),
        };
        let old = self.fenced(&pointer, scope, semantics, (opcode, op), data)?;
        self.define(&[old])
    }

    /// A relaxed atomic between the fences that its semantics ask for.
    fn fenced(
        &mut self,
        pointer: &Pointer,
        scope: Scope,
        semantics: MemorySemantics,
        (opcode, op): (Opcode, AtomicOp),
        data: &[Value],
    ) -> Result<Value> {
        let (ordering, row) = (ordering_of(semantics), self.types[pointer.pointee]);
        let ty = row.scalar;
        if row.scalar_count != 1 || ty.bits() < 8 || data.iter().any(|&value| self.emit.ty(value) != ty) {
            return Err(self.invalid("needs a number in memory, and operands of its type"));
        }
        let is_shared = matches!(pointer.target, Target::Memory(it) if self.emit.ty(it.base).bits() == 32);
        let reach = if is_shared { reach_of(semantics) } else { AccessFlags::empty() };
        if ordering.releases() {
            self.emit.fence(Ordering::Release, scope, reach);
        }
        let result = if let Target::Texel(texel) = pointer.target {
            self.texel_atomic(texel, ty, (opcode, op), data)?
        } else {
            let location = self.location_of(pointer)?;
            if opcode != Opcode::Load {
                self.check_writable(&location)?;
            }
            let flags = if opcode == Opcode::AtomicRmw { DEVICE_MEMORY } else { AccessFlags::empty() };
            let access = Access { align: ty.bytes(), ordering: Ordering::Monotonic, scope, op, flags };
            let has_result = opcode != Opcode::Store;
            self.emit.within_bounds(&location, self.bound_of(&location), ty, has_result, &mut |emit| {
                let operands = [&[emit.address(&location)], data].concat();
                emit.builder().emit(opcode, if has_result { ty } else { Type::VOID }, &operands, access.to_imm())
            })
        };
        if ordering.acquires() {
            self.emit.fence(Ordering::Acquire, scope, reach);
        }
        Ok(result)
    }
}
