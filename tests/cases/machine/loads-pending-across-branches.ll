; Each kind of load is still under way at a branch, on only one of the paths that join, and around a back edge.
@cells = internal addrspace(3) global [70 x i32] poison

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %cell = getelementptr i32, ptr addrspace(3) @cells, i32 %id
  store i32 %id, ptr addrspace(3) %cell
  %address = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %vector = load i32, ptr addrspace(1) %address
  %scalar = load i32, ptr addrspace(1) %in
  %is_low = icmp ult i32 %id, 20
  br i1 %is_low, label %low, label %loop
low:
  %local = load volatile i32, ptr addrspace(3) %cell
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %low ], [ %next, %loop ]
  %pending = phi i32 [ %vector, %entry ], [ %local, %low ], [ %ahead, %loop ]
  %sum = phi i32 [ %scalar, %entry ], [ 0, %low ], [ %total, %loop ]
  %total = add i32 %sum, %pending
  %next = add i32 %i, 1
  %further = getelementptr i32, ptr addrspace(1) %address, i32 %next
  %ahead = load i32, ptr addrspace(1) %further
  %trips = and i32 %n, 3
  %again = icmp ule i32 %i, %trips
  br i1 %again, label %loop, label %exit
exit:
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %total, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %ahead, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i32 %vector, ptr addrspace(1) %slot2
  ret void
}
