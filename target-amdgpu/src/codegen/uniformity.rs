//! Which values are the same in all active lanes, and which of those the scalar unit can hold.
//!
//! One sweep in layout order follows the wave. Lanes that a branch sets aside wait at its target, so that block's
//! phis mix lanes that came different ways. A loop is divergent when some lanes can leave it while others stay;
//! what it defines then differs between lanes once it is left. Each outermost loop is swept until it settles.

use bumpalo::Bump;
use comber_core::analysis::LoopId;
use comber_core::{AccessFlags, AddressSpace, Block, Function, Intrinsic, Opcode, Place, Type, Value};

use super::frontier::Frontier;
use super::layout::Layout;

/// Ordered so that an operation is at least as varied as its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Uniform, and computed by the scalar unit.
    Scalar,
    /// Uniform, but computed by the vector unit.
    Uniform,
    Divergent,
}

/// After this many sweeps a loop's phis are all taken as divergent, which keeps the time linear.
const MOST_SWEEPS: u32 = 12;

pub struct Uniformity<'a> {
    classes: &'a mut [Class],
    is_awaited: &'a mut [bool],
    is_divergent_loop: &'a mut [bool],
    /// For each block, the position at which its values turn divergent: the end of its innermost divergent loop.
    uniform_until: &'a mut [u32],
    /// The least of those.
    first_escape: u32,
}

impl<'a> Uniformity<'a> {
    /// Also gives each value that is used after a divergent loop a `Freeze` inside it, for those uses.
    /// Selection makes that a copy in which each lane keeps the last value that it saw.
    pub fn new(function: &mut Function, layout: &Layout<'_>, scalar_params: u32, arena: &'a Bump) -> Self {
        let mut this = Self {
            classes: arena.alloc_slice_fill_copy(function.value_count(), Class::Scalar),
            is_awaited: arena.alloc_slice_fill_copy(function.block_count(), false),
            is_divergent_loop: arena.alloc_slice_fill_copy(layout.loops.ids().len(), false),
            uniform_until: arena.alloc_slice_fill_copy(function.block_count(), u32::MAX),
            first_escape: u32::MAX,
        };
        this.classes[scalar_params as usize..function.params().len()].fill(Class::Divergent);
        this.sweep(function, layout);
        if this.is_divergent_loop.contains(&true) {
            this.copy_escaping_values(function, layout, arena);
        }
        this
    }

    #[inline]
    pub fn class(&self, value: Value) -> Class {
        self.classes[value.index()]
    }

    /// Whether a block may run lanes that came to it from different predecessors.
    pub fn mixes_lanes(&self, block: Block) -> bool {
        self.is_awaited[block.index()]
    }

    /// Whether a block was added after the analysis, to split an edge.
    pub fn is_new(&self, block: Block) -> bool {
        block.index() >= self.is_awaited.len()
    }

    fn sweep(&mut self, function: &Function, layout: &Layout<'_>) {
        let mut frontier = Frontier::default();
        let (mut position, mut sweeps, mut is_settled) = (0, 0, true);
        while let Some(&block) = layout.order.get(position as usize) {
            self.is_awaited[block.index()] |= frontier.arrive(position);
            self.classify_block(function, block, position);
            is_settled &= !self.follow_edges(function, layout, block, &mut frontier);
            position += 1;
            let Some(id) = layout.loops.innermost(block).filter(|&id| layout.loop_end(id) == position) else {
                continue;
            };
            let header = layout.loops[id].header;
            for phi in function.phis(header) {
                // Seen from the latch, where the values of inner divergent loops have escaped.
                let class = self.classify(function, phi, header, position - 1);
                is_settled &= class <= self.class(phi);
                self.classes[phi.index()] = self.class(phi).max(class);
            }
            if layout.loops[id].parent.is_none() {
                sweeps = if is_settled { 0 } else { sweeps + 1 };
                if sweeps == MOST_SWEEPS {
                    self.give_up_on(function, layout, id);
                }
                if !std::mem::replace(&mut is_settled, true) {
                    position = layout.position(header);
                }
            }
        }
    }

