//! Buffer and image operations, which reach memory through a descriptor in scalar registers.

use comber_core::{AtomicOp, Flags, Intrinsic, Result, Value};

use super::Selector;
use super::emit::Regs;
use super::memory::SCALAR_OFFSET_LIMIT;
use super::patterns::{self, Path};
use super::value::{Part, Val};
use crate::codegen::frame::MAX_PRIVATE_OFFSET;
use crate::codegen::mir::{Constraints, Effect, Memory};
use crate::isa::{InstFlags, MachineInst, Op, Operand};

/// The bit of a cache policy argument that makes the access volatile.
const VOLATILE: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BufferAction {
    Load,
    LoadFormat,
    Store,
    StoreFormat,
    Atomic,
    CompareExchange,
}

impl Selector<'_, '_> {
    pub(super) fn resource_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        use BufferAction::*;
        match intrinsic {
            Intrinsic::RawBufferLoad => self.buffer(inst, Load, false),
            Intrinsic::RawBufferLoadFormat => self.buffer(inst, LoadFormat, false),
            Intrinsic::RawBufferStore => self.buffer(inst, Store, false),
            Intrinsic::RawBufferStoreFormat => self.buffer(inst, StoreFormat, false),
            Intrinsic::RawBufferAtomic => self.buffer(inst, Atomic, false),
            Intrinsic::RawBufferAtomicCmpswap => self.buffer(inst, CompareExchange, false),
            Intrinsic::StructBufferLoad => self.buffer(inst, Load, true),
            Intrinsic::StructBufferLoadFormat => self.buffer(inst, LoadFormat, true),
            Intrinsic::StructBufferStore => self.buffer(inst, Store, true),
            Intrinsic::StructBufferStoreFormat => self.buffer(inst, StoreFormat, true),
            Intrinsic::StructBufferAtomic => self.buffer(inst, Atomic, true),
            Intrinsic::StructBufferAtomicCmpswap => self.buffer(inst, CompareExchange, true),
            Intrinsic::SBufferLoad => self.scalar_buffer_load(inst),
            Intrinsic::ImageLoad => self.image(inst, Op::image_load),
            Intrinsic::ImageLoadMip => self.image(inst, Op::image_load_mip),
            Intrinsic::ImageStore => self.image(inst, Op::image_store),
            Intrinsic::ImageStoreMip => self.image(inst, Op::image_store_mip),
            Intrinsic::ImageGetResInfo => self.image(inst, Op::image_get_resinfo),
            Intrinsic::ImageSample => self.image(inst, Op::image_sample),
            Intrinsic::ImageSampleLz => self.image(inst, Op::image_sample_lz),
            Intrinsic::ImageSampleL => self.image(inst, Op::image_sample_l),
            _ => Err(self.unsupported_intrinsic(inst)),
        }
    }

    fn uniform_operand(&mut self, inst: Value, index: usize) -> Result<Regs> {
        let operand = self.function.operand(inst, index);
        if self.is_divergent(operand) {
            return Err(self.unsupported(inst, "a descriptor or scalar offset that differs between lanes"));
        }
        Ok(self.in_scalars(self.parts(operand)))
    }

    /// The cache bits and the effect that a policy argument asks for.
    fn cache_policy(&self, inst: Value, plain: Effect) -> Result<(InstFlags, Effect)> {
        let policy = self.immediate(inst, self.function.operand_count(inst) - 1)?;
        let bits = [InstFlags::GLC, InstFlags::SLC, InstFlags::DLC];
        let flags = (0..).zip(bits).filter(|(bit, _)| policy >> bit & 1 != 0).map(|(_, flag)| flag).collect();
        Ok(if policy & VOLATILE != 0 {
            (flags | InstFlags::GLC | InstFlags::DLC, Effect::Barrier)
        } else {
            (flags, plain)
        })
    }

    fn buffer(&mut self, inst: Value, action: BufferAction, is_indexed: bool) -> Result<()> {
        use BufferAction::*;
        let function = self.function;
        let data_count = usize::from(!matches!(action, Load | LoadFormat)) + usize::from(action == CompareExchange);
        let ty = function.ty(if data_count > 0 { function.operand(inst, 0) } else { inst });
        let returns = !matches!(action, Store | StoreFormat) && (data_count == 0 || self.use_counts[inst.index()] > 0);
        let op = self.buffer_op(inst, action, ty).ok_or_else(|| self.unsupported_intrinsic(inst))?;
        let plain = match action {
            Load | LoadFormat => Effect::Load(Memory::GLOBAL),
            Store | StoreFormat => Effect::Store(Memory::GLOBAL),
            Atomic | CompareExchange => Effect::Barrier,
        };
        let (mut flags, effect) = self.cache_policy(inst, plain)?;
        if plain == Effect::Barrier {
            flags = flags & InstFlags::SLC | if returns { InstFlags::GLC } else { InstFlags::empty() };
        }

        let offset_index = data_count + 1 + usize::from(is_indexed);
        let (offset, imm) = self.buffer_offset(function.operand(inst, offset_index));
        let index = is_indexed.then(|| self.parts(function.operand(inst, data_count + 1))[0]);
        let address: Regs = index.into_iter().chain(offset).map(|part| self.in_vector(part)).collect();
        flags.set(InstFlags::IDXEN, is_indexed);
        flags.set(InstFlags::OFFEN, offset.is_some());
        let mut machine =
            MachineInst { flags, ..MachineInst::new(self.require(inst, op)?, &[], &[]).with_imm(imm as i32) };
        let resource = self.uniform_operand(inst, data_count)?;
        let scalar_offset = match self.val(function.operand(inst, offset_index + 1)).constant().filter(|&it| it <= 64) {
            Some(small) => {
                machine.src[3] = Operand::ZERO.offset(small as u16);
                Regs::new()
            }
            None => self.uniform_operand(inst, offset_index + 1)?,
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
            BufferAction::Load => Some(patterns::load(Path::Buffer, bytes?, false)),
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
        let resource = self.uniform_operand(inst, 0)?;
        if self.function.ty(inst).bits() < 32 {
            return Err(self.unsupported_intrinsic(inst));
        }
        match self.val(self.function.operand(inst, 1)).constant().filter(|&it| i64::from(it) < SCALAR_OFFSET_LIMIT / 2)
        {
            Some(offset) => self.load_scalars(inst, &resource, None, offset),
            None => {
                let offset = self.uniform_operand(inst, 1)?;
                self.load_scalars(inst, &resource, Some(Val::registers(offset[0], 1)), 0);
            }
        }
        Ok(())
    }

    /// The arguments are: data for a store, `dmask`, coordinates, resource, sampler and `unorm` if sampled, then two controls.
    fn image(&mut self, inst: Value, op: Op) -> Result<()> {
        let function = self.function;
        let is_store = matches!(op, Op::image_store | Op::image_store_mip);
        let is_sampled = matches!(op, Op::image_sample | Op::image_sample_lz | Op::image_sample_l);
        let (count, dmask_index) = (function.operand_count(inst), usize::from(is_store));
        let resource_index = count - if is_sampled { 5 } else { 3 };
        let coordinates = function.operands(inst).take(resource_index).skip(dmask_index + 1);
        let texels = function.ty(if is_store { function.operand(inst, 0) } else { inst });
        let dmask = self.immediate(inst, dmask_index)? & 0xf;
        let is_plain = coordinates.clone().all(|it| function.ty(it).bits() == 32)
            && texels.element_bits() == 32
            && (1..=texels.lanes()).contains(&dmask.count_ones())
            && self.immediate(inst, count - 2)? == 0;
        if !is_plain {
            return Err(self.unsupported(inst, "an image operation with 16-bit values, no channel or fault reporting"));
        }
        let address: Regs = coordinates.map(|it| self.in_vector(self.parts(it)[0])).collect();
        let (mut flags, effect) = self
            .cache_policy(inst, if is_store { Effect::Store(Memory::GLOBAL) } else { Effect::Load(Memory::GLOBAL) })?;
        flags.set(InstFlags::UNORM, !is_sampled || self.immediate(inst, count - 3)? != 0);
        let dim = u32::from(Intrinsic::from_imm(function.imm(inst)).1);
        let imm = dmask | dim << 4 | (address.len() as u32) << 8;
        let machine = MachineInst { flags, ..MachineInst::new(op, &[], &[]).with_imm(imm as i32) };
        let resource = self.uniform_operand(inst, resource_index)?;
        let sampler = if is_sampled { self.uniform_operand(inst, resource_index + 1)? } else { Regs::new() };
        let channels = dmask.count_ones() as usize;
        let data =
            if is_store { self.in_vectors(&self.parts(function.operand(inst, 0))[..channels]) } else { Regs::new() };
        let results = self.new_vectors(if is_store { 0 } else { channels });
        self.emit(machine, &[&results, &[], &address, &data, &resource, &sampler]).effect = effect;
        let channel = |index: usize| results.get(index).map_or(Part::Undefined, |&reg| Part::Reg(reg));
        self.values[inst.index()] = self.mir.arena.alloc_slice_fill_with(function.ty(inst).dwords() as usize, channel);
        Ok(())
    }
}
