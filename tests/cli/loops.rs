//! Phis are free, so they never keep a loop from being unrolled.

use crate::sandbox::Sandbox;

/// A loop of four trips that hands a count down a chain of `phis` phis, and stores the last.
fn relay(phis: u32, metadata: &str) -> Sandbox {
    let chain: String =
        (1..phis).map(|phi| format!("%x{phi} = phi i32 [ {phi}, %entry ], [ %x{}, %loop ]\n", phi - 1)).collect();
    let sandbox = Sandbox::new();
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %p) {{
        entry:
          br label %loop
        loop:
          %x0 = phi i32 [ 0, %entry ], [ %next, %loop ]
          {chain}
          %at = getelementptr i32, ptr addrspace(1) %p, i32 %x0
          store volatile i32 %x{}, ptr addrspace(1) %at
          %next = add i32 %x0, 1
          %again = icmp ult i32 %next, 4
          br i1 %again, label %loop, label %done{metadata}
        done:
          ret void
        }}
        !0 = distinct !{{!0, !1}}
        !1 = !{{!\"llvm.loop.unroll.disable\"}}",
        phis - 1
    );
    sandbox.write("k.ll", &text);
    sandbox
}

#[test]
fn a_loop_with_64_phis_unrolls_as_one_with_a_single_phi_does() {
    for (phis, stored) in [(1, "0 1 2 3"), (64, "63 62 61 60")] {
        for (metadata, branches) in [("", 0), (", !llvm.loop !0", 1)] {
            let sandbox = relay(phis, metadata);
            let assembly = sandbox.ok("compile k.ll --mcpu gfx1030 --emit asm -o -");
            assert_eq!(assembly.matches("s_cbranch").count(), branches, "{phis} phis{metadata}");
            assert_eq!(sandbox.ok("run k.ll --grid 1 --arg i32[4]"), format!("arg 0: {stored}\n"));
        }
    }
}
