//! Intrinsics: those that are expanded or folded here, and the operands of those that selection takes as they are.

use comber_core::{AddressSpace, Block, Flags, Intrinsic, Opcode, Place, Range, Result, Type, Value};
use smallvec::SmallVec;

use super::layout::{is_packed, resting_parts};
use super::memory::piece_type;
use super::{Lowering, Op, Parts};
use crate::legalize::emit::HALF_PAIR;
use crate::legalize::expand::{Scalar, part_type};

/// The widest operand that an instruction or a register tuple can be.
const MAX_OPERAND_DWORDS: u32 = 32;
/// In `llvm.amdgcn.icmp`, the first of the signed predicates.
const FIRST_SIGNED_PREDICATE: u64 = 38;

impl<'a> Lowering<'a> {
    pub(super) fn lower_intrinsic(&mut self, inst: Value) -> Result<()> {
        use Intrinsic::*;
        let op = self.op(inst);
        let intrinsic = Intrinsic::from_imm(op.imm).0;
        if let Some(opcode) = reduction(intrinsic) {
            self.lower_reduction(inst, Op::new(opcode, op.ty).with_flags(op.flags & Flags::FAST_MATH));
            return Ok(());
        }
        match intrinsic {
            Sin | Cos | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Powi | MinimumNum | MaximumNum | UShlSat
            | SShlSat | FpToSiSat | FpToUiSat | LRint | LLRint | LRound | LLRound | UCmp | SCmp | PtrMask => {
                return self.lower_portable(inst, op);
            }
            Frexp | UAddOverflow | SAddOverflow | USubOverflow | SSubOverflow | UMulOverflow | SMulOverflow => {
                self.lower_two_results(inst, intrinsic);
            }
            ReadFirstLane | ReadLane | WriteLane | Permlane16 | Permlanex16 | Permlane64 | UpdateDpp | MovDpp
            | MovDpp8 | WaveShuffle => {
                return self.lower_lane_move(inst, op);
            }
            Kill | Demote | LiveMask | PsLive | InitExec | InitExecFromInput | ImplicitBufferPtr | Wqm | SoftWqm
            | StrictWqm | StrictWwm | SetInactive => return self.lower_lane_mode(inst, op),
            RawBufferLoadLds | RawPtrBufferLoadLds | StructBufferLoadLds | StructPtrBufferLoadLds => {
                return self.lower_load_into_lds(inst, op);
            }
            Export | ExportCompressed | ExportRow if self.source.ty(self.source.operand(inst, 2)).bits() != 32 => {
                return Err(self.unsupported("an export of values that are not 32 bits wide"));
            }
            _ if intrinsic == LdsParamLoad || intrinsic.is_quad_interpolation() => return self.pass_through(inst, op),
            WorkitemIdX => self.lower_work_item_id(inst, op, 0),
            WorkitemIdY => self.lower_work_item_id(inst, op, 1),
            WorkitemIdZ => self.lower_work_item_id(inst, op, 2),
            Ballot | WaveICmp | WaveFCmp => return self.lower_wave_mask(inst, op),
            DivScale => return self.lower_div_scale(inst, op),
            MakeBufferRsrc => self.lower_make_resource(inst),
            VaStart | VaCopy => return self.lower_list_start(inst),
            Class if op.ty.is_vector() || self.source.ty(self.source.operand(inst, 0)) == Type::BF16 => {
                return Err(self.unsupported("llvm.amdgcn.class on a vector or a bfloat"));
            }
            _ if (intrinsic.wave_reduction().is_some() || matches!(intrinsic, SWqm | SQuadmask | SSendmsgRtn))
                && !matches!(op.ty, Type::I32 | Type::I64 | Type::F32 | Type::F64) =>
            {
                return Err(self.unsupported(format_args!("llvm.{} on {}", intrinsic.name(), op.ty)));
            }
            _ if intrinsic.is_resource_access() => return self.lower_resource_access(inst, op),
            _ => match self.expand_machine_intrinsic(inst, op) {
                Some(part) => self.define_one(inst, part),
                None => return self.pass_through(inst, op),
            },
        }
        Ok(())
    }

