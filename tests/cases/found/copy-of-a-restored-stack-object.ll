; A copy must not be read from its source once `stackrestore` has given that source's bytes to another object.

define amdgpu_kernel void @test(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %copy = alloca [400 x i32], addrspace(5)
  %extra = and i32 %n, 3
  %length = add i32 %extra, 400
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  %source = alloca i32, i32 %length, addrspace(5)
  store i32 %id, ptr addrspace(5) %source
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %copy, ptr addrspace(5) %source, i32 1600, i1 false)
  call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
  %next = alloca i32, i32 %length, addrspace(5)
  store volatile i32 777, ptr addrspace(5) %next
  %x = load i32, ptr addrspace(5) %copy
  %at = getelementptr i32, ptr addrspace(5) %copy, i32 %id
  store volatile i32 0, ptr addrspace(5) %at
  store i32 %x, ptr addrspace(1) %own
  ret void
}
