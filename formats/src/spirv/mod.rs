//! Reads a SPIR-V compute shader as one kernel.
//!
//! A first walk gathers what is said about ids, and a second translates. Calls are expanded where they stand, as
//! SPIR-V has no recursion, so resources and private variables are plain values of the kernel. Every composite is a
//! run of scalars, so building one or taking it apart emits nothing.
//!
//! The reader checks what it relies on itself, and leaves types and dominance to the IR's verifier.

mod body;
mod emit;
mod ids;
mod math;
mod module;
mod reflection;
mod types;
mod values;
mod words;

use bumpalo::Bump;
use comber_core::{Error, Module, Result, Value, verify};
use spirv::Op;

pub use reflection::{Argument, ArgumentKind, Member, Reflection, SpecConstant};
pub use words::is_spirv;

use body::{Flow, Pointer};
use emit::Emitter;
use ids::Ids;
use module::{FloatControls, Interface, Survey, Variable};
use types::{TypeId, Types};

/// The instructions and scalars that a module may expand to. Calls and null arrays can multiply a short one.
const WORK_LIMIT: usize = 4_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Needed if the module has several compute shaders.
    pub entry_point: Option<&'a str>,
    /// Values by `SpecId`, in decimal, or by name. The last for a constant counts, and one that fits none is ignored.
    pub specialisation: &'a [(&'a str, SpecValue)],
    /// A load beyond a buffer gives zeros, and a store there does nothing.
    pub robust_buffers: bool,
    /// The lanes of a subgroup: 32 or 64.
    pub wave_size: u32,
    /// The chip multiplies and sums four bytes in one instruction.
    pub has_dot_products: bool,
    /// A cache policy names the scope that must see an access, as from RDNA 4 on.
    pub has_cache_scopes: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            entry_point: None,
            specialisation: &[],
            robust_buffers: false,
            wave_size: 32,
            has_dot_products: false,
            has_cache_scopes: false,
        }
    }
}

/// The value of a specialisation constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpecValue {
    /// The constant's own bits, in as many bytes as its type has. A boolean may also have four, as in Vulkan.
    Bits { bits: u64, bytes: u32 },
    /// Converted to the constant's type, in which it must fit.
    Integer(i128),
    /// For a float constant only.
    Float(f64),
}

struct Reader<'a> {
    words: &'a [u32],
    options: &'a Options<'a>,
    /// The instruction being read, and those of its operands that have not been taken yet.
    op: Op,
    operands: &'a [u32],
    result_type: TypeId,
    result_id: u32,
    recent_ops: words::RecentOps,
    survey: Survey<'a>,
    ids: Ids,
    types: Types,
    /// The scalars of all values.
    scalars: Vec<Value>,
    pointers: Vec<Pointer>,
    variables: Vec<Variable>,
    interface: Interface,
    float_controls: FloatControls,
    flow: Flow<'a>,
    emit: Emitter,
    reflection: Reflection,
    work: usize,
}

/// An error's position is the byte offset of the instruction at fault.
pub fn read(bytes: &[u8], options: &Options<'_>) -> Result<(Module, Reflection)> {
    let words = words::decode(bytes)?;
    let mut reader = Reader {
        words: &words,
        options,
        op: Op::Nop,
        operands: &[],
        result_type: TypeId::VOID,
        result_id: 0,
        recent_ops: words::RecentOps::EMPTY,
        survey: Survey::default(),
        ids: Ids::new(words::id_bound(&words)?),
        types: Types::default(),
        scalars: Vec::with_capacity(words.len() / 4),
        pointers: Vec::new(),
        variables: Vec::new(),
        interface: Interface::default(),
        float_controls: FloatControls::default(),
        flow: Flow::default(),
        emit: Emitter::new(options.wave_size),
        reflection: Reflection::default(),
        work: 0,
    };
    reader.take_survey()?;
    let entry_point = reader.choose_entry_point()?;
    reader.read_declarations()?;
    reader.declare_kernel(&entry_point)?;
    reader.read_body(&entry_point)?;

    let arena = Bump::new();
    verify(&reader.emit.function, &reader.emit.globals, &arena).map_err(|error| reader_error(&words, &error))?;
    reader.keep_turns_apart(&arena);
    let Emitter { mut function, globals, .. } = reader.emit;
    function.compact(&arena);
    let module = Module { globals, functions: vec![function] };
    crate::limits::check(&module)?;
    Ok((module, reader.reflection))
}

/// Names the SPIR-V instruction whose translation the verifier refused.
#[cold]
fn reader_error(words: &[u32], error: &Error) -> Error {
    let op = words.get(error.position.index() / 4).and_then(|word| Op::from_u32(word & 0xffff)).unwrap_or(Op::Nop);
    Error::new(error.position, format!("Op{op:?} is invalid: {}", error.message))
}

impl Reader<'_> {
    /// What is wrong with the instruction being read.
    #[cold]
    fn invalid(&self, predicate: impl std::fmt::Display) -> Error {
        Error::new(self.emit.position, format!("Op{:?} {predicate}", self.op))
    }

    #[cold]
    fn unsupported(&self, subject: impl std::fmt::Display) -> Error {
        Error::new(self.emit.position, format!("{subject} is not supported"))
    }

    #[cold]
    fn unsupported_instruction(&self) -> Error {
        self.unsupported(format_args!("Op{:?}", self.op))
    }

    #[inline]
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work.saturating_add(self.emit.function.value_count()) <= WORK_LIMIT {
            return Ok(());
        }
        Err(self.invalid(format_args!("expands the shader beyond {WORK_LIMIT} instructions and scalars")))
    }
}
