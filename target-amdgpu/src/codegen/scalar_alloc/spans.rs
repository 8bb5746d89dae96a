//! When each scalar register is live, and when code that names a physical register needs it left alone.
//!
//! Instruction `n` reads at time `2n` and writes at time `2n + 1`.

use super::sites::Sites;
use crate::codegen::mir::{Constraints, Inst, Kind, Mir, Reg};
use crate::isa::{Format, OpFlags, Operand, OperandType};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Life {
    pub span: Span,
    pub defs: u32,
    /// The accesses, each weighted by its loop depth: what spilling would cost.
    pub weight: u32,
    /// The block of the last access.
    last_block: u32,
    /// No branch or block boundary lies within the span.
    pub is_local: bool,
    pub crosses_call: bool,
    /// It is a mask from a vector instruction, whose short encoding needs VCC.
    pub wants_vcc: bool,
    /// The other side of a copy.
    pub like: Option<Hint>,
}

#[derive(Clone, Copy, Debug)]
pub enum Hint {
    Physical(u8),
    Virtual(Reg),
}

const UNBORN: Life = Life {
    span: Span { start: u32::MAX, end: 0 },
    defs: 0,
    weight: 0,
    last_block: 0,
    is_local: true,
    crosses_call: false,
    wants_vcc: false,
    like: None,
};

/// Registers that instructions name themselves, and when, in the order of time.
#[derive(Default)]
struct Reservations {
    spans: Vec<Span>,
    registers: u128,
}

impl Reservations {
    /// All the registers, if any of the spans overlaps this one.
    fn during(&self, span: Span) -> u128 {
        let next = self.spans.get(self.spans.partition_point(|reserved| reserved.end < span.start));
        if next.is_some_and(|&reserved| reserved.overlaps(span)) { self.registers } else { 0 }
    }

    fn open(&mut self, register: Operand, time: u32) {
        self.registers |= 1 << register.0;
        if self.spans.last().is_none_or(|last| last.end != u32::MAX) {
            self.spans.push(Span { start: time, end: u32::MAX });
        }
    }

    fn close(&mut self, time: u32) {
        if let Some(open) = self.spans.last_mut().filter(|last| last.end == u32::MAX) {
            open.end = time;
        }
    }
}

pub struct Spans {
    pub lives: Vec<Life>,
    /// The registers in the order of their first definitions.
    pub order: Vec<Reg>,
    pub block_starts: Vec<u32>,
    /// When each register that holds something on entry is last read, plus one.
    pub input_ends: [u32; 128],
    /// From the first write of an argument register to its call.
    arguments: Reservations,
    /// From a write of VCC to the instruction that reads it.
    vcc: Reservations,
    calls: Reservations,
    /// The results of the scalar loads that nothing has waited for.
    in_flight: Vec<Reg>,
    /// When the block at hand started, or its last branch was passed.
    run_start: u32,
    /// What an access in the block at hand adds to a weight.
    access_weight: u32,
}

impl Spans {
    pub fn new(mir: &Mir<'_>, sites: &Sites<'_>) -> Self {
        let mut block_starts = Vec::with_capacity(mir.blocks.len() + 1);
        block_starts.push(0);
        for block in &mir.blocks {
            block_starts.push(block_starts[block_starts.len() - 1] + 2 * block.insts.len() as u32 + 2);
        }
        let mut this = Self {
            lives: vec![UNBORN; mir.scalar_count],
            order: Vec::with_capacity(mir.scalar_count),
            block_starts,
            input_ends: [0; 128],
            arguments: Reservations::default(),
            vcc: Reservations::default(),
            calls: Reservations { spans: Vec::new(), registers: !mir.preserved_by_calls },
            in_flight: Vec::new(),
            run_start: 0,
            access_weight: 0,
        };
        for (position, block) in mir.blocks.iter().enumerate() {
            this.run_start = this.block_starts[position];
            this.access_weight = 1 << (2 * block.in_loop.map_or(0, |id| mir.loops[id as usize].depth).min(8));
            let start = this.run_start;
            for site in sites.of(position) {
                this.visit(mir, position as u32, &mir[site.id], start + 2 * site.index);
            }
            this.land_loads(start + 2 * block.insts.len() as u32);
        }
        if !mir.loops.is_empty() {
            this.widen_over_loops(mir);
        }
        if !this.calls.spans.is_empty() {
            this.lives.iter_mut().for_each(|life| life.crosses_call = this.calls.during(life.span) != 0);
        }
        this
    }

