//! Pointers and access chains.
//!
//! A pointer is followed symbolically, with its layout and what is known of its memory. It becomes an address only
//! where it is accessed or used as a value. An offset into a bound buffer is summed in 32 bits, which is what the
//! machine adds to a scalar base for nothing.

use comber_core::{AddressSpace, Flags, IntPredicate, Opcode, Result, Type, Value, sign_extend};
use spirv::Op;

use super::images::Texel;
use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::ids::Meaning;
use crate::spirv::module::Resource;
use crate::spirv::types::{Kind, MatrixLayout, Qualifiers, TypeId};
use crate::spirv::values::{Class, Run};

const WITHIN_OBJECT: Flags = Flags::IN_BOUNDS.union(Flags::NSW).union(Flags::NUW);

#[derive(Clone, Copy)]
pub struct Pointer {
    /// Its own type.
    pub ty: TypeId,
    pub pointee: TypeId,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    Memory(Location),
    /// An array of resources.
    Resources(Resource),
    /// An image or a sampler, then the sampler that is combined with the image.
    Handles([Value; 2]),
    Texel(Texel),
}

/// The address `base + offset + constant`.
#[derive(Clone, Copy)]
pub struct Location {
    pub base: Value,
    pub offset: Option<Value>,
    pub constant: u64,
    /// The alignment of `base + offset`.
    pub align: u32,
    pub matrix: MatrixLayout,
    pub qualifiers: Qualifiers,
    /// `base` is a bound buffer's start, and all variable terms go into `offset`.
    pub is_buffer: bool,
    /// That buffer's size, if it was passed.
    pub size: Option<Value>,
}

impl Location {
    pub fn at(base: Value, align: u32) -> Self {
        let (matrix, qualifiers) = Default::default();
        Self { base, offset: None, constant: 0, align, matrix, qualifiers, is_buffer: false, size: None }
    }

    pub fn plus(self, bytes: u64) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }

    pub fn alignment(&self) -> u32 {
        1 << self.align.trailing_zeros().min(self.constant.trailing_zeros())
    }
}

impl Emitter {
    /// `base + offset`, without the constant.
    pub fn variable_address(&mut self, location: &Location) -> Value {
        let Some(offset) = location.offset else { return location.base };
        let offset = self.resize(offset, Type::I64, false);
        self.builder().gep(location.base, offset, 1, WITHIN_OBJECT)
    }

    pub fn displace(&mut self, address: Value, bytes: u64) -> Value {
        self.builder().offset(address, bytes as i64, WITHIN_OBJECT)
    }

    pub fn address(&mut self, location: &Location) -> Value {
        let address = self.variable_address(location);
        self.displace(address, location.constant)
    }
}

