; The top bits of the index are shifted out of a 32-bit address.

define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %src
  %t = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> <i32 10, i32 11, i32 12, i32 13>, ptr addrspace(5) %t, align 4
  %m = and i32 %x, -1073741821
  %o = shl i32 %m, 2
  %p = getelementptr inbounds i8, ptr addrspace(5) %t, i32 %o
  %r = load i32, ptr addrspace(5) %p
  store i32 %r, ptr addrspace(1) %own
  ret void
}
