; The wave skips the first predecessor of a boolean phi when no lane goes there, so the phi's mask starts as anything.
define amdgpu_kernel void @test(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %is_low = icmp ult i32 %id, 20
  br i1 %is_low, label %low, label %high
low:
  %old = load volatile i32, ptr addrspace(1) %at
  %is_less = icmp ult i32 %old, %n
  br label %join
high:
  %other = load volatile i32, ptr addrspace(1) %at
  %is_negative = icmp slt i32 %other, 0
  br label %join
join:
  %flag = phi i1 [ %is_less, %low ], [ %is_negative, %high ]
  %result = select i1 %flag, i32 %id, i32 %n
  store i32 %result, ptr addrspace(1) %at
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
