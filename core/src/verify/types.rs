//! The types that each opcode takes and gives.

use super::broken;
use crate::{Error, Function, Globals, Intrinsic, Opcode, Result, Shape, SignatureId, Type, Value};
use crate::{FloatPredicate, IntPredicate, Overload};

#[inline]
pub(super) fn check(function: &Function, globals: &Globals, inst: Value) -> Result<()> {
    let is_typed = match function.opcode(inst).shape() {
        Shape::Fixed(_) => {
            let mut operands = [Type::VOID; 3];
            operands.iter_mut().zip(function.operands(inst)).for_each(|(ty, operand)| *ty = function.ty(operand));
            is_fixed_row_typed(function, globals, inst, operands)
        }
        Shape::List | Shape::Pairs => is_list_row_typed(function, globals, inst),
    };
    if is_typed { Ok(()) } else { Err(mistyped(function, inst)) }
}

#[cold]
fn mistyped(function: &Function, inst: Value) -> Error {
    let operands: Vec<String> = function.operands(inst).map(|operand| function.ty(operand).to_string()).collect();
    broken(function, inst, format_args!("cannot take ({}) and give {}", operands.join(", "), function.ty(inst)))
}

#[inline]
fn is_fixed_row_typed(function: &Function, globals: &Globals, inst: Value, operands: [Type; 3]) -> bool {
    use Opcode::*;
    let (opcode, ty, imm) = (function.opcode(inst), function.ty(inst), function.imm(inst));
    let [first, second, third] = operands;
    let is_uniformly_typed = || operands[..function.operand_count(inst)].iter().all(|&operand| operand == ty);
    let is_test_of_first = || ty == first.with_element(Type::I1);
    let member = || globals.types.member(first, imm.into()).map(|(member, _)| member);
    match opcode {
        ByteSwap => ty.is_int() && first == ty && ty.element_bits() % 16 == 0,
        Ldexp => ty.is_float() && first == ty && second.is_int() && have_one_shape(ty, second),
        _ if opcode.is_integer_arithmetic() => ty.is_int() && is_uniformly_typed(),
        _ if opcode.is_float_arithmetic() => ty.is_float() && is_uniformly_typed(),
        _ if opcode.is_cast() => is_cast_typed(opcode, first, ty),
        _ if opcode.is_memory_access() => is_access_typed(opcode, ty, operands),
        ICmp => {
            let is_known = IntPredicate::ALL.iter().any(|(predicate, _)| predicate.to_imm() == imm);
            (first.is_int() || first.is_pointer()) && first == second && is_test_of_first() && is_known
        }
        FCmp => first.is_float() && first == second && is_test_of_first() && imm <= FloatPredicate::TRUE.to_imm(),
        IsFpClass => first.is_float() && is_test_of_first(),
        Select => {
            let is_condition = first == Type::I1 || ty.is_vector() && first == ty.with_element(Type::I1);
            is_condition && second == ty && third == ty && ty != Type::VOID
        }
        Freeze => first == ty && ty != Type::VOID,
        Gep => ty.is_pointer() && first == ty && second == ty.with_element(ty.address_space().index_type()),
        ExtractElement => first.is_vector() && ty == first.element() && is_scalar_int(second),
        InsertElement => ty.is_vector() && first == ty && second == ty.element() && is_scalar_int(third),
        Shuffle => {
            let is_lane = |&lane: &u32| lane < 2 * first.lanes() || lane == Function::POISON_LANE;
            let are_vectors = first.is_vector() && ty.is_vector() && first == second;
            are_vectors && ty.element() == first.element() && function.shuffle_mask(inst).iter().all(is_lane)
        }
        ExtractValue => member() == Some(ty),
        InsertValue => first == ty && member() == Some(second),
        Alloca => is_address(ty) && first == Type::I32 && imm.is_power_of_two(),
        CondBr => first == Type::I1,
        _ => ty == Type::VOID,
    }
}

