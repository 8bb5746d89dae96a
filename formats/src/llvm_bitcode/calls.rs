//! The record of a call.

use comber_core::{AddressSpace, Flags, GlobalId, InlineAsm, Opcode, Result, Type, Value};

use super::codes::{constant, flags_of};
use super::constants::Constant;
use super::record::{Operands, to_bytes};
use super::types::FunctionType;
use super::values::Operand;
use super::{ELEMENTS_PER_CHARGE, Reader};
use crate::llvm::attributes::convention_numbered;
use crate::llvm::calls::CallSite;
use crate::llvm::intrinsic_names::{Lowering, lowering_of};
use crate::llvm::metadata::Nodes;
use crate::llvm::to_text;

// The operand that holds the calling convention.
const CONVENTION_SHIFT: u64 = 1;
const CONVENTION_MASK: u64 = 0x3ff;
const HAS_FAST_MATH: u64 = 1 << 17;

enum Callee {
    Intrinsic(Lowering),
    /// The index of a symbol.
    UnknownIntrinsic(usize),
    InlineAsm(InlineAsm),
    Pointer(Value),
}

impl<'a> Reader<'a> {
    /// Gives [`Value::NONE`] for a call that is dropped and has no result.
    pub(super) fn call(&mut self, operands: &mut Operands<'_>, has_operand_bundle: bool) -> Result<Value> {
        let [list, markers] = operands.array()?;
        let fast_math =
            if markers & HAS_FAST_MATH != 0 { flags_of(Opcode::Call, operands.next()?) } else { Flags::empty() };
        let convention = convention_numbered(markers >> CONVENTION_SHIFT & CONVENTION_MASK, operands.position)?;
        let ty = self.function_type(operands.next()?)?;
        let (result, range) = self.param(list, 0, ty.result)?;
        let mut site = CallSite::new(convention, result, fast_math, operands.position);
        site.fixed_count = ty.is_variadic.then_some(ty.params.len());
        site.attributes.extend(self.attributes.of_function(list).map(|set| set.flags));

        let (operand, first_row) = (self.pending_operand(operands)?, self.ir.function.value_count());
        let callee = self.callee(operand, &mut site)?;
        if !matches!(callee, Callee::Intrinsic(lowering) if lowering.ignores_arguments()) {
            if has_operand_bundle {
                return Err(self.ir.error("operand bundles are not supported"));
            }
            self.arguments(operands, &ty, list, &mut site)?;
        }
        let value = match callee {
            Callee::Intrinsic(lowering) => self.ir.intrinsic_call(lowering, &site)?,
            Callee::UnknownIntrinsic(index) => self.unknown_intrinsic_call(index, &mut site)?,
            Callee::InlineAsm(asm) => self.ir.inline_asm(asm, &site),
            Callee::Pointer(pointer) => self.ir.function_call(pointer, &mut site)?,
        };
        if let Some(call) = self.ir.new_instruction(value, first_row) {
            self.ir.set_range(call, range);
        }
        Ok(value)
    }

    fn callee(&mut self, operand: Operand, site: &mut CallSite<'a>) -> Result<Callee> {
        let index = operand.number as usize;
        if let Some(symbol) = self.symbols.all.get_mut(index).filter(|symbol| symbol.is_intrinsic()) {
            site.intrinsic = symbol.name;
            if symbol.lowering.is_none() && symbol.id == GlobalId::NONE {
                symbol.lowering = lowering_of(symbol.name);
            }
            return Ok(symbol.lowering.map_or(Callee::UnknownIntrinsic(index), Callee::Intrinsic));
        }
        if let Some(asm) = self.constant_numbered(index as u64).filter(|it| it.code() == constant::INLINE_ASM) {
            return self.inline_asm(asm).map(Callee::InlineAsm);
        }
        let pointer = self.use_value(operand)?;
        let ty = self.ir.function.ty(pointer);
        let space = if ty.is_pointer() { ty.address_space() } else { AddressSpace::FLAT };
        self.expect_type(pointer, Type::pointer(space)).map(Callee::Pointer)
    }

    fn arguments(
        &mut self,
        operands: &mut Operands<'_>,
        ty: &FunctionType,
        list: u64,
        site: &mut CallSite<'a>,
    ) -> Result<()> {
        let mut fixed = ty.params.iter();
        for slot in 1.. {
            let argument = match fixed.next() {
                Some(&param) if !site.intrinsic.is_empty() && self.types.is_metadata(param) => {
                    let item = self.item(self.relative_number(operands)?)?;
                    site.metadata = self.string_in(item)?;
                    continue;
                }
                Some(&param) => self.ty(param).and_then(|param| self.operand_of_type(operands, param))?,
                None if ty.is_variadic && !operands.is_empty() => self.operand(operands)?,
                None => break,
            };
            site.params.push(self.param(list, slot, self.ir.function.ty(argument))?.0);
            site.arguments.push(argument);
        }
        Ok(())
    }

    fn unknown_intrinsic_call(&mut self, index: usize, site: &mut CallSite<'_>) -> Result<Value> {
        if self.symbols.all[index].id == GlobalId::NONE {
            let declared = self.attributes.of_function(self.symbols.attribute_list(index)).cloned();
            let id = self.add_global(index)?;
            self.ir.declare_unknown_intrinsic(id, declared.unwrap_or_default().into_attributes(), site);
        }
        self.ir.direct_call(self.symbols.all[index].id, site)
    }

    /// The function type, flags, and two counted strings.
    fn inline_asm(&mut self, constant: Constant) -> Result<InlineAsm> {
        const HAS_SIDE_EFFECTS: u64 = 1;
        self.charge(self.constants.operands(constant).rest.len() / ELEMENTS_PER_CHARGE)?;
        let mut operands = self.constants.operands(constant);
        let [_, flags] = operands.array()?;
        let mut string = || operands.next().and_then(|length| operands.take(length)).map(|it| to_text(&to_bytes(it)));
        Ok(InlineAsm { text: string()?, constraints: string()?, has_side_effects: flags & HAS_SIDE_EFFECTS != 0 })
    }
}
