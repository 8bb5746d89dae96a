; The object that is not chosen keeps all eight bits of its byte.

define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %src
  %a = alloca i8, addrspace(5)
  %b = alloca i8, addrspace(5)
  store i8 200, ptr addrspace(5) %a
  store i8 200, ptr addrspace(5) %b
  %c = trunc i32 %id to i1
  %p = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b
  %q = select i1 %c, ptr addrspace(5) %b, ptr addrspace(5) %a
  store i1 true, ptr addrspace(5) %p
  %v = load i8, ptr addrspace(5) %q
  %r = zext i8 %v to i32
  store i32 %r, ptr addrspace(1) %own
  ret void
}
