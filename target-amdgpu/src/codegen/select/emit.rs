//! Emits instructions, first moving into registers whatever operands their encodings cannot hold.

use smallvec::SmallVec;

use super::Selector;
use super::value::{Part, Val};
use crate::codegen::mir::{Constraints, Effect, FIRST_SOURCE, Inst, InstId, Kind, Reg, SLOTS, TIED_SOURCE};
use crate::isa::{Encoding, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::{Features, WaveSize};

pub type Regs = SmallVec<[Reg; 4]>;

/// Results in this block that are worth using again: vector copies of scalars and constants, and moved bases.
#[derive(Default)]
pub struct Recent {
    entries: SmallVec<[(Val, i64, Val, usize); Self::CAPACITY]>,
}

impl Recent {
    const CAPACITY: usize = 8;
    /// After this many instructions without a use, a result is not worth its register.
    const LIFETIME: usize = 48;
    const COPY: i64 = 0;

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn find(&mut self, source: Val, offset: i64, now: usize) -> Option<Val> {
        let entry =
            self.entries.iter_mut().find(|it| (it.0, it.1) == (source, offset) && now - it.3 <= Self::LIFETIME)?;
        entry.3 = now;
        Some(entry.2)
    }

    pub fn add(&mut self, source: Val, offset: i64, result: Val, now: usize) {
        let is_full = self.entries.len() == Self::CAPACITY;
        match self.entries.iter_mut().filter(|_| is_full).min_by_key(|entry| entry.3) {
            Some(stalest) => *stalest = (source, offset, result, now),
            None => self.entries.push((source, offset, result, now)),
        }
    }
}

/// An arithmetic instruction being put together.
struct Draft {
    machine: MachineInst,
    regs: [[Reg; 2]; SLOTS],
    widths: [u8; SLOTS],
    /// How many more scalar registers and literals a vector instruction may read.
    bus_room: usize,
}

impl Draft {
    #[inline]
    fn new(op: Op, bus_room: usize) -> Self {
        Self {
            machine: MachineInst::new(op, &[], &[]),
            regs: [[Reg::UNDEFINED; 2]; SLOTS],
            widths: [0; SLOTS],
            bus_room,
        }
    }

    #[inline]
    fn set(&mut self, slot: usize, regs: [Reg; 2], width: usize) {
        (self.regs[slot], self.widths[slot]) = (regs, width as u8);
    }

    fn claim_bus(&mut self) -> bool {
        self.bus_room.checked_sub(1).map(|room| self.bus_room = room).is_some()
    }

    /// Whether it writes a lane mask and reads a scalar register as a number.
    fn makes_mask_from_scalar(&self) -> bool {
        let info = self.machine.op.info();
        let is_scalar = |slot: usize| self.widths[slot] > 0 && !self.regs[slot][0].is_vector();
        info.dst.contains(&OperandType::LaneMask)
            && (0..3).any(|index| info.src[index] != OperandType::LaneMask && is_scalar(FIRST_SOURCE + index))
    }

    /// Encodes a constant in the instruction itself, if there is a way.
    #[inline]
    fn try_constant(&mut self, index: usize, bits: u64, ty: OperandType) -> bool {
        if let Some(inline) = Operand::inline_constant(bits, ty) {
            self.machine.src[index] = inline;
            return true;
        }
        let literal = match ty {
            OperandType::F64 => (bits as u32 == 0).then_some((bits >> 32) as u32),
            // Below 2^31 it is all one whether the instruction extends a literal with zeros or with its sign.
            OperandType::B64 => i32::try_from(bits).ok().map(|bits| bits as u32),
            _ if ty.is_16_bit() => Some(bits as u16 as u32),
            _ => Some(bits as u32),
        };
        let Some(literal) = literal else { return false };
        // One literal read in two widths is two values on the constant bus.
        let is_wide = |ty: OperandType| matches!(ty, OperandType::F64 | OperandType::B64);
        let types = self.machine.op.info().src;
        let is_on_bus =
            (0..index).any(|at| self.machine.src[at] == Operand::LITERAL && is_wide(types[at]) == is_wide(ty));
        let fits = (!self.machine.has_literal() || self.machine.literal == literal) && (is_on_bus || self.claim_bus());
        if fits {
            (self.machine.src[index], self.machine.literal) = (Operand::LITERAL, literal);
        }
        fits
    }
}

impl Selector<'_, '_> {
    #[inline]
    pub(super) fn push(&mut self, id: InstId) {
        if self.mir[id].machine.op.info().flags.contains(OpFlags::READS_SCC) {
            self.glue_back_to(|inst| inst.machine.op.info().flags.contains(OpFlags::WRITES_SCC));
        }
        self.mir.blocks[self.position].insts.push(id);
    }

    /// Glues the latest instruction that passes the test, and all since, to the one that comes next.
    pub(super) fn glue_back_to(&mut self, is_first: impl Fn(&Inst) -> bool) {
        for id in self.mir.blocks[self.position].insts.iter().rev() {
            let inst = &mut self.mir.insts[id.0 as usize];
            inst.constraints |= Constraints::GLUED;
            if is_first(inst) {
                break;
            }
        }
    }

    #[inline]
    pub(super) fn emit(&mut self, machine: MachineInst, slots: &[&[Reg]]) -> &mut Inst {
        let id = self.mir.create(machine, slots);
        self.push(id);
        &mut self.mir[id]
    }

    /// An instruction with no virtual operand that keeps its place among memory accesses.
    pub(super) fn emit_barrier(&mut self, op: Op, imm: i32) {
        self.emit(MachineInst::new(op, &[], &[]).with_imm(imm), &[]).effect = Effect::Barrier;
    }

    pub(super) fn last(&mut self) -> &mut Inst {
        self.mir.insts.last_mut().expect("an instruction was just made")
    }

    pub(super) fn now(&self) -> usize {
        self.mir.insts.len()
    }

    /// A vector instruction's two results.
    pub(super) fn vector_with_carry(&mut self, op: Op, sources: &[Val]) -> [Val; 2] {
        let result = self.vector(op, sources);
        let carry = self.last().slot(1);
        let carry = &self.mir.regs[carry];
        [result, carry.first().map_or(Val::UNDEFINED, |&first| Val::registers(first, carry.len()))]
    }

    /// A vector instruction's first result. A source after those of its table row is the old value of that.
    pub(super) fn vector(&mut self, op: Op, sources: &[Val]) -> Val {
        use OperandType::{B16, B32, F16, F32, PackedB16, PackedF16};
        let info = op.info();
        let reads_mask = info.src[2] == OperandType::LaneMask || info.flags.contains(OpFlags::READS_VCC);
        let mut draft = Draft::new(op, op.constant_bus_limit(&self.target) - usize::from(reads_mask));
        for (index, (source, &ty)) in sources.iter().zip(&info.src).enumerate() {
            match (ty, source.parts[0]) {
                (B16 | B32 | F16 | F32 | PackedB16 | PackedF16, Part::Reg(reg)) if reg.is_vector() => {
                    draft.set(FIRST_SOURCE + index, [reg; 2], 1);
                }
                (OperandType::None, old) => {
                    draft.set(TIED_SOURCE, [self.fresh_or_held(old); 2], 1);
                    break;
                }
                _ => self.place_vector_source(&mut draft, index, source, ty),
            }
            if source.neg | source.abs {
                draft.machine.modifiers.neg |= u8::from(source.neg) << index;
                draft.machine.modifiers.abs |= u8::from(source.abs) << index;
            }
        }
        if info.format.is_short_vector() && !info.flags.contains(OpFlags::NO_VOP3) {
            draft.machine.encoding = Encoding::Vop3;
        }
        let is_scalar = |ty: OperandType| ty == OperandType::LaneMask || info.flags.contains(OpFlags::SCALAR_DST);
        let result = self.add_result(&mut draft, 0, info.dst[0], is_scalar(info.dst[0]));
        if info.dst[1] != OperandType::None {
            self.add_result(&mut draft, 1, info.dst[1], is_scalar(info.dst[1]));
        }
        let id = self.create(&draft);
        if draft.widths[TIED_SOURCE] > 0 {
            self.mir[id].constraints |= Constraints::TIED;
        }
        // RDNA runs 64 lanes in two passes, and the second would read what the first wrote.
        if self.target.wave == WaveSize::Wave64 && self.target.has(Features::WAVE32) && draft.makes_mask_from_scalar() {
            self.mir[id].constraints |= Constraints::EARLY_CLOBBER;
        }
        // No vector instruction reads SCC, so there is nothing to glue.
        self.mir.blocks[self.position].insts.push(id);
        result
    }

    // Out of line, so that the loop over sources that are in their registers already stays small.
    #[inline(never)]
    fn place_vector_source(&mut self, draft: &mut Draft, index: usize, source: &Val, ty: OperandType) {
        let width = ty.dwords(self.target.wave) as usize;
        if ty == OperandType::LaneMask {
            return self.place_in_scalars(draft, index, source, width);
        }
        let parts = &source.parts[..width];
        if !parts.iter().any(|part| part.is_vector()) {
            let constant = if width == 1 { source.constant().map(u64::from) } else { source.constant_64() };
            if constant.is_some_and(|bits| draft.try_constant(index, bits, ty)) {
                return;
            }
            let is_read_already = |slot: usize| {
                usize::from(draft.widths[slot]) == width
                    && draft.regs[slot].iter().zip(parts).all(|(&reg, &part)| part == Part::Reg(reg))
            };
            if (FIRST_SOURCE..FIRST_SOURCE + index).any(is_read_already) || draft.claim_bus() {
                return self.place_in_scalars(draft, index, source, width);
            }
        }
        let low = self.in_vector(parts[0]);
        draft.set(FIRST_SOURCE + index, [low, if width > 1 { self.in_vector(parts[1]) } else { low }], width);
    }

    #[inline]
    fn place_in_scalars(&mut self, draft: &mut Draft, index: usize, source: &Val, width: usize) {
        if let Part::Fixed(register) = source.parts[0] {
            draft.machine.src[index] = register;
        } else {
            let low = self.in_scalar(source.parts[0]);
            draft.set(
                FIRST_SOURCE + index,
                [low, if width > 1 { self.in_scalar(source.parts[1]) } else { low }],
                width,
            );
        }
    }

    #[inline(always)]
    fn add_result(&mut self, draft: &mut Draft, slot: usize, ty: OperandType, is_scalar: bool) -> Val {
        let width = ty.dwords(self.target.wave) as usize;
        if width == 0 {
            return Val::UNDEFINED;
        }
        let first = if is_scalar { self.mir.new_scalars(width) } else { self.mir.new_vectors(width) };
        draft.set(slot, [first, first.offset(1)], width);
        Val::registers(first, width)
    }

    #[inline(always)]
    fn create(&mut self, draft: &Draft) -> InstId {
        self.mir.create_narrow(draft.machine, &draft.regs, &draft.widths)
    }

    pub(super) fn scalar(&mut self, op: Op, sources: &[Val]) -> Val {
        let (id, result) = self.scalar_unplaced(op, sources, None);
        self.push(id);
        result
    }

    /// A scalar instruction that writes a given place: a register that is written more than once, or a physical one.
    pub(super) fn scalar_into(&mut self, destination: Val, op: Op, sources: &[Val]) {
        let (id, _) = self.scalar_unplaced(op, sources, Some(destination));
        self.mir[id].constraints.set(Constraints::PINNED, matches!(destination.parts[0], Part::Reg(_)));
        self.push(id);
    }

    /// A scalar instruction that is in no block yet, though the moves that it needs are.
    pub(super) fn scalar_unplaced(&mut self, op: Op, sources: &[Val], destination: Option<Val>) -> (InstId, Val) {
        let mut draft = Draft::new(op, 1);
        for (index, (source, &ty)) in sources.iter().zip(&op.info().src).enumerate() {
            let width = ty.dwords(self.target.wave) as usize;
            let constant = if width == 1 { source.constant().map(u64::from) } else { source.constant_64() };
            if !constant.is_some_and(|bits| draft.try_constant(index, bits, ty)) {
                self.place_in_scalars(&mut draft, index, source, width);
            }
        }
        let result = destination.unwrap_or_else(|| self.add_result(&mut draft, 0, op.info().dst[0], true));
        match result.parts {
            [Part::Fixed(register), _] => draft.machine.dst[0] = register,
            [Part::Reg(low), Part::Reg(high)] if op.info().dst[0] == OperandType::B64 => draft.set(0, [low, high], 2),
            [Part::Reg(only), _] => draft.set(0, [only; 2], 1),
            _ => {}
        }
        (self.create(&draft), result)
    }

    #[inline]
    pub(super) fn in_scalar(&mut self, part: Part) -> Reg {
        match part {
            Part::Reg(reg) if !reg.is_vector() => reg,
            _ => self.copy_to_scalar(part),
        }
    }

    #[inline(never)]
    fn copy_to_scalar(&mut self, part: Part) -> Reg {
        register_of(match part {
            Part::Reg(_) => self.vector(Op::v_readfirstlane_b32, &[part.into()]),
            _ => self.scalar(Op::s_mov_b32, &[part.into()]),
        })
    }

    #[inline]
    pub(super) fn in_vector(&mut self, part: Part) -> Reg {
        match part {
            Part::Reg(reg) if reg.is_vector() => reg,
            _ => self.copy_to_vector(part),
        }
    }

    #[inline(never)]
    fn copy_to_vector(&mut self, part: Part) -> Reg {
        if part == Part::Undefined {
            return self.fresh_or_held(part);
        }
        register_of(self.recent.find(part.into(), Recent::COPY, self.now()).unwrap_or_else(|| {
            let copy = self.vector(Op::v_mov_b32, &[part.into()]);
            self.recent.add(part.into(), Recent::COPY, copy, self.now());
            copy
        }))
    }

    /// The vector register that a part is in, or else a copy that nothing else shares.
    pub(super) fn fresh_or_held(&mut self, part: Part) -> Reg {
        match part {
            Part::Reg(reg) if reg.is_vector() => reg,
            Part::Undefined => {
                let reg = self.mir.new_vectors(1);
                self.leave_undefined(&[reg]);
                reg
            }
            _ => register_of(self.vector(Op::v_mov_b32, &[part.into()])),
        }
    }

    pub(super) fn leave_undefined(&mut self, regs: &[Reg]) {
        self.emit(MachineInst::new(Op::s_nop, &[], &[]), &[regs]).kind = Kind::Undefined;
    }

    pub(super) fn in_vectors(&mut self, parts: &[Part]) -> Regs {
        parts.iter().map(|&part| self.in_vector(part)).collect()
    }

    pub(super) fn in_scalars(&mut self, parts: &[Part]) -> Regs {
        parts.iter().map(|&part| self.in_scalar(part)).collect()
    }

    pub(super) fn new_vectors(&mut self, count: usize) -> Regs {
        let first = self.mir.new_vectors(count);
        (0..count).map(|index| first.offset(index)).collect()
    }

    pub(super) fn new_scalars(&mut self, count: usize) -> Regs {
        let first = self.mir.new_scalars(count);
        (0..count).map(|index| first.offset(index)).collect()
    }

    pub(super) fn define_as(&mut self, value: comber_core::Value, regs: &[Reg]) {
        self.values[value.index()] = self.mir.arena.alloc_slice_fill_iter(regs.iter().map(|&reg| Part::Reg(reg)));
    }
}

fn register_of(result: Val) -> Reg {
    match result.parts[0] {
        Part::Reg(reg) => reg,
        _ => unreachable!("an instruction's result is a register"),
    }
}
