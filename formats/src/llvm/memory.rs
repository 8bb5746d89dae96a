//! The instructions that make addresses and access memory.

use comber_core::{Access, AccessFlags, AddressSpace, Aggregate, AtomicOp, Error, Flags, IntPredicate, Opcode};
use comber_core::{Ordering, Position, Result, Scope, Type, Value};

use super::Emitter;
use super::keywords::meaning;

/// The largest alignment that an [`Access`] holds; a larger one implies it.
pub const MAX_ALIGN: u64 = 1 << 31;
/// Stands for the alignment that an instruction has when it gives none.
pub const DEFAULT_ALIGN: u32 = 0;

/// A `getelementptr` under construction, so far `base` plus the constant `offset`. It becomes one `Gep` for each
/// variable index and for each run of constant ones.
pub struct Address {
    base: Value,
    offset: i64,
    flags: Flags,
    pointee: Type,
    has_indices: bool,
}

#[derive(Clone, Copy)]
pub enum Index {
    /// A scalar that needs no row.
    Literal(i64),
    Value(Value),
}

/// Whether `atomicrmw` can apply `op` to a `ty`.
pub fn is_valid_atomic(op: AtomicOp, ty: Type) -> bool {
    let fits = match op {
        AtomicOp::Exchange => !ty.is_aggregate(),
        _ if op.name().starts_with('f') => ty.is_float(),
        _ => ty.is_int() && !ty.is_vector(),
    };
    fits && has_atomic_size(ty)
}

fn has_atomic_size(ty: Type) -> bool {
    ty.bits() >= 8 && ty.bits().is_power_of_two()
}

/// Applies the `syncscope` called `name`.
pub fn set_scope(access: &mut Access, name: &[u8], place: Position) -> Result<()> {
    let narrowed = name.strip_suffix(b"one-as").map(|name| name.strip_suffix(b"-").unwrap_or(name));
    access.flags.set(AccessFlags::ONE_ADDRESS_SPACE, narrowed.is_some());
    access.scope = match narrowed.unwrap_or(name) {
        b"cluster" => Scope::Agent,
        name => meaning(Scope::ALL, name).ok_or_else(|| Error::new(place, "AMD GPUs have no such `syncscope`"))?,
    };
    Ok(())
}

impl Emitter {
    #[inline]
    pub fn begin_address(&self, pointee: Type, base: Value, flags: Flags) -> Result<Address> {
        let base_ty = self.function.ty(base);
        self.require(base_ty.is_pointer(), Opcode::Gep, "a pointer", base_ty)?;
        Ok(Address { base, offset: 0, flags, pointee, has_indices: false })
    }

    #[inline]
    pub fn index_address(&mut self, address: &mut Address, index: Index, place: Position) -> Result<()> {
        let (index, constant) = match index {
            Index::Literal(constant) => (Value::NONE, Some(constant)),
            Index::Value(index) => {
                self.match_lanes(address, self.function.ty(index))?;
                (index, self.function.signed_constant(index))
            }
        };
        let ty = address.pointee;
        address.pointee = match self.globals.types.aggregate(ty) {
            _ if !std::mem::replace(&mut address.has_indices, true) => ty,
            Some(Aggregate::Array { element, .. }) => *element,
            Some(Aggregate::Struct { .. }) => {
                let field = constant.and_then(|field| self.globals.types.member(ty, field as u64));
                let (field, offset) =
                    field.ok_or_else(|| Error::new(place, format!("{} has no such field", self.show(ty))))?;
                (address.pointee, address.offset) = (field, address.offset.wrapping_add(offset as i64));
                return Ok(());
            }
            None if ty.is_vector() => ty.element(),
            None => return Err(Error::new(place, format!("{ty} has no members to index"))),
        };
        let stride = self.globals.types.size(address.pointee);
        match constant {
            Some(constant) => address.offset = address.offset.wrapping_add(constant.wrapping_mul(stride as i64)),
            None => self.add_index(address, index, stride),
        }
        Ok(())
    }

