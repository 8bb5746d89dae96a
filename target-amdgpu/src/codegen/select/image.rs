//! Image operations, which reach texels through a descriptor, and filter them through a sampler.
//!
//! The arguments are, in order: the data of a store or an atomic; `dmask`, but for an atomic; the address; the
//! resource; the sampler and `unorm`, if it is sampled; then two controls.

use std::ops::Range;

use comber_core::{Function, Intrinsic, Result, Value};

use super::Selector;
use super::emit::Regs;
use super::value::Part;
use crate::codegen::mir::{Constraints, Effect, Memory};
use crate::isa::{self, InstFlags, MachineInst, Op, OpFlags, Operand};
use crate::legalize::IMAGE_HALVES;
use crate::target::Generation;

const RESOURCE_DWORDS: usize = 8;
const CHANNELS: u32 = 4;
/// The bits of the first control.
const REPORTS_FAULTS: u32 = 1;
const REPORTS_CLAMPS: u32 = 2;

/// The positions of the resource and of any sampler.
pub fn descriptors(function: &Function, inst: Value, intrinsic: Intrinsic) -> Range<usize> {
    let count = function.operand_count(inst);
    if intrinsic.takes_sampler() { count - 5..count - 3 } else { count - 3..count - 2 }
}

impl Selector<'_, '_> {
    pub(super) fn image(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        let function = self.function;
        let op = self.require(inst, instruction(intrinsic).ok_or_else(|| self.unsupported_intrinsic(inst))?)?;
        let [is_store, is_atomic] = [OpFlags::STORE, OpFlags::ATOMIC].map(|flag| op.info().flags.contains(flag));
        let data_count = usize::from(is_store || is_atomic) + usize::from(op == Op::image_atomic_cmpswap);
        let (count, descriptors) = (function.operand_count(inst), descriptors(function, inst, intrinsic));
        let mut data: Regs =
            function.operands(inst).take(data_count).flat_map(|it| self.in_vectors(self.parts(it))).collect();
        let dmask = if is_atomic { (1 << data.len()) - 1 } else { self.immediate(inst, data_count)? & 0xf };
        let channels = if op.info().flags.contains(OpFlags::IMAGE_GATHER) { CHANNELS } else { dmask.count_ones() };
        let resource = self.scalar_operand(inst, descriptors.start);
        if dmask == 0 || resource.len() != RESOURCE_DWORDS {
            let lack = if dmask == 0 { "no channel" } else { "a short resource" };
            return Err(self.unsupported(inst, format_args!("an image operation with {lack}")));
        }
        let (variant, status) = (Intrinsic::from_imm(function.imm(inst)).1, self.immediate(inst, count - 2)?);
        let has_halves = variant & IMAGE_HALVES != 0;
        let mut dwords = (if has_halves { channels.div_ceil(2) } else { channels }) as usize;
        if data_count > 0 {
            data.truncate(dwords);
            let missing = dwords - data.len();
            data.extend((0..missing).map(|_| self.in_vector(Part::Undefined)));
        } else if status != 0 {
            (data, dwords) = (self.cleared_results(inst)?, dwords + 1);
        }

        let coordinates = function.operands(inst).take(descriptors.start).skip(data_count + usize::from(!is_atomic));
        let address: Regs = coordinates.map(|it| self.in_vector(self.parts(it)[0])).collect();
        let sampler =
            if descriptors.len() > 1 { self.scalar_operand(inst, descriptors.start + 1) } else { Regs::new() };
        let returns = !is_store && (!is_atomic || self.use_counts[inst.index()] > 0);
        let plain = match (is_atomic, is_store) {
            (true, _) => Effect::Barrier,
            (_, true) => Effect::Store(Memory::GLOBAL),
            _ => Effect::Load(Memory::GLOBAL),
        };
        let (mut flags, effect) = self.cache_policy(inst, plain, is_atomic.then_some(returns))?;
        // Without a sampler the coordinates are texels, which RDNA 4 need not be told.
        let is_unnormalised = match sampler.is_empty() {
            true => self.target.generation() < Generation::Gfx12,
            false => self.immediate(inst, count - 3)? != 0,
        };
        flags.set(InstFlags::UNORM, is_unnormalised);
        flags.set(InstFlags::D16, has_halves);
        flags.set(InstFlags::TFE, status & REPORTS_FAULTS != 0);
        flags.set(InstFlags::LWE, status & REPORTS_CLAMPS != 0);
        let dim = u32::from(variant & !IMAGE_HALVES);
        let imm = dmask | dim << 4 | (address.len() as u32) << 8;
        let machine = MachineInst { flags, ..MachineInst::new(op, &[], &[]).with_imm(imm as i32) };
        if status != 0 && (data_count > 0 || status & !(REPORTS_FAULTS | REPORTS_CLAMPS) != 0) {
            return Err(self.unsupported(inst, format_args!("the status control {status} here")));
        }
        self.require_encoding(inst, machine, [returns, data_count > 0, !sampler.is_empty()])?;
        let results = self.new_vectors(if returns { dwords } else { 0 });
        if data_count > 0 {
            self.settle_scalar_loads();
        }
        let access = self.emit(machine, &[&results, &[], &address, &data, &resource, &sampler]);
        access.effect = effect;
        access.constraints.set(Constraints::TIED, returns && !data.is_empty());
        if !is_atomic {
            self.complete_if_volatile(inst, returns)?;
        }
        let channel = |index: usize| results.get(index).map_or(Part::Undefined, |&reg| Part::Reg(reg));
        self.values[inst.index()] = self.mir.arena.alloc_slice_fill_with(function.ty(inst).dwords() as usize, channel);
        Ok(())
    }

