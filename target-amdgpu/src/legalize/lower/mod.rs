//! The walk over the source function. Blocks go in preorder of the dominator tree, so operands are lowered first.

mod atomic;
mod buffer_pointers;
mod calls;
mod control;
mod convention;
mod graphics;
mod intrinsics;
mod lanewise;
mod launch;
mod layout;
mod memory;
mod packed;
mod resources;
mod shader;
mod switch;
mod transfer;
mod values;
mod variadic;
mod vectors;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Dominators};
use comber_core::{Block, Error, Flags, Function, Opcode, Result, Type, Value};

use super::LegalFunction;
use super::emit::{Emitter, Op};
use super::survey::{Clobbers, Demand, frozen_values};
use crate::abi::FunctionContext;
use buffer_pointers::is_buffer_pointer;
use control::{Edges, OpenPhi};
use convention::Convention;
pub use convention::GRAPHICS_RESULT_REGISTERS;
use lanewise::is_common;
use launch::LaunchData;
use layout::Layouts;

/// The code for a product grows with the square of its width.
const WIDEST_PRODUCT: u32 = 4096;

/// The legal values that together hold one source value.
type Parts<'a> = &'a [Value];

struct Lowering<'a> {
    source: &'a Function,
    context: &'a FunctionContext<'a>,
    arena: &'a Bump,
    out: Emitter<'a>,
    cfg: Cfg<'a>,
    demand: Demand<'a>,
    frozen: &'a [bool],
    /// For a kernel or a shader.
    clobbers: Option<Clobbers<'a>>,
    layouts: Layouts<'a>,
    launch: LaunchData<'a>,
    /// The parts of each value, lane after lane or member after member.
    parts: &'a mut [Option<Parts<'a>>],
    /// The dwords of a vector with 8- or 16-bit elements. It has these, or parts, or both. Empty until one has.
    packed: &'a mut [Option<Parts<'a>>],
    /// For each finished source block, the block that holds its last instructions.
    exits: &'a mut [Block],
    edges: Edges<'a>,
    open_phis: BumpVec<'a, OpenPhi<'a>>,
    /// Where a result that is too big for registers goes.
    result_address: Option<Value>,
    /// Where the variable arguments of a variadic function are.
    variable_arguments: Option<Value>,
    outgoing_argument_bytes: u32,
}

pub fn lower_function<'a>(
    source: &'a Function,
    context: &'a FunctionContext<'a>,
    arena: &'a Bump,
) -> Result<LegalFunction> {
    let signature = context.globals.signature_of(source);
    let position = context.globals[source.id].position;
    let cfg = Cfg::new(source, arena);
    let (dominators, demand) = (Dominators::new(&cfg, arena), Demand::new(source, &cfg, arena));
    let mut layouts = Layouts::new(&context.globals.types, arena);
    layouts.admit_function(source, demand, position)?;
    let convention = match context.stage() {
        Some(_) => Some(Convention::of_shader(source, context, &mut layouts, demand, arena)?),
        None if context.is_kernel => None,
        None => Some(Convention::of(signature, None, context, &mut layouts, position, arena)?),
    };
    let registers = convention.as_ref().map_or(0, |convention| convention.register_count());
    let mut lowering = Lowering {
        source,
        context,
        arena,
        out: Emitter::new(source, (0..registers).map(|_| Type::I32), context, dominators, arena),
        cfg,
        demand,
        frozen: frozen_values(source, arena),
        clobbers: context.is_entry().then(|| Clobbers::new(source, &signature.params, &cfg, arena)),
        layouts,
        launch: LaunchData::default(),
        parts: arena.alloc_slice_fill_copy(source.value_count(), None),
        packed: &mut [],
        exits: arena.alloc_slice_fill_copy(source.block_count(), Block::NONE),
        edges: Edges::new(source.block_count(), arena),
        open_phis: BumpVec::new_in(arena),
        result_address: None,
        variable_arguments: None,
        outgoing_argument_bytes: 0,
    };
    let has_strict_modes = graphics::has_strict_modes(source, context, arena);
    lowering.out.has_strict_modes = has_strict_modes;
    lowering.load_launch_data();
    match &convention {
        Some(convention) => lowering.receive_arguments(signature, convention),
        None => lowering.receive_kernel_arguments(signature)?,
    }
    for &block in dominators.preorder() {
        lowering.lower_block(block)?;
    }
    lowering.close_phis();
    let convention = convention.unwrap_or_default();
    Ok(LegalFunction {
        body: lowering.out.function,
        incoming_argument_bytes: convention.stack_bytes,
        scalar_params: convention.scalar_registers,
        scalar_results: convention.scalar_results,
        vector_results: convention.result_registers.unwrap_or(0) - convention.scalar_results,
        pixel_inputs: convention.pixel_inputs,
        has_strict_modes,
        outgoing_argument_bytes: lowering.outgoing_argument_bytes,
    })
}

