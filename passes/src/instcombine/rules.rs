//! The index of the rules, by opcode, and the few that hold for whole families of opcodes.
//!
//! A rule gives the value that replaces its instruction, or the instruction itself after changing it in place.
//! Rules are tried in the order listed, and a later one may rely on the earlier ones not having fired.

use comber_core::{Opcode, Type, Value, fold};
use smallvec::SmallVec;

use super::{
    Combiner, Node, aggregate, arithmetic, bitwise, bytes, cast, compare, conditions, control, demanded, float,
};
use super::{freeze, intrinsic, launch, memory, over_phi, phi, select, shift, vector};

pub type Operands = SmallVec<[Value; 4]>;

pub fn apply(combiner: &mut Combiner<'_>, inst: Value) -> Option<Value> {
    let node = &Node::new(combiner, inst);
    macro_rules! first_of {
        ($($rule:path),* $(,)?) => {{
            $(if let Some(result) = $rule(combiner, node) {
                return Some(result);
            })*
        }};
    }
    use Opcode::*;
    if node.opcode.is_pure() {
        if has_notable_operand(combiner, node) {
            first_of![fold_constants, propagate_undefined, move_constant_right, vector::lane_by_lane];
        }
        if let Some(constant) = known_result(combiner, node) {
            return Some(constant);
        }
    }
    match node.opcode {
        opcode if opcode.is_integer_arithmetic() && node.width() > 64 => first_of![arithmetic::identity],
        Add => first_of![
            arithmetic::identity,
            arithmetic::merge_constants,
            arithmetic::add_of_difference,
            arithmetic::add_of_multiples,
            arithmetic::add_of_offsets,
            shift::funnel,
            cast::narrow_small_result,
            arithmetic::infer_no_wrap,
        ],
        Sub => first_of![
            arithmetic::sub_constant,
            arithmetic::sub_cancels,
            arithmetic::sub_of_negation,
            arithmetic::sub_from_constant,
            cast::narrow_small_result,
            arithmetic::infer_no_wrap,
        ],
        Mul => first_of![
            arithmetic::identity,
            arithmetic::merge_constants,
            arithmetic::mul_as_shift,
            arithmetic::mul_of_scaled,
            arithmetic::scale_offset,
            arithmetic::mul_by_boolean,
            cast::narrow_small_result,
            arithmetic::infer_no_wrap,
        ],
        UDiv | URem => first_of![arithmetic::identity, arithmetic::unsigned_division, cast::narrow_small_result],
        SDiv | SRem => first_of![arithmetic::identity, arithmetic::signed_division],
        SMin | SMax | UMin | UMax => {
            first_of![arithmetic::decided_extreme, arithmetic::merge_constants, cast::narrow_small_result,]
        }
        UAddSat | SAddSat | USubSat | SSubSat => first_of![arithmetic::identity],
        Abs => first_of![arithmetic::abs],
        Ctlz | Cttz => first_of![bitwise::count_in_nonzero],
        ByteSwap | BitReverse => first_of![bitwise::involution],
        Shl | LShr | AShr => first_of![
            arithmetic::identity,
            shift::oversized,
            shift::same_direction,
            shift::there_and_back,
            shift::of_known_sign,
            arithmetic::scale_offset,
            demanded::shifted_bits,
            cast::narrow_small_result,
            arithmetic::infer_no_wrap,
        ],
        FunnelShl | FunnelShr => first_of![shift::funnel_by_constant],
        And | Or | Xor => first_of![
            bitwise::redundant_operand,
            arithmetic::merge_constants,
            bitwise::absorb,
            bitwise::complement,
            conditions::merge,
            demanded::masked_bits,
            bitwise::mask_by_boolean,
            bitwise::factor,
            shift::funnel,
            cast::narrow_small_result,
            bitwise::infer_disjoint,
            bytes::swap,
        ],

        FAdd | FSub => first_of![float::add_zero, float::add_of_negation, float::merge_constants],
        FMul => first_of![float::trivial_product, float::cancel_signs, float::merge_constants],
        FDiv => first_of![float::div_as_mul, float::cancel_signs],
        Fma | FMulAdd => first_of![float::fma_with_constant],
        FNeg => first_of![float::negation],
        FAbs | CopySign => first_of![float::sign_overridden],
        MinNum | MaxNum | Minimum | Maximum => first_of![float::extreme],
        Floor | Ceil | FTrunc | RoundEven | Round => first_of![float::already_integral],
        Ldexp => first_of![float::scale_by_zero],

        Trunc => first_of![cast::trunc_of_cast, cast::high_product, demanded::truncated_bits, cast::narrow_operation],
        ZExt | SExt => first_of![cast::extension_of_cast, cast::sext_of_non_negative, cast::extended_sign_test],
        FpTrunc | FpExt => first_of![float::conversion_of_extension, float::narrow_operation],
        UiToFp | SiToFp => first_of![cast::float_from_small_integer],
        FpToUi | FpToSi => first_of![cast::integer_round_trip],
        Bitcast | PtrToInt | IntToPtr | AddrSpaceCast => first_of![cast::reinterpretation],

        ICmp => first_of![
            compare::constant_to_the_right,
            compare::decided,
            compare::make_strict,
            compare::of_boolean,
            compare::of_extensions,
            compare::equality_of_operation,
            compare::of_offset,
            compare::sign_test,
            compare::narrow,
            launch::group_is_whole,
        ],
        FCmp => first_of![compare::constant_to_the_right, float::decided_compare, float::compare_through],
        IsFpClass => first_of![float::trivial_class],
        Select => first_of![
            select::decided,
            select::inverted_condition,
            select::of_booleans,
            select::as_extension,
            select::repeated_condition,
            select::of_equal_values,
            select::as_extreme,
            select::as_abs,
            select::as_float_extreme,
            select::of_like_operations,
            vector::select_with_shared_lanes,
            over_phi::select,
        ],
        Freeze => first_of![freeze::of_well_defined, freeze::push_toward_inputs],
        Gep => first_of![memory::gep_of_nothing, memory::gep_by_constant, memory::gep_by_scaled_index],
        ExtractElement => first_of![vector::extract_from_source, vector::extract_from_operation],
        InsertElement => first_of![vector::insert_same_lane, vector::insert_as_build],
        Shuffle => first_of![vector::shuffle],
        BuildVector => first_of![vector::rebuilt],
        ExtractValue => first_of![aggregate::extract_inserted],
        InsertValue => first_of![aggregate::insert_same_member],

        Phi => first_of![phi::trivial, phi::merge_like_operations],
        Load => first_of![memory::load_from_constant, launch::load_of_launch_state, memory::raise_alignment],
        Store => first_of![memory::store_of_nothing, memory::raise_alignment],
        MemCopy | MemMove | MemSet => first_of![memory::empty_transfer],
        Intrinsic => first_of![launch::work_item_id, intrinsic::simplify],
        CondBr | Switch => first_of![control::branch_on_constant, control::branch_on_inverse],
        _ => {}
    }
    let is_merge = |operand: Value| matches!(combiner.opcode(operand), Select | Phi);
    if node.opcode < Select && (is_merge(node.left) || is_merge(node.right)) && is_lane_wise(combiner, inst) {
        first_of![select::operation_on_constant_arms, over_phi::operation];
    }
    None
}

