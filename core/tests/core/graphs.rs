//! The control-flow analyses on random graphs, against their definitions.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Block, Function, GlobalId, Place, Type, Value};

use crate::random::Random;

/// Blocks with up to three successors each. Some are unreachable, and some cycles have several entries.
pub fn random_graph(random: &mut Random) -> Function {
    let (mut function, count) = (Function::new(GlobalId(0), [Type::I32]), 2 + random.below(14));
    (1..count).for_each(|_| _ = function.add_block());
    for block in function.blocks() {
        let successors = random.pick(&[0, 1, 1, 2, 2, 2, 3]);
        let target = |_| {
            Block::new(if random.below(2) == 0 {
                (block.index() + 1).min(count - 1)
            } else {
                1 + random.below(count - 1)
            })
        };
        let targets: Vec<Block> = (0..successors).map(target).collect();
        let keys = [Value(0), function.make_constant(Type::I32, 1), function.make_constant(Type::I32, 2)];
        let mut builder = function.at(Place::End(block));
        if targets.is_empty() {
            builder.ret(Some(Value(0)))
        } else {
            builder.switch(&keys[..targets.len()], &targets)
        };
    }
    function
}

/// Whether a path leads from one block to another without passing `avoided`.
fn reaches(function: &Function, from: Block, to: Block, avoided: Block) -> bool {
    let (mut pending, mut seen) = (vec![from], vec![avoided]);
    while let Some(block) = pending.pop() {
        if !seen.contains(&block) {
            seen.push(block);
            pending.extend(function.successors(block));
        }
    }
    to != avoided && seen.contains(&to)
}

fn for_each_graph(check: impl Fn(&Function, &Cfg<'_>, &Dominators<'_>, &Bump)) {
    for seed in 0..1500 {
        let (function, arena) = (random_graph(&mut Random::new(seed)), Bump::new());
        let cfg = Cfg::new(&function, &arena);
        check(&function, &cfg, &Dominators::new(&cfg, &arena), &arena);
    }
}

#[test]
fn the_graph_holds_the_reachable_blocks_and_their_distinct_predecessors() {
    for_each_graph(|function, cfg, _, _| {
        for block in function.blocks() {
            assert_eq!(cfg.is_reachable(block), reaches(function, Block::ENTRY, block, Block::NONE));
            let predecessors = cfg.order().iter().filter(|&&from| function.successors(from).contains(&block));
            assert!(predecessors.eq(cfg.predecessors(block)));
        }
        for &block in cfg.order() {
            let goes_back = |&&next: &&Block| cfg.rank(next) <= cfg.rank(block);
            assert!(function.successors(block).iter().filter(goes_back).all(|&next| reaches(
                function,
                next,
                block,
                Block::NONE
            )));
        }
    });
}

#[test]
fn a_block_dominates_those_that_cannot_be_reached_without_it() {
    for_each_graph(|function, cfg, dominators, _| {
        for (&upper, &lower) in cfg.order().iter().flat_map(|upper| cfg.order().iter().map(move |lower| (upper, lower)))
        {
            let dominates = !reaches(function, Block::ENTRY, lower, upper);
            assert_eq!(dominators.dominates(upper, lower), dominates);
            assert_eq!(dominators.subtree(upper).contains(&lower), dominates);
            let is_above_parent = dominators.parent(lower).is_some_and(|parent| dominators.dominates(upper, parent));
            assert_eq!(is_above_parent, dominates && upper != lower);
            let nearest =
                cfg.order().iter().rfind(|&&it| dominators.dominates(it, upper) && dominators.dominates(it, lower));
            assert_eq!(Some(&dominators.common(upper, lower)), nearest);
        }
    });
}

#[test]
fn a_loop_holds_the_blocks_that_reach_its_back_edges() {
    for_each_graph(|function, cfg, dominators, arena| {
        let loops = Loops::new(cfg, dominators, arena);
        for &header in cfg.order() {
            let latches = || cfg.predecessors(header).iter().filter(|&&from| dominators.dominates(header, from));
            assert_eq!(loops.headed_by(header).is_some(), latches().count() > 0);
            assert_eq!(loops.depth(header) as usize, loops.ids().filter(|&id| loops.contains(id, header)).count());
            let Some(id) = loops.headed_by(header) else { continue };
            assert_eq!(loops.blocks(id)[0], header);
            for &block in cfg.order() {
                let is_inside = block == header || latches().any(|&latch| reaches(function, block, latch, header));
                assert_eq!((loops.contains(id, block), loops.blocks(id).contains(&block)), (is_inside, is_inside));
            }
        }
        let position = |block: Block| loops.order().iter().position(|&it| it == block).unwrap();
        let is_orderly = |from: Block, to: Block| position(from) < position(to) || dominators.dominates(to, from);
        let all_orderly =
            cfg.order().iter().all(|&from| function.successors(from).iter().all(|&to| is_orderly(from, to)));
        assert_eq!(loops.is_reducible(), all_orderly);
    });
}