impl Lowering<'_> {
    // By itself, the loop keeps its state in registers.
    #[inline(never)]
    fn lower_block(&mut self, block: Block) -> Result<()> {
        self.out.block = block;
        if let Some(clobbers) = &mut self.clobbers {
            clobbers.enter(block);
        }
        self.lower_phis(block);
        for inst in self.source.body(block) {
            if !self.demand.is_used(inst) {
                continue;
            }
            self.focus(inst);
            let op = self.op(inst);
            if is_common(op) {
                let result = self.copy_lane(inst, op, 0);
                self.define_one(inst, result);
            } else {
                self.lower_instruction(inst)?;
            }
        }
        Ok(())
    }

    /// Makes what is emitted next count as part of `value`.
    #[inline]
    fn focus(&mut self, value: Value) {
        self.out.position = self.source.position(value).get().unwrap_or(self.out.position);
        self.out.is_frozen = self.frozen.get(value.index()) == Some(&true);
    }

    /// An instruction's operation, without the promises that a freeze takes back.
    #[inline]
    fn op(&self, inst: Value) -> Op {
        let op = Op::of(self.source, inst);
        if self.out.is_frozen { op.with_flags(op.flags - Flags::POISON) } else { op }
    }

    #[inline(never)]
    fn lower_instruction(&mut self, inst: Value) -> Result<()> {
        use Opcode::*;
        match self.source.opcode(inst) {
            Bitcast => self.lower_bitcast(inst),
            AddrSpaceCast => self.lower_address_space_cast(inst)?,
            Gep if is_buffer_pointer(self.source.ty(inst)) => self.lower_buffer_gep(inst),
            Gep if self.source.ty(inst).element_bits() > 64 => {
                return Err(self.unsupported("getelementptr on a buffer resource"));
            }
            Gep if !self.source.ty(inst).is_vector() => self.lower_scalar_gep(inst),
            Mul | UMulHigh | SMulHigh
                if self.source.ty(self.source.operand(inst, 0)).element_bits() > WIDEST_PRODUCT =>
            {
                return Err(self.unsupported(format_args!("a product of integers wider than {WIDEST_PRODUCT} bits")));
            }
            Freeze => self.lower_freeze(inst),
            ExtractElement => self.lower_extract_element(inst),
            InsertElement => self.lower_insert_element(inst),
            Shuffle => self.lower_shuffle(inst),
            BuildVector => self.lower_build_vector(inst),
            ExtractValue => self.lower_extract_value(inst),
            InsertValue => self.lower_insert_value(inst),
            opcode if opcode.is_pure() => self.expand_operation(inst),
            opcode if opcode.is_terminator() => self.lower_terminator(inst),
            _ => {
                self.lower_effect(inst)?;
                if let Some(clobbers) = &mut self.clobbers {
                    clobbers.pass(self.source, inst);
                }
            }
        }
        Ok(())
    }

    fn lower_effect(&mut self, inst: Value) -> Result<()> {
        use Opcode::*;
        match self.source.opcode(inst) {
            Alloca => self.lower_alloca(inst),
            Load | Store | AtomicRmw | CmpXchg if is_buffer_pointer(self.source.ty(self.source.operand(inst, 0))) => {
                self.lower_buffer_access(inst)
            }
            Load => self.lower_load(inst),
            Store => self.lower_store(inst),
            AtomicRmw | CmpXchg => self.lower_atomic(inst),
            MemCopy | MemMove | MemSet => self.lower_transfer(inst),
            Call => self.lower_call(inst),
            Intrinsic => self.lower_intrinsic(inst),
            InlineAsm => self.lower_inline_asm(inst),
            _ => {
                self.out.append(self.op(inst), &[]);
                Ok(())
            }
        }
    }

    /// Refuses the instruction that is being lowered.
    fn unsupported(&self, construct: impl std::fmt::Display) -> Error {
        Error::new(self.out.position, format!("{construct} is not supported"))
    }
}
