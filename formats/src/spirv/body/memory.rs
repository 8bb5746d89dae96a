//! Loads and stores. A composite is accessed piece by piece, each piece a scalar or a vector that lies in one run.

use comber_core::{Access, AccessFlags, AddressSpace, Initializer, IntPredicate, Opcode, Ordering, Result, Scope};
use comber_core::{Type, Value};
use smallvec::SmallVec;
use spirv::MemoryAccess;

use super::pointers::{Location, Target};
use crate::spirv::Reader;
use crate::spirv::emit::{Emitter, vector_of};
use crate::spirv::types::{Kind, MatrixLayout, Qualifiers, TypeId};
use crate::spirv::values::{Run, Scalars};

/// A constant with more scalars than this is copied from a table, from which the optimiser may then read directly.
const MAX_STORED_CONSTANTS: usize = 16;
/// A larger value gets one test of its bounds, since a branch for each piece would cost quadratic time.
const MAX_GUARDED_PIECES: usize = 64;
const MAX_TABLE_BYTES: u32 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u64,
    pub ty: Type,
}

type Pieces = SmallVec<[Piece; 4]>;

impl Reader<'_> {
    pub fn pieces_of(&mut self, ty: TypeId, matrix: MatrixLayout) -> Result<Pieces> {
        self.spend(self.types[ty].scalar_count as usize)?;
        let mut pieces = Pieces::new();
        self.add_pieces(ty, matrix, 0, &mut pieces)?;
        Ok(pieces)
    }

    fn add_pieces(&mut self, ty: TypeId, matrix: MatrixLayout, offset: u64, pieces: &mut Pieces) -> Result<()> {
        let row = self.types[ty];
        if matches!(row.kind, Kind::Scalar) && row.scalar_count == 1 {
            pieces.push(Piece { offset, ty: row.scalar });
            return Ok(());
        }
        match (row.kind, self.types.elements_of(ty, matrix)) {
            _ if row.scalar_count == 0 => {}
            (Kind::Vector { lanes, .. }, _) if !matrix.is_row_major => {
                pieces.push(Piece { offset, ty: row.scalar.vector(lanes) });
            }
            (Kind::Struct { first, count }, _) => {
                self.spend(count as usize)?;
                for index in first..first + count {
                    let member = self.types.members[index as usize];
                    self.add_pieces(member.ty, member.matrix, offset.wrapping_add(member.offset.into()), pieces)?;
                }
            }
            (_, Some(elements)) => {
                self.spend(1)?;
                for index in 0..u64::from(elements.count) {
                    self.add_pieces(
                        elements.ty,
                        matrix,
                        offset.wrapping_add(index * u64::from(elements.stride)),
                        pieces,
                    )?;
                }
            }
            _ => pieces.extend((0..row.scalar_count).map(|index| Piece {
                offset: offset.wrapping_add((index * row.scalar.bytes()).into()),
                ty: row.scalar,
            })),
        }
        Ok(())
    }

    /// Reads an optional memory operand. The alignment is one if it gives none.
    fn memory_operand(&mut self) -> Result<Access> {
        let mut access = Access::aligned(1);
        let Some(mask) = self.optional_word().map(MemoryAccess::from_bits_retain) else { return Ok(access) };
        access.flags.set(AccessFlags::VOLATILE, mask.contains(MemoryAccess::VOLATILE));
        access.flags.set(AccessFlags::NONTEMPORAL, mask.contains(MemoryAccess::NONTEMPORAL));
        if mask.contains(MemoryAccess::ALIGNED) {
            access.align = 1 << self.word()?.trailing_zeros().min(8);
        }
        let scopes = mask & (MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE);
        for _ in 0..scopes.bits().count_ones() {
            (access.ordering, access.scope) = (Ordering::Monotonic, self.scope()?);
        }
        Ok(access)
    }

    /// Adds to what the instruction asks for what the memory's declaration does.
    fn qualified(&self, location: &Location, mut access: Access) -> Access {
        let is_volatile = access.flags.contains(AccessFlags::VOLATILE);
        match self.emit.ty(location.base).address_space() {
            AddressSpace::GLOBAL if is_volatile || location.qualifiers.contains(Qualifiers::COHERENT) => {
                Access { ordering: Ordering::Monotonic, scope: Scope::Agent, flags: AccessFlags::empty(), ..access }
            }
            AddressSpace::GLOBAL => access,
            // LDS has no cache, and its barriers order plain accesses.
            AddressSpace::LOCAL => {
                access
                    .flags
                    .set(AccessFlags::VOLATILE, is_volatile || location.qualifiers.contains(Qualifiers::COHERENT));
                Access { flags: access.flags & AccessFlags::VOLATILE, ..Access::aligned(access.align) }
            }
            _ => Access::aligned(access.align),
        }
    }

    /// Calls `action` with the type, address and access of each piece, and gives the scalars of its results.
    fn access_pieces(
        &mut self,
        ty: TypeId,
        location: Location,
        access: Access,
        is_load: bool,
        action: &mut dyn FnMut(&mut Emitter, Type, Value, Access) -> Value,
    ) -> Result<Scalars> {
        let (mut access, mut bound) = (self.qualified(&location, access), self.bound_of(&location));
        access.align = access.align.max(location.alignment());
        let is_private = self.emit.ty(location.base).address_space() == AddressSpace::PRIVATE;
        let (start, mut results) = (self.emit.variable_address(&location), Scalars::new());
        let pieces = self.pieces_of(ty, location.matrix)?;
        let guard = bound.take_if(|_| pieces.len() > MAX_GUARDED_PIECES).map(|bound| {
            let extent = pieces.iter().map(|piece| piece.offset.saturating_add(piece.ty.bytes().into())).max();
            let fits = self.emit.fits(&location, extent.unwrap_or(0), bound);
            self.emit.enter_if(fits)
        });
        for piece in pieces {
            // The IR would pack a vector of booleans into bits.
            let is_split = is_private || access.ordering != Ordering::NotAtomic || piece.ty.element() == Type::I1;
            let lanes = if is_split { 1 } else { piece.ty.lanes() };
            let (ty, scalar_bytes) = (vector_of(piece.ty.element(), lanes), piece.ty.element().bytes());
            for lane in (0..piece.ty.lanes()).step_by(lanes as usize) {
                let offset = piece.offset.wrapping_add((lane * scalar_bytes).into());
                let access = Access { align: access.at_offset(offset).align.max(scalar_bytes), ..access };
                let location = location.plus(offset);
                let result = self.emit.within_bounds(&location, bound, ty, is_load, &mut |emit| {
                    let address = emit.displace(start, location.constant);
                    action(emit, ty, address, access)
                });
                if is_load {
                    results.extend(self.emit.split(result));
                }
            }
            self.spend(0)?;
        }
        if let Some([before, after]) = guard {
            let inside = self.emit.continue_at(after);
            for result in &mut results {
                let zero = self.emit.function.make_constant(self.emit.ty(*result), 0);
                *result = self.emit.phi(&[zero, *result], &[before, inside]);
            }
        }
        Ok(results)
    }

    fn read(&mut self, ty: TypeId, location: Location, mut access: Access) -> Result<Scalars> {
        if location.qualifiers & (Qualifiers::READ_ONLY | Qualifiers::ALIASED) == Qualifiers::READ_ONLY {
            access.flags.set(AccessFlags::NO_CLOBBER, access.is_plain());
        }
        self.access_pieces(ty, location, access, true, &mut |emit, ty, address, access| {
            emit.builder().load(ty, address, access)
        })
    }

    pub fn write(&mut self, ty: TypeId, location: Location, mut scalars: &[Value], access: Access) -> Result<()> {
        self.check_writable(&location)?;
        let wanted = self.types[ty].scalar_count as usize;
        if scalars.len() != wanted {
            return Err(self.wrong_length(scalars.len(), wanted));
        }
        let mut is_typed = true;
        self.access_pieces(ty, location, access, false, &mut |emit, ty, address, access| {
            let own;
            (own, scalars) = scalars.split_at(ty.lanes() as usize);
            let value = emit.join(own);
            is_typed &= emit.ty(value) == ty;
            emit.builder().store(address, value, access)
        })?;
        if is_typed { Ok(()) } else { Err(self.invalid("stores a value of the wrong type")) }
    }

    pub(super) fn check_writable(&self, location: &Location) -> Result<()> {
        let is_constant = self.emit.ty(location.base).address_space() == AddressSpace::CONSTANT;
        if is_constant || location.qualifiers.contains(Qualifiers::READ_ONLY) {
            return Err(self.invalid("writes to read-only memory"));
        }
        Ok(())
    }

    pub(super) fn write_run(&mut self, ty: TypeId, location: Location, run: Run, access: Access) -> Result<()> {
        let scalars = Scalars::from_slice(self.scalars_of(run));
        if scalars.len() > MAX_STORED_CONSTANTS
            && run.ty == ty
            && access.is_plain()
            && location.matrix.stride == 0
            && self.emit.ty(location.base).address_space() != AddressSpace::GLOBAL
            && let Some(bytes) = self.image_in_memory(ty, &scalars)?
        {
            self.check_writable(&location)?;
            self.emit.fill(&location, run, bytes, self.types[ty].align);
            return Ok(());
        }
        self.write(ty, location, &scalars, access)
    }

    /// The bytes of an array of constants.
    fn image_in_memory(&mut self, ty: TypeId, scalars: &[Value]) -> Result<Option<Vec<u8>>> {
        let row = self.types[ty];
        if !matches!(row.kind, Kind::Array { .. })
            || row.size > MAX_TABLE_BYTES
            || scalars.iter().any(|&scalar| self.emit.function.constant(scalar).is_none())
        {
            return Ok(None);
        }
        self.spend(row.size as usize / 4)?;
        let (mut bytes, mut scalars) = (vec![0; row.size as usize], scalars.iter());
        for piece in self.pieces_of(ty, MatrixLayout::default())? {
            let width = piece.ty.element().bytes() as usize;
            let room =
                bytes.get_mut(piece.offset as usize..).and_then(|it| it.get_mut(..width * piece.ty.lanes() as usize));
            let Some(room) = room else { return Ok(None) };
            for (place, &scalar) in room.chunks_mut(width).zip(&mut scalars) {
                place.copy_from_slice(&self.emit.function.constant(scalar).unwrap_or(0).to_le_bytes()[..width]);
            }
        }
        Ok(Some(bytes))
    }

    pub(super) fn load(&mut self) -> Result<()> {
        let (pointer, access) = (self.pointer()?, self.memory_operand()?);
        if let Target::Handles(handles) = pointer.target {
            return self.define(&handles[..self.result_length().min(handles.len())]);
        }
        let scalars = self.read(pointer.pointee, self.location_of(&pointer)?, access)?;
        self.define(&scalars)
    }

    pub(super) fn store(&mut self) -> Result<()> {
        let (pointer, value, access) = (self.pointer()?, self.value()?, self.memory_operand()?);
        self.write_run(pointer.pointee, self.location_of(&pointer)?, value, access)
    }

    pub(super) fn copy_memory(&mut self) -> Result<()> {
        let (target, source, writing) = (self.pointer()?, self.pointer()?, self.memory_operand()?);
        let reading = if self.operands.is_empty() { writing } else { self.memory_operand()? };
        let scalars = self.read(source.pointee, self.location_of(&source)?, reading)?;
        self.write(target.pointee, self.location_of(&target)?, &scalars, writing)
    }

    /// Stores a value through a pointer, for the instructions that give a second result so.
    pub fn store_through(&mut self, pointer: &super::Pointer, scalars: &[Value]) -> Result<()> {
        self.write(pointer.pointee, self.location_of(pointer)?, scalars, Access::aligned(1))
    }
}

