//! The edges of folding: rounding, NaNs, denormals, and what has no single result.

use super::*;
use crate::{Function, GlobalId};

fn same_type(opcode: Opcode, ty: Type, args: &[u64]) -> Option<u64> {
    scalar(opcode, ty, ty, 0, args)
}

#[test]
fn integers_wrap_saturate_and_rotate_at_their_width() {
    assert_eq!(same_type(Opcode::Add, Type::I8, &[200, 100]), Some(44));
    assert_eq!(same_type(Opcode::SAddSat, Type::I8, &[100, 100]), Some(127));
    assert_eq!(same_type(Opcode::SSubSat, Type::I64, &[1 << 63, 1]), Some(1 << 63));
    assert_eq!(same_type(Opcode::FunnelShl, Type::I8, &[0x81, 0x81, 9]), Some(3));
    assert_eq!(same_type(Opcode::FunnelShr, Type::I64, &[1, 2, 0]), Some(2));
    assert_eq!(same_type(Opcode::SMulHigh, Type::I32, &[0xffff_ffff, 2]), Some(0xffff_ffff));
    assert_eq!(same_type(Opcode::Ctlz, Type::I16, &[0]), Some(16));
}

#[test]
fn what_has_no_single_result_is_declined() {
    assert_eq!(same_type(Opcode::UDiv, Type::I32, &[1, 0]), None);
    assert_eq!(same_type(Opcode::SRem, Type::I8, &[0x80, 0xff]), None);
    assert_eq!(same_type(Opcode::Shl, Type::I32, &[1, 32]), None);
    assert_eq!(scalar(Opcode::FpToUi, Type::I8, Type::F64, 0, &[256f64.to_bits()]), None);
    assert_eq!(scalar(Opcode::FpToUi, Type::I8, Type::F64, 0, &[(-0.9f64).to_bits()]), Some(0));
    assert_eq!(same_type(Opcode::MinNum, Type::F32, &[0x7f80_0001, 0]), None);
}

#[test]
fn denormals_fold_only_where_the_mode_keeps_them() {
    let halved = [0x0080_0000, 0x3f00_0000];
    assert_eq!(same_type(Opcode::FMul, Type::F32, &halved), None);
    assert_eq!(scalar_in_mode(Opcode::FMul, Type::F32, Type::F32, 0, &halved, Denormals::KEPT), Some(0x0040_0000));
    assert_eq!(same_type(Opcode::FNeg, Type::F32, &[1]), Some(0x8000_0001));
}

#[test]
fn narrowing_rounds_once() {
    let above_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-50);
    assert_eq!(scalar(Opcode::FpTrunc, Type::F16, Type::F64, 0, &[above_a_tie.to_bits()]), Some(0x3c01));
    assert_eq!(scalar(Opcode::FpTrunc, Type::F16, Type::F64, 0, &[1e300f64.to_bits()]), Some(0x7c00));
    let integer = (1 << 60) + (1 << 36) + 1;
    assert_eq!(scalar(Opcode::UiToFp, Type::F32, Type::I64, 0, &[integer]), Some((integer as f32).to_bits().into()));
}

#[test]
fn nans_are_quieted_and_zeros_are_ordered() {
    assert_eq!(same_type(Opcode::FAdd, Type::F32, &[0, 0xff80_0001]), Some(0xffc0_0001));
    assert_eq!(same_type(Opcode::MaxNum, Type::F16, &[0x7e00, 0x3c00]), Some(0x3c00));
    assert_eq!(same_type(Opcode::Minimum, Type::F16, &[0, 0x8000]), Some(0x8000));
    assert_eq!(scalar(Opcode::FpExt, Type::F32, Type::F16, 0, &[0xfc01]), Some(0xffc0_2000));
    assert_eq!(scalar(Opcode::IsFpClass, Type::I1, Type::F16, 1 << 2, &[0xfc00]), Some(1));
    assert_eq!(scalar(Opcode::IsFpClass, Type::I1, Type::F16, 1 << 7, &[1]), Some(1));
}

#[test]
fn vectors_fold_by_lane_and_regroup() {
    let mut function = Function::new(GlobalId(0), []);
    let ty = Type::I16.vector(2);
    let lanes = [1, 0xffff].map(|bits| function.make_constant(Type::I16, bits));
    let (list, splat) = (function.make_constant_list(ty, &lanes), function.make_constant(ty, 2));
    let sum = operation(&mut function, Opcode::Add, ty, &[list, splat], 0, Denormals::UNKNOWN).unwrap();
    let word = operation(&mut function, Opcode::Bitcast, Type::I32, &[sum], 0, Denormals::UNKNOWN).unwrap();
    assert_eq!(function.constant(word), Some(0x0001_0003));
}