    fn lower_portable(&mut self, inst: Value, op: Op) -> Result<()> {
        let (op, mut is_supported) = (op.with_type(op.ty.element()), true);
        self.define_lanes(inst, |this, lane| {
            let (args, count) = this.lane_operands(inst, lane);
            this.out.portable_intrinsic(op, &args[..count]).unwrap_or_else(|| {
                is_supported = false;
                args[0]
            })
        });
        let name = Intrinsic::from_imm(op.imm).0.name();
        if is_supported { Ok(()) } else { Err(self.unsupported(format_args!("llvm.{name} on {}", op.ty))) }
    }

    fn lower_two_results(&mut self, inst: Value, intrinsic: Intrinsic) {
        use Intrinsic::*;
        let leaves = self.layouts.leaves(self.source.ty(inst));
        let opcode = match intrinsic {
            UAddOverflow | SAddOverflow => Opcode::Add,
            USubOverflow | SSubOverflow => Opcode::Sub,
            _ => Opcode::Mul,
        };
        let signed = matches!(intrinsic, SAddOverflow | SSubOverflow | SMulOverflow);
        let lanes = &*self.arena.alloc_slice_fill_with(leaves[0].ty.lanes() as usize, |lane| {
            let (args, _) = self.lane_operands(inst, lane);
            if intrinsic == Frexp {
                return self.out.mantissa_and_exponent(args[0], leaves[1].ty.element());
            }
            let (result, wrapped) = self.out.overflowing(opcode, args[0], args[1], signed);
            [result, self.out.scalar(Type::I1, wrapped)]
        });
        let parts = self.out.concatenate(2, |b, member| {
            let (ty, parts) = (leaves[member].ty, b.concatenate(lanes.len(), |_, lane| lanes[lane][member].parts));
            if is_packed(ty) { b.pack_lanes(ty, parts) } else { parts }
        });
        self.define(inst, parts);
    }

    /// In lane order, which is the order that the float sum and product require.
    fn lower_reduction(&mut self, inst: Value, step: Op) {
        let mut total: Option<Scalar<'a>> = None;
        for operand in self.source.operands(inst) {
            for lane in 0..self.source.ty(operand).lanes() as usize {
                let next = self.lane(operand, lane);
                total = Some(total.map_or(next, |total| self.out.apply(step, &[total, next])));
            }
        }
        self.define(inst, total.map_or(&[], |total| total.parts));
    }

    fn lower_work_item_id(&mut self, inst: Value, op: Op, axis: usize) {
        let max = u64::from(self.context.max_work_item_id[axis]);
        let declared =
            self.source.ranges.get(&inst).filter(|range| range.min == 0 && range.max < max && !self.out.is_frozen);
        let id = match declared.map_or(max, |range| range.max) {
            0 => self.out.word(0),
            bound => {
                // A range that this call alone declares may not leak to the others.
                let id = if bound < max { self.out.append(op, &[]) } else { self.out.shared(op, &[]) };
                self.out.assume_range(id, Range { min: 0, max: bound });
                id
            }
        };
        self.define_one(inst, id);
    }

