//! The cost model: what each IR instruction is expected to become on a chip.
//!
//! The tables price an opcode on a class of type. This file picks the row for an instruction where it stands,
//! and spots what selection will fold away: a product that fuses, a constant offset, a shift in an addition.

mod price;
mod report;
mod table;

use comber_core::{Access, CostKind, CostModel, DenormalMode, Flags, Function, Intrinsic, Opcode, Type, Value};
pub use report::write_report;

use crate::atomics;
use crate::isa::Op;
use crate::matrix_rows;
use crate::target::{Features, Target};
use price::Price;
use table::Class;

/// The widest load or store.
const BYTES_PER_ACCESS: u32 = 16;
/// Copies and fills up to this length become straight-line code.
const MAX_UNROLLED_BYTES: u64 = 256;
/// What waiting for a load adds to its latency, on LLVM's scale.
const LOAD_WAIT: u32 = 3;
/// The cycles of an instruction on doubles, on a chip with [`Features::FAST_DOUBLES`].
const FAST_DOUBLE_RATE: u32 = 2;
/// How far after a product its addition is looked for; the bound keeps a block's cost linear.
const FUSION_WINDOW: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct AmdgpuCosts {
    target: Target,
}

impl AmdgpuCosts {
    pub fn new(target: Target) -> Self {
        Self { target }
    }

    fn price(&self, function: &Function, inst: Value, use_counts: &[u32]) -> Price {
        use Opcode::*;
        let (opcode, ty) = (function.opcode(inst), function.ty(inst));
        let constant = |index: usize| function.constant(function.operand(inst, index));
        let operand_type = |index: usize| function.ty(function.operand(inst, index));
        let operand_is = |index: usize, opcode: Opcode| function.opcode(function.operand(inst, index)) == opcode;
        let is_extension = |index: usize| operand_is(index, ZExt) || operand_is(index, SExt);
        match opcode {
            FMul if self.will_fuse(function, inst, use_counts) => Price::FREE,
            Mul if constant(1).is_some_and(u64::is_power_of_two) => of_type(Shl, ty),
            UDiv | URem | SDiv | SRem if constant(1).is_some() => {
                match (opcode, constant(1).is_some_and(u64::is_power_of_two)) {
                    (UDiv | URem, true) => of_type(LShr, ty),
                    (_, true) => of_type(Add, ty).times(4),
                    _ => table::division_by_constant(opcode, Class::of(ty)).times(pieces(opcode, ty)),
                }
            }
            FDiv | Sqrt if ty.element() != Type::F64 && function.flags(inst).contains(Flags::APPROXIMATE) => {
                table::approximation(opcode, false).times(ty.lanes())
            }
            FDiv | Sqrt if ty.element() == Type::F32 && function.imm(inst) != 0 => {
                table::approximation(opcode, true).times(ty.lanes())
            }
            Add | Or | Xor if absorbs_operand(function, inst, use_counts) => Price::FREE,
            Gep => address(function, inst),
            // Loads extend for nothing, and the zero half of a pair is seldom written out.
            ZExt | SExt if operand_is(0, Load) && operand_type(0).element_bits() < 32 => Price::FREE,
            ZExt if operand_type(0).element_bits() == 32 => Price::FREE,
            Mul if ty.element_bits() == 64 && is_extension(0) && (is_extension(1) || constant(1).is_some()) => {
                Price::of(Op::v_mad_u64_u32).times(ty.lanes())
            }
            Fence if !function.access(inst).ordering.acquires() => Price::of(Op::s_waitcnt),
            ExtractElement if constant(1).is_none() => indexed_lane(operand_type(0)),
            InsertElement if constant(2).is_none() => indexed_lane(ty),
            ExtractElement if is_packed_type(ty) => Price::full_rate(u32::from(constant(1) != Some(0))),
            InsertElement if is_packed_type(ty) => Price::full_rate(1),
            BuildVector | Shuffle if is_packed_type(ty) => Price::full_rate(ty.lanes() / 2),
            ICmp | FCmp | IsFpClass => of_type(opcode, operand_type(0)),
            Select if ty.element() == Type::I1 && (constant(1).is_some() || constant(2).is_some()) => of_type(And, ty),
            _ if opcode.is_cast() => table::operation(opcode, table::cast_class(operand_type(0), ty)).times(ty.lanes()),
            Store => accesses(operand_type(1).bytes()),
            AtomicRmw if !self.has_atomic(function.access(inst), operand_type(0), ty) => table::ATOMIC_LOOP,
            MemCopy | MemMove | MemSet => match constant(2).filter(|&bytes| bytes <= MAX_UNROLLED_BYTES) {
                Some(bytes) => accesses(bytes as u32).times(if opcode == MemSet { 1 } else { 2 }),
                None => table::MEMORY_LOOP,
            },
            Call => {
                let moves = function.operands(inst).skip(1).map(|argument| function.ty(argument).dwords().max(1));
                table::CALL.and(Price::full_rate(moves.sum()))
            }
            Intrinsic => self.intrinsic_price(function, inst),
            _ => of_type(opcode, ty),
        }
    }

