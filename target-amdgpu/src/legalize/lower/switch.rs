//! A switch as a binary search over its ranges of cases, with short chains of tests at the leaves.

use comber_core::{Block, IntPredicate, Opcode, Type, Value};
use smallvec::SmallVec;

use super::Lowering;
use crate::legalize::expand::is_wide;

/// Up to this many ranges are tested one after another.
const CHAIN_LENGTH: usize = 3;

/// Consecutive keys with one target.
#[derive(Clone, Copy)]
struct Case {
    first: u64,
    last: u64,
    target: Block,
}

/// A switch in the making.
#[derive(Clone, Copy)]
struct Search {
    inst: Value,
    key: Value,
    /// `None` if it is unreachable.
    default: Option<Block>,
}

impl Lowering<'_> {
    pub(super) fn lower_switch(&mut self, inst: Value) {
        let (head, default) = (self.out.block, self.source.block_operands(inst)[0]);
        let key = self.scalar(self.source.operand(inst, 0));
        if is_wide(key.ty) {
            self.chain(inst, &self.source.block_operands(inst)[1..], default, |this, index| {
                let constant = this.scalar(this.source.operand(inst, 1 + index));
                this.out.compare(IntPredicate::EQ, key, constant)
            });
        } else {
            let key = self.out.extended(key, false)[0];
            let is_unreachable =
                self.source.first_in_body(default).map(|it| self.source.opcode(it)) == Some(Opcode::Unreachable);
            let cases = self.cases(inst, default);
            let search = Search { inst, key, default: (!is_unreachable || cases.is_empty()).then_some(default) };
            self.search(search, &cases, (0, self.out.max(key)));
        }
        self.out.block = head;
    }

    fn cases(&self, inst: Value, default: Block) -> SmallVec<[Case; 16]> {
        let mut cases: SmallVec<[Case; 16]> = (self.source.pairs(inst).skip(1))
            .filter(|&(_, target)| target != default)
            .filter_map(|(key, target)| self.source.constant(key).map(|key| Case { first: key, last: key, target }))
            .collect();
        cases.sort_unstable_by_key(|case| case.first);
        cases.dedup_by(|next, earlier| {
            let continues = earlier.target == next.target && earlier.last.checked_add(1) == Some(next.first);
            if continues {
                earlier.last = next.last;
            }
            continues
        });
        cases
    }

    /// Dispatches a key that lies within `bounds`. Recurses as deep as the logarithm of the number of cases.
    fn search(&mut self, search: Search, cases: &[Case], bounds: (u64, u64)) {
        if cases.len() <= CHAIN_LENGTH {
            return self.test_in_turn(search, cases, bounds);
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let (below, above, pivot) = (self.out.add_block(), self.out.add_block(), upper[0].first);
        let is_below = self.out.aside(|b| b.icmp(IntPredicate::ULT, search.key, pivot));
        self.out.branch(is_below, below, above);
        self.out.block = below;
        self.search(search, lower, (bounds.0, pivot - 1));
        self.out.block = above;
        self.search(search, upper, (pivot, bounds.1));
    }

    fn test_in_turn(&mut self, search: Search, cases: &[Case], (least, greatest): (u64, u64)) {
        let is_gapless = cases.first().is_some_and(|case| case.first <= least)
            && cases.last().is_some_and(|case| case.last >= greatest)
            && cases.windows(2).all(|pair| pair[0].last + 1 == pair[1].first);
        let otherwise = search.default.filter(|_| !is_gapless).unwrap_or_else(|| cases[cases.len() - 1].target);
        let mut targets = SmallVec::<[Block; CHAIN_LENGTH]>::new();
        for case in cases {
            if case.target != otherwise && !targets.contains(&case.target) {
                targets.push(case.target);
            }
        }
        self.chain(search.inst, &targets, otherwise, |this, index| {
            let never = this.out.bits(Type::I1, 0);
            cases.iter().filter(|case| case.target == targets[index]).fold(never, |earlier, case| {
                let matches = this.matches_case(search.key, *case, (least, greatest));
                this.out.or(earlier, matches)
            })
        });
    }

    fn matches_case(&mut self, key: Value, Case { first, last, .. }: Case, (least, greatest): (u64, u64)) -> Value {
        if first == last {
            self.out.icmp(IntPredicate::EQ, key, first)
        } else if first <= least {
            self.out.icmp(IntPredicate::ULE, key, last)
        } else if last >= greatest {
            self.out.icmp(IntPredicate::UGE, key, first)
        } else {
            let offset = self.out.sub(key, first);
            self.out.icmp(IntPredicate::ULE, offset, last - first)
        }
    }

    /// Goes to the first target whose test holds.
    fn chain(
        &mut self,
        inst: Value,
        targets: &[Block],
        otherwise: Block,
        mut test: impl FnMut(&mut Self, usize) -> Value,
    ) {
        if targets.is_empty() {
            let branch = self.out.jump(otherwise);
            return self.record_branch(inst, branch);
        }
        for (index, &target) in targets.iter().enumerate() {
            let next = if index + 1 == targets.len() { otherwise } else { self.out.add_block() };
            self.out.nesting += 1;
            let condition = test(self, index);
            self.out.nesting -= 1;
            let branch = self.out.branch(condition, target, next);
            self.record_branch(inst, branch);
            self.out.block = next;
        }
    }
}
