//! The intrinsics that have no opcode of their own: their names, and what passes may assume of each.
//!
//! Arguments and results are as in LLVM.

use crate::AtomicOp;

/// A type that is spelled in an overloaded intrinsic's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    Result,
    /// A member of the struct that is returned.
    Member(u8),
    /// An argument; a negative position counts from the end.
    Arg(i8),
}

const PURE: u8 = 0;
const READS: u8 = 1 << 0;
const WRITES: u8 = 1 << 1;
/// Has an effect, but on no memory that the program can name.
const ORDERED: u8 = 1 << 2;
const CONVERGENT: u8 = 1 << 3;
/// May differ between lanes whatever its arguments.
const DIVERGENT: u8 = 1 << 4;
/// Is the same in all lanes whatever its arguments.
const UNIFORM: u8 = 1 << 5;
/// Reads memory that never changes, through an operand that may be invalid on a path that does not run it.
const MAY_FAULT: u8 = 1 << 6;

macro_rules! intrinsics {
    ($($variant:ident $name:literal [$($overload:expr),*] $traits:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u16)]
        pub enum Intrinsic {
            $($variant,)*
        }

        impl Intrinsic {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name after `llvm.`, without its variant and type suffixes.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The types that follow the name, in order.
            pub const fn overloads(self) -> &'static [Overload] {
                use Overload::*;
                match self {
                    $(Self::$variant => &[$($overload),*],)*
                }
            }

            const fn has(self, traits: u8) -> bool {
                const TRAITS: &[u8] = &[$($traits,)*];
                TRAITS[self as usize] & traits != 0
            }
        }
    };
}

