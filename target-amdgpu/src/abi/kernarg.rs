//! The kernarg segment: a kernel's own arguments, then the hidden ones that the runtime fills in.

use std::ops::Range;

use comber_core::{AddressSpace, Error, Function, Globals, Intrinsic, Opcode, Param, ParamFlags, Result, Type, Value};

use super::{Inputs, KernargLayout};

const HIDDEN_BYTES: u32 = 256;
const HIDDEN_BYTES_V4: u32 = 56;
const HIDDEN_ALIGN: u32 = 8;
const MIN_ALIGN: u32 = 4;
/// Scalar loads reach this far with an immediate offset, and no runtime passes nearly as much.
const MAX_BYTES: u32 = 1 << 20;
/// How many address computations are followed back from a load of a hidden argument.
const MAX_ADDRESS_DEPTH: u32 = 4;

pub const ON_REQUEST: Inputs = Inputs::HOSTCALL_BUFFER
    .union(Inputs::MULTIGRID_SYNC)
    .union(Inputs::HEAP)
    .union(Inputs::DEFAULT_QUEUE)
    .union(Inputs::COMPLETION_ACTION);

/// When the metadata asks the runtime for a hidden argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Always,
    With(Inputs),
    WithPrintf,
    WithDynamicLds,
}

/// Name, offset, size and presence. Of those with one offset, the first that is present counts.
pub type HiddenArgument = (&'static str, u32, u32, Presence);

const HIDDEN_ARGUMENTS: &[HiddenArgument] = &[
    ("hidden_block_count_x", 0, 4, Presence::Always),
    ("hidden_block_count_y", 4, 4, Presence::Always),
    ("hidden_block_count_z", 8, 4, Presence::Always),
    ("hidden_group_size_x", 12, 2, Presence::Always),
    ("hidden_group_size_y", 14, 2, Presence::Always),
    ("hidden_group_size_z", 16, 2, Presence::Always),
    ("hidden_remainder_x", 18, 2, Presence::Always),
    ("hidden_remainder_y", 20, 2, Presence::Always),
    ("hidden_remainder_z", 22, 2, Presence::Always),
    ("hidden_global_offset_x", 40, 8, Presence::Always),
    ("hidden_global_offset_y", 48, 8, Presence::Always),
    ("hidden_global_offset_z", 56, 8, Presence::Always),
    ("hidden_grid_dims", 64, 2, Presence::Always),
    ("hidden_printf_buffer", 72, 8, Presence::WithPrintf),
    ("hidden_hostcall_buffer", 80, 8, Presence::With(Inputs::HOSTCALL_BUFFER)),
    ("hidden_multigrid_sync_arg", 88, 8, Presence::With(Inputs::MULTIGRID_SYNC)),
    ("hidden_heap_v1", 96, 8, Presence::With(Inputs::HEAP)),
    ("hidden_default_queue", 104, 8, Presence::With(Inputs::DEFAULT_QUEUE)),
    ("hidden_completion_action", 112, 8, Presence::With(Inputs::COMPLETION_ACTION)),
    ("hidden_dynamic_lds_size", 120, 4, Presence::WithDynamicLds),
    ("hidden_queue_ptr", 200, 8, Presence::With(Inputs::QUEUE_PTR)),
];

/// Version 4 has no gaps: a slot that is not wanted is listed as such.
const HIDDEN_ARGUMENTS_V4: &[HiddenArgument] = &[
    ("hidden_global_offset_x", 0, 8, Presence::Always),
    ("hidden_global_offset_y", 8, 8, Presence::Always),
    ("hidden_global_offset_z", 16, 8, Presence::Always),
    ("hidden_printf_buffer", 24, 8, Presence::WithPrintf),
    ("hidden_hostcall_buffer", 24, 8, Presence::With(Inputs::HOSTCALL_BUFFER)),
    ("hidden_none", 24, 8, Presence::Always),
    ("hidden_default_queue", 32, 8, Presence::With(Inputs::DEFAULT_QUEUE)),
    ("hidden_none", 32, 8, Presence::Always),
    ("hidden_completion_action", 40, 8, Presence::With(Inputs::COMPLETION_ACTION)),
    ("hidden_none", 40, 8, Presence::Always),
    ("hidden_multigrid_sync_arg", 48, 8, Presence::With(Inputs::MULTIGRID_SYNC)),
    ("hidden_none", 48, 8, Presence::Always),
];

/// The hidden arguments of a code object version, and the room that they take.
pub fn hidden_arguments(version: u32) -> (&'static [HiddenArgument], u32) {
    if version == 4 { (HIDDEN_ARGUMENTS_V4, HIDDEN_BYTES_V4) } else { (HIDDEN_ARGUMENTS, HIDDEN_BYTES) }
}

/// What the segment holds for a parameter.
pub fn stored_type(param: &Param) -> Type {
    if param.flags.contains(ParamFlags::BY_REF) { param.pointee } else { param.ty }
}

pub fn lay_out(globals: &Globals, kernel: &Function, hidden_bytes: u32) -> Result<KernargLayout> {
    let params = &globals.signature_of(kernel).params;
    let (mut end, mut align, mut offsets) = (0u64, MIN_ALIGN, Vec::with_capacity(params.len()));
    for param in params {
        let is_aligned_by_hand = param.flags.contains(ParamFlags::BY_REF) && param.align != 0;
        let param_align = if is_aligned_by_hand { param.align } else { globals.types.align(stored_type(param)) };
        let offset = end.next_multiple_of(param_align.into());
        offsets.push(offset as u32);
        end = offset.saturating_add(globals.types.size(stored_type(param)));
        align = align.max(param_align);
        check_size(globals, kernel, end)?;
    }
    let implicit_offset = end.next_multiple_of(HIDDEN_ALIGN.into());
    if hidden_bytes > 0 {
        (end, align) = (implicit_offset + u64::from(hidden_bytes), align.max(HIDDEN_ALIGN));
        check_size(globals, kernel, end)?;
    }
    let size = (end as u32).next_multiple_of(MIN_ALIGN);
    Ok(KernargLayout { offsets, implicit_offset: implicit_offset as u32, size, align })
}

fn check_size(globals: &Globals, kernel: &Function, bytes: u64) -> Result<()> {
    if bytes <= MAX_BYTES.into() {
        return Ok(());
    }
    let global = &globals[kernel.id];
    let message = format!("the arguments of '{}' take {bytes} bytes or more; the limit is {MAX_BYTES}", global.name);
    Err(Error::new(global.position, message))
}

/// The hidden arguments on request that a body may read: all of them once their address escapes.
pub fn requested_by(function: &Function, hidden: &[HiddenArgument]) -> Inputs {
    let mut requested = Inputs::empty();
    for row in function.values() {
        for operand in function.operands(row) {
            let Some(offsets) = hidden_offsets(function, operand, MAX_ADDRESS_DEPTH) else { continue };
            if function.opcode(row) == Opcode::Load {
                let size = if function.ty(row).is_aggregate() { HIDDEN_BYTES } else { function.ty(row).bytes() };
                requested |= overlapping(hidden, offsets.start..offsets.end - 1 + i64::from(size));
            } else if hidden_offsets(function, row, MAX_ADDRESS_DEPTH).is_none() {
                requested |= overlapping(hidden, 0..HIDDEN_BYTES.into());
            }
        }
    }
    requested
}

fn overlapping(hidden: &[HiddenArgument], bytes: Range<i64>) -> Inputs {
    let requests = hidden.iter().filter_map(|&(_, offset, size, presence)| match presence {
        Presence::With(input) if bytes.start < (offset + size).into() && i64::from(offset) < bytes.end => Some(input),
        _ => None,
    });
    requests.collect()
}

/// The offsets into the hidden arguments that `address` may have, if it is plainly an address in them.
// Inlined, any other type costs one compare.
#[inline(always)]
fn hidden_offsets(function: &Function, address: Value, depth: u32) -> Option<Range<i64>> {
    let is_constant_pointer = function.ty(address) == Type::pointer(AddressSpace::CONSTANT);
    if is_constant_pointer { trace_to_hidden_arguments(function, address, depth) } else { None }
}

fn trace_to_hidden_arguments(function: &Function, address: Value, depth: u32) -> Option<Range<i64>> {
    if function.intrinsic(address) == Some(Intrinsic::ImplicitArgPtr) {
        return Some(0..1);
    }
    let [base, index] = function.matches(address, Opcode::Gep)?;
    let offsets = hidden_offsets(function, base, depth.checked_sub(1)?)?;
    let [_, first, second] = function.matches(index, Opcode::Select).unwrap_or([index; 3]);
    let step = |index| {
        Some(i64::from(i16::try_from(function.signed_constant(index)?).ok()?) * i64::from(function.imm(address)))
    };
    let (first, second) = (step(first)?, step(second)?);
    Some(offsets.start + first.min(second)..offsets.end + first.max(second))
}
