//! Arrays, loads, stores and atomics. An address is a pointer and an index, which counts in the type accessed.

use comber_core::{self as ir, Access, AddressSpace, AtomicOp, Intrinsic, Opcode, Ordering, Place, Scope};

use super::{KernelBuilder, Made, Type, Value, declare};

/// How [`KernelBuilder::atomic`] combines the old value with the given one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Atomic {
    Exchange,
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Atomic {
    fn op(self, ty: Type) -> Option<AtomicOp> {
        use AtomicOp::*;
        let op = match self {
            Self::Exchange => Exchange,
            Self::Add => ty.choose([Add, Add, FAdd]),
            Self::Min => ty.choose([Min, UMin, FMin]),
            Self::Max => ty.choose([Max, UMax, FMax]),
            _ if ty.ir.is_float() => return None,
            Self::And => And,
            Self::Or => Or,
            Self::Xor => Xor,
        };
        (ty.is_number() && !ty.ir.is_vector() && ty != Type::BOOL).then_some(op)
    }
}

impl KernelBuilder {
    /// A [`Type::SHARED_POINTER`] to a new array in the LDS, with undefined contents.
    #[track_caller]
    pub fn shared_array(&mut self, element: Type, length: u32) -> Value {
        if self.array_bytes(element, length).is_none() {
            return self.emit(Type::SHARED_POINTER, &[], |_| Ok(ir::Value::NONE));
        }
        let types = &mut self.globals.types;
        let variable = ir::Variable {
            ty: types.intern(ir::Aggregate::Array { element: element.ir, length: length.into() }),
            space: AddressSpace::LOCAL,
            align: types.align(element.ir),
            is_constant: false,
            is_externally_initialized: false,
            section: None,
            initializer: ir::Initializer::Undefined,
        };
        let name = format!("{}.shared.{}", self.origin.name, self.globals.symbols.len());
        let position = self.caller_position();
        let id = declare(&mut self.globals, &name, ir::Linkage::Internal, position, ir::GlobalKind::Variable(variable));
        self.emit(Type::SHARED_POINTER, &[], |at| Ok(at.function.make_global_address(Type::SHARED_POINTER.ir, id)))
    }

    /// A [`Type::PRIVATE_POINTER`] to a new array for each work-item, with undefined contents.
    #[track_caller]
    pub fn private_array(&mut self, element: Type, length: u32) -> Value {
        let layout = self.array_bytes(element, length).map(|bytes| (bytes, self.globals.types.align(element.ir)));
        let (bytes, align) = layout.unwrap_or_default();
        self.emit(Type::PRIVATE_POINTER, &[], |at| {
            at.place = Place::Start(ir::Block::ENTRY);
            let size = at.function.make_constant(ir::Type::I32, bytes.into());
            Ok(at.emit(Opcode::Alloca, Type::PRIVATE_POINTER.ir, &[size], align))
        })
    }

    /// The address of `pointer[index]` in an array of `element`.
    #[track_caller]
    pub fn offset(&mut self, element: Type, pointer: Value, index: Value) -> Value {
        let stride = self.stride(element);
        self.emit(pointer.ty, &[pointer, index], |at| address(at, pointer, index, stride))
    }

    /// Reads `pointer[index]`, which must be aligned to one lane of `ty`.
    #[track_caller]
    pub fn load(&mut self, ty: Type, pointer: Value, index: Value) -> Value {
        let address = self.offset(ty, pointer, index);
        self.emit(ty, &[], |at| Ok(at.load(ty.ir, address.row, plain_access(ty))))
    }

    /// Writes `pointer[index]`.
    #[track_caller]
    pub fn store(&mut self, pointer: Value, index: Value, value: Value) {
        let address = self.offset(value.ty, pointer, index);
        self.emit(Type::VOID, &[value], |at| Ok(at.store(address.row, value.row, plain_access(value.ty))));
    }

    /// Updates `pointer[index]` in one step for the whole device, and gives its old value. It orders no other access.
    #[track_caller]
    pub fn atomic(&mut self, operation: Atomic, pointer: Value, index: Value, value: Value) -> Value {
        let (ty, address) = (value.ty, self.offset(value.ty, pointer, index));
        self.emit(ty, &[value], |at| {
            let op = operation.op(ty).ok_or_else(|| format!("{ty} has no atomic {operation:?}"))?;
            let access = Access { op, ordering: Ordering::Monotonic, scope: Scope::Agent, ..plain_access(ty) };
            Ok(at.emit(Opcode::AtomicRmw, ty.ir, &[address.row, value.row], access.to_imm()))
        })
    }

    /// Waits for the whole work-group, whose earlier stores are then seen.
    #[track_caller]
    pub fn barrier(&mut self) {
        let fence = |ordering| Access { ordering, scope: Scope::Workgroup, ..Access::aligned(1) }.to_imm();
        self.emit(Type::VOID, &[], |at| {
            at.emit(Opcode::Fence, ir::Type::VOID, &[], fence(Ordering::Release));
            at.intrinsic(Intrinsic::SBarrier, ir::Type::VOID, &[]);
            Ok(at.emit(Opcode::Fence, ir::Type::VOID, &[], fence(Ordering::Acquire)))
        });
    }

    #[track_caller]
    fn stride(&mut self, element: Type) -> u32 {
        self.require(element != Type::VOID, "memory cannot hold a void value");
        if element == Type::VOID { 0 } else { self.globals.types.size(element.ir) as u32 }
    }

    #[track_caller]
    fn array_bytes(&mut self, element: Type, length: u32) -> Option<u32> {
        let bytes = self.stride(element).checked_mul(length).filter(|&bytes| bytes > 0);
        self.require(bytes.is_some(), "an array takes from 1 byte to 4 GiB");
        bytes
    }
}

fn plain_access(ty: Type) -> Access {
    Access::aligned(ty.ir.element().bytes())
}

fn address(at: &mut ir::Builder<'_>, pointer: Value, index: Value, stride: u32) -> Made {
    if !pointer.ty.ir.is_pointer() || !index.ty.ir.is_int() || index.ty.ir.is_vector() {
        return Err(format!("expected a pointer and an integer, found {} and {}", pointer.ty, index.ty));
    }
    let index = at.resize(index.row, pointer.ty.ir.address_space().index_type(), index.ty.is_signed);
    Ok(at.gep(pointer.row, index, stride, ir::Flags::IN_BOUNDS | ir::Flags::NSW))
}
