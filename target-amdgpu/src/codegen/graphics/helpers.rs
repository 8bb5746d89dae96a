//! Finds whether a shader needs helper lanes, and the first place at which it is done with them.
//!
//! A derivative is a difference between the lanes of a quad, so all four must have computed its operands, even those
//! outside the primitive. They stay on up to the last instruction that may read them, and then on to the next place
//! that every lane passes once: anywhere else, a mask saved earlier would bring them back.

use std::cell::LazyCell;

use comber_core::{AddressSpace, Block, Builder, Flags, Function, Intrinsic, Opcode, Place, Stage, Type, Value, scan};

use crate::abi::FunctionContext;
use crate::codegen::layout::Layout;

/// Says whether there are helpers. Needs a shaped function.
pub fn drop_when_done(function: &mut Function, layout: &Layout<'_>, context: &FunctionContext<'_>) -> bool {
    if context.shader.returns_helpers {
        return true;
    }
    let is_pixel = context.stage() == Some(Stage::Pixel);
    let requires_helpers = |intrinsic: Intrinsic| {
        let reads_quad = intrinsic.takes_derivatives() || intrinsic.is_quad_interpolation();
        intrinsic == Intrinsic::Wqm
            || is_pixel && (reads_quad || matches!(intrinsic, Intrinsic::StrictWqm | Intrinsic::LdsParamLoad))
    };
    let (mut is_required, mut last_user) = (false, None);
    for inst in layout.order.iter().flat_map(|&block| function.body(block)) {
        let Some(intrinsic) = function.intrinsic(inst) else { continue };
        let requires = requires_helpers(intrinsic);
        if requires || matches!(intrinsic, Intrinsic::SoftWqm | Intrinsic::StrictWwm | Intrinsic::StrictWqm) {
            (is_required, last_user) = (is_required | requires, Some(inst));
        }
    }
    let next = last_user.filter(|_| is_required).and_then(|user| next_common_instruction(function, layout, user));
    let ends_wave = |inst: Value| function.opcode(inst) == Opcode::Ret && function.operand_count(inst) == 0;
    if let Some(next) = next.filter(|&next| !ends_wave(next)) {
        function.before(next).intrinsic(Intrinsic::DropHelpers, Type::VOID, &[]);
    }
    is_required
}

/// The blocks that are in no loop, and that no branch jumps over.
fn common_blocks(function: &Function, layout: &Layout<'_>) -> impl Iterator<Item = Block> {
    let mut reach = 0;
    layout.order.iter().copied().filter(move |&block| {
        let is_common = reach <= layout.position(block) && layout.loops.innermost(block).is_none();
        reach = function.successors(block).iter().map(|&target| layout.position(target)).fold(reach, u32::max);
        is_common
    })
}

fn next_common_instruction(function: &Function, layout: &Layout<'_>, inst: Value) -> Option<Value> {
    let own = function.block_of(inst);
    let block = common_blocks(function, layout).find(|&block| layout.position(block) >= layout.position(own))?;
    if block == own { function.next(inst) } else { function.first_in_body(block) }
}

/// The instructions that helper lanes may reach, in the order of the layout.
fn with_helpers(function: &Function, layout: &Layout<'_>) -> impl Iterator<Item = Value> {
    let insts = layout.order.iter().flat_map(|&block| function.instructions(block));
    insts.take_while(|&inst| function.intrinsic(inst) != Some(Intrinsic::DropHelpers))
}

/// For each value, whether it is sure to be computed in all four lanes of a quad if it is in one. A demotion keeps
/// that so, and a kill does not.
pub fn whole_quad_values(function: &Function, layout: &Layout<'_>) -> Vec<bool> {
    let (mut is_whole, mut is_common) = (vec![false; function.value_count()], vec![false; function.block_count()]);
    common_blocks(function, layout).for_each(|block| is_common[block.index()] = true);
    is_whole[..function.params().len()].fill(true);
    for inst in with_helpers(function, layout).take_while(|&inst| function.intrinsic(inst) != Some(Intrinsic::Kill)) {
        is_whole[inst.index()] = is_common[function.block_of(inst).index()];
    }
    is_whole
}

