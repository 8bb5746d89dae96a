//! Merges a block's neighbouring loads, and then its stores, into vector accesses.
//!
//! A merged load stands where its first member stood, and a merged store where its last did. So loads are walked
//! forward and stores backward, and an access joins its family's open group only if it can move to where that
//! group began. Each group is then sorted by offset and cut into pieces that the machine can move at once.
//!
//! Keeps the control-flow graph.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::reverse_post_order;
use comber_core::{Access, AccessFlags, AddressSpace, Block, Builder, Function, Opcode, Ordering, Type, Value};
use smallvec::SmallVec;

use super::addresses::neighbour;
use super::alias::{Alias, Location, is_plain_access, touches_memory};
use crate::Context;

const DWORD: u32 = 4;
const MAX_BYTES: u32 = 16;
/// What one scalar load can fetch.
const MAX_CONSTANT_BYTES: u32 = 64;
/// How many other accesses one may move past.
const MAX_OBSTACLES: usize = 128;

#[derive(Clone, Copy)]
struct Member {
    group: u32,
    /// Accesses merge only with those that have the same lane type.
    lane: Type,
    offset: i64,
    /// Its turn in the walk.
    turn: u32,
    inst: Value,
    ty: Type,
}

#[derive(Clone, Copy, Default)]
struct Group {
    number: u32,
    /// How many obstacles the walk had met when the group began.
    first_obstacle: usize,
}

struct Vectorizer<'a> {
    alias: Alias<'a>,
    /// Each family's latest group, which is open if its number is above `closed`.
    groups: BumpVec<'a, Group>,
    group_count: u32,
    closed: u32,
    obstacles: BumpVec<'a, Location>,
    members: BumpVec<'a, Member>,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let arena = context.arena;
    let mut vectorizer = Vectorizer {
        alias: Alias::new(function, context.globals, arena),
        groups: BumpVec::new_in(arena),
        group_count: 0,
        closed: 0,
        obstacles: BumpVec::new_in(arena),
        members: BumpVec::new_in(arena),
    };
    let mut effects = BumpVec::new_in(arena);
    let mut changed = false;
    for &block in reverse_post_order(function, arena) {
        collect_effects(function, block, &mut effects);
        if vectorizer.merge_all(function, Opcode::Load, &effects) {
            changed = true;
            collect_effects(function, block, &mut effects);
        }
        effects.reverse();
        changed |= vectorizer.merge_all(function, Opcode::Store, &effects);
    }
    changed
}

fn collect_effects(function: &Function, block: Block, effects: &mut BumpVec<'_, Value>) {
    effects.clear();
    for inst in function.body(block) {
        if touches_memory(function, inst) {
            effects.push(inst);
        }
    }
}

/// The integer in which an access of `ty` can be cut without mixing two of its elements, and so their poison.
/// Pointers stay pointers.
fn lane_type(ty: Type) -> Option<Type> {
    let bits = Some(ty.element_bits()).filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
    Some(if ty.is_pointer() { ty.element() } else { Type::int(bits.min(8 * DWORD)) })
}

impl Vectorizer<'_> {
    fn merge_all(&mut self, function: &mut Function, opcode: Opcode, effects: &[Value]) -> bool {
        if effects.iter().filter(|&&inst| function.opcode(inst) == opcode).nth(1).is_none() {
            return false;
        }
        self.form_groups(function, opcode, effects);
        self.members.sort_unstable_by_key(|member| (member.group, member.lane, member.offset, member.turn));
        let mut changed = false;
        for mut rest in self.members.chunk_by(|first, second| (first.group, first.lane) == (second.group, second.lane))
        {
            while rest.len() > 1 {
                let piece = Piece::at_start_of(function, rest);
                rest = &rest[piece.as_ref().map_or(1, |piece| piece.members.len())..];
                changed |= piece.map(|piece| piece.merge(function)).is_some();
            }
        }
        changed
    }

    fn form_groups(&mut self, function: &Function, opcode: Opcode, effects: &[Value]) {
        self.members.clear();
        self.close_groups();
        for (&inst, turn) in effects.iter().zip(0..) {
            let own = function.opcode(inst);
            if !matches!(own, Opcode::Load | Opcode::Store) || function.access(inst).ordering != Ordering::NotAtomic {
                if opcode == Opcode::Store || function.has_side_effects(inst) {
                    self.close_groups();
                }
                continue;
            }
            let location = self.alias.location(function, inst);
            let ty = function.ty(if own == Opcode::Load { inst } else { function.operand(inst, 1) });
            if let Some(lane) = lane_type(ty).filter(|_| own == opcode && is_plain_access(function, inst)) {
                let group = self.join(&location);
                self.members.push(Member { group, lane, offset: location.address.offset, turn, inst, ty });
            }
            // A volatile access orders only other volatile ones, so it is an obstacle just where it may overlap.
            if function.writes_memory(inst) || opcode == Opcode::Store && !location.is_immutable {
                self.obstacles.push(location);
            }
        }
    }

    fn close_groups(&mut self) {
        self.closed = self.group_count;
        self.obstacles.clear();
    }

    fn join(&mut self, location: &Location) -> u32 {
        let slot = location.address.family.0 as usize;
        self.groups.resize(self.groups.len().max(slot + 1), Group::default());
        let group = &mut self.groups[slot];
        let can_pass = |obstacles: &[Location]| {
            obstacles.len() <= MAX_OBSTACLES && !obstacles.iter().any(|obstacle| obstacle.may_overlap(location))
        };
        if group.number <= self.closed || !(location.is_immutable || can_pass(&self.obstacles[group.first_obstacle..]))
        {
            self.group_count += 1;
            *group = Group { number: self.group_count, first_obstacle: self.obstacles.len() };
        }
        group.number
    }
}

