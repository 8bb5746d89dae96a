//! Buffer operations, which reach memory through a descriptor in scalar registers.

use comber_core::{AtomicOp, Flags, Function, Intrinsic, Result, Value};

use super::emit::Regs;
use super::memory::SCALAR_OFFSET_LIMIT;
use super::patterns::{self, Path};
use super::value::Part;
use super::{Selector, image};
use crate::codegen::frame::MAX_PRIVATE_OFFSET;
use crate::codegen::mir::{Constraints, Effect, Memory, Reg};
use crate::isa::{InstFlags, MachineInst, Op, Operand};

/// The bit of a cache policy argument that makes the access volatile.
const VOLATILE: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BufferAction {
    Load,
    /// A load that may see other waves' stores, and so stays in its place.
    AtomicLoad,
    LoadFormat,
    Store,
    StoreFormat,
    Atomic,
    CompareExchange,
}

impl BufferAction {
    /// Also says whether the operation takes an index.
    fn of(intrinsic: Intrinsic) -> Option<(Self, bool)> {
        use Intrinsic::*;
        let action = |raw: Intrinsic, indexed: Intrinsic, action: Self| {
            (intrinsic == raw || intrinsic == indexed).then_some((action, intrinsic == indexed))
        };
        action(RawBufferLoad, StructBufferLoad, Self::Load)
            .or(action(RawBufferStore, StructBufferStore, Self::Store))
            .or(action(RawAtomicBufferLoad, StructAtomicBufferLoad, Self::AtomicLoad))
            .or(action(RawBufferLoadFormat, StructBufferLoadFormat, Self::LoadFormat))
            .or(action(RawBufferStoreFormat, StructBufferStoreFormat, Self::StoreFormat))
            .or(action(RawBufferAtomic, StructBufferAtomic, Self::Atomic))
            .or(action(RawBufferAtomicCmpswap, StructBufferAtomicCmpswap, Self::CompareExchange))
    }

    /// The operands before the resource.
    fn data_count(self) -> usize {
        match self {
            Self::Load | Self::AtomicLoad | Self::LoadFormat => 0,
            Self::Store | Self::StoreFormat | Self::Atomic => 1,
            Self::CompareExchange => 2,
        }
    }
}

/// The positions of the operands that go in scalar registers: descriptors, and a buffer's scalar offset.
pub fn scalar_operands_of(function: &Function, inst: Value, intrinsic: Intrinsic) -> impl Iterator<Item = usize> {
    let (descriptors, offset) = match intrinsic {
        _ if !intrinsic.is_resource_access() => (0..0, None),
        Intrinsic::SBufferLoad => (0..1, None),
        _ => match BufferAction::of(intrinsic).map(|(action, is_indexed)| (action.data_count(), is_indexed)) {
            Some((resource, is_indexed)) => (resource..resource + 1, Some(resource + 2 + usize::from(is_indexed))),
            None if intrinsic.is_image_operation() => (image::descriptors(function, inst, intrinsic), None),
            None => (0..0, None),
        },
    };
    descriptors.chain(offset)
}