    /// The intrinsics with a scalar result that are no one instruction; `None` for any other.
    fn expand_machine_intrinsic(&mut self, inst: Value, op: Op) -> Option<Value> {
        use Intrinsic::*;
        let intrinsic = Intrinsic::from_imm(op.imm).0;
        let arg = |this: &mut Self, index: usize| this.value(this.source.operand(inst, index));
        Some(match intrinsic {
            IsConstant => {
                self.out.bits(Type::I1, self.source.opcode(self.source.operand(inst, 0)).is_constant().into())
            }
            WavefrontSize => self.out.word(self.context.target.wave.lanes()),
            GroupStaticSize => self.out.word(self.context.lds_size),
            ImplicitArgPtr => self.hidden_arguments(),
            KernargSegmentPtr if !self.context.is_kernel => self.out.bits(op.ty, 0),
            ReturnAddress => self.return_address(inst, op),
            IsShared | IsPrivate => {
                let pointer = arg(self, 0);
                self.out.points_into(
                    pointer,
                    if intrinsic == IsShared { AddressSpace::LOCAL } else { AddressSpace::PRIVATE },
                )
            }
            FdivFast => {
                let (dividend, divisor) = (arg(self, 0), arg(self, 1));
                self.out.scaled_quotient(dividend, divisor)
            }
            RsqClamp if matches!(op.ty, Type::F32 | Type::F64) => {
                let (number, greatest) = (arg(self, 0), if op.ty == Type::F32 { f32::MAX.into() } else { f64::MAX });
                let root = self.out.hardware(Rsq, number);
                let capped = self.out.binary(Opcode::MinNum, root, greatest);
                self.out.binary(Opcode::MaxNum, capped, -greatest)
            }
            FrexpExp => {
                let number = self.scalar(self.source.operand(inst, 0));
                self.out.mantissa_and_exponent(number, op.ty)[1].value()
            }
            MulU24 | MulI24 if op.ty == Type::I64 => {
                let factors = [arg(self, 0), arg(self, 1)];
                let upper = if intrinsic == MulU24 { MulhiU24 } else { MulhiI24 };
                let [low, high] = [intrinsic, upper].map(|half| self.out.intrinsic(half, Type::I32, &factors));
                self.out.pair(low, high)
            }
            _ => return None,
        })
    }

    /// Null where there is no caller or its frame cannot be found. Otherwise it is read before any call replaces it.
    fn return_address(&mut self, inst: Value, op: Op) -> Value {
        let is_own = self.source.constant(self.source.operand(inst, 0)) == Some(0);
        if self.context.is_entry() || !is_own || op.ty.bits() != 64 {
            return self.out.bits(op.ty, 0);
        }
        let address = self.out.append(op, &[]);
        self.out.function.move_to(address, Place::Start(Block::ENTRY));
        address
    }

