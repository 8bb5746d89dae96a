//! Pointers that carry a buffer's descriptor: address space 7, and 9, which also has an index.
//!
//! Their dwords are the offset, the index if there is one, and the descriptor. Each is a value of its own, so a
//! descriptor stays uniform however the offset varies. An access becomes the buffer operation of that meaning.

use comber_core::{
    Access, AccessFlags, AddressSpace, AtomicOp, Flags, Intrinsic, Opcode, Ordering, Result, Type, Value,
};
use smallvec::SmallVec;

use super::atomic::Atomic;
use super::resources::{MAX_VECTOR_BYTES, is_indivisible};
use super::{Emitter, Lowering, Op, Parts};
use crate::legalize::expand::{Scalar, part_count};
use crate::target::Generation;

const DESCRIPTOR_DWORDS: usize = 4;
// Bits of a buffer operation's policy.
const NONTEMPORAL: u32 = 1 << 1;
const NONTEMPORAL_HINT: u32 = 1;
const VOLATILE: u32 = 1 << 31;

pub fn is_buffer_pointer(ty: Type) -> bool {
    ty.is_pointer() && ty.element_bits() > AddressSpace::BUFFER_RESOURCE.pointer_bits()
}

impl<'a> Lowering<'a> {
    /// Defines a resource, or a pointer to its start.
    pub(super) fn define_pointer_into(&mut self, inst: Value, descriptor: &[Value]) {
        self.define_lanes(inst, |this, _| this.out.pointer_into(this.source.ty(inst).element(), descriptor));
    }

    pub(super) fn lower_cast_to_buffer_pointer(&mut self, inst: Value, resource: Value) {
        self.define_lanes(inst, |this, lane| {
            let descriptor = this.lane(resource, lane).parts;
            this.out.pointer_into(this.source.ty(inst).element(), descriptor)
        });
    }

    pub(super) fn lower_buffer_gep(&mut self, inst: Value) {
        let ([base, index], op) = (self.source.args(inst), self.op(inst));
        self.define_lanes(inst, |this, lane| {
            let (base, index) = (this.lane(base, lane), this.lane(index, lane).value());
            let bytes = this.out.mul(index, op.imm);
            let parts = this.arena.alloc_slice_copy(base.parts);
            parts[0] = this.out.flagged(Opcode::Add, parts[0], bytes, op.flags & Flags::NUW);
            Scalar { ty: base.ty, parts }
        });
    }

    pub(super) fn lower_buffer_access(&mut self, inst: Value) -> Result<()> {
        let (opcode, access) = (self.source.opcode(inst), self.source.access(inst));
        let pointer = self.parts(self.source.operand(inst, 0));
        let data = self.source.operands(inst).nth(1);
        let ty = self.source.ty(data.unwrap_or(inst));
        self.require_indivisible(ty, access)?;
        if access.ordering.releases() && opcode != Opcode::Load {
            self.out.fence(Access { ordering: Ordering::Release, ..access });
        }
        match (opcode, data) {
            (Opcode::Store, Some(data)) => self.store_through(pointer, data, access),
            (_, Some(_)) => match self.atomic_of(inst) {
                atomic if ty.bits() >= 32 && !atomic.is_native(AddressSpace::GLOBAL, self.context) => {
                    let old = self.out.buffer_atomic_loop(atomic, pointer, access);
                    self.define_words(inst, old);
                }
                _ => self.update_through(pointer, inst, access)?,
            },
            (_, None) => self.load_through(pointer, inst, access),
        }
        if access.ordering.acquires() && opcode != Opcode::Store {
            self.out.fence(Access { ordering: Ordering::Acquire, ..access });
        }
        Ok(())
    }

    fn load_through(&mut self, pointer: Parts<'a>, inst: Value, access: Access) {
        let forms = [Intrinsic::RawBufferLoad, Intrinsic::StructBufferLoad];
        let parts = self.assemble(self.source.ty(inst), |this, leaf| {
            let words = this.out.read_pieces(leaf.ty.bytes(), MAX_VECTOR_BYTES, |b, offset, ty| {
                b.access_buffer(forms.map(|it| it.to_imm(0)), ty, &[], (pointer, leaf.offset as u32 + offset), access)
            });
            this.out.resting_from_words(leaf.ty, words)
        });
        self.define_resting(inst, parts);
    }

