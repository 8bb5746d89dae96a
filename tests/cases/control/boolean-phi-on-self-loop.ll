; Lanes that have left the loop must keep their bits of the masks, which swap on each trip.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %trips = urem i32 %id, 5
  %start = icmp ult i32 %id, 33
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i1 [ %start, %entry ], [ %flipped, %loop ]
  %b = phi i1 [ true, %entry ], [ %a, %loop ]
  %flipped = xor i1 %b, true
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %trips
  br i1 %again, label %loop, label %exit
exit:
  %first = zext i1 %a to i32
  %second = select i1 %b, i32 5, i32 9
  %third = sext i1 %flipped to i32
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %first, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %second, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i32 %third, ptr addrspace(1) %slot2
  ret void
}
