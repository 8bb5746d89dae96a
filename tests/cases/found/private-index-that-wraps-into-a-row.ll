; Twelve times the factor is four, modulo 2^32.

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %rows = alloca [2 x [3 x i32]], align 4, addrspace(5)
  store <6 x i32> <i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, ptr addrspace(5) %rows, align 4
  %element = and i32 %id, 3
  %index = mul i32 %element, 715827883
  %at = getelementptr [3 x i32], ptr addrspace(5) %rows, i32 %index
  %value = load i32, ptr addrspace(5) %at
  store i32 %value, ptr addrspace(1) %own
  ret void
}