impl Emitter {
    /// Emits an access to a `ty`. With a bound, it runs only if it lies below that, and otherwise gives zero.
    pub fn within_bounds(
        &mut self,
        location: &Location,
        bound: Option<Value>,
        ty: Type,
        has_result: bool,
        access: &mut dyn FnMut(&mut Self) -> Value,
    ) -> Value {
        let Some(bound) = bound else { return access(self) };
        let fits = self.fits(location, ty.bytes().into(), bound);
        let zero = has_result.then(|| self.function.make_constant(ty, 0));
        self.only_if(fits, zero, access)
    }

    fn fits(&mut self, location: &Location, bytes: u64, bound: Value) -> Value {
        let end = self.function.make_constant(Type::I64, location.constant.saturating_add(bytes).min(1 << u32::BITS));
        let end = location.offset.map_or(end, |offset| self.add(offset, end));
        let bound = self.resize(bound, Type::I64, false);
        self.icmp(IntPredicate::ULE, end, bound)
    }

    /// A constant has one table, however often it is stored.
    fn fill(&mut self, location: &Location, constant: Run, bytes: Vec<u8>, natural_align: u32) {
        let (size, align) = (bytes.len() as u32, natural_align.min(location.alignment()));
        let (opcode, source) = match bytes.iter().all(|&byte| byte == 0) {
            true => (Opcode::MemSet, self.constant(Type::I8, 0)),
            false => {
                let data = Initializer::Data { bytes, relocations: Vec::new() };
                let known = self.tables.get(&constant).copied();
                let table = known.unwrap_or_else(|| self.add_variable(size, natural_align.max(4), data));
                self.tables.insert(constant, table);
                (Opcode::MemCopy, table)
            }
        };
        let operands = [self.address(location), source, self.dword(size)];
        self.builder().emit(opcode, Type::VOID, &operands, Access::aligned(align).to_imm());
    }
}