/// Accesses that become one.
struct Piece<'m> {
    members: &'m [Member],
    bytes: u32,
    access: Access,
}

impl<'m> Piece<'m> {
    /// The longest piece that starts with the first of these members, which are sorted by offset.
    fn at_start_of(function: &Function, members: &'m [Member]) -> Option<Self> {
        let first = members[0];
        let space = function.ty(function.operand(first.inst, 0)).address_space();
        let (max_bytes, needs_alignment) = match space {
            AddressSpace::CONSTANT | AddressSpace::CONSTANT_32 => (MAX_CONSTANT_BYTES, false),
            AddressSpace::GLOBAL => (MAX_BYTES, false),
            AddressSpace::FLAT | AddressSpace::LOCAL | AddressSpace::PRIVATE => (MAX_BYTES, true),
            _ => return None,
        };
        let (mut access, mut bytes, mut best) = (function.access(first.inst), first.ty.bytes(), None);
        for (count, member) in (2..).zip(&members[1..]) {
            let (distance, own) = (member.offset.wrapping_sub(first.offset) as u64, function.access(member.inst));
            let is_adjacent = distance <= bytes.into() && distance.is_multiple_of(first.lane.bytes().into());
            if !is_adjacent || (own.flags ^ access.flags).contains(AccessFlags::NONTEMPORAL) {
                break;
            }
            bytes = bytes.max(distance as u32 + member.ty.bytes());
            if bytes > max_bytes {
                break;
            }
            access.flags &= own.flags;
            access.align = access.align.max(own.at_offset(distance).align);
            let has_instruction = bytes.is_power_of_two() || bytes == 3 * DWORD;
            if has_instruction && (!needs_alignment || access.align >= bytes.min(DWORD)) {
                best = Some(Self { members: &members[..count], bytes, access });
            }
        }
        best
    }

    fn merge(&self, function: &mut Function) {
        let first = self.members[0];
        let is_uniform = self.members.iter().all(|member| {
            member.ty.element() == first.ty.element()
                && self.distance(member).is_multiple_of(first.ty.element().bytes())
        });
        let element = if is_uniform { first.ty.element() } else { first.lane };
        let ty = element.vector(self.bytes / element.bytes());
        let host = self.members.iter().fold(first, |host, &member| if member.turn < host.turn { member } else { host });
        let (pointer, opcode) = (function.operand(host.inst, 0), function.opcode(host.inst));
        let mut builder = function.before(host.inst);
        let address = neighbour(&mut builder, pointer, -i64::from(self.distance(&host)));
        if opcode == Opcode::Load {
            self.merge_loads(builder, address, ty)
        } else {
            self.merge_stores(builder, address, ty)
        }
    }

    fn distance(&self, member: &Member) -> u32 {
        member.offset.wrapping_sub(self.members[0].offset) as u32
    }

    /// Each part is taken out where its load stood, so that nothing waits for the whole any sooner.
    fn merge_loads(&self, mut builder: Builder<'_>, address: Value, ty: Type) {
        let whole = builder.load(ty, address, self.access);
        let lane_bytes = ty.element().bytes();
        for member in self.members {
            let start = self.distance(member) / lane_bytes;
            let mut builder = builder.function.before(member.inst);
            let part = match member.ty.bytes() / lane_bytes {
                1 => builder.extract_element(whole, start),
                lanes => {
                    let unused = builder.function.make_poison(ty);
                    builder.shuffle(whole, unused, &(start..start + lanes).collect::<SmallVec<[u32; 16]>>())
                }
            };
            let part = reinterpret(&mut builder, part, member.ty);
            builder.function.replace(member.inst, part);
        }
    }

    /// The stores of a group never overlap, as each is an obstacle to the others.
    fn merge_stores(&self, mut builder: Builder<'_>, address: Value, ty: Type) {
        let mut lanes = SmallVec::<[Value; 16]>::new();
        for member in self.members {
            let value = builder.function.operand(member.inst, 1);
            match member.ty.bytes() / ty.element().bytes() {
                1 => lanes.push(reinterpret(&mut builder, value, ty.element())),
                count => {
                    let vector = reinterpret(&mut builder, value, ty.vector(count));
                    lanes.extend((0..count).map(|lane| builder.extract_element(vector, lane)));
                }
            }
        }
        let whole = builder.build_vector(&lanes);
        builder.store(address, whole, self.access);
        self.members.iter().for_each(|member| builder.function.remove(member.inst));
    }
}

fn reinterpret(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if builder.function.ty(value) == ty { value } else { builder.cast(Opcode::Bitcast, value, ty) }
}
