//! Which launch state a function reads, and the registers in which it arrives.

use bumpalo::Bump;
use comber_core::{AddressSpace, Function, Intrinsic, Opcode, scan};

use super::{InputRegisters, Inputs, kernarg};
use crate::target::{Features, Target, WaveSize};

const WORKGROUP_IDS: [Inputs; 3] = [Inputs::WORKGROUP_ID_X, Inputs::WORKGROUP_ID_Y, Inputs::WORKGROUP_ID_Z];
/// See [`Features::SIXTEEN_INPUTS_BUG`].
const MIN_INPUTS_WITH_BUG: u16 = 16;
/// The calling convention keeps `s0` to `s15` for inputs, whether or not they are passed.
const CALLING_CONVENTION_INPUTS: u16 = 16;

/// What a body reads by itself.
pub fn used_by(function: &Function, is_kernel: bool, arena: &Bump) -> Inputs {
    let mut used = Inputs::empty();
    for row in scan::find(function, &[Opcode::Intrinsic, Opcode::AddrSpaceCast, Opcode::Alloca], arena).values() {
        match function.opcode(row) {
            Opcode::Intrinsic => used |= read_by(Intrinsic::from_imm(function.imm(row)).0, is_kernel),
            Opcode::AddrSpaceCast if function.ty(function.operand(row, 0)).address_space() == AddressSpace::PRIVATE => {
                used |= Inputs::FLAT_SCRATCH_INIT;
            }
            Opcode::Alloca if function.ty(row).address_space() == AddressSpace::FLAT => {
                used |= Inputs::FLAT_SCRATCH_INIT
            }
            _ => {}
        }
    }
    used
}

fn read_by(intrinsic: Intrinsic, is_kernel: bool) -> Inputs {
    match intrinsic {
        Intrinsic::WorkitemIdX => Inputs::WORK_ITEM_ID_X,
        Intrinsic::WorkitemIdY => Inputs::WORK_ITEM_ID_Y,
        Intrinsic::WorkitemIdZ => Inputs::WORK_ITEM_ID_Z,
        Intrinsic::WorkgroupIdX => Inputs::WORKGROUP_ID_X,
        Intrinsic::WorkgroupIdY => Inputs::WORKGROUP_ID_Y,
        Intrinsic::WorkgroupIdZ => Inputs::WORKGROUP_ID_Z,
        Intrinsic::DispatchPtr => Inputs::DISPATCH_PTR,
        Intrinsic::DispatchId => Inputs::DISPATCH_ID,
        Intrinsic::QueuePtr => Inputs::QUEUE_PTR,
        Intrinsic::ImplicitArgPtr => Inputs::IMPLICIT_ARG_PTR,
        // Variable arguments are on the stack, behind a flat pointer.
        Intrinsic::VaStart => Inputs::FLAT_SCRATCH_INIT,
        Intrinsic::KernargSegmentPtr if is_kernel => Inputs::KERNARG_PTR,
        _ => Inputs::empty(),
    }
}

/// Adds what every function has, and takes away what the chip has no need of.
pub fn for_chip(wanted: Inputs, target: Target) -> Inputs {
    if target.has(Features::ARCHITECTED_SCRATCH) {
        wanted - Inputs::PRIVATE_SEGMENT_BUFFER - Inputs::FLAT_SCRATCH_INIT
    } else {
        wanted | Inputs::PRIVATE_SEGMENT_BUFFER
    }
}

/// What a kernel's descriptor enables. An id that can only be zero is left out.
pub fn for_kernel(wanted: Inputs, has_arguments: bool, max_work_item_id: [u32; 3]) -> Inputs {
    let mut inputs = wanted | Inputs::WORKGROUP_ID_X | Inputs::WORK_ITEM_ID_X;
    for (id, max) in [(Inputs::WORK_ITEM_ID_Y, max_work_item_id[1]), (Inputs::WORK_ITEM_ID_Z, max_work_item_id[2])] {
        if max == 0 {
            inputs -= id;
        }
    }
    if inputs.contains(Inputs::WORK_ITEM_ID_Z) {
        inputs |= Inputs::WORK_ITEM_ID_Y;
    }
    if has_arguments || inputs.contains(Inputs::IMPLICIT_ARG_PTR) {
        inputs |= Inputs::KERNARG_PTR;
    }
    if !inputs.contains(Inputs::IMPLICIT_ARG_PTR) {
        inputs -= kernarg::ON_REQUEST;
    }
    inputs
}

/// The hardware packs what is enabled from `s0` up, in a fixed order.
pub fn kernel_registers(inputs: Inputs, target: Target) -> InputRegisters {
    let take = |next: &mut u16, input: Inputs, dwords: u16| {
        inputs.contains(input).then(|| std::mem::replace(next, *next + dwords))
    };
    let mut next = 0;
    let mut registers = InputRegisters {
        private_segment_buffer: take(&mut next, Inputs::PRIVATE_SEGMENT_BUFFER, 4),
        dispatch_ptr: take(&mut next, Inputs::DISPATCH_PTR, 2),
        queue_ptr: take(&mut next, Inputs::QUEUE_PTR, 2),
        kernarg_ptr: take(&mut next, Inputs::KERNARG_PTR, 2),
        dispatch_id: take(&mut next, Inputs::DISPATCH_ID, 2),
        flat_scratch_init: take(&mut next, Inputs::FLAT_SCRATCH_INIT, 2),
        ..InputRegisters::default()
    };
    if target.has(Features::SIXTEEN_INPUTS_BUG) && target.wave == WaveSize::Wave32 {
        next = next.max(MIN_INPUTS_WITH_BUG - WORKGROUP_IDS.iter().filter(|&&id| inputs.contains(id)).count() as u16);
    }
    if !target.has(Features::ARCHITECTED_WORK_GROUP_IDS) {
        registers.workgroup_id = WORKGROUP_IDS.map(|id| take(&mut next, id, 1));
    }
    registers.scratch_wave_offset = (!target.has(Features::ARCHITECTED_SCRATCH)).then_some(next);
    registers.count = next;
    registers
}

/// How many of a kernel's scalar inputs the command processor fills: all but the work-group ids.
pub fn user_sgpr_count(registers: &InputRegisters) -> u32 {
    u32::from(registers.count) - registers.workgroup_id.iter().flatten().count() as u32
}

/// The calling convention gives each input one place. The work-item ids are packed in `v31`.
pub fn callable_registers(mut inputs: Inputs, target: Target) -> InputRegisters {
    if target.has(Features::ARCHITECTED_WORK_GROUP_IDS) {
        inputs -= Inputs::from_iter(WORKGROUP_IDS);
    }
    let at = |input: Inputs, register: u16| inputs.contains(input).then_some(register);
    InputRegisters {
        private_segment_buffer: at(Inputs::PRIVATE_SEGMENT_BUFFER, 0),
        dispatch_ptr: at(Inputs::DISPATCH_PTR, 4),
        queue_ptr: at(Inputs::QUEUE_PTR, 6),
        implicit_arg_ptr: at(Inputs::IMPLICIT_ARG_PTR, 8),
        dispatch_id: at(Inputs::DISPATCH_ID, 10),
        workgroup_id: [at(Inputs::WORKGROUP_ID_X, 12), at(Inputs::WORKGROUP_ID_Y, 13), at(Inputs::WORKGROUP_ID_Z, 14)],
        count: CALLING_CONVENTION_INPUTS,
        ..InputRegisters::default()
    }
}
