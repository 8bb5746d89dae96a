//! Editing, compacting and verifying a function's tables.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, use_counts, users};
use comber_core::{
    Block, CallingConvention, Function, FunctionDecl, Global, GlobalId, GlobalKind, Globals, IntPredicate,
};
use comber_core::{Opcode, Param, Place, Position, Signature, Type, Value, verify};

use crate::graphs::random_graph;
use crate::random::Random;

const PARAM: Value = Value(0);

/// Verifies the body of a function from `i32` to `i32`.
fn check(function: &Function) -> comber_core::Result<()> {
    let (mut globals, word) = (Globals::default(), Param::new(Type::I32));
    let signature =
        Signature { convention: CallingConvention::C, result: word, params: vec![word], is_variadic: false };
    let declaration =
        FunctionDecl { signature: globals.add_signature(signature), attributes: Default::default(), has_body: true };
    let (linkage, visibility) = Default::default();
    let kind = GlobalKind::Function(declaration);
    globals.add(Global { name: "f".into(), linkage, visibility, is_retained: false, position: Position::NONE, kind });
    verify(function, &globals, &Bump::new())
}

#[test]
fn insertion_moving_and_removal_keep_the_order_of_a_list() {
    let (mut random, mut function) = (Random::new(3), Function::new(GlobalId(0), [Type::I32]));
    let mut model = vec![function.at(Place::End(Block::ENTRY)).ret(Some(PARAM))];
    for _ in 0..2000 {
        let moves = model.len() > 1 && random.below(2) == 0;
        let inst = if moves {
            model.remove(random.below(model.len() - 1))
        } else {
            function.create(Opcode::Freeze, Type::I32, &[PARAM], 0)
        };
        let index = random.below(model.len());
        if random.below(3) == 0 {
            function.remove(inst);
        } else {
            let after = if index == 0 { Place::Start(Block::ENTRY) } else { Place::After(model[index - 1]) };
            function.move_to(inst, if index == model.len() - 1 { Place::End(Block::ENTRY) } else { after });
            model.insert(index, inst);
        }
        assert!(function.body(Block::ENTRY).eq(model.iter().copied()));
        assert!(model.windows(2).all(|pair| function.previous(pair[1]) == Some(pair[0])));
    }
}

#[test]
fn equal_constants_are_one_row() {
    let (mut function, wide, pair) = (Function::new(GlobalId(0), []), Type::int(96), Type::I32.vector(2));
    assert_eq!(function.make_int(Type::I8, -1), function.make_constant(Type::I8, 0x1ff));
    assert_ne!(function.make_int(Type::I8, 1), function.make_int(Type::I16, 1));
    assert_eq!(function.make_int(wide, -1), function.make_wide_constant(wide, &[u32::MAX; 4]));
    assert_eq!(function.make_int(wide, 7), function.make_wide_constant(wide, &[7, 0, 0]));
    let seven = function.make_int(Type::I32, 7);
    assert_eq!(function.make_constant_list(pair, &[seven, seven]), function.make_int(pair, 7));
}

/// Gives each block a phi, a forward, a dead value and a sum, which decides its branch or is its result.
fn fill(function: &mut Function) {
    let blocks: Vec<Block> = function.blocks().collect();
    let add_phi = |&block: &Block| {
        if block == Block::ENTRY { PARAM } else { function.at(Place::Start(block)).phi(Type::I32, &[], &[]) }
    };
    let phis: Vec<Value> = blocks.iter().map(add_phi).collect();
    for &block in &blocks {
        let mut builder = function.at(Place::End(block));
        builder.binary_with(Opcode::Mul, phis[block.index()], 9);
        let forward = builder.unary(Opcode::Freeze, phis[block.index()]);
        let sum = builder.binary_with(Opcode::Sub, forward, block.0.into());
        function.replace(forward, phis[block.index()]);
        function.set_operand(function.terminator(block).unwrap(), 0, sum);
        for next in blocks.iter().filter(|next| function.successors(block).contains(next)).collect::<Vec<_>>() {
            function.add_pair(phis[next.index()], sum, block);
        }
    }
}

/// The results of the first subtractions that a filled function runs.
fn trace(function: &Function, argument: u64) -> Vec<u64> {
    let mut values: Vec<u64> = function.values().map(|row| function.constant(row).unwrap_or(argument)).collect();
    let (mut block, mut from, mut trace) = (Block::ENTRY, Block::NONE, Vec::new());
    while trace.len() < 40 {
        for inst in function.instructions(block) {
            if function.opcode(inst) == Opcode::Phi {
                values[inst.index()] = values[function.incoming(inst, from).unwrap().index()];
            } else if let Some([left, right]) = function.matches(inst, Opcode::Sub) {
                values[inst.index()] = values[left.index()].wrapping_sub(values[right.index()]);
                trace.push(values[inst.index()]);
            }
        }
        let targets = function.successors(block);
        let Some(&next) = targets.get(*trace.last().unwrap() as usize % targets.len().max(1)) else { break };
        (from, block) = (block, next);
    }
    trace
}

