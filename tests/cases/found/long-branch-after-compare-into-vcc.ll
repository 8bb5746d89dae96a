; launch: grid=36 block=36 seed=30139
; A long branch takes VCC while a compare's write to it is in flight.

define amdgpu_kernel void @test(ptr addrspace(1) noalias %0, ptr addrspace(1) readonly %1, ptr addrspace(1) %2, i32 %3, i1 %4, i1 %5) #0 !kernel_arg_name !0 {
  %7 = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %4, label %8, label %19

8:
  %9 = zext i32 %7 to i64
  switch i64 %9, label %10 [
    i64 0, label %11
    i64 3, label %14
    i64 6, label %15
    i64 9, label %16
    i64 12, label %17
    i64 15, label %15
  ]

10:
  unreachable

11:
  %12 = icmp ult i32 %7, 32
  %13 = select i1 %12, i32 0, i32 %7
  store i32 %13, ptr addrspace(1) %0, align 2
  br label %17

14:
  br label %15

15:
  br label %16

16:
  br label %17

17:
  br label %18

18:
  br label %18

19:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { convergent }

!0 = !{!"output", !"input", !"shared", !"uniform", !"argument0", !"argument1"}
