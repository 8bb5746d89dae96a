//! Per-lane memory instructions: DS, flat, global, scratch and buffer.
//!
//! They differ only in how a lane's address is formed, which `addressing` turns into a flat address. Loads, stores
//! and atomics are then the same for all, and so is what the checks are told about them.

mod addressing;
mod atomic;
mod formatted;
mod image;
mod resource;
mod transfer;

pub(crate) use resource::BufferResource;

use comber_target_amdgpu::isa::{Format, InstFlags, MachineInst, OpFlags, Operand};
use comber_target_amdgpu::target::WaveSize;
use smallvec::{SmallVec, smallvec};

use super::{Device, Flow, GroupState, Wave};
use crate::Fault;
use crate::bits::field;
use crate::check::{ByteRanges, Counter, Store, refuse_reading};
use crate::memory::{AddressSpace, IMAGE_BASE};
use crate::program::{Instruction, Unit};
use crate::rules::{Counters, Rules};
use addressing::{Targets, Touched};
use transfer::Transfer;

/// One address per lane, and the registers that go with it. Two-address DS instructions have two.
#[derive(Clone, Copy)]
struct Part {
    offset: i32,
    result: Operand,
    data: Operand,
    /// The second operand of an atomic.
    extra: Operand,
}

pub(crate) struct Access {
    transfer: Transfer,
    /// Per lane and part.
    bytes: usize,
    parts: SmallVec<[Part; 2]>,
    /// A format gives the size, and not `bytes`.
    converts: bool,
}

impl Access {
    pub fn prepare(inst: &MachineInst, wave: WaveSize, rules: &Rules) -> Result<Self, Fault> {
        let info = inst.op.info();
        let (transfer, bytes) = Transfer::of(inst.op, wave, rules.loads_clear_other_half)?;
        let dwords = bytes.div_ceil(4) as u16;
        let mut part = Part { offset: inst.imm, result: inst.dst[0], data: inst.src[1], extra: Operand::NONE };
        if info.flags.contains(OpFlags::TWO_OFFSETS) {
            let stride = bytes as i32 * if inst.op.name().contains("st64") { 64 } else { 1 };
            let [first, second] = [0, 8].map(|start| field(inst.imm as u32, start, 8) as i32 * stride);
            let result = if part.result == Operand::NONE { Operand::NONE } else { part.result.offset(dwords) };
            let parts =
                smallvec![Part { offset: first, ..part }, Part { offset: second, result, data: inst.src[2], ..part }];
            return Ok(Self { transfer, bytes, parts, converts: false });
        }
        if info.format == Format::Ds {
            part.extra = inst.src[2];
            if inst.op.name().starts_with("ds_cmpst_") {
                std::mem::swap(&mut part.data, &mut part.extra);
            }
        } else if inst.src_dwords(1, wave) > dwords.into() {
            part.extra = part.data.offset(dwords);
        }
        Ok(Self { transfer, bytes, parts: smallvec![part], converts: inst.op.name().contains("_format_") })
    }

    pub fn execute(
        &self,
        wave: &mut Wave,
        instruction: &Instruction,
        group: &mut GroupState,
        device: &mut Device,
    ) -> Result<Flow, Fault> {
        let touched = match instruction.inst.op.info().format {
            Format::Mimg => self.move_texels(&instruction.inst, &mut wave.registers, device)?,
            _ if self.converts => formatted::move_elements(wave, &instruction.inst, group, device)?,
            _ => self.move_bytes(wave, &instruction.inst, group, device)?,
        };
        let returns = self.parts[0].result != Operand::NONE;
        let address = touched.global.start().or(touched.lds.start());
        let is_polling = returns && address.is_some_and(|address| wave.polling.note(address));
        if returns {
            self.check_reads(wave, &instruction.inst, &touched, group, device)?;
        }
        self.count(wave, instruction, touched, group, device);
        Ok(if is_polling { Flow::Yield } else { Flow::Continue })
    }

