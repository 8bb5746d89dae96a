//! Cuts each object into the slots that become variables, and gives each a type.
//!
//! An object is cut wherever an access starts or ends, except inside a register that some access takes whole.
//! A slot's lanes are as narrow as its narrowest access, so poison in one part never reaches another.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Groups;
use comber_core::{Function, Type, TypeTable};

use super::lanes::{gcd, granule, lane_type, lanes_of};
use super::objects::{PrivateMemory, accessed_type};
use crate::Context;
use crate::surgery::{SsaBuilder, Variable};

const REGISTER_BYTES: u32 = 4;
/// Bytes that are only ever copied go in pieces of the widest load.
const COPY_BYTES: u32 = 16;

#[derive(Clone, Copy)]
pub struct Slot {
    pub start: u32,
    pub end: u32,
    pub ty: Type,
    pub variable: Variable,
}

/// The bytes of an access; its type is `VOID` for a copy or fill.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    ty: Type,
}

/// What the accesses say of one byte, and of the edge before it.
#[derive(Clone, Copy, Default)]
struct Byte {
    is_touched: bool,
    is_typed: bool,
    is_edge: bool,
    is_inside_value: bool,
}

/// The slots of each splittable object, in address order.
pub fn cut<'a>(
    function: &Function,
    memory: &PrivateMemory<'_>,
    ssa: &mut SsaBuilder<'_>,
    context: &Context<'a>,
) -> Groups<'a, Slot> {
    let spans = spans(function, memory, context);
    let mut slots = BumpVec::with_capacity_in(memory.objects.len(), context.arena);
    for (index, object) in memory.objects.iter().enumerate().filter(|(_, object)| object.is_splittable()) {
        let mut add = |Span { start, end, ty }| {
            slots.push((index as u32, Slot { start, end, ty, variable: ssa.add_variable(ty) }));
        };
        match object.sole_type {
            Some(Type::VOID) => {}
            Some(ty) => add(Span { start: 0, end: ty.bytes(), ty }),
            None => {
                let mut pieces = pieces(spans.of(index), object.size, context.arena);
                choose_types(&mut pieces, spans.of(index));
                pieces.into_iter().for_each(add);
            }
        }
    }
    Groups::new(memory.objects.len(), &slots, context.arena)
}

/// The spans of the objects that are accessed in more than one way.
fn spans<'a>(function: &Function, memory: &PrivateMemory<'_>, context: &Context<'a>) -> Groups<'a, Span> {
    let mut spans = BumpVec::new_in(context.arena);
    let has_mixed = memory.objects.iter().any(|object| object.is_splittable() && object.sole_type.is_none());
    for &access in memory.accesses.iter().filter(|_| has_mixed) {
        for address in memory.addresses_of(function, access) {
            let object = &memory.objects[address.object as usize];
            if !object.is_splittable() || object.sole_type.is_some() {
                continue;
            }
            let (start, bytes) = (address.offset as u32, memory.access_bytes(function, access) as u32);
            if bytes == 0 || !object.holds(address.offset, bytes) {
                continue;
            }
            match accessed_type(function, access) {
                Type::VOID => spans.push((address.object, Span { start, end: start + bytes, ty: Type::VOID })),
                ty => visit_leaves(&context.globals.types, ty, start, &mut |span| spans.push((address.object, span))),
            }
        }
    }
    Groups::new(memory.objects.len(), &spans, context.arena)
}

/// Recurses only as deep as types nest, which readers bound.
fn visit_leaves(types: &TypeTable, ty: Type, start: u32, visit: &mut dyn FnMut(Span)) {
    if !ty.is_aggregate() {
        return visit(Span { start, end: start + ty.bytes(), ty });
    }
    for (_, member, offset) in members(types, ty) {
        visit_leaves(types, member, start + offset, visit);
    }
}

/// The index, type and offset of each member of a small aggregate; none if it has no bytes.
pub fn members(types: &TypeTable, ty: Type) -> impl Iterator<Item = (u32, Type, u32)> {
    let count = if types.size(ty) == 0 { 0 } else { types.member_count(ty) };
    (0..count).filter_map(move |index| types.member(ty, index).map(|(ty, offset)| (index as u32, ty, offset as u32)))
}

fn pieces<'a>(spans: &[Span], size: u32, arena: &'a Bump) -> BumpVec<'a, Span> {
    let bytes = arena.alloc_slice_fill_copy((size + REGISTER_BYTES) as usize, Byte::default());
    for span in spans {
        bytes[span.start as usize].is_edge = true;
        bytes[span.end as usize].is_edge = true;
        for at in span.start..span.end {
            let byte = &mut bytes[at as usize];
            byte.is_touched = true;
            byte.is_typed |= span.ty != Type::VOID;
            byte.is_inside_value |= span.ty != Type::VOID && at != span.start;
        }
    }
    for at in (0..size).filter(|at| !at.is_multiple_of(REGISTER_BYTES)) {
        if bytes[at as usize].is_edge && bytes[at as usize].is_inside_value {
            bytes[at as usize].is_edge = false;
            bytes[(at - at % REGISTER_BYTES) as usize].is_edge = true;
            bytes[at.next_multiple_of(REGISTER_BYTES) as usize].is_edge = true;
        }
    }
    let mut pieces = BumpVec::<Span>::new_in(arena);
    for (at, byte) in (0..size).zip(&*bytes).filter(|(_, byte)| byte.is_touched) {
        match pieces.last_mut() {
            Some(last) if last.end == at && !byte.is_edge && (byte.is_typed || at - last.start < COPY_BYTES) => {
                last.end += 1
            }
            _ => pieces.push(Span { start: at, end: at + 1, ty: Type::VOID }),
        }
    }
    pieces
}

fn choose_types(pieces: &mut [Span], spans: &[Span]) {
    for span in spans.iter().filter(|span| span.ty != Type::VOID) {
        let first = pieces.partition_point(|piece| piece.end <= span.start);
        for piece in pieces[first..].iter_mut().take_while(|piece| piece.start < span.end) {
            let edges = gcd(piece.start.abs_diff(span.start), piece.end - piece.start);
            let bytes = gcd(gcd(granule(span.ty).bytes(), edges), piece.ty.bytes());
            let lane = lane_type(span.ty, bytes);
            if bytes != piece.ty.bytes() || lane.is_pointer() {
                piece.ty = lane;
            }
        }
    }
    for edge in spans.iter().filter(|span| span.ty == Type::VOID).flat_map(|span| [span.start, span.end]) {
        let index = pieces.partition_point(|piece| piece.end <= edge);
        if let Some(piece) = pieces.get_mut(index).filter(|piece| piece.start < edge) {
            piece.ty = Type::I8;
        }
    }
    for piece in pieces {
        let bytes = piece.end - piece.start;
        let lane = if piece.ty == Type::VOID { lane_type(Type::I32, gcd(bytes, REGISTER_BYTES)) } else { piece.ty };
        piece.ty = lanes_of(lane, bytes);
    }
}
