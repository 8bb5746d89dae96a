//! Checks a function against the definition of legal IR. It shares no logic with the code that makes it.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators};
use comber_core::{AddressSpace, Block, Error, Function, Intrinsic, Opcode, Result, Type, Value};

use super::lower::GRAPHICS_RESULT_REGISTERS;
use crate::abi::FunctionContext;

const HALF_PAIR: Type = Type::F16.vector(2);
const SHORT_PAIR: Type = Type::I16.vector(2);
const FLOAT_PAIR: Type = Type::F32.vector(2);

pub fn check(function: &Function, context: &FunctionContext<'_>, arena: &Bump) -> Result<()> {
    let fault = |value: Value, problem: &str| {
        let (name, opcode) = (&context.globals[function.id].name, function.opcode(value).name());
        let message = format!("legal IR of @{name}: {opcode} of type {} {problem}", function.ty(value));
        Err(Error { position: function.position(value), ..Error::internal(message) })
    };
    if let Some(param) = function.params().find(|&param| context.is_kernel || function.ty(param).bits() != 32) {
        return fault(param, "is no argument register");
    }
    let cfg = Cfg::new(function, arena);
    let dominators = Dominators::new(&cfg, arena);
    let is_defined = arena.alloc_slice_fill_copy(function.value_count(), false);
    for &block in cfg.order() {
        if function.terminator(block).is_none() {
            return Err(Error::internal("legal IR has a block without a terminator"));
        }
        for inst in function.instructions(block) {
            let reaches = |value: Value, user: Block| {
                function
                    .block_of(value)
                    .get()
                    .is_none_or(|home| cfg.is_reachable(home) && dominators.dominates(home, user))
            };
            let has_its_operands = if function.opcode(inst) == Opcode::Phi {
                let entries = function.pairs(inst).filter(|&(_, from)| cfg.is_reachable(from));
                entries.clone().count() == cfg.predecessors(block).len()
                    && entries
                        .clone()
                        .all(|(value, from)| function.successors(from).contains(&block) && reaches(value, from))
            } else {
                let comes_first = |value: Value| is_defined[value.index()] || !function.opcode(value).is_instruction();
                function.operands(inst).all(|value| reaches(value, block) && comes_first(value))
            };
            if !has_its_operands {
                return fault(inst, "is not dominated by its operands");
            }
            if !function.operands(inst).all(|operand| is_legal_operand(function, operand)) {
                return fault(inst, "has an illegal constant operand");
            }
            if !is_legal(function, inst) {
                return fault(inst, "is not legal");
            }
            is_defined[inst.index()] = true;
        }
    }
    Ok(())
}

fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::F32 | Type::F64)
}

fn is_pointer(ty: Type) -> bool {
    ty.is_pointer() && !ty.is_vector() && ty.bits() <= 64
}

/// A type that lives in registers in its own right.
fn is_register(ty: Type) -> bool {
    matches!(ty, Type::I1 | Type::I32 | Type::I64 | HALF_PAIR) || is_float(ty) || is_pointer(ty)
}

fn is_words(ty: Type, limit: u32) -> bool {
    ty.element() == Type::I32 && (2..=limit).contains(&ty.lanes())
}

/// A type that an instruction may take or give.
fn is_operand(ty: Type) -> bool {
    is_register(ty) || matches!(ty, Type::I8 | Type::I16 | SHORT_PAIR | FLOAT_PAIR) || is_words(ty, Type::MAX_LANES)
}

fn is_legal_operand(function: &Function, operand: Value) -> bool {
    let ty = function.ty(operand);
    match function.opcode(operand) {
        Opcode::Const | Opcode::Undef | Opcode::Poison => is_register(ty),
        Opcode::GlobalAddress => ty.address_space() != AddressSpace::LOCAL,
        Opcode::WideConst | Opcode::ConstList | Opcode::Removed => false,
        _ => true,
    }
}

