; Scalar loads and lane reads ignore exec. With no lane in the block, their addresses are wild.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %square = mul i32 %id, %id
  %never = icmp eq i32 %square, 2
  br i1 %never, label %wild, label %exit
wild:
  %pointer = load ptr addrspace(4), ptr addrspace(1) %in
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %square)
  %address = getelementptr i32, ptr addrspace(4) %pointer, i32 %first
  %loaded = load i32, ptr addrspace(4) %address
  br label %exit
exit:
  %result = phi i32 [ %loaded, %wild ], [ %id, %entry ]
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %result, ptr addrspace(1) %slot0
  ret void
}
