//! The argument and result types of each [`Intrinsic`], so that a reader can refuse a wrong call where it stands.
//!
//! A signature is a list of rules: the result's, then one for each argument. `Float`, `Int`, `Pointer` and `Any`
//! all stand for one type throughout a call.

use smallvec::SmallVec;

use crate::{AddressSpace, Function, Intrinsic, Type, TypeTable, Value};

#[derive(Clone, Copy, Debug)]
enum Rule {
    Is(Type),
    /// A constant of this type.
    Immediate(Type),
    Float,
    Int,
    Pointer,
    Any,
    /// The element type of the call's one type.
    Element,
    /// Integers of any width, in as many lanes as the call's one type has.
    IntLanes,
    /// `i1` in as many lanes as the call's one type has.
    BoolLanes,
    OtherInt,
    OtherFloat,
    OtherPointer,
    /// Any type but void.
    Other,
    /// A struct of the call's one type and a second member.
    PairWith(&'static Rule),
}

use Rule::*;

const VOID: Rule = Is(Type::VOID);
const I1: Rule = Is(Type::I1);
const I16: Rule = Is(Type::I16);
const I32: Rule = Is(Type::I32);
const I64: Rule = Is(Type::I64);
const F16: Rule = Is(Type::F16);
const F32: Rule = Is(Type::F32);
const V2F16: Rule = Is(Type::F16.vector(2));
const V2I16: Rule = Is(Type::I16.vector(2));
const V2F32: Rule = Is(Type::F32.vector(2));
const V4I32: Rule = Is(Type::I32.vector(4));
const FLAT_POINTER: Rule = Is(Type::pointer(AddressSpace::FLAT));
const CONSTANT_POINTER: Rule = Is(Type::pointer(AddressSpace::CONSTANT));
const LDS_POINTER: Rule = Is(Type::pointer(AddressSpace::LOCAL));
const RESOURCE: Rule = Is(Type::pointer(AddressSpace::BUFFER_RESOURCE));
const FLAG: Rule = Immediate(Type::I1);
const NUMBER: Rule = Immediate(Type::I32);

/// How many coordinates each [`ImageDim`](crate::ImageDim) takes.
const IMAGE_COORDINATES: [usize; 8] = [1, 2, 3, 3, 2, 3, 3, 4];
/// And how many of those have gradients.
const IMAGE_AXES: [usize; 8] = [1, 2, 3, 2, 1, 2, 2, 2];

fn rules(intrinsic: Intrinsic) -> &'static [Rule] {
    use Intrinsic::*;
    match intrinsic {
        Sin | Cos | Exp | Exp2 | Exp10 | Log | Log2 | Log10 => &[Float, Float],
        Rcp | Rsq | RsqClamp | Fract | FrexpMant => &[Float, Float],
        HardwareSqrt | HardwareLog2 | HardwareExp2 | HardwareSin | HardwareCos => &[Float, Float],
        Pow | MinimumNum | MaximumNum => &[Float, Float, Float],
        Fmed3 | DivFixup | FmadFtz => &[Float, Float, Float, Float],
        Powi => &[Float, Float, OtherInt],
        Frexp => &[PairWith(&IntLanes), Float],
        UShlSat | SShlSat => &[Int, Int, Int],
        FpToSiSat | FpToUiSat | LRint | LLRint | LRound | LLRound | FrexpExp => &[IntLanes, Float],
        UCmp | SCmp => &[IntLanes, Int, Int],
        UAddOverflow | SAddOverflow | USubOverflow | SSubOverflow | UMulOverflow | SMulOverflow => {
            &[PairWith(&BoolLanes), Int, Int]
        }
        ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor => &[Element, Int],
        ReduceSMin | ReduceSMax | ReduceUMin | ReduceUMax => &[Element, Int],
        ReduceFMin | ReduceFMax | ReduceFMinimum | ReduceFMaximum => &[Element, Float],
        ReduceFAdd | ReduceFMul => &[Element, Element, Float],
        PtrMask => &[Pointer, Pointer, IntLanes],
        IsConstant => &[I1, Any],
        Trap | DebugTrap | SBarrier | WaveBarrier | SDcacheInv | Endpgm => &[VOID],
        ReadCycleCounter | ReadSteadyCounter | DispatchId | SMemtime | SMemrealtime | SGetpc => &[I64],
        StackSave => &[Pointer],
        StackRestore => &[VOID, Pointer],
        ReturnAddress => &[OtherPointer, NUMBER],
        GetFpMode | GetRounding => &[I32],
        VaStart => &[VOID, Pointer],
        VaCopy => &[VOID, Pointer, Pointer],
        IncomingArguments | OutgoingArguments | SharedAperture | PrivateAperture => &[Other],
        BfloatPair => &[I32, F32, F32],
        KeepLive => &[Int, I1],
        EndWave | DropHelpers => &[VOID],
        EnableWave | EnableQuads => &[I1],
        RestoreLanes => &[VOID, I1],
        IntoRegion | OutOfRegion | Hold | FromHold => &[Any, Any],

        WorkitemIdX | WorkitemIdY | WorkitemIdZ | WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ => &[I32],
        WavefrontSize | GroupStaticSize => &[I32],
        DispatchPtr | QueuePtr | ImplicitArgPtr | KernargSegmentPtr => &[CONSTANT_POINTER],
        IsShared | IsPrivate => &[I1, FLAT_POINTER],

        Class => &[BoolLanes, Float, I32],
        DivFmas => &[Float, Float, Float, Float, I1],
        TrigPreop => &[Float, Float, I32],
        Ubfe | Sbfe => &[Int, Int, I32, I32],
        Sffbh => &[Int, Int],
        DivScale => &[PairWith(&I1), Float, Float, FLAG],
        MulU24 | MulI24 => &[Int, I32, I32],
        MulhiU24 | MulhiI24 | MbcntLo | MbcntHi | DsPermute | DsBpermute => &[I32, I32, I32],
        FmulLegacy | FdivFast => &[F32, F32, F32],
        FmaLegacy | Cubeid | Cubema | Cubesc | Cubetc => &[F32, F32, F32, F32],
        Alignbyte | Perm | Lerp | SadU8 | SadHiU8 | SadU16 | MsadU8 => &[I32, I32, I32, I32],
        CvtPkrtz => &[V2F16, F32, F32],
        CvtPknormI16 | CvtPknormU16 => &[V2I16, F32, F32],
        CvtPkI16 | CvtPkU16 => &[V2I16, I32, I32],
        CvtPkU8F32 => &[I32, F32, I32, I32],
        Fdot2 => &[F32, V2F16, V2F16, F32, FLAG],
        Sdot2 | Udot2 => &[I32, V2I16, V2I16, I32, FLAG],
        Sdot4 | Udot4 | Sdot8 | Udot8 => &[I32, I32, I32, I32, FLAG],
        Sudot4 | Sudot8 => &[I32, FLAG, I32, FLAG, I32, I32, FLAG],
        Fdot2F16F16 => &[F16, V2F16, V2F16, F16],
        Fdot2Bf16Bf16 => &[Element, Any, Any, Element],
        Fdot2F32Bf16 => &[F32, Any, Any, F32, FLAG],
        QsadPkU16U8 | MqsadPkU16U8 => &[I64, I64, I32, I64],
        MqsadU32U8 => &[V4I32, I64, I32, V4I32],
        CvtOffF32I4 => &[F32, I32],
        CvtF32Fp8 | CvtF32Bf8 => &[F32, I32, NUMBER],
        CvtPkF32Fp8 | CvtPkF32Bf8 => &[V2F32, I32, FLAG],
        CvtPkFp8F32 | CvtPkBf8F32 => &[I32, F32, F32, I32, FLAG],
        CvtSrFp8F32 | CvtSrBf8F32 => &[I32, F32, I32, I32, NUMBER],
        Dot4F32Fp8Fp8 | Dot4F32Fp8Bf8 | Dot4F32Bf8Fp8 | Dot4F32Bf8Bf8 => &[F32, I32, I32, F32],

        ReadFirstLane | Permlane64 => &[Any, Any],
        ReadLane => &[Any, Any, I32],
        Ballot => &[Int, I1],
        WaveICmp => &[OtherInt, Any, Any, NUMBER],
        WaveFCmp => &[OtherInt, Float, Float, NUMBER],
        InverseBallot => &[I1, Int],
        WriteLane => &[Any, Any, I32, Any],
        Permlane16 | Permlanex16 => &[Any, Any, Any, I32, I32, FLAG, FLAG],
        UpdateDpp => &[Any, Any, Any, NUMBER, NUMBER, NUMBER, FLAG],
        MovDpp => &[Any, Any, NUMBER, NUMBER, NUMBER, FLAG],
        MovDpp8 => &[Any, Any, NUMBER],
        DsSwizzle => &[I32, I32, NUMBER],
        Permlane16Var | Permlanex16Var => &[I32, I32, I32, I32, FLAG, FLAG],
        WaveShuffle => &[Any, Any, I32],
        WqmVote => &[I1, I1],
        SWqm | SQuadmask => &[Int, Int],
        SBitreplicate => &[I64, I32],
        WaveReduceAdd | WaveReduceSub | WaveReduceAnd | WaveReduceOr | WaveReduceXor => &[Int, Int, NUMBER],
        WaveReduceMax | WaveReduceMin | WaveReduceUmax | WaveReduceUmin => &[Int, Int, NUMBER],
        WaveReduceFadd | WaveReduceFsub | WaveReduceFmax | WaveReduceFmin => &[Float, Float, NUMBER],
        DsAppend | DsConsume => &[I32, Pointer, FLAG],
        WmmaF32F16 | WmmaF32Bf16 | WmmaF32Fp8 => &[Float, Other, Other, Float],
        WmmaF16F16 | WmmaBf16Bf16 | WmmaF16F16Tied | WmmaBf16Bf16Tied => &[Any, Other, Other, Any, FLAG],
        WmmaI32Iu8 | WmmaI32Iu4 | WmmaI32Iu4Long => &[Int, FLAG, OtherInt, FLAG, OtherInt, Int, FLAG],
        Swmmac => &[Any, Other, Other, Any, OtherInt],
        SwmmacI32 => &[Int, FLAG, OtherInt, FLAG, OtherInt, Int, OtherInt, FLAG],
        Mfma => &[Any, Other, Other, Any, NUMBER, NUMBER, NUMBER],
        Smfmac => &[Any, Other, Other, Any, I32, NUMBER, NUMBER],

        SchedBarrier | IglpOpt | SWaitcnt | SSleep => &[VOID, NUMBER],
        SchedGroupBarrier => &[VOID, NUMBER, NUMBER, NUMBER],
        SSendmsg | SSendmsghalt | SSetreg => &[VOID, NUMBER, I32],
        SNop | SSetprio => &[VOID, Immediate(Type::I16)],
        SGetreg => &[I32, NUMBER],
        SSethalt | SIncperflevel | SDecperflevel | SBarrierSignal => &[VOID, NUMBER],
        STtracedata => &[VOID, I32],
        STtracedataImm | SBarrierWait | SWaitLoadcnt | SWaitStorecnt | SWaitSamplecnt => &[VOID, Immediate(Type::I16)],
        SWaitBvhcnt | SWaitExpcnt | SWaitDscnt | SWaitKmcnt => &[VOID, Immediate(Type::I16)],
        SGetWaveidInWorkgroup => &[I32],
        SSendmsgRtn => &[Int, NUMBER],

        Export => &[VOID, NUMBER, NUMBER, Any, Any, Any, Any, FLAG, FLAG],
        ExportCompressed => &[VOID, NUMBER, NUMBER, Any, Any, FLAG, FLAG],
        ExportRow => &[VOID, NUMBER, NUMBER, Any, Any, Any, Any, FLAG, I32],
        LdsParamLoad => &[F32, NUMBER, NUMBER, I32],
        QuadInterpP10 | QuadInterpP2 => &[F32, F32, F32, F32],
        QuadInterpP10F16 | QuadInterpP10RtzF16 => &[F32, F32, F32, F32, FLAG],
        QuadInterpP2F16 | QuadInterpP2RtzF16 => &[F16, F32, F32, F32, FLAG],
        InterpMov => &[F32, NUMBER, NUMBER, NUMBER, I32],
        InterpP1 => &[F32, F32, NUMBER, NUMBER, I32],
        InterpP2 => &[F32, F32, F32, NUMBER, NUMBER, I32],
        InterpP1F16 => &[F32, F32, NUMBER, NUMBER, FLAG, I32],
        InterpP2F16 => &[F16, F32, F32, NUMBER, NUMBER, FLAG, I32],
        ImplicitBufferPtr => &[CONSTANT_POINTER],
        RelocConstant => &[I32, Pointer],

        Kill | Demote => &[VOID, I1],
        LiveMask | PsLive => &[I1],
        InitExec => &[VOID, Immediate(Type::I64)],
        InitExecFromInput => &[VOID, I32, NUMBER],
        Wqm | SoftWqm | StrictWqm | StrictWwm => &[Any, Any],
        SetInactive => &[Any, Any, Any],

        RawBufferLoadLds => &[VOID, V4I32, LDS_POINTER, NUMBER, I32, I32, NUMBER, NUMBER],
        RawPtrBufferLoadLds => &[VOID, RESOURCE, LDS_POINTER, NUMBER, I32, I32, NUMBER, NUMBER],
        StructBufferLoadLds => &[VOID, V4I32, LDS_POINTER, NUMBER, I32, I32, I32, NUMBER, NUMBER],
        StructPtrBufferLoadLds => &[VOID, RESOURCE, LDS_POINTER, NUMBER, I32, I32, I32, NUMBER, NUMBER],

        MakeBufferRsrc => &[OtherPointer, Pointer, I16, OtherInt, I32],
        SBufferLoad => &[Any, V4I32, I32, NUMBER],
        RawPtrBufferLoad | RawPtrBufferLoadFormat => &[Any, RESOURCE, I32, I32, NUMBER],
        RawPtrBufferStore | RawPtrBufferStoreFormat => &[VOID, Any, RESOURCE, I32, I32, NUMBER],
        RawPtrBufferAtomicCmpswap => &[Any, Any, Any, RESOURCE, I32, I32, NUMBER],
        RawPtrBufferAtomic => &[Any, Any, RESOURCE, I32, I32, NUMBER],
        StructPtrBufferLoad | StructPtrBufferLoadFormat => &[Any, RESOURCE, I32, I32, I32, NUMBER],
        StructPtrBufferStore | StructPtrBufferStoreFormat => &[VOID, Any, RESOURCE, I32, I32, I32, NUMBER],
        StructPtrBufferAtomicCmpswap => &[Any, Any, Any, RESOURCE, I32, I32, I32, NUMBER],
        StructPtrBufferAtomic => &[Any, Any, RESOURCE, I32, I32, I32, NUMBER],
        RawBufferLoad | RawBufferLoadFormat => &[Any, V4I32, I32, I32, NUMBER],
        RawBufferStore | RawBufferStoreFormat => &[VOID, Any, V4I32, I32, I32, NUMBER],
        RawBufferAtomicCmpswap => &[Any, Any, Any, V4I32, I32, I32, NUMBER],
        RawBufferAtomic => &[Any, Any, V4I32, I32, I32, NUMBER],
        StructBufferLoad | StructBufferLoadFormat => &[Any, V4I32, I32, I32, I32, NUMBER],
        StructBufferStore | StructBufferStoreFormat => &[VOID, Any, V4I32, I32, I32, I32, NUMBER],
        StructBufferAtomicCmpswap => &[Any, Any, Any, V4I32, I32, I32, I32, NUMBER],
        StructBufferAtomic => &[Any, Any, V4I32, I32, I32, I32, NUMBER],
        RawPtrAtomicBufferLoad => &[Any, RESOURCE, I32, I32, NUMBER],
        StructPtrAtomicBufferLoad => &[Any, RESOURCE, I32, I32, I32, NUMBER],
        RawAtomicBufferLoad => &[Any, V4I32, I32, I32, NUMBER],
        StructAtomicBufferLoad => &[Any, V4I32, I32, I32, I32, NUMBER],
        RawPtrTbufferLoad => &[Any, RESOURCE, I32, I32, NUMBER, NUMBER],
        StructPtrTbufferLoad => &[Any, RESOURCE, I32, I32, I32, NUMBER, NUMBER],
        RawTbufferLoad => &[Any, V4I32, I32, I32, NUMBER, NUMBER],
        StructTbufferLoad => &[Any, V4I32, I32, I32, I32, NUMBER, NUMBER],
        RawPtrTbufferStore => &[VOID, Any, RESOURCE, I32, I32, NUMBER, NUMBER],
        StructPtrTbufferStore => &[VOID, Any, RESOURCE, I32, I32, I32, NUMBER, NUMBER],
        RawTbufferStore => &[VOID, Any, V4I32, I32, I32, NUMBER, NUMBER],
        StructTbufferStore => &[VOID, Any, V4I32, I32, I32, I32, NUMBER, NUMBER],
        _ => unreachable!("the signature of llvm.{} follows from its name", intrinsic.name()),
    }
}

