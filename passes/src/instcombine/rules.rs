//! The index of the rules, by opcode, and the few that hold for whole families of opcodes.
//!
//! A rule gives the value that replaces its instruction, or the instruction itself after changing it in place.
//! Rules are tried in the order listed, and a later one may rely on the earlier ones not having fired. One that is
//! followed by opcodes is tried only if one of the first two operands has such an opcode.

use comber_core::{Opcode, Type, Value, fold};
use smallvec::SmallVec;

use super::{
    Combiner, Node, aggregate, arithmetic, bitwise, bytes, cast, compare, conditions, control, demanded, float,
};
use super::{freeze, intrinsic, launch, memory, over_phi, phi, select, shift, vector};

pub type Operands = SmallVec<[Value; 4]>;

/// A set of opcodes, as a bit for each.
const fn set_of(opcodes: &[Opcode]) -> u128 {
    let (mut set, mut index) = (0, 0);
    while index < opcodes.len() {
        set |= 1 << opcodes[index] as u32;
        index += 1;
    }
    set
}

/// The set that holds each opcode alone: a load is cheaper than a shift of 128 bits.
static SINGLETONS: [u128; Opcode::ALL.len()] = {
    let (mut sets, mut index) = ([0; Opcode::ALL.len()], 0);
    while index < sets.len() {
        sets[index] = 1 << index;
        index += 1;
    }
    sets
};