    /// A vector index makes the whole address a vector.
    fn match_lanes(&mut self, address: &mut Address, index_ty: Type) -> Result<()> {
        self.require(index_ty.is_int(), Opcode::Gep, "integer indices", index_ty)?;
        let base_ty = self.function.ty(address.base);
        if index_ty.is_vector() && !base_ty.is_vector() {
            address.base = self.splat(address.base, index_ty.lanes());
            return Ok(());
        }
        self.require(!index_ty.is_vector() || index_ty.lanes() == base_ty.lanes(), Opcode::Gep, "equal lanes", index_ty)
    }

    /// The address that the indices so far lead to.
    pub fn finish_address(&mut self, address: &mut Address) -> Value {
        address.base = self.offset_address(address.base, std::mem::take(&mut address.offset), address.flags);
        address.base
    }

    pub fn offset_address(&mut self, base: Value, offset: i64, flags: Flags) -> Value {
        if offset == 0 {
            return base;
        }
        let ty = self.function.ty(base);
        let offset = self.function.make_int(ty.with_element(ty.address_space().index_type()), offset);
        self.emit(Opcode::Gep, ty, &[base, offset], 1, flags)
    }

    fn add_index(&mut self, address: &mut Address, index: Value, stride: u64) {
        if stride == 0 {
            return;
        }
        let base = self.finish_address(address);
        let ty = self.function.ty(base);
        let mut index = self.resize(index, ty.address_space().index_type(), Opcode::SExt);
        if ty.is_vector() && !self.function.ty(index).is_vector() {
            index = self.splat(index, ty.lanes());
        }
        let stride = u32::try_from(stride).unwrap_or_else(|_| {
            index = self.multiply(index, stride);
            1
        });
        address.base = self.emit(Opcode::Gep, ty, &[base, index], stride, address.flags);
    }

    /// Truncates `integer` to elements of type `element`, or extends it with `extension`.
    fn resize(&mut self, integer: Value, element: Type, extension: Opcode) -> Value {
        let ty = self.function.ty(integer);
        if ty.element() == element {
            return integer;
        }
        let opcode = if ty.element_bits() < element.bits() { extension } else { Opcode::Trunc };
        self.emit(opcode, ty.with_element(element), &[integer], 0, Flags::empty())
    }

    fn multiply(&mut self, integer: Value, factor: u64) -> Value {
        if factor == 1 {
            return integer;
        }
        let ty = self.function.ty(integer);
        let factor = self.function.make_constant(ty, factor);
        self.emit(Opcode::Mul, ty, &[integer, factor], 0, Flags::empty())
    }

    pub fn alloca(&mut self, ty: Type, count: Option<Value>, align: u32, space: AddressSpace) -> Result<Value> {
        let count_ty = count.map_or(Type::I32, |count| self.function.ty(count));
        self.require(count_ty.is_int() && !count_ty.is_vector(), Opcode::Alloca, "an integer count", count_ty)?;
        let align = if align == DEFAULT_ALIGN { self.globals.types.align(ty) } else { align };
        let element_size = self.globals.types.size(ty);
        let known_count = count.map_or(Some(1), |count| self.function.constant(count));
        let known_size = element_size.saturating_mul(known_count.unwrap_or(1));
        if known_size > u32::MAX.into() {
            return Err(self.error(format!("this `alloca` needs {known_size} bytes, and private memory has 4 GiB")));
        }
        let size = match count.filter(|_| known_count.is_none()) {
            Some(count) => {
                let count = self.resize(count, Type::I32, Opcode::ZExt);
                self.multiply(count, element_size)
            }
            None => self.function.make_constant(Type::I32, known_size),
        };
        Ok(self.emit(Opcode::Alloca, Type::pointer(space), &[size], align, Flags::empty()))
    }

    /// Checks an access to a `ty` at `address`, and gives its `imm`.
    #[inline]
    fn checked_access(&self, opcode: Opcode, mut access: Access, address: Value, ty: Type) -> Result<u32> {
        let address_ty = self.function.ty(address);
        self.require(address_ty.is_pointer() && !address_ty.is_vector(), opcode, "a pointer", address_ty)?;
        let is_atomic = access.ordering != Ordering::NotAtomic || !matches!(opcode, Opcode::Load | Opcode::Store);
        if is_atomic {
            self.require(has_atomic_size(ty), opcode, "a power of two of bytes to be atomic", ty)?;
            self.check_ordering(opcode, access.ordering)?;
        }
        if access.align == DEFAULT_ALIGN {
            access.align = if is_atomic { ty.bytes() } else { self.globals.types.align(ty) };
        }
        Ok(access.to_imm())
    }

