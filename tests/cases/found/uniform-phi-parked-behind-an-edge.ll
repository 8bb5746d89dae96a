; launch: grid=67 block=67 seed=10101
; The phi is uniform, though its lanes wait while the wave runs the block of an exit edge.

%struct.0 = type { i32, [2 x i16], i64 }

define amdgpu_kernel void @test(ptr addrspace(1) %0, ptr addrspace(1) %1, ptr addrspace(1) %2, i32 %3, i1 %4, %struct.0 %5) #0 !kernel_arg_name !0 {
  %7 = call i32 @llvm.amdgcn.workitem.id.x()
  %8 = sext i1 %4 to i16
  switch i16 %8, label %15 [
    i16 103, label %11
    i16 106, label %9
    i16 109, label %12
  ]

9:
  br i1 %4, label %10, label %16

10:
  switch i32 %7, label %11 [
    i32 101, label %9
    i32 102, label %12
  ]

11:
  br label %16

12:
  %13 = phi i32 [ %3, %6 ], [ 7, %10 ], [ %13, %12 ]
  %14 = icmp ne i32 %13, 0
  br i1 %14, label %12, label %15

15:
  br label %16

16:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { convergent "denormal-fp-math-f32"="preserve-sign,preserve-sign" }

!0 = !{!"output", !"input", !"shared", !"uniform", !"argument0", !"argument1"}