/// For each value, whether a helper needs it: to pass it to its quad, to get as far as that, or to leave a loop.
fn needed_by_helpers(function: &Function, layout: &Layout<'_>) -> Vec<bool> {
    let insts: Vec<Value> = with_helpers(function, layout).collect();
    let serves_quad = |inst: Value| {
        use Intrinsic::{SoftWqm, StrictWqm, StrictWwm, Wqm};
        let reads_helpers = |it: Intrinsic| {
            it.takes_derivatives() || it.is_quad_interpolation() || matches!(it, Wqm | SoftWqm | StrictWqm | StrictWwm)
        };
        function.intrinsic(inst).is_some_and(reads_helpers)
            || function.opcode(inst) == Opcode::Ret && function.operand_count(inst) > 0
    };
    let last_service = insts.iter().rposition(|&inst| serves_quad(inst)).unwrap_or(0);
    let has_private_memory = scan::contains(function, &[Opcode::Alloca]);
    let is_root = |&(index, &inst): &(usize, &Value)| match function.opcode(inst) {
        _ if serves_quad(inst) => true,
        Opcode::Store => {
            let is_private = |operand| function.ty(operand) == Type::pointer(AddressSpace::PRIVATE);
            index < last_service && function.operands(inst).any(is_private)
        }
        Opcode::Call => index < last_service && has_private_memory,
        Opcode::Intrinsic => index < last_service && function.intrinsic(inst) == Some(Intrinsic::Kill),
        opcode => {
            opcode.is_terminator()
                && (index < last_service || layout.loops.innermost(function.block_of(inst)).is_some())
        }
    };
    let mut pending: Vec<Value> = insts.iter().enumerate().filter(is_root).map(|(_, &inst)| inst).collect();
    let mut is_needed = vec![false; function.value_count()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_needed[value.index()], true) && function.opcode(value).is_instruction() {
            pending.extend(function.operands(value));
        }
    }
    is_needed
}

/// What helpers must branch round, where a mask would not do: a callee counts on having lanes, and a helper that
/// never saw an exchange succeed would retry it for ever. As in LLVM, they do make a call whose result they need.
pub fn needing_guards(function: &Function, layout: &Layout<'_>) -> Vec<Value> {
    use Intrinsic::{ImageAtomicCmpswap, RawBufferAtomicCmpswap, StructBufferAtomicCmpswap};
    let is_needed = LazyCell::new(|| needed_by_helpers(function, layout));
    let needs_guard = |&inst: &Value| match function.opcode(inst) {
        Opcode::Call => !function.flags(inst).contains(Flags::NO_WRITES) && !is_needed[inst.index()],
        Opcode::CmpXchg => true,
        _ => matches!(
            function.intrinsic(inst),
            Some(RawBufferAtomicCmpswap | StructBufferAtomicCmpswap | ImageAtomicCmpswap)
        ),
    };
    with_helpers(function, layout).filter(needs_guard).collect()
}

/// Runs `inst` only in live lanes. For the others an exchange finds what it expects.
pub fn guard(function: &mut Function, inst: Value) {
    let (before, ty) = (function.block_of(inst), function.ty(inst));
    let (after, body, guarded) = (function.split_block_at(inst), function.add_block(), function.duplicate(inst));
    let mut builder = Builder { place: Place::End(before), position: function.position(inst), function };
    let is_live = builder.intrinsic(Intrinsic::LiveMask, Type::I1, &[]);
    builder.cond_br(is_live, body, after);
    builder.place = Place::End(body);
    builder.attach(guarded);
    builder.br(after);
    if ty == Type::VOID {
        return function.remove(inst);
    }
    let otherwise =
        if function.opcode(inst) == Opcode::Call { function.make_poison(ty) } else { function.operand(inst, 1) };
    let result = function.at(Place::Start(after)).phi(ty, &[guarded, otherwise], &[body, before]);
    function.replace(inst, result);
}