    /// The tables have the rate of doubles on consumer chips.
    fn on_chip(&self, price: Price, is_double: impl FnOnce() -> bool) -> Price {
        let is_faster = self.target.has(Features::FAST_DOUBLES) && is_double();
        if is_faster {
            Price { cycles: price.cycles.min(FAST_DOUBLE_RATE * price.instructions), ..price }
        } else {
            price
        }
    }

    fn intrinsic_price(&self, function: &Function, inst: Value) -> Price {
        let (intrinsic, variant) = Intrinsic::from_imm(function.imm(inst));
        if let Some(&op) = matrix_rows::candidates(intrinsic, variant).iter().find(|op| op.exists_on(self.target.chip))
        {
            return Price::of(op);
        }
        let is_work_item_id =
            matches!(intrinsic, Intrinsic::WorkitemIdX | Intrinsic::WorkitemIdY | Intrinsic::WorkitemIdZ);
        if is_work_item_id && self.target.has(Features::PACKED_WORK_ITEM_IDS) {
            return Price::of(Op::v_bfe_u32);
        }
        let ty =
            function.operands(inst).map(|argument| function.ty(argument)).max_by_key(|ty| (ty.lanes(), ty.is_float()));
        let ty = ty.unwrap_or(function.ty(inst));
        table::intrinsic(intrinsic, Class::of(ty))
            .map_or(table::single_instruction(intrinsic), |lane| lane.times(ty.lanes()))
    }

    fn has_atomic(&self, access: Access, address: Type, ty: Type) -> bool {
        atomics::is_native(access, ty, address.address_space(), self.target.chip, DenormalMode::Flush)
    }

    /// Selection fuses a one-use product with the addition in its block, when both allow it.
    fn will_fuse(&self, function: &Function, product: Value, use_counts: &[u32]) -> bool {
        let may_contract = |inst: Value| function.flags(inst).contains(Flags::CONTRACT);
        let is_candidate = |value: Value| {
            function.opcode(value) == Opcode::FMul
                && may_contract(value)
                && use_counts.get(value.index()) == Some(&1)
                && function.block_of(value) == function.block_of(product)
        };
        if !is_candidate(product) || !self.has_fast_fma(function.ty(product)) {
            return false;
        }
        let mut value = product;
        for inst in std::iter::successors(function.next(product), |&inst| function.next(inst)).take(FUSION_WINDOW) {
            if !function.operands(inst).any(|operand| operand == value) {
                continue;
            }
            match function.opcode(inst) {
                Opcode::Freeze | Opcode::FNeg if use_counts.get(inst.index()) == Some(&1) => value = inst,
                // Of two products, only the first fuses.
                Opcode::FAdd | Opcode::FSub => {
                    let first = function.operand(inst, 0);
                    return may_contract(inst) && (first == value || !is_candidate(first));
                }
                _ => return false,
            }
        }
        false
    }
}

impl CostModel for AmdgpuCosts {
    fn cost(&self, function: &Function, inst: Value, use_counts: &[u32], kind: CostKind) -> u32 {
        match function.opcode(inst) {
            // The key counts for the default edge.
            Opcode::Switch => {
                function.operand_count(inst) as u32 * self.operation_cost(Opcode::Switch, Type::VOID, kind)
            }
            opcode @ (Opcode::Phi | Opcode::Load) => self.operation_cost(opcode, function.ty(inst), kind),
            opcode if opcode.is_terminator() => self.operation_cost(opcode, Type::VOID, kind),
            opcode => {
                let mut types = std::iter::once(inst).chain(function.operands(inst).take(1)).map(|it| function.ty(it));
                let is_double = || opcode.is_pure() && types.any(|ty| ty.element() == Type::F64);
                self.on_chip(self.price(function, inst, use_counts), is_double).as_kind(kind)
            }
        }
    }

