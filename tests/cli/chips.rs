//! What differs from chip to chip: names and target IDs, wave sizes, and LDS.

use crate::sandbox::Sandbox;

/// The flags of an ELF header.
fn elf_flags(sandbox: &Sandbox, flags: &str) -> u32 {
    sandbox.ok(&format!("compile k.ll -o k.hsaco {flags}"));
    u32::from_le_bytes(sandbox.read("k.hsaco")[48..52].try_into().unwrap())
}

#[test]
fn each_listed_chip_runs_a_call_through_private_memory_in_each_of_its_wave_sizes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "k.ll",
        "define internal void @add_ids(ptr %cell) noinline {
            %y = call i32 @llvm.amdgcn.workgroup.id.y()
            %z = call i32 @llvm.amdgcn.workgroup.id.z()
            %tens = mul i32 %z, 10
            %ids = add i32 %tens, %y
            %old = load i32, ptr %cell
            %new = add i32 %old, %ids
            store i32 %new, ptr %cell
            ret void
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
            %cell = alloca i32, addrspace(5)
            store i32 100, ptr addrspace(5) %cell
            %flat = addrspacecast ptr addrspace(5) %cell to ptr
            call void @add_ids(ptr %flat)
            %sum = load i32, ptr addrspace(5) %cell
            %y = call i32 @llvm.amdgcn.workgroup.id.y()
            %z = call i32 @llvm.amdgcn.workgroup.id.z()
            %own = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %z, i32 %y
            store i32 %sum, ptr addrspace(1) %own
            ret void
        }",
    );
    let listing = sandbox.ok("targets");
    assert!(listing.contains("\ngfx90a           CDNA 2    64      sramecc, xnack\n"), "{listing}");
    for line in listing.lines().skip(1) {
        let chip = line.split(' ').next().unwrap();
        for wave in line.split([' ', ',']).filter(|word| matches!(*word, "32" | "64")) {
            sandbox.ok(&format!("compile k.ll -O0 --mcpu {chip} --wave {wave} --verify -o k.hsaco"));
            let printed = sandbox.ok("run k.hsaco --grid 1,2,2 --block 1 --arg i32[4]");
            assert_eq!(printed, "arg 0: 100 101 110 111\n", "{chip}, wave{wave}");
        }
    }
}

#[test]
fn the_header_holds_the_target_id() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("--mcpu gfx900", 0x12c),
        ("--mcpu gfx90a", 0x53f),
        ("--mcpu gfx90a:xnack-:sramecc+", 0xe3f),
        ("--mcpu gfx942:xnack+ --mattr=-sramecc,-xnack", 0xb4c),
        ("--mcpu gfx1200 --mattr=+xnack", 0x48),
        ("--mcpu gfx12-generic", 0x100_0059),
    ] {
        assert_eq!(elf_flags(&sandbox, flags), expected, "{flags}");
    }
    let assembly = sandbox.ok("compile k.ll --mcpu gfx90a:xnack-:sramecc+ --emit asm -o -");
    assert!(assembly.contains("amdhsa--gfx90a:sramecc+:xnack-\""), "{assembly}");
}

#[test]
fn what_a_chip_lacks_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, status, message) in [
        ("--mcpu gfx900:sramecc+", 2, "gfx900 has no setting 'sramecc+'"),
        ("--mcpu gfx90a:xnack+:xnack-", 2, "sets xnack twice"),
        ("--mcpu gxf90a", 2, "the nearest name is 'gfx90a'"),
        ("--mcpu GFX1201", 2, "the nearest name is 'gfx1201'"),
        ("--mcpu sm_90", 2, "is not supported; `comber targets` lists"),
        ("--mcpu gfx942 --wave 32", 1, "'seven' is for wave32, which gfx942 does not have"),
        ("--mcpu gfx9-generic --code-object-version 5", 1, "gfx9-generic needs code object version 6"),
    ] {
        sandbox.fails(&format!("compile k.ll -o k.hsaco {flags}"), status, message);
    }
}

#[test]
fn a_work_group_has_as_much_lds_as_its_chip() {
    let sandbox = Sandbox::new();
    let kernel = "@tile = addrspace(3) global [25000 x i32] poison
        define amdgpu_kernel void @k() {
            store volatile i32 1, ptr addrspace(3) @tile
            ret void
        }";
    sandbox.write("k.ll", kernel);
    assert_eq!(sandbox.figure("--mcpu gfx950", "lds_bytes"), [100_000]);
    sandbox.fails("compile k.ll --mcpu gfx942 -o k.hsaco", 1, "the limit is 65536");
}
