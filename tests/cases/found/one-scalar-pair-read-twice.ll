; launch: grid=5 block=5 seed=16318
; A scalar pair that has to be copied is two sources of one instruction.

define amdgpu_kernel void @test(ptr addrspace(1) %0, ptr addrspace(1) %1, ptr addrspace(1) %2, i32 %3, i1 %4, i1 %5, i32 %6) #0 {
  %8 = call i32 @llvm.amdgcn.workitem.id.x()
  %9 = sext i32 %8 to i64
  %10 = getelementptr [256 x i8], ptr addrspace(1) %0, i64 %9
  %11 = sitofp i1 %5 to double
  %12 = call double @llvm.fabs.f64(double %11)
  %13 = fdiv double %11, %12
  %14 = bitcast double %13 to i64
  %15 = trunc i64 %14 to i32
  store i32 %15, ptr addrspace(1) %10, align 16
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare double @llvm.fabs.f64(double)

attributes #0 = { convergent }
