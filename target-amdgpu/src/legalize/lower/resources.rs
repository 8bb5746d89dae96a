//! Accesses through buffer and image descriptors, and the making of a buffer's.

use comber_core::{AtomicOp, Intrinsic, Opcode, Result, Type, Value, low_bits};
use smallvec::SmallVec;

use super::memory::piece_type;
use super::{Lowering, Op};
use crate::legalize::Channels;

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
        if data_type.is_aggregate() {
            return Err(self.unsupported(format_args!("llvm.{} with a status result", original.name())));
        }
        let operands = self.arena.alloc_slice_copy(self.machine_operands(inst)?);
        let is_atomic = intrinsic.reads_memory() && intrinsic.writes_memory();
        let channel_bits: &[u32] = if intrinsic.is_image_operation() { &[32] } else { &[16, 32] };
        match intrinsic {
            SBufferLoad | RawBufferLoad | StructBufferLoad | RawAtomicBufferLoad | StructAtomicBufferLoad => {
                self.load_buffer(inst, op, operands)
            }
            RawBufferStore | StructBufferStore => self.store_buffer(inst, op, operands),
            _ if !is_atomic && (!channel_bits.contains(&data_type.element_bits()) || data_type.lanes() > CHANNELS) => {
                return Err(self.unsupported(format_args!("llvm.{} on {data_type}", original.name())));
            }
            _ if is_atomic && !is_indivisible(intrinsic, variant, data_type) => {
                return Err(self.unsupported(format_args!("llvm.{} on {data_type}", original.name())));
            }
            _ if intrinsic.is_image_operation() => return self.access_image(inst, op, operands),
            _ => {
                let channels = Channels { count: data_type.lanes(), are_16_bit: data_type.element_bits() == 16 };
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

    /// The result's lanes are the channels that `dmask` names, in order, so a lane that is not used leaves the mask.
    fn access_image(&mut self, inst: Value, op: Op, operands: &mut [Value]) -> Result<()> {
        for (operand, original) in operands.iter_mut().zip(self.source.operands(inst)) {
            match self.source.ty(original) {
                Type::I16 => *operand = self.word(original),
                Type::F16 => *operand = self.out.cast(Opcode::FpExt, *operand, Type::F32),
                _ => {}
            }
        }
        let intrinsic = Intrinsic::from_imm(op.imm).0;
        // A gather's mask names one channel, which it takes from four texels.
        if intrinsic.writes_memory() || intrinsic.name().contains("gather4") {
            let result = self.out.append(op.with_type(self.machine_type(op.ty)?), operands);
            self.define_from_machine(inst, result);
            return Ok(());
        }
        let mask =
            self.out.constant(operands[0]).ok_or_else(|| self.unsupported("a channel mask that is no constant"))?;
        let channels = (0..CHANNELS).filter(|channel| mask >> channel & 1 != 0).take(op.ty.lanes() as usize);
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
