//! What cannot be legalised is refused, by name and with its line.

use crate::bench::compile;

#[test]
fn each_refusal_names_its_construct_and_place() {
    for (instruction, construct) in [
        ("%v = load volatile i32, ptr addrspace(2) null", "address space 2"),
        ("call void @llvm.memset.p7.i32(ptr addrspace(7) null, i8 0, i32 400, i1 true)", "address space 7"),
        ("%v = load volatile [100000 x i32], ptr %p", "registers"),
        ("%v = load atomic i128, ptr %p monotonic, align 16", "atomic access to i128"),
        ("%v = call double @llvm.sin.f64(double %x)\nstore double %v, ptr %p", "llvm.sin on double"),
        ("call void (i32, ...) %p(i32 1, ptr byval(i32) %p)", "byval"),
    ] {
        let text = format!("define amdgpu_kernel void @test(ptr %p, double %x) {{\n{instruction}\nret void\n}}");
        let error = compile(&text, "gfx1030").expect_err(instruction);
        assert_eq!(error.kind(), comber::ErrorKind::Input, "{error}");
        assert!(error.to_string().contains(construct) && error.to_string().contains("case.ll:2:"), "{error}");
    }
}
