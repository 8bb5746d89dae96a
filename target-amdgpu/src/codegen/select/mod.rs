//! Selects machine instructions for legal IR, in one walk in layout order.
//!
//! Each value becomes a list of dwords, each a register or a constant, so casts, extensions and vector glue cost
//! nothing. An operation runs on the scalar unit when none of its operands is in a vector register. A pattern reads
//! through the instructions that feed it; those have been selected too, and go when dead code is removed.

mod address;
mod atomic;
mod byte_float;
mod caches;
mod call;
mod compare;
mod control;
mod emit;
mod float;
mod float_pairs;
mod graphics;
mod image;
mod inline_asm;
mod inputs;
mod integer;
mod intrinsic;
mod known;
mod lane_modes;
mod lanes;
mod matrix;
mod memory;
mod ordering;
mod packed;
pub mod patterns;
mod resource;
mod scalar_float;
mod stack;
mod state;
mod symbols;
mod value;
mod wide;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::use_counts;
use comber_core::{Block, Error, Function, Opcode, Result, Type, Value};

use super::frame::Frame;
use super::graphics::Notes;
use super::layout::Layout;
use super::mask_ops::MaskOps;
use super::mir::{self, Exit, Mir};
use super::register_set::RegisterSet;
use super::uniformity::{Class, Uniformity};
use crate::abi::FunctionContext;
use crate::isa::Op;
use crate::legalize::LegalFunction;
use crate::matrix_rows;
use crate::target::Target;
use known::LazyBits;
pub use resource::scalar_operands_of;
use value::{Part, Val};

/// The physical registers that inline assembly names or whole-wave code takes, which the whole function keeps clear of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clobbers {
    pub scalars: u128,
    pub vectors: RegisterSet,
}

pub struct Selected<'a> {
    pub mir: Mir<'a>,
    pub frame: Frame,
    pub clobbers: Clobbers,
    pub notes: Notes,
}

struct Selector<'a, 'f> {
    function: &'f Function,
    layout: &'f Layout<'a>,
    uniformity: &'f Uniformity<'a>,
    context: &'f FunctionContext<'f>,
    target: Target,
    masks: &'static MaskOps,
    has_scalar_floats: bool,
    known: LazyBits<'a, 'f>,
    use_counts: &'a [u32],
    values: &'a mut [&'a [Part]],
    mir: Mir<'a>,
    frame: Frame,
    clobbers: Clobbers,
    notes: Notes,
    inputs: inputs::Inputs,
    phis: Vec<control::PendingPhi<'a>>,
    recent: emit::Recent,
    pairings: float_pairs::Pairings,
    /// Whether a scalar load has read memory that a later store may write.
    has_writable_scalar_load: bool,
    /// Whether some addresses of globals wait for their first user.
    defers_addresses: bool,
    /// The IR block whose code is being emitted, and its position.
    block: Block,
    position: usize,
}

pub fn select<'a>(
    legal: &LegalFunction,
    layout: &Layout<'a>,
    uniformity: &Uniformity<'a>,
    context: &FunctionContext<'_>,
    arena: &'a Bump,
) -> Result<Selected<'a>> {
    let function = &legal.body;
    let mut selector = Selector {
        function,
        layout,
        uniformity,
        context,
        target: context.target,
        masks: MaskOps::of(context.target.wave),
        has_scalar_floats: Op::s_add_f32.exists_on(context.target.chip),
        known: LazyBits::new(function, arena),
        use_counts: use_counts(function, arena),
        values: arena.alloc_slice_fill_copy(function.value_count(), &[]),
        mir: empty_blocks(function, layout, arena),
        frame: stack::frame_of(legal, layout, context, arena),
        clobbers: Clobbers::default(),
        notes: Notes::default(),
        inputs: inputs::Inputs::default(),
        phis: Vec::new(),
        recent: emit::Recent::default(),
        pairings: float_pairs::Pairings::default(),
        has_writable_scalar_load: false,
        defers_addresses: false,
        block: Block::ENTRY,
        position: 0,
    };
    selector.define_constants();
    selector.receive_inputs(legal.scalar_params as usize);
    for &block in layout.order {
        selector.enter(block);
        function.phis(block).for_each(|phi| selector.define_phi(phi));
        for inst in function.body(block) {
            if selector.defers_addresses {
                selector.load_deferred_addresses(inst);
            }
            selector.select(inst)?;
        }
    }
    selector.feed_phis();
    Ok(Selected { mir: selector.mir, frame: selector.frame, clobbers: selector.clobbers, notes: selector.notes })
}