    fn operation_cost(&self, opcode: Opcode, ty: Type, kind: CostKind) -> u32 {
        match opcode {
            Opcode::Phi => table::PHI.as_kind(kind),
            Opcode::Br => table::BRANCH.as_kind(kind),
            Opcode::CondBr => table::CONDITIONAL_BRANCH.as_kind(kind),
            // One edge: a compare and a branch.
            Opcode::Switch => table::CONDITIONAL_BRANCH.as_kind(kind) + 1,
            Opcode::Ret => table::RETURN.as_kind(kind),
            Opcode::Load if kind == CostKind::Latency => accesses(ty.bytes()).cycles + LOAD_WAIT,
            // With an unknown mask, about half of the registers are already in place.
            Opcode::Shuffle => ty.dwords().div_ceil(2),
            _ => self.on_chip(of_type(opcode, ty), || ty.element() == Type::F64).as_kind(kind),
        }
    }

    fn has_fast_fma(&self, ty: Type) -> bool {
        let cycles = |opcode| table::operation(opcode, Class::of(ty)).cycles;
        matches!(Class::of(ty), Class::F16 | Class::F32 | Class::F64)
            && cycles(Opcode::Fma) < cycles(Opcode::FMul) + cycles(Opcode::FAdd)
    }
}

/// An opcode on a whole scalar or vector, with nothing known of its operands.
fn of_type(opcode: Opcode, ty: Type) -> Price {
    use Opcode::*;
    match opcode {
        _ if opcode.is_pure() => table::operation(opcode, Class::of(ty)).times(pieces(opcode, ty)),
        Load | Store => accesses(ty.bytes()),
        Fence => table::FENCE,
        MemCopy | MemMove | MemSet => table::MEMORY_LOOP,
        Call => table::CALL,
        AtomicRmw | CmpXchg | Intrinsic | InlineAsm => Price::full_rate(1),
        _ => Price::FREE,
    }
}

/// How many times a table row is needed to cover the type.
fn pieces(opcode: Opcode, ty: Type) -> u32 {
    if ty.element() == Type::F16 && table::is_packed(opcode) {
        return ty.lanes().div_ceil(2);
    }
    let words = ty.element_bits().div_ceil(64).max(1);
    let is_quadratic = opcode == Opcode::Mul || opcode.is_integer_division();
    ty.lanes().saturating_mul(if is_quadratic { words * words } else { words })
}

/// A constant offset goes into the access, also one inside the index: its neighbours then share the rest.
/// A parameter mostly serves as a scalar base, so only the index is scaled.
fn address(function: &Function, gep: Value) -> Price {
    use Opcode::*;
    let ([base, mut index], ty) = (function.args(gep), function.ty(gep));
    if matches!(function.opcode(index), ZExt | SExt) {
        index = function.operand(index, 0);
    }
    let is_offset =
        matches!(function.opcode(index), Add | Or) && function.constant(function.operand(index, 1)).is_some();
    if is_offset || function.constant(index).is_some() {
        Price::FREE
    } else if ty.element_bits() < 64 || function.opcode(base) == Param {
        Price::of(Op::v_lshl_add_u32).times(ty.lanes())
    } else {
        of_type(Gep, ty).and(of_type(Shl, ty).times(u32::from(function.imm(gep) != 1)))
    }
}

/// Several elements share a register.
fn is_packed_type(ty: Type) -> bool {
    ty.element() == Type::F16
}

fn accesses(bytes: u32) -> Price {
    Price::full_rate(bytes.div_ceil(BYTES_PER_ACCESS).max(1))
}

fn indexed_lane(vector: Type) -> Price {
    table::INDEXED_LANE.times(vector.lanes() * vector.element().dwords())
}

/// Whether a three-operand instruction such as `v_add3_u32` or `v_lshl_or_b32` does this and an operand at once.
/// Only the inner of a chain's links is absorbed, as one instruction holds two operations and no more.
fn absorbs_operand(function: &Function, inst: Value, use_counts: &[u32]) -> bool {
    let is_absorbable = |outer: Value, inner: Value| {
        use Opcode::*;
        matches!(
            (function.opcode(outer), function.opcode(inner)),
            (Add, Add | Shl | Mul) | (Or, Or | Shl | And) | (Xor, Xor)
        ) && use_counts.get(inner.index()) == Some(&1)
            && function.block_of(inner) == function.block_of(outer)
    };
    function.ty(inst) == Type::I32
        && function.operands(inst).any(|inner| {
            is_absorbable(inst, inner) && !function.operands(inner).any(|innermost| is_absorbable(inner, innermost))
        })
}
