; The shapes that every CDNA has, with factors shared between blocks, and one product accumulated into another.
; targets: gfx908/64 gfx90a/64 gfx942/64 gfx950/64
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
  %tile = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  %chained = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> %b, <4 x half> %a, <4 x float> %tile, i32 2, i32 3, i32 0)
  %chained.to = getelementptr i8, ptr addrspace(1) %to, i32 0
  store <4 x float> %chained, ptr addrspace(1) %chained.to, align 4

  %large = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %b, <16 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %large.to = getelementptr i8, ptr addrspace(1) %to, i32 16
  store <16 x float> %large, ptr addrspace(1) %large.to, align 4

  %x.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 12
  %x.bytes = load i8, ptr addrspace(1) %x.bytes.at, align 4
  %x = sitofp i8 %x.bytes to float
  %y.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %y.bytes = load i8, ptr addrspace(1) %y.bytes.at, align 4
  %y = sitofp i8 %y.bytes to float
  %blocks = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %x, float %y, <16 x float> zeroinitializer, i32 1, i32 1, i32 3)
  %blocks.to = getelementptr i8, ptr addrspace(1) %to, i32 80
  store <16 x float> %blocks, ptr addrspace(1) %blocks.to, align 4

  %i.at = getelementptr i8, ptr addrspace(1) %from, i32 20
  %i = load i32, ptr addrspace(1) %i.at, align 4
  %j.at = getelementptr i8, ptr addrspace(1) %from, i32 24
  %j = load i32, ptr addrspace(1) %j.at, align 4
  %k.at = getelementptr i8, ptr addrspace(1) %from, i32 28
  %k = load <4 x i32>, ptr addrspace(1) %k.at, align 4
  %bytes = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 %i, i32 %j, <4 x i32> %k, i32 0, i32 0, i32 5)
  %bytes.to = getelementptr i8, ptr addrspace(1) %to, i32 144
  store <4 x i32> %bytes, ptr addrspace(1) %bytes.to, align 4

  ret void
}
