//! The instructions that make addresses and access memory.

use comber_core::{Access, AccessFlags, AddressSpace, Aggregate, AtomicOp, Flags, IntPredicate, Opcode};
use comber_core::{Ordering, Result, Scope, Type, Value};

use super::Reader;
use crate::llvm_text::keywords::meaning;

/// The largest alignment that an [`Access`] holds; a larger one implies it.
const MAX_ALIGN: u64 = 1 << 31;

/// An address under construction: `base` plus the constant `offset`.
struct Address {
    base: Value,
    offset: i64,
    flags: Flags,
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

impl Reader<'_> {
    /// Becomes one `Gep` for each variable index and for each run of constant ones.
    pub(super) fn gep(&mut self, flags: Flags) -> Result<Value> {
        let mut ty = self.ty()?;
        self.text.expect(b',')?;
        let (base, base_ty) = self.operand()?;
        self.require(base_ty.is_pointer(), Opcode::Gep, "a pointer", base_ty)?;
        let mut address = Address { base, offset: 0, flags };
        let mut is_first = true;
        while self.text.has_more_operands() {
            if self.text.peek_at(1) == b'n' {
                self.text.eat_word("inrange");
            }
            let start = self.text;
            let index_ty = self.ty()?;
            self.require(index_ty.is_int(), Opcode::Gep, "integer indices", index_ty)?;
            let (index, constant) = match self.text.literal(index_ty)? {
                Some(bits) => (Value::NONE, Some(comber_core::sign_extend(bits, index_ty.bits()))),
                None => self.value(index_ty).map(|index| (index, self.function.signed_constant(index)))?,
            };
            self.match_lanes(&mut address, index_ty)?;
            match self.globals.types.aggregate(ty) {
                _ if std::mem::take(&mut is_first) => {}
                Some(Aggregate::Array { element, .. }) => ty = *element,
                Some(Aggregate::Struct { .. }) => {
                    let field = constant.and_then(|field| self.globals.types.member(ty, field as u64));
                    let offset;
                    (ty, offset) = field.ok_or_else(|| start.error(format!("{} has no such field", self.show(ty))))?;
                    address.offset = address.offset.wrapping_add(offset as i64);
                    continue;
                }
                None if ty.is_vector() => ty = ty.element(),
                None => return Err(start.error(format!("{ty} has no members to index"))),
            }
            let stride = self.globals.types.size(ty);
            match constant {
                Some(constant) => address.offset = address.offset.wrapping_add(constant.wrapping_mul(stride as i64)),
                None => self.add_index(&mut address, index, stride),
            }
        }
        Ok(self.add_offset(&mut address))
    }

    /// A vector index makes the whole address a vector.
    fn match_lanes(&mut self, address: &mut Address, index_ty: Type) -> Result<()> {
        let base_ty = self.function.ty(address.base);
        if index_ty.is_vector() && !base_ty.is_vector() {
            address.base = self.splat(address.base, index_ty.lanes());
            return Ok(());
        }
        self.require(!index_ty.is_vector() || index_ty.lanes() == base_ty.lanes(), Opcode::Gep, "equal lanes", index_ty)
    }

    fn add_offset(&mut self, address: &mut Address) -> Value {
        address.base = self.offset_address(address.base, std::mem::take(&mut address.offset), address.flags);
        address.base
    }

