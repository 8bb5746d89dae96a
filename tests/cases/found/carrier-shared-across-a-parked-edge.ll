; launch: grid=66 block=33 seed=35972
; A uniform phi's register is coalesced with a mask of the other arm, whose lanes are parked on the way.

define amdgpu_kernel void @test(ptr addrspace(1) noalias %0, ptr addrspace(1) %1, ptr addrspace(1) noalias %2, i32 %3, double %4, i8 %5, i8 %6) #0 !kernel_arg_name !0 {
  %8 = call i32 @llvm.amdgcn.workitem.id.x()
  %9 = call i32 @llvm.amdgcn.workgroup.id.x()
  %10 = icmp eq i32 %8, 0
  %11 = icmp ne i32 %8, 0
  br i1 %10, label %35, label %12

12:
  br i1 %11, label %13, label %14

13:
  ret void

14:
  switch i32 %9, label %15 [
    i32 0, label %29
    i32 3, label %16
    i32 6, label %32
  ]

15:
  unreachable

16:
  %17 = phi i32 [ 0, %14 ], [ %17, %28 ]
  switch i32 %17, label %24 [
    i32 1, label %21
    i32 2, label %18
    i32 3, label %20
  ]

18:
  br i1 %10, label %25, label %19

19:
  br label %20

20:
  br label %21

21:
  %22 = icmp ne i32 %17, 0
  br i1 %22, label %23, label %30

23:
  br label %24

24:
  br label %25

25:
  %26 = phi i1 [ %10, %24 ], [ false, %18 ]
  %27 = icmp uge i32 %17, 5
  br i1 %27, label %28, label %34

28:
  switch i32 %17, label %29 [
    i32 1, label %16
    i32 2, label %32
  ]

29:
  br label %35

30:
  br label %31

31:
  unreachable

32:
  %33 = phi i1 [ %11, %14 ], [ %26, %28 ]
  store i1 %33, ptr addrspace(1) %0, align 1
  br label %34

34:
  br label %35

35:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()

attributes #0 = { convergent }

!0 = !{!"output", !"input", !"shared", !"uniform", !"argument0", !"argument1", !"argument2"}
