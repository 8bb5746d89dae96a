//! `comber generate` and `comber reduce`.

use crate::sandbox::Sandbox;

#[test]
fn a_seed_or_an_artifact_always_gives_the_same_program() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("generate --seed 5"), sandbox.ok("generate --seed 5"));
    assert_ne!(sandbox.ok("generate --seed 5"), sandbox.ok("generate --seed 6"));
    sandbox.write("artifact", "any bytes at all");
    sandbox.ok("generate --artifact artifact -o program.ll");
    sandbox.ok("compile program.ll --mcpu gfx1030 -o program.hsaco");
}

#[test]
fn reduction_keeps_what_the_command_fails_on() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.ll",
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
           %y = mul i32 %x, %x
           store i32 %y, ptr addrspace(1) %out
           call void asm sideeffect \"no_such_instruction\", \"\"()
           ret void
         }",
    );
    let compile = format!("{} compile - --mcpu gfx1030 -o -", env!("CARGO_BIN_EXE_comber"));
    let reduced = sandbox.ok(&format!("reduce big.ll --match no_such_instruction -- {compile}"));
    assert!(reduced.contains("no_such_instruction") && !reduced.contains("store"), "{reduced}");
    sandbox.fails(&format!("reduce big.ll --match elsewhere -- {compile}"), 1, "does not fail that way");
}