    /// Moves a value between lanes one dword at a time.
    pub(super) fn lower_lane_move(&mut self, inst: Value, op: Op) -> Result<()> {
        use Intrinsic::*;
        let data: &[usize] = match Intrinsic::from_imm(op.imm).0 {
            WriteLane => &[0, 2],
            Permlane16 | Permlanex16 | UpdateDpp | SetInactive => &[0, 1],
            _ => &[0],
        };
        if op.ty.is_aggregate() {
            return Err(self.unsupported("moving an aggregate between lanes"));
        }
        let mut arguments: SmallVec<[Parts<'a>; 6]> = SmallVec::new();
        for (position, operand) in self.source.operands(inst).enumerate() {
            arguments.push(if data.contains(&position) { self.words(operand) } else { self.parts(operand) });
        }
        let words = self.out.list(op.ty.dwords() as usize, |b, index| {
            let operands = b.list(arguments.len(), |_, at| arguments[at][if data.contains(&at) { index } else { 0 }]);
            b.append(Op::new(Opcode::Intrinsic, Type::I32).with_imm(op.imm), operands)
        });
        self.define_words(inst, words);
        Ok(())
    }

    /// A mask is computed at the wave's own width, and short operands are compared as dwords.
    fn lower_wave_mask(&mut self, inst: Value, op: Op) -> Result<()> {
        let operands = self.arena.alloc_slice_copy(self.machine_operands(inst)?);
        if Intrinsic::from_imm(op.imm).0 == Intrinsic::WaveICmp {
            let signed = self.out.constant(operands[2]).is_some_and(|predicate| predicate >= FIRST_SIGNED_PREDICATE);
            for (index, operand) in operands.iter_mut().enumerate().take(2) {
                let integer = self.scalar(self.source.operand(inst, index));
                *operand = self.out.extended(integer, signed)[0];
            }
        }
        let ty = Type::int(self.context.target.wave.lanes());
        let mask = self.out.append(op.with_type(ty), operands);
        let mask = self.out.resize(self.out.scalar(ty, mask), op.ty, false);
        self.define(inst, mask.parts);
        Ok(())
    }

    fn lower_div_scale(&mut self, inst: Value, op: Op) -> Result<()> {
        let operands = self.machine_operands(inst)?;
        let (both, types) = (self.out.shared(op, operands), [self.out.ty(operands[0]), Type::I1]);
        let member = |index: usize| Op::new(Opcode::ExtractValue, types[index]).with_imm(index as u32);
        let parts = self.out.list(2, |b, index| b.shared(member(index), &[both]));
        self.define(inst, parts);
        Ok(())
    }

    pub(super) fn pass_through(&mut self, inst: Value, op: Op) -> Result<()> {
        let (intrinsic, operands) = (Intrinsic::from_imm(op.imm).0, self.machine_operands(inst)?);
        let is_pure = !(intrinsic.reads_memory() || intrinsic.has_side_effects() || intrinsic.is_convergent());
        let op = op.with_type(self.machine_type(op.ty)?);
        let result = if is_pure && !self.source.ranges.contains_key(&inst) {
            self.out.shared(op, operands)
        } else {
            let result = self.out.append(op, operands);
            self.keep_range(inst, result);
            result
        };
        self.define_from_machine(inst, result);
        Ok(())
    }

    /// The one legal type in which an instruction takes or gives a value.
    pub(super) fn machine_type(&self, ty: Type) -> Result<Type> {
        match ty {
            Type::VOID | HALF_PAIR => Ok(ty),
            _ if ty.is_aggregate() || ty.dwords() > MAX_OPERAND_DWORDS => {
                Err(self.unsupported("an aggregate or a value of more than 32 dwords as one operand"))
            }
            _ if is_one_part(ty) => Ok(part_type(ty)),
            _ => Ok(piece_type(4 * ty.dwords())),
        }
    }

    pub(super) fn machine_operand(&mut self, operand: Value) -> Result<Value> {
        let ty = self.source.ty(operand);
        let machine_type = self.machine_type(ty)?;
        if is_one_part(ty) {
            return Ok(self.value(operand));
        }
        let words = self.words(operand);
        let whole = self.out.build(words);
        Ok(self.out.bitcast(whole, machine_type))
    }

    pub(super) fn machine_operands(&mut self, inst: Value) -> Result<Parts<'a>> {
        let operands = self.arena.alloc_slice_fill_iter(self.source.operands(inst));
        for operand in operands.iter_mut() {
            *operand = self.machine_operand(*operand)?;
        }
        Ok(operands)
    }

    pub(super) fn define_from_machine(&mut self, inst: Value, result: Value) {
        match self.source.ty(inst) {
            Type::VOID => {}
            ty if is_one_part(ty) => self.define_one(inst, result),
            ty => {
                let whole = self.out.bitcast(result, piece_type(4 * ty.dwords()));
                let words = self.out.elements(whole);
                self.define_words(inst, words);
            }
        }
    }
}

fn is_one_part(ty: Type) -> bool {
    ty.lanes() == 1 && resting_parts(ty).1 == 1
}

/// The operation that a reduction repeats.
fn reduction(intrinsic: Intrinsic) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match intrinsic {
        ReduceAdd => Opcode::Add,
        ReduceMul => Opcode::Mul,
        ReduceAnd => Opcode::And,
        ReduceOr => Opcode::Or,
        ReduceXor => Opcode::Xor,
        ReduceSMin => Opcode::SMin,
        ReduceSMax => Opcode::SMax,
        ReduceUMin => Opcode::UMin,
        ReduceUMax => Opcode::UMax,
        ReduceFMin => Opcode::MinNum,
        ReduceFMax => Opcode::MaxNum,
        ReduceFMinimum => Opcode::Minimum,
        ReduceFMaximum => Opcode::Maximum,
        ReduceFAdd => Opcode::FAdd,
        ReduceFMul => Opcode::FMul,
        _ => return None,
    })
}
