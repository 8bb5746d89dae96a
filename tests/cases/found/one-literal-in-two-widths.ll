; A literal that is read as a dword and as two takes two places on the constant bus, of which GCN has one.

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %word = load i32, ptr addrspace(1) %at
  %wide = zext i32 %word to i64
  %product = mul i64 %wide, 1000
  %sum = add i64 %product, 1000
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
