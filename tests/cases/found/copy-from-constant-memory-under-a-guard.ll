; The source of the copy is no valid address on the path that skips it.

define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %src
  %r = call i32 @get(ptr addrspace(4) null, i1 false, i32 %x)
  store i32 %r, ptr addrspace(1) %own
  ret void
}
define i32 @get(ptr addrspace(4) %table, i1 %has, i32 %i) noinline {
entry:
  %t = alloca [256 x i32], align 4, addrspace(5)
  br i1 %has, label %copy, label %join
copy:
  call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 4 %t, ptr addrspace(4) align 4 %table, i32 1024, i1 false)
  br label %join
join:
  %j = and i32 %i, 255
  %p = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %j
  %v = load i32, ptr addrspace(5) %p
  %r = select i1 %has, i32 %v, i32 7
  ret i32 %r
}
