//! Turns the accesses of split objects into reads and writes of their slots' variables.

use comber_core::analysis::{Cfg, Groups};
use comber_core::{Block, Builder, Flags, Function, Opcode, Type, TypeTable, Value};
use smallvec::SmallVec;

use super::lanes::{as_lanes, gcd, granule, int_of_bytes, join, lane, lanes_of, reinterpret, repeat_byte};
use super::objects::PrivateMemory;
use super::slots::{self, Slot, members};
use crate::Context;
use crate::surgery::SsaBuilder;

type Lanes = SmallVec<[Value; 16]>;

/// A place in a split object.
#[derive(Clone, Copy)]
struct Site<'a> {
    slots: &'a [Slot],
    offset: u32,
}

impl<'a> Site<'a> {
    fn after(self, bytes: u32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    fn overlapped(self, bytes: u32) -> &'a [Slot] {
        let rest = &self.slots[self.slots.partition_point(|slot| slot.end <= self.offset)..];
        &rest[..rest.partition_point(|slot| slot.start < self.offset + bytes)]
    }

    /// The widest lane that neither straddles an edge nor joins two elements of `ty`.
    fn lane_bytes(self, ty: Type) -> u32 {
        let edges = |slot: &Slot| gcd(slot.start.abs_diff(self.offset), slot.end - slot.start);
        self.overlapped(ty.bytes()).iter().map(edges).fold(granule(ty).bytes(), gcd)
    }

    /// Where `bytes` bytes from here overlap a slot, counted from the object's start.
    fn overlap(self, slot: &Slot, bytes: u32) -> std::ops::Range<u32> {
        slot.start.max(self.offset)..slot.end.min(self.offset + bytes)
    }
}

struct Rewriter<'a> {
    memory: &'a PrivateMemory<'a>,
    slots: Groups<'a, Slot>,
    types: &'a TypeTable,
    ssa: SsaBuilder<'a>,
    block: Block,
}

/// Promotes every splittable object, and says whether there was one.
pub fn promote(function: &mut Function, memory: &PrivateMemory<'_>, cfg: &Cfg<'_>, context: &Context<'_>) -> bool {
    if !memory.objects.iter().any(|object| object.is_splittable()) {
        return false;
    }
    let mut ssa = SsaBuilder::new(context.arena);
    let slots = slots::cut(function, memory, &mut ssa, context);
    let mut rewriter = Rewriter { memory, slots, types: &context.globals.types, ssa, block: Block::ENTRY };
    for &access in &memory.accesses {
        rewriter.block = function.block_of(access);
        match function.opcode(access) {
            Opcode::Load | Opcode::Store => rewriter.rewrite_load_or_store(function, access),
            _ => rewriter.rewrite_transfer(function, access),
        }
    }
    rewriter.ssa.finish(function, cfg, context.arena);
    memory.remove_objects(function, |index| memory.objects[index].is_splittable());
    true
}

