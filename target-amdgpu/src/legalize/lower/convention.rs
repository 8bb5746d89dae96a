//! LLVM's calling convention: where each dword of the arguments and of the result travels.
//!
//! Arguments fill `v0` to `v30` and then four-byte stack slots; `inreg` ones try the free scalar registers first. A
//! `byval` argument is copied to the stack. A result of more than 32 dwords is written through a hidden first argument.
//!
//! `amdgpu_gfx` has `v31` too, and returns in as many registers as it may use. Its `inreg` arguments take `s4` to `s29` or else the
//! stack, where an `i1` always goes.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{CallingConvention, Error, GlobalId, ParamFlags, Position, Result, Signature, Type};

use super::layout::Layouts;
use super::variadic::LIST;
use crate::abi::{FunctionContext, PixelInputs};
use crate::target::Features;

/// `v31` holds the work-item ids.
const VECTOR_ARGUMENT_REGISTERS: u32 = 31;
const RESULT_REGISTERS: u32 = 32;
/// `s16` to `s29`, and `s0` to `s3` too where they do not hold the scratch descriptor.
const SCALAR_ARGUMENT_REGISTERS: u32 = 14;
const SCRATCH_DESCRIPTOR_REGISTERS: u32 = 4;
const GRAPHICS_SCALAR_REGISTERS: u32 = 26;
pub const GRAPHICS_RESULT_REGISTERS: u32 = 136;
/// Far more than the scratch memory that a lane can have.
const MAX_STACK_BYTES: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub enum Location {
    Scalar(u32),
    Vector(u32),
    Stack(u32),
    /// An input that a pixel shader does not use.
    Absent,
}

#[derive(Default)]
pub struct Convention<'a> {
    /// One for each dword of each argument, the hidden one first and the address of any variable ones last; one in
    /// all for a `byval` argument.
    pub locations: &'a [Location],
    pub scalar_registers: u32,
    pub vector_registers: u32,
    pub stack_bytes: u32,
    /// `None` if the result is returned in memory.
    pub result_registers: Option<u32>,
    /// How many of those are scalar.
    pub scalar_results: u32,
    pub pixel_inputs: PixelInputs,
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
        callee: Option<GlobalId>,
        context: &FunctionContext<'_>,
        layouts: &mut Layouts<'_>,
        position: Position,
        arena: &'a Bump,
    ) -> Result<Self> {
        let refuse = |construct: &str| Err(Error::new(position, format!("{construct} is not supported")));
        let is_graphics = match signature.convention {
            CallingConvention::C => false,
            CallingConvention::Graphics => true,
            CallingConvention::Shader(_) => return refuse("a call to a shader"),
            CallingConvention::Kernel => return refuse("a call to a kernel"),
            CallingConvention::Other(name) => return refuse(&format!("the calling convention {name}")),
        };
        let mut leaves = |ty: Type| layouts.admit(ty, position).map(|_| layouts.leaves(ty).iter().map(|leaf| leaf.ty));
        let cap = callee
            .and_then(|callee| context.result_caps.get(callee.index()))
            .map_or(u32::MAX, |&cap| cap)
            .min(context.max_vgprs);
        let most_results = if is_graphics { GRAPHICS_RESULT_REGISTERS.min(cap) } else { RESULT_REGISTERS };
        let result_registers =
            Some(leaves(signature.result.ty)?.map(register_count).sum()).filter(|&it| it <= most_results);
        let spare = if context.target.has(Features::ARCHITECTED_SCRATCH) { SCRATCH_DESCRIPTOR_REGISTERS } else { 0 };
        // How many scalar and vector registers a value may go to.
        let limits = |is_in_reg: bool, ty: Type| match (is_graphics, is_in_reg) {
            (false, false) => [0, VECTOR_ARGUMENT_REGISTERS],
            (false, true) => [SCALAR_ARGUMENT_REGISTERS + spare, VECTOR_ARGUMENT_REGISTERS],
            (true, _) if ty == Type::I1 => [0, 0],
            (true, false) => [0, VECTOR_ARGUMENT_REGISTERS + 1],
            (true, true) => [GRAPHICS_SCALAR_REGISTERS, 0],
        };
        let mut this = Self { result_registers, ..Self::default() };
        let mut locations = BumpVec::new_in(arena);
        if result_registers.is_none() {
            locations.push(this.next_location(limits(false, Type::I32)));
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
            for ty in leaves(param.ty)? {
                let limits = limits(param.flags.contains(ParamFlags::IN_REG), ty);
                locations.extend((0..register_count(ty)).map(|_| this.next_location(limits)));
            }
        }
        if signature.is_variadic {
            locations.extend((0..LIST.dwords()).map(|_| this.next_location(limits(false, LIST))));
        }
        Ok(Self { locations: locations.into_bump_slice(), ..this })
    }

    pub fn next_location(&mut self, [scalar_limit, vector_limit]: [u32; 2]) -> Location {
        let take = |counter: &mut u32, step: u32| std::mem::replace(counter, *counter + step);
        if self.scalar_registers < scalar_limit {
            Location::Scalar(take(&mut self.scalar_registers, 1))
        } else if self.vector_registers < vector_limit {
            Location::Vector(take(&mut self.vector_registers, 1))
        } else {
            Location::Stack(take(&mut self.stack_bytes, 4))
        }
    }

    pub fn register_count(&self) -> u32 {
        self.scalar_registers + self.vector_registers
    }
}
