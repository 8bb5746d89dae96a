//! Accesses through buffer and image descriptors, and the making of a buffer's.

use comber_core::{Access, AtomicOp, Flags, Intrinsic, Opcode, Result, Type, Value, low_bits};
use smallvec::SmallVec;

use super::memory::piece_type;
use super::{Lowering, Op};
use crate::legalize::emit::Emitter;
use crate::legalize::{BUFFER_STATUS, Channels, IMAGE_HALVES};

/// What one buffer instruction can move, and one scalar buffer load.
pub const MAX_VECTOR_BYTES: u32 = 16;
const MAX_SCALAR_BYTES: u32 = 64;
const CHANNELS: u32 = 4;

/// The form of a buffer operation that takes its descriptor as a vector.
fn with_vector_descriptor(intrinsic: Intrinsic) -> Intrinsic {
    use Intrinsic::*;
    match intrinsic {
        RawPtrBufferLoad => RawBufferLoad,
        RawPtrBufferLoadFormat => RawBufferLoadFormat,
        RawPtrBufferStore => RawBufferStore,
        RawPtrBufferStoreFormat => RawBufferStoreFormat,
        RawPtrBufferAtomicCmpswap => RawBufferAtomicCmpswap,
        RawPtrBufferAtomic => RawBufferAtomic,
        StructPtrBufferLoad => StructBufferLoad,
        StructPtrBufferLoadFormat => StructBufferLoadFormat,
        StructPtrBufferStore => StructBufferStore,
        StructPtrBufferStoreFormat => StructBufferStoreFormat,
        StructPtrBufferAtomicCmpswap => StructBufferAtomicCmpswap,
        StructPtrBufferAtomic => StructBufferAtomic,
        RawPtrAtomicBufferLoad => RawAtomicBufferLoad,
        StructPtrAtomicBufferLoad => StructAtomicBufferLoad,
        RawPtrTbufferLoad => RawTbufferLoad,
        StructPtrTbufferLoad => StructTbufferLoad,
        RawPtrTbufferStore => RawTbufferStore,
        StructPtrTbufferStore => StructTbufferStore,
        other => other,
    }
}

fn can_report_status(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, RawBufferLoad | StructBufferLoad | RawBufferLoadFormat | StructBufferLoadFormat)
        || intrinsic.is_image_operation() && !intrinsic.writes_memory()
}

/// Whether a type is one that atomics through a descriptor work on. Only a float addition takes 16-bit lanes.
pub fn is_indivisible(intrinsic: Intrinsic, variant: u16, ty: Type) -> bool {
    let adds_floats = intrinsic.is_buffer_atomic() && AtomicOp::ALL[usize::from(variant)].0 == AtomicOp::FAdd;
    match (ty.lanes(), ty.element_bits()) {
        (1, 32 | 64) => ty.is_float() || !adds_floats,
        (2, 16) => ty.is_float() && adds_floats,
        _ => false,
    }
}

