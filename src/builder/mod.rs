//! Builds a kernel by calls, so that a JIT needs no text.
//!
//! Values carry their [`Type`], which also chooses between signed, unsigned and float operations. [`Variable`]s may be
//! set anywhere, and become SSA values in [`KernelBuilder::finish`]. No call fails or panics: the first misuse is kept,
//! and `finish` reports it with the place in the caller's code.
//!
//! ```
//! use comber::builder::{Axis, Compare, KernelBuilder, Type};
//!
//! let mut kernel = KernelBuilder::new("double", &[("data", Type::GLOBAL_POINTER), ("length", Type::U32)]);
//! let (data, length, index) = (kernel.argument(0), kernel.argument(1), kernel.global_id(Axis::X));
//! let is_inside = kernel.compare(Compare::Less, index, length);
//! kernel.if_then(is_inside, |kernel| {
//!     let old = kernel.load(Type::F32, data, index);
//!     let new = kernel.add(old, old);
//!     kernel.store(data, index, new);
//! });
//! let module = kernel.finish()?;
//!
//! let mut options = comber::Options::default();
//! options.chip = Some("gfx1030".into());
//! let output = comber::Compiler::new(options)?.compile_module(&module, &[])?;
//! assert_eq!(output.kernels[0].name, "double");
//! # Ok::<(), comber::Error>(())
//! ```

mod arithmetic;
mod calls;
mod control;
mod memory;
mod types;

use std::sync::atomic::{AtomicU32, Ordering};

use bumpalo::Bump;
use comber_core::{self as ir, CallingConvention, FunctionAttributes, GlobalId, KernelArgumentInfo, Place, Position};

use crate::error::catch_panic;
use crate::module::Origin;
use crate::{Error, Module};
pub use arithmetic::{Binary, Compare, Unary};
pub use calls::Axis;
pub use control::{Block, Variable};
pub use memory::Atomic;
pub use types::Type;

const MAX_WORK_GROUP_SIZE: u64 = 1024;
/// Rows for a small kernel, so that the tables seldom grow.
const FIRST_ROWS: usize = 256;

/// A kernel under construction. Each call adds to the end of the current [`Block`].
pub struct KernelBuilder {
    /// Tells this builder's handles from another's.
    owner: u32,
    globals: ir::Globals,
    function: ir::Function,
    block: ir::Block,
    argument_types: Vec<Type>,
    variables: Vec<(ir::Value, ir::Type)>,
    float_flags: ir::Flags,
    origin: Origin<'static>,
    misuse: Option<ir::Error>,
}

/// An argument, a constant or the result of an operation.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    row: ir::Value,
    ty: Type,
    owner: u32,
}

impl Value {
    pub fn ty(self) -> Type {
        self.ty
    }
}

/// A new row, or what is wrong with the call.
type Made = Result<ir::Value, String>;

impl KernelBuilder {
    /// A kernel with these arguments. Their names are also those by which they are specialised.
    #[track_caller]
    pub fn new(name: &str, arguments: &[(&str, Type)]) -> Self {
        static BUILDERS: AtomicU32 = AtomicU32::new(0);
        let argument_types: Vec<_> = arguments.iter().map(|&(_, ty)| ty).collect();
        let mut globals = ir::Globals::default();
        let signature = globals.add_signature(signature(CallingConvention::Kernel, Type::VOID, &argument_types));
        let info = |&(name, _): &(&str, Type)| KernelArgumentInfo { name: Some(name.into()), ..<_>::default() };
        let attributes =
            FunctionAttributes { kernel_arguments: arguments.iter().map(info).collect(), ..<_>::default() };
        let kind = ir::GlobalKind::Function(ir::FunctionDecl { signature, attributes, has_body: true });
        let id = declare(&mut globals, name, ir::Linkage::External, Position(0), kind);
        let mut function = ir::Function::new(id, argument_types.iter().map(|ty| ty.ir));
        function.reserve(FIRST_ROWS);
        let mut builder = Self {
            owner: BUILDERS.fetch_add(1, Ordering::Relaxed),
            globals,
            function,
            block: ir::Block::ENTRY,
            argument_types,
            variables: Vec::new(),
            float_flags: ir::Flags::empty(),
            origin: Origin {
                name: name.to_owned().into(),
                calls: vec![std::panic::Location::caller()],
                ..<_>::default()
            },
            misuse: None,
        };
        builder.require(is_symbol(name), "a kernel needs a name with no NUL in it");
        builder.require(arguments.iter().all(|(_, ty)| *ty != Type::VOID), "an argument cannot be void");
        builder
    }

