//! What a function declares about itself and its parameters.

use crate::Type;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CallingConvention {
    /// Also `fastcc` and `coldcc`, which are the same on this target.
    #[default]
    C,
    Kernel,
    /// An entry point that a graphics driver starts.
    Shader(Stage),
    /// `amdgpu_gfx`, the convention of functions that shaders call.
    Graphics,
    /// A convention that comber does not compile, by its LLVM name.
    Other(&'static str),
}

impl CallingConvention {
    /// The hardware starts such a function, and nothing may call it.
    pub const fn is_entry(self) -> bool {
        matches!(self, Self::Kernel | Self::Shader(_))
    }
}

/// A stage of the hardware's pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The vertex shader before tessellation.
    Local,
    Hull,
    /// The stage before a geometry shader.
    Export,
    Geometry,
    Vertex,
    Pixel,
    Compute,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParamFlags: u16 {
        const ZERO_EXTEND = 1 << 0;
        const SIGN_EXTEND = 1 << 1;
        const IN_REG = 1 << 2;
        /// This flag and the next two give `Param::pointee` its meaning.
        const BY_VAL = 1 << 3;
        const BY_REF = 1 << 4;
        const STRUCT_RETURN = 1 << 5;
        const NO_ALIAS = 1 << 6;
        /// `writeonly`; with `NO_WRITES`, `readnone`.
        const NO_READS = 1 << 7;
        /// `readonly`.
        const NO_WRITES = 1 << 8;
        const NO_CAPTURE = 1 << 9;
        const NO_UNDEF = 1 << 10;
        const NON_NULL = 1 << 11;
        /// Points into an object of at most 3 GiB, as a shader's buffer does. LLVM IR cannot say this.
        const SMALL_OBJECT = 1 << 12;
    }
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub ty: Type,
    pub flags: ParamFlags,
    /// The type named by `byval`, `byref` or `sret`; otherwise void.
    pub pointee: Type,
    /// The `align` attribute; zero if absent.
    pub align: u32,
}

impl Param {
    pub const fn new(ty: Type) -> Self {
        Self { ty, flags: ParamFlags::empty(), pointee: Type::VOID, align: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub convention: CallingConvention,
    pub result: Param,
    pub params: Vec<Param>,
    pub is_variadic: bool,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionFlags: u32 {
        const ALWAYS_INLINE = 1 << 0;
        const NO_INLINE = 1 << 1;
        const OPT_NONE = 1 << 2;
        const OPT_SIZE = 1 << 3;
        const CONVERGENT = 1 << 4;
        const NO_READS = 1 << 5;
        const NO_WRITES = 1 << 6;
        const WILL_RETURN = 1 << 7;
        const MUST_PROGRESS = 1 << 8;
        const NO_RETURN = 1 << 9;
        const NO_RECURSE = 1 << 10;
        const NO_BUILTIN = 1 << 11;
        const STRICT_FP = 1 << 12;
        /// `"uniform-work-group-size"="true"`.
        const UNIFORM_WORK_GROUP_SIZE = 1 << 13;
        /// `"amdgpu-ieee"="false"`.
        const NO_IEEE_MODE = 1 << 14;
        /// `"amdgpu-dx10-clamp"="false"`.
        const NO_DX10_CLAMP = 1 << 15;
        /// `"amdgpu-ieee"="true"`, which only a shader needs to say.
        const IEEE_MODE = 1 << 16;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DenormalMode {
    #[default]
    Keep,
    /// `preserve-sign` or `positive-zero`.
    Flush,
    /// Whatever the caller's mode is.
    Dynamic,
}

/// What `!kernel_arg_*` metadata says of one parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelArgumentInfo {
    /// From `!kernel_arg_name`, else the parameter's own name if it is not a number.
    pub name: Option<Box<str>>,
    pub type_name: Option<Box<str>>,
    pub base_type_name: Option<Box<str>>,
    pub type_qualifiers: Option<Box<str>>,
    pub access_qualifier: Option<Box<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionAttributes {
    pub flags: FunctionFlags,
    pub denormals_f32: DenormalMode,
    /// For `half` and `double`, which share one hardware mode.
    pub denormals_f16_f64: DenormalMode,
    /// `!reqd_work_group_size`.
    pub required_work_group_size: Option<[u32; 3]>,
    /// `!work_group_size_hint`.
    pub work_group_size_hint: Option<[u32; 3]>,
    /// `!vec_type_hint`: the type, and whether it is signed.
    pub vector_type_hint: Option<(Type, bool)>,
    /// Empty, or one entry for each parameter of a kernel.
    pub kernel_arguments: Vec<KernelArgumentInfo>,
    /// The quoted attributes not covered above, such as `"target-cpu"`, which the target reads once per function.
    /// Functions with one attribute group share the list.
    pub target: std::sync::Arc<[(Box<str>, Box<str>)]>,
}

impl FunctionAttributes {
    /// The value of a quoted attribute; empty for one that has only a key.
    pub fn target_attribute(&self, key: &str) -> Option<&str> {
        self.target.iter().find(|(name, _)| **name == *key).map(|(_, value)| &**value)
    }
}
