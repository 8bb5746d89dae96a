; y[i] = a * x[i] + y[i], for every i below n.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(float %a, ptr addrspace(1) noalias readonly %x, ptr addrspace(1) noalias %y, i32 %n) {
entry:
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %size.ptr = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size.short = load i16, ptr addrspace(4) %size.ptr, align 4
  %size = zext i16 %size.short to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, %size
  %i = add i32 %first, %item
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %update, label %done

update:
  %index = zext i32 %i to i64
  %x.ptr = getelementptr inbounds float, ptr addrspace(1) %x, i64 %index
  %y.ptr = getelementptr inbounds float, ptr addrspace(1) %y, i64 %index
  %x.value = load float, ptr addrspace(1) %x.ptr, align 4
  %y.value = load float, ptr addrspace(1) %y.ptr, align 4
  %product = fmul contract float %a, %x.value
  %sum = fadd contract float %product, %y.value
  store float %sum, ptr addrspace(1) %y.ptr, align 4
  br label %done

done:
  ret void
}

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
