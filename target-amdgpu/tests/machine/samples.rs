//! Legal instructions for every row, in every encoding and with every kind of operand and modifier.

use comber_target_amdgpu::isa::{
    self, Attribute, Dpp16, Encoding, Export, Format, InstFlags, MachineInst, Mfma, Op, OpFlags, Operand, OperandType,
    Sdwa,
};
use comber_target_amdgpu::target::{Chip, Features, Generation, Target, WaveSize};

/// Between them, these have every row of every column, in each wave size where it makes a difference.
pub fn targets() -> impl Iterator<Item = Target> {
    let in_wave32 = ["gfx1010", "gfx1030", "gfx1150", "gfx1200"].map(|name| (name, WaveSize::Wave32));
    let in_wave64 = ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1011", "gfx1100", "gfx1200"];
    let all = in_wave32.into_iter().chain(in_wave64.map(|name| (name, WaveSize::Wave64)));
    all.map(|(name, wave)| Target { chip: Chip::by_name(name).unwrap(), wave, cu_mode: false })
}

const ENCODINGS: [Encoding; 7] = [
    Encoding::Native,
    Encoding::Vop3,
    Encoding::Sdwa,
    Encoding::Dpp16,
    Encoding::Dpp8,
    Encoding::Vop3Dpp16,
    Encoding::Vop3Dpp8,
];

/// Each sample is one instruction or one dual-issue pair. Panics if some row or encoding has none.
pub fn samples(target: &Target) -> Vec<Vec<MachineInst>> {
    let mut samples = Vec::new();
    let rows = Op::ALL.iter().filter(|op| op.exists_on(target.chip) && op.info().format != Format::Pseudo);
    for &op in rows.clone() {
        let has = |&encoding: &Encoding| {
            op.has_encoding(encoding, target) && (encoding != Encoding::Vop3 || op.info().format.is_short_vector())
        };
        for encoding in ENCODINGS.into_iter().filter(has) {
            let plain = plain(op, encoding, target);
            isa::check(&[plain], target).unwrap();
            let legal = variations(plain, target).into_iter().filter(|&inst| isa::check(&[inst], target).is_ok());
            samples.extend(legal.map(|inst| vec![inst]));
        }
    }
    for &x in rows.clone().filter(|op| op.has_encoding(Encoding::DualX, target)) {
        for &y in rows.clone().filter(|op| op.has_encoding(Encoding::DualY, target)) {
            let mut pair = vec![plain(x, Encoding::DualX, target), plain(y, Encoding::DualY, target)];
            let second = &mut pair[1];
            for register in second.dst.iter_mut().chain(&mut second.src).filter(|register| register.is_vgpr()) {
                register.0 += 1;
            }
            samples.push(pair);
        }
    }
    samples
}

/// The row with nothing special about it.
pub fn plain(op: Op, encoding: Encoding, target: &Target) -> MachineInst {
    let info = op.info();
    let is_scalar = info.format.is_scalar_alu() || info.format == Format::Smem;
    let register = |ty: OperandType, scalar: bool, number: u16| match ty {
        OperandType::None => Operand::NONE,
        OperandType::LaneMask => Operand::VCC,
        _ if scalar => Operand::sgpr(number),
        _ => Operand::vgpr(number),
    };
    let is_scalar_source = |index: usize| match info.format {
        format if format.is_vector_memory() => index >= 2,
        Format::Vop3 if op.name().ends_with("_var_b32") => false,
        Format::Vop3 if info.flags.contains(OpFlags::CROSS_LANE) => index > 0 || op == Op::v_writelane_b32,
        Format::Vop3 => info.flags.contains(OpFlags::SCALAR_DST),
        _ => is_scalar,
    };
    let dst = info.dst.map(|ty| register(ty, is_scalar || info.flags.contains(OpFlags::SCALAR_DST), 16));
    let src = [0, 1, 2, 3].map(|index| register(info.src[index], is_scalar_source(index), 40 + 16 * index as u16));
    let mut inst = MachineInst { encoding, ..MachineInst::new(op, &dst, &src) };
    if info.format.is_vector_alu() {
        complete_vector(&mut inst, target);
    } else {
        complete_other(&mut inst, target);
    }
    let first_result = inst.dst[0];
    for (flag, index, operand) in [
        (OpFlags::ACCUMULATES, 2, first_result),
        (OpFlags::LITERAL_FACTOR, 1, Operand::LITERAL),
        (OpFlags::LITERAL_ADDEND, 2, Operand::LITERAL),
    ] {
        if info.flags.contains(flag) {
            inst.src[index] = operand;
        }
    }
    if inst.has_literal() {
        inst.literal = 0x1234;
    }
    inst
}

