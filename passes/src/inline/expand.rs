//! Replaces calls with copies of their callees.
//!
//! A block's code after its first inlined call is set aside and brought back piece by piece, so a block with
//! many calls costs linear time, and one callee's constant result reaches the next call's arguments.

use comber_core::analysis::reverse_post_order;
use comber_core::{Access, AddressSpace, Block, Function, Opcode, Param, ParamFlags, Place, Type, Value, scan};
use smallvec::SmallVec;

use super::callee::{Callee, is_static_alloca};
use crate::Context;
use crate::surgery::Copier;

pub fn expand_calls<'c>(
    function: &mut Function,
    context: &Context<'_>,
    choose: &mut dyn FnMut(&mut Function, Value) -> Option<&'c Callee>,
) {
    if !scan::contains(function, &[Opcode::Call]) {
        return;
    }
    // Splitting the entry block must not carry an alloca out of it.
    for alloca in scan::find(function, &[Opcode::Alloca], context.arena).values() {
        if is_static_alloca(function, alloca) {
            function.move_to(alloca, Place::Start(Block::ENTRY));
        }
    }
    for &block in reverse_post_order(function, context.arena) {
        let (mut open, mut aside) = (block, None);
        let mut cursor = function.first_in_body(block);
        while let Some(inst) = cursor.filter(|&inst| !function.opcode(inst).is_terminator()) {
            cursor = function.next(inst);
            if function.opcode(inst) == Opcode::Call
                && let Some(callee) = choose(function, inst)
            {
                aside = aside.or_else(|| Some(function.split_block_at(inst)));
                open = expand(function, inst, callee, open, context);
            } else if aside.is_some() {
                function.move_to(inst, Place::End(open));
            }
        }
        if let Some(aside) = aside {
            function.merge_blocks(open, aside);
        }
    }
}

/// Appends the callee to the block `open`, and gives the block in which the caller goes on.
fn expand(function: &mut Function, call: Value, callee: &Callee, open: Block, context: &Context<'_>) -> Block {
    let (body, layout) = (&callee.body, callee.layout(context));
    function.reserve(body.value_count());
    let mut copier = Copier::from(body, context.arena);
    copier.folds_branches = layout.is_reducible;
    for (index, param) in context.globals.signature_of(body).params.iter().enumerate() {
        let mut argument = function.operand(call, 1 + index);
        if param.flags.contains(ParamFlags::BY_VAL) {
            argument = copy_object(function, argument, param, open, context);
        }
        copier.bind(Value::new(index), argument);
    }
    let (mut results, mut exits) = (SmallVec::<[Value; 4]>::new(), SmallVec::<[Block; 4]>::new());
    copier.enter(Block::NONE, open, Block::ENTRY);
    for &(block, is_header) in &layout.blocks {
        let Some(copy) = copier.open(function, block, is_header) else { continue };
        copier.fill(function, block, copy, None);
        if let Some(ret) = body.terminator(block).filter(|&last| body.opcode(last) == Opcode::Ret) {
            results.extend(body.operands(ret).map(|result| copier.map(function, result)));
            exits.push(copy);
        }
    }
    for &alloca in &layout.allocas {
        let copy = copier.map(function, alloca);
        function.move_to(copy, Place::Start(Block::ENTRY));
    }
    join_returns(function, call, &results, &exits)
}

/// The address of a fresh copy of a `byval` argument's object.
fn copy_object(function: &mut Function, argument: Value, param: &Param, open: Block, context: &Context<'_>) -> Value {
    let (types, private) = (&context.globals.types, Type::pointer(AddressSpace::PRIVATE));
    let size = function.make_constant(Type::I32, types.size(param.pointee));
    let align = param.align.max(types.align(param.pointee));
    let copy = function.at(Place::Start(Block::ENTRY)).emit(Opcode::Alloca, private, &[size], align);
    let mut builder = function.at(Place::End(open));
    builder.emit(Opcode::MemCopy, Type::VOID, &[copy, argument, size], Access::aligned(param.align.max(1)).to_imm());
    if param.ty == private { copy } else { builder.cast(Opcode::AddrSpaceCast, copy, param.ty) }
}

fn join_returns(function: &mut Function, call: Value, results: &[Value], exits: &[Block]) -> Block {
    let join = if let [only] = *exits { only } else { function.add_block() };
    for &exit in exits.iter().filter(|&&exit| exit != join) {
        function.at(Place::End(exit)).br(join);
    }
    let ty = function.ty(call);
    let result = match *results {
        _ if ty == Type::VOID => {
            function.remove(call);
            return join;
        }
        [] => function.make_poison(ty),
        [only] => only,
        _ => function.at(Place::Start(join)).phi(ty, results, exits),
    };
    function.replace(call, result);
    join
}
