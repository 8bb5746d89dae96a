; Each 16 lanes compute with their own copy of the factors.
; targets: gfx1100/32 gfx1151/32
; launch: grid=32 block=32
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [128 x i8], ptr addrspace(1) %in, i32 %lane
  %to = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %lane

  %a.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a.bytes = load <16 x i8>, ptr addrspace(1) %a.bytes.at, align 4
  %a = sitofp <16 x i8> %a.bytes to <16 x half>
  %b.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %b.bytes = load <16 x i8>, ptr addrspace(1) %b.bytes.at, align 4
  %b = sitofp <16 x i8> %b.bytes to <16 x half>
  %c.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 32
  %c.bytes = load <8 x i8>, ptr addrspace(1) %c.bytes.at, align 4
  %c = sitofp <8 x i8> %c.bytes to <8 x float>
  %floats = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %b, <8 x float> %c)
  %floats.to = getelementptr i8, ptr addrspace(1) %to, i32 0
  store <8 x float> %floats, ptr addrspace(1) %floats.to, align 4

  %h.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 40
  %h.bytes = load <16 x i8>, ptr addrspace(1) %h.bytes.at, align 4
  %h = sitofp <16 x i8> %h.bytes to <16 x half>
  %halves = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.tied(<16 x half> %a, <16 x half> %b, <16 x half> %h, i1 true)
  %halves.to = getelementptr i8, ptr addrspace(1) %to, i32 32
  store <16 x half> %halves, ptr addrspace(1) %halves.to, align 4

  %i.at = getelementptr i8, ptr addrspace(1) %from, i32 56
  %i = load <4 x i32>, ptr addrspace(1) %i.at, align 4
  %j.at = getelementptr i8, ptr addrspace(1) %from, i32 72
  %j = load <4 x i32>, ptr addrspace(1) %j.at, align 4
  %k.at = getelementptr i8, ptr addrspace(1) %from, i32 88
  %k = load <8 x i32>, ptr addrspace(1) %k.at, align 4
  %bytes = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, <4 x i32> %i, i1 false, <4 x i32> %j, <8 x i32> %k, i1 true)
  %bytes.to = getelementptr i8, ptr addrspace(1) %to, i32 64
  store <8 x i32> %bytes, ptr addrspace(1) %bytes.to, align 4

  ret void
}
