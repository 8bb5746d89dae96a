//! What a caller must know to launch a shader.

/// The interface of a compiled shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// Also the kernel's name.
    pub entry_point: String,
    pub workgroup_size: [u32; 3],
    /// The kernel's arguments, in order.
    pub arguments: Vec<Argument>,
    pub spec_constants: Vec<SpecConstant>,
}

/// One argument of a shader's kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    pub kind: ArgumentKind,
    /// The variable's name, else its block's; empty if the module has neither.
    pub name: String,
    /// The descriptor set and the binding. Push constants have none.
    pub binding: Option<(u32, u32)>,
    /// Its place in an array of resources.
    pub element: u32,
    /// Where it starts among the kernel's arguments, in bytes.
    pub offset: u32,
    pub size: u32,
    /// The shader may write to the resource.
    pub is_writable: bool,
    /// The members of a buffer's block, or of the push constants.
    pub members: Vec<Member>,
}

/// What an [`Argument`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// The buffer's address.
    UniformBuffer,
    /// The buffer's address.
    StorageBuffer,
    /// The address of a 32-byte image descriptor.
    Image,
    /// The address of a 16-byte buffer descriptor with a format.
    TexelBuffer,
    /// The address of a 16-byte sampler descriptor.
    Sampler,
    /// The address of a long or unsized array of resources, 16 bytes each.
    Table,
    /// The block itself.
    PushConstants,
    /// A buffer's size in bytes, in 32 bits.
    BufferSize,
}

impl ArgumentKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::Image => "image",
            Self::TexelBuffer => "texel_buffer",
            Self::Sampler => "sampler",
            Self::Table => "table",
            Self::PushConstants => "push_constants",
            Self::BufferSize => "buffer_size",
        }
    }
}

/// A member of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    pub name: String,
    pub offset: u32,
    /// Zero for a runtime array.
    pub size: u32,
    /// The bytes between the elements of an array, or between the lines of a matrix; otherwise zero.
    pub stride: u32,
}

/// A specialisation constant, and the value that it was compiled with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstant {
    pub id: u32,
    pub name: String,
    pub bits: u64,
}
