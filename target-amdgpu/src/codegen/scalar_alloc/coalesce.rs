//! Gives both sides of a scalar copy one register where their lives allow, and drops the copy.
//!
//! A direct carrier is live only from each copy into it to the end of that block, and from the start of the phi's
//! block to the copy out. The gaps are what let a loop counter and its next value share a register.

use super::sites::Sites;
use super::spans::{Span, Spans};
use crate::codegen::mir::{Inst, Mir, Reg};

/// Bounds the work of one interference test.
const MOST_COMPARISONS: usize = 1024;

#[derive(Clone, Copy)]
struct Move {
    to: Reg,
    from: Reg,
    time: u32,
    block: u32,
}

/// A span in which `owner` is live, linked to the next of its class.
#[derive(Clone, Copy)]
struct Piece {
    span: Span,
    owner: Reg,
    next: u32,
}

#[derive(Clone, Copy)]
struct Member {
    leader: Reg,
    is_carrier: bool,
    /// In a leader, the pieces of its class. Only the sides of copies have any.
    first_piece: u32,
    piece_count: u32,
}

/// Sets of registers that are to become one.
struct Classes<'a> {
    members: &'a mut [Member],
    pieces: Vec<Piece>,
}

pub fn coalesce_copies<'a>(mir: &mut Mir<'a>, sites: &mut Sites<'a>) {
    if mir.carriers.is_empty() {
        return;
    }
    let spans = Spans::new(mir, sites);
    let mut classes = Classes::new(mir);
    let mut moves = Vec::with_capacity(4 * mir.carriers.len());
    for block in 0..mir.blocks.len() {
        let (start, end) = (spans.block_starts[block], spans.block_starts[block + 1] - 1);
        for site in sites.of(block).iter().filter(|site| mir[site.id].is_scalar_copy()) {
            let (to, from, time) = (mir.defs(site.id).first(), mir.uses(site.id).first(), start + 2 * site.index);
            for (reg, near_copy) in [(to, Span { start: time + 1, end }), (from, Span { start, end: time })] {
                if let Some(&reg) = reg {
                    classes.add_side(reg, near_copy, &spans);
                }
            }
            if let (Some(&to), Some(&from)) = (to, from) {
                moves.push(Move { to, from, time, block: block as u32 });
            }
        }
    }
    // Last first, so that a loop's back edge is served before its entry.
    moves.iter().rev().for_each(|&copy| classes.try_to_merge(copy, &spans));
    for site in (0..mir.blocks.len()).flat_map(|block| sites.of(block)) {
        let operands = mir[site.id].operands();
        mir.regs[operands].iter_mut().filter(|reg| !reg.is_vector()).for_each(|reg| *reg = classes.leader(*reg));
    }
    for in_block in moves.chunk_by(|first, second| first.block == second.block) {
        if in_block.iter().any(|copy| classes.leader(copy.to) == classes.leader(copy.from)) {
            sites.remove(mir, in_block[0].block as usize, is_idle_copy);
        }
    }
}

impl<'a> Classes<'a> {
    fn new(mir: &Mir<'a>) -> Self {
        let alone = |index| Member { leader: Reg::scalar(index), is_carrier: false, first_piece: 0, piece_count: 0 };
        let members = mir.arena.alloc_slice_fill_with(mir.scalar_count, alone);
        mir.carriers.iter().for_each(|carrier| members[carrier.reg.index()].is_carrier = carrier.is_direct);
        Self { members, pieces: Vec::with_capacity(8 * mir.carriers.len()) }
    }

    /// A carrier has a piece near each of its copies, and any other register one for its whole life.
    fn add_side(&mut self, owner: Reg, near_copy: Span, spans: &Spans) {
        let member = &mut self.members[owner.index()];
        if member.is_carrier || member.piece_count == 0 {
            let span = if member.is_carrier { near_copy } else { spans.lives[owner.index()].span };
            let next = std::mem::replace(&mut member.first_piece, self.pieces.len() as u32);
            self.pieces.push(Piece { span, owner, next });
            member.piece_count += 1;
        }
    }

    fn leader(&mut self, mut reg: Reg) -> Reg {
        loop {
            let parent = self.members[reg.index()].leader;
            if parent == reg {
                return reg;
            }
            self.members[reg.index()].leader = self.members[parent.index()].leader;
            reg = parent;
        }
    }

    fn piece_indices(&self, leader: Member) -> impl Iterator<Item = usize> {
        let next = |&index: &usize| Some(self.pieces[index].next as usize);
        std::iter::successors(Some(leader.first_piece as usize), next).take(leader.piece_count as usize)
    }

    fn try_to_merge(&mut self, Move { to, from, time, .. }: Move, spans: &Spans) {
        let [kept, merged] = [self.leader(from), self.leader(to)].map(|leader| self.members[leader.index()]);
        if kept.leader == merged.leader || kept.piece_count as usize * merged.piece_count as usize > MOST_COMPARISONS {
            return;
        }
        let is_carrier = |reg: Reg| self.members[reg.index()].is_carrier;
        let is_constant = |reg: Reg| spans.lives[reg.index()].defs == 1 && !is_carrier(reg);
        // While neither side is written again they hold one value, and may overlap.
        let may_overlap = is_constant(from) && (is_constant(to) || is_carrier(to));
        let mut last = 0;
        for index in self.piece_indices(merged) {
            let span = self.pieces[index].span;
            let is_copied = may_overlap && span.start == time + 1;
            let clashes = |other: Piece| other.span.overlaps(span) && !(is_copied && other.owner == from);
            if self.piece_indices(kept).any(|other| clashes(self.pieces[other])) {
                return;
            }
            last = index;
        }
        self.pieces[last].next = kept.first_piece;
        self.members[kept.leader.index()] =
            Member { first_piece: merged.first_piece, piece_count: kept.piece_count + merged.piece_count, ..kept };
        self.members[merged.leader.index()].leader = kept.leader;
    }
}

fn is_idle_copy(inst: &Inst, regs: &[Reg]) -> bool {
    inst.is_scalar_copy() && matches!((&regs[inst.defs()], &regs[inst.uses()]), ([to], [from]) if to == from)
}