fn to_agpr(operand: &mut Operand) {
    if operand.is_vgpr() {
        *operand = Operand::agpr(operand.0 - Operand::FIRST_VGPR);
    }
}

fn complete_vector(inst: &mut MachineInst, target: &Target) {
    let info = inst.op.info();
    if info.flags.intersects(OpFlags::AGPR_DST | OpFlags::MFMA) {
        to_agpr(&mut inst.dst[0]);
    }
    if info.flags.contains(OpFlags::AGPR_SOURCE) {
        to_agpr(&mut inst.src[0]);
    }
    if info.flags & (OpFlags::MFMA | OpFlags::SPARSE) == OpFlags::MFMA {
        to_agpr(&mut inst.src[2]);
    }
    if inst.op == Op::v_writelane_b32 {
        inst.src[1] = Operand::M0;
    }
    if info.flags.contains(OpFlags::WRITES_EXEC) && !target.generation().is_gcn() {
        inst.dst[0] = Operand::EXEC;
    }
    if info.format == Format::Vop3p {
        inst.modifiers.op_sel_hi = (0..3).map(|index| u8::from(info.src[index].is_packed()) << index).sum();
    }
    inst.imm = match inst.encoding {
        Encoding::Sdwa if info.flags.contains(OpFlags::FROM_FP8) => Sdwa { src_sel: [5, 6], ..Sdwa::WHOLE }.to_imm(),
        Encoding::Sdwa if info.format == Format::Vopc => Sdwa { src_sel: [1, 5], ..Sdwa::WHOLE }.to_imm(),
        Encoding::Sdwa => Sdwa { dst_sel: 4, dst_unused: 1, src_sel: [2, Sdwa::DWORD], ..Sdwa::WHOLE }.to_imm(),
        Encoding::Dpp16 | Encoding::Vop3Dpp16 => {
            let controls =
                [0xb1, 0x103, 0x11f, 0x121, 0x130, 0x134, 0x138, 0x13c, 0x140, 0x141, 0x142, 0x143, 0x150, 0x16f];
            let all =
                controls.map(|control| Dpp16 { control, row_mask: 0xa, bank_mask: 0x7, bound_ctrl: control & 1 != 0 });
            let mut valid = all.into_iter().filter(|dpp| dpp.is_valid(target.generation())).cycle();
            valid.nth(inst.op as usize % controls.len()).unwrap().to_imm()
        }
        Encoding::Dpp8 | Encoding::Vop3Dpp8 => 0o7601_2345,
        _ if info.flags.contains(OpFlags::TRUTH_TABLE) => 0xca,
        _ => 0,
    };
}

fn complete_other(inst: &mut MachineInst, target: &Target) {
    let info = inst.op.info();
    if info.flags.contains(OpFlags::TYPED) {
        inst.literal = 22;
    }
    if info.flags.contains(OpFlags::FLOAT_ATOMIC) && target.has(Features::FLOAT_ATOMICS_RETURN_NOTHING) {
        inst.dst[0] = Operand::NONE;
    } else if info.flags.contains(OpFlags::ATOMIC) && info.format != Format::Ds {
        inst.flags |= InstFlags::GLC;
        if matches!(info.format, Format::Mubuf | Format::Mimg) {
            inst.dst[0] = inst.src[1];
        }
    }
    match info.format {
        Format::Sopk if inst.op == Op::s_setreg_imm32_b32 => inst.src[0] = Operand::LITERAL,
        Format::Sopk if inst.op.name().starts_with("s_waitcnt") => inst.src[0] = Operand::NULL,
        Format::Sopk if inst.src[0] != Operand::NONE && inst.dst[0] != Operand::NONE => inst.src[0] = inst.dst[0],
        Format::Sop1 if info.flags.contains(OpFlags::BARRIER) => inst.src[0] = Operand::MINUS_ONE,
        Format::Scratch => inst.src[2] = Operand::NONE,
        Format::Mubuf if inst.src[0] != Operand::NONE => inst.flags |= InstFlags::OFFEN,
        Format::Mimg if inst.op == Op::image_msaa_load => *inst = inst.with_image(1, 6),
        Format::Mimg => {
            *inst = inst.with_image(if inst.op.name().ends_with("cmpswap") { 3 } else { 1 }, dims(target)[1])
        }
        _ => {}
    }
}

