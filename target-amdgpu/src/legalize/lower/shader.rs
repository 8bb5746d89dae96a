//! Where a shader's arguments arrive, and where its results go.
//!
//! `inreg` arguments take scalar registers in order, and the others vector ones. The first sixteen of those others
//! are, in a pixel shader, inputs that the hardware gives only on request, so one that is unused takes no register.
//! Floats of up to 32 bits are returned in vector registers, and all else in scalar ones.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{Error, Function, Opcode, Param, ParamFlags, Result, Stage, Type, Value};

use super::convention::{Convention, GRAPHICS_RESULT_REGISTERS, Location, register_count};
use super::layout::Layouts;
use super::{Lowering, Op};
use crate::abi::{FunctionContext, PixelInputs, Platform};
use crate::legalize::survey::Demand;

const SCALAR_REGISTERS: u32 = 44;
const VECTOR_REGISTERS: u32 = GRAPHICS_RESULT_REGISTERS;
/// The input that is asked for when the shader needs none that keeps the hardware from hanging, and its size.
const FALLBACK_INPUT: u32 = 1;
const FALLBACK_REGISTERS: u32 = 2;

/// One scalar or vector among the arguments.
#[derive(Clone, Copy)]
struct Argument {
    registers: u32,
    is_scalar: bool,
    is_used: bool,
    /// Its bit among a pixel shader's inputs, or zero.
    input: u32,
}

fn is_returned_in_scalars(ty: Type) -> bool {
    !ty.is_float() || ty.element_bits() > 32 || ty.element() == Type::BF16 && ty.lanes() > 1
}

impl<'a> Convention<'a> {
    pub fn of_shader(
        shader: &Function,
        context: &FunctionContext<'_>,
        layouts: &mut Layouts<'_>,
        demand: Demand<'_>,
        arena: &'a Bump,
    ) -> Result<Self> {
        let (signature, position) = (context.globals.signature_of(shader), context.globals[shader.id].position);
        let refuse = |what: String| Err(Error::new(position, format!("a shader with {what} is not supported")));
        let in_memory = ParamFlags::BY_VAL | ParamFlags::BY_REF;
        if signature.is_variadic || signature.params.iter().any(|param| param.flags.intersects(in_memory)) {
            return refuse("arguments in memory".into());
        }
        let is_pixel = context.stage() == Some(Stage::Pixel);
        let mut inputs = (0..if is_pixel { PixelInputs::COUNT } else { 0 }).map(|index| 1 << index);
        let mut arguments = Vec::new();
        for (value, param) in shader.params().zip(&signature.params) {
            layouts.admit(param.ty, position)?;
            let (is_scalar, is_used) = (param.flags.contains(ParamFlags::IN_REG), demand.is_used(value));
            arguments.extend(layouts.leaves(param.ty).iter().map(|leaf| {
                let input = if is_scalar { 0 } else { inputs.next().unwrap_or(0) };
                Argument { registers: register_count(leaf.ty), is_scalar, is_used, input }
            }));
        }
        let mut this = Self::default();
        if is_pixel {
            this.choose_inputs(&arguments, context);
        }
        this.place(&arguments, context.platform, arena);

        layouts.admit(signature.result.ty, position)?;
        let results = || layouts.leaves(signature.result.ty).iter().map(|leaf| leaf.ty);
        let all_results = results().map(register_count).sum();
        this.scalar_results = results().filter(|&ty| is_returned_in_scalars(ty)).map(register_count).sum();
        this.result_registers = Some(all_results);
        let (scalars, vectors) = (SCALAR_REGISTERS.min(context.max_sgprs), VECTOR_REGISTERS.min(context.max_vgprs));
        if this.stack_bytes > 0 || this.scalar_results > scalars || all_results - this.scalar_results > vectors {
            return refuse(format!("over {scalars} scalar or {vectors} vector registers of arguments or results"));
        }
        Ok(this)
    }

    fn choose_inputs(&mut self, arguments: &[Argument], context: &FunctionContext<'_>) {
        let used = arguments.iter().filter(|argument| argument.is_used).map(|argument| argument.input).sum::<u32>();
        let mut inputs = PixelInputs { placed: used | context.shader.placed_inputs, enabled: used };
        if PixelInputs::would_hang(inputs.placed) {
            self.vector_registers = FALLBACK_REGISTERS;
            inputs = PixelInputs { placed: inputs.placed | FALLBACK_INPUT, enabled: used | FALLBACK_INPUT };
        }
        // Mesa enables further inputs itself, once it knows all the parts of the shader.
        if context.platform == Platform::Pal && PixelInputs::would_hang(inputs.enabled) {
            inputs.enabled |= 1 << inputs.placed.trailing_zeros();
        }
        self.pixel_inputs = inputs;
    }

    fn place(&mut self, arguments: &[Argument], platform: Platform, arena: &'a Bump) {
        let most_scalars = SCALAR_REGISTERS - u32::from(platform.first_scalar_argument());
        // The fallback has its registers already.
        let placed = self.pixel_inputs.placed & !if self.vector_registers > 0 { FALLBACK_INPUT } else { 0 };
        let mut locations = BumpVec::new_in(arena);
        for argument in arguments {
            locations.extend((0..argument.registers).map(|_| match argument {
                Argument { is_scalar: true, .. } => self.next_location([most_scalars, 0]),
                Argument { input, .. } if input & !placed != 0 => Location::Absent,
                _ => self.next_location([0, VECTOR_REGISTERS]),
            }));
        }
        self.locations = locations.into_bump_slice();
    }
}

impl Lowering<'_> {
    pub(super) fn return_from_shader(&mut self, value: Value, result: Param) {
        let mut registers = self.spread_over_registers(value, result.flags);
        let (mut scalars, mut vectors) = (BumpVec::new_in(self.arena), BumpVec::new_in(self.arena));
        for leaf in self.layouts.leaves(result.ty) {
            let own;
            (own, registers) = registers.split_at(register_count(leaf.ty) as usize);
            if is_returned_in_scalars(leaf.ty) { &mut scalars } else { &mut vectors }.extend_from_slice(own);
        }
        let op = Op::new(Opcode::Ret, Type::VOID).with_imm(scalars.len() as u32);
        scalars.extend_from_slice(&vectors);
        self.out.append(op, &scalars);
    }
}
