; With few scalar registers, those that wait to be passed to the callee leave no run of sixteen for the load.

; launch: grid=40 block=40 seed=33679
target triple = "amdgcn-amd-amdhsa"

define internal half @helper0(ptr addrspace(1) %0, ptr addrspace(1) %1, i32 %2, i160 %3, i32 %4, <2 x i128> %5, i32 %6, float %7, i160 %8, <4 x i128> %9, i32 %10, i1 zeroext %11, i32 %12, float %13, i32 %14, i160 %15, i160 %16, i160 %17, i64 %18, i32 %19, i128 %20, <4 x i128> %21, i160 %22, <2 x i128> %23, <2 x i128> %24, i128 %25, half %26, i32 %27, i1 %28, i128 %29, i64 %30, i32 %31, i160 %32, ptr %33, i32 %34, half %35, i64 %36, i1 %37, ptr %38) noinline {
  store i32 %4, ptr addrspace(1) %0, align 4
  ret half %26
}

define amdgpu_kernel void @test(ptr addrspace(1) %0, ptr addrspace(1) %1, ptr addrspace(1) %2, i32 %3, i128 %4, i1 %5) {
  %7 = call i32 @llvm.amdgcn.workitem.id.x()
  %8 = sext i32 %7 to i64
  %9 = getelementptr [256 x i8], ptr addrspace(1) %0, i64 %8
  %10 = sitofp i128 %4 to float
  %11 = call i128 @llvm.fptoui.sat.i128.f32(float %10)
  %12 = and i32 %3, 127
  %13 = sext i32 %12 to i64
  %14 = getelementptr [16 x i8], ptr addrspace(1) %1, i64 %13
  %15 = load <4 x i128>, ptr addrspace(1) %14, align 16
  %16 = addrspacecast ptr addrspace(1) %9 to ptr
  %17 = call half @helper0(ptr addrspace(1) %9, ptr addrspace(1) %1, i32 %3, i160 u0x000000007D0343683AC8A888476AECB93322F747, i32 0, <2 x i128> zeroinitializer, i32 0, float %10, i160 u0x0000000000A0AE6F67129712102A453B982FEFE9, <4 x i128> %15, i32 0, i1 zeroext %5, i32 %3, float %10, i32 0, i160 1, i160 8589934592, i160 0, i64 65535, i32 0, i128 %11, <4 x i128> %15, i160 2, <2 x i128> zeroinitializer, <2 x i128> zeroinitializer, i128 %11, half 0xH3800, i32 0, i1 %5, i128 %4, i64 8, i32 0, i160 u0xFFFFFFFFD7ADE57CA38E1227B7F9306297F2937D, ptr %16, i32 0, half 0xHBC00, i64 78, i1 %5, ptr %16)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i128 @llvm.fptoui.sat.i128.f32(float)
