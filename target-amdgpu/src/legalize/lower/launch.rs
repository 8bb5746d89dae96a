//! Kernel arguments, hidden arguments and the dispatch packet.
//!
//! None of these changes during a launch, so the dwords that a function reads at constant offsets are gathered first
//! and loaded on entry, neighbours together. Each argument and each such load is then cut out of those dwords.

use bumpalo::collections::Vec as BumpVec;
use comber_core::{
    Access, AccessFlags, AddressSpace, Intrinsic, Opcode, ParamFlags, Result, Signature, Type, Value, scan,
};

use super::memory::piece_type;
use super::{Lowering, Parts};

const DISPATCH_PACKET_BYTES: u32 = 64;
const HIDDEN_ARGUMENT_BYTES: u32 = 256;
/// The dwords that one scalar load can fetch.
const LOAD_SIZES: [u32; 4] = [16, 8, 4, 2];
/// How many constant offsets are looked through for a segment's base.
const OFFSET_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Segment {
    /// A kernel's own arguments and its hidden ones; for any other function, only the hidden ones.
    Arguments,
    DispatchPacket,
}

#[derive(Default)]
pub struct LaunchData<'a> {
    /// The dwords that are read, in order, and their values.
    wanted: &'a [(Segment, u32)],
    values: Parts<'a>,
}

impl<'a> Lowering<'a> {
    pub(super) fn load_launch_data(&mut self) {
        let mut wanted = BumpVec::new_in(self.arena);
        let mut want = |segment, offset: u32, bytes: u32| {
            wanted.extend((offset / 4..(offset + bytes).div_ceil(4)).map(|index| (segment, index)));
        };
        for param in self.source.params().filter(|&param| self.context.is_kernel && self.demand.is_used(param)) {
            if !self.is_by_reference(param) {
                for leaf in self.layouts.leaves(self.source.ty(param)) {
                    want(
                        Segment::Arguments,
                        self.context.kernarg.offsets[param.index()] + leaf.offset as u32,
                        leaf.ty.bytes(),
                    );
                }
            }
        }
        for load in scan::find(self.source, &[Opcode::Load], self.arena).values() {
            if let Some((segment, offset, bytes)) = self.launch_range(load) {
                want(segment, offset, bytes);
            }
        }
        wanted.sort_unstable();
        wanted.dedup();
        let mut values = BumpVec::with_capacity_in(wanted.len(), self.arena);
        while values.len() < wanted.len() {
            self.load_run(&wanted[values.len()..], &mut values);
        }
        self.launch = LaunchData { wanted: wanted.into_bump_slice(), values: values.into_bump_slice() };
    }

    /// Loads the first of `wanted` and as many more as fill three quarters of one load. A load of several dwords starts
    /// at an even one, so that 64-bit values land in aligned register pairs.
    fn load_run(&mut self, wanted: &[(Segment, u32)], values: &mut BumpVec<'a, Value>) {
        let (segment, first) = wanted[0];
        let covered = |end: u32| &wanted[..wanted.partition_point(|&word| word < (segment, end))];
        let (even, limit) = (first & !1, self.segment_bytes(segment).div_ceil(4));
        let is_worthwhile = |&size: &u32| even + size <= limit && 4 * covered(even + size).len() as u32 >= 3 * size;
        let (start, size) = LOAD_SIZES.into_iter().find(is_worthwhile).map_or((first, 1), |size| (even, size));
        let base = self.segment_base(segment);
        let address = self.out.within(base, (4 * start).into());
        let align = if segment == Segment::Arguments && self.context.is_kernel { 16 } else { 4 };
        let access = Access { flags: AccessFlags::INVARIANT, ..Access::aligned(align) }.at_offset((4 * start).into());
        let run = self.out.load(piece_type(4 * size), address, access);
        values.extend(covered(start + size).iter().map(|&(_, index)| self.out.extract(run, index - start)));
    }

    fn segment_bytes(&self, segment: Segment) -> u32 {
        match segment {
            Segment::Arguments if self.context.is_kernel => self.context.kernarg.size,
            Segment::Arguments => HIDDEN_ARGUMENT_BYTES,
            Segment::DispatchPacket => DISPATCH_PACKET_BYTES,
        }
    }

