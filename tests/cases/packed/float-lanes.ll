; Pairs of floats with each lane picked and negated by itself, and scalar chains that are joined into pairs.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %a.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a.bits = load <4 x i32>, ptr addrspace(1) %a.bits.at
  %b.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %b.bits = load <4 x i32>, ptr addrspace(1) %b.bits.at
  %c.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 32
  %c.bits = load <4 x i32>, ptr addrspace(1) %c.bits.at
  %a.small = and <4 x i32> %a.bits, splat (i32 u0xBFFFFFFF)
  %a = bitcast <4 x i32> %a.small to <4 x float>
  %b.small = and <4 x i32> %b.bits, splat (i32 u0xBFFFFFFF)
  %b = bitcast <4 x i32> %b.small to <4 x float>
  %c.small = and <4 x i32> %c.bits, splat (i32 u0xBFFFFFFF)
  %c = bitcast <4 x i32> %c.small to <4 x float>
  %swapped = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 3>
  %minus = fneg <4 x float> %c
  %alternating = shufflevector <4 x float> %c, <4 x float> %minus, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  %apart = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 5, i32 3, i32 2>
  %fused = call <4 x float> @llvm.fma.v4f32(<4 x float> %a, <4 x float> %swapped, <4 x float> %alternating)
  %fused.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store <4 x float> %fused, ptr addrspace(1) %fused.slot
  %difference = fsub <4 x float> %apart, %alternating
  %difference.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store <4 x float> %difference, ptr addrspace(1) %difference.slot
  %inline = fmul <4 x float> %a, splat (float -2.0)
  %inline.slot = getelementptr i8, ptr addrspace(1) %own, i32 32
  store <4 x float> %inline, ptr addrspace(1) %inline.slot
  %literal = fmul <4 x float> %a, splat (float 3.5)
  %literal.slot = getelementptr i8, ptr addrspace(1) %own, i32 48
  store <4 x float> %literal, ptr addrspace(1) %literal.slot
  %unequal = fmul <4 x float> %a, <float 1.0, float 0.0, float 0.0, float 5.0>
  %unequal.slot = getelementptr i8, ptr addrspace(1) %own, i32 64
  store <4 x float> %unequal, ptr addrspace(1) %unequal.slot
  %short = trunc i32 %word to i8
  %scale = sitofp i8 %short to float
  %a0 = extractelement <4 x float> %a, i32 0
  %b0 = extractelement <4 x float> %b, i32 3
  %product0 = fmul float %a0, %scale
  %sum0 = fsub float %b0, %product0
  %square0 = call float @llvm.fma.f32(float %sum0, float 0.5, float %a0)
  %lanes0 = insertelement <4 x float> poison, float %square0, i32 0
  %a1 = extractelement <4 x float> %a, i32 1
  %b1 = extractelement <4 x float> %b, i32 2
  %product1 = fmul float %a1, %scale
  %sum1 = fsub float %b1, %product1
  %square1 = call float @llvm.fma.f32(float %sum1, float 0.5, float %a1)
  %lanes1 = insertelement <4 x float> %lanes0, float %square1, i32 1
  %a2 = extractelement <4 x float> %a, i32 2
  %b2 = extractelement <4 x float> %b, i32 1
  %product2 = fmul float %a2, %scale
  %sum2 = fsub float %b2, %product2
  %square2 = call float @llvm.fma.f32(float %sum2, float 0.5, float %a2)
  %lanes2 = insertelement <4 x float> %lanes1, float %square2, i32 2
  %a3 = extractelement <4 x float> %a, i32 3
  %b3 = extractelement <4 x float> %b, i32 0
  %product3 = fmul float %a3, %scale
  %sum3 = fsub float %b3, %product3
  %square3 = call float @llvm.fma.f32(float %sum3, float 0.5, float %a3)
  %lanes3 = insertelement <4 x float> %lanes2, float %square3, i32 3
  %joined = fadd <4 x float> %lanes3, %c
  %joined.slot = getelementptr i8, ptr addrspace(1) %own, i32 80
  store <4 x float> %joined, ptr addrspace(1) %joined.slot
  ret void
}
