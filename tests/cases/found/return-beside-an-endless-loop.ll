; launch: grid=12 block=12 seed=22886
; The block that returns reads a mask, and an endless loop lies between the two in the layout.

define amdgpu_kernel void @test(ptr addrspace(1) noalias %0, ptr addrspace(1) noalias readonly %1, ptr addrspace(1) noalias %2, i32 %3, i32 %4) #0 !kernel_arg_name !0 {
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = sext i32 %6 to i64
  %8 = getelementptr [256 x i8], ptr addrspace(1) %0, i64 %7
  %9 = load volatile <5 x i8>, ptr addrspace(1) %1, align 2
  %10 = trunc <5 x i8> %9 to <5 x i1>
  %11 = mul i32 %6, %6
  %12 = icmp eq i32 %11, 3
  %13 = xor i1 %12, true
  br i1 %13, label %14, label %29

14:
  %15 = shufflevector <5 x i1> %10, <5 x i1> zeroinitializer, <4 x i32> <i32 6, i32 0, i32 7, i32 9>
  %16 = urem i32 %6, 2
  %17 = mul i32 %16, 3
  switch i32 %17, label %18 [
    i32 0, label %19
    i32 3, label %24
  ]

18:
  unreachable

19:
  %20 = extractelement <4 x i1> %15, i32 1
  %21 = zext i1 %20 to i32
  %22 = xor i32 %6, %21
  %23 = mul i32 %22, 33
  br label %24

24:
  %25 = phi i32 [ 0, %14 ], [ %23, %19 ]
  %26 = extractelement <5 x i1> %10, i32 0
  %27 = zext i1 %26 to i32
  %28 = add i32 %25, %27
  store i32 %28, ptr addrspace(1) %8, align 16
  ret void

29:
  br label %29
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { convergent }

!0 = !{!"output", !"input", !"shared", !"uniform", !"argument0"}