    /// Refuses what the chip cannot encode, such as a filtered read of a multisampled image.
    fn require_encoding(
        &self,
        inst: Value,
        mut probe: MachineInst,
        [returns, has_data, has_sampler]: [bool; 3],
    ) -> Result<()> {
        let [vector, scalar] = [Operand::vgpr(0), Operand::sgpr(0)];
        let present = |is_present: bool, operand: Operand| if is_present { operand } else { Operand::NONE };
        probe.dst[0] = present(returns, vector);
        probe.src = [vector, present(has_data, vector), scalar, present(has_sampler, scalar)];
        isa::check(&[probe], &self.target)
            .map_err(|why| self.unsupported(inst, format_args!("this image operation ({why})")))
    }
}

const fn instruction(intrinsic: Intrinsic) -> Option<Op> {
    use Op::*;
    Some(match intrinsic {
        Intrinsic::ImageLoad => image_load,
        Intrinsic::ImageLoadMip => image_load_mip,
        Intrinsic::ImageMsaaLoadX => image_msaa_load,
        Intrinsic::ImageStore => image_store,
        Intrinsic::ImageStoreMip => image_store_mip,
        Intrinsic::ImageGetResInfo => image_get_resinfo,
        Intrinsic::ImageGetlod => image_get_lod,
        Intrinsic::ImageSample => image_sample,
        Intrinsic::ImageSampleLz => image_sample_lz,
        Intrinsic::ImageSampleCl => image_sample_cl,
        Intrinsic::ImageSampleL => image_sample_l,
        Intrinsic::ImageSampleD => image_sample_d,
        Intrinsic::ImageSampleDCl => image_sample_d_cl,
        Intrinsic::ImageSampleB => image_sample_b,
        Intrinsic::ImageSampleBCl => image_sample_b_cl,
        Intrinsic::ImageSampleC => image_sample_c,
        Intrinsic::ImageSampleCLz => image_sample_c_lz,
        Intrinsic::ImageSampleCCl => image_sample_c_cl,
        Intrinsic::ImageSampleCL => image_sample_c_l,
        Intrinsic::ImageSampleCD => image_sample_c_d,
        Intrinsic::ImageSampleCDCl => image_sample_c_d_cl,
        Intrinsic::ImageSampleCB => image_sample_c_b,
        Intrinsic::ImageSampleCBCl => image_sample_c_b_cl,
        Intrinsic::ImageSampleO => image_sample_o,
        Intrinsic::ImageSampleLzO => image_sample_lz_o,
        Intrinsic::ImageSampleClO => image_sample_cl_o,
        Intrinsic::ImageSampleLO => image_sample_l_o,
        Intrinsic::ImageSampleDO => image_sample_d_o,
        Intrinsic::ImageSampleDClO => image_sample_d_cl_o,
        Intrinsic::ImageSampleBO => image_sample_b_o,
        Intrinsic::ImageSampleBClO => image_sample_b_cl_o,
        Intrinsic::ImageSampleCO => image_sample_c_o,
        Intrinsic::ImageSampleCLzO => image_sample_c_lz_o,
        Intrinsic::ImageSampleCClO => image_sample_c_cl_o,
        Intrinsic::ImageSampleCLO => image_sample_c_l_o,
        Intrinsic::ImageSampleCDO => image_sample_c_d_o,
        Intrinsic::ImageSampleCDClO => image_sample_c_d_cl_o,
        Intrinsic::ImageSampleCBO => image_sample_c_b_o,
        Intrinsic::ImageSampleCBClO => image_sample_c_b_cl_o,
        Intrinsic::ImageSampleCd => image_sample_cd,
        Intrinsic::ImageSampleCdCl => image_sample_cd_cl,
        Intrinsic::ImageSampleCCd => image_sample_c_cd,
        Intrinsic::ImageSampleCCdCl => image_sample_c_cd_cl,
        Intrinsic::ImageSampleCdO => image_sample_cd_o,
        Intrinsic::ImageSampleCdClO => image_sample_cd_cl_o,
        Intrinsic::ImageSampleCCdO => image_sample_c_cd_o,
        Intrinsic::ImageSampleCCdClO => image_sample_c_cd_cl_o,
        Intrinsic::ImageGather4 => image_gather4,
        Intrinsic::ImageGather4Lz => image_gather4_lz,
        Intrinsic::ImageGather4Cl => image_gather4_cl,
        Intrinsic::ImageGather4L => image_gather4_l,
        Intrinsic::ImageGather4B => image_gather4_b,
        Intrinsic::ImageGather4BCl => image_gather4_b_cl,
        Intrinsic::ImageGather4C => image_gather4_c,
        Intrinsic::ImageGather4CLz => image_gather4_c_lz,
        Intrinsic::ImageGather4CCl => image_gather4_c_cl,
        Intrinsic::ImageGather4CL => image_gather4_c_l,
        Intrinsic::ImageGather4CB => image_gather4_c_b,
        Intrinsic::ImageGather4CBCl => image_gather4_c_b_cl,
        Intrinsic::ImageGather4O => image_gather4_o,
        Intrinsic::ImageGather4LzO => image_gather4_lz_o,
        Intrinsic::ImageGather4ClO => image_gather4_cl_o,
        Intrinsic::ImageGather4LO => image_gather4_l_o,
        Intrinsic::ImageGather4BO => image_gather4_b_o,
        Intrinsic::ImageGather4BClO => image_gather4_b_cl_o,
        Intrinsic::ImageGather4CO => image_gather4_c_o,
        Intrinsic::ImageGather4CLzO => image_gather4_c_lz_o,
        Intrinsic::ImageGather4CClO => image_gather4_c_cl_o,
        Intrinsic::ImageGather4CLO => image_gather4_c_l_o,
        Intrinsic::ImageGather4CBO => image_gather4_c_b_o,
        Intrinsic::ImageGather4CBClO => image_gather4_c_b_cl_o,
        Intrinsic::ImageAtomicSwap => image_atomic_swap,
        Intrinsic::ImageAtomicCmpswap => image_atomic_cmpswap,
        Intrinsic::ImageAtomicAdd => image_atomic_add,
        Intrinsic::ImageAtomicSub => image_atomic_sub,
        Intrinsic::ImageAtomicSmin => image_atomic_smin,
        Intrinsic::ImageAtomicUmin => image_atomic_umin,
        Intrinsic::ImageAtomicSmax => image_atomic_smax,
        Intrinsic::ImageAtomicUmax => image_atomic_umax,
        Intrinsic::ImageAtomicAnd => image_atomic_and,
        Intrinsic::ImageAtomicOr => image_atomic_or,
        Intrinsic::ImageAtomicXor => image_atomic_xor,
        Intrinsic::ImageAtomicInc => image_atomic_inc,
        Intrinsic::ImageAtomicDec => image_atomic_dec,
        Intrinsic::ImageAtomicFmin => image_atomic_fmin,
        Intrinsic::ImageAtomicFmax => image_atomic_fmax,
        _ => return None,
    })
}
