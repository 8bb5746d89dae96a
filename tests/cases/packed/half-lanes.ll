; Pairs of halves with each lane picked and negated by itself, and scalar chains that are joined into pairs.
; configurations: 12
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %a.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a.bits = load <4 x i16>, ptr addrspace(1) %a.bits.at
  %b.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 8
  %b.bits = load <4 x i16>, ptr addrspace(1) %b.bits.at
  %c.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %c.bits = load <4 x i16>, ptr addrspace(1) %c.bits.at
  %a.small = and <4 x i16> %a.bits, splat (i16 u0xBFFF)
  %a = bitcast <4 x i16> %a.small to <4 x half>
  %b.small = and <4 x i16> %b.bits, splat (i16 u0xBFFF)
  %b = bitcast <4 x i16> %b.small to <4 x half>
  %c.small = and <4 x i16> %c.bits, splat (i16 u0xBFFF)
  %c = bitcast <4 x i16> %c.small to <4 x half>
  %swapped = shufflevector <4 x half> %b, <4 x half> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 3>
  %minus = fneg <4 x half> %c
  %alternating = shufflevector <4 x half> %c, <4 x half> %minus, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  %apart = shufflevector <4 x half> %a, <4 x half> %b, <4 x i32> <i32 0, i32 5, i32 3, i32 2>
  %fused = call <4 x half> @llvm.fma.v4f16(<4 x half> %a, <4 x half> %swapped, <4 x half> %alternating)
  %fused.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store <4 x half> %fused, ptr addrspace(1) %fused.slot
  %difference = fsub <4 x half> %apart, %alternating
  %difference.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store <4 x half> %difference, ptr addrspace(1) %difference.slot
  %inline = fmul <4 x half> %a, splat (half -2.0)
  %inline.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store <4 x half> %inline, ptr addrspace(1) %inline.slot
  %literal = fmul <4 x half> %a, splat (half 3.5)
  %literal.slot = getelementptr i8, ptr addrspace(1) %own, i32 24
  store <4 x half> %literal, ptr addrspace(1) %literal.slot
  %unequal = fmul <4 x half> %a, <half 1.0, half 0.0, half 0.0, half 5.0>
  %unequal.slot = getelementptr i8, ptr addrspace(1) %own, i32 32
  store <4 x half> %unequal, ptr addrspace(1) %unequal.slot
  %short = trunc i32 %word to i8
  %scale = sitofp i8 %short to half
  %a0 = extractelement <4 x half> %a, i32 0
  %b0 = extractelement <4 x half> %b, i32 3
  %product0 = fmul half %a0, %scale
  %sum0 = fsub half %b0, %product0
  %square0 = call half @llvm.fma.f16(half %sum0, half 0.5, half %a0)
  %lanes0 = insertelement <4 x half> poison, half %square0, i32 0
  %a1 = extractelement <4 x half> %a, i32 1
  %b1 = extractelement <4 x half> %b, i32 2
  %product1 = fmul half %a1, %scale
  %sum1 = fsub half %b1, %product1
  %square1 = call half @llvm.fma.f16(half %sum1, half 0.5, half %a1)
  %lanes1 = insertelement <4 x half> %lanes0, half %square1, i32 1
  %a2 = extractelement <4 x half> %a, i32 2
  %b2 = extractelement <4 x half> %b, i32 1
  %product2 = fmul half %a2, %scale
  %sum2 = fsub half %b2, %product2
  %square2 = call half @llvm.fma.f16(half %sum2, half 0.5, half %a2)
  %lanes2 = insertelement <4 x half> %lanes1, half %square2, i32 2
  %a3 = extractelement <4 x half> %a, i32 3
  %b3 = extractelement <4 x half> %b, i32 0
  %product3 = fmul half %a3, %scale
  %sum3 = fsub half %b3, %product3
  %square3 = call half @llvm.fma.f16(half %sum3, half 0.5, half %a3)
  %lanes3 = insertelement <4 x half> %lanes2, half %square3, i32 3
  %joined = fadd <4 x half> %lanes3, %c
  %joined.slot = getelementptr i8, ptr addrspace(1) %own, i32 40
  store <4 x half> %joined, ptr addrspace(1) %joined.slot
  ret void
}
