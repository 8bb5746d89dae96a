//! Every row of the ISA table has semantics, apart from those that the manual lists as not modelled.

use comber_emulator::FaultKind;
use comber_target_amdgpu::isa::{self, Format, InstFlags, MachineInst, Op, Operand, OperandType};
use comber_target_amdgpu::target::Target;

use super::harness::{CDNA1, CDNA2, CDNA3, CDNA4, CHIPS, GCN5, Kernel, RDNA3_5, RDNA4};

fn is_modelled(op: Op) -> bool {
    // These need an immediate or a resource that names something, and have tests of their own.
    let takes_a_name =
        ["s_getreg", "s_setreg", "s_sendmsg", "s_barrier_", "_format_"].iter().any(|word| op.name().contains(word));
    let is_left_out = ["_lds_", "_tr_", "_scalef32_"].iter().any(|word| op.name().contains(word))
        || op.name().starts_with("v_smfmac") && op.info().src[0] == OperandType::B128
        || op == Op::v_mqsad_u32_u8;
    // Images and graphics need more of a launch, and are run by the library's tests of shaders.
    !(takes_a_name
        || is_left_out
        || op.info().format.is_graphics()
        || matches!(op.info().format, Format::Pseudo | Format::Mimg))
}

/// Tries each kind of operand in each place until the instruction is a legal one.
fn some_instance(op: Op, target: &Target) -> Option<MachineInst> {
    let info = op.info();
    let kinds = [
        Operand::vgpr(8),
        Operand::sgpr(16),
        Operand::VCC,
        Operand::EXEC,
        Operand::LITERAL,
        Operand::NONE,
        Operand::agpr(0),
    ];
    let places: Vec<usize> =
        (0..6).filter(|&place| *info.dst.iter().chain(&info.src).nth(place).unwrap() != OperandType::None).collect();
    (0..kinds.len().pow(places.len() as u32)).find_map(|mut choice| {
        let mut inst = MachineInst::general(op, &[], &[]);
        for &place in &places {
            *inst.dst.iter_mut().chain(&mut inst.src).nth(place).unwrap() = kinds[choice % kinds.len()];
            choice /= kinds.len();
        }
        let mut variants = [InstFlags::empty(), InstFlags::GLC].map(|flags| MachineInst { flags, ..inst }).into_iter();
        variants.find(|inst| isa::check(&[*inst], target).is_ok())
    })
}

#[test]
fn every_instruction_is_executed() {
    let (mut unsupported, mut untried) = (Vec::new(), Op::ALL.to_vec());
    for chip in CHIPS.into_iter().chain([GCN5, CDNA1, CDNA2, CDNA3, CDNA4, RDNA3_5, RDNA4]) {
        let target = Kernel::new(chip, "").target;
        for op in untried.extract_if(.., |op| op.exists_on(target.chip) && is_modelled(*op)) {
            let mut bytes = Vec::new();
            isa::encode(
                &[some_instance(op, &target).unwrap_or_else(|| panic!("no legal {op:?}"))],
                &target,
                &mut bytes,
            );
            let words = bytes.as_chunks().0.iter().map(|&word| format!(".long {:#x}\n", u32::from_le_bytes(word)));
            // The operands are noise, so other faults are expected.
            if let Err(fault) = Kernel::new(chip, &words.collect::<String>()).try_run(&[0; 4])
                && matches!(fault.kind(), FaultKind::Unsupported | FaultKind::IllegalInstruction)
            {
                unsupported.push(fault.to_string());
            }
        }
    }
    assert_eq!(untried.into_iter().find(|&op| is_modelled(op)), None, "no chip has it");
    assert!(unsupported.is_empty(), "{unsupported:#?}");
}
