; Dense and sparse products, with each element held once among 64 lanes.
; targets: gfx1200/64
; launch: grid=64 block=64
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [64 x i8], ptr addrspace(1) %in, i32 %lane
  %to = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %lane

  %a.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a.bytes = load <4 x i8>, ptr addrspace(1) %a.bytes.at, align 4
  %a = sitofp <4 x i8> %a.bytes to <4 x half>
  %b.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 4
  %b.bytes = load <4 x i8>, ptr addrspace(1) %b.bytes.at, align 4
  %b = sitofp <4 x i8> %b.bytes to <4 x half>
  %c.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 8
  %c.bytes = load <4 x i8>, ptr addrspace(1) %c.bytes.at, align 4
  %c = sitofp <4 x i8> %c.bytes to <4 x float>
  %floats = call <4 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<4 x half> %a, <4 x half> %b, <4 x float> %c)
  %floats.to = getelementptr i8, ptr addrspace(1) %to, i32 0
  store <4 x float> %floats, ptr addrspace(1) %floats.to, align 4

  %halves = call <4 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<4 x half> %a, <4 x half> %b, <4 x half> %a, i1 false)
  %halves.to = getelementptr i8, ptr addrspace(1) %to, i32 16
  store <4 x half> %halves, ptr addrspace(1) %halves.to, align 4

  %i.at = getelementptr i8, ptr addrspace(1) %from, i32 12
  %i = load i32, ptr addrspace(1) %i.at, align 4
  %j.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %j = load i32, ptr addrspace(1) %j.at, align 4
  %k.at = getelementptr i8, ptr addrspace(1) %from, i32 20
  %k = load <4 x i32>, ptr addrspace(1) %k.at, align 4
  %nibbles = call <4 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 false, i32 %i, i1 true, i32 %j, <4 x i32> %k, i1 false)
  %nibbles.to = getelementptr i8, ptr addrspace(1) %to, i32 24
  store <4 x i32> %nibbles, ptr addrspace(1) %nibbles.to, align 4

  %t.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 36
  %t.bytes = load <8 x i8>, ptr addrspace(1) %t.bytes.at, align 4
  %t = sitofp <8 x i8> %t.bytes to <8 x half>
  %indices.at = getelementptr i8, ptr addrspace(1) %from, i32 44
  %indices = load i8, ptr addrspace(1) %indices.at, align 4
  %sparse = call <4 x float> @llvm.amdgcn.swmmac.f32.16x16x32.f16(<4 x half> %a, <8 x half> %t, <4 x float> %c, i8 %indices)
  %sparse.to = getelementptr i8, ptr addrspace(1) %to, i32 40
  store <4 x float> %sparse, ptr addrspace(1) %sparse.to, align 4

  ret void
}
