//! Turns a call of a known intrinsic into IR, after checking its arguments.

use comber_core::{Access, AccessFlags, AddressSpace, AtomicOp, Error, Flags, Function, Intrinsic, Opcode, Ordering};
use comber_core::{Result, Scope, Shape, Type, Value};

use super::calls::CallSite;
use super::instructions::is_valid_cast;
use super::intrinsic_names::Lowering;
use super::memory::is_valid_atomic;
use super::{Emitter, to_text};

/// The ten classes of floats, as a mask.
const ALL_FLOAT_CLASSES: u64 = 0x3ff;

fn is_scalar_int(ty: Type) -> bool {
    ty.is_int() && !ty.is_vector()
}

fn is_scalar_pointer(ty: Type) -> bool {
    ty.is_pointer() && !ty.is_vector()
}

impl Emitter {
    /// Gives [`Value::NONE`] for a call that is dropped and has no result.
    pub fn intrinsic_call(&mut self, lowering: Lowering, site: &CallSite) -> Result<Value> {
        let ty = site.result.ty;
        match lowering {
            Lowering::Opcode(Opcode::IsFpClass) => self.class_test(site),
            Lowering::Opcode(Opcode::AddrSpaceCast) => {
                let [pointer] = self.counted_arguments(site)?;
                self.cast_call(site, Opcode::AddrSpaceCast, pointer, ty)
            }
            Lowering::Opcode(opcode) if opcode.is_memory_access() => self.memory_call(opcode, site),
            Lowering::Opcode(opcode) => self.arithmetic_call(opcode, site),
            Lowering::Intrinsic(intrinsic, variant) => self.tabulated_call(intrinsic, variant, site),
            Lowering::Dropped => Ok(if ty == Type::VOID { Value::NONE } else { self.function.make_undef(ty) }),
            Lowering::ReadRegister => self.read_register(site),
            Lowering::RelocConstant => self.reloc_constant(site),
            Lowering::Identity => self.argument_of_type(site, 0, ty),
            Lowering::True => {
                self.check_result(site, ty == Type::I1, "i1").map(|()| self.function.make_constant(ty, 1))
            }
            Lowering::ObjectSize => {
                self.check_result(site, is_scalar_int(ty), "an integer")?;
                let wants_minimum = self.constant_argument(site, 1)? != 0;
                Ok(self.function.make_int(ty, if wants_minimum { 0 } else { -1 }))
            }
            Lowering::Atomic(AtomicOp::FAdd) if ty == Type::I16.vector(2) => {
                // From before LLVM had `bfloat`.
                let bits = self.argument_of_type(site, 1, ty)?;
                let numbers = self.cast_call(site, Opcode::Bitcast, bits, Type::BF16.vector(2))?;
                let old = self.atomic_call(AtomicOp::FAdd, site, numbers)?;
                self.cast_call(site, Opcode::Bitcast, old, ty)
            }
            Lowering::Atomic(op) => self.atomic_call(op, site, self.argument_of_type(site, 1, ty)?),
            Lowering::FromHalfBits => {
                let [bits] = self.counted_arguments(site)?;
                let half = self.cast_call(site, Opcode::Bitcast, bits, Type::F16)?;
                self.cast_call(site, Opcode::FpExt, half, ty)
            }
            Lowering::ToHalfBits => {
                let [number] = self.counted_arguments(site)?;
                let half = self.cast_call(site, Opcode::FpTrunc, number, Type::F16)?;
                self.cast_call(site, Opcode::Bitcast, half, ty)
            }
            Lowering::ExtractVector => self.extract_vector(site),
            Lowering::InsertVector => self.insert_vector(site),
        }
    }

    #[cold]
    fn call_error(&self, site: &CallSite, problem: &str) -> Error {
        Error::new(site.callee, format!("`@{}` {problem}", to_text(site.intrinsic)))
    }

    fn check_count(&self, site: &CallSite, wanted: usize) -> Result<()> {
        match site.arguments.len() {
            given if given == wanted => Ok(()),
            given => Err(self.call_error(
                site,
                &format!("takes {wanted} argument{}, not {given}", if wanted == 1 { "" } else { "s" }),
            )),
        }
    }

    fn counted_arguments<const N: usize>(&self, site: &CallSite) -> Result<[Value; N]> {
        self.check_count(site, N).map(|()| std::array::from_fn(|index| site.arguments[index]))
    }

    fn check_result(&self, site: &CallSite, holds: bool, wanted: &str) -> Result<()> {
        if holds {
            Ok(())
        } else {
            Err(self.call_error(site, &format!("returns {wanted}, not {}", self.show(site.result.ty))))
        }
    }

    fn argument(&self, site: &CallSite, index: usize, accepts: impl Fn(Type) -> bool, wanted: &str) -> Result<Value> {
        let found = match site.params.get(index) {
            Some(param) if accepts(param.ty) => return Ok(site.arguments[index]),
            Some(param) => self.show(param.ty),
            None => "nothing".into(),
        };
        Err(self.call_error(site, &format!("takes {wanted} as argument {}, not {found}", index + 1)))
    }

