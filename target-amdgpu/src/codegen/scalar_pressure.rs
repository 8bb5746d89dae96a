//! Moves long-lived uniform values to vector registers, where too many are live for the scalar allocator.
//!
//! Scalar registers spill only to lanes of vector registers, which run out long before private memory does. A
//! `Freeze` is a copy to a vector register, so after one a value spills as any vector value does.

use bumpalo::Bump;
use comber_core::{Function, Opcode, Place, Type, Value};

use super::layout::Layout;
use super::uniformity::{Class, Uniformity};
use crate::abi::FunctionContext;

/// Spilled scalars may have one vector register in this many.
const SPILL_SHARE: u32 = 4;
/// A value with no use further away than this many instructions is left alone.
const NEAR: u32 = 32;

/// Says whether it changed the function, which outdates `uniformity`.
pub fn relieve(
    function: &mut Function,
    layout: &Layout<'_>,
    uniformity: &Uniformity<'_>,
    context: &FunctionContext<'_>,
    arena: &Bump,
) -> bool {
    let most_dwords = context.max_vgprs / SPILL_SHARE * context.target.wave.lanes();
    // Few values are wider than four dwords.
    if 4 * function.value_count() < most_dwords as usize {
        return false;
    }
    let is_candidate = |&value: &Value| {
        uniformity.class(value) == Class::Scalar
            && function.block_of(value).get().is_some()
            && !matches!(function.ty(value), Type::I1 | Type::VOID)
            && !function.ty(value).is_aggregate()
    };
    let mut movable: Vec<Value> = function.values().filter(is_candidate).collect();
    // Most functions could keep them all at once.
    if movable.iter().map(|&value| u64::from(function.ty(value).dwords())).sum::<u64>() <= most_dwords.into() {
        return false;
    }
    let lives = Lives::new(function, layout, arena);
    movable.retain(|&value| lives.is_long(value));
    if lives.peak_dwords(function, &movable) <= most_dwords {
        return false;
    }
    let (users, mut copies) = (function.values(), vec![Value::NONE; function.value_count()]);
    for value in movable {
        copies[value.index()] = function.at(Place::After(value)).unary(Opcode::Freeze, value);
    }
    for user in users {
        for index in 0..if function.block_of(user).get().is_some() { function.operand_count(user) } else { 0 } {
            if let Some(copy) = copies[function.operand(user, index).index()].get() {
                function.set_operand(user, index, copy);
            }
        }
    }
    true
}

/// When each value is defined and last used, counted in instructions along the layout.
struct Lives<'a> {
    starts: &'a [u32],
    ends: &'a [u32],
    length: u32,
}

impl<'a> Lives<'a> {
    fn new(function: &Function, layout: &Layout<'_>, arena: &'a Bump) -> Self {
        let [starts, ends] = [0; 2].map(|_| arena.alloc_slice_fill_copy(function.value_count(), 0));
        let block_ends = arena.alloc_slice_fill_copy(function.block_count(), 0);
        let mut time = 0;
        for &block in layout.order {
            for inst in function.instructions(block) {
                time += 1;
                starts[inst.index()] = time;
                function.operands(inst).for_each(|operand| ends[operand.index()] = time);
            }
            block_ends[block.index()] = time;
        }
        let phis = layout.order.iter().flat_map(|&block| function.phis(block));
        for (input, from) in phis.flat_map(|phi| function.pairs(phi)) {
            ends[input.index()] = block_ends[from.index()].max(ends[input.index()]);
        }
        Self { starts, ends, length: time }
    }

    fn is_long(&self, value: Value) -> bool {
        self.ends[value.index()] > self.starts[value.index()] + NEAR
    }

    fn peak_dwords(&self, function: &Function, values: &[Value]) -> u32 {
        let mut changes = vec![0; self.length as usize + 1];
        for &value in values {
            let dwords = function.ty(value).dwords() as i32;
            changes[self.starts[value.index()] as usize] += dwords;
            changes[self.ends[value.index()] as usize] -= dwords;
        }
        let totals = changes.iter().scan(0, |live, change| {
            *live += change;
            Some(*live as u32)
        });
        totals.max().unwrap_or(0)
    }
}
