; The counter and its load are uniform inside the loop, but each lane must keep those of its own last trip.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %trips = and i32 %id, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %loaded = load i32, ptr addrspace(1) %address
  %bit = and i32 %i, 1
  %is_odd = icmp ne i32 %bit, 0
  %next = add i32 %i, 1
  %done = icmp uge i32 %i, %trips
  br i1 %done, label %exit, label %loop
exit:
  %again = getelementptr i32, ptr addrspace(1) %address, i32 9
  %later = load i32, ptr addrspace(1) %again
  br i1 %is_odd, label %odd, label %end
odd:
  store i32 %next, ptr addrspace(1) %own
  ret void
end:
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %later, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %loaded, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i32 %next, ptr addrspace(1) %slot2
  ret void
}
