; A lane that a DPP move skips keeps its old value, which only some operations pass over.
; configurations: 12
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %bits = and i32 %x, 768
  %takes.part = icmp ne i32 %bits, 0
  br i1 %takes.part, label %some, label %done

some:
  %f = sitofp i32 %x to float
  %bounded.moved = call float @llvm.amdgcn.update.dpp.f32(float poison, float %f, i32 273, i32 15, i32 15, i1 true)
  %bounded = fsub float %f, %bounded.moved
  %bounded.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store float %bounded, ptr addrspace(1) %bounded.slot
  %zero.moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 274, i32 15, i32 15, i1 false)
  %zero = sub i32 %x, %zero.moved
  %zero.slot = getelementptr i8, ptr addrspace(1) %own, i32 4
  store i32 %zero, ptr addrspace(1) %zero.slot
  %rows.moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 257, i32 5, i32 15, i1 false)
  %rows = add i32 %rows.moved, %x
  %rows.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store i32 %rows, ptr addrspace(1) %rows.slot
  %identity.moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 2147483647, i32 %x, i32 276, i32 10, i32 15, i1 false)
  %identity = call i32 @llvm.smin.i32(i32 %x, i32 %identity.moved)
  %identity.slot = getelementptr i8, ptr addrspace(1) %own, i32 12
  store i32 %identity, ptr addrspace(1) %identity.slot
  %other.moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 276, i32 15, i32 15, i1 false)
  %other = or i32 %x, %other.moved
  %other.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store i32 %other, ptr addrspace(1) %other.slot
  %unordered.moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 258, i32 5, i32 15, i1 false)
  %unordered = sub i32 %unordered.moved, %x
  %unordered.slot = getelementptr i8, ptr addrspace(1) %own, i32 20
  store i32 %unordered, ptr addrspace(1) %unordered.slot
  br label %done

done:
  ret void
}