    /// The argument at this position.
    #[track_caller]
    pub fn argument(&mut self, index: usize) -> Value {
        let ty = self.argument_types.get(index).copied();
        self.require(ty.is_some(), "the kernel has no argument at this position");
        Value { row: ir::Value::new(index), ty: ty.unwrap_or(Type::VOID), owner: self.owner }
    }

    /// Promises that every launch has work-groups of this size, which can free registers and remove barriers.
    #[track_caller]
    pub fn require_work_group_size(&mut self, size: [u32; 3]) {
        let items = size.iter().fold(1, |items: u64, &length| items.saturating_mul(length.into()));
        self.require((1..=MAX_WORK_GROUP_SIZE).contains(&items), "a work-group has from 1 to 1024 work-items");
        if let ir::GlobalKind::Function(kernel) = &mut self.globals[self.function.id].kind {
            kernel.attributes.required_work_group_size = Some(size);
        }
    }

    /// Whether the float operations from here on may be fused, reordered and approximated, and may assume that there
    /// is no NaN, infinity or signed zero. At first they may not.
    pub fn set_fast_math(&mut self, is_on: bool) {
        self.float_flags = if is_on { ir::Flags::FAST_MATH } else { ir::Flags::empty() };
    }

    /// Ends the current block with a return if it is still open, checks the kernel, and puts it into SSA form.
    #[track_caller]
    pub fn finish(mut self) -> Result<Module, Error> {
        if self.is_open() {
            self.ret();
        }
        let Self { globals, mut function, variables, origin, misuse, .. } = self;
        catch_panic(&origin.name, || {
            let arena = Bump::new();
            let checked = misuse.map_or_else(|| ir::verify(&function, &globals, &arena), Err);
            checked.and_then(|()| ir::check_limits(&function, &globals)).map_err(|error| origin.error(error))?;
            if !variables.is_empty() {
                comber_passes::promote_variables(&mut function, &variables, &arena);
            }
            function.compact(&arena);
            Ok(())
        })?;
        Ok(Module { ir: ir::Module { globals, functions: vec![function] }, origin })
    }

    fn is_open(&self) -> bool {
        self.function.terminator(self.block).is_none()
    }

    #[track_caller]
    fn caller_position(&mut self) -> Position {
        self.origin.calls.push(std::panic::Location::caller());
        Position::new(self.origin.calls.len() - 1)
    }

    #[track_caller]
    fn require(&mut self, holds: bool, rule: &str) {
        if !holds && self.misuse.is_none() {
            self.misuse = Some(ir::Error::new(self.caller_position(), rule));
        }
    }

    #[track_caller]
    fn require_own(&mut self, owner: u32) {
        self.require(owner == self.owner, "this belongs to another builder");
    }

    /// Runs `make` at the end of the current block. After a misuse nothing more is made, so `make` meets only real rows.
    #[track_caller]
    fn emit(&mut self, ty: Type, operands: &[Value], make: impl FnOnce(&mut ir::Builder<'_>) -> Made) -> Value {
        for operand in operands {
            self.require_own(operand.owner);
            self.require(operand.ty != Type::VOID, "a void value cannot be used");
        }
        self.require(self.is_open(), "the current block has already ended");
        let mut row = ir::Value::NONE;
        if self.misuse.is_none() {
            let (position, place) = (self.caller_position(), Place::End(self.block));
            match make(&mut ir::Builder { function: &mut self.function, place, position }) {
                Ok(made) => row = made,
                Err(message) => self.misuse = Some(ir::Error::new(position, message)),
            }
        }
        Value { row, ty, owner: self.owner }
    }
}

fn declare(
    globals: &mut ir::Globals,
    name: &str,
    linkage: ir::Linkage,
    position: Position,
    kind: ir::GlobalKind,
) -> GlobalId {
    globals.add(ir::Global {
        name: name.into(),
        linkage,
        visibility: <_>::default(),
        is_retained: false,
        position,
        kind,
    })
}

fn signature(convention: CallingConvention, result: Type, params: &[Type]) -> ir::Signature {
    let params = params.iter().map(|ty| ir::Param::new(ty.ir)).collect();
    ir::Signature { convention, result: ir::Param::new(result.ir), params, is_variadic: false }
}

fn is_symbol(name: &str) -> bool {
    !name.is_empty() && !name.contains('\0')
}

fn expect(wanted: Type, value: Value) -> Result<(), String> {
    if value.ty == wanted { Ok(()) } else { Err(format!("expected {wanted}, found {}", value.ty)) }
}
