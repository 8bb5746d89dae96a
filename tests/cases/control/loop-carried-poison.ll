; The phi is poison on the first trip only. Its register must still survive the back edge for every lane.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %trips = and i32 %id, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %carried = phi i32 [ poison, %entry ], [ %kept, %latch ]
  %is_first = icmp eq i32 %i, 0
  %is_turn = icmp eq i32 %i, %trips
  %takes = or i1 %is_first, %is_turn
  br i1 %takes, label %take, label %latch
take:
  %taken = add i32 %i, 100
  br label %latch
latch:
  %kept = phi i32 [ %taken, %take ], [ %carried, %loop ]
  %next = add i32 %i, 1
  %again = icmp ule i32 %i, %trips
  br i1 %again, label %loop, label %exit
exit:
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %kept, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %carried, ptr addrspace(1) %slot1
  ret void
}