#[test]
fn splitting_and_compaction_keep_what_a_function_computes() {
    for seed in 0..500 {
        let (mut random, arena) = (Random::new(seed), Bump::new());
        let mut function = random_graph(&mut random);
        fill(&mut function);
        let expected = trace(&function, seed);
        let cfg = Cfg::new(&function, &arena);
        let block = random.pick(cfg.order());
        if block != Block::ENTRY {
            function
                .split_predecessors(block, &cfg.predecessors(block)[..1 + random.below(cfg.predecessors(block).len())]);
        }
        assert_eq!(check(&function), Ok(()));
        function.compact(&arena);
        assert_eq!((check(&function), trace(&function, seed)), (Ok(()), expected));

        let instructions = function.values().filter(|&row| function.opcode(row).is_instruction());
        assert!(instructions.eq(function.blocks().flat_map(|block| function.instructions(block))));
        assert!(!function.opcodes().iter().any(|it| matches!(it, Opcode::Mul | Opcode::Forward | Opcode::Removed)));
        let (counts, users) = (use_counts(&function, &arena), users(&function, &arena));
        for value in function.values().filter(|&row| !function.opcode(row).is_constant()) {
            let expected: Vec<Value> = function
                .values()
                .flat_map(|user| function.operands(user).filter(move |&it| it == value).map(move |_| user))
                .collect();
            assert_eq!((counts[value.index()] as usize, users.of(value.index())), (expected.len(), &expected[..]));
        }
    }
}

#[test]
fn the_verifier_names_each_broken_rule_at_its_instruction() {
    let mut function = Function::new(GlobalId(0), [Type::I32]);
    let [side, end] = [0; 2].map(|_| function.add_block());
    let test = function.at(Place::End(Block::ENTRY)).icmp(IntPredicate::EQ, PARAM, PARAM);
    let fork = function.at(Place::End(Block::ENTRY)).cond_br(test, side, end);
    let first = function.at(Place::End(side)).binary_with(Opcode::Add, PARAM, 1);
    let second = function.at(Place::End(side)).binary(Opcode::Add, first, first);
    let jump = function.at(Place::End(side)).br(end);
    let phi = function.at(Place::End(end)).phi(Type::I32, &[PARAM, second], &[Block::ENTRY, side]);
    let ret = function.at(Place::End(end)).ret(Some(phi));
    function.values().for_each(|row| function.set_position(row, Position(row.0)));
    assert_eq!(check(&function), Ok(()));

    type Damage<'a> = &'a dyn Fn(&mut Function);
    let breaks: [(Damage<'_>, Value, &str); 12] = [
        (&|it| it.set_operand(second, 1, test), second, "cannot take (i32, i1) and give i32"),
        (&|it| it.rewrite(second, Opcode::ZExt, &[first], 0), second, "cannot take (i32)"),
        (&|it| it.set_operand(fork, 0, PARAM), fork, "cannot take (i32)"),
        (&|it| it.set_operand(ret, 0, test), ret, "cannot take (i1)"),
        (&|it| it.set_operand(first, 0, second), first, "before its definition"),
        (&|it| it.set_operand(ret, 0, second), ret, "not defined on every path"),
        (&|it| it.set_operand(phi, 0, first), phi, "not defined on every path"),
        (&|it| it.remove(first), second, "in no block"),
        (&|it| it.remove(jump), second, "does not end in a terminator"),
        (&|it| it.remove_incoming_block(end, side), phi, "lacks an entry"),
        (&|it| it.add_pair(phi, PARAM, side), phi, "names a block twice"),
        (&|it| it.retarget(side, end, Block::ENTRY), jump, "goes to the entry block"),
    ];
    for (edit, culprit, rule) in breaks {
        let mut broken = function.clone();
        edit(&mut broken);
        let error = check(&broken).expect_err(rule);
        assert!(error.message.contains(rule) && error.position == Position(culprit.0), "{rule}: {error:?}");
    }
}

#[test]
fn a_row_is_unchanged_until_its_operands_are_edited() {
    let mut function = Function::new(GlobalId(0), [Type::I32]);
    let mut builder = function.at(Place::End(Block::ENTRY));
    let [replaced, edited, untouched] = [0; 3].map(|_| builder.unary(Opcode::Freeze, PARAM));
    let user = builder.ret(Some(replaced));
    assert!(!function.is_unchanged(untouched));
    function.track_changes(&[]);
    let new = function.before(user).unary(Opcode::Freeze, PARAM);
    function.set_operand(edited, 0, PARAM);
    function.replace(replaced, untouched);
    [untouched, user].into_iter().for_each(|inst| function.resolve_operands(inst));
    assert_eq!([untouched, edited, user, new].map(|inst| function.is_unchanged(inst)), [true, false, false, false]);
    function.compact(&Bump::new());
    assert!(!function.values().any(|value| function.is_unchanged(value)));
}

#[test]
fn every_edit_of_an_edge_shows_in_the_next_graph() {
    let mut original = Function::new(GlobalId(0), [Type::I32]);
    let [default, case, end, spare] = [0; 4].map(|_| original.add_block());
    let one = original.make_constant(Type::I32, 1);
    let switch = original.at(Place::End(Block::ENTRY)).switch(&[PARAM, one], &[default, case]);
    let jumps = [default, case, spare].map(|block| original.at(Place::End(block)).br(end));
    original.at(Place::End(end)).ret(Some(PARAM));
    let arena = Bump::new();
    let check = |edit: &dyn Fn(&mut Function)| {
        let (mut analysed, mut fresh) = (original.clone(), original.clone());
        let before = Cfg::new(&analysed, &arena);
        assert_eq!(Cfg::new(&analysed, &arena), before);
        edit(&mut analysed);
        edit(&mut fresh);
        assert_eq!(Cfg::new(&analysed, &arena), Cfg::new(&fresh, &arena));
        assert_ne!(Cfg::new(&analysed, &arena), before);
    };
    check(&|function| _ = function.add_block());
    check(&|function| function.retarget(case, end, spare));
    check(&|function| function.add_pair(switch, one, spare));
    check(&|function| function.retain_pairs(switch, |target| target != case));
    check(&|function| function.remove(jumps[1]));
    check(&|function| _ = function.at(Place::End(case)).br(default));
    check(&|function| function.compact(&Bump::new()));
}