impl Lowering<'_> {
    /// The base address and the stride share the first two dwords; the size and the flags follow.
    pub(super) fn lower_make_resource(&mut self, inst: Value) {
        let [base, stride, records, flags] = self.source.args(inst);
        let base = self.scalar(base);
        let base = self.out.pointer_to_integer(base);
        let base = self.out.resize(base, Type::I64, false);
        let (base, stride) = (self.out.words_of(base), self.word(stride));
        let (high, stride) = (self.out.and(base[1], low_bits(16)), self.out.shl(stride, 16));
        let words = [base[0], self.out.or(high, stride), self.word(records), self.word(flags)];
        self.define_pointer_into(inst, &words);
    }

    pub(super) fn lower_resource_access(&mut self, inst: Value, op: Op) -> Result<()> {
        use Intrinsic::*;
        let (original, variant) = Intrinsic::from_imm(op.imm);
        let intrinsic = with_vector_descriptor(original);
        let op = op.with_imm(intrinsic.to_imm(variant));
        let data_type = if op.ty == Type::VOID { self.source.ty(self.source.operand(inst, 0)) } else { op.ty };
        let has_status = data_type.is_aggregate();
        let data_type = match *self.layouts.leaves(data_type) {
            _ if !has_status => data_type,
            [data, status] if status.ty == Type::I32 && can_report_status(intrinsic) && op.ty != Type::VOID => data.ty,
            _ => return Err(self.unsupported(format_args!("llvm.{} on this aggregate", original.name()))),
        };
        let operands = self.arena.alloc_slice_copy(self.machine_operands(inst)?);
        let is_atomic = intrinsic.reads_memory() && intrinsic.writes_memory();
        match intrinsic {
            RawBufferLoad | StructBufferLoad if has_status => {
                if !matches!(data_type.bytes(), 1 | 2 | 4 | 8 | 12 | MAX_VECTOR_BYTES) {
                    return Err(self.unsupported(format_args!("llvm.{} of {data_type} and a status", original.name())));
                }
                let op = op.with_imm(intrinsic.to_imm(BUFFER_STATUS | data_type.bytes() as u16));
                self.load_with_status(inst, op, operands, data_type.dwords(), true);
            }
            SBufferLoad | RawBufferLoad | StructBufferLoad | RawAtomicBufferLoad | StructAtomicBufferLoad => {
                self.load_buffer(inst, op, operands)
            }
            RawBufferStore | StructBufferStore => self.store_buffer(inst, op, operands),
            _ if !is_atomic && (!matches!(data_type.element_bits(), 16 | 32) || data_type.lanes() > CHANNELS) => {
                return Err(self.unsupported(format_args!("llvm.{} on {data_type}", original.name())));
            }
            _ if is_atomic && !is_indivisible(intrinsic, variant, data_type) => {
                return Err(self.unsupported(format_args!("llvm.{} on {data_type}", original.name())));
            }
            _ if intrinsic.is_image_operation() => return self.access_image(inst, op, operands, data_type),
            _ => {
                let channels = Channels { count: data_type.lanes(), are_16_bit: data_type.element_bits() == 16 };
                if has_status {
                    let op = op.with_imm(intrinsic.to_imm(BUFFER_STATUS | channels.to_variant()));
                    self.load_with_status(inst, op, operands, data_type.dwords(), true);
                    return Ok(());
                }
                let op = if is_atomic { op } else { op.with_imm(intrinsic.to_imm(channels.to_variant())) };
                let result = self.out.append(op.with_type(self.machine_type(op.ty)?), operands);
                self.define_from_machine(inst, result);
            }
        }
        Ok(())
    }

    fn load_buffer(&mut self, inst: Value, op: Op, operands: &mut [Value]) {
        let is_scalar = Intrinsic::from_imm(op.imm).0 == Intrinsic::SBufferLoad;
        let (widest, position) = if is_scalar { (MAX_SCALAR_BYTES, 1) } else { (MAX_VECTOR_BYTES, operands.len() - 3) };
        let start = operands[position];
        let words = self.out.read_pieces(op.ty.bytes(), widest, |b, offset, ty| {
            operands[position] = b.add(start, offset);
            b.append(op.with_type(ty), operands)
        });
        self.define_words(inst, words);
    }

    fn store_buffer(&mut self, inst: Value, op: Op, operands: &mut [Value]) {
        let (data, position) = (self.source.operand(inst, 0), operands.len() - 3);
        let (words, start) = (self.words(data), operands[position]);
        self.out.write_pieces(words, self.source.ty(data).bytes(), MAX_VECTOR_BYTES, |b, offset, piece| {
            (operands[0], operands[position]) = (piece, b.add(start, offset));
            b.append(op, operands);
        });
    }

    /// Loads `dwords` of data, and after them a status if there is one. The result's other parts are undefined.
    fn load_with_status(&mut self, inst: Value, op: Op, operands: &[Value], dwords: u32, has_status: bool) {
        let result = self.out.append(op.with_type(piece_type(4 * (dwords + u32::from(has_status)))), operands);
        let (data, status) = self.out.elements(result).split_at(dwords as usize);
        let mut members = [data, status].into_iter();
        let parts = self.assemble(op.ty, |this, leaf| {
            let given = members.next().unwrap_or_default();
            let word =
                |b: &mut Emitter<'_>, index: usize| given.get(index).copied().unwrap_or_else(|| b.undefined(Type::I32));
            let words = this.out.list(leaf.ty.dwords() as usize, word);
            this.out.resting_from_words(leaf.ty, words)
        });
        self.define_resting(inst, parts);
    }

    /// Goes through a register, which every chip can do: each lane's value is widened to the dword of its number.
    pub(super) fn lower_load_into_lds(&mut self, inst: Value, op: Op) -> Result<()> {
        let &[resource, base, size, ref index @ .., offset, scalar_offset, shared_offset, policy] =
            self.machine_operands(inst)?
        else {
            unreachable!("the reader has counted the arguments")
        };
        let Some(bytes @ (1 | 2 | 4)) = self.out.constant(size) else {
            return Err(self.unsupported("a load from a buffer to LDS of other than 1, 2 or 4 bytes"));
        };
        let load = if index.is_empty() { Intrinsic::RawBufferLoad } else { Intrinsic::StructBufferLoad };
        let offset = self.out.add(offset, shared_offset);
        let operands = [&[resource], index, &[offset, scalar_offset, policy]].concat();
        let loaded = self.out.append(op.with_type(piece_type(bytes as u32)).with_imm(load.to_imm(0)), &operands);
        let word = self.out.extend(loaded, Type::I32, false);

        let (all, mut lane) = (self.out.word(u32::MAX), self.out.word(0));
        for half in
            [Intrinsic::MbcntLo, Intrinsic::MbcntHi].into_iter().take(self.context.target.wave.mask_dwords() as usize)
        {
            lane = self.out.intrinsic(half, Type::I32, &[all, lane]);
        }
        let slot = self.out.address(base, lane, 4, Flags::empty());
        let address = self.out.address(slot, shared_offset, 1, Flags::empty());
        self.out.store(address, word, Access::aligned(4));
        Ok(())
    }

    /// The result's lanes are the channels that `dmask` names, in order, so a lane that is not used leaves the mask.
    fn access_image(&mut self, inst: Value, op: Op, operands: &mut [Value], data_type: Type) -> Result<()> {
        let (intrinsic, dim) = Intrinsic::from_imm(op.imm);
        // Coordinates are widened, which changes none of them. The data of a store stays as it is.
        for (operand, original) in
            operands.iter_mut().zip(self.source.operands(inst)).skip((op.ty == Type::VOID).into())
        {
            match self.source.ty(original) {
                Type::I16 => *operand = self.word(original),
                Type::F16 => *operand = self.out.cast(Opcode::FpExt, *operand, Type::F32),
                _ => {}
            }
        }
        let has_halves = data_type.element_bits() == 16;
        let op = op.with_imm(intrinsic.to_imm(if has_halves { dim | IMAGE_HALVES } else { dim }));
        if intrinsic.writes_memory() {
            let result = self.out.append(op.with_type(self.machine_type(op.ty)?), operands);
            self.define_from_machine(inst, result);
            return Ok(());
        }
        let mask =
            self.out.constant(operands[0]).ok_or_else(|| self.unsupported("a channel mask that is no constant"))?;
        let channels = (0..CHANNELS).filter(|channel| mask >> channel & 1 != 0).take(data_type.lanes() as usize);
        // A gather's mask names one channel, which it takes from four texels.
        let is_gather = intrinsic.name().contains("gather4");
        let has_status = self.out.constant(operands[operands.len() - 2]) != Some(0);
        if is_gather || has_halves || has_status || op.ty.is_aggregate() {
            let mask = channels.map(|channel| 1 << channel).sum::<u32>().max(1);
            let count = if is_gather { CHANNELS } else { mask.count_ones() };
            operands[0] = self.out.word(mask);
            self.load_with_status(inst, op, operands, if has_halves { count.div_ceil(2) } else { count }, has_status);
            return Ok(());
        }
        let kept: SmallVec<[(usize, u32); 4]> = channels
            .enumerate()
            .filter(|&(lane, _)| !op.ty.is_vector() || self.demand.wants_lane(inst, lane))
            .collect();
        let words = self.arena.alloc_slice_fill_copy(op.ty.lanes() as usize, self.out.undefined(Type::I32));
        if !kept.is_empty() {
            operands[0] = self.out.word(kept.iter().map(|&(_, channel)| 1 << channel).sum());
            let result = self.out.append(op.with_type(piece_type(4 * kept.len() as u32)), operands);
            for (&(lane, _), &word) in kept.iter().zip(self.out.elements(result)) {
                words[lane] = word;
            }
        }
        self.define_words(inst, words);
        Ok(())
    }
}
