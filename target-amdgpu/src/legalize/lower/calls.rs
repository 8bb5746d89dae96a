//! Parameters, calls and returns, as the dwords that the calling convention places; and inline assembly.

use bumpalo::collections::Vec as BumpVec;
use comber_core::{
    Access, AddressSpace, Block, CallingConvention, Flags, Intrinsic, Opcode, Param, ParamFlags, Place, Range, Result,
    Signature, SignatureId, Type, Value, low_bits,
};

use super::convention::{Convention, Location, register_count, shares_registers};
use super::layout::is_packed;
use super::memory::piece_type;
use super::variadic::LIST;
use super::{Lowering, Op, Parts};
use crate::legalize::GRAPHICS_CALL;
use crate::legalize::expand::{Scalar, part_count};

const STACK_POINTER: Type = Type::pointer(AddressSpace::PRIVATE);
const SLOT: Access = Access::aligned(4);

impl<'a> Lowering<'a> {
    fn stack_slot(&mut self, area: Intrinsic, offset: u32) -> Value {
        let base = self.out.intrinsic(area, STACK_POINTER, &[]);
        self.out.within(base, offset.into())
    }

    /// A value as the contents of its registers.
    pub(super) fn spread_over_registers(&mut self, value: Value, flags: ParamFlags) -> Parts<'a> {
        let ty = self.source.ty(value);
        if is_packed(ty) && !shares_registers(ty) {
            return self.parts(value);
        }
        let (parts, mut registers) = (self.resting(value), BumpVec::new_in(self.arena));
        for (leaf, parts) in self.layouts.split(ty, parts) {
            if shares_registers(leaf.ty) {
                registers.extend_from_slice(parts);
                continue;
            }
            for lane in 0..leaf.ty.lanes() as usize {
                let (element, count) = (leaf.ty.element(), part_count(leaf.ty));
                let mut scalar = match is_packed(leaf.ty) {
                    true => self.out.unpack_lane(element, parts, lane),
                    false => Scalar { ty: element, parts: &parts[lane * count..][..count] },
                };
                if element.is_int()
                    && element.bits() < 32
                    && flags.intersects(ParamFlags::ZERO_EXTEND | ParamFlags::SIGN_EXTEND)
                {
                    scalar = self.out.resize(scalar, Type::I32, flags.contains(ParamFlags::SIGN_EXTEND));
                }
                registers.extend_from_slice(self.out.words_of(scalar));
            }
        }
        registers.into_bump_slice()
    }

    /// Defines a value from the contents of its registers, which `next` gives in turn.
    fn gather_from_registers(&mut self, value: Value, mut next: impl FnMut(&mut Self) -> Value) {
        let ty = self.source.ty(value);
        let stays_loose = is_packed(ty) && !shares_registers(ty);
        let parts = self.assemble(ty, |this, leaf| {
            let registers = &*this.arena.alloc_slice_fill_with(register_count(leaf.ty) as usize, |_| next(this));
            if stays_loose || shares_registers(leaf.ty) {
                return registers;
            }
            let (element, dwords) = (leaf.ty.element(), leaf.ty.element().dwords() as usize);
            let lanes = this.out.concatenate(leaf.ty.lanes() as usize, |b, lane| {
                b.scalar_from_words(element, &registers[lane * dwords..]).parts
            });
            if is_packed(leaf.ty) { this.out.pack_lanes(leaf.ty, lanes) } else { lanes }
        });
        if stays_loose { self.define(value, parts) } else { self.define_resting(value, parts) }
    }

    /// Records what the other side of a call has promised of a short integer's register.
    fn trust_extension(&mut self, param: &Param, register: Value) {
        if param.flags.contains(ParamFlags::ZERO_EXTEND)
            && param.ty.is_int()
            && !param.ty.is_vector()
            && param.ty.bits() < 32
        {
            self.out.assume_range(register, Range { min: 0, max: low_bits(param.ty.bits()) });
        }
    }

    pub(super) fn receive_arguments(&mut self, signature: &Signature, convention: &Convention<'_>) {
        let receive = |this: &mut Self, location: Location| match location {
            Location::Scalar(index) => Value(index),
            Location::Vector(index) => Value(convention.scalar_registers + index),
            Location::Stack(offset) => {
                let address = this.stack_slot(Intrinsic::IncomingArguments, offset);
                this.out.load(Type::I32, address, SLOT)
            }
            Location::Absent => this.out.undefined(Type::I32),
        };
        let mut locations = convention.locations.iter().copied();
        let mut next = || locations.next().expect("the convention places every dword");
        if convention.result_registers.is_none() {
            let address = receive(self, next());
            self.result_address = Some(self.out.cast(Opcode::IntToPtr, address, STACK_POINTER));
        }
        for (value, param) in self.source.params().zip(&signature.params) {
            if param.flags.contains(ParamFlags::BY_VAL) {
                if let Location::Stack(offset) = next() {
                    let copy = self.stack_slot(Intrinsic::IncomingArguments, offset);
                    let pointer = self.out.cast_address_space(copy, param.ty.address_space(), false);
                    self.define_one(value, pointer);
                }
                continue;
            }
            self.gather_from_registers(value, |this| {
                let location = next();
                let register = receive(this, location);
                // LLVM stores only a byte of an `i1`'s slot.
                if !matches!((location, param.ty), (Location::Absent, _) | (Location::Stack(_), Type::I1)) {
                    this.trust_extension(param, register);
                }
                register
            });
        }
        if signature.is_variadic {
            let words = [next(), next()].map(|location| receive(self, location));
            self.variable_arguments = Some(self.out.scalar_from_words(LIST, self.arena.alloc(words)).value());
        }
    }

    pub(super) fn lower_return(&mut self, inst: Value) {
        let result = self.context.globals.signature_of(self.source).result;
        let registers = match (self.source.operands(inst).next(), self.result_address) {
            (Some(value), Some(address)) => {
                let parts = self.resting(value);
                self.store(result.ty, address, parts, SLOT);
                &[]
            }
            (Some(value), None) if self.context.stage().is_some() => return self.return_from_shader(value, result),
            (Some(value), None) if !self.context.is_kernel => self.spread_over_registers(value, result.flags),
            _ => &[],
        };
        self.out.append(Op::new(Opcode::Ret, Type::VOID), registers);
    }

    pub(super) fn lower_call(&mut self, inst: Value) -> Result<()> {
        let globals = self.context.globals;
        if let Some(callee) = self.source.callee(inst).filter(|&callee| globals[callee].name.starts_with("llvm.")) {
            return Err(self.unsupported(format_args!("the intrinsic @{}", globals[callee].name)));
        }
        let signature = &globals[SignatureId(self.source.imm(inst))];
        let convention = Convention::of(
            signature,
            self.source.callee(inst),
            self.context,
            &mut self.layouts,
            self.out.position,
            self.arena,
        )?;
        self.outgoing_argument_bytes = self.outgoing_argument_bytes.max(convention.stack_bytes);
        let result_slot = convention.result_registers.is_none().then(|| self.result_slot(signature.result.ty));
        let operands = self.pass_arguments(inst, signature, &convention, result_slot)?;
        let ty = match convention.result_registers {
            None | Some(0) => Type::VOID,
            Some(count) => piece_type(4 * count),
        };
        // Whatever the callee promises, it reads the arguments and writes the result that travel in memory.
        let kind = if signature.convention == CallingConvention::Graphics { GRAPHICS_CALL } else { 0 };
        let mut op = self.op(inst).with_type(ty).with_imm(convention.scalar_registers | kind);
        if result_slot.is_some() || convention.stack_bytes != 0 || signature.is_variadic {
            op.flags -= Flags::NO_READS | Flags::NO_WRITES;
        }
        let call = self.out.append(op, operands);
        if let Some(slot) = result_slot {
            let parts = self.load(signature.result.ty, slot, SLOT);
            self.define_resting(inst, parts);
            return Ok(());
        }
        self.trust_extension(&signature.result, call);
        self.keep_range(inst, call);
        let mut lanes = 0..;
        self.gather_from_registers(inst, |this| this.out.extract(call, lanes.next().unwrap_or_default()));
        Ok(())
    }

    fn result_slot(&mut self, ty: Type) -> Value {
        let types = &self.context.globals.types;
        self.stack_object(types.size(ty), types.align(ty).max(4))
    }

    /// A place of its own in the frame.
    pub(super) fn stack_object(&mut self, bytes: u64, align: u32) -> Value {
        let size = self.out.bits(Type::I32, bytes.min(u32::MAX.into()));
        let slot = self.out.append(Op::new(Opcode::Alloca, STACK_POINTER).with_imm(align), &[size]);
        self.out.function.move_to(slot, Place::Start(Block::ENTRY));
        slot
    }

    /// Stores the arguments that go in memory, and gives the callee followed by those that go in registers.
    fn pass_arguments(
        &mut self,
        inst: Value,
        signature: &Signature,
        convention: &Convention<'_>,
        result_slot: Option<Value>,
    ) -> Result<Parts<'a>> {
        let callee = self.address(self.source.operand(inst, 0))?;
        if self.out.ty(callee).bits() != 64 {
            return Err(self.unsupported("a call through a 32-bit pointer"));
        }
        let operands = self.arena.alloc_slice_fill_copy(1 + convention.register_count() as usize, callee);
        let mut locations = convention.locations.iter().copied();
        let mut pass = |this: &mut Self, word: Value, location: Location| match location {
            Location::Scalar(index) => operands[1 + index as usize] = word,
            Location::Vector(index) => operands[1 + (convention.scalar_registers + index) as usize] = word,
            Location::Stack(offset) => {
                let address = this.stack_slot(Intrinsic::OutgoingArguments, offset);
                this.out.store(address, word, SLOT);
            }
            Location::Absent => {}
        };
        for (slot, location) in result_slot.into_iter().zip(&mut locations) {
            let word = self.out.cast(Opcode::PtrToInt, slot, Type::I32);
            pass(self, word, location);
        }
        for (argument, param) in self.source.operands(inst).skip(1).zip(&signature.params) {
            if !param.flags.contains(ParamFlags::BY_VAL) {
                for (&word, location) in self.spread_over_registers(argument, param.flags).iter().zip(&mut locations) {
                    pass(self, word, location);
                }
            } else if let Some(Location::Stack(offset)) = locations.next() {
                let (original, copy) = (self.address(argument)?, self.stack_slot(Intrinsic::OutgoingArguments, offset));
                let types = &self.context.globals.types;
                let align = if param.align == 0 { types.align(param.pointee) } else { param.align };
                self.out.copy_bytes(copy, original, types.size(param.pointee) as u32, Access::aligned(align.min(4)));
            }
        }
        if signature.is_variadic {
            let list = self.store_variable_arguments(inst, 1 + signature.params.len());
            for (&word, location) in self.out.words_of(self.out.scalar(LIST, list)).iter().zip(locations) {
                pass(self, word, location);
            }
        }
        Ok(operands)
    }

    /// With several outputs, the dwords of each follow the inputs as constants.
    pub(super) fn lower_inline_asm(&mut self, inst: Value) -> Result<()> {
        let op = self.op(inst);
        let mut operands = BumpVec::from_iter_in(self.machine_operands(inst)?.iter().copied(), self.arena);
        for (output, _) in (0..).map_while(|index| self.context.globals.types.member(op.ty, index)) {
            if output.is_aggregate() || output == Type::I1 {
                return Err(self.unsupported("an aggregate or an i1 as one of several outputs of inline assembly"));
            }
            operands.push(self.out.word(output.dwords()));
        }
        let operands = operands.into_bump_slice();
        if !op.ty.is_aggregate() {
            let result = self.out.append(op.with_type(self.machine_type(op.ty)?), operands);
            self.define_from_machine(inst, result);
            return Ok(());
        }
        let dwords: u32 = self.layouts.leaves(op.ty).iter().map(|leaf| leaf.ty.dwords()).sum();
        if dwords > Type::MAX_LANES {
            return Err(self.unsupported("inline assembly with this many outputs"));
        }
        let ty = if dwords == 0 { Type::VOID } else { piece_type(4 * dwords) };
        let result = self.out.append(op.with_type(ty), operands);
        let mut words = self.out.elements(result);
        let parts = self.assemble(op.ty, |this, leaf| {
            let own;
            (own, words) = words.split_at(leaf.ty.dwords() as usize);
            this.out.resting_from_words(leaf.ty, own)
        });
        self.define(inst, parts);
        Ok(())
    }
}
