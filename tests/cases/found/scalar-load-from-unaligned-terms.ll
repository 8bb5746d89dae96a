; Each address is aligned, but not its terms, whose low bits a scalar load would drop one by one.

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %any) {
  %high = and i32 %any, 60
  %three = or i32 %high, 3
  %wide = zext i32 %three to i64
  %odd = getelementptr inbounds i8, ptr addrspace(1) %in, i64 %wide
  %after_constant = getelementptr inbounds i8, ptr addrspace(1) %odd, i64 1
  %thrice = mul nuw i32 %three, 3
  %index = zext i32 %thrice to i64
  %after_index = getelementptr inbounds i8, ptr addrspace(1) %odd, i64 %index
  %first = load i32, ptr addrspace(1) %after_constant, align 4
  %second = load i32, ptr addrspace(1) %after_index, align 4
  %both = xor i32 %first, %second
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %both, ptr addrspace(1) %own
  ret void
}
