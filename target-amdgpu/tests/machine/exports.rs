//! The waits and priorities of exports and parameter loads.

use crate::checkers::needs_each;
use crate::listings::{finished, listing};
use crate::target;

#[test]
fn an_export_keeps_its_registers_and_its_lanes_until_it_is_waited_for() {
    needs_each(
        "gfx900 gfx1030/64 gfx1100/64",
        "before an export has read it",
        "exp pos0 v0, v1, off, off
        v_mov_b32 v2, 0
        + s_waitcnt expcnt(0)
        v_mov_b32 v1, 0
        exp pos1 v1, off, off, off done
        + s_waitcnt expcnt(0)
        s_and_saveexec_b64 s[0:1], s[2:3]
        s_endpgm",
    );
}

#[test]
fn a_parameter_load_waits_and_is_waited_for() {
    needs_each(
        "gfx1100",
        "parameter load",
        "global_store_dword v0, v1, s[0:1]
        + s_waitcnt_depctr 0xffe3
        lds_param_load v1, attr0.x
        lds_param_load v2, attr0.y
        + s_waitcnt expcnt(1)
        v_mov_b32 v3, v1
        v_interp_p10_f32 v4, v2, v0, v2 wait_exp:0
        s_endpgm",
    );
}

#[test]
fn rdna3_5_gives_way_after_each_run_of_exports() {
    let (first, last) = ("exp pos0 v0, off, off, off\nexp pos1 v0, off, off, off", "exp pos2 v1, off, off, off done");
    let source = format!("{first}\nv_mov_b32 v1, 0\n{last}\ns_endpgm");
    let padded = format!(
        "s_setprio 2\n{first}\ns_setprio 0\ns_waitcnt_expcnt null, 0\ns_nop 0\ns_nop 0\ns_setprio 2
        v_mov_b32 v1, 0\n{last}\ns_setprio 0\ns_nop 0\ns_nop 0\ns_endpgm"
    );
    for (chip, expected) in [("gfx1150", &padded), ("gfx1100", &source)] {
        let target = target(chip);
        assert_eq!(finished(&source, &target, false).insts, listing(expected, &target).insts, "{chip}");
    }
}
