//! Bit sets and column scans against their scalar forms, at sizes on both sides of every vector boundary.

use std::collections::BTreeSet;

use bumpalo::Bump;
use comber_core::{BitSet, Flags, Function, GlobalId, Opcode, Shape, Type, Value, scan};

use crate::random::Random;

fn random_set<'a>(capacity: usize, random: &mut Random, arena: &'a Bump) -> (BitSet<'a>, BTreeSet<usize>) {
    let (mut set, mut model) = (BitSet::new(capacity, arena), BTreeSet::new());
    for _ in 0..random.pick(&[0, 1, 3, capacity]) {
        let (added, removed) = (random.below(capacity), random.below(capacity));
        assert_eq!(set.insert(added), model.insert(added));
        assert_eq!(set.remove(removed), model.remove(&removed));
    }
    (set, model)
}

#[test]
fn bit_sets_agree_with_tree_sets() {
    let (arena, mut random) = (Bump::new(), Random::new(1));
    for capacity in (1..1500).step_by(7) {
        let (mut set, first_model) = random_set(capacity, &mut random, &arena);
        let (second, second_model) = random_set(capacity, &mut random, &arena);
        set.intersect(&second);
        let expected = &first_model & &second_model;
        assert!(set.iter().eq(expected.iter().copied()));
        assert_eq!((set.count(), set.is_empty()), (expected.len(), expected.is_empty()));
        assert!((0..capacity + 70).all(|index| set.contains(index) == expected.contains(&index)));
        set.clear();
        assert!(set.is_empty());
    }
}

fn random_rows(count: usize, random: &mut Random) -> Function {
    let mut function = Function::new(GlobalId(0), []);
    for _ in 0..count {
        let opcode = random.pick(Opcode::ALL);
        let operands = if let Shape::Fixed(count) = opcode.shape() { count.into() } else { 0 };
        let row = function.create(opcode, Type::I32, &[Value(0); 3][..operands], 0);
        function.set_flags(row, Flags::from_bits_truncate(1 << random.below(16)));
    }
    function
}

#[test]
fn scans_find_the_rows_that_a_loop_finds() {
    let (arena, mut random) = (Bump::new(), Random::new(2));
    for count in 0..300 {
        let function = random_rows(count, &mut random);
        let check = |found: BitSet<'_>, any: bool, test: &dyn Fn(Value) -> bool| {
            assert!(found.values().eq(function.values().filter(|&row| test(row))), "{count} rows");
            assert_eq!(any, function.values().any(test));
        };
        let list = [random.pick(Opcode::ALL), Opcode::ALL[count % Opcode::ALL.len()]];
        let (found, any) = (scan::find(&function, &list, &arena), scan::contains(&function, &list));
        check(found, any, &|row| list.contains(&function.opcode(row)));

        let range = list[0].min(list[1])..=list[0].max(list[1]);
        let (found, any) = (scan::find(&function, range.clone(), &arena), scan::contains(&function, range.clone()));
        check(found, any, &|row| range.contains(&function.opcode(row)));

        let flags = Flags::from_bits_truncate(1 << random.below(15) | 1 << random.below(15));
        let found = scan::find_flags(&function, flags, &arena);
        assert!(found.values().eq(function.values().filter(|&row| function.flags(row).intersects(flags))));
    }
}
