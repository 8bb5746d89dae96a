//! All that the back end knows of one function beside its body.

use comber_core::{CallingConvention, DenormalMode, GlobalId, Globals, Stage};

use super::{Platform, ShaderAttributes};
use crate::target::Target;

bitflags::bitflags! {
    /// The launch state that a function receives. The `"amdgpu-no-*"` attributes take members away.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Inputs: u32 {
        const PRIVATE_SEGMENT_BUFFER = 1 << 0;
        const DISPATCH_PTR = 1 << 1;
        const QUEUE_PTR = 1 << 2;
        const KERNARG_PTR = 1 << 3;
        const DISPATCH_ID = 1 << 4;
        const FLAT_SCRATCH_INIT = 1 << 5;
        const WORKGROUP_ID_X = 1 << 6;
        const WORKGROUP_ID_Y = 1 << 7;
        const WORKGROUP_ID_Z = 1 << 8;
        const WORK_ITEM_ID_X = 1 << 9;
        const WORK_ITEM_ID_Y = 1 << 10;
        const WORK_ITEM_ID_Z = 1 << 11;
        const IMPLICIT_ARG_PTR = 1 << 12;
        /// This and the rest are hidden arguments that the runtime sets up only on request.
        const HOSTCALL_BUFFER = 1 << 13;
        const MULTIGRID_SYNC = 1 << 14;
        const HEAP = 1 << 15;
        const DEFAULT_QUEUE = 1 << 16;
        const COMPLETION_ACTION = 1 << 17;
    }
}

/// The first scalar register of each input that a function receives, by the descriptor or the calling convention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputRegisters {
    pub private_segment_buffer: Option<u16>,
    pub dispatch_ptr: Option<u16>,
    pub queue_ptr: Option<u16>,
    /// Kernels only.
    pub kernarg_ptr: Option<u16>,
    /// Callable functions only; a kernel's hidden arguments follow its own.
    pub implicit_arg_ptr: Option<u16>,
    pub dispatch_id: Option<u16>,
    pub flat_scratch_init: Option<u16>,
    pub workgroup_id: [Option<u16>; 3],
    /// Where a kernel's scratch offset arrives if it turns out to use scratch. `None` with architected scratch.
    pub scratch_wave_offset: Option<u16>,
    /// How many scalar registers the hardware fills, without the scratch offset; for a callable function, how many
    /// the calling convention sets aside.
    pub count: u16,
}

/// Where a kernel's arguments lie in its kernarg segment. Empty for a callable function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernargLayout {
    /// The offset of each parameter; for a `byref` one, of what it points to.
    pub offsets: Vec<u32>,
    /// The offset of the hidden arguments.
    pub implicit_offset: u32,
    /// The whole segment, hidden arguments included.
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug)]
pub struct FunctionContext<'a> {
    pub globals: &'a Globals,
    pub target: Target,
    pub is_kernel: bool,
    pub convention: CallingConvention,
    pub platform: Platform,
    pub shader: ShaderAttributes,
    /// Under a bare triple, the symbols that stand for the scratch resource's first two dwords.
    pub scratch_symbols: Option<[GlobalId; 2]>,
    /// In a module with `amdgpu_gfx` functions, the most vector registers that each function's result may take.
    pub result_caps: &'a [u32],
    /// Covers what the body uses and what its callees need, whatever the attributes say.
    pub inputs: Inputs,
    pub input_registers: InputRegisters,
    pub kernarg: KernargLayout,
    /// The address of each LDS variable that the function can reach, indexed by global.
    pub lds_addresses: Vec<u32>,
    /// The LDS that a kernel's variables take, without what is sized at launch.
    pub lds_size: u32,
    pub max_work_item_id: [u32; 3],
    pub max_work_group_size: u32,
    /// The most waves per SIMD worth aiming for, as LDS and the attributes allow.
    pub max_waves: u32,
    /// The registers that may be used, as the work-group size, the attributes and the options allow.
    pub max_vgprs: u32,
    pub max_sgprs: u32,
    pub max_agprs: u32,
    pub denormals_f32: DenormalMode,
    pub denormals_f16_f64: DenormalMode,
    pub ieee_mode: bool,
    /// False at `-O0`.
    pub optimise: bool,
    /// Run the back end's checkers.
    pub verify: bool,
    pub force_slow_paths: bool,
}

impl FunctionContext<'_> {
    /// A kernel or a shader.
    pub const fn is_entry(&self) -> bool {
        self.convention.is_entry()
    }

    /// `None` for anything but a shader.
    pub const fn stage(&self) -> Option<Stage> {
        if let CallingConvention::Shader(stage) = self.convention { Some(stage) } else { None }
    }
}