/// Most instructions have none, and skip the rules that all pure opcodes share.
#[inline]
fn has_notable_operand(combiner: &Combiner<'_>, node: &Node) -> bool {
    let left = combiner.opcode(node.left);
    left.is_constant() || left == Opcode::BuildVector || combiner.is_undefined(node.right)
}

/// Each lane of the result depends on that lane of the operands alone.
pub fn is_lane_wise(combiner: &Combiner<'_>, inst: Value) -> bool {
    let (opcode, ty) = (combiner.opcode(inst), combiner.ty(inst));
    let same_shape = || combiner.ty(combiner.operand(inst, 0)).with_element(Type::I1) == ty.with_element(Type::I1);
    (Opcode::Add..=Opcode::Gep).contains(&opcode) && !ty.is_aggregate() && (opcode != Opcode::Bitcast || same_shape())
}

fn fold_constants(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    fold::instruction(combiner.function, node.inst, combiner.denormals).map(|folded| combiner.track(folded))
}

/// `op x, poison` is poison, and an integer `undef` may as well be zero.
fn propagate_undefined(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.opcode >= Opcode::Select {
        return None;
    }
    let index = [node.left, node.right].iter().position(|&operand| combiner.is_undefined(operand))?;
    if combiner.opcode(combiner.operand(node.inst, index)) == Opcode::Poison {
        return Some(combiner.poison(node.ty));
    }
    (node.opcode.is_integer_arithmetic() && !node.opcode.is_integer_division()).then(|| {
        let zero = combiner.int(node.ty, 0);
        combiner.set_operand(node.inst, index, zero)
    })
}

fn move_constant_right(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_reversed = combiner.opcode(node.left).is_constant() && !combiner.opcode(node.right).is_constant();
    (is_reversed && node.opcode.is_commutative()).then(|| combiner.swap_operands(node.inst, 0))
}

/// An integer whose bits are all known is a constant.
#[inline]
fn known_result(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let bits = combiner.bits(node.inst).constant().filter(|_| node.ty.is_int())?;
    Some(combiner.int(node.ty, bits))
}
