; The first array's size differs between lanes, and the second must lie beyond the largest.
define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %count = add i32 %id, 1
  %first = alloca i32, i32 %count, addrspace(5)
  %second = alloca i32, i32 %count, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %first, i32 %id
  store volatile i32 %id, ptr addrspace(5) %last
  %bytes = shl i32 %count, 2
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %second, i8 -1, i32 %bytes, i1 true)
  %kept = load volatile i32, ptr addrspace(5) %last
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %kept, ptr addrspace(1) %own
  ret void
}