/// Each word of an image operation's name adds arguments, in a fixed order.
fn image_rules(intrinsic: Intrinsic, dim: usize) -> SmallVec<[Rule; 16]> {
    let has = |word: &str| usize::from(intrinsic.name().split('.').any(|it| it == word));
    let (is_atomic, is_sampled) = (has("atomic"), usize::from(intrinsic.takes_sampler()));
    let level = has("mip") + has("l") + has("cl");
    let coordinates = if intrinsic == Intrinsic::ImageGetResInfo { 1 } else { IMAGE_COORDINATES[dim] + level };
    let runs = [
        (if has("store") == 1 { VOID } else { Other }, 1),
        (OtherFloat, has("store") + is_atomic + has("cmpswap")),
        (NUMBER, 1 - is_atomic),
        (I32, has("o")),
        (OtherFloat, has("b")),
        (F32, has("c")),
        (OtherFloat, (has("d") + has("cd")) * 2 * IMAGE_AXES[dim]),
        (if is_sampled == 1 { Float } else { Int }, coordinates),
        (OtherInt, 1),
        (V4I32, is_sampled),
        (FLAG, is_sampled),
        (NUMBER, 2),
    ];
    runs.into_iter().flat_map(|(rule, count)| std::iter::repeat_n(rule, count)).collect()
}

