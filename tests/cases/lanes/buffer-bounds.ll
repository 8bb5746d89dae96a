; Loads, stores and atomics that run off the end of their buffers, and a permute whose reach depends on the chip.
; targets: gfx900/64 gfx942/64 gfx1030/32 gfx1100/64 gfx1200/64
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %sums) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %item, 4
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 808, i32 822243328)
  %target = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 1028, i32 822243328)
  %records = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %sums, i16 8, i64 40, i32 159744)
  %row = call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %source, i32 %offset, i32 0, i32 0)
  %first = extractelement <4 x i32> %row, i32 0
  %old = call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.add.i32(i32 %first, ptr addrspace(8) %records, i32 %item, i32 4, i32 0, i32 0)
  %moved = call i32 @llvm.amdgcn.ds.bpermute(i32 %offset, i32 %old)
  %changed = insertelement <4 x i32> %row, i32 %moved, i32 1
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %changed, ptr addrspace(8) %target, i32 %offset, i32 0, i32 0)
  ret void
}