/// GCN encodes only whether an image has layers, so only these two survive decoding there.
fn dims(target: &Target) -> &'static [u8] {
    if target.generation().is_gcn() { &[0, 4] } else { &[0, 1, 2, 3, 4, 5, 6, 7] }
}

/// `plain`, and `plain` with one thing changed. Many are illegal.
fn variations(plain: MachineInst, target: &Target) -> Vec<MachineInst> {
    let info = plain.op.info();
    let mut all = vec![plain];
    let mut vary = |change: &dyn Fn(&mut MachineInst)| {
        let mut inst = plain;
        change(&mut inst);
        if !all.contains(&inst) {
            all.push(inst);
        }
    };
    for index in (0..4).filter(|&index| !matches!(plain.src[index], Operand::NONE | Operand::LITERAL)) {
        for operand in other_sources(&plain, index) {
            let literal = if operand == Operand::LITERAL { 0x1234 } else { plain.literal };
            vary(&|inst| (inst.src[index], inst.literal) = (operand, literal));
        }
    }
    if info.format.is_graphics() {
        vary_graphics(&plain, &mut vary);
    } else if info.format.is_vector_alu() {
        vary_vector(&plain, &mut vary);
    } else {
        vary_other(&plain, target, &mut vary);
    }
    all
}

fn other_sources(plain: &MachineInst, index: usize) -> Vec<Operand> {
    let (info, ty) = (plain.op.info(), plain.op.info().src[index]);
    if info.format == Format::Sopk || plain.encoding.is_dpp() && index == 0 {
        return Vec::new();
    }
    if !info.format.is_vector_alu() && !info.format.is_scalar_alu() {
        return if ty == OperandType::Address || matches!(info.format, Format::Smem | Format::Global) {
            vec![Operand::NONE]
        } else {
            vec![]
        };
    }
    let mut sources = vec![Operand::sgpr(4), Operand::vgpr(200), Operand::LITERAL];
    sources.extend(plain.op.info().flags.contains(OpFlags::MFMA).then_some(Operand::agpr(200)));
    sources.extend(Operand::inline_constant(-7_i64 as u64, ty));
    sources.extend(Operand(242).constant_value(ty).and_then(|one| Operand::inline_constant(one, ty)));
    sources.extend((ty == OperandType::B32).then_some(Operand::M0));
    sources
}

type Vary<'a> = &'a mut dyn FnMut(&dyn Fn(&mut MachineInst));

fn vary_graphics(plain: &MachineInst, vary: Vary) {
    for waits in [5, 15, 16] {
        vary(&|inst| inst.literal = waits);
    }
    match plain.op.info().format {
        Format::Export => {
            let none = Export::default();
            let targets = (0..Export::TARGETS).map(|target| Export { target, ..none });
            let flagged = [
                Export { is_done: true, ..none },
                Export { has_valid_mask: true, ..none },
                Export { has_row: true, ..none },
            ];
            targets.chain(flagged).for_each(|export| vary(&|inst| inst.imm = export.to_imm()));
            (0..4).for_each(|index| vary(&|inst| inst.src[index] = Operand::NONE));
            vary(&|inst| {
                inst.src[2..].fill(Operand::NONE);
                inst.imm = Export { is_compressed: true, is_done: true, ..none }.to_imm();
            });
        }
        Format::QuadInterp => [1, 4, 8].into_iter().for_each(|bit| vary(&|inst| inst.modifiers.op_sel = bit)),
        _ => {
            for (number, channel, parameter, is_high) in [(31, 3, 0, false), (2, 1, 2, false), (5, 2, 0, true)] {
                vary(&|inst| inst.imm = Attribute { number, channel, parameter, is_high }.to_imm());
            }
        }
    }
}