impl Rule {
    fn binds(self) -> bool {
        matches!(self, Float | Int | Pointer | Any)
    }

    /// `bound` is the call's one type.
    fn accepts(self, ty: Type, bound: Type, types: &TypeTable) -> bool {
        match self {
            Is(wanted) | Immediate(wanted) => ty == wanted,
            Float => ty == bound && ty.is_float(),
            Int => ty == bound && ty.is_int(),
            Pointer => ty == bound && ty.is_pointer(),
            Any => ty == bound && ty != Type::VOID,
            Element => ty == bound.element(),
            IntLanes => ty.is_int() && !bound.is_aggregate() && ty == bound.with_element(ty.element()),
            BoolLanes => !bound.is_aggregate() && ty == bound.with_element(Type::I1),
            OtherInt => ty.is_int(),
            OtherFloat => ty.is_float() || ty.is_int(),
            OtherPointer => ty.is_pointer(),
            Other => ty != Type::VOID,
            PairWith(second) => match (types.member_count(ty), types.member(ty, 0), types.member(ty, 1)) {
                (2, Some((first, _)), Some((last, _))) => first == bound && second.accepts(last, bound, types),
                _ => false,
            },
        }
    }

    fn describe(self, bound: Type) -> String {
        match self {
            Is(ty) => ty.to_string(),
            Immediate(ty) => format!("a constant {ty}"),
            Float if !bound.is_float() => "a float".into(),
            Int if !bound.is_int() => "an integer".into(),
            Pointer if !bound.is_pointer() => "a pointer".into(),
            Float | Int | Pointer | Any if bound != Type::VOID => bound.to_string(),
            Element => bound.element().to_string(),
            IntLanes if bound.is_vector() => format!("a vector of {} integers", bound.lanes()),
            IntLanes | OtherInt => "an integer".into(),
            BoolLanes if bound.is_vector() => bound.with_element(Type::I1).to_string(),
            BoolLanes => "i1".into(),
            OtherFloat => "a number".into(),
            OtherPointer => "a pointer".into(),
            PairWith(second) => format!("a struct of {bound} and {}", second.describe(bound)),
            _ => "a value".into(),
        }
    }
}

