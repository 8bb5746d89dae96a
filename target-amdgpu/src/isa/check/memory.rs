//! The operands, flags and offsets that memory instructions can have.

use super::{Class, Operands, Verdict, require};
use crate::isa::layout::Scattering;
use crate::isa::{Encoding, Format, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType, syntax};
use crate::target::Features;

const FIRST_MULTISAMPLED_DIM: u8 = 6;

impl Operands<'_> {
    pub(super) fn check_memory(&self) -> Verdict {
        let (inst, info) = (self.inst, self.inst.op.info());
        if self.layout.has_scopes() {
            require(syntax::temporal_hint_name(inst).is_some(), "no such temporal hint")?;
        }
        if info.format == Format::Smem {
            return self.check_scalar_load();
        }
        let data = self.data_class();
        self.dst(0, if inst.returns_data() { data } else { Class::ABSENT })?;
        self.src(1, data)?;
        let cannot_return = self.target.has(Features::FLOAT_ATOMICS_RETURN_NOTHING);
        require(
            !(cannot_return && info.flags.contains(OpFlags::FLOAT_ATOMIC) && inst.returns_data()),
            "the chip's float atomics return nothing",
        )?;
        match info.format {
            Format::Ds => {
                self.src(0, Class::VECTOR)?;
                self.src(2, data)?;
            }
            _ if info.src[0] == OperandType::None => return self.check_cache_control(),
            Format::Mimg => return self.check_image(),
            Format::Mubuf => self.check_buffer()?,
            _ => self.check_flat_address()?,
        }
        self.immediate_and_flags(self.layout.access(inst.op).flags.all)
    }

    /// The data and the result are in one register file.
    fn data_class(&self) -> Class {
        let has_agprs = self.inst.dst[0].is_agpr() || self.inst.src[1].is_agpr();
        // LLVM's assembler has no such form of these.
        let is_exception = matches!(self.inst.op, Op::global_atomic_add_f32 | Op::global_atomic_pk_add_f16);
        let has_agprs = has_agprs && !(is_exception && self.inst.returns_data());
        if has_agprs && self.layout.access(self.inst.op).accumulation.exists() {
            Class::ACCUMULATION
        } else {
            Class::VECTOR
        }
    }

    fn check_scalar_load(&self) -> Verdict {
        let (inst, smem) = (self.inst, &self.layout.smem);
        self.dst(0, Class::SCALAR)?;
        require(
            !matches!(inst.dst[0], Operand::M0 | Operand::EXEC | Operand::EXEC_HI),
            "a load cannot write M0 or EXEC",
        )?;
        self.src(0, Class::SCALAR)?;
        self.src(1, Class::SCALAR | Class::ABSENT)?;
        let mut flags = if inst.op.info().flags.contains(OpFlags::LOAD) { smem.flags.all } else { InstFlags::empty() };
        flags.set(InstFlags::ZERO_OFFSET, smem.has_register.exists() && inst.src[1] != Operand::NONE && inst.imm == 0);
        self.immediate_and_flags(flags)
    }

    /// An invalidation or a write-back takes a scope, where the generation has those.
    fn check_cache_control(&self) -> Verdict {
        const SYSTEM: InstFlags = InstFlags::SC0.union(InstFlags::SC1);
        let (inst, flags) = (self.inst, self.layout.flat.flags.all);
        // LLVM sets both bits on CDNA 2 as well, where they mean nothing and its assembler has no text for them.
        let is_idle = inst.op == Op::buffer_wbl2 && inst.flags == SYSTEM;
        self.immediate_and_flags(if flags.contains(SYSTEM) || is_idle { SYSTEM } else { flags & InstFlags::SCOPE_SYS })
    }

    fn check_flat_address(&self) -> Verdict {
        self.src(2, Class::SCALAR | Class::ABSENT)?;
        if self.inst.op.info().format != Format::Scratch {
            return self.src(0, Class::VECTOR);
        }
        self.src(0, Class::VECTOR | Class::ABSENT)?;
        let is_available = match (self.inst.src[0], self.inst.src[2]) {
            (Operand::NONE, Operand::NONE) => self.target.has(Features::SCRATCH_WITHOUT_ADDRESS),
            (Operand::NONE, _) | (_, Operand::NONE) => true,
            _ => self.layout.scratch_takes_both_addresses(),
        };
        require(is_available, "the chip lacks this form of scratch address")
    }

    fn check_resource(&self) -> Verdict {
        let inst = self.inst;
        let is_tied = inst.dst[0] == Operand::NONE || inst.src[1] == Operand::NONE || inst.dst[0] == inst.src[1];
        require(is_tied, "an atomic returns into its data")?;
        self.src(2, Class::SCALAR)
    }

    fn check_buffer(&self) -> Verdict {
        let inst = self.inst;
        self.check_resource()?;
        let is_load = inst.op.info().flags & (OpFlags::LOAD | OpFlags::TO_LDS | OpFlags::READS_DST) == OpFlags::LOAD;
        require(is_load || !inst.flags.contains(InstFlags::TFE), "only a load of whole registers has a status")?;
        let has_address = inst.flags.intersects(InstFlags::OFFEN | InstFlags::IDXEN);
        self.src(0, if has_address { Class::VECTOR } else { Class::ABSENT })?;
        let mut offset = Class::SCALAR | Class::ABSENT;
        offset.set(Class::CONSTANT, self.layout.has_constant_buffer_offsets || inst.src[3] == Operand::ZERO);
        self.src(3, offset)?;
        let is_typed = inst.op.info().flags.contains(OpFlags::TYPED);
        require(!is_typed || inst.literal >> self.layout.typed.kind.1 == 0, "no such data format")
    }

    fn check_image(&self) -> Verdict {
        let inst = self.inst;
        self.check_resource()?;
        self.src(3, Class::SCALAR)?;
        require(self.layout.access(inst.op).flags.all.contains(inst.flags), "the instruction has no such flag")?;
        require(inst.dst[0] != Operand::NONE || !inst.flags.intersects(InstFlags::STATUS), "a status needs a result")?;
        require(
            inst.op != Op::image_msaa_load || inst.image_dim() >= FIRST_MULTISAMPLED_DIM,
            "the image has no samples",
        )?;
        let is_filtered = inst.src[3] != Operand::NONE || inst.op.info().flags.contains(OpFlags::IMAGE_LOD);
        require(
            inst.image_dim() < FIRST_MULTISAMPLED_DIM || !is_filtered || inst.op == Op::image_get_resinfo,
            "a multisampled image has no levels and no sampler",
        )?;
        let dwords = inst.address_dwords();
        let needed = inst.with_image(inst.imm as u8, inst.image_dim()).address_dwords();
        require(dwords >= needed && inst.src[0].is_vgpr(), "the address is too short")?;
        if inst.encoding != Encoding::Nsa {
            return self.src(0, Class::VECTOR);
        }
        require((0..dwords).all(|index| inst.address_register(index).is_vgpr()), "the registers run past v255")?;
        let listed = inst.listed_addresses(self.layout);
        let fits = match self.layout.scattering {
            Scattering::Optional { ends_in_range: false, .. } => dwords <= MachineInst::SCATTERED_ADDRESSES,
            _ => dwords <= listed || inst.address_register(listed) == inst.address_register(listed - 1).offset(1),
        };
        require(dwords >= 2 && fits, "that many addresses cannot be scattered")
    }
}