impl Reader<'_> {
    /// What a value or a pointer stands for, so that another id can stand for the same.
    pub(super) fn meaning_of_operand(&mut self, id: u32) -> Result<Meaning> {
        match self.ids.get(id) {
            Meaning::Variable(index) => self.first_use(index),
            meaning @ (Meaning::Value(_) | Meaning::Pointer(_)) => Ok(meaning),
            _ => Err(self.wrong_id(id, "a value")),
        }
    }

    #[inline]
    fn pointer_named(&mut self, id: u32) -> Result<Pointer> {
        match self.meaning_of_operand(id)? {
            Meaning::Pointer(index) => Ok(self.pointers[index as usize]),
            Meaning::Value(run) if matches!(self.types[run.ty].kind, Kind::Pointer { .. }) => {
                let target = Target::Memory(Location::at(self.scalars_of(run)[0], 1));
                Ok(Pointer { ty: run.ty, pointee: self.pointee_of(run.ty)?, target })
            }
            _ => Err(self.wrong_id(id, "a pointer")),
        }
    }

    #[inline]
    pub fn pointer(&mut self) -> Result<Pointer> {
        let id = self.word()?;
        self.pointer_named(id)
    }

    pub(super) fn location_of(&self, pointer: &Pointer) -> Result<Location> {
        match pointer.target {
            Target::Memory(location) => Ok(location),
            _ => Err(self.invalid("needs a pointer to memory")),
        }
    }

    pub(super) fn bind_pointer(&mut self, id: u32, pointer: Pointer) -> Result<Meaning> {
        let meaning = Meaning::Pointer(self.pointers.len() as u32);
        self.pointers.push(pointer);
        self.spend(size_of::<Pointer>() / size_of::<Value>() / 4)?;
        self.bind(id, meaning).map(|()| meaning)
    }

    /// A pointer as a value, which forgets all but its address.
    pub fn address_value(&mut self, id: u32) -> Result<Run> {
        let pointer = self.pointer_named(id)?;
        let location = self.location_of(&pointer)?;
        if self.bound_of(&location).is_some() {
            return Err(self.unsupported("a variable pointer into a buffer, under robust buffer access,"));
        }
        let address = self.emit.address(&location);
        if self.emit.ty(address) != self.types[pointer.ty].scalar {
            return Err(self.unsupported("a variable pointer into uniform or constant data"));
        }
        self.scalars.push(address);
        Ok(Run { ty: pointer.ty, start: self.scalars.len() as u32 - 1 })
    }

    /// The size against which accesses must be checked.
    pub(super) fn bound_of(&self, location: &Location) -> Option<Value> {
        location.size.filter(|_| self.options.robust_buffers)
    }

    pub(super) fn access_chain(&mut self) -> Result<()> {
        let mut pointer = self.pointer()?;
        if matches!(self.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            let element = self.scalar(Class::Integer)?;
            if self.emit.function.constant(element) != Some(0) {
                pointer.target = Target::Memory(self.neighbour(&pointer, element)?);
            }
        }
        while !self.operands.is_empty() {
            let index = self.scalar(Class::Integer)?;
            (pointer.pointee, pointer.target) = match (pointer.target, self.types[pointer.pointee].kind) {
                (Target::Memory(location), _) => {
                    let (ty, location) = self.step_into(pointer.pointee, location, index)?;
                    (ty, Target::Memory(location))
                }
                (Target::Resources(resource), Kind::Array { element, .. }) => (element, self.choose(&resource, index)),
                _ => return Err(self.invalid("has too many indices")),
            };
        }
        if !matches!(self.types[self.result_type].kind, Kind::Pointer { .. }) {
            return Err(self.wrong_result());
        }
        self.bind_pointer(self.result_id, Pointer { ty: self.result_type, ..pointer }).map(drop)
    }

    fn stride_of(&self, pointer: &Pointer) -> u32 {
        match self.types[pointer.ty].kind {
            Kind::Pointer { stride, .. } if stride != 0 => stride,
            _ => self.types[pointer.pointee]
                .size
                .checked_next_multiple_of(self.types[pointer.pointee].align)
                .unwrap_or(0),
        }
    }

    /// The element so many before or after the one pointed at.
    fn neighbour(&mut self, pointer: &Pointer, element: Value) -> Result<Location> {
        let (location, stride) = (self.location_of(pointer)?, self.stride_of(pointer));
        if self.bound_of(&location).is_some() {
            return Err(self.unsupported("OpPtrAccessChain into a buffer, under robust buffer access,"));
        }
        let start = self.emit.address(&location);
        let element = self.emit.resize(element, self.emit.ty(start).address_space().index_type(), true);
        let base = self.emit.builder().gep(start, element, stride, Flags::empty());
        let align = 1 << (location.alignment() | stride).trailing_zeros();
        Ok(Location { matrix: location.matrix, qualifiers: location.qualifiers, ..Location::at(base, align) })
    }

    fn step_into(&mut self, ty: TypeId, mut location: Location, index: Value) -> Result<(TypeId, Location)> {
        let Some(elements) = self.types.elements_of(ty, location.matrix) else {
            let constant = self.emit.function.constant(index);
            let member = constant.and_then(|index| self.types.members_of(ty).get(index as usize));
            let member = member.ok_or_else(|| self.invalid("has an index that names no member"))?;
            location.qualifiers |= member.qualifiers & Qualifiers::COHERENT;
            return Ok((member.ty, Location { matrix: member.matrix, ..location.plus(member.offset.into()) }));
        };
        // A device address may point into the middle of an array, so only there can an index be negative.
        let (space, width) = (self.emit.ty(location.base).address_space(), self.emit.ty(index).bits());
        let is_signed = space == AddressSpace::GLOBAL && !location.is_buffer;
        // No buffer reaches 4 GiB, so a wide index may stop there, where it is neither cut short nor wraps its offset.
        let index = match self.bound_of(&location) {
            Some(_) if width > u32::BITS => {
                self.emit.binary(Opcode::UMin, index, u32::MAX.div_ceil(elements.stride.max(1)))
            }
            _ => index,
        };
        let constant = self.emit.function.constant(index);
        if let Some(index) = constant.filter(|&bits| !is_signed || sign_extend(bits, width) >= 0) {
            return Ok((elements.ty, location.plus(index.wrapping_mul(elements.stride.into()))));
        }
        location.align = 1 << (location.align | elements.stride).trailing_zeros();
        if location.is_buffer {
            // A bounds check must see an offset that has not wrapped.
            let index = self.emit.resize(index, Type::I32, false);
            let index = self.emit.resize(index, if self.options.robust_buffers { Type::I64 } else { Type::I32 }, false);
            let term = self.emit.unwrapped(Opcode::Mul, index, elements.stride);
            location.offset = Some(location.offset.map_or(term, |sum| self.emit.unwrapped(Opcode::Add, sum, term)));
        } else {
            let index = self.emit.resize(index, space.index_type(), is_signed);
            let flags = if is_signed { WITHIN_OBJECT - Flags::NUW } else { WITHIN_OBJECT };
            location.base = self.emit.builder().gep(location.base, index, elements.stride, flags);
        }
        Ok((elements.ty, location))
    }

    pub(super) fn array_length(&mut self) -> Result<()> {
        let (pointer, index) = (self.pointer()?, self.word()?);
        let member = self.types.members_of(pointer.pointee).get(index as usize);
        let array = member.and_then(|it| Some((it.offset, self.types.elements_of(it.ty, it.matrix)?.stride)));
        let (Some(size), Some((offset, stride @ 1..))) = (self.location_of(&pointer)?.size, array) else {
            return Err(self.invalid("needs a bound buffer that ends in an array"));
        };
        let room = self.emit.binary(Opcode::USubSat, size, offset);
        let length = self.emit.binary(Opcode::UDiv, room, stride);
        let length = self.emit.resize(length, self.result_scalar(Class::Integer)?, false);
        self.define(&[length])
    }

    pub(super) fn compare_pointers(&mut self) -> Result<()> {
        let (ty, pointers) = (self.result_scalar(Class::Integer)?, [self.pointer()?, self.pointer()?]);
        let locations = [self.location_of(&pointers[0])?, self.location_of(&pointers[1])?];
        let [left, right] = locations.map(|location| {
            let address = self.emit.address(&location);
            self.emit.cast(Opcode::PtrToInt, address, Type::int(self.emit.ty(address).bits()))
        });
        let result = match self.op {
            Op::PtrEqual => self.emit.icmp(IntPredicate::EQ, left, right),
            Op::PtrNotEqual => self.emit.icmp(IntPredicate::NE, left, right),
            _ => {
                let (bytes, stride) = (self.emit.sub(left, right), self.stride_of(&pointers[0]).max(1));
                let elements = self.emit.binary(Opcode::SDiv, bytes, stride);
                self.emit.resize(elements, ty, true)
            }
        };
        self.define(&[result])
    }
}
