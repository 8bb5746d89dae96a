//! Gives each variable its storage: a kernel argument, LDS, or a private object that the optimiser dissolves.

use comber_core::{Access, AccessFlags, Scope};
use comber_core::{AddressSpace, Block, Initializer, IntPredicate, Opcode, Place, Result, Type, Value};
use spirv::{Decoration, StorageClass};

use super::pointers::{Location, Pointer, Target};
use crate::spirv::Reader;
use crate::spirv::ids::Meaning;
use crate::spirv::module::{Resource, Variable};
use crate::spirv::types::{HANDLE, Kind, Qualifiers};

/// Vulkan's least alignment for a buffer's start.
const BUFFER_ALIGN: u32 = 4;
/// What the widest LDS instructions need.
const SHARED_ALIGN: u32 = 16;
const MAX_SHARED_BYTES: u32 = 1 << 18;
const MAX_PRIVATE_BYTES: u32 = 1 << 24;
/// An address, then a size or a sampler's address.
const TABLE_ENTRY_BYTES: u32 = 16;

impl Reader<'_> {
    pub(super) fn local_variable(&mut self) -> Result<()> {
        let variable = self.variable()?;
        let target = Target::Memory(self.private_object(&variable)?);
        self.bind_variable(&variable, target).map(drop)
    }

    /// Sets up a module's variable in the entry block.
    pub(super) fn first_use(&mut self, index: u32) -> Result<Meaning> {
        let variable = self.variables[index as usize];
        let user = (self.op, self.operands, self.emit.position, self.emit.block);
        self.fetch(variable.offset)?;
        self.emit.block = Block::ENTRY;
        let target = self.storage_of(&variable)?;
        let meaning = self.bind_variable(&variable, target)?;
        (self.op, self.operands, self.emit.position, self.emit.block) = user;
        Ok(meaning)
    }

    fn bind_variable(&mut self, variable: &Variable, target: Target) -> Result<Meaning> {
        self.bind_pointer(variable.id, Pointer { ty: variable.pointer_type, pointee: variable.ty, target })
    }

    fn storage_of(&mut self, variable: &Variable) -> Result<Target> {
        Ok(match (variable.resource, variable.class, self.interface.push_constants) {
            (Some(resource), ..) if matches!(self.types[variable.ty].kind, Kind::Array { .. }) => {
                Target::Resources(resource)
            }
            (Some(resource), ..) => resource_at(&resource, self.interface.arguments(&resource, 0)),
            (_, StorageClass::PushConstant, Some(block)) => Target::Memory(Location::at(block, BUFFER_ALIGN)),
            (_, StorageClass::Private, _) => Target::Memory(self.private_object(variable)?),
            (_, StorageClass::Input, _) => {
                let (location, scalars) = (self.private_object(variable)?, self.built_in(variable)?);
                self.write(variable.ty, location, &scalars, Access::aligned(1))?;
                Target::Memory(location)
            }
            (_, StorageClass::Workgroup, _) => Target::Memory(self.shared_object(variable)?),
            (_, class, _) => return Err(self.unsupported(format_args!("the storage class {class:?}"))),
        })
    }

    fn private_object(&mut self, variable: &Variable) -> Result<Location> {
        let row = self.types[variable.ty];
        if row.size > MAX_PRIVATE_BYTES {
            return Err(self.invalid(format_args!("takes more than {MAX_PRIVATE_BYTES} bytes in each invocation")));
        }
        let size = self.emit.dword(row.size.max(1));
        let mut builder = self.emit.builder();
        builder.place = Place::Start(Block::ENTRY);
        let object = builder.emit(Opcode::Alloca, Type::pointer(AddressSpace::PRIVATE), &[size], row.align);
        let location = Location::at(object, row.align);
        if let Some(initializer) = variable.initializer {
            self.write_run(variable.ty, location, initializer, Access::aligned(1))?;
        }
        Ok(location)
    }

    fn shared_object(&mut self, variable: &Variable) -> Result<Location> {
        // All the work-group's blocks are views of the same bytes.
        let is_block = |it: &Variable| {
            it.class == StorageClass::Workgroup && self.survey.has(self.types[it.ty].id, Decoration::Block)
        };
        let views: Vec<Variable> = if is_block(variable) {
            self.variables.iter().copied().filter(is_block).collect()
        } else {
            vec![*variable]
        };
        let size = views.iter().map(|view| self.types[view.ty].size).max().unwrap_or(0);
        if size > MAX_SHARED_BYTES {
            return Err(self.invalid(format_args!("takes {size} bytes or more, which no work-group has")));
        }
        let size = size.max(1).next_multiple_of(4);
        let align = SHARED_ALIGN.min(1 << size.ilog2());
        let mut location = Location::at(self.emit.add_variable(size, align, Initializer::Undefined), align);
        if views.iter().any(|view| view.initializer.is_some()) {
            self.clear_shared(location.base, size / 4)?;
        }
        location.qualifiers = self.survey.qualifiers(variable.id, crate::spirv::module::WHOLE) & Qualifiers::COHERENT;
        for view in &views {
            self.bind_variable(view, Target::Memory(location))?;
        }
        Ok(location)
    }

    /// The only initialiser that shared memory may have is all zeros. Every invocation clears its share.
    fn clear_shared(&mut self, base: Value, dwords: u32) -> Result<()> {
        let (own, zero) = (self.emit.local_index(), self.emit.dword(0));
        for first in (0..dwords).step_by(self.emit.invocations() as usize) {
            let index = self.emit.add(own, first);
            let index = self.emit.binary(Opcode::UMin, index, dwords - 1);
            let address = self.emit.builder().gep(base, index, 4, Default::default());
            self.emit.builder().store(address, zero, Access::aligned(4));
        }
        self.emit.synchronise(Scope::Workgroup, Scope::Workgroup, AccessFlags::LOCAL_ONLY);
        self.spend(0)
    }

    /// One element of an array of resources.
    pub(super) fn choose(&mut self, resource: &Resource, index: Value) -> Target {
        let (slot, index) = (resource.slot, self.emit.resize(index, Type::I32, false));
        let Some(count) = slot.count else {
            let (table, index) = (self.interface.arguments(resource, 0).0, self.emit.resize(index, Type::I64, false));
            let entry = self.emit.builder().gep(table, index, TABLE_ENTRY_BYTES, Default::default());
            let rest = self.emit.displace(entry, HANDLE.bytes().into());
            let second = self.emit.load(if slot.is_buffer() { Type::I32 } else { HANDLE }, rest, HANDLE.bytes());
            return resource_at(resource, (self.emit.load(slot.address_type(), entry, HANDLE.bytes()), Some(second)));
        };
        let mut chosen = self.interface.arguments(resource, 0);
        for element in 1..count {
            let (first, second) = self.interface.arguments(resource, element);
            let is_it = self.emit.icmp(IntPredicate::EQ, index, element);
            chosen.0 = self.emit.select(is_it, first, chosen.0);
            chosen.1 = second.zip(chosen.1).map(|(second, earlier)| self.emit.select(is_it, second, earlier));
        }
        resource_at(resource, chosen)
    }
}

fn resource_at(resource: &Resource, (address, second): (Value, Option<Value>)) -> Target {
    if !resource.slot.is_buffer() {
        return Target::Handles([address, second.unwrap_or(address)]);
    }
    let start = Location::at(address, BUFFER_ALIGN);
    Target::Memory(Location { qualifiers: resource.qualifiers, is_buffer: true, size: second, ..start })
}