fn empty_blocks<'a>(function: &Function, layout: &Layout<'_>, arena: &'a Bump) -> Mir<'a> {
    let mut mir = Mir::new(function.value_count() * 3 / 2 + 16, arena);
    mir.blocks.extend(layout.order.iter().map(|&block| mir::Block {
        phis: BumpVec::new_in(arena),
        insts: BumpVec::with_capacity_in(expected_insts(function, block), arena),
        phi_sources: BumpVec::new_in(arena),
        exit: Exit::None,
        home: layout.position(layout.home(block)),
        in_loop: layout.loops.innermost(block).map(|id| id.0),
    }));
    mir.loops.extend(layout.loops.ids().map(|id| mir::Loop {
        header: layout.position(layout.loops[id].header),
        end: layout.loop_end(id),
        depth: layout.loops[id].depth,
        parent: layout.loops[id].parent.map(|parent| parent.0),
    }));
    mir
}

/// About one for each row of the block. Compaction has put those side by side.
fn expected_insts(function: &Function, block: Block) -> usize {
    const SLACK: usize = 8;
    let ends = function.first_in_body(block).zip(function.terminator(block));
    ends.map_or(0, |(first, last)| last.index().saturating_sub(first.index())) + SLACK
}

impl<'a> Selector<'a, '_> {
    fn enter(&mut self, block: Block) {
        (self.block, self.position) = (block, self.layout.position(block) as usize);
        self.recent.clear();
    }

    #[inline(always)]
    fn select(&mut self, inst: Value) -> Result<()> {
        use Opcode::*;
        let (opcode, ty) = (self.function.opcode(inst), self.function.ty(inst));
        self.known.add(inst);
        let result = match opcode {
            Bitcast | PtrToInt | IntToPtr | Trunc | BuildVector | ExtractElement | ExtractValue => {
                return self.glue(inst);
            }
            Freeze => return self.escape_loop(inst),
            Load => return self.load(inst),
            Store => return self.store(inst),
            AtomicRmw | CmpXchg => return self.atomic(inst),
            Fence => return self.fence(inst),
            Call => return self.call(inst),
            Intrinsic => {
                let (intrinsic, variant) = comber_core::Intrinsic::from_imm(self.function.imm(inst));
                return match matrix_rows::candidates(intrinsic, variant) {
                    [] => self.intrinsic(inst),
                    candidates => self.matrix_product(inst, candidates),
                };
            }
            InlineAsm => return self.inline_asm(inst),
            Br | CondBr | Ret | Unreachable => return self.terminator(inst),
            Alloca => Some(self.alloca(inst)?),
            ICmp | FCmp | IsFpClass => self.compare(inst, false),
            Select => Some(self.choose(inst)),
            ZExt | SExt => self.extend(inst),
            And | Or | Xor if ty == Type::I1 => Some(self.mask_logic(inst)),
            FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp => {
                self.scalar_float(inst).or_else(|| self.convert(inst))
            }
            _ if opcode.is_float_arithmetic() => self.scalar_float(inst).or_else(|| self.float_arithmetic(inst)),
            _ if ty == Type::I32 => self.integer_arithmetic(inst),
            _ if ty.is_vector() => self.short_pair_arithmetic(inst),
            _ if ty.bits() == 32 => self.integer_arithmetic(inst),
            _ if ty.bits() == 64 => self.wide_arithmetic(inst),
            _ => None,
        };
        self.define(inst, result.ok_or_else(|| self.not_legal(inst))?);
        Ok(())
    }

    #[cold]
    fn not_legal(&self, inst: Value) -> Error {
        let (opcode, ty) = (self.function.opcode(inst), self.function.ty(inst));
        Error {
            position: self.function.position(inst),
            ..Error::internal(format!("no pattern for {opcode:?} of {ty}"))
        }
    }

    /// The chip cannot do what an instruction asks.
    #[cold]
    fn unsupported(&self, inst: Value, what: impl std::fmt::Display) -> Error {
        Error::new(self.function.position(inst), format!("{what} is not supported on {}", self.target.chip.name))
    }

    fn is_divergent(&self, value: Value) -> bool {
        self.uniformity.class(value) == Class::Divergent
    }

    /// The operands of `value`, if it has that opcode and they may be read here: not after a loop that they are in.
    // Inlined, the common miss is one compare.
    #[inline(always)]
    fn look_into<const N: usize>(&self, value: Value, opcode: Opcode) -> Option<[Value; N]> {
        if self.function.opcode(value) == opcode { self.readable_operands(value) } else { None }
    }

    #[inline(never)]
    fn readable_operands<const N: usize>(&self, value: Value) -> Option<[Value; N]> {
        let defined_in = self.function.block_of(value);
        let is_readable = defined_in == self.block
            || self.layout.loops.innermost(defined_in).is_none_or(|id| self.layout.loops.contains(id, self.block));
        is_readable.then(|| self.function.args(value))
    }

    /// The operands of `value`, if it has that opcode and folding it into its one user here makes it go away.
    #[inline]
    fn absorb<const N: usize>(&self, value: Value, opcode: Opcode) -> Option<[Value; N]> {
        self.function.matches(value, opcode).filter(|_| self.is_absorbable(value))
    }

    #[inline]
    fn is_absorbable(&self, value: Value) -> bool {
        self.use_counts[value.index()] == 1 && self.function.block_of(value) == self.block
    }

    /// The instructions that only rename dwords.
    fn glue(&mut self, inst: Value) -> Result<()> {
        let function = self.function;
        let (ty, source) = (function.ty(inst), function.operand(inst, 0));
        let parts = self.parts(source);
        self.values[inst.index()] = match function.opcode(inst) {
            Opcode::BuildVector if ty.element_bits() == 16 => {
                let packed = self.pack_halves(function.args(inst));
                self.keep(&packed.parts[..1])
            }
            Opcode::BuildVector => {
                let mut parts = BumpVec::with_capacity_in(function.operand_count(inst), self.mir.arena);
                for element in function.operands(inst) {
                    self.parts(element).iter().for_each(|&part| parts.push(part));
                }
                parts.into_bump_slice()
            }
            Opcode::ExtractElement => {
                let lane = function.constant(function.operand(inst, 1)).ok_or_else(|| self.not_legal(inst))? as usize;
                match ty.bits() {
                    32 => &parts[lane..][..1],
                    16 if lane % 2 == 1 => {
                        let high = self.binary(Opcode::LShr, parts[lane / 2].into(), 16.into());
                        self.keep(&high.parts[..1])
                    }
                    16 => &parts[lane / 2..][..1],
                    _ => &parts[lane * ty.dwords() as usize..][..ty.dwords() as usize],
                }
            }
            Opcode::ExtractValue if function.imm(inst) == 1 => &parts[parts.len() - self.dwords(ty)..],
            _ => &parts[..self.dwords(ty)],
        };
        Ok(())
    }

    #[inline]
    fn dwords(&self, ty: Type) -> usize {
        match ty {
            // Most values, which are spared the decoding of their type.
            Type::I32 | Type::F32 => 1,
            Type::I1 => self.target.wave.mask_dwords() as usize,
            _ => ty.dwords() as usize,
        }
    }

    #[inline]
    fn define(&mut self, value: Value, result: Val) {
        self.values[value.index()] = self.keep(&result.parts[..self.dwords(self.function.ty(value))]);
    }

    #[inline]
    fn keep(&self, parts: &[Part]) -> &'a [Part] {
        match *parts {
            // Not worth a call to `memcpy`.
            [only] => std::slice::from_ref(self.mir.arena.alloc(only)),
            _ => self.mir.arena.alloc_slice_copy(parts),
        }
    }

    #[inline]
    fn parts(&self, value: Value) -> &'a [Part] {
        self.values[value.index()]
    }

    /// A value of at most two dwords.
    #[inline]
    fn val(&self, value: Value) -> Val {
        self.parts(value).into()
    }
}
