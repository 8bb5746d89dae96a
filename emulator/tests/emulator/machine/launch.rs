//! Loading a code object, and the state that a kernel starts in.

use comber_emulator::{Argument, CodeObject, FaultKind, Launch};

use super::elf;
use super::harness::{Kernel, RDNA2, RDNA3, buffer, dwords};

/// Copies four dwords from `source` to the buffer.
fn copy_from(source: &str, offset: u32) -> String {
    format!(
        "v_mov_b32 v1, 0\n global_load_dwordx4 v[4:7], v1, {source} offset:{offset}\n s_waitcnt vmcnt(0)\n global_store_dwordx4 v1, v[4:7], s[12:13]"
    )
}

#[test]
fn the_dispatch_packet_and_hidden_arguments_describe_the_launch() {
    let launch = Launch { global_offset: [0, 77, 0], ..Launch::new([70, 3, 1], [32, 2, 1]) };
    let packet = Kernel { launch, ..Kernel::new(RDNA2, &copy_from("s[4:5]", 4)) };
    assert_eq!(packet.run()[..4], [32 | 2 << 16, 1, 70, 3]);
    let parameters = vec![
        ("hidden_block_count_x", 8, 4),
        ("hidden_remainder_x", 12, 2),
        ("hidden_grid_dims", 14, 2),
        ("hidden_global_offset_y", 16, 8),
    ];
    let hidden = Kernel { launch, parameters, ..Kernel::new(RDNA2, &copy_from("s[6:7]", 8)) };
    assert_eq!(hidden.run()[..4], [2, 6 | 2 << 16, 77, 0]);
}

#[test]
fn the_last_work_group_is_partial() {
    let lines = "v_lshl_add_u32 v1, s10, 8, v1\n global_store_dword v1, v0, s[12:13]";
    assert_eq!(Kernel::new(RDNA2, lines).items(104, 64).run_on(&[0; 104]), (0..64).chain(0..40).collect::<Vec<_>>());
}

#[test]
fn rdna3_packs_the_work_item_ids() {
    let lines = "v_mbcnt_lo_u32_b32 v1, -1, 0\n v_lshlrev_b32 v1, 2, v1\n global_store_dword v1, v0, s[12:13]";
    let ids = |chip| Kernel { launch: Launch::new([2, 2, 1], [2, 2, 1]), ..Kernel::new(chip, lines) }.run_on(&[0; 4]);
    assert_eq!(ids(RDNA3), [0, 1, 1024, 1025]);
    assert_eq!(ids(RDNA2), [0, 1, 0, 1]);
}

#[test]
fn explicit_arguments_and_dynamic_lds() {
    let parameters = vec![
        ("by_value", 8, 4),
        ("dynamic_shared_pointer", 12, 4),
        ("dynamic_shared_pointer", 16, 4),
        ("hidden_dynamic_lds_size", 20, 4),
    ];
    let kernel = Kernel { parameters, lds_bytes: 4, ..Kernel::new(RDNA2, &copy_from("s[6:7]", 8)) };
    let run =
        |arguments: &mut [Argument]| CodeObject::load(&kernel.file()).unwrap().run("k", &kernel.launch, arguments);
    let mut arguments = [buffer(&[0; 4]), Argument::Value(vec![9, 0, 0, 0]), Argument::Lds(20), Argument::Lds(8)];
    run(&mut arguments).unwrap();
    assert_eq!(dwords(&arguments[0]), [9, 16, 48, 52]);

    assert_eq!(run(&mut arguments[..3]).unwrap_err().kind(), FaultKind::BadLaunch);
    for (index, wrong) in
        [(1, Argument::Value(vec![9])), (1, Argument::Lds(4)), (2, buffer(&[])), (3, Argument::Lds(65536))]
    {
        let mut arguments = arguments.clone();
        arguments[index] = wrong;
        assert_eq!(run(&mut arguments).unwrap_err().kind(), FaultKind::BadLaunch);
    }
}

#[test]
fn impossible_shapes_are_refused() {
    for (grid, block) in [(0, 1), (1, 0), (512, 512)] {
        Kernel::new(RDNA2, "").items(grid, block).assert_faults(FaultKind::BadLaunch);
    }
}

#[test]
fn a_relocated_pointer_reaches_a_global_that_outlives_the_launch() {
    let after_getpc = elf::TEXT + 20;
    let lines = format!(
        "s_getpc_b64 s[20:21]
        s_load_dwordx2 s[20:21], s[20:21], -{}
        s_waitcnt lgkmcnt(0)
        v_mov_b32 v2, 0
        global_atomic_add v2, v1, s[20:21]",
        after_getpc - (elf::DATA + 8)
    );
    let kernel = Kernel::new(RDNA2, &lines).items(2, 2);
    let mut code = CodeObject::load(&kernel.file()).unwrap();
    code.global("counter").unwrap()[0] = 100;
    for _ in 0..2 {
        code.run("k", &kernel.launch, &mut [Argument::Null]).unwrap();
    }
    assert_eq!(code.global("counter").unwrap(), 108u64.to_le_bytes());
    assert!(code.global("absent").is_none());
}

#[test]
fn a_damaged_file_gives_a_fault_and_never_a_panic() {
    let kernel = Kernel::new(RDNA2, "global_store_dword v1, v0, s[12:13]").items(32, 32);
    let run = |file: &[u8]| CodeObject::load(file)?.run("k", &kernel.launch, &mut [buffer(&[0; 32])]);
    let file = kernel.file();
    assert!(run(&file).is_ok());
    assert!((0..file.len()).step_by(7).all(|length| run(&file[..length]).is_err()));
    let refused = (0..file.len()).filter(|&at| {
        let mut damaged = file.clone();
        damaged[at] ^= 0x81;
        run(&damaged).is_err()
    });
    assert!(refused.count() > 100);
}

#[test]
fn a_trap_and_an_image_of_halves_stop_the_launch() {
    Kernel::new(RDNA2, "s_trap 2").assert_faults(FaultKind::Trap);
    let image = Kernel::new(RDNA2, "image_load v[2:3], v[0:1], s[16:23] dmask:0xf dim:SQ_RSRC_IMG_2D unorm d16");
    assert!(image.assert_faults(FaultKind::Unsupported).contains("does not support 16-bit values"));
}