impl<'a> Rewriter<'a> {
    fn site(&self, pointer: Value) -> Option<Site<'a>> {
        let address = self.memory.address(pointer)?;
        let is_split = self.memory.objects[address.object as usize].is_splittable();
        is_split.then(|| Site { slots: self.slots.of(address.object as usize), offset: address.offset as u32 })
    }

    fn rewrite_load_or_store(&mut self, function: &mut Function, access: Value) {
        let pointer = function.operand(access, 0);
        let Some(site) = self.site(pointer) else { return };
        let is_inside = site.slots.last().is_some_and(|last| site.offset < last.end);
        if function.opcode(access) == Opcode::Load {
            let ty = function.ty(access);
            let value =
                if is_inside { self.read(&mut function.before(access), site, ty) } else { function.make_undef(ty) };
            return function.replace(access, value);
        }
        if is_inside {
            let value = function.operand(access, 1);
            self.write(&mut function.before(access), site, value);
        }
        function.remove(access);
    }

    /// Splits a copy or fill along the slots of its destination, or else of its source.
    fn rewrite_transfer(&mut self, function: &mut Function, transfer: Value) {
        let [destination, source] = function.args(transfer);
        let (to, from) = (self.site(destination), self.site(source));
        let Some(guide) = to.or(from) else { return };
        let (bytes, access) = (self.memory.access_bytes(function, transfer) as u32, function.access(transfer));
        let is_fill = function.opcode(transfer) == Opcode::MemSet;
        let builder = &mut function.before(transfer);
        // All is read before anything is written, as the two ranges may overlap.
        let mut pieces = SmallVec::<[(u32, Value); 16]>::new();
        for slot in guide.overlapped(bytes).iter().filter(|_| bytes != 0) {
            let overlap = guide.overlap(slot, bytes);
            let (at, size) = (overlap.start - guide.offset, overlap.end - overlap.start);
            let ty = if size == slot.end - slot.start { slot.ty } else { lanes_of(Type::I8, size) };
            let value = match from {
                Some(from) => self.read_for_copy(builder, from.after(at), ty),
                None if is_fill => repeat_byte(builder, source, ty),
                None => {
                    let address = builder.offset(source, at.into(), Flags::IN_BOUNDS | Flags::NSW | Flags::NUW);
                    builder.load(ty, address, access.at_offset(at.into()))
                }
            };
            pieces.push((at, value));
        }
        for (at, value) in pieces {
            if let Some(to) = to {
                self.write(builder, to.after(at), value);
            } else {
                let address = builder.offset(destination, at.into(), Flags::IN_BOUNDS | Flags::NSW | Flags::NUW);
                builder.store(address, value, access.at_offset(at.into()));
            }
        }
        function.remove(transfer);
    }

    /// A copy moves bytes, so poison in a narrow lane of its source must not fill a wide lane of `ty`.
    fn read_for_copy(&mut self, builder: &mut Builder<'_>, site: Site<'_>, ty: Type) -> Value {
        let slots = site.overlapped(ty.bytes()).iter();
        let narrowest = slots.map(|slot| granule(slot.ty).bytes()).fold(site.lane_bytes(ty), gcd);
        if narrowest == granule(ty).bytes() {
            return self.read(builder, site, ty);
        }
        let lanes = self.read(builder, site, lanes_of(int_of_bytes(narrowest), ty.bytes()));
        let frozen = builder.unary(Opcode::Freeze, lanes);
        reinterpret(builder, frozen, ty)
    }

    fn read(&mut self, builder: &mut Builder<'_>, site: Site<'_>, ty: Type) -> Value {
        if let [slot] = site.slots
            && slot.ty == ty
        {
            return self.ssa.read(builder.function, slot.variable, self.block);
        }
        if ty.is_aggregate() {
            let blank = builder.function.make_poison(ty);
            return members(self.types, ty).fold(blank, |whole, (index, member, offset)| {
                let value = self.read(builder, site.after(offset), member);
                builder.emit(Opcode::InsertValue, ty, &[whole, value], index)
            });
        }
        let slots = site.overlapped(ty.bytes());
        if let [slot] = slots
            && (slot.start, slot.end) == (site.offset, site.offset + ty.bytes())
        {
            let value = self.ssa.read(builder.function, slot.variable, self.block);
            return reinterpret(builder, value, ty);
        }
        let (lane_bytes, mut lanes) = (site.lane_bytes(ty), Lanes::new());
        for slot in slots {
            let value = self.ssa.read(builder.function, slot.variable, self.block);
            let view = as_lanes(builder, value, lane_bytes);
            let offsets = site.overlap(slot, ty.bytes()).step_by(lane_bytes as usize);
            lanes.extend(offsets.map(|at| lane(builder, view, (at - slot.start) / lane_bytes)));
        }
        join(builder, &mut lanes, ty)
    }

    fn write(&mut self, builder: &mut Builder<'_>, site: Site<'_>, value: Value) {
        let ty = builder.function.ty(value);
        if ty.is_aggregate() {
            for (index, member, offset) in members(self.types, ty) {
                let part = builder.emit(Opcode::ExtractValue, member, &[value], index);
                self.write(builder, site.after(offset), part);
            }
            return;
        }
        let slots = site.overlapped(ty.bytes());
        if let [slot] = slots
            && slot.end - slot.start == ty.bytes()
        {
            let value = reinterpret(builder, value, slot.ty);
            return self.ssa.write(slot.variable, self.block, value);
        }
        let lane_bytes = site.lane_bytes(ty);
        let view = as_lanes(builder, value, lane_bytes);
        for slot in slots {
            let overlap = site.overlap(slot, ty.bytes());
            let offsets = overlap.clone().step_by(lane_bytes as usize);
            let mut lanes: Lanes = offsets.map(|at| lane(builder, view, (at - site.offset) / lane_bytes)).collect();
            let updated = if overlap == (slot.start..slot.end) {
                join(builder, &mut lanes, slot.ty)
            } else {
                self.insert_lanes(builder, slot, overlap.start - slot.start, &lanes)
            };
            self.ssa.write(slot.variable, self.block, updated);
        }
    }

    /// A slot's value with `lanes` in place of those from byte `offset` on.
    fn insert_lanes(&mut self, builder: &mut Builder<'_>, slot: &Slot, offset: u32, lanes: &[Value]) -> Value {
        let lane_bytes = builder.function.ty(lanes[0]).bytes();
        let old = self.ssa.read(builder.function, slot.variable, self.block);
        let mut view = as_lanes(builder, old, lane_bytes);
        for (index, &value) in (offset / lane_bytes..).zip(lanes) {
            let element = reinterpret(builder, value, builder.function.ty(view).element());
            view = builder.insert_element(view, element, index);
        }
        reinterpret(builder, view, slot.ty)
    }
}
