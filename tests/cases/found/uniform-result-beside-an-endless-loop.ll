; launch: grid=5 block=5 seed=45704
; The block that computes a uniform result may be skipped, and the return comes after an endless loop.

define hidden i64 @helper0(ptr addrspace(1) %0, ptr addrspace(1) %1, i32 %2, i32 %3, i32 %4, ptr %5, half %6, ptr %7, ptr addrspace(5) byval([4 x i32]) align 16 %8) #0 {
  %10 = load i64, ptr addrspace(1) %1, align 8
  %11 = call i64 @llvm.amdgcn.readfirstlane.i64(i64 %10)
  %12 = urem i64 %11, 288230376151711744
  %13 = icmp eq i32 %2, 3
  br i1 %13, label %14, label %15

14:
  ret i64 %12

15:
  br label %15
}

define amdgpu_kernel void @test(ptr addrspace(1) noalias %0, ptr addrspace(1) noalias readonly %1, ptr addrspace(1) noalias %2, i32 %3) #0 {
  ret void
}

declare i64 @llvm.amdgcn.readfirstlane.i64(i64)

attributes #0 = { convergent }