    #[inline]
    fn argument_of_type(&self, site: &CallSite, index: usize, ty: Type) -> Result<Value> {
        match site.params.get(index) {
            Some(param) if param.ty == ty => Ok(site.arguments[index]),
            _ => self.argument(site, index, |_| false, &self.show(ty)),
        }
    }

    fn constant_argument(&self, site: &CallSite, index: usize) -> Result<u64> {
        let constant = self.function.constant(self.argument(site, index, is_scalar_int, "an integer")?);
        constant.ok_or_else(|| self.call_error(site, &format!("takes a constant as argument {}", index + 1)))
    }

    fn cast_call(&mut self, site: &CallSite, opcode: Opcode, operand: Value, to: Type) -> Result<Value> {
        let from = self.function.ty(operand);
        if !is_valid_cast(opcode, from, to) {
            return Err(self.call_error(site, &format!("cannot turn {} into {}", self.show(from), self.show(to))));
        }
        Ok(self.emit(opcode, to, &[operand], 0, Flags::empty()))
    }

    fn tabulated_call(&mut self, intrinsic: Intrinsic, variant: u16, site: &CallSite) -> Result<Value> {
        let call =
            self.emit(Opcode::Intrinsic, site.result.ty, &site.arguments, intrinsic.to_imm(variant), site.fast_math);
        intrinsic
            .check_call(&self.function, call, &self.globals.types)
            .map_err(|problem| self.call_error(site, &problem))?;
        if intrinsic == Intrinsic::Class
            && let Some(mask) = self.function.constant(site.arguments[1])
        {
            self.function.rewrite(call, Opcode::IsFpClass, &site.arguments[..1], (mask & ALL_FLOAT_CLASSES) as u32);
        }
        Ok(call)
    }

    fn arithmetic_call(&mut self, opcode: Opcode, site: &CallSite) -> Result<Value> {
        let ty = site.result.ty;
        let count = if let Shape::Fixed(count) = opcode.shape() { count.into() } else { 0 };
        let has_edge_flag = matches!(opcode, Opcode::Abs | Opcode::Ctlz | Opcode::Cttz);
        self.check_count(site, count + usize::from(has_edge_flag))?;
        match opcode {
            Opcode::ByteSwap => {
                self.check_result(site, ty.is_int() && ty.element_bits().is_multiple_of(16), "an even number of bytes")?
            }
            _ if opcode.is_integer_arithmetic() => self.check_result(site, ty.is_int(), "an integer")?,
            _ => self.check_result(site, ty.is_float(), "a float")?,
        }
        for index in 0..count {
            if opcode == Opcode::Ldexp && index == 1 {
                self.argument(
                    site,
                    index,
                    |it| it.is_int() && it == ty.with_element(it.element()),
                    "an integer for each float",
                )?;
            } else {
                self.argument_of_type(site, index, ty)?;
            }
        }
        let mut flags = site.fast_math;
        flags.set(Flags::EDGE_IS_POISON, has_edge_flag && self.constant_argument(site, count)? != 0);
        Ok(self.emit(opcode, ty, &site.arguments[..count], 0, flags))
    }

    fn class_test(&mut self, site: &CallSite) -> Result<Value> {
        self.check_count(site, 2)?;
        let number = self.argument(site, 0, Type::is_float, "a float")?;
        let ty = site.params[0].ty.with_element(Type::I1);
        self.check_result(site, site.result.ty == ty, "an i1 for each float")?;
        let mask = self.constant_argument(site, 1)? & ALL_FLOAT_CLASSES;
        Ok(self.emit(Opcode::IsFpClass, ty, &[number], mask as u32, Flags::empty()))
    }

    fn memory_call(&mut self, opcode: Opcode, site: &CallSite) -> Result<Value> {
        self.check_count(site, 4)?;
        self.check_result(site, site.result.ty == Type::VOID, "void")?;
        self.argument(site, 0, is_scalar_pointer, "a pointer")?;
        let mut align = site.params[0].align;
        if opcode == Opcode::MemSet {
            self.argument_of_type(site, 1, Type::I8)?;
        } else {
            self.argument(site, 1, is_scalar_pointer, "a pointer")?;
            align = align.min(site.params[1].align);
        }
        self.argument(site, 2, is_scalar_int, "an integer")?;
        let mut access = Access::aligned(align.max(1));
        access.flags.set(AccessFlags::VOLATILE, self.constant_argument(site, 3)? != 0);
        Ok(self.emit(opcode, Type::VOID, &site.arguments[..3], access.to_imm(), Flags::empty()))
    }

