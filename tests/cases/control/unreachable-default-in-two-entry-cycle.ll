; The cycle is entered at either block, and its switch has a default that no lane takes.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %left, label %right
left:
  %x = phi i32 [ %id, %entry ], [ %y.next, %right ], [ %x.next, %choose ]
  %x.next = add i32 %x, 7
  %done = icmp ugt i32 %x.next, 90
  br i1 %done, label %exit, label %choose
choose:
  %key = urem i32 %x.next, 3
  switch i32 %key, label %impossible [ i32 0, label %left  i32 1, label %right  i32 2, label %right ]
right:
  %y = phi i32 [ 3, %entry ], [ %x.next, %choose ], [ %x.next, %choose ]
  %y.next = add i32 %y, 4
  %stops = icmp eq i32 %y.next, 50
  br i1 %stops, label %exit, label %left
impossible:
  unreachable
exit:
  %result = phi i32 [ %x.next, %left ], [ -1, %right ]
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %result, ptr addrspace(1) %slot0
  ret void
}