    fn check_ordering(&self, opcode: Opcode, ordering: Ordering) -> Result<()> {
        let is_allowed = match opcode {
            Opcode::Load => !matches!(ordering, Ordering::Release | Ordering::AcquireRelease),
            Opcode::Store => !matches!(ordering, Ordering::Acquire | Ordering::AcquireRelease),
            Opcode::Fence => ordering > Ordering::Monotonic,
            _ => ordering > Ordering::Unordered,
        };
        if is_allowed { Ok(()) } else { Err(self.error(format!("`{}` cannot be {}", opcode.name(), ordering.name()))) }
    }

    #[inline]
    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Result<Value> {
        let imm = self.checked_access(Opcode::Load, access, address, ty)?;
        Ok(self.emit(Opcode::Load, ty, &[address], imm, Flags::empty()))
    }

    #[inline]
    pub fn store(&mut self, address: Value, value: Value, access: Access) -> Result<Value> {
        let imm = self.checked_access(Opcode::Store, access, address, self.function.ty(value))?;
        Ok(self.emit(Opcode::Store, Type::VOID, &[address, value], imm, Flags::empty()))
    }

    pub fn atomic_rmw(&mut self, address: Value, value: Value, access: Access) -> Result<Value> {
        let ty = self.function.ty(value);
        if !is_valid_atomic(access.op, ty) {
            return Err(self.error(format!("`atomicrmw {}` cannot work on {}", access.op.name(), self.show(ty))));
        }
        let imm = self.checked_access(Opcode::AtomicRmw, access, address, ty)?;
        Ok(self.emit(Opcode::AtomicRmw, ty, &[address, value], imm, Flags::empty()))
    }

    /// From the address, the expected value and the new one, gives LLVM's pair of the old value and whether it matched.
    pub fn compare_exchange(
        &mut self,
        operands: [Value; 3],
        mut access: Access,
        on_failure: Ordering,
    ) -> Result<Value> {
        let [address, expected, _] = operands;
        let ty = self.function.ty(expected);
        let is_word = (ty.is_int() || ty.is_pointer()) && !ty.is_vector();
        self.require(is_word, Opcode::CmpXchg, "an integer or a pointer", ty)?;
        access.ordering = match (access.ordering, on_failure) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (on_success, _) => on_success.max(on_failure),
        };
        let imm = self.checked_access(Opcode::CmpXchg, access, address, ty)?;
        let old = self.emit(Opcode::CmpXchg, ty, &operands, imm, Flags::empty());
        let success = self.emit(Opcode::ICmp, Type::I1, &[old, expected], IntPredicate::EQ.to_imm(), Flags::empty());
        let pair_ty = self.intern(Aggregate::Struct { fields: [ty, Type::I1].into(), packed: false })?;
        let empty = self.function.make_poison(pair_ty);
        let half_built = self.emit(Opcode::InsertValue, pair_ty, &[empty, old], 0, Flags::empty());
        let pair = self.emit(Opcode::InsertValue, pair_ty, &[half_built, success], 1, Flags::empty());
        self.deferred.exchange_pairs.push(pair);
        Ok(pair)
    }

    /// The members of a pair that [`Self::compare_exchange`] built.
    pub fn exchange_results(&self, pair: Value) -> Option<[Value; 2]> {
        let [half_built, success] = self.function.matches(pair, Opcode::InsertValue)?;
        let [_, old] = self.function.matches(half_built, Opcode::InsertValue)?;
        let is_one_statement = self.function.position(old) == self.function.position(pair);
        (is_one_statement && self.function.opcode(old) == Opcode::CmpXchg).then_some([old, success])
    }

    pub fn fence(&mut self, access: Access) -> Result<Value> {
        self.check_ordering(Opcode::Fence, access.ordering)?;
        Ok(self.emit(Opcode::Fence, Type::VOID, &[], access.to_imm(), Flags::empty()))
    }
}
