//! Kernels with more uniform values than the scalar registers and their spill lanes can hold.

use std::fmt::Write;

use comber_properties::{Case, Property};

/// Makes `live` uniform values before it uses any, `rounds` times over.
fn check_uniform_values(live: usize, rounds: usize) {
    let mut text = "; launch: grid=2 block=2\ndefine amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x0) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()\n%at = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
        .to_string();
    for first in (0..rounds).map(|round| round * (2 * live + 1)) {
        let (made, summed) = (first + live, first + 2 * live);
        for next in first + 1..=made {
            writeln!(text, "%t{next} = mul i32 %x{}, 77\n%x{next} = xor i32 %t{next}, {next}", next - 1).unwrap();
        }
        for next in made + 1..=summed + 1 {
            let (last, early) = (next - 1, 2 * made + 1 - next);
            writeln!(text, "%t{next} = mul i32 %x{last}, 77\n%x{next} = xor i32 %t{next}, %x{early}").unwrap();
        }
        writeln!(text, "store volatile i32 %x{summed}, ptr addrspace(1) %at").unwrap();
    }
    let case = Case::new(&(text + "ret void\n}")).unwrap();
    for property in ["run=gfx1030,wave32,O2,late,slow", "run=gfx1100,wave64,O0,slow"] {
        property.parse::<Property>().unwrap().check(&case).unwrap_or_else(|finding| panic!("{property}: {finding}"));
    }
}

#[test]
fn uniform_values_go_to_private_memory_when_lanes_would_run_out() {
    check_uniform_values(2500, 1);
}

#[test]
fn spill_lanes_are_used_again() {
    check_uniform_values(100, 30);
}
