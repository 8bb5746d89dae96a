//! A finished function as its callers see it: its size, its effects, and whether it can be copied.
//!
//! Each fact is worked out when a caller first asks for it.

use std::sync::OnceLock;

use comber_core::analysis::{Cfg, Dominators, Loops, use_counts};
use comber_core::{Block, CallingConvention, CostKind, DenormalMode, Flags, Function, FunctionFlags};
use comber_core::{Globals, Opcode, ParamFlags, Value, scan};

use crate::Context;
use crate::surgery::underlying_object;

pub struct Callee {
    pub body: Function,
    layout: OnceLock<Layout>,
    size: OnceLock<u32>,
    effects: OnceLock<Flags>,
}

pub struct Layout {
    /// The reachable blocks in reverse post-order, each with whether a later one jumps to it.
    pub blocks: Vec<(Block, bool)>,
    pub is_reducible: bool,
    pub allocas: Vec<Value>,
}

impl Callee {
    pub fn is_always_inlined(&self, globals: &Globals) -> bool {
        globals.declaration_of(&self.body).attributes.flags.contains(FunctionFlags::ALWAYS_INLINE)
    }

    pub fn new(body: Function) -> Self {
        Self { body, layout: OnceLock::new(), size: OnceLock::new(), effects: OnceLock::new() }
    }

    pub fn layout(&self, context: &Context<'_>) -> &Layout {
        self.layout.get_or_init(|| {
            let (body, arena) = (&self.body, context.arena);
            let cfg = Cfg::new(body, arena);
            let blocks: Vec<_> = cfg.order().iter().map(|&block| (block, cfg.is_jumped_back_to(block))).collect();
            let is_reducible = blocks.iter().all(|&(_, is_header)| !is_header)
                || Loops::new(&cfg, &Dominators::new(&cfg, arena), arena).is_reducible();
            let allocas = scan::find(body, &[Opcode::Alloca], arena);
            let allocas = allocas.values().filter(|&alloca| cfg.is_reachable(body.block_of(alloca))).collect();
            Layout { blocks, is_reducible, allocas }
        })
    }

    fn instructions(&self, context: &Context<'_>) -> impl Iterator<Item = Value> {
        self.layout(context).blocks.iter().flat_map(|&(block, _)| self.body.instructions(block))
    }

    pub fn size(&self, context: &Context<'_>) -> u32 {
        *self.size.get_or_init(|| {
            let uses = use_counts(&self.body, context.arena);
            let cost = |inst| context.costs.cost(&self.body, inst, uses, CostKind::CodeSize);
            self.instructions(context).map(cost).fold(0, u32::saturating_add)
        })
    }

    /// Why this call cannot be inlined at any price.
    pub fn obstacle(&self, caller: &Function, call: Value, context: &Context<'_>) -> Option<&'static str> {
        let globals = context.globals;
        let [ours, theirs] = [&self.body, caller].map(|body| &globals.declaration_of(body).attributes);
        let signature = globals.signature_of(&self.body);
        let argument_types = caller.operands(call).skip(1).map(|argument| caller.ty(argument));
        let agrees = |ours: DenormalMode, theirs: DenormalMode| ours == theirs || ours == DenormalMode::Dynamic;
        let is_forbidden = caller.flags(call).contains(Flags::NO_INLINE)
            || ours.flags.contains(FunctionFlags::NO_INLINE) && !caller.flags(call).contains(Flags::ALWAYS_INLINE);
        Some(if is_forbidden {
            "it is noinline"
        } else if globals[self.body.id].linkage.is_interposable() {
            "a linker may replace it"
        } else if signature.is_variadic
            || !matches!(signature.convention, CallingConvention::C | CallingConvention::Graphics)
            || signature.result.ty != caller.ty(call)
            || !argument_types.eq(signature.params.iter().map(|param| param.ty))
        {
            "the call does not match its signature"
        } else if !agrees(ours.denormals_f32, theirs.denormals_f32)
            || !agrees(ours.denormals_f16_f64, theirs.denormals_f16_f64)
            || (ours.flags ^ theirs.flags).intersects(FunctionFlags::NO_IEEE_MODE | FunctionFlags::NO_DX10_CLAMP)
            || (ours.flags - theirs.flags).contains(FunctionFlags::STRICT_FP)
        {
            "its float mode differs from the caller's"
        } else if !self.layout(context).allocas.iter().all(|&alloca| is_static_alloca(&self.body, alloca)) {
            "it allocates stack as it runs"
        } else {
            return None;
        })
    }

    /// The flags of a call that stays, with what the body shows.
    pub fn refine_call_flags(&self, flags: Flags, context: &Context<'_>) -> Flags {
        if context.globals[self.body.id].linkage.is_interposable() {
            return flags;
        }
        let effects = *self.effects.get_or_init(|| self.find_effects(context));
        (flags - (Flags::CONVERGENT - effects)) | (effects - Flags::CONVERGENT)
    }

    fn find_effects(&self, context: &Context<'_>) -> Flags {
        let body = &self.body;
        let promises = context.globals.declaration_of(body).attributes.flags;
        let may_spin = self.layout(context).blocks.iter().any(|&(_, is_header)| is_header)
            && !promises.intersects(FunctionFlags::WILL_RETURN | FunctionFlags::MUST_PROGRESS);
        let mut effects = if may_spin { Flags::NO_READS } else { Flags::NO_READS | Flags::NO_WRITES };
        // The call itself reads the object that a `byval` parameter copies.
        if context.globals.signature_of(body).params.iter().any(|param| param.flags.contains(ParamFlags::BY_VAL)) {
            effects -= Flags::NO_READS;
        }
        for inst in self.instructions(context).filter(|&inst| !body.opcode(inst).is_terminator()) {
            let is_own_stack = matches!(body.opcode(inst), Opcode::Load | Opcode::Store)
                && body.access(inst).is_plain()
                && body.opcode(underlying_object(body, body.operand(inst, 0))) == Opcode::Alloca;
            if body.reads_memory(inst) && !is_own_stack {
                effects -= Flags::NO_READS;
            }
            if body.has_side_effects(inst) && !is_own_stack {
                effects -= Flags::NO_WRITES;
            }
            if body.is_convergent(inst) {
                effects |= Flags::CONVERGENT;
            }
        }
        effects
    }
}

/// Whether an instruction allocates a fixed size, once for each call.
pub fn is_static_alloca(function: &Function, inst: Value) -> bool {
    function.matches(inst, Opcode::Alloca).is_some_and(|[size]| function.constant(size).is_some())
        && function.block_of(inst) == Block::ENTRY
}
