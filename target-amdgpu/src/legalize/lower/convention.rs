//! LLVM's calling convention: where each dword of the arguments and of the result travels.
//!
//! Arguments fill `v0` to `v30` and then four-byte stack slots; `inreg` ones try the free scalar registers first. A
//! `byval` argument is copied to the stack. A result of more than 32 dwords is written through a hidden first argument.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{CallingConvention, Error, ParamFlags, Position, Result, Signature, Type};

use super::layout::Layouts;
use super::variadic::LIST;
use crate::abi::FunctionContext;
use crate::target::Features;

/// `v31` holds the work-item ids.
const VECTOR_ARGUMENT_REGISTERS: u32 = 31;
const RESULT_REGISTERS: u32 = 32;
/// `s16` to `s29`, and `s0` to `s3` too where they do not hold the scratch descriptor.
const SCALAR_ARGUMENT_REGISTERS: u32 = 14;
const SCRATCH_DESCRIPTOR_REGISTERS: u32 = 4;
/// Far more than the scratch memory that a lane can have.
const MAX_STACK_BYTES: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub enum Location {
    Scalar(u32),
    Vector(u32),
    Stack(u32),
}

pub struct Convention<'a> {
    /// One for each dword of each argument, the hidden one first and the address of any variable ones last; one in
    /// all for a `byval` argument.
    pub locations: &'a [Location],
    pub scalar_registers: u32,
    pub vector_registers: u32,
    pub stack_bytes: u32,
    /// `None` if the result is returned in memory.
    pub result_registers: Option<u32>,
}

/// Whether a vector's lanes share registers. Only 16-bit ones do; bytes take one each.
pub fn shares_registers(ty: Type) -> bool {
    ty.lanes() > 1 && ty.element_bits() == 16
}

pub fn register_count(ty: Type) -> u32 {
    if shares_registers(ty) { ty.dwords() } else { ty.lanes() * ty.element().dwords() }
}

impl<'a> Convention<'a> {
    pub fn of(
        signature: &Signature,
        context: &FunctionContext<'_>,
        layouts: &mut Layouts<'_>,
        position: Position,
        arena: &'a Bump,
    ) -> Result<Self> {
        let refuse = |construct: &str| Err(Error::new(position, format!("{construct} is not supported")));
        match signature.convention {
            CallingConvention::C => {}
            CallingConvention::Kernel => return refuse("a call to a kernel"),
            CallingConvention::Other(name) => return refuse(&format!("the calling convention {name}")),
        }
        let mut dwords = |ty: Type| -> Result<u32> {
            layouts.admit(ty, position)?;
            Ok(layouts.leaves(ty).iter().map(|leaf| register_count(leaf.ty)).sum())
        };
        let result_registers = Some(dwords(signature.result.ty)?).filter(|&count| count <= RESULT_REGISTERS);
        let spare = if context.target.has(Features::ARCHITECTED_SCRATCH) { SCRATCH_DESCRIPTOR_REGISTERS } else { 0 };
        let mut this =
            Self { locations: &[], scalar_registers: 0, vector_registers: 0, stack_bytes: 0, result_registers };
        let mut locations = BumpVec::new_in(arena);
        if result_registers.is_none() {
            locations.push(this.next_location(0));
        }
        for param in &signature.params {
            if param.flags.contains(ParamFlags::BY_VAL) {
                let types = &context.globals.types;
                let align = if param.align == 0 { types.align(param.pointee) } else { param.align };
                let start = u64::from(this.stack_bytes).next_multiple_of(align.max(4).into());
                let end = start.saturating_add(types.size(param.pointee).max(4));
                if end > MAX_STACK_BYTES {
                    return refuse("a byval argument this large");
                }
                locations.push(Location::Stack(start as u32));
                this.stack_bytes = end.next_multiple_of(4) as u32;
                continue;
            }
            let scalar_limit =
                if param.flags.contains(ParamFlags::IN_REG) { SCALAR_ARGUMENT_REGISTERS + spare } else { 0 };
            locations.extend((0..dwords(param.ty)?).map(|_| this.next_location(scalar_limit)));
        }
        if signature.is_variadic {
            locations.extend((0..LIST.dwords()).map(|_| this.next_location(0)));
        }
        Ok(Self { locations: locations.into_bump_slice(), ..this })
    }

    fn next_location(&mut self, scalar_limit: u32) -> Location {
        let take = |counter: &mut u32, step: u32| std::mem::replace(counter, *counter + step);
        if self.scalar_registers < scalar_limit {
            Location::Scalar(take(&mut self.scalar_registers, 1))
        } else if self.vector_registers < VECTOR_ARGUMENT_REGISTERS {
            Location::Vector(take(&mut self.vector_registers, 1))
        } else {
            Location::Stack(take(&mut self.stack_bytes, 4))
        }
    }

    pub fn register_count(&self) -> u32 {
        self.scalar_registers + self.vector_registers
    }
}