impl Intrinsic {
    /// Whether the variant is an [`AtomicOp`](crate::AtomicOp).
    pub fn is_buffer_atomic(self) -> bool {
        self.name().ends_with("buffer.atomic")
    }

    /// Says what is wrong with the result or the arguments of `call`, a row of this intrinsic.
    pub fn check_call(self, function: &Function, call: Value, types: &TypeTable) -> Result<(), String> {
        let rules = match self.is_image_operation() {
            true => image_rules(self, Self::from_imm(function.imm(call)).1.into()),
            false => SmallVec::from_slice(rules(self)),
        };
        let (wanted, given) = (rules.len() - 1, function.operand_count(call));
        if wanted != given {
            return Err(format!("takes {wanted} argument{}, not {given}", if wanted == 1 { "" } else { "s" }));
        }
        let values = || std::iter::once(call).chain(function.operands(call)).zip(rules.iter().copied());
        let bound = values().find(|(_, rule)| rule.binds()).map_or(Type::VOID, |(value, _)| function.ty(value));
        for (index, (value, rule)) in values().enumerate() {
            let ty = function.ty(value);
            if !rule.accepts(ty, bound, types) {
                let wanted = rule.describe(bound);
                return Err(match index {
                    0 => format!("returns {wanted}, not {ty}"),
                    _ => format!("takes {wanted} as argument {index}, not {ty}"),
                });
            }
            if matches!(rule, Immediate(_)) && function.constant(value).is_none() {
                return Err(format!("takes a constant as argument {index}"));
            }
        }
        Ok(())
    }
}
