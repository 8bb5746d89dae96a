; Lanes leave one, two or all three loops from the innermost block.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.latch ]
  %sum.i = phi i32 [ %id, %entry ], [ %sum, %outer.latch ]
  br label %middle
middle:
  %j = phi i32 [ 0, %outer ], [ %j.next, %middle.latch ]
  %sum.j = phi i32 [ %sum.i, %outer ], [ %sum, %middle.latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %middle ], [ %k.next, %inner.latch ]
  %sum.k = phi i32 [ %sum.j, %middle ], [ %sum, %inner.latch ]
  %scaled = mul i32 %sum.k, 5
  %sum = add i32 %scaled, 3
  %key = urem i32 %sum, 23
  switch i32 %key, label %inner.latch [ i32 0, label %exit  i32 1, label %outer.latch  i32 2, label %middle.latch ]
inner.latch:
  %k.next = add i32 %k, 1
  %k.again = icmp ult i32 %k.next, 3
  br i1 %k.again, label %inner, label %middle.latch
middle.latch:
  %j.next = add i32 %j, 1
  %j.again = icmp ult i32 %j.next, 3
  br i1 %j.again, label %middle, label %outer.latch
outer.latch:
  %i.next = add i32 %i, 1
  %i.again = icmp ult i32 %i.next, 3
  br i1 %i.again, label %outer, label %exit
exit:
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %sum, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %i, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i32 %j, ptr addrspace(1) %slot2
  %slot3 = getelementptr i64, ptr addrspace(1) %own, i32 3
  store i32 %k, ptr addrspace(1) %slot3
  ret void
}
