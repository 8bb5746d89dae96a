; The inner counter differs between lanes once its loop is left, and so does the outer phi that takes it.
define amdgpu_kernel void @test(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  br label %outer
outer:
  %is_first = phi i1 [ true, %entry ], [ false, %latch ]
  %last = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %last, ptr addrspace(1) %own
  br label %inner
inner:
  %count = phi i32 [ 0, %outer ], [ %next, %inner ]
  %next = add i32 %count, 3
  %again = icmp ult i32 %next, %id
  br i1 %again, label %inner, label %latch
latch:
  br i1 %is_first, label %outer, label %exit
exit:
  ret void
}
