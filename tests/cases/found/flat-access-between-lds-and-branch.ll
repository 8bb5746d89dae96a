; On gfx1010 a branch between an LDS and a global access needs a wait, also when a flat access comes before it.
@cells = internal addrspace(3) global [70 x i32] poison

define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr i32, ptr addrspace(3) @cells, i32 %id
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %source = getelementptr i32, ptr %in, i32 %id
  store i32 %id, ptr addrspace(3) %cell
  %loaded = load i32, ptr %source
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %is_first_wave = icmp eq i32 %first, 0
  br i1 %is_first_wave, label %write, label %exit
write:
  store i32 %loaded, ptr addrspace(1) %own
  br label %exit
exit:
  ret void
}