    fn segment_base(&mut self, segment: Segment) -> Value {
        let intrinsic = match segment {
            Segment::Arguments if self.context.is_kernel => Intrinsic::KernargSegmentPtr,
            Segment::Arguments => Intrinsic::ImplicitArgPtr,
            Segment::DispatchPacket => Intrinsic::DispatchPtr,
        };
        self.out.intrinsic(intrinsic, Type::pointer(AddressSpace::CONSTANT), &[])
    }

    pub(super) fn hidden_arguments(&mut self) -> Value {
        let base = self.segment_base(Segment::Arguments);
        self.out.within(base, self.context.kernarg.implicit_offset.into())
    }

    fn is_by_reference(&self, param: Value) -> bool {
        self.context.globals.signature_of(self.source).params[param.index()].flags.contains(ParamFlags::BY_REF)
    }

    /// The segment, offset and size of what a load reads, if that is a fixed part of a segment.
    fn launch_range(&self, load: Value) -> Option<(Segment, u32, u32)> {
        let (source, ty) = (self.source, self.source.ty(load));
        let (mut base, mut offset) = (source.operand(load, 0), 0i64);
        if source.ty(base).address_space() != AddressSpace::CONSTANT
            || !(self.demand.is_used(load) && source.access(load).is_plain())
            || ty.is_aggregate()
        {
            return None;
        }
        for _ in 0..OFFSET_DEPTH {
            let Some([inner, index]) = source.matches(base, Opcode::Gep) else { break };
            offset = offset.checked_add(source.signed_constant(index)?.checked_mul(source.imm(base).into())?)?;
            base = inner;
        }
        let is_kernel = self.context.is_kernel;
        let (segment, start) = match source.intrinsic(base) {
            Some(Intrinsic::DispatchPtr) => (Segment::DispatchPacket, 0),
            Some(Intrinsic::ImplicitArgPtr) => (Segment::Arguments, self.context.kernarg.implicit_offset),
            Some(Intrinsic::KernargSegmentPtr) if is_kernel => (Segment::Arguments, 0),
            None if is_kernel && source.opcode(base) == Opcode::Param && self.is_by_reference(base) => {
                (Segment::Arguments, self.context.kernarg.offsets[base.index()])
            }
            _ => return None,
        };
        let offset = u32::try_from(offset.checked_add(start.into())?).ok()?;
        let bytes = if self.demand.wants_low_half_only(source, load) { 4 } else { ty.bytes() };
        (offset.checked_add(bytes)? <= self.segment_bytes(segment)).then_some((segment, offset, bytes))
    }

    fn launch_words(&mut self, segment: Segment, offset: u32, bytes: u32) -> Parts<'a> {
        let first = self.launch.wanted.partition_point(|&word| word < (segment, offset / 4));
        self.out.bit_range(&self.launch.values[first..], 8 * (offset % 4), 8 * bytes)
    }

    /// False if the load is not of launch data.
    pub(super) fn take_from_launch_data(&mut self, load: Value) -> bool {
        let Some((segment, offset, bytes)) = self.launch_range(load) else { return false };
        let words = self.launch_words(segment, offset, bytes);
        self.define_some_words(load, 0, words);
        true
    }

    pub(super) fn receive_kernel_arguments(&mut self, signature: &Signature) -> Result<()> {
        if signature.is_variadic {
            return Err(self.unsupported("a variadic kernel"));
        }
        for (param, &offset) in self.source.params().zip(&self.context.kernarg.offsets) {
            let ty = self.source.ty(param);
            if !self.demand.is_used(param) {
                continue;
            }
            if self.is_by_reference(param) {
                let base = self.segment_base(Segment::Arguments);
                let address = self.out.within(base, offset.into());
                let pointer = self.out.cast_address_space(address, ty.address_space(), false);
                self.define_one(param, pointer);
                continue;
            }
            let parts = self.assemble(ty, |this, leaf| {
                let words = this.launch_words(Segment::Arguments, offset + leaf.offset as u32, leaf.ty.bytes());
                this.out.resting_from_words(leaf.ty, words)
            });
            self.define_resting(param, parts);
        }
        Ok(())
    }
}