    fn move_bytes(
        &self,
        wave: &mut Wave,
        inst: &MachineInst,
        group: &mut GroupState,
        device: &mut Device,
    ) -> Result<Touched, Fault> {
        // A result may overwrite the address register, so all addresses come first.
        let mut targets = [Targets::EMPTY; 2];
        let mut touched = Touched::default();
        for (part, targets) in self.parts.iter().zip(&mut targets) {
            targets.locate(inst, part.offset, self.bytes, &wave.registers, device)?;
            touched.add(targets);
        }
        let mut space = AddressSpace { global: &mut device.memory, lds: &mut group.lds, scratch: &mut wave.scratch };
        for (part, targets) in self.parts.iter().zip(&targets) {
            self.transfer.run(part, targets, &mut wave.registers, &mut space)?;
        }
        Ok(touched)
    }

    /// A coherent read is how waves synchronise, so only the others need their data published.
    fn check_reads(
        &self,
        wave: &mut Wave,
        inst: &MachineInst,
        touched: &Touched,
        group: &GroupState,
        device: &Device,
    ) -> Result<(), Fault> {
        let is_coherent =
            inst.flags.intersects(InstFlags::GLC | InstFlags::SC1 | InstFlags::SCOPE_SYS) || self.transfer.writes();
        if !is_coherent {
            if !group.unpublished.is_empty() {
                refuse_reading(&group.unpublished, wave.serial, &touched.lds, "the barrier")?;
                refuse_reading(&group.unpublished, wave.serial, &touched.global, "the barrier")?;
            }
            wave.stores.check_acquired(wave.serial, &touched.global)?;
        }
        if let Some(flag) = touched.lds.flag().or(touched.global.flag().filter(|_| is_coherent)) {
            device.signals.observe(flag, group.serial, &mut wave.stores);
        }
        Ok(())
    }

    /// Enters the access in the wait counters, and a store in the wave's log.
    fn count(
        &self,
        wave: &mut Wave,
        instruction: &Instruction,
        touched: Touched,
        group: &GroupState,
        device: &mut Device,
    ) {
        let (footprint, returns) = (&instruction.footprint, self.parts[0].result != Operand::NONE);
        if self.transfer.writes()
            && let Some(flag) = touched.global.flag().or(touched.lds.flag())
        {
            device.signals.raise(flag, group.serial, &wave.stores);
        }
        // A flat instruction counts twice, but its results are only waited for where they really come from.
        let from_lds = footprint.unit == Unit::Lds || touched.lds.start().is_some();
        let from_memory = !from_lds || touched.has_scratch || touched.global.start().is_some();
        let offset = wave.registers.pc - instruction.bytes - IMAGE_BASE;
        let mut enter = |counter: Counter, gives_results: bool, bytes: ByteRanges| {
            let ticket = wave.waits.issue(counter, wave.clock.now());
            if returns && gives_results {
                wave.waits.expect_results(counter, footprint);
            }
            if self.transfer.writes() && counter != Counter::Loads && bytes.start().is_some() {
                wave.stores.record(counter, ticket, Store::new(wave.serial, offset, bytes));
                wave.stores.settle(&wave.waits);
            }
        };
        // On GCN it may overtake others on the counter that it has no business with, and so holds no place there.
        let holds_both = device.rules.counters != Counters::Two;
        if footprint.unit != Unit::VectorMemory && (holds_both || from_lds) {
            enter(Counter::Lds, from_lds, touched.lds);
        }
        if footprint.unit != Unit::Lds && (holds_both || from_memory) {
            let samples = instruction.inst.op.info().format == Format::Mimg && instruction.inst.src[3] != Operand::NONE;
            let load_counter = if samples { Counter::Samples } else { Counter::Loads };
            enter(if returns { load_counter } else { Counter::Stores }, from_memory, touched.global);
        }
    }
}

/// Tells a wave that waits for another from one that works: it keeps reading the same few addresses.
#[derive(Default)]
pub(crate) struct PollDetector {
    recent: [u64; 4],
    repeats: u32,
}

impl PollDetector {
    const PATIENCE: u32 = 64;

    fn note(&mut self, address: u64) -> bool {
        if self.recent.contains(&address) {
            self.repeats = (self.repeats + 1) % Self::PATIENCE;
            return self.repeats == 0;
        }
        self.recent = [address, self.recent[0], self.recent[1], self.recent[2]];
        self.repeats = 0;
        false
    }
}
