; A module from an older front end, which finds the global offset where code object version 4 puts it.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @offset(ptr addrspace(1) %out) "amdgpu-no-default-queue" "uniform-work-group-size"="true" {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset = load i64, ptr addrspace(4) %hidden, align 8
  store i64 %offset, ptr addrspace(1) %out, align 8
  ret void
}

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
