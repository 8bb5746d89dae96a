//! Gives both sides of a scalar copy one register where their lives allow, and drops the copy.
//!
//! A direct carrier is live only from each copy into it to the end of that block, and from the start of the phi's
//! block to the copy out. The gaps are what let a loop counter and its next value share a register.

use smallvec::SmallVec;

use super::spans::{Span, Spans};
use crate::codegen::mir::{Mir, Reg};

/// Bounds the work of one interference test.
const MOST_COMPARISONS: usize = 1024;

/// The spans of a class of registers, each with its owner.
type Pieces = SmallVec<[(Span, Reg); 2]>;

pub fn coalesce_copies(mir: &mut Mir<'_>) {
    if mir.carriers.is_empty() {
        return;
    }
    let spans = Spans::new(mir);
    let mut is_carrier = vec![false; mir.scalar_count];
    mir.carriers.iter().for_each(|carrier| is_carrier[carrier.reg.index()] = carrier.is_direct);
    let own_piece = |index: usize| (!is_carrier[index]).then(|| (spans.lives[index].span, Reg::scalar(index)));
    let mut pieces: Vec<Pieces> = (0..mir.scalar_count).map(|index| own_piece(index).into_iter().collect()).collect();
    let mut copies = Vec::new();
    for (position, block) in mir.blocks.iter().enumerate() {
        let (start, end) = (spans.block_starts[position], spans.block_starts[position + 1] - 1);
        for (time, &id) in (start..).step_by(2).zip(&block.insts).filter(|&(_, &id)| mir[id].is_scalar_copy()) {
            let (to, from) = (mir.defs(id).first(), mir.uses(id).first());
            for (reg, span) in [(to, Span { start: time + 1, end }), (from, Span { start, end: time })] {
                if let Some(&carrier) = reg.filter(|reg| is_carrier[reg.index()]) {
                    pieces[carrier.index()].push((span, carrier));
                }
            }
            copies.extend(to.zip(from).map(|(&to, &from)| (to, from, time)));
        }
    }

    let mut leaders: Vec<Reg> = (0..mir.scalar_count).map(Reg::scalar).collect();
    // Last first, so that a loop's back edge is served before its entry.
    for &(to, from, time) in copies.iter().rev() {
        let (kept, merged) = (leader(&mut leaders, from), leader(&mut leaders, to));
        let is_constant = |reg: Reg| spans.lives[reg.index()].defs == 1 && !is_carrier[reg.index()];
        // While neither side is written again they hold one value, and may overlap.
        let may_overlap = is_constant(from) && (is_constant(to) || is_carrier[to.index()]);
        let (first, second) = (&pieces[kept.index()], &pieces[merged.index()]);
        let clashes = |&(span, owner): &(Span, Reg)| {
            let is_same_value = |copy: Span| may_overlap && owner == from && copy.start == time + 1;
            second.iter().any(|&(other, _)| span.overlaps(other) && !is_same_value(other))
        };
        if kept != merged && first.len() * second.len() <= MOST_COMPARISONS && !first.iter().any(clashes) {
            let moved = std::mem::take(&mut pieces[merged.index()]);
            pieces[kept.index()].extend(moved);
            leaders[merged.index()] = kept;
        }
    }
    rename(mir, &mut leaders);
}

fn leader(leaders: &mut [Reg], mut reg: Reg) -> Reg {
    while leaders[reg.index()] != reg {
        leaders[reg.index()] = leaders[leaders[reg.index()].index()];
        reg = leaders[reg.index()];
    }
    reg
}

fn rename(mir: &mut Mir<'_>, leaders: &mut [Reg]) {
    for reg in mir.regs.iter_mut().filter(|reg| !reg.is_vector()) {
        *reg = leader(leaders, *reg);
    }
    let Mir { blocks, insts, regs, .. } = mir;
    for block in blocks {
        block.insts.retain(|id| {
            let inst = &insts[id.0 as usize];
            !inst.is_scalar_copy() || inst.defs().is_empty() || regs[inst.defs()] != regs[inst.uses()]
        });
    }
}
