; Dense and sparse products, with each element held once among 32 lanes.
; targets: gfx1200/32
; launch: grid=32 block=32
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [128 x i8], ptr addrspace(1) %in, i32 %lane
  %to = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %lane

  %a.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a.bytes = load <8 x i8>, ptr addrspace(1) %a.bytes.at, align 4
  %a = sitofp <8 x i8> %a.bytes to <8 x half>
  %b.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 8
  %b.bytes = load <8 x i8>, ptr addrspace(1) %b.bytes.at, align 4
  %b = sitofp <8 x i8> %b.bytes to <8 x half>
  %c.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %c.bytes = load <8 x i8>, ptr addrspace(1) %c.bytes.at, align 4
  %c = sitofp <8 x i8> %c.bytes to <8 x float>
  %floats = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x float> %c)
  %floats.to = getelementptr i8, ptr addrspace(1) %to, i32 0
  store <8 x float> %floats, ptr addrspace(1) %floats.to, align 4

  %halves = call <8 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x half> %a, i1 false)
  %halves.to = getelementptr i8, ptr addrspace(1) %to, i32 32
  store <8 x half> %halves, ptr addrspace(1) %halves.to, align 4

  %i.at = getelementptr i8, ptr addrspace(1) %from, i32 24
  %i = load i32, ptr addrspace(1) %i.at, align 4
  %j.at = getelementptr i8, ptr addrspace(1) %from, i32 28
  %j = load i32, ptr addrspace(1) %j.at, align 4
  %k.at = getelementptr i8, ptr addrspace(1) %from, i32 32
  %k = load <8 x i32>, ptr addrspace(1) %k.at, align 4
  %nibbles = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 false, i32 %i, i1 true, i32 %j, <8 x i32> %k, i1 false)
  %nibbles.to = getelementptr i8, ptr addrspace(1) %to, i32 48
  store <8 x i32> %nibbles, ptr addrspace(1) %nibbles.to, align 4

  %p.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 64
  %p.bits = load <2 x i32>, ptr addrspace(1) %p.bits.at, align 4
  %p.small = and <2 x i32> %p.bits, splat (i32 -1077952577)
  %p = or <2 x i32> %p.small, splat (i32 538976288)
  %q.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 72
  %q.bits = load <2 x i32>, ptr addrspace(1) %q.bits.at, align 4
  %q.small = and <2 x i32> %q.bits, splat (i32 -1077952577)
  %q = or <2 x i32> %q.small, splat (i32 538976288)
  %bytes = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.bf8.fp8(<2 x i32> %p, <2 x i32> %q, <8 x float> %c)
  %bytes.to = getelementptr i8, ptr addrspace(1) %to, i32 80
  store <8 x float> %bytes, ptr addrspace(1) %bytes.to, align 4

  %t.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 80
  %t.bytes = load <16 x i8>, ptr addrspace(1) %t.bytes.at, align 4
  %t = sitofp <16 x i8> %t.bytes to <16 x half>
  %indices.at = getelementptr i8, ptr addrspace(1) %from, i32 96
  %indices = load i16, ptr addrspace(1) %indices.at, align 4
  %sparse = call <8 x float> @llvm.amdgcn.swmmac.f32.16x16x32.f16(<8 x half> %a, <16 x half> %t, <8 x float> %c, i16 %indices)
  %sparse.to = getelementptr i8, ptr addrspace(1) %to, i32 112
  store <8 x float> %sparse, ptr addrspace(1) %sparse.to, align 4

  ret void
}