// One line for each group of rules reads better than one for each rule.
#[rustfmt::skip]
pub fn apply(combiner: &mut Combiner<'_>, inst: Value) -> Option<Value> {
    use Opcode::*;
    let node = &Node::read(combiner, inst);
    let operands = SINGLETONS[combiner.opcode(node.left) as usize] | SINGLETONS[combiner.opcode(node.right) as usize];
    macro_rules! first_of {
        ($($($rule:ident)::+ $([$($operand:ident)+])?),* $(,)?) => {{
            $(if true $(&& operands & const { set_of(&[$($operand),+]) } != 0)?
                && let Some(result) = $($rule)::+(combiner, node)
            {
                return Some(result);
            })*
        }};
    }
    if node.opcode.is_pure() {
        if combiner.opcode(node.left).is_constant() {
            first_of![fold_constants, move_constant_right];
        }
        first_of![propagate_undefined[Undef Poison], vector::lane_by_lane[BuildVector], known_result];
    }
    match node.opcode {
        opcode if opcode.is_integer_arithmetic() && node.width() > 64 => first_of![arithmetic::identity[Const]],
        Add => first_of![
            arithmetic::identity[Const], arithmetic::merge_constants[Add Or], arithmetic::add_of_difference[Sub Xor],
            arithmetic::add_of_multiples, arithmetic::add_of_offsets[Add], shift::funnel[LShr],
            cast::narrow_small_result, arithmetic::infer_no_wrap,
        ],
        Sub => first_of![
            arithmetic::sub_constant[Const], arithmetic::sub_cancels, arithmetic::sub_of_negation[Sub ZExt SExt],
            arithmetic::sub_from_constant[Const], cast::narrow_small_result, arithmetic::infer_no_wrap,
        ],
        Mul => first_of![
            arithmetic::identity[Const], arithmetic::merge_constants[Mul], arithmetic::mul_as_shift[Const Shl],
            arithmetic::mul_of_scaled[Shl Sub], arithmetic::scale_offset[Add], arithmetic::mul_by_boolean[ZExt],
            cast::narrow_small_result, arithmetic::infer_no_wrap,
        ],
        UDiv | URem => first_of![arithmetic::identity, arithmetic::unsigned_division, cast::narrow_small_result],
        SDiv | SRem => first_of![arithmetic::identity, arithmetic::signed_division],
        SMin | SMax | UMin | UMax => first_of![
            arithmetic::decided_extreme, arithmetic::merge_constants, cast::narrow_small_result,
        ],
        UAddSat | SAddSat | USubSat | SSubSat => first_of![arithmetic::identity],
        Abs => first_of![arithmetic::abs],
        Ctlz | Cttz => first_of![bitwise::count_in_nonzero],
        ByteSwap | BitReverse => first_of![bitwise::involution],
        Shl | LShr | AShr => first_of![
            arithmetic::identity[Const], shift::oversized, shift::same_direction[Shl LShr AShr Mul],
            shift::there_and_back[Shl LShr AShr], shift::of_known_sign, arithmetic::scale_offset[Add],
            demanded::shifted_bits[Const], cast::narrow_small_result, arithmetic::infer_no_wrap,
        ],
        FunnelShl | FunnelShr => first_of![shift::funnel_by_constant],
        And | Or | Xor => first_of![
            bitwise::redundant_operand, arithmetic::merge_constants[Const ConstList], bitwise::absorb[And Or Xor],
            bitwise::complement[Xor ICmp FCmp Add], conditions::merge[ICmp FCmp], demanded::masked_bits[Const],
            bitwise::mask_by_boolean[ZExt SExt], bitwise::factor[ZExt SExt Shl LShr AShr And Or Select],
            bitwise::masked_merge[Select], shift::funnel[LShr], cast::narrow_small_result, bitwise::infer_disjoint,
            bytes::swap[Or And FunnelShl FunnelShr],
        ],

        FAdd | FSub => first_of![float::add_zero, float::add_of_negation[FNeg], float::merge_constants[Const]],
        FMul => first_of![float::trivial_product[Const], float::cancel_signs[FNeg], float::merge_constants[Const]],
        FDiv => first_of![float::div_as_mul[Const], float::cancel_signs[FNeg]],
        Fma | FMulAdd => first_of![float::fma_with_constant],
        FNeg => first_of![float::negation[FNeg FMul FDiv FSub]],
        FAbs | CopySign => first_of![float::sign_overridden],
        MinNum | MaxNum | Minimum | Maximum => first_of![float::extreme],
        Floor | Ceil | FTrunc | RoundEven | Round => first_of![float::already_integral],
        Ldexp => first_of![float::scale_by_zero],

        Trunc => first_of![
            cast::trunc_of_cast, cast::high_product[LShr AShr], demanded::truncated_bits, cast::narrow_operation,
        ],
        ZExt | SExt => first_of![
            cast::extension_of_cast[ZExt SExt Trunc], cast::sext_of_non_negative, cast::extended_sign_test[ICmp],
        ],
        FpTrunc | FpExt => first_of![float::conversion_of_extension[FpExt], float::narrow_operation],
        UiToFp | SiToFp => first_of![cast::float_from_small_integer],
        FpToUi | FpToSi => first_of![cast::integer_round_trip[FTrunc UiToFp SiToFp]],
        Bitcast | PtrToInt | IntToPtr | AddrSpaceCast => first_of![cast::reinterpretation],

        ICmp => first_of![
            compare::constant_to_the_right, compare::decided, compare::make_strict[Const], compare::of_boolean,
            compare::of_extensions[ZExt SExt], compare::equality_of_operation[Add Sub Xor And Shl SRem],
            compare::of_offset[Add], compare::sign_test[Sub AShr], compare::narrow, launch::group_is_whole[Intrinsic],
        ],
        FCmp => first_of![compare::constant_to_the_right, float::decided_compare, float::compare_through[FNeg FpExt]],
        IsFpClass => first_of![float::trivial_class],
        Select => first_of![
            select::decided, select::inverted_condition[Xor], select::of_booleans, select::as_extension[Const],
            select::repeated_condition, select::of_equal_values[ICmp], select::as_extreme[ICmp], select::as_abs[ICmp],
            select::as_float_extreme[FCmp], select::of_like_operations, vector::select_with_shared_lanes,
            over_phi::select[Phi ICmp FCmp],
        ],
        Freeze => first_of![freeze::of_well_defined, freeze::push_toward_inputs],
        Gep => first_of![memory::gep_of_nothing, memory::gep_by_constant[Const], memory::gep_by_scaled_index[Shl]],
        ExtractElement => first_of![vector::extract_from_source, vector::extract_from_operation],
        InsertElement => first_of![vector::insert_same_lane[ExtractElement Poison], vector::insert_as_build],
        Shuffle => first_of![vector::shuffle],
        BuildVector => first_of![vector::rebuilt[ExtractElement]],
        ExtractValue => first_of![aggregate::extract_inserted[InsertValue]],
        InsertValue => first_of![aggregate::insert_same_member[ExtractValue InsertValue]],

        Phi => first_of![phi::trivial, phi::merge_like_operations],
        Load => first_of![
            memory::load_from_constant[GlobalAddress Gep AddrSpaceCast], launch::load_of_launch_state[Gep],
            memory::raise_alignment,
        ],
        Store => first_of![memory::store_of_nothing[Poison], memory::raise_alignment],
        MemCopy | MemMove | MemSet => first_of![memory::empty_transfer],
        Intrinsic => first_of![launch::work_item_id, intrinsic::simplify],
        CondBr | Switch => first_of![control::branch_on_constant[Const], control::branch_on_inverse[Xor]],
        _ => {}
    }
    if operands & const { set_of(&[Select, Phi]) } != 0 && node.opcode < Select && is_lane_wise(combiner, inst) {
        first_of![select::operation_on_constant_arms[Select], over_phi::operation[Phi]];
    }
    None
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
    let known = combiner.bits(node.inst);
    // The lowest bit tells most values apart without working out a mask.
    let bits = ((known.zeros | known.ones) & 1 != 0 && node.ty.is_int()).then(|| known.constant())??;
    Some(combiner.int(node.ty, bits))
}
