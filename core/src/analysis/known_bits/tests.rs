//! Checks the table against constant folding on every input of small operations.

use super::*;
use crate::{Flags, GlobalId, Opcode, Place, Type, fold, sign_extend};

const WIDTH: u32 = 4;
const NIBBLE: Type = Type::int(WIDTH);

/// Every description of a nibble, with the numbers that it admits.
fn descriptions() -> Vec<(Bits, Vec<u64>)> {
    let blank = Bits::unknown(NIBBLE);
    let masks = (0..16).flat_map(|zeros| (0..16).filter(move |ones| zeros & ones == 0).map(move |ones| (zeros, ones)));
    let rows = masks.map(|(zeros, ones)| blank.with(zeros, ones)).chain((2..=WIDTH).map(|it| blank.with_sign_bits(it)));
    rows.map(|row| (row, (0..16).filter(|&number| admits(row, number)).collect())).collect()
}

fn admits(row: Bits, number: u64) -> bool {
    let (least, greatest) = row.signed_range();
    number & row.zeros == 0 && !number & row.ones == 0 && (least..=greatest).contains(&sign_extend(number, row.width()))
}

#[test]
fn every_result_of_integer_arithmetic_is_admitted() {
    let (arena, descriptions) = (Bump::new(), descriptions());
    let opcodes = Opcode::ALL.iter().filter(|it| (Opcode::Add..=Opcode::SMulHigh).contains(it));
    let casts = [(Opcode::SExt, Type::I8), (Opcode::ZExt, Type::I8), (Opcode::Trunc, Type::int(3))];
    let unary = [Opcode::Abs, Opcode::Ctlz, Opcode::Ctpop].map(|it| (it, NIBBLE)).into_iter().chain(casts);
    for (opcode, ty, count) in opcodes.map(|&it| (it, NIBBLE, 2)).chain(unary.map(|(it, ty)| (it, ty, 1))) {
        let mut function = Function::new(GlobalId(0), [NIBBLE; 2]);
        let inst = function.create(opcode, ty, &[Value(0), Value(1)][..count], 0);
        let mut known = KnownBits::of_leaves(&function, &arena);
        for ((left, lefts), (right, rights)) in
            descriptions.iter().flat_map(|a| descriptions.iter().map(move |b| (a, b)))
        {
            (known.rows[0], known.rows[1]) = (*left, *right);
            known.update(&function, inst);
            for args in lefts.iter().flat_map(|&a| rights.iter().map(move |&b| [a, b])) {
                let result = fold::scalar(opcode, ty, NIBBLE, 0, &args[..count]);
                assert!(result.is_none_or(|it| admits(known.get(inst), it)), "{opcode:?} {args:?} {left:?} {right:?}");
            }
        }
    }
}

#[test]
fn nothing_passes_through_a_freeze_of_what_may_be_poison() {
    let mut function = Function::new(GlobalId(0), [Type::I32]);
    let mut builder = function.at(Place::End(crate::Block::ENTRY));
    let masked = builder.binary_with(Opcode::And, Value(0), 0xff);
    let frozen = builder.unary(Opcode::Freeze, masked);
    let masked_again = builder.binary_with(Opcode::And, frozen, 0xf);
    let frozen_again = builder.unary(Opcode::Freeze, masked_again);
    builder.ret(Some(frozen_again));
    let arena = Bump::new();
    let known = KnownBits::new(&function, &arena);
    assert_eq!([masked, frozen, frozen_again].map(|it| known.leading_zeros(it)), [24, 0, 28]);
}

#[test]
fn a_counter_keeps_its_alignment_and_sign() {
    let mut function = Function::new(GlobalId(0), []);
    let (header, start, step) =
        (function.add_block(), function.make_int(Type::I32, 8), function.make_int(Type::I32, 4));
    function.at(Place::End(crate::Block::ENTRY)).br(header);
    let mut builder = function.at(Place::End(header));
    let counter = builder.phi(Type::I32, &[start], &[crate::Block::ENTRY]);
    let next = builder.arithmetic(Opcode::Add, &[counter, step], Flags::NSW);
    builder.br(header);
    function.add_pair(counter, next, header);
    let arena = Bump::new();
    assert_eq!(KnownBits::new(&function, &arena).zeros(counter), 0x8000_0003);
}
