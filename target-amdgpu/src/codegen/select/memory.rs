//! Loads and stores, split into the widest pieces that their memory and alignment allow.

use comber_core::{Access, AccessFlags, AddressSpace, Opcode, Result, Type, Value};

use super::Selector;
use super::address::Address;
use super::emit::Regs;
use super::patterns::{self, Path};
use super::value::{Part, Val};
use crate::codegen::ROOMY_SGPRS;
use crate::codegen::mir::{Constraints, Effect, Memory, Reg};
use crate::codegen::uniformity::Class;
use crate::isa::{MachineInst, Op, Operand};
use crate::target::Features;

/// Scalar loads hold unsigned offsets below this.
pub const SCALAR_OFFSET_LIMIT: i64 = 1 << 20;

pub fn memory_of(space: AddressSpace) -> Memory {
    match space {
        AddressSpace::FLAT => Memory::all(),
        AddressSpace::LOCAL => Memory::LDS,
        AddressSpace::PRIVATE => Memory::PRIVATE,
        AddressSpace::CONSTANT => Memory::empty(),
        _ => Memory::GLOBAL,
    }
}

impl Selector<'_, '_> {
    pub(super) fn load(&mut self, inst: Value) -> Result<()> {
        let ([pointer], access) = (self.function.args(inst), self.aligned_access(inst, self.function.ty(inst)));
        let (ty, space) = (self.function.ty(inst), self.function.ty(pointer).address_space());
        if self.uniformity.class(inst) == Class::Scalar {
            self.has_writable_scalar_load |=
                space == AddressSpace::GLOBAL && !access.flags.contains(AccessFlags::INVARIANT);
            let (base, offset) = self.split_offset(pointer, |_, _| true);
            // The hardware drops the two low bits of each term before it adds them.
            let is_in_dwords = |[_, index]: [Value; 2]| self.known.get(index).trailing_zeros() >= 2;
            let terms =
                self.base_and_index(base).filter(|_| self.look_into(base, Opcode::Gep).is_some_and(is_in_dwords));
            let (base, index) = terms.map_or((self.val(base), None), |(base, index)| (base, Some(index)));
            let kept = if offset % 4 == 0 && (0..SCALAR_OFFSET_LIMIT / 2).contains(&offset) { offset } else { 0 };
            let base = if kept == offset { base } else { self.displaced(base, offset, true) };
            let base = self.in_scalars(&base.parts);
            self.load_scalars(inst, &base, index, kept as u32);
            return Ok(());
        }
        let is_unwritten = access.flags.intersects(AccessFlags::INVARIANT);
        let effect = Effect::Load(if is_unwritten { Memory::empty() } else { memory_of(space) });
        let (address, results) = (self.address(pointer), self.new_vectors(ty.dwords() as usize));
        let is_signed = self.is_extending_load(inst, true);
        self.order_before(inst, space);
        let mut done = 0;
        while done < ty.bytes() {
            let bytes = self.widest_piece(address.path, access.at_offset(done.into()), ty.bytes() - done);
            let piece = &results[done as usize / 4..(done + bytes).div_ceil(4) as usize];
            match self.lds_halves(address.plus(done), access.at_offset(done.into()), bytes) {
                Some(halves) => self.access_lds_halves([Op::ds_read2_b32, Op::ds_read2_b64], halves, bytes, piece, &[]),
                None => {
                    _ = self.access(
                        patterns::load(address.path, bytes, is_signed),
                        address.plus(done),
                        piece,
                        [&[], &[]],
                    )
                }
            }
            self.set_policy(inst, address.path, effect);
            done += bytes;
        }
        self.order_after(inst, space, true);
        self.define_as(inst, &results);
        Ok(())
    }

    /// Whether a narrow value is a load that fills its register in that way. Loads extend with zeros, unless
    /// their one user is a sign extension that follows at once.
    pub(super) fn is_extending_load(&self, value: Value, is_signed: bool) -> bool {
        let is_sign_extended = self.use_counts[value.index()] == 1
            && self.function.next(value).is_some_and(|next| self.function.matches(next, Opcode::SExt) == Some([value]));
        self.function.opcode(value) == Opcode::Load
            && self.function.ty(value).bits() < 32
            && is_sign_extended == is_signed
    }

