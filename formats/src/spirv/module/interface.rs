//! Turns a module's resources into kernel arguments.
//!
//! Addresses come first, by set and binding, then the push constants, then the sizes of the buffers if the shader
//! needs any. Every declared resource counts, used or not, so the order can be read off the source.

use comber_core::{AddressSpace, CallingConvention, Function, FunctionDecl, GlobalKind, KernelArgumentInfo, Linkage};
use comber_core::{Param, ParamFlags, Result, Signature, Type, Value};
use spirv::{Decoration, Dim, StorageClass};

use super::{EntryPoint, Variable, WHOLE};
use crate::spirv::emit::KERNEL;
use crate::spirv::types::{HANDLE, Kind, Qualifiers, TypeId};
use crate::spirv::{Argument, ArgumentKind, Member, Reader};

/// A longer array of resources is passed as a table.
const MAX_LISTED_RESOURCES: u32 = 32;
const MAX_ARGUMENTS: usize = 4096;
const MAX_PUSH_CONSTANT_BYTES: u32 = 1 << 16;
const PUSH_CONSTANT_ALIGN: u32 = 8;

/// The variables with one `Slot` are views of one resource.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    binding: (u32, u32),
    pub kind: ArgumentKind,
    pub has_sampler: bool,
    /// `None` for a table.
    pub count: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Resource {
    pub slot: Slot,
    pub qualifiers: Qualifiers,
    first_argument: u32,
    /// How many buffers come before it.
    first_size: u32,
}

#[derive(Default)]
pub struct Interface {
    params: Vec<Param>,
    pub push_constants: Option<Value>,
    /// The first argument that is a buffer's size.
    first_size: Option<u32>,
    pub has_coherent_images: bool,
}

impl Slot {
    pub fn is_buffer(self) -> bool {
        matches!(self.kind, ArgumentKind::UniformBuffer | ArgumentKind::StorageBuffer)
    }

    pub fn address_type(self) -> Type {
        if self.kind == ArgumentKind::StorageBuffer { Type::pointer(AddressSpace::GLOBAL) } else { HANDLE }
    }
}

impl Interface {
    /// The address of one element of a resource, and its sampler or its size if it has either.
    pub fn arguments(&self, resource: &Resource, element: u32) -> (Value, Option<Value>) {
        let Resource { slot, first_argument, first_size, .. } = *resource;
        if slot.has_sampler {
            return (Value(first_argument + 2 * element), Some(Value(first_argument + 2 * element + 1)));
        }
        let size = self.first_size.filter(|_| slot.is_buffer()).map(|first| Value(first + first_size + element));
        (Value(first_argument + element), size)
    }
}