fn vary_vector(plain: &MachineInst, vary: Vary) {
    let accumulates = plain.op.info().flags.contains(OpFlags::ACCUMULATES);
    for bit in [1, 2, 4] {
        vary(&|inst| inst.modifiers.neg = bit);
        vary(&|inst| inst.modifiers.abs = bit);
        vary(&|inst| inst.modifiers.op_sel = if accumulates && bit == 4 { 0 } else { bit });
        vary(&|inst| inst.modifiers.op_sel_hi &= !bit);
        vary(&|inst| {
            inst.modifiers.op_sel_hi |= if inst.op.info().flags.contains(OpFlags::MIXED_PRECISION) { bit } else { 0 }
        });
    }
    vary(&|inst| inst.modifiers.op_sel = if accumulates { 0b1100 } else { 0b1000 });
    vary(&|inst| inst.flags |= InstFlags::CLAMP);
    vary(&|inst| inst.flags |= InstFlags::FETCH_INACTIVE);
    vary(&|inst| inst.omod = 3);
    if plain.op.info().flags.contains(OpFlags::MFMA) {
        vary(&|inst| (inst.dst[0], inst.src[2]) = (Operand::vgpr(16), Operand::vgpr(100)));
        vary(&|inst| inst.imm = Mfma { cbsz: 1, abid: 3, blgp: 0 }.to_imm());
        vary(&|inst| inst.imm = Mfma { cbsz: 0, abid: 0, blgp: 6 }.to_imm());
    }
    for index in (0..2).filter(|&index| plain.dst[index] == Operand::VCC) {
        vary(&|inst| inst.dst[index] = Operand::sgpr(6));
        vary(&|inst| inst.dst[index] = Operand::NULL);
    }
    if plain.encoding == Encoding::Sdwa {
        vary(&|inst| inst.imm = Sdwa { sign_extend: [true, false], ..Sdwa::from_imm(inst.imm) }.to_imm());
    }
}

fn vary_other(plain: &MachineInst, target: &Target, vary: Vary) {
    let info = plain.op.info();
    if info.format == Format::Mimg {
        for &dim in dims(target) {
            vary(&|inst| *inst = inst.with_image(inst.imm as u8, dim));
        }
        vary(&|inst| {
            let listed = inst.src_dwords(0, WaveSize::Wave32).clamp(2, MachineInst::SCATTERED_ADDRESSES) - 1;
            (inst.encoding, inst.literal) = (Encoding::Nsa, 0x0807_0503 & u32::MAX >> (32 - 8 * listed));
        });
    } else {
        let far = if plain.op.is_relative_branch() { 0x7ff0 } else { 0x7_fff0 };
        for imm in [3, -8, 0x7f8, 0xffc, far] {
            vary(&|inst| inst.imm = imm);
        }
    }
    if info.flags.intersects(OpFlags::LOAD | OpFlags::STORE) || info.src[0] == OperandType::None {
        for flag in [
            InstFlags::GLC,
            InstFlags::SLC,
            InstFlags::DLC,
            InstFlags::IDXEN,
            InstFlags::UNORM,
            InstFlags::D16,
            InstFlags::TFE,
            InstFlags::LWE,
            InstFlags::SC1,
            InstFlags::SCOPE_SE,
            InstFlags::SCOPE_SYS | InstFlags::from_temporal_hint(3),
            InstFlags::ZERO_OFFSET,
        ] {
            vary(&|inst| inst.flags |= flag);
        }
    }
    vary(&|inst| (inst.flags, inst.dst[0]) = (inst.flags - InstFlags::GLC, Operand::NONE));
    vary(&|inst| inst.dst.iter_mut().chain(&mut inst.src[1..]).for_each(to_agpr));
    if info.flags.contains(OpFlags::ATOMIC) && target.generation() == Generation::Gfx12 {
        vary(&|inst| inst.flags |= InstFlags::from_temporal_hint(2) | InstFlags::SCOPE_DEV);
    }
    if info.format == Format::Scratch {
        for addresses in [(plain.src[0], Operand::sgpr(5)), (Operand::NONE, Operand::sgpr(5))] {
            vary(&|inst| (inst.src[0], inst.src[2]) = addresses);
        }
    }
}