fn is_cast_typed(opcode: Opcode, from: Type, to: Type) -> bool {
    use Opcode::*;
    let (narrows, widens) = (to.element_bits() < from.element_bits(), to.element_bits() > from.element_bits());
    let converts = match opcode {
        Trunc => from.is_int() && to.is_int() && narrows,
        ZExt | SExt => from.is_int() && to.is_int() && widens,
        FpTrunc => from.is_float() && to.is_float() && narrows,
        FpExt => from.is_float() && to.is_float() && widens,
        FpToUi | FpToSi => from.is_float() && to.is_int(),
        UiToFp | SiToFp => from.is_int() && to.is_float(),
        PtrToInt => from.is_pointer() && to.is_int(),
        IntToPtr => from.is_int() && to.is_pointer(),
        AddrSpaceCast => from.is_pointer() && to.is_pointer() && from != to,
        _ => {
            let keeps_pointers = from.element() == to.element() || !(from.is_pointer() || to.is_pointer());
            return from.bits() == to.bits() && to.bits() != 0 && keeps_pointers;
        }
    };
    converts && have_one_shape(from, to)
}

fn is_access_typed(opcode: Opcode, ty: Type, [address, second, third]: [Type; 3]) -> bool {
    use Opcode::*;
    let is_typed = match opcode {
        Load => ty != Type::VOID,
        Store => ty == Type::VOID && second != Type::VOID,
        AtomicRmw => second == ty && ty.bits() != 0,
        CmpXchg => second == ty && third == ty && (is_scalar_int(ty) || is_address(ty)),
        MemCopy | MemMove => ty == Type::VOID && is_address(second) && is_scalar_int(third),
        MemSet => ty == Type::VOID && second == Type::I8 && is_scalar_int(third),
        _ => return ty == Type::VOID,
    };
    is_typed && is_address(address)
}

fn is_list_row_typed(function: &Function, globals: &Globals, inst: Value) -> bool {
    let (ty, imm) = (function.ty(inst), function.imm(inst));
    let mut operands = function.operands(inst).map(|operand| function.ty(operand));
    match function.opcode(inst) {
        Opcode::BuildVector => {
            ty.is_vector() && operands.len() == ty.lanes() as usize && operands.all(|element| element == ty.element())
        }
        Opcode::Call => {
            let signature = &globals[SignatureId(imm)];
            operands.next().is_some_and(is_address)
                && signature.result.ty == ty
                && signature.params.iter().all(|param| operands.next() == Some(param.ty))
                && (signature.is_variadic || operands.len() == 0)
        }
        Opcode::Intrinsic => Intrinsic::from_imm(imm).0.overloads().iter().all(|overload| match *overload {
            Overload::Arg(position) if position < 0 => usize::from(position.unsigned_abs()) <= operands.len(),
            Overload::Arg(position) => (position as usize) < operands.len(),
            Overload::Member(index) => globals.types.member(ty, index.into()).is_some(),
            Overload::Result => ty != Type::VOID,
        }),
        Opcode::InlineAsm => (imm as usize) < globals.inline_asm.len(),
        Opcode::Switch => {
            let key = operands.next().unwrap_or(Type::VOID);
            let is_number = |case| matches!(function.opcode(case), Opcode::Const | Opcode::WideConst);
            is_scalar_int(key) && operands.all(|case| case == key) && function.operands(inst).skip(1).all(is_number)
        }
        Opcode::Ret => {
            let result = globals.signature_of(function).result.ty;
            operands.eq((result != Type::VOID).then_some(result))
        }
        // A phi's entries are checked with their edges.
        _ => ty != Type::VOID,
    }
}

fn have_one_shape(first: Type, second: Type) -> bool {
    first.with_element(second.element()) == second
}

fn is_scalar_int(ty: Type) -> bool {
    ty.is_int() && !ty.is_vector()
}

fn is_address(ty: Type) -> bool {
    ty.is_pointer() && !ty.is_vector()
}
