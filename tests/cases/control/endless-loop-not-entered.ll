; No lane enters the loops that have no exit, so the wave must pass them by.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %square = mul i32 %id, %id
  %never = icmp eq i32 %square, 2
  br i1 %never, label %spin, label %next
spin:
  store volatile i32 0, ptr addrspace(1) null
  br label %spin
next:
  %nor = icmp eq i32 %square, 3
  br i1 %nor, label %idle, label %exit
idle:
  br label %idle
exit:
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %square, ptr addrspace(1) %slot0
  ret void
}