intrinsics! {
    // Target-neutral.
    Sin "sin" [Result] PURE,
    Cos "cos" [Result] PURE,
    Exp "exp" [Result] PURE,
    Exp2 "exp2" [Result] PURE,
    Exp10 "exp10" [Result] PURE,
    Log "log" [Result] PURE,
    Log2 "log2" [Result] PURE,
    Log10 "log10" [Result] PURE,
    Pow "pow" [Result] PURE,
    Powi "powi" [Result, Arg(1)] PURE,
    Frexp "frexp" [Member(0), Member(1)] PURE,
    MinimumNum "minimumnum" [Result] PURE,
    MaximumNum "maximumnum" [Result] PURE,
    UShlSat "ushl.sat" [Result] PURE,
    SShlSat "sshl.sat" [Result] PURE,
    FpToSiSat "fptosi.sat" [Result, Arg(0)] PURE,
    FpToUiSat "fptoui.sat" [Result, Arg(0)] PURE,
    LRint "lrint" [Result, Arg(0)] PURE,
    LLRint "llrint" [Result, Arg(0)] PURE,
    LRound "lround" [Result, Arg(0)] PURE,
    LLRound "llround" [Result, Arg(0)] PURE,
    UCmp "ucmp" [Result, Arg(0)] PURE,
    SCmp "scmp" [Result, Arg(0)] PURE,
    UAddOverflow "uadd.with.overflow" [Arg(0)] PURE,
    SAddOverflow "sadd.with.overflow" [Arg(0)] PURE,
    USubOverflow "usub.with.overflow" [Arg(0)] PURE,
    SSubOverflow "ssub.with.overflow" [Arg(0)] PURE,
    UMulOverflow "umul.with.overflow" [Arg(0)] PURE,
    SMulOverflow "smul.with.overflow" [Arg(0)] PURE,
    ReduceAdd "vector.reduce.add" [Arg(0)] PURE,
    ReduceMul "vector.reduce.mul" [Arg(0)] PURE,
    ReduceAnd "vector.reduce.and" [Arg(0)] PURE,
    ReduceOr "vector.reduce.or" [Arg(0)] PURE,
    ReduceXor "vector.reduce.xor" [Arg(0)] PURE,
    ReduceSMin "vector.reduce.smin" [Arg(0)] PURE,
    ReduceSMax "vector.reduce.smax" [Arg(0)] PURE,
    ReduceUMin "vector.reduce.umin" [Arg(0)] PURE,
    ReduceUMax "vector.reduce.umax" [Arg(0)] PURE,
    ReduceFMin "vector.reduce.fmin" [Arg(0)] PURE,
    ReduceFMax "vector.reduce.fmax" [Arg(0)] PURE,
    ReduceFMinimum "vector.reduce.fminimum" [Arg(0)] PURE,
    ReduceFMaximum "vector.reduce.fmaximum" [Arg(0)] PURE,
    ReduceFAdd "vector.reduce.fadd" [Arg(1)] PURE,
    ReduceFMul "vector.reduce.fmul" [Arg(1)] PURE,
    PtrMask "ptrmask" [Result, Arg(1)] PURE,
    IsConstant "is.constant" [Arg(0)] PURE,
    Trap "trap" [] ORDERED,
    DebugTrap "debugtrap" [] ORDERED,
    ReadCycleCounter "readcyclecounter" [] ORDERED,
    ReadSteadyCounter "readsteadycounter" [] ORDERED,
    StackSave "stacksave" [Result] ORDERED,
    StackRestore "stackrestore" [Arg(0)] ORDERED,
    ReturnAddress "returnaddress" [] PURE,
    GetFpMode "get.fpmode" [Result] ORDERED,
    GetRounding "get.rounding" [] ORDERED,
    VaStart "va_start" [Arg(0)] READS | WRITES,
    VaCopy "va_copy" [Arg(0)] READS | WRITES,

    // Made by the back end for its own use; no reader accepts them.
    IncomingArguments "comber.incoming.arguments" [] PURE,
    OutgoingArguments "comber.outgoing.arguments" [] PURE,
    SharedAperture "comber.shared.aperture" [] PURE,
    PrivateAperture "comber.private.aperture" [] PURE,
    BfloatPair "comber.bfloat.pair" [] PURE,
    KeepLive "comber.keep.live" [] ORDERED | UNIFORM,
    EndWave "comber.end.wave" [] ORDERED,
    DropHelpers "comber.drop.helpers" [] ORDERED,
    EnableWave "comber.enable.wave" [] ORDERED | DIVERGENT,
    EnableQuads "comber.enable.quads" [] ORDERED | DIVERGENT,
    RestoreLanes "comber.restore.lanes" [] ORDERED,
    IntoRegion "comber.into.region" [] ORDERED,
    OutOfRegion "comber.out.of.region" [] ORDERED,
    Hold "comber.hold" [] ORDERED,
    FromHold "comber.from.hold" [] ORDERED,

    // Launch state.
    WorkitemIdX "amdgcn.workitem.id.x" [] DIVERGENT,
    WorkitemIdY "amdgcn.workitem.id.y" [] DIVERGENT,
    WorkitemIdZ "amdgcn.workitem.id.z" [] DIVERGENT,
    WorkgroupIdX "amdgcn.workgroup.id.x" [] PURE,
    WorkgroupIdY "amdgcn.workgroup.id.y" [] PURE,
    WorkgroupIdZ "amdgcn.workgroup.id.z" [] PURE,
    DispatchPtr "amdgcn.dispatch.ptr" [] PURE,
    DispatchId "amdgcn.dispatch.id" [] PURE,
    QueuePtr "amdgcn.queue.ptr" [] PURE,
    ImplicitArgPtr "amdgcn.implicitarg.ptr" [] PURE,
    KernargSegmentPtr "amdgcn.kernarg.segment.ptr" [] PURE,
    WavefrontSize "amdgcn.wavefrontsize" [] PURE,
    GroupStaticSize "amdgcn.groupstaticsize" [] PURE,
    IsShared "amdgcn.is.shared" [] PURE,
    IsPrivate "amdgcn.is.private" [] PURE,

    // Arithmetic.
    Rcp "amdgcn.rcp" [Result] PURE,
    Rsq "amdgcn.rsq" [Result] PURE,
    RsqClamp "amdgcn.rsq.clamp" [Result] PURE,
    HardwareSqrt "amdgcn.sqrt" [Result] PURE,
    HardwareLog2 "amdgcn.log" [Result] PURE,
    HardwareExp2 "amdgcn.exp2" [Result] PURE,
    HardwareSin "amdgcn.sin" [Result] PURE,
    HardwareCos "amdgcn.cos" [Result] PURE,
    Fract "amdgcn.fract" [Result] PURE,
    FrexpMant "amdgcn.frexp.mant" [Result] PURE,
    Fmed3 "amdgcn.fmed3" [Result] PURE,
    Class "amdgcn.class" [Arg(0)] PURE,
    DivFmas "amdgcn.div.fmas" [Result] PURE,
    DivFixup "amdgcn.div.fixup" [Result] PURE,
    TrigPreop "amdgcn.trig.preop" [Result] PURE,
    Ubfe "amdgcn.ubfe" [Result] PURE,
    Sbfe "amdgcn.sbfe" [Result] PURE,
    Sffbh "amdgcn.sffbh" [Result] PURE,
    FmadFtz "amdgcn.fmad.ftz" [Result] PURE,
    FrexpExp "amdgcn.frexp.exp" [Result, Arg(0)] PURE,
    DivScale "amdgcn.div.scale" [Arg(0)] PURE,
    MulU24 "amdgcn.mul.u24" [Result] PURE,
    MulI24 "amdgcn.mul.i24" [Result] PURE,
    MulhiU24 "amdgcn.mulhi.u24" [] PURE,
    MulhiI24 "amdgcn.mulhi.i24" [] PURE,
    FmulLegacy "amdgcn.fmul.legacy" [] PURE,
    FmaLegacy "amdgcn.fma.legacy" [] PURE,
    FdivFast "amdgcn.fdiv.fast" [] PURE,
    Alignbyte "amdgcn.alignbyte" [] PURE,
    Perm "amdgcn.perm" [] PURE,
    Lerp "amdgcn.lerp" [] PURE,
    SadU8 "amdgcn.sad.u8" [] PURE,
    SadHiU8 "amdgcn.sad.hi.u8" [] PURE,
    SadU16 "amdgcn.sad.u16" [] PURE,
    MsadU8 "amdgcn.msad.u8" [] PURE,
    Cubeid "amdgcn.cubeid" [] PURE,
    Cubema "amdgcn.cubema" [] PURE,
    Cubesc "amdgcn.cubesc" [] PURE,
    Cubetc "amdgcn.cubetc" [] PURE,
    CvtPkrtz "amdgcn.cvt.pkrtz" [] PURE,
    CvtPknormI16 "amdgcn.cvt.pknorm.i16" [] PURE,
    CvtPknormU16 "amdgcn.cvt.pknorm.u16" [] PURE,
    CvtPkI16 "amdgcn.cvt.pk.i16" [] PURE,
    CvtPkU16 "amdgcn.cvt.pk.u16" [] PURE,
    CvtPkU8F32 "amdgcn.cvt.pk.u8.f32" [] PURE,
    Fdot2 "amdgcn.fdot2" [] PURE,
    Sdot2 "amdgcn.sdot2" [] PURE,
    Udot2 "amdgcn.udot2" [] PURE,
    Sdot4 "amdgcn.sdot4" [] PURE,
    Udot4 "amdgcn.udot4" [] PURE,
    Sudot4 "amdgcn.sudot4" [] PURE,
    Sdot8 "amdgcn.sdot8" [] PURE,
    Udot8 "amdgcn.udot8" [] PURE,
    Sudot8 "amdgcn.sudot8" [] PURE,
    Fdot2F16F16 "amdgcn.fdot2.f16.f16" [] PURE,
    Fdot2Bf16Bf16 "amdgcn.fdot2.bf16.bf16" [] PURE,
    Fdot2F32Bf16 "amdgcn.fdot2.f32.bf16" [] PURE,
    QsadPkU16U8 "amdgcn.qsad.pk.u16.u8" [] PURE,
    MqsadPkU16U8 "amdgcn.mqsad.pk.u16.u8" [] PURE,
    MqsadU32U8 "amdgcn.mqsad.u32.u8" [] PURE,
    CvtOffF32I4 "amdgcn.cvt.off.f32.i4" [] PURE,
    CvtF32Fp8 "amdgcn.cvt.f32.fp8" [] PURE,
    CvtF32Bf8 "amdgcn.cvt.f32.bf8" [] PURE,
    CvtPkF32Fp8 "amdgcn.cvt.pk.f32.fp8" [] PURE,
    CvtPkF32Bf8 "amdgcn.cvt.pk.f32.bf8" [] PURE,
    CvtPkFp8F32 "amdgcn.cvt.pk.fp8.f32" [] PURE,
    CvtPkBf8F32 "amdgcn.cvt.pk.bf8.f32" [] PURE,
    CvtSrFp8F32 "amdgcn.cvt.sr.fp8.f32" [] PURE,
    CvtSrBf8F32 "amdgcn.cvt.sr.bf8.f32" [] PURE,
    Dot4F32Fp8Fp8 "amdgcn.dot4.f32.fp8.fp8" [] PURE,
    Dot4F32Fp8Bf8 "amdgcn.dot4.f32.fp8.bf8" [] PURE,
    Dot4F32Bf8Fp8 "amdgcn.dot4.f32.bf8.fp8" [] PURE,
    Dot4F32Bf8Bf8 "amdgcn.dot4.f32.bf8.bf8" [] PURE,

    // Across the lanes of a wave.
    MbcntLo "amdgcn.mbcnt.lo" [] DIVERGENT,
    MbcntHi "amdgcn.mbcnt.hi" [] DIVERGENT,
    ReadFirstLane "amdgcn.readfirstlane" [Result] UNIFORM | CONVERGENT,
    ReadLane "amdgcn.readlane" [Result] UNIFORM | CONVERGENT,
    Ballot "amdgcn.ballot" [Result] UNIFORM | CONVERGENT,
    WaveICmp "amdgcn.icmp" [Result, Arg(0)] UNIFORM | CONVERGENT,
    WaveFCmp "amdgcn.fcmp" [Result, Arg(0)] UNIFORM | CONVERGENT,
    InverseBallot "amdgcn.inverse.ballot" [Arg(0)] DIVERGENT | CONVERGENT,
    WriteLane "amdgcn.writelane" [Result] DIVERGENT | CONVERGENT,
    Permlane16 "amdgcn.permlane16" [Result] DIVERGENT | CONVERGENT,
    Permlanex16 "amdgcn.permlanex16" [Result] DIVERGENT | CONVERGENT,
    Permlane64 "amdgcn.permlane64" [Result] DIVERGENT | CONVERGENT,
    UpdateDpp "amdgcn.update.dpp" [Result] DIVERGENT | CONVERGENT,
    MovDpp "amdgcn.mov.dpp" [Result] DIVERGENT | CONVERGENT,
    MovDpp8 "amdgcn.mov.dpp8" [Result] DIVERGENT | CONVERGENT,
    DsSwizzle "amdgcn.ds.swizzle" [] DIVERGENT | CONVERGENT,
    DsPermute "amdgcn.ds.permute" [] DIVERGENT | CONVERGENT,
    DsBpermute "amdgcn.ds.bpermute" [] DIVERGENT | CONVERGENT,
    Permlane16Var "amdgcn.permlane16.var" [] DIVERGENT | CONVERGENT,
    Permlanex16Var "amdgcn.permlanex16.var" [] DIVERGENT | CONVERGENT,
    WaveShuffle "amdgcn.wave.shuffle" [Result] DIVERGENT | CONVERGENT,
    WqmVote "amdgcn.wqm.vote" [] DIVERGENT | CONVERGENT,
    SWqm "amdgcn.s.wqm" [Result] UNIFORM | CONVERGENT,
    SQuadmask "amdgcn.s.quadmask" [Result] UNIFORM | CONVERGENT,
    SBitreplicate "amdgcn.s.bitreplicate" [] UNIFORM | CONVERGENT,
    WaveReduceAdd "amdgcn.wave.reduce.add" [Result] UNIFORM | CONVERGENT,
    WaveReduceSub "amdgcn.wave.reduce.sub" [Result] UNIFORM | CONVERGENT,
    WaveReduceAnd "amdgcn.wave.reduce.and" [Result] UNIFORM | CONVERGENT,
    WaveReduceOr "amdgcn.wave.reduce.or" [Result] UNIFORM | CONVERGENT,
    WaveReduceXor "amdgcn.wave.reduce.xor" [Result] UNIFORM | CONVERGENT,
    WaveReduceMax "amdgcn.wave.reduce.max" [Result] UNIFORM | CONVERGENT,
    WaveReduceMin "amdgcn.wave.reduce.min" [Result] UNIFORM | CONVERGENT,
    WaveReduceUmax "amdgcn.wave.reduce.umax" [Result] UNIFORM | CONVERGENT,
    WaveReduceUmin "amdgcn.wave.reduce.umin" [Result] UNIFORM | CONVERGENT,
    WaveReduceFadd "amdgcn.wave.reduce.fadd" [Result] UNIFORM | CONVERGENT,
    WaveReduceFsub "amdgcn.wave.reduce.fsub" [Result] UNIFORM | CONVERGENT,
    WaveReduceFmax "amdgcn.wave.reduce.fmax" [Result] UNIFORM | CONVERGENT,
    WaveReduceFmin "amdgcn.wave.reduce.fmin" [Result] UNIFORM | CONVERGENT,
    DsAppend "amdgcn.ds.append" [Arg(0)] READS | WRITES | DIVERGENT | CONVERGENT,
    DsConsume "amdgcn.ds.consume" [Arg(0)] READS | WRITES | DIVERGENT | CONVERGENT,
    WmmaF32F16 "amdgcn.wmma.f32.16x16x16.f16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaF32Bf16 "amdgcn.wmma.f32.16x16x16.bf16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaF16F16 "amdgcn.wmma.f16.16x16x16.f16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaBf16Bf16 "amdgcn.wmma.bf16.16x16x16.bf16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaI32Iu8 "amdgcn.wmma.i32.16x16x16.iu8" [Result, Arg(1)] DIVERGENT | CONVERGENT,
    WmmaI32Iu4 "amdgcn.wmma.i32.16x16x16.iu4" [Result, Arg(1)] DIVERGENT | CONVERGENT,
    WmmaI32Iu4Long "amdgcn.wmma.i32.16x16x32.iu4" [Result, Arg(1)] DIVERGENT | CONVERGENT,
    WmmaF16F16Tied "amdgcn.wmma.f16.16x16x16.f16.tied" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaBf16Bf16Tied "amdgcn.wmma.bf16.16x16x16.bf16.tied" [Result, Arg(0)] DIVERGENT | CONVERGENT,

    // Families of matrix products. The variant is an index into `matrix_shapes`.
    WmmaF32Fp8 "amdgcn.wmma.f32.16x16x16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    Swmmac "amdgcn.swmmac" [Result, Arg(0), Arg(1), Arg(3)] DIVERGENT | CONVERGENT,
    SwmmacI32 "amdgcn.swmmac.i32" [Result, Arg(1), Arg(3), Arg(5)] DIVERGENT | CONVERGENT,
    Mfma "amdgcn.mfma" [] DIVERGENT | CONVERGENT,
    Smfmac "amdgcn.smfmac" [] DIVERGENT | CONVERGENT,

    // Synchronisation and machine state.
    SBarrier "amdgcn.s.barrier" [] READS | WRITES | CONVERGENT,
    WaveBarrier "amdgcn.wave.barrier" [] READS | WRITES | CONVERGENT,
    SchedBarrier "amdgcn.sched.barrier" [] ORDERED | CONVERGENT,
    SchedGroupBarrier "amdgcn.sched.group.barrier" [] ORDERED | CONVERGENT,
    IglpOpt "amdgcn.iglp.opt" [] ORDERED | CONVERGENT,
    SWaitcnt "amdgcn.s.waitcnt" [] READS | WRITES,
    SDcacheInv "amdgcn.s.dcache.inv" [] READS | WRITES,
    SSendmsg "amdgcn.s.sendmsg" [] READS | WRITES,
    SSendmsghalt "amdgcn.s.sendmsghalt" [] READS | WRITES,
    SSleep "amdgcn.s.sleep" [] ORDERED,
    SNop "amdgcn.s.nop" [] ORDERED,
    SSetprio "amdgcn.s.setprio" [] ORDERED,
    SGetreg "amdgcn.s.getreg" [] ORDERED,
    SSetreg "amdgcn.s.setreg" [] ORDERED,
    SMemtime "amdgcn.s.memtime" [] ORDERED,
    SMemrealtime "amdgcn.s.memrealtime" [] ORDERED,
    SGetpc "amdgcn.s.getpc" [] ORDERED,
    Endpgm "amdgcn.endpgm" [] ORDERED,
    SSethalt "amdgcn.s.sethalt" [] ORDERED,
    SIncperflevel "amdgcn.s.incperflevel" [] ORDERED,
    SDecperflevel "amdgcn.s.decperflevel" [] ORDERED,
    STtracedata "amdgcn.s.ttracedata" [] ORDERED,
    STtracedataImm "amdgcn.s.ttracedata.imm" [] ORDERED,
    SGetWaveidInWorkgroup "amdgcn.s.get.waveid.in.workgroup" [] ORDERED,
    SSendmsgRtn "amdgcn.s.sendmsg.rtn" [Result] ORDERED | UNIFORM,
    SWaitLoadcnt "amdgcn.s.wait.loadcnt" [] READS | WRITES,
    SWaitStorecnt "amdgcn.s.wait.storecnt" [] READS | WRITES,
    SWaitSamplecnt "amdgcn.s.wait.samplecnt" [] READS | WRITES,
    SWaitBvhcnt "amdgcn.s.wait.bvhcnt" [] READS | WRITES,
    SWaitExpcnt "amdgcn.s.wait.expcnt" [] READS | WRITES,
    SWaitDscnt "amdgcn.s.wait.dscnt" [] READS | WRITES,
    SWaitKmcnt "amdgcn.s.wait.kmcnt" [] READS | WRITES,
    SBarrierSignal "amdgcn.s.barrier.signal" [] READS | WRITES | CONVERGENT,
    SBarrierWait "amdgcn.s.barrier.wait" [] READS | WRITES | CONVERGENT,

    // Graphics.
    Export "amdgcn.exp" [Arg(2)] ORDERED,
    ExportCompressed "amdgcn.exp.compr" [Arg(2)] ORDERED,
    ExportRow "amdgcn.exp.row" [Arg(2)] ORDERED,
    InterpMov "amdgcn.interp.mov" [] DIVERGENT,
    InterpP1 "amdgcn.interp.p1" [] DIVERGENT,
    InterpP2 "amdgcn.interp.p2" [] DIVERGENT,
    InterpP1F16 "amdgcn.interp.p1.f16" [] DIVERGENT,
    InterpP2F16 "amdgcn.interp.p2.f16" [] DIVERGENT,
    LdsParamLoad "amdgcn.lds.param.load" [] DIVERGENT,
    QuadInterpP10 "amdgcn.interp.inreg.p10" [] DIVERGENT | CONVERGENT,
    QuadInterpP2 "amdgcn.interp.inreg.p2" [] DIVERGENT | CONVERGENT,
    QuadInterpP10F16 "amdgcn.interp.inreg.p10.f16" [] DIVERGENT | CONVERGENT,
    QuadInterpP2F16 "amdgcn.interp.inreg.p2.f16" [] DIVERGENT | CONVERGENT,
    QuadInterpP10RtzF16 "amdgcn.interp.p10.rtz.f16" [] DIVERGENT | CONVERGENT,
    QuadInterpP2RtzF16 "amdgcn.interp.p2.rtz.f16" [] DIVERGENT | CONVERGENT,
    ImplicitBufferPtr "amdgcn.implicit.buffer.ptr" [] PURE,
    // Its argument is the global that LLVM's metadata names.
    RelocConstant "amdgcn.reloc.constant" [] UNIFORM,

    // Which lanes run. No access to memory may pass the end of a lane.
    Kill "amdgcn.kill" [] READS | WRITES | CONVERGENT,
    Demote "amdgcn.wqm.demote" [] READS | WRITES | CONVERGENT,
    LiveMask "amdgcn.live.mask" [] READS | DIVERGENT | CONVERGENT,
    PsLive "amdgcn.ps.live" [] DIVERGENT,
    InitExec "amdgcn.init.exec" [] ORDERED | CONVERGENT,
    InitExecFromInput "amdgcn.init.exec.from.input" [] ORDERED | CONVERGENT,
    Wqm "amdgcn.wqm" [Result] CONVERGENT,
    SoftWqm "amdgcn.softwqm" [Result] PURE,
    StrictWqm "amdgcn.strict.wqm" [Result] CONVERGENT,
    StrictWwm "amdgcn.strict.wwm" [Result] CONVERGENT,
    SetInactive "amdgcn.set.inactive" [Result] DIVERGENT | CONVERGENT,

    // From a buffer straight to LDS.
    RawBufferLoadLds "amdgcn.raw.buffer.load.lds" [] READS | WRITES,
    RawPtrBufferLoadLds "amdgcn.raw.ptr.buffer.load.lds" [] READS | WRITES,
    StructBufferLoadLds "amdgcn.struct.buffer.load.lds" [] READS | WRITES,
    StructPtrBufferLoadLds "amdgcn.struct.ptr.buffer.load.lds" [] READS | WRITES,

    // Buffers. An atomic's variant is its `AtomicOp`, whose name follows the one given here.
    MakeBufferRsrc "amdgcn.make.buffer.rsrc" [Result, Arg(0)] PURE,
    SBufferLoad "amdgcn.s.buffer.load" [Result] MAY_FAULT,
    RawPtrBufferLoad "amdgcn.raw.ptr.buffer.load" [Result] READS,
    RawPtrBufferLoadFormat "amdgcn.raw.ptr.buffer.load.format" [Result] READS,
    RawPtrBufferStore "amdgcn.raw.ptr.buffer.store" [Arg(0)] WRITES,
    RawPtrBufferStoreFormat "amdgcn.raw.ptr.buffer.store.format" [Arg(0)] WRITES,
    RawPtrBufferAtomicCmpswap "amdgcn.raw.ptr.buffer.atomic.cmpswap" [Result] READS | WRITES | DIVERGENT,
    RawPtrBufferAtomic "amdgcn.raw.ptr.buffer.atomic" [Result] READS | WRITES | DIVERGENT,
    StructPtrBufferLoad "amdgcn.struct.ptr.buffer.load" [Result] READS,
    StructPtrBufferLoadFormat "amdgcn.struct.ptr.buffer.load.format" [Result] READS,
    StructPtrBufferStore "amdgcn.struct.ptr.buffer.store" [Arg(0)] WRITES,
    StructPtrBufferStoreFormat "amdgcn.struct.ptr.buffer.store.format" [Arg(0)] WRITES,
    StructPtrBufferAtomicCmpswap "amdgcn.struct.ptr.buffer.atomic.cmpswap" [Result] READS | WRITES | DIVERGENT,
    StructPtrBufferAtomic "amdgcn.struct.ptr.buffer.atomic" [Result] READS | WRITES | DIVERGENT,
    RawBufferLoad "amdgcn.raw.buffer.load" [Result] READS,
    RawBufferLoadFormat "amdgcn.raw.buffer.load.format" [Result] READS,
    RawBufferStore "amdgcn.raw.buffer.store" [Arg(0)] WRITES,
    RawBufferStoreFormat "amdgcn.raw.buffer.store.format" [Arg(0)] WRITES,
    RawBufferAtomicCmpswap "amdgcn.raw.buffer.atomic.cmpswap" [Result] READS | WRITES | DIVERGENT,
    RawBufferAtomic "amdgcn.raw.buffer.atomic" [Result] READS | WRITES | DIVERGENT,
    StructBufferLoad "amdgcn.struct.buffer.load" [Result] READS,
    StructBufferLoadFormat "amdgcn.struct.buffer.load.format" [Result] READS,
    StructBufferStore "amdgcn.struct.buffer.store" [Arg(0)] WRITES,
    StructBufferStoreFormat "amdgcn.struct.buffer.store.format" [Arg(0)] WRITES,
    StructBufferAtomicCmpswap "amdgcn.struct.buffer.atomic.cmpswap" [Result] READS | WRITES | DIVERGENT,
    StructBufferAtomic "amdgcn.struct.buffer.atomic" [Result] READS | WRITES | DIVERGENT,
    RawPtrAtomicBufferLoad "amdgcn.raw.ptr.atomic.buffer.load" [Result] READS | WRITES,
    StructPtrAtomicBufferLoad "amdgcn.struct.ptr.atomic.buffer.load" [Result] READS | WRITES,
    RawAtomicBufferLoad "amdgcn.raw.atomic.buffer.load" [Result] READS | WRITES,
    StructAtomicBufferLoad "amdgcn.struct.atomic.buffer.load" [Result] READS | WRITES,
    RawPtrTbufferLoad "amdgcn.raw.ptr.tbuffer.load" [Result] READS,
    StructPtrTbufferLoad "amdgcn.struct.ptr.tbuffer.load" [Result] READS,
    RawTbufferLoad "amdgcn.raw.tbuffer.load" [Result] READS,
    StructTbufferLoad "amdgcn.struct.tbuffer.load" [Result] READS,
    RawPtrTbufferStore "amdgcn.raw.ptr.tbuffer.store" [Arg(0)] WRITES,
    StructPtrTbufferStore "amdgcn.struct.ptr.tbuffer.store" [Arg(0)] WRITES,
    RawTbufferStore "amdgcn.raw.tbuffer.store" [Arg(0)] WRITES,
    StructTbufferStore "amdgcn.struct.tbuffer.store" [Arg(0)] WRITES,

    // Images. The variant is an `ImageDim`, whose name follows the one given here.
    ImageLoad "amdgcn.image.load" [Result, Arg(1), Arg(-3)] READS,
    ImageLoadMip "amdgcn.image.load.mip" [Result, Arg(1), Arg(-3)] READS,
    ImageMsaaLoadX "amdgcn.image.msaa.load.x" [Result, Arg(1), Arg(-3)] READS,
    ImageStore "amdgcn.image.store" [Arg(0), Arg(2), Arg(-3)] WRITES,
    ImageStoreMip "amdgcn.image.store.mip" [Arg(0), Arg(2), Arg(-3)] WRITES,
    ImageGetResInfo "amdgcn.image.getresinfo" [Result, Arg(1), Arg(-3)] PURE,
    ImageSample "amdgcn.image.sample" [Result, Arg(1), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleLz "amdgcn.image.sample.lz" [Result, Arg(1), Arg(-5), Arg(-4)] READS,
    ImageSampleL "amdgcn.image.sample.l" [Result, Arg(1), Arg(-5), Arg(-4)] READS,
    ImageSampleCl "amdgcn.image.sample.cl" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleD "amdgcn.image.sample.d" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleDCl "amdgcn.image.sample.d.cl" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleB "amdgcn.image.sample.b" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleBCl "amdgcn.image.sample.b.cl" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleC "amdgcn.image.sample.c" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCLz "amdgcn.image.sample.c.lz" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCCl "amdgcn.image.sample.c.cl" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCL "amdgcn.image.sample.c.l" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCD "amdgcn.image.sample.c.d" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCDCl "amdgcn.image.sample.c.d.cl" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCB "amdgcn.image.sample.c.b" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCBCl "amdgcn.image.sample.c.b.cl" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleO "amdgcn.image.sample.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleLzO "amdgcn.image.sample.lz.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleClO "amdgcn.image.sample.cl.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleLO "amdgcn.image.sample.l.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleDO "amdgcn.image.sample.d.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleDClO "amdgcn.image.sample.d.cl.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleBO "amdgcn.image.sample.b.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleBClO "amdgcn.image.sample.b.cl.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCO "amdgcn.image.sample.c.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCLzO "amdgcn.image.sample.c.lz.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCClO "amdgcn.image.sample.c.cl.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCLO "amdgcn.image.sample.c.l.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCDO "amdgcn.image.sample.c.d.o" [Result, Arg(3), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCDClO "amdgcn.image.sample.c.d.cl.o" [Result, Arg(3), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCBO "amdgcn.image.sample.c.b.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCBClO "amdgcn.image.sample.c.b.cl.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageSampleCd "amdgcn.image.sample.cd" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCdCl "amdgcn.image.sample.cd.cl" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCCd "amdgcn.image.sample.c.cd" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCCdCl "amdgcn.image.sample.c.cd.cl" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCdO "amdgcn.image.sample.cd.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCdClO "amdgcn.image.sample.cd.cl.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCCdO "amdgcn.image.sample.c.cd.o" [Result, Arg(3), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageSampleCCdClO "amdgcn.image.sample.c.cd.cl.o" [Result, Arg(3), Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4 "amdgcn.image.gather4" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4Lz "amdgcn.image.gather4.lz" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4Cl "amdgcn.image.gather4.cl" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4L "amdgcn.image.gather4.l" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4B "amdgcn.image.gather4.b" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4BCl "amdgcn.image.gather4.b.cl" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4C "amdgcn.image.gather4.c" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CLz "amdgcn.image.gather4.c.lz" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4CCl "amdgcn.image.gather4.c.cl" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CL "amdgcn.image.gather4.c.l" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4CB "amdgcn.image.gather4.c.b" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CBCl "amdgcn.image.gather4.c.b.cl" [Result, Arg(1), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4O "amdgcn.image.gather4.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4LzO "amdgcn.image.gather4.lz.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4ClO "amdgcn.image.gather4.cl.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4LO "amdgcn.image.gather4.l.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4BO "amdgcn.image.gather4.b.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4BClO "amdgcn.image.gather4.b.cl.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CO "amdgcn.image.gather4.c.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CLzO "amdgcn.image.gather4.c.lz.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4CClO "amdgcn.image.gather4.c.cl.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CLO "amdgcn.image.gather4.c.l.o" [Result, Arg(-6), Arg(-5), Arg(-4)] READS,
    ImageGather4CBO "amdgcn.image.gather4.c.b.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGather4CBClO "amdgcn.image.gather4.c.b.cl.o" [Result, Arg(2), Arg(-6), Arg(-5), Arg(-4)] READS | CONVERGENT,
    ImageGetlod "amdgcn.image.getlod" [Result, Arg(-6), Arg(-5), Arg(-4)] CONVERGENT,
    ImageAtomicSwap "amdgcn.image.atomic.swap" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicCmpswap "amdgcn.image.atomic.cmpswap" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicAdd "amdgcn.image.atomic.add" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicSub "amdgcn.image.atomic.sub" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicSmin "amdgcn.image.atomic.smin" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicUmin "amdgcn.image.atomic.umin" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicSmax "amdgcn.image.atomic.smax" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicUmax "amdgcn.image.atomic.umax" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicAnd "amdgcn.image.atomic.and" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicOr "amdgcn.image.atomic.or" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicXor "amdgcn.image.atomic.xor" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicInc "amdgcn.image.atomic.inc" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicDec "amdgcn.image.atomic.dec" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicFmin "amdgcn.image.atomic.fmin" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
    ImageAtomicFmax "amdgcn.image.atomic.fmax" [Result, Arg(-4), Arg(-3)] READS | WRITES | DIVERGENT,
}

impl Intrinsic {
    pub const fn to_imm(self, variant: u16) -> u32 {
        self as u32 | (variant as u32) << 16
    }

    /// The intrinsic and its variant.
    pub const fn from_imm(imm: u32) -> (Self, u16) {
        (Self::ALL[imm as u16 as usize], (imm >> 16) as u16)
    }

    pub const fn reads_memory(self) -> bool {
        self.has(READS)
    }

    pub const fn writes_memory(self) -> bool {
        self.has(WRITES)
    }

    pub const fn has_side_effects(self) -> bool {
        self.has(WRITES | ORDERED)
    }

    /// Gives the same result whenever it has the same arguments, and does nothing else.
    pub const fn is_repeatable(self) -> bool {
        !self.has(READS | WRITES | ORDERED | CONVERGENT)
    }

    pub const fn is_speculatable(self) -> bool {
        self.is_repeatable() && !self.has(MAY_FAULT)
    }

    pub const fn is_convergent(self) -> bool {
        self.has(CONVERGENT)
    }

    pub const fn is_always_divergent(self) -> bool {
        self.has(DIVERGENT)
    }

    pub const fn is_always_uniform(self) -> bool {
        self.has(UNIFORM)
    }

    const fn is_between(self, first: Self, last: Self) -> bool {
        self as u16 >= first as u16 && self as u16 <= last as u16
    }

    /// Whether the variant is an [`ImageDim`].
    pub const fn is_image_operation(self) -> bool {
        self.is_between(Self::ImageLoad, Self::ImageAtomicFmax)
    }

    /// An image operation whose resource is followed by a sampler.
    pub const fn takes_sampler(self) -> bool {
        self.is_between(Self::ImageSample, Self::ImageGetlod)
    }

    /// Takes its level of detail from the coordinates of the other lanes of its quad.
    pub const fn takes_derivatives(self) -> bool {
        self.takes_sampler() && self.is_convergent()
    }

    /// Interpolates an attribute that [`Self::LdsParamLoad`] has spread over the lanes of each quad.
    pub const fn is_quad_interpolation(self) -> bool {
        self.is_between(Self::QuadInterpP10, Self::QuadInterpP2RtzF16)
    }

    /// Reaches memory through a buffer's or an image's descriptor.
    pub const fn is_resource_access(self) -> bool {
        self.is_between(Self::SBufferLoad, Self::ImageAtomicFmax)
    }

    /// The operation with which a wave reduction takes in each lane.
    pub const fn wave_reduction(self) -> Option<AtomicOp> {
        Some(match self {
            Self::WaveReduceAdd => AtomicOp::Add,
            Self::WaveReduceSub => AtomicOp::Sub,
            Self::WaveReduceAnd => AtomicOp::And,
            Self::WaveReduceOr => AtomicOp::Or,
            Self::WaveReduceXor => AtomicOp::Xor,
            Self::WaveReduceMax => AtomicOp::Max,
            Self::WaveReduceMin => AtomicOp::Min,
            Self::WaveReduceUmax => AtomicOp::UMax,
            Self::WaveReduceUmin => AtomicOp::UMin,
            Self::WaveReduceFadd => AtomicOp::FAdd,
            Self::WaveReduceFsub => AtomicOp::FSub,
            Self::WaveReduceFmax => AtomicOp::FMax,
            Self::WaveReduceFmin => AtomicOp::FMin,
            _ => return None,
        })
    }
}

/// The shape of an image, numbered as the hardware numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageDim {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    D2Multisampled,
    D2ArrayMultisampled,
}

impl ImageDim {
    /// Every shape in order, with its LLVM spelling.
    pub const ALL: &[(Self, &str)] = &[
        (Self::D1, "1d"),
        (Self::D2, "2d"),
        (Self::D3, "3d"),
        (Self::Cube, "cube"),
        (Self::D1Array, "1darray"),
        (Self::D2Array, "2darray"),
        (Self::D2Multisampled, "2dmsaa"),
        (Self::D2ArrayMultisampled, "2darraymsaa"),
    ];
}