    /// Defines `inst` by scalar loads through a pointer or a buffer resource.
    pub(super) fn load_scalars(&mut self, inst: Value, base: &[Reg], index: Option<Val>, offset: u32) {
        let results = self.new_scalars(self.function.ty(inst).dwords() as usize);
        let index: Regs = index.map(|index| self.in_scalars(&index.parts[..1])).unwrap_or_default();
        // In a small file, the registers of the calling convention may leave no run of sixteen.
        let widest = if self.context.max_sgprs < ROOMY_SGPRS { 3 } else { 4 };
        let mut done = 0;
        while done < results.len() {
            let log2_dwords = (results.len() - done).ilog2().min(widest);
            let op = patterns::scalar_load(log2_dwords, base.len() > 2);
            let machine =
                MachineInst::new(op, &[], &[Operand::NONE, Operand::NONE]).with_imm((offset + 4 * done as u32) as i32);
            let load = self.emit(machine, &[&results[done..][..1 << log2_dwords], &[], base, &index]);
            // A load that is replayed after a page fault reads its address again.
            (load.effect, load.constraints) = (Effect::Load(Memory::GLOBAL), Constraints::EARLY_CLOBBER);
            done += 1 << log2_dwords;
        }
        self.define_as(inst, &results);
    }

    pub(super) fn store(&mut self, inst: Value) -> Result<()> {
        let [pointer, value] = self.function.args(inst);
        let (ty, space) = (self.function.ty(value), self.function.ty(pointer).address_space());
        let (address, access) = (self.address(pointer), self.aligned_access(inst, ty));
        let high_half = (ty.bits() < 32)
            .then(|| self.half_register(value))
            .filter(|&(whole, is_high)| is_high && whole.is_vector());
        let parts = high_half.map_or(self.parts(value), |(whole, _)| self.keep(&whole.parts[..1]));
        // Memory may as well keep what it holds where the value is undefined.
        let unwritten = parts.iter().rev().take_while(|&&part| part == Part::Undefined && access.is_plain()).count();
        let total = ty.bytes().min(4 * (parts.len() - unwritten) as u32);
        self.order_before(inst, space);
        let mut done = 0;
        while done < total {
            let bytes = self.widest_piece(address.path, access.at_offset(done.into()), total - done);
            let data = self.in_vectors(&parts[done as usize / 4..(done + bytes).div_ceil(4) as usize]);
            let op = patterns::store(address.path, bytes, high_half.is_some());
            match self.lds_halves(address.plus(done), access.at_offset(done.into()), bytes) {
                Some(halves) => {
                    self.access_lds_halves([Op::ds_write2_b32, Op::ds_write2_b64], halves, bytes, &[], &data)
                }
                None => _ = self.access(op, address.plus(done), &[], [&data, &[]]),
            }
            self.set_policy(inst, address.path, Effect::Store(memory_of(space)));
            done += bytes;
        }
        self.order_after(inst, space, false);
        Ok(())
    }

    /// The access of a load or a store. Now that LDS is laid out, an address may be better aligned than the IR says.
    #[inline]
    fn aligned_access(&self, inst: Value, ty: Type) -> Access {
        const WIDEST_LDS_ACCESS: u32 = 16;
        let (pointer, access) = (self.function.operand(inst, 0), self.function.access(inst));
        let is_lds = self.function.ty(pointer).address_space() == AddressSpace::LOCAL;
        if !is_lds || access.align >= ty.bytes().min(WIDEST_LDS_ACCESS) {
            return access;
        }
        let known = 1 << self.known.get(pointer).trailing_zeros().min(WIDEST_LDS_ACCESS.ilog2());
        Access { align: access.align.max(known), ..access }
    }

    fn widest_piece(&self, path: Path, access: Access, remaining: u32) -> u32 {
        let most = match path {
            Path::Global | Path::Scratch => 16,
            // Swizzled scratch interleaves the lanes' dwords.
            Path::Buffer => 4,
            // These chips mishandle a wide flat access to LDS that is not aligned to its size.
            Path::Flat if self.target.has(Features::MISALIGNED_LDS_BUG) => access.align.clamp(4, 16),
            Path::Flat => 16,
            Path::Lds if access.align >= 16 => 16,
            Path::Lds if access.align == 8 && remaining >= 16 => 16,
            Path::Lds => 8,
        };
        remaining.min(most)
    }

    /// For an LDS piece that is not aligned to its size, the address of the two-offset instruction that takes it.
    fn lds_halves(&mut self, address: Address, access: Access, bytes: u32) -> Option<Address> {
        if address.path != Path::Lds || bytes <= access.align.max(4) {
            return None;
        }
        let unit = i64::from(bytes / 2);
        let fits = address.offset % unit == 0 && (0..u8::MAX.into()).contains(&(address.offset / unit));
        Some(if fits {
            address
        } else {
            self.fit_offset(address, 0..if address.offset % unit == 0 { 128 * unit } else { 1 })
        })
    }

    fn access_lds_halves(&mut self, ops: [Op; 2], address: Address, bytes: u32, results: &[Reg], data: &[Reg]) {
        let (first, second) = data.split_at(data.len() / 2);
        let machine = &mut self.access(ops[bytes as usize / 16], address, results, [first, second]).machine;
        let index = machine.imm / (bytes as i32 / 2);
        machine.imm = index | (index + 1) << 8;
    }
}
