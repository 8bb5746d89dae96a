//! Buffer operations, which reach memory through a descriptor in scalar registers.

use comber_core::{AtomicOp, Flags, Function, Intrinsic, Result, Type, Value};

use super::caches::Reach;
use super::emit::Regs;
use super::memory::SCALAR_OFFSET_LIMIT;
use super::patterns::{self, Path};
use super::value::Part;
use super::{Selector, image};
use crate::codegen::mir::{Constraints, Effect, Memory, Reg};
use crate::isa::{InstFlags, MachineInst, Op, OpFlags, Operand};
use crate::legalize::{BUFFER_STATUS, Channels};
use crate::listing::Pending;
use crate::target::{Features, Generation};

/// The bit of a cache policy argument that makes the access volatile.
const VOLATILE: u32 = 1 << 31;
const STORE_ONLY_HINT: u32 = 7;
/// The bits of a typed access's format argument.
const DATA_FORMAT: u32 = 0x7f;
const LARGEST_INLINE: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BufferAction {
    Load,
    /// A load that may see other waves' stores, and so stays in its place.
    AtomicLoad,
    /// Converts from the resource's data format, or from one of its own.
    LoadFormat {
        is_typed: bool,
    },
    Store,
    StoreFormat {
        is_typed: bool,
    },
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
            .or(action(RawBufferLoadFormat, StructBufferLoadFormat, Self::LoadFormat { is_typed: false }))
            .or(action(RawTbufferLoad, StructTbufferLoad, Self::LoadFormat { is_typed: true }))
            .or(action(RawBufferStoreFormat, StructBufferStoreFormat, Self::StoreFormat { is_typed: false }))
            .or(action(RawTbufferStore, StructTbufferStore, Self::StoreFormat { is_typed: true }))
            .or(action(RawBufferAtomic, StructBufferAtomic, Self::Atomic))
            .or(action(RawBufferAtomicCmpswap, StructBufferAtomicCmpswap, Self::CompareExchange))
    }

    /// The operands before the resource.
    fn data_count(self) -> usize {
        match self {
            Self::Load | Self::AtomicLoad | Self::LoadFormat { .. } => 0,
            Self::Store | Self::StoreFormat { .. } | Self::Atomic => 1,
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
        let caches = self.caches();
        let bits = (0..).zip(caches.policy_bits);
        let mut flags: InstFlags = bits.filter(|(bit, _)| policy >> bit & 1 != 0).map(|(_, &flag)| flag).collect();
        let is_store = matches!(plain, Effect::Store(_));
        if let Some(returns) = returns {
            flags -= InstFlags::DLC;
            flags.set(InstFlags::GLC, returns);
        } else if self.target.generation() >= Generation::Gfx12 && !is_store && flags.temporal_hint() == STORE_ONLY_HINT
        {
            return Err(self.unsupported(inst, format_args!("the temporal hint {STORE_ONLY_HINT} on a load")));
        }
        if policy & VOLATILE == 0 {
            return Ok((flags, plain));
        }
        let coherent = match returns {
            Some(_) => caches.atomic_update[Reach::System as usize],
            None => caches.volatile[usize::from(is_store)],
        };
        Ok((flags | coherent, Effect::Barrier))
    }

    /// A volatile load or store completes before any later access starts.
    pub(super) fn complete_if_volatile(&mut self, inst: Value, returns: bool) -> Result<()> {
        if self.immediate(inst, self.function.operand_count(inst) - 1)? & VOLATILE != 0 {
            self.wait_for(if returns { Pending::VECTOR_LOADS } else { Pending::VECTOR_STORES });
        }
        Ok(())
    }

    fn buffer(&mut self, inst: Value, action: BufferAction, is_indexed: bool) -> Result<()> {
        use BufferAction::*;
        let function = self.function;
        let data_count = action.data_count();
        let ty = function.ty(if data_count > 0 { function.operand(inst, 0) } else { inst });
        let returns =
            !matches!(action, Store | StoreFormat { .. }) && (data_count == 0 || self.use_counts[inst.index()] > 0);
        let has_status = Intrinsic::from_imm(function.imm(inst)).1 & BUFFER_STATUS != 0;
        let op = self.buffer_op(inst, action, ty).ok_or_else(|| self.unsupported_intrinsic(inst))?;
        let plain = match action {
            Load | LoadFormat { .. } => Effect::Load(Memory::GLOBAL),
            Store | StoreFormat { .. } => Effect::Store(Memory::GLOBAL),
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
        flags.set(InstFlags::TFE, has_status);
        let mut machine =
            MachineInst { flags, ..MachineInst::new(self.require(inst, op)?, &[], &[]).with_imm(imm as i32) };
        if op.info().flags.contains(OpFlags::TYPED) {
            machine.literal = self.immediate(inst, offset_index + 2)? & DATA_FORMAT;
        }
        if is_atomic && returns && !self.can_return(op) {
            return Err(self.unsupported(inst, "the result of a float atomic on a buffer"));
        }
        // This instruction exists only in the form that returns.
        let returns = returns || op == Op::buffer_atomic_csub;
        machine.flags.set(InstFlags::GLC, flags.contains(InstFlags::GLC) || is_atomic && returns);
        let resource = self.scalar_operand(inst, data_count);
        let largest_constant = if self.target.generation() >= Generation::Gfx12 { 0 } else { LARGEST_INLINE };
        let scalar_offset =
            match self.val(function.operand(inst, offset_index + 1)).constant().filter(|&it| it <= largest_constant) {
                Some(small) => {
                    machine.src[3] = Operand::ZERO.offset(small as u16);
                    Regs::new()
                }
                None => self.scalar_operand(inst, offset_index + 1),
            };
        let data: Regs = match has_status {
            true => self.cleared_results(inst)?,
            false => {
                (0..data_count).flat_map(|index| self.in_vectors(self.parts(function.operand(inst, index)))).collect()
            }
        };
        // An atomic returns its result in the registers of its data.
        let returns_in_place = returns && !data.is_empty();
        let results =
            self.new_vectors(if returns_in_place { data.len() } else { usize::from(returns) * ty.dwords() as usize });
        if data_count > 0 {
            self.settle_scalar_loads();
        }
        let access = self.emit(machine, &[&results, &[], &address, &data, &resource, &scalar_offset]);
        access.effect = effect;
        access.constraints.set(Constraints::TIED, returns_in_place);
        if !is_atomic {
            self.complete_if_volatile(inst, returns)?;
        }
        self.define_as(inst, &results[..results.len().min(ty.dwords() as usize)]);
        Ok(())
    }

    /// A load that has a status writes either that or its data, so its result starts as zeros.
    pub(super) fn cleared_results(&mut self, inst: Value) -> Result<Regs> {
        if matches!(self.target.generation(), Generation::Gfx90a | Generation::Gfx942) {
            return Err(self.unsupported(inst, "a load with a status"));
        }
        Ok((0..self.function.ty(inst).dwords()).map(|_| self.fresh_or_held(Part::Constant(0))).collect())
    }

    fn buffer_op(&self, inst: Value, action: BufferAction, ty: Type) -> Option<Op> {
        let variant = Intrinsic::from_imm(self.function.imm(inst)).1;
        let (has_status, variant) = (variant & BUFFER_STATUS != 0, variant & !BUFFER_STATUS);
        let bytes = Some(if has_status { variant.into() } else { ty.bytes() })
            .filter(|bytes| matches!(bytes, 1 | 2 | 4 | 8 | 12 | 16));
        match action {
            BufferAction::Load | BufferAction::AtomicLoad => Some(patterns::load(Path::Buffer, bytes?, false)),
            BufferAction::Store => Some(patterns::store(Path::Buffer, bytes?, false)),
            BufferAction::LoadFormat { is_typed } => Some(formatted(false, is_typed, Channels::from_variant(variant))),
            BufferAction::StoreFormat { is_typed } => Some(formatted(true, is_typed, Channels::from_variant(variant))),
            _ if !matches!(ty.bytes(), 4 | 8) => None,
            BufferAction::CompareExchange => Some(self.compare_exchange(Path::Buffer, ty.bytes() == 8).0),
            BufferAction::Atomic => match (AtomicOp::ALL.get(usize::from(variant))?.0, ty) {
                (AtomicOp::FAdd, Type::I32) => Some(Op::buffer_atomic_pk_add_bf16),
                (AtomicOp::FAdd, _) if ty.element() == Type::F16 => Some(Op::buffer_atomic_pk_add_f16),
                (AtomicOp::SubSaturating, Type::I32) => Some(Op::buffer_atomic_csub),
                (AtomicOp::SubIfAbove, Type::I32) => Some(Op::buffer_atomic_cond_sub_u32),
                (op, _) => patterns::atomic(op, Path::Buffer, ty.bytes() == 8, true),
            },
        }
    }

    /// The register part and the immediate part of an offset. The bounds check sees their sum without wrapping.
    fn buffer_offset(&self, offset: Value) -> (Option<Part>, u32) {
        let never_wraps = |sum, rest| {
            self.function.flags(sum).intersects(Flags::NUW | Flags::DISJOINT) || self.known.get(rest).is_non_negative()
        };
        let (rest, constant) = self.split_offset(offset, never_wraps);
        let largest = *Op::buffer_load_dword.immediate_range(&self.target).end() as u32;
        match (self.val(offset).constant(), u32::try_from(constant)) {
            (Some(whole), _) if whole <= largest => (None, whole),
            (_, Ok(constant)) if constant <= largest => (Some(self.parts(rest)[0]), constant),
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
            machine.src[3] = Operand::ZERO;
            self.emit(machine, &[piece, &[], &[address], &[], resource]).effect = Effect::Load(Memory::empty());
        }
        self.define_as(inst, &results);
    }

    fn can_return(&self, atomic: Op) -> bool {
        !(atomic.info().flags.contains(OpFlags::FLOAT_ATOMIC)
            && self.target.has(Features::FLOAT_ATOMICS_RETURN_NOTHING))
    }
}

#[rustfmt::skip]
fn formatted(is_store: bool, is_typed: bool, channels: Channels) -> Op {
    use Op::*;
    let row = match (is_store, is_typed, channels.are_16_bit) {
        (false, false, false) => [buffer_load_format_x, buffer_load_format_xy,
            buffer_load_format_xyz, buffer_load_format_xyzw],
        (false, false, true) => [buffer_load_format_d16_x, buffer_load_format_d16_xy,
            buffer_load_format_d16_xyz, buffer_load_format_d16_xyzw],
        (false, true, false) => [tbuffer_load_format_x, tbuffer_load_format_xy,
            tbuffer_load_format_xyz, tbuffer_load_format_xyzw],
        (false, true, true) => [tbuffer_load_format_d16_x, tbuffer_load_format_d16_xy,
            tbuffer_load_format_d16_xyz, tbuffer_load_format_d16_xyzw],
        (true, false, false) => [buffer_store_format_x, buffer_store_format_xy,
            buffer_store_format_xyz, buffer_store_format_xyzw],
        (true, false, true) => [buffer_store_format_d16_x, buffer_store_format_d16_xy,
            buffer_store_format_d16_xyz, buffer_store_format_d16_xyzw],
        (true, true, false) => [tbuffer_store_format_x, tbuffer_store_format_xy,
            tbuffer_store_format_xyz, tbuffer_store_format_xyzw],
        (true, true, true) => [tbuffer_store_format_d16_x, tbuffer_store_format_d16_xy,
            tbuffer_store_format_d16_xyz, tbuffer_store_format_d16_xyzw],
    };
    row[channels.count as usize - 1]
}