    fn classify_block(&mut self, function: &Function, block: Block, position: u32) {
        for mut cursor in [function.first_phi(block), function.first_in_body(block)] {
            while let Some(inst) = cursor {
                let so_far = self.class(inst);
                if so_far != Class::Divergent {
                    self.classes[inst.index()] = so_far.max(self.classify(function, inst, block, position));
                }
                cursor = function.next(inst);
            }
        }
    }

    fn give_up_on(&mut self, function: &Function, layout: &Layout<'_>, outermost: LoopId) {
        for id in layout.loops.blocks(outermost).iter().filter_map(|&block| layout.loops.headed_by(block)) {
            self.mark_divergent(layout, id);
            function.phis(layout.loops[id].header).for_each(|phi| self.classes[phi.index()] = Class::Divergent);
        }
    }

    /// Notes where a block's lanes may wait. Says whether that made a loop divergent.
    fn follow_edges(
        &mut self,
        function: &Function,
        layout: &Layout<'_>,
        block: Block,
        frontier: &mut Frontier,
    ) -> bool {
        let terminator = function.terminator(block).expect("a block has a terminator");
        let splits_lanes = self.class(terminator) == Class::Divergent;
        let successors = function.successors(block);
        let first = successors.iter().map(|&successor| layout.position(successor)).min();
        let (nearest, mut changed) = (frontier.nearest(), false);
        for &successor in successors {
            let target = layout.position(successor);
            let mut waits = target > nearest || splits_lanes && Some(target) != first;
            // Lanes that left an inner loop on an earlier trip may be waiting in the loops around it.
            let mut leaves_others = splits_lanes;
            for left in layout.loops_around(block).take_while(|&id| !layout.loops.contains(id, successor)) {
                if leaves_others || nearest < layout.loop_end(left) {
                    changed |= self.mark_divergent(layout, left);
                }
                leaves_others |= self.is_divergent_loop[left.index()];
                waits |= leaves_others;
            }
            if waits {
                frontier.add(target);
            }
        }
        changed
    }

    fn mark_divergent(&mut self, layout: &Layout<'_>, id: LoopId) -> bool {
        if std::mem::replace(&mut self.is_divergent_loop[id.index()], true) {
            return false;
        }
        self.first_escape = self.first_escape.min(layout.loop_end(id));
        for block in layout.loops.blocks(id) {
            self.uniform_until[block.index()] = self.uniform_until[block.index()].min(layout.loop_end(id));
        }
        true
    }

    #[inline]
    fn escapes(&self, function: &Function, value: Value, position: u32) -> bool {
        position >= self.first_escape
            && self.uniform_until.get(function.block_of(value).index()).is_some_and(|&until| position >= until)
    }

    /// A value's class as seen from a position.
    #[inline(always)]
    fn seen(&self, function: &Function, value: Value, position: u32) -> Class {
        let class = self.class(value);
        if class != Class::Divergent && self.escapes(function, value, position) { Class::Divergent } else { class }
    }

    #[inline(always)]
    fn classify(&self, function: &Function, inst: Value, block: Block, position: u32) -> Class {
        let mut operands = Class::Scalar;
        for operand in function.operands(inst) {
            operands = operands.max(self.seen(function, operand, position));
            // Only an intrinsic makes a uniform result from divergent operands.
            if operands == Class::Divergent && function.opcode(inst) != Opcode::Intrinsic {
                return Class::Divergent;
            }
        }
        self.apply_rule(function, inst, operands, block, position)
    }