impl Selector<'_, '_> {
    pub(super) fn resource_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        match BufferAction::of(intrinsic) {
            Some((action, is_indexed)) => self.buffer(inst, action, is_indexed),
            None if intrinsic == Intrinsic::SBufferLoad => self.scalar_buffer_load(inst),
            None if intrinsic.is_image_operation() => self.image(inst, intrinsic),
            None => Err(self.unsupported_intrinsic(inst)),
        }
    }

    /// One of those that [`scalar_operands_of`] names, which have been made uniform.
    pub(super) fn scalar_operand(&mut self, inst: Value, index: usize) -> Regs {
        self.in_scalars(self.parts(self.function.operand(inst, index)))
    }

    /// The cache bits and the effect that a policy argument asks for. An atomic says whether it `returns`.
    pub(super) fn cache_policy(
        &self,
        inst: Value,
        plain: Effect,
        returns: Option<bool>,
    ) -> Result<(InstFlags, Effect)> {
        let policy = self.immediate(inst, self.function.operand_count(inst) - 1)?;
        let bits = (0..).zip(self.caches().policy_bits);
        let mut flags: InstFlags = bits.filter(|(bit, _)| policy >> bit & 1 != 0).map(|(_, &flag)| flag).collect();
        if let Some(returns) = returns {
            flags -= InstFlags::DLC;
            flags.set(InstFlags::GLC, returns);
        } else if policy & VOLATILE != 0 {
            let is_store = matches!(plain, Effect::Store(_));
            return Ok((flags | self.caches().volatile[usize::from(is_store)], Effect::Barrier));
        }
        Ok((flags, plain))
    }

    fn buffer(&mut self, inst: Value, action: BufferAction, is_indexed: bool) -> Result<()> {
        use BufferAction::*;
        let function = self.function;
        let data_count = action.data_count();
        let ty = function.ty(if data_count > 0 { function.operand(inst, 0) } else { inst });
        let returns = !matches!(action, Store | StoreFormat) && (data_count == 0 || self.use_counts[inst.index()] > 0);
        let op = self.buffer_op(inst, action, ty).ok_or_else(|| self.unsupported_intrinsic(inst))?;
        let plain = match action {
            Load | LoadFormat => Effect::Load(Memory::GLOBAL),
            Store | StoreFormat => Effect::Store(Memory::GLOBAL),
            AtomicLoad | Atomic | CompareExchange => Effect::Barrier,
        };
        let is_atomic = matches!(action, Atomic | CompareExchange);
        let (mut flags, effect) = self.cache_policy(inst, plain, is_atomic.then_some(returns))?;

        let offset_index = data_count + 1 + usize::from(is_indexed);
        let (offset, imm) = self.buffer_offset(function.operand(inst, offset_index));
        let index = is_indexed.then(|| self.parts(function.operand(inst, data_count + 1))[0]);
        let address: Regs = index.into_iter().chain(offset).map(|part| self.in_vector(part)).collect();
        flags.set(InstFlags::IDXEN, is_indexed);
        flags.set(InstFlags::OFFEN, offset.is_some());
        let mut machine =
            MachineInst { flags, ..MachineInst::new(self.require(inst, op)?, &[], &[]).with_imm(imm as i32) };
        let resource = self.scalar_operand(inst, data_count);
        let scalar_offset = match self.val(function.operand(inst, offset_index + 1)).constant().filter(|&it| it <= 64) {
            Some(small) => {
                machine.src[3] = self.small_scalar_offset(small);
                Regs::new()
            }
            None => self.scalar_operand(inst, offset_index + 1),
        };
        let data: Regs =
            (0..data_count).flat_map(|index| self.in_vectors(self.parts(function.operand(inst, index)))).collect();
        // An atomic returns its result in the registers of its data.
        let returns_in_place = returns && data_count > 0;
        let results =
            self.new_vectors(if returns_in_place { data.len() } else { usize::from(returns) * ty.dwords() as usize });
        if data_count > 0 {
            self.settle_scalar_loads();
        }
        let access = self.emit(machine, &[&results, &[], &address, &data, &resource, &scalar_offset]);
        access.effect = effect;
        access.constraints.set(Constraints::TIED, returns_in_place);
        self.define_as(inst, &results[..results.len().min(ty.dwords() as usize)]);
        Ok(())
    }

    fn buffer_op(&self, inst: Value, action: BufferAction, ty: comber_core::Type) -> Option<Op> {
        const LOADS: [Op; 4] = [
            Op::buffer_load_format_x,
            Op::buffer_load_format_xy,
            Op::buffer_load_format_xyz,
            Op::buffer_load_format_xyzw,
        ];
        const STORES: [Op; 4] = [
            Op::buffer_store_format_x,
            Op::buffer_store_format_xy,
            Op::buffer_store_format_xyz,
            Op::buffer_store_format_xyzw,
        ];
        let channels = (ty.element_bits() == 32).then(|| ty.lanes() as usize - 1);
        let bytes = Some(ty.bytes()).filter(|bytes| matches!(bytes, 1 | 2 | 4 | 8 | 12 | 16));
        match action {
            BufferAction::Load | BufferAction::AtomicLoad => Some(patterns::load(Path::Buffer, bytes?, false)),
            BufferAction::Store => Some(patterns::store(Path::Buffer, bytes?, false)),
            BufferAction::LoadFormat => LOADS.get(channels?).copied(),
            BufferAction::StoreFormat => STORES.get(channels?).copied(),
            _ if !matches!(ty.bytes(), 4 | 8) || ty.element_bits() < 32 => None,
            BufferAction::CompareExchange => Some(self.compare_exchange(Path::Buffer, ty.bytes() == 8).0),
            BufferAction::Atomic => {
                let op = AtomicOp::ALL.get(usize::from(Intrinsic::from_imm(self.function.imm(inst)).1))?.0;
                patterns::atomic(op, Path::Buffer, ty.bytes() == 8, true)
            }
        }
    }

    /// The register part and the immediate part of an offset. The bounds check sees their sum without wrapping.
    fn buffer_offset(&self, offset: Value) -> (Option<Part>, u32) {
        let never_wraps = |sum, rest| {
            self.function.flags(sum).intersects(Flags::NUW | Flags::DISJOINT) || self.known.is_non_negative(rest)
        };
        let (rest, constant) = self.split_offset(offset, never_wraps);
        match (self.val(offset).constant(), u32::try_from(constant)) {
            (Some(whole), _) if whole <= MAX_PRIVATE_OFFSET => (None, whole),
            (_, Ok(constant)) if constant <= MAX_PRIVATE_OFFSET => (Some(self.parts(rest)[0]), constant),
            _ => (Some(self.parts(offset)[0]), 0),
        }
    }

    fn scalar_buffer_load(&mut self, inst: Value) -> Result<()> {
        let (resource, offset) = (self.scalar_operand(inst, 0), self.function.operand(inst, 1));
        if self.is_divergent(offset) || self.function.ty(inst).bits() < 32 {
            self.load_constants_by_lane(inst, &resource, offset);
            return Ok(());
        }
        match self.val(offset).constant().filter(|&it| i64::from(it) < SCALAR_OFFSET_LIMIT / 2) {
            Some(offset) => self.load_scalars(inst, &resource, None, offset),
            None => self.load_scalars(inst, &resource, Some(self.val(offset)), 0),
        }
        Ok(())
    }

    /// The scalar unit has one offset for the wave, and loads only dwords.
    fn load_constants_by_lane(&mut self, inst: Value, resource: &[Reg], offset: Value) {
        const PIECE_DWORDS: usize = 4;
        let (ty, address) = (self.function.ty(inst), self.in_vector(self.parts(offset)[0]));
        let results = self.new_vectors(ty.dwords() as usize);
        for (start, piece) in (0..).step_by(4 * PIECE_DWORDS).zip(results.chunks(PIECE_DWORDS)) {
            let op = patterns::load(Path::Buffer, ty.bytes().min(4 * piece.len() as u32), false);
            let mut machine = MachineInst { flags: InstFlags::OFFEN, ..MachineInst::new(op, &[], &[]).with_imm(start) };
            machine.src[3] = self.small_scalar_offset(0);
            self.emit(machine, &[piece, &[], &[address], &[], resource]).effect = Effect::Load(Memory::empty());
        }
        self.define_as(inst, &results);
    }

    fn small_scalar_offset(&self, offset: u32) -> Operand {
        Operand::ZERO.offset(offset as u16)
    }
}