    #[inline]
    fn visit(&mut self, mir: &Mir<'_>, block: u32, inst: &Inst, time: u32) {
        let info = inst.machine.op.info();
        if !self.in_flight.is_empty() {
            let ends_run = inst.kind != Kind::Machine || info.flags.contains(OpFlags::BRANCH);
            if ends_run || mir.regs[inst.uses()].iter().any(|reg| self.in_flight.contains(reg)) {
                self.land_loads(time);
            }
        }
        for &reg in mir.regs[inst.uses()].iter().filter(|reg| !reg.is_vector()) {
            self.touch(block, reg, Span { start: time, end: time }, self.access_weight);
        }
        // An early result is accessed with the sources as well.
        let early = u32::from(inst.constraints.contains(Constraints::EARLY_CLOBBER));
        for &reg in mir.regs[inst.defs()].iter().filter(|reg| !reg.is_vector()) {
            let life =
                self.touch(block, reg, Span { start: time + 1 - early, end: time + 1 }, self.access_weight << early);
            life.defs += 1;
            life.wants_vcc |= info.dst.contains(&OperandType::LaneMask);
        }
        if inst.is_scalar_copy() {
            self.visit_copy(mir, inst, time);
        } else if inst.kind == Kind::Call {
            self.calls.spans.push(Span { start: time + 1, end: time + 1 });
            self.arguments.close(time);
        } else if info.flags.contains(OpFlags::READS_VCC) {
            self.vcc.close(time);
        } else if info.flags.contains(OpFlags::BRANCH) {
            self.run_start = time + 1;
        } else if info.format == Format::Smem && inst.defs().len() > 1 {
            self.in_flight.extend_from_slice(&mir.regs[inst.defs()]);
        }
    }

    /// Keeps the unused parts of wide loads until `time`, as an earlier write to one would have to wait for its load.
    fn land_loads(&mut self, time: u32) {
        for reg in self.in_flight.drain(..) {
            let span = &mut self.lives[reg.index()].span;
            span.end = span.end.max(time);
        }
    }

    fn visit_copy(&mut self, mir: &Mir<'_>, inst: &Inst, time: u32) {
        let is_general = |operand: Operand| operand <= Operand::VCC_HI;
        let ([to, _], [from, ..]) = (inst.machine.dst, inst.machine.src);
        match (mir.regs[inst.defs()].first(), mir.regs[inst.uses()].first()) {
            (Some(def), Some(&source)) => _ = self.lives[def.index()].like.get_or_insert(Hint::Virtual(source)),
            (Some(def), None) if is_general(from) => {
                self.lives[def.index()].like = Some(Hint::Physical(from.0 as u8));
                self.input_ends[usize::from(from.0)] = time + 1;
            }
            (None, source) if is_general(to) => {
                if let Some(source) = source {
                    self.lives[source.index()].like.get_or_insert(Hint::Physical(to.0 as u8));
                }
                if to >= Operand::VCC { self.vcc.open(to, time + 1) } else { self.arguments.open(to, time + 1) }
            }
            _ => {}
        }
    }

    #[inline]
    fn touch(&mut self, block: u32, reg: Reg, access: Span, weight: u32) -> &mut Life {
        let life = &mut self.lives[reg.index()];
        if life.span.start == u32::MAX {
            life.span.start = access.start;
            self.order.push(reg);
        }
        (life.span.end, life.last_block) = (access.end, block);
        life.is_local = life.span.start >= self.run_start;
        life.weight = life.weight.saturating_add(weight);
        life
    }

    /// What is born before a loop and accessed in it lives to the loop's end. Loops are contiguous, so only those
    /// around the last access can add to a span.
    fn widen_over_loops(&mut self, mir: &Mir<'_>) {
        for life in self.lives.iter_mut().filter(|life| !life.is_local) {
            for around in mir.loops_around(life.last_block as usize).map(|id| mir.loops[id as usize]) {
                if self.block_starts[around.header as usize] <= life.span.start {
                    break;
                }
                life.span.end = life.span.end.max(self.block_starts[around.end as usize] - 1);
            }
        }
    }

    /// The physical registers that a virtual one must keep out of.
    pub fn barred(&self, life: &Life) -> u128 {
        let clobbered = if life.crosses_call { self.calls.registers } else { 0 };
        self.arguments.during(life.span) | self.vcc.during(life.span) | clobbered
    }
}