    pub(super) fn offset_address(&mut self, base: Value, offset: i64, flags: Flags) -> Value {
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
        let base = self.add_offset(address);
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

    pub(super) fn alloca(&mut self) -> Result<Value> {
        let _ = self.text.eat_word("inalloca") | self.text.eat_word("swifterror");
        let ty = self.ty()?;
        let (mut align, mut space, mut count) = (self.globals.types.align(ty), AddressSpace::FLAT, None);
        while self.text.has_more_operands() {
            if self.text.eat_word("align") {
                align = self.alignment()?;
            } else if self.text.peek() == b'a' {
                space = self.address_space()?;
            } else {
                let (value, count_ty) = self.operand()?;
                self.require(count_ty.is_int() && !count_ty.is_vector(), Opcode::Alloca, "an integer count", count_ty)?;
                count = Some(value);
            }
        }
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

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let start = self.text;
        let align: u64 = if self.text.peek() == b'(' { self.text.enclosed_number()? } else { self.text.number()? };
        if align.is_power_of_two() { Ok(align.min(MAX_ALIGN) as u32) } else { Err(start.expected("a power of two")) }
    }

    fn address(&mut self, opcode: Opcode) -> Result<Value> {
        let (address, ty) = self.operand()?;
        self.require(ty.is_pointer() && !ty.is_vector(), opcode, "a pointer", ty).map(|()| address)
    }

    /// A plain or volatile access whose alignment is yet to be read.
    fn volatility(&mut self) -> Access {
        let flags = if self.text.eat_word("volatile") { AccessFlags::VOLATILE } else { AccessFlags::empty() };
        Access { flags, ..Access::aligned(1) }
    }

    /// An optional `syncscope`, and an ordering.
    fn atomicity(&mut self, access: &mut Access) -> Result<()> {
        if self.text.eat_word("syncscope") {
            self.text.expect(b'(')?;
            let start = self.text;
            let name = self.text.string()?;
            let narrowed = name.strip_suffix(b"one-as").map(|name| name.strip_suffix(b"-").unwrap_or(name));
            access.flags.set(AccessFlags::ONE_ADDRESS_SPACE, narrowed.is_some());
            access.scope = match narrowed.unwrap_or(&name) {
                b"cluster" => Scope::Agent,
                name => meaning(Scope::ALL, name).ok_or_else(|| start.error("AMD GPUs have no such `syncscope`"))?,
            };
            self.text.expect(b')')?;
        }
        access.ordering = self.ordering()?;
        Ok(())
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.text.eat_keyword(Ordering::ALL).ok_or_else(|| self.text.expected("an ordering such as `monotonic`"))
    }

    /// Reads the optional alignment of an access to a `ty`, and gives the `imm`.
    fn finish_access(&mut self, mut access: Access, opcode: Opcode, ty: Type) -> Result<u32> {
        let is_atomic = access.ordering != Ordering::NotAtomic;
        if is_atomic {
            self.require(has_atomic_size(ty), opcode, "a power of two of bytes to be atomic", ty)?;
            self.check_ordering(opcode, access.ordering)?;
        }
        access.align = if self.text.has_more_operands() {
            self.text.expect_word("align")?;
            self.alignment()?
        } else if is_atomic {
            ty.bytes()
        } else {
            self.globals.types.align(ty)
        };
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

    pub(super) fn load(&mut self) -> Result<Value> {
        let is_atomic = self.text.eat_word("atomic");
        let mut access = self.volatility();
        let ty = self.ty()?;
        self.text.expect(b',')?;
        let address = self.address(Opcode::Load)?;
        if is_atomic {
            self.atomicity(&mut access)?;
        }
        let imm = self.finish_access(access, Opcode::Load, ty)?;
        Ok(self.emit(Opcode::Load, ty, &[address], imm, Flags::empty()))
    }

    pub(super) fn store(&mut self) -> Result<Value> {
        let is_atomic = self.text.eat_word("atomic");
        let mut access = self.volatility();
        let (value, ty) = self.operand()?;
        self.text.expect(b',')?;
        let address = self.address(Opcode::Store)?;
        if is_atomic {
            self.atomicity(&mut access)?;
        }
        let imm = self.finish_access(access, Opcode::Store, ty)?;
        Ok(self.emit(Opcode::Store, Type::VOID, &[address, value], imm, Flags::empty()))
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<Value> {
        let mut access = self.volatility();
        access.op = self.text.eat_keyword(AtomicOp::ALL).ok_or_else(|| self.text.expected("an atomic operation"))?;
        let address = self.address(Opcode::AtomicRmw)?;
        self.text.expect(b',')?;
        let (value, ty) = self.operand()?;
        if !is_valid_atomic(access.op, ty) {
            return Err(self.error(format!("`atomicrmw {}` cannot work on {}", access.op.name(), self.show(ty))));
        }
        self.atomicity(&mut access)?;
        let imm = self.finish_access(access, Opcode::AtomicRmw, ty)?;
        Ok(self.emit(Opcode::AtomicRmw, ty, &[address, value], imm, Flags::empty()))
    }

    /// Gives LLVM's pair of the old value and whether it matched.
    pub(super) fn compare_exchange(&mut self) -> Result<Value> {
        self.text.eat_word("weak");
        let mut access = self.volatility();
        let address = self.address(Opcode::CmpXchg)?;
        self.text.expect(b',')?;
        let (expected, ty) = self.operand()?;
        self.require(
            (ty.is_int() || ty.is_pointer()) && !ty.is_vector(),
            Opcode::CmpXchg,
            "an integer or a pointer",
            ty,
        )?;
        self.text.expect(b',')?;
        let new = self.operand_of_type(ty)?;
        self.atomicity(&mut access)?;
        access.ordering = match (access.ordering, self.ordering()?) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (on_success, on_failure) => on_success.max(on_failure),
        };
        let imm = self.finish_access(access, Opcode::CmpXchg, ty)?;
        let old = self.emit(Opcode::CmpXchg, ty, &[address, expected, new], imm, Flags::empty());
        self.attachments(Some(old))?;
        let success = self.emit(Opcode::ICmp, Type::I1, &[old, expected], IntPredicate::EQ.to_imm(), Flags::empty());
        let pair_ty = self.intern(Aggregate::Struct { fields: [ty, Type::I1].into(), packed: false })?;
        let empty = self.function.make_poison(pair_ty);
        let half_built = self.emit(Opcode::InsertValue, pair_ty, &[empty, old], 0, Flags::empty());
        Ok(self.emit(Opcode::InsertValue, pair_ty, &[half_built, success], 1, Flags::empty()))
    }

    /// The members of a pair that [`Self::compare_exchange`] built.
    pub(super) fn exchange_results(&self, pair: Value) -> Option<[Value; 2]> {
        let [half_built, success] = self.function.matches(pair, Opcode::InsertValue)?;
        let [_, old] = self.function.matches(half_built, Opcode::InsertValue)?;
        let is_one_statement = self.function.position(old) == self.function.position(pair);
        (is_one_statement && self.function.opcode(old) == Opcode::CmpXchg).then_some([old, success])
    }

    pub(super) fn fence(&mut self) -> Result<Value> {
        let mut access = Access::aligned(1);
        self.atomicity(&mut access)?;
        self.check_ordering(Opcode::Fence, access.ordering)?;
        Ok(self.emit(Opcode::Fence, Type::VOID, &[], access.to_imm(), Flags::empty()))
    }
}