    /// An address and a value, and in the older forms an ordering, a scope that never worked, and volatility.
    fn atomic_call(&mut self, op: AtomicOp, site: &CallSite, value: Value) -> Result<Value> {
        let ty = self.function.ty(value);
        self.check_result(site, is_valid_atomic(op, ty), "a type that the operation works on")?;
        let operands = [self.argument(site, 0, is_scalar_pointer, "a pointer")?, value];
        let constant = |index: usize| site.arguments.get(index).map(|&argument| self.function.constant(argument));
        let ordering = match constant(2).flatten() {
            Some(2) => Ordering::Monotonic,
            Some(4) => Ordering::Acquire,
            Some(5) => Ordering::Release,
            Some(6) => Ordering::AcquireRelease,
            _ => Ordering::SequentiallyConsistent,
        };
        let space = site.params[0].ty.address_space();
        let mut flags = AccessFlags::empty();
        flags.set(AccessFlags::VOLATILE, constant(4).is_some_and(|volatile| volatile != Some(0)));
        flags.set(AccessFlags::NO_FINE_GRAINED, space != AddressSpace::LOCAL);
        flags.set(
            AccessFlags::IGNORE_DENORMAL_MODE,
            space != AddressSpace::LOCAL && op == AtomicOp::FAdd && ty == Type::F32,
        );
        flags.set(AccessFlags::NOT_PRIVATE, space == AddressSpace::FLAT);
        let access = Access { align: ty.bytes(), ordering, scope: Scope::Agent, op, flags };
        Ok(self.emit(Opcode::AtomicRmw, ty, &operands, access.to_imm(), Flags::empty()))
    }

    /// Older device libraries read the mask of active lanes as a register. It is the ballot of `true`.
    fn read_register(&mut self, site: &CallSite) -> Result<Value> {
        let (ty, shift) = match site.metadata {
            b"exec" => (Type::I64, 0),
            b"exec_lo" => (Type::I32, 0),
            b"exec_hi" => (Type::I32, 32),
            _ => return Err(self.call_error(site, "is not supported, except for `exec` and its halves")),
        };
        self.check_result(site, site.result.ty == ty, &self.show(ty))?;
        let (all, shift) = (self.function.make_constant(Type::I1, 1), self.function.make_constant(Type::I64, shift));
        let mask = self.emit(Opcode::Intrinsic, Type::I64, &[all], Intrinsic::Ballot.to_imm(0), Flags::empty());
        let shifted = self.emit(Opcode::LShr, Type::I64, &[mask, shift], 0, Flags::empty());
        if ty == Type::I64 { Ok(shifted) } else { self.cast_call(site, Opcode::Trunc, shifted, ty) }
    }

    /// The metadata names a symbol, whose value the driver chooses when it loads the code.
    fn reloc_constant(&mut self, site: &CallSite) -> Result<Value> {
        self.check_count(site, 0)?;
        self.check_result(site, site.result.ty == Type::I32, "i32")?;
        let symbol = self.driver_symbol(site.metadata, site.callee)?;
        Ok(self.emit(Opcode::Intrinsic, Type::I32, &[symbol], Intrinsic::RelocConstant.to_imm(0), Flags::empty()))
    }

    /// The lanes of `whole` that `part` covers; the last argument is the first of them.
    fn subvector_lanes(&self, site: &CallSite, whole: Type, part: Type) -> Result<std::ops::Range<u32>> {
        let first = self.constant_argument(site, site.arguments.len() - 1)?;
        let fits = first.saturating_add(part.lanes().into()) <= whole.lanes().into();
        if !(fits && whole.is_vector() && part.is_vector() && whole.element() == part.element()) {
            return Err(self.call_error(site, &format!("finds no {} there in {}", self.show(part), self.show(whole))));
        }
        Ok(first as u32..first as u32 + part.lanes())
    }

    fn permute(&mut self, first: Value, second: Option<Value>, mask: impl Iterator<Item = u32>) -> Value {
        let second = second.unwrap_or_else(|| self.function.make_poison(self.function.ty(first)));
        self.shuffle([first, second], &mask.collect::<Vec<_>>())
    }

    fn extract_vector(&mut self, site: &CallSite) -> Result<Value> {
        let [whole, _] = self.counted_arguments(site)?;
        let lanes = self.subvector_lanes(site, site.params[0].ty, site.result.ty)?;
        Ok(self.permute(whole, None, lanes))
    }

    fn insert_vector(&mut self, site: &CallSite) -> Result<Value> {
        let [_, part, _] = self.counted_arguments(site)?;
        let whole = self.argument_of_type(site, 0, site.result.ty)?;
        let lanes = self.subvector_lanes(site, site.result.ty, site.params[1].ty)?;
        let count = site.result.ty.lanes();
        let placed =
            (0..count).map(|lane| if lanes.contains(&lane) { lane - lanes.start } else { Function::POISON_LANE });
        let widened = self.permute(part, None, placed);
        let merged = (0..count).map(|lane| if lanes.contains(&lane) { count + lane } else { lane });
        Ok(self.permute(whole, Some(widened), merged))
    }
}
