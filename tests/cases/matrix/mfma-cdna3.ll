; Doubles, bfloats, sparse factors, and 8-bit floats, which mean other numbers on each of these chips.
; targets: gfx942/64 gfx950/64
; launch: grid=64 block=64
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [64 x i8], ptr addrspace(1) %in, i32 %lane
  %to = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %lane

  %x.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %x.bytes = load i8, ptr addrspace(1) %x.bytes.at, align 4
  %x = sitofp i8 %x.bytes to double
  %y.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 4
  %y.bytes = load i8, ptr addrspace(1) %y.bytes.at, align 4
  %y = sitofp i8 %y.bytes to double
  %z.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 8
  %z.bytes = load <4 x i8>, ptr addrspace(1) %z.bytes.at, align 4
  %z = sitofp <4 x i8> %z.bytes to <4 x double>
  %doubles = call <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double %x, double %y, <4 x double> %z, i32 0, i32 0, i32 0)
  %doubles.to = getelementptr i8, ptr addrspace(1) %to, i32 0
  store <4 x double> %doubles, ptr addrspace(1) %doubles.to, align 4

  %small = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %x, double %y, double %x, i32 0, i32 0, i32 0)
  %small.to = getelementptr i8, ptr addrspace(1) %to, i32 32
  store double %small, ptr addrspace(1) %small.to, align 4

  %c.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 12
  %c.bytes = load <4 x i8>, ptr addrspace(1) %c.bytes.at, align 4
  %c = sitofp <4 x i8> %c.bytes to <4 x float>
  %a.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %a.bytes = load <4 x i8>, ptr addrspace(1) %a.bytes.at, align 4
  %a.float = sitofp <4 x i8> %a.bytes to <4 x bfloat>
  %a = bitcast <4 x bfloat> %a.float to <4 x i16>
  %b.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 20
  %b.bytes = load <4 x i8>, ptr addrspace(1) %b.bytes.at, align 4
  %b.float = sitofp <4 x i8> %b.bytes to <4 x bfloat>
  %b = bitcast <4 x bfloat> %b.float to <4 x i16>
  %brain = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16bf16.1k(<4 x i16> %a, <4 x i16> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  %brain.to = getelementptr i8, ptr addrspace(1) %to, i32 40
  store <4 x float> %brain, ptr addrspace(1) %brain.to, align 4

  %p.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 24
  %p.bits = load i64, ptr addrspace(1) %p.bits.at, align 4
  %p.small = and i64 %p.bits, -4629771061636907073
  %p = or i64 %p.small, 2314885530818453536
  %q.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 32
  %q.bits = load i64, ptr addrspace(1) %q.bits.at, align 4
  %q.small = and i64 %q.bits, -4629771061636907073
  %q = or i64 %q.small, 2314885530818453536
  %bytes = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.fp8.bf8(i64 %p, i64 %q, <4 x float> %c, i32 0, i32 0, i32 0)
  %bytes.to = getelementptr i8, ptr addrspace(1) %to, i32 56
  store <4 x float> %bytes, ptr addrspace(1) %bytes.to, align 4

  %s.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 40
  %s.bytes = load <4 x i8>, ptr addrspace(1) %s.bytes.at, align 4
  %s = sitofp <4 x i8> %s.bytes to <4 x half>
  %t.bytes.at = getelementptr i8, ptr addrspace(1) %from, i32 44
  %t.bytes = load <8 x i8>, ptr addrspace(1) %t.bytes.at, align 4
  %t = sitofp <8 x i8> %t.bytes to <8 x half>
  %indices.at = getelementptr i8, ptr addrspace(1) %from, i32 52
  %indices = load i32, ptr addrspace(1) %indices.at, align 4
  %sparse = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %s, <8 x half> %t, <4 x float> %c, i32 %indices, i32 0, i32 2)
  %sparse.to = getelementptr i8, ptr addrspace(1) %to, i32 72
  store <4 x float> %sparse, ptr addrspace(1) %sparse.to, align 4

  ret void
}