    /// The class of an instruction, given the most varied of its operands.
    fn apply_rule(&self, function: &Function, inst: Value, operands: Class, block: Block, position: u32) -> Class {
        let seen = |value| self.seen(function, value, position);
        let in_vector_unit = operands.max(Class::Uniform);
        match function.opcode(inst) {
            Opcode::Phi if self.mixes_lanes(block) => Class::Divergent,
            Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Call | Opcode::InlineAsm => Class::Divergent,
            Opcode::Load => match function.ty(function.operand(inst, 0)).address_space() {
                AddressSpace::FLAT | AddressSpace::PRIVATE => Class::Divergent,
                _ if suits_scalar_cache(function, inst) => operands,
                _ => in_vector_unit,
            },
            Opcode::Intrinsic => match Intrinsic::from_imm(function.imm(inst)).0 {
                intrinsic if intrinsic.is_always_uniform() => Class::Scalar,
                intrinsic if intrinsic.is_always_divergent() => Class::Divergent,
                Intrinsic::SBufferLoad | Intrinsic::SGetreg | Intrinsic::MulU24 | Intrinsic::MulI24 => operands,
                Intrinsic::IntoRegion | Intrinsic::OutOfRegion | Intrinsic::Wqm | Intrinsic::SoftWqm => operands,
                Intrinsic::Hold | Intrinsic::FromHold => operands,
                _ if function.operand_count(inst) == 0 => Class::Scalar,
                _ => in_vector_unit,
            },
            // Integer code follows these, as in a division, and is better off back in the scalar unit.
            Opcode::FpToSi | Opcode::FpToUi if operands == Class::Uniform => Class::Scalar,
            Opcode::Select if operands == Class::Uniform && !function.ty(inst).is_float() => {
                function.operands(inst).skip(1).map(seen).max().unwrap_or(operands)
            }
            Opcode::ICmp if function.ty(function.operand(inst, 0)).bits() == 64 => {
                if function.int_predicate(inst).is_equality() { operands } else { in_vector_unit }
            }
            opcode if opcode.is_integer_arithmetic() && function.ty(inst).is_vector() => in_vector_unit,
            Opcode::FNeg | Opcode::FAbs => operands,
            Opcode::Freeze | Opcode::ByteSwap | Opcode::SAddSat | Opcode::SSubSat => in_vector_unit,
            Opcode::FCmp | Opcode::IsFpClass | Opcode::FpExt | Opcode::FpTrunc => in_vector_unit,
            Opcode::UiToFp | Opcode::SiToFp => in_vector_unit,
            opcode if opcode.is_float_arithmetic() => in_vector_unit,
            _ => operands,
        }
    }

    fn copy_escaping_values(&mut self, function: &mut Function, layout: &Layout<'_>, arena: &'a Bump) {
        let copies = arena.alloc_slice_fill_copy(function.value_count(), Value::NONE);
        for user in function.values() {
            let Some(block) = function.block_of(user).get() else { continue };
            let (is_phi, position) = (function.opcode(user) == Opcode::Phi, layout.position(block));
            let escapes = |value| self.escapes(function, value, position);
            if !is_phi && (position < self.first_escape || !function.operands(user).any(escapes)) {
                continue;
            }
            for index in 0..function.operand_count(user) {
                let value = function.operand(user, index);
                let used_in = if is_phi { function.block_operands(user)[index] } else { block };
                if !self.escapes(function, value, layout.position(used_in)) {
                    continue;
                }
                if copies[value.index()] == Value::NONE {
                    copies[value.index()] = function.at(Place::After(value)).unary(Opcode::Freeze, value);
                }
                function.set_operand(user, index, copies[value.index()]);
            }
        }
        let classes = arena.alloc_slice_fill_copy(function.value_count(), Class::Divergent);
        classes[..self.classes.len()].copy_from_slice(self.classes);
        self.classes = classes;
    }
}

/// The scalar cache is not coherent with vector stores, and reads only aligned dwords.
fn suits_scalar_cache(function: &Function, load: Value) -> bool {
    let access = function.access(load);
    let is_unwritten = match function.ty(function.operand(load, 0)).address_space() {
        AddressSpace::CONSTANT => true,
        AddressSpace::GLOBAL => access.flags.intersects(AccessFlags::INVARIANT | AccessFlags::NO_CLOBBER),
        _ => false,
    };
    is_unwritten && access.is_plain() && access.align >= 4 && function.ty(load).bits() >= Type::I32.bits()
}