    fn store_through(&mut self, pointer: Parts<'a>, data: Value, access: Access) {
        let forms = [Intrinsic::RawBufferStore, Intrinsic::StructBufferStore].map(|it| it.to_imm(0));
        let parts = self.resting(data);
        for (leaf, parts) in self.layouts.split(self.source.ty(data), parts) {
            let words = self.out.stored_words(leaf.ty, parts);
            self.out.write_pieces(words, leaf.ty.bytes(), MAX_VECTOR_BYTES, |b, offset, piece| {
                b.access_buffer(forms, Type::VOID, &[piece], (pointer, leaf.offset as u32 + offset), access);
            });
        }
    }

    fn update_through(&mut self, pointer: Parts<'a>, inst: Value, access: Access) -> Result<()> {
        use Intrinsic::*;
        let operands = self.arena.alloc_slice_fill_iter(self.source.operands(inst).skip(1).rev());
        for operand in operands.iter_mut() {
            *operand = self.machine_operand(*operand)?;
        }
        let forms = match operands.len() {
            1 => {
                let variant = AtomicOp::ALL.iter().position(|&(op, _)| op == access.op).unwrap_or_default();
                [RawBufferAtomic, StructBufferAtomic].map(|it| it.to_imm(variant as u16))
            }
            _ => [RawBufferAtomicCmpswap, StructBufferAtomicCmpswap].map(|it| it.to_imm(0)),
        };
        let ((intrinsic, variant), ty) = (Intrinsic::from_imm(forms[0]), self.source.ty(inst));
        if !is_indivisible(intrinsic, variant, ty) {
            return Err(self.unsupported(format_args!("an atomic on {ty} through a buffer pointer")));
        }
        let old = self.out.access_buffer(forms, self.out.ty(operands[0]), operands, (pointer, 0), access);
        self.define_from_machine(inst, old);
        Ok(())
    }
}

impl<'a> Emitter<'a> {
    fn pointer_into(&mut self, ty: Type, descriptor: &[Value]) -> Scalar<'a> {
        let (zero, zeros) = (self.word(0), part_count(ty) - DESCRIPTOR_DWORDS);
        let part = |index: usize| index.checked_sub(zeros).map_or(zero, |index| descriptor[index]);
        Scalar { ty, parts: self.arena.alloc_slice_fill_with(part_count(ty), part) }
    }

    /// Out of bounds, the load and the exchange both give zero, which ends the loop.
    fn buffer_atomic_loop(&mut self, atomic: Atomic<'a>, pointer: Parts<'a>, access: Access) -> Parts<'a> {
        use Intrinsic::*;
        let loads = [RawBufferLoad, StructBufferLoad].map(|it| it.to_imm(0));
        let exchanges = [RawBufferAtomicCmpswap, StructBufferAtomicCmpswap].map(|it| it.to_imm(0));
        let (cell, shift) = (atomic.cell_type(), self.word(0));
        let guess = self.access_buffer(loads, cell, &[], (pointer, 0), Access::aligned(access.align));
        self.update_by_exchange(atomic, guess, shift, |b, expected, new| {
            b.access_buffer(exchanges, cell, &[new, expected], (pointer, 0), access)
        })
    }

    fn fence(&mut self, access: Access) {
        let access = Access { op: AtomicOp::Exchange, flags: access.flags & AccessFlags::ONE_ADDRESS_SPACE, ..access };
        self.append(Op::new(Opcode::Fence, Type::VOID).with_imm(access.to_imm()), &[]);
    }

    /// `forms` are the operation without and with an index. The place is a pointer and a distance from it.
    fn access_buffer(
        &mut self,
        forms: [u32; 2],
        ty: Type,
        data: &[Value],
        place: (&[Value], u32),
        access: Access,
    ) -> Value {
        let (position, descriptor) = place.0.split_at(place.0.len() - DESCRIPTOR_DWORDS);
        let policy = match access.flags.contains(AccessFlags::NONTEMPORAL) {
            _ if !access.is_plain() => VOLATILE,
            true if self.chip.generation >= Generation::Gfx12 => NONTEMPORAL_HINT,
            true => NONTEMPORAL,
            false => 0,
        };
        let mut operands = SmallVec::<[Value; 8]>::from_slice(data);
        operands.push(self.build(descriptor));
        operands.extend_from_slice(&position[1..]);
        operands.extend([self.add(position[0], place.1), self.word(0), self.word(policy)]);
        self.append(Op::new(Opcode::Intrinsic, ty).with_imm(forms[position.len() - 1]), &operands)
    }
}
