//! The intrinsics that have no opcode of their own: their names, and what passes may assume of each.
//!
//! Arguments and results are as in LLVM.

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

    // Made by the back end for its own use; no reader accepts them.
    IncomingArguments "comber.incoming.arguments" [] PURE,
    OutgoingArguments "comber.outgoing.arguments" [] PURE,
    SharedAperture "comber.shared.aperture" [] PURE,
    PrivateAperture "comber.private.aperture" [] PURE,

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
    WmmaF32F16 "amdgcn.wmma.f32.16x16x16.f16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaF32Bf16 "amdgcn.wmma.f32.16x16x16.bf16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaF16F16 "amdgcn.wmma.f16.16x16x16.f16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaBf16Bf16 "amdgcn.wmma.bf16.16x16x16.bf16" [Result, Arg(0)] DIVERGENT | CONVERGENT,
    WmmaI32Iu8 "amdgcn.wmma.i32.16x16x16.iu8" [Result, Arg(1)] DIVERGENT | CONVERGENT,
    WmmaI32Iu4 "amdgcn.wmma.i32.16x16x16.iu4" [Result, Arg(1)] DIVERGENT | CONVERGENT,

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

    // Buffers. An atomic's variant is its `AtomicOp`, whose name follows the one given here.
    MakeBufferRsrc "amdgcn.make.buffer.rsrc" [Result, Arg(0)] PURE,
    SBufferLoad "amdgcn.s.buffer.load" [Result] PURE,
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

    // Images. The variant is an `ImageDim`, whose name follows the one given here.
    ImageLoad "amdgcn.image.load" [Result, Arg(1), Arg(-3)] READS,
    ImageLoadMip "amdgcn.image.load.mip" [Result, Arg(1), Arg(-3)] READS,
    ImageStore "amdgcn.image.store" [Arg(0), Arg(2), Arg(-3)] WRITES,
    ImageStoreMip "amdgcn.image.store.mip" [Arg(0), Arg(2), Arg(-3)] WRITES,
    ImageGetResInfo "amdgcn.image.getresinfo" [Result, Arg(1), Arg(-3)] PURE,
    ImageSample "amdgcn.image.sample" [Result, Arg(1), Arg(-5), Arg(-4)] READS,
    ImageSampleLz "amdgcn.image.sample.lz" [Result, Arg(1), Arg(-5), Arg(-4)] READS,
    ImageSampleL "amdgcn.image.sample.l" [Result, Arg(1), Arg(-5), Arg(-4)] READS,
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

    pub const fn is_convergent(self) -> bool {
        self.has(CONVERGENT)
    }

    pub const fn is_always_divergent(self) -> bool {
        self.has(DIVERGENT)
    }

    pub const fn is_always_uniform(self) -> bool {
        self.has(UNIFORM)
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