impl Reader<'_> {
    /// Makes the kernel's symbol and its empty body.
    pub fn declare_kernel(&mut self, entry_point: &EntryPoint) -> Result<()> {
        let mut attributes = self.read_modes(entry_point)?;
        self.pass_resources()?;
        self.pass_push_constants()?;
        self.pass_sizes()?;
        self.fetch(entry_point.offset)?;

        let params = std::mem::take(&mut self.interface.params);
        let mut kernel = Function::new(KERNEL, params.iter().map(|param| param.ty));
        kernel.reserve(self.words.len() / 3);
        for scalar in &mut self.scalars {
            *scalar = kernel.import_constant(&self.emit.function, *scalar);
        }
        self.emit.function = kernel;

        let describe = |argument: &Argument| KernelArgumentInfo {
            name: Some(argument.name.as_str().into()).filter(|_| !argument.name.is_empty()),
            ..KernelArgumentInfo::default()
        };
        attributes.kernel_arguments = self.reflection.arguments.iter().map(describe).collect();
        let signature = Signature {
            convention: CallingConvention::Kernel,
            result: Param::new(Type::VOID),
            params,
            is_variadic: false,
        };
        let declaration =
            FunctionDecl { signature: self.emit.globals.add_signature(signature), attributes, has_body: true };
        self.emit.add_symbol(entry_point.name.clone(), Linkage::External, GlobalKind::Function(declaration));
        self.reflection.entry_point.clone_from(&entry_point.name);
        self.reflection.workgroup_size = self.emit.workgroup_size;
        Ok(())
    }

    fn pass_resources(&mut self) -> Result<()> {
        let mut slots = Vec::new();
        for index in 0..self.variables.len() {
            slots.extend(self.slot_of(self.variables[index])?.map(|slot| (slot, index)));
        }
        slots.sort_unstable();
        let mut first_size = 0;
        for views in slots.chunk_by(|first, second| first.0 == second.0) {
            let (slot, variable) = (views[0].0, self.variables[views[0].1]);
            self.fetch(variable.offset)?;
            let mut qualifiers = Qualifiers::READ_ONLY | Qualifiers::RESTRICT;
            for &(_, index) in views {
                let own = self.qualifiers_of(self.variables[index], slot)?;
                qualifiers = qualifiers & own | (qualifiers | own) & (Qualifiers::ALIASED | Qualifiers::COHERENT);
            }
            self.interface.has_coherent_images |= !slot.is_buffer() && qualifiers.contains(Qualifiers::COHERENT);
            let resource =
                Resource { slot, qualifiers, first_argument: self.interface.params.len() as u32, first_size };
            views.iter().for_each(|&(_, index)| self.variables[index].resource = Some(resource));
            first_size += slot.count.filter(|_| slot.is_buffer()).unwrap_or(0);
            self.pass_resource(&variable, resource)?;
        }
        Ok(())
    }

    /// `None` for a variable that is no resource.
    fn slot_of(&mut self, variable: Variable) -> Result<Option<Slot>> {
        use StorageClass::{StorageBuffer, Uniform, UniformConstant};
        if !matches!(variable.class, Uniform | StorageBuffer | UniformConstant) {
            return Ok(None);
        }
        self.fetch(variable.offset)?;
        let (ty, count) = match self.types[variable.ty].kind {
            Kind::Array { element, length, .. } => {
                (element, (1..=MAX_LISTED_RESOURCES).contains(&length).then_some(length))
            }
            _ => (variable.ty, Some(1)),
        };
        let row = self.types[ty];
        let (kind, has_sampler) = match (variable.class, row.kind) {
            (Uniform, Kind::Struct { .. }) if !self.survey.has(row.id, Decoration::BufferBlock) => {
                (ArgumentKind::UniformBuffer, false)
            }
            (Uniform | StorageBuffer, Kind::Struct { .. }) => (ArgumentKind::StorageBuffer, false),
            (UniformConstant, Kind::Image(image) | Kind::SampledImage(image)) if image.dim == Dim::DimBuffer => {
                (ArgumentKind::TexelBuffer, false)
            }
            (UniformConstant, Kind::Image(_)) => (ArgumentKind::Image, false),
            (UniformConstant, Kind::SampledImage(_)) => (ArgumentKind::Image, true),
            (UniformConstant, Kind::Sampler) => (ArgumentKind::Sampler, false),
            _ => return Err(self.unsupported("a uniform that is no block, image, sampler or array of one of these")),
        };
        let number = |decoration| self.survey.decoration(variable.id, WHOLE, decoration);
        let binding = number(Decoration::Binding).ok_or_else(|| self.invalid("declares a resource with no binding"))?;
        Ok(Some(Slot { binding: (number(Decoration::DescriptorSet).unwrap_or(0), binding), kind, has_sampler, count }))
    }

    /// Those of the variable, and those that all its members have.
    fn qualifiers_of(&mut self, variable: Variable, slot: Slot) -> Result<Qualifiers> {
        let ty = self.types.innermost(variable.ty);
        self.spend(self.types.members_of(ty).len())?;
        let shared = self.types.members_of(ty).iter().map(|member| member.qualifiers).reduce(|all, it| all & it);
        let mut qualifiers = self.survey.qualifiers(variable.id, WHOLE) | shared.unwrap_or_default();
        let is_storage_image = matches!(self.types[ty].kind, Kind::Image(image) if image.is_storage);
        if slot.kind != ArgumentKind::StorageBuffer && !is_storage_image {
            qualifiers |= Qualifiers::READ_ONLY;
        }
        Ok(qualifiers)
    }

    fn pass_resource(&mut self, variable: &Variable, Resource { slot, qualifiers, .. }: Resource) -> Result<()> {
        let argument = Argument {
            binding: Some(slot.binding),
            is_writable: !qualifiers.contains(Qualifiers::READ_ONLY),
            ..self.describe(variable, slot.kind)
        };
        let Some(count) = slot.count else {
            return self.pass(Argument { kind: ArgumentKind::Table, ..argument }, Param::new(HANDLE));
        };
        let mut param = Param::new(slot.address_type());
        param.flags.set(ParamFlags::SMALL_OBJECT, slot.is_buffer());
        if slot.kind == ArgumentKind::StorageBuffer {
            param.flags.set(ParamFlags::NO_WRITES, !argument.is_writable);
            param.flags.set(ParamFlags::NO_ALIAS, qualifiers.contains(Qualifiers::RESTRICT) && count == 1);
        }
        for element in 0..count {
            self.pass(Argument { element, ..argument.clone() }, param)?;
            if slot.has_sampler {
                self.pass(Argument { kind: ArgumentKind::Sampler, element, ..argument.clone() }, param)?;
            }
        }
        Ok(())
    }

    /// Each entry point may have a block of its own. They overlap, so the largest stands for all.
    fn pass_push_constants(&mut self) -> Result<()> {
        let blocks = self.variables.iter().filter(|variable| variable.class == StorageClass::PushConstant);
        let Some(&block) = blocks.max_by_key(|variable| self.types[variable.ty].size) else { return Ok(()) };
        self.fetch(block.offset)?;
        let size = self.types[block.ty].size;
        if size > MAX_PUSH_CONSTANT_BYTES {
            return Err(self
                .invalid(format_args!("has {size} bytes of push constants; the limit is {MAX_PUSH_CONSTANT_BYTES}")));
        }
        let argument =
            Argument { size: size.max(1).next_multiple_of(4), ..self.describe(&block, ArgumentKind::PushConstants) };
        let pointee = self.emit.byte_array(argument.size);
        self.interface.push_constants = Some(Value::new(self.interface.params.len()));
        self.pass(argument, Param { ty: HANDLE, flags: ParamFlags::BY_REF, pointee, align: PUSH_CONSTANT_ALIGN })
    }

    fn pass_sizes(&mut self) -> Result<()> {
        if !self.options.robust_buffers && !self.survey.asks_array_lengths {
            return Ok(());
        }
        self.interface.first_size = Some(self.interface.params.len() as u32);
        for index in 0..self.reflection.arguments.len() {
            let buffer = &self.reflection.arguments[index];
            if matches!(buffer.kind, ArgumentKind::UniformBuffer | ArgumentKind::StorageBuffer) {
                let (name, kind) = (format!("{}.size", buffer.name), ArgumentKind::BufferSize);
                let size = Argument { kind, name, size: 4, is_writable: false, members: Vec::new(), ..*buffer };
                self.pass(size, Param::new(Type::I32))?;
            }
        }
        Ok(())
    }

    /// Adds an argument after the others. None needs padding before it, as their alignments only fall.
    fn pass(&mut self, argument: Argument, param: Param) -> Result<()> {
        if self.interface.params.len() == MAX_ARGUMENTS {
            return Err(self.invalid(format_args!("gives the kernel more than {MAX_ARGUMENTS} arguments")));
        }
        self.spend(argument.name.len() + argument.members.iter().map(|it| 1 + it.name.len()).sum::<usize>())?;
        let offset = self.reflection.arguments.last().map_or(0, |last| last.offset + last.size);
        self.reflection.arguments.push(Argument { offset, ..argument });
        self.interface.params.push(param);
        Ok(())
    }

    fn describe(&self, variable: &Variable, kind: ArgumentKind) -> Argument {
        let block = self.types.innermost(variable.ty);
        let mut name = self.survey.name(variable.id, WHOLE);
        if name.is_empty() {
            name = self.survey.name(self.types[block].id, WHOLE);
        }
        let (size, members) = (HANDLE.bytes(), self.describe_members(block));
        Argument { kind, name, binding: None, element: 0, offset: 0, size, is_writable: false, members }
    }

    fn describe_members(&self, block: TypeId) -> Vec<Member> {
        let members = (0..).zip(self.types.members_of(block)).map(|(index, member)| Member {
            name: self.survey.name(self.types[block].id, index),
            offset: member.offset,
            size: self.types.member_size(member),
            stride: match self.types[member.ty].kind {
                Kind::Array { stride, .. } => stride,
                _ => member.matrix.stride,
            },
        });
        members.collect()
    }
}
