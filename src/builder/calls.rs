//! What a kernel gets from outside itself: its place in the launch, intrinsics, and library functions.

use comber_core::{self as ir, Access, AddressSpace, CallingConvention, Intrinsic, Opcode};

use super::{KernelBuilder, Type, Value, declare, is_symbol, signature};

/// Where the work-group's sizes lie among the hidden arguments, as 16-bit numbers.
const GROUP_SIZES_OFFSET: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl KernelBuilder {
    /// The work-item's place in its work-group, as a `u32`.
    #[track_caller]
    pub fn local_id(&mut self, axis: Axis) -> Value {
        let intrinsic = [Intrinsic::WorkitemIdX, Intrinsic::WorkitemIdY, Intrinsic::WorkitemIdZ][axis as usize];
        self.emit(Type::U32, &[], |at| Ok(at.intrinsic(intrinsic, ir::Type::I32, &[])))
    }

    /// The work-group's place in the launch, as a `u32`.
    #[track_caller]
    pub fn group_id(&mut self, axis: Axis) -> Value {
        let intrinsic = [Intrinsic::WorkgroupIdX, Intrinsic::WorkgroupIdY, Intrinsic::WorkgroupIdZ][axis as usize];
        self.emit(Type::U32, &[], |at| Ok(at.intrinsic(intrinsic, ir::Type::I32, &[])))
    }

    /// The work-items in a whole work-group, as a `u32`. Unless a size was required, it is a hidden argument.
    #[track_caller]
    pub fn group_size(&mut self, axis: Axis) -> Value {
        if let Some(size) = self.globals.declaration_of(&self.function).attributes.required_work_group_size {
            return self.constant(Type::U32, size[axis as usize]);
        }
        self.emit(Type::U32, &[], |at| {
            let hidden = at.intrinsic(Intrinsic::ImplicitArgPtr, ir::Type::pointer(AddressSpace::CONSTANT), &[]);
            let address = at.offset(hidden, GROUP_SIZES_OFFSET + 2 * axis as i64, ir::Flags::empty());
            let size = at.load(ir::Type::I16, address, Access::aligned(if axis == Axis::Y { 2 } else { 4 }));
            Ok(at.cast(Opcode::ZExt, size, ir::Type::I32))
        })
    }

    /// The work-item's place in the launch, as a `u32`.
    #[track_caller]
    pub fn global_id(&mut self, axis: Axis) -> Value {
        let (group, size, item) = (self.group_id(axis), self.group_size(axis), self.local_id(axis));
        let first = self.mul(group, size);
        self.add(first, item)
    }

    /// Calls an intrinsic under LLVM's name with no type suffix, such as `llvm.amdgcn.readfirstlane`.
    #[track_caller]
    pub fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let is_plain = |it: &Intrinsic| {
            let has_variants = it.is_image_operation() || it.is_buffer_atomic() || !it.matrix_shapes().is_empty();
            !has_variants && !it.name().starts_with("comber.")
        };
        let named = Intrinsic::ALL.iter().copied().find(|it| Some(it.name()) == name.strip_prefix("llvm."));
        self.emit(result, arguments, |at| {
            let intrinsic = named.filter(is_plain).ok_or_else(|| format!("the builder has no intrinsic `{name}`"))?;
            let call = at.intrinsic(intrinsic, result.ir, &rows(arguments));
            let checked = intrinsic.check_call(at.function, call, &ir::TypeTable::default());
            checked.map(|()| call).map_err(|problem| format!("`{name}` {problem}"))
        })
    }

    /// Calls a function that is defined elsewhere, such as `__ocml_sin_f32` of a linked device library.
    #[track_caller]
    pub fn call(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.require(is_symbol(name) && !name.starts_with("llvm."), "this is no name for a function");
        let wanted = signature(CallingConvention::C, result, &arguments.iter().map(|it| it.ty).collect::<Vec<_>>());
        let known = self.globals.ids().find(|&id| &*self.globals[id].name == name);
        let callee = known.unwrap_or(ir::GlobalId::new(self.globals.symbols.len()));
        if known.is_none() {
            let (signature, position) = (self.globals.add_signature(wanted.clone()), self.caller_position());
            let declaration = ir::FunctionDecl { signature, attributes: <_>::default(), has_body: false };
            declare(&mut self.globals, name, ir::Linkage::External, position, ir::GlobalKind::Function(declaration));
        }
        let signature = self.globals.function(callee).map(|it| it.signature).filter(|&it| self.globals[it] == wanted);
        self.emit(result, arguments, |at| {
            let signature = signature.ok_or_else(|| format!("`{name}` was first used with other types"))?;
            let mut operands = rows(arguments);
            operands.insert(0, at.function.make_global_address(ir::Type::pointer(AddressSpace::FLAT), callee));
            let call = at.emit(Opcode::Call, result.ir, &operands, signature.0);
            at.function.set_flags(call, ir::Flags::CONVERGENT);
            Ok(call)
        })
    }
}

fn rows(values: &[Value]) -> Vec<ir::Value> {
    values.iter().map(|value| value.row).collect()
}