fn is_legal(function: &Function, inst: Value) -> bool {
    use Opcode::*;
    let (opcode, ty) = (function.opcode(inst), function.ty(inst));
    let types = || function.operands(inst).map(|operand| function.ty(operand));
    let operand = |index: usize| function.ty(function.operand(inst, index));
    let is_uniform = types().all(|operand| operand == ty);
    match opcode {
        Add | Sub | Mul | Shl | LShr | AShr | SMin | SMax | UMin | UMax if ty == SHORT_PAIR => is_uniform,
        UAddSat | SAddSat | USubSat | SSubSat if ty == SHORT_PAIR => is_uniform,
        FAdd | FSub | FMul | Fma | FMulAdd | FNeg if ty == FLOAT_PAIR => is_uniform,
        Canonicalize if ty == HALF_PAIR => is_uniform,
        And | Or | Xor => is_uniform && matches!(ty, Type::I1 | Type::I32 | Type::I64),
        Add | Sub | Mul | Shl | LShr | AShr => is_uniform && matches!(ty, Type::I32 | Type::I64),
        UDiv | SDiv | URem | SRem | FunnelShl => false,
        _ if opcode.is_integer_arithmetic() => is_uniform && ty == Type::I32,
        FAdd | FSub | FMul | Fma | FMulAdd | FNeg | MinNum | MaxNum => is_uniform && (is_float(ty) || ty == HALF_PAIR),
        Minimum | Maximum => is_uniform && is_float(ty),
        FAbs | CopySign | Floor | Ceil | FTrunc | RoundEven | Canonicalize => is_uniform && is_float(ty),
        FDiv => is_uniform && matches!(ty, Type::F32 | Type::F64) && function.imm(inst) == 0,
        Ldexp => is_float(ty) && types().eq([ty, Type::I32]),
        _ if opcode.is_cast() => is_legal_cast(opcode, operand(0), ty),
        ICmp => operand(0) == operand(1) && (matches!(operand(0), Type::I32 | Type::I64) || is_pointer(operand(0))),
        FCmp | IsFpClass => is_float(operand(0)) && types().all(|other| other == operand(0)),
        Select => is_register(ty) && types().eq([Type::I1, ty, ty]),
        Phi => is_register(ty) && is_uniform,
        Gep => is_pointer(ty) && function.imm(inst) == 1 && types().eq([ty, ty.address_space().index_type()]),
        BuildVector => {
            (is_words(ty, 32) || matches!(ty, HALF_PAIR | FLOAT_PAIR))
                && types().eq((0..ty.lanes()).map(|_| ty.element()))
        }
        ExtractElement => {
            let lane = function.constant(function.operand(inst, 1));
            is_operand(operand(0))
                && operand(0).element() == ty
                && lane.is_some_and(|it| it < operand(0).lanes().into())
        }
        ExtractValue => function.intrinsic(function.operand(inst, 0)) == Some(comber_core::Intrinsic::DivScale),
        Alloca => ty == Type::pointer(AddressSpace::PRIVATE) && operand(0) == Type::I32,
        Load => is_legal_access(function, inst, ty),
        Store => is_legal_access(function, inst, operand(1)),
        AtomicRmw | CmpXchg => {
            let is_private = operand(0).address_space() == AddressSpace::PRIVATE;
            is_legal_access(function, inst, ty) && is_register(ty) && ty.bits() >= 32 && !is_private
        }
        Call => {
            types().skip(1).all(|it| it.bits() == 32)
                && (matches!(ty, Type::VOID | Type::I32) || is_words(ty, GRAPHICS_RESULT_REGISTERS))
        }
        Ret => types().all(|register| register.bits() == 32),
        Intrinsic => function.intrinsic(inst).is_some_and(|it| is_legal_intrinsic(it, ty)) && types().all(is_operand),
        InlineAsm => (ty == Type::VOID || is_operand(ty)) && types().all(is_operand),
        CondBr => operand(0) == Type::I1,
        Fence | Br | Unreachable => true,
        _ => false,
    }
}

fn is_legal_cast(opcode: Opcode, from: Type, to: Type) -> bool {
    use Opcode::*;
    let is_integer_step =
        |short, long| matches!((short, long), (Type::I8 | Type::I16, Type::I32) | (Type::I32, Type::I64));
    let is_float_step = |short, long| matches!((short, long), (Type::F16, Type::F32) | (Type::F32, Type::F64));
    let is_conversion = |integer, float| integer == Type::I32 && matches!(float, Type::F32 | Type::F64);
    let is_address =
        |integer: Type, pointer: Type| is_pointer(pointer) && integer == pointer.address_space().index_type();
    match opcode {
        Trunc => is_integer_step(to, from),
        ZExt | SExt => is_integer_step(from, to) || (from, to) == (Type::I1, Type::I32),
        FpTrunc => is_float_step(to, from),
        FpExt => is_float_step(from, to),
        FpToUi | FpToSi => is_conversion(to, from),
        UiToFp | SiToFp => is_conversion(from, to),
        PtrToInt => is_address(to, from),
        IntToPtr => is_address(from, to),
        Bitcast => is_operand(from) && is_operand(to) && from.bits() == to.bits(),
        _ => false,
    }
}

fn is_legal_access(function: &Function, inst: Value, ty: Type) -> bool {
    let is_aligned = match function.ty(function.operand(inst, 0)).address_space() {
        AddressSpace::GLOBAL | AddressSpace::CONSTANT => true,
        AddressSpace::FLAT | AddressSpace::LOCAL | AddressSpace::PRIVATE => {
            function.access(inst).align >= ty.bytes().min(4)
        }
        _ => false,
    };
    is_aligned && is_operand(ty) && ty != Type::I1 && ty.dwords() <= 16
}

fn is_legal_intrinsic(intrinsic: Intrinsic, result: Type) -> bool {
    use Intrinsic::*;
    let name = intrinsic.name();
    let is_known = match intrinsic {
        Trap | DebugTrap | ReadCycleCounter | ReadSteadyCounter | StackSave | StackRestore => true,
        ReturnAddress | GetFpMode | GetRounding => true,
        WavefrontSize | GroupStaticSize | IsShared | IsPrivate | RsqClamp | FdivFast | MakeBufferRsrc => false,
        _ => name.starts_with("comber.") || name.starts_with("amdgcn.") && !name.contains(".ptr."),
    };
    is_known && (result == Type::VOID || is_operand(result) || intrinsic == DivScale)
}
