; Results and loads that go straight into one half of a register. The halves in %a are denormal.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %a.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a.bits = load <2 x i16>, ptr addrspace(1) %a.bits.at
  %b.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 4
  %b.bits = load <2 x i16>, ptr addrspace(1) %b.bits.at
  %c.bits.at = getelementptr i8, ptr addrspace(1) %from, i32 8
  %c.bits = load i16, ptr addrspace(1) %c.bits.at
  %a.finite = and <2 x i16> %a.bits, splat (i16 u0x83FF)
  %a = bitcast <2 x i16> %a.finite to <2 x half>
  %a0 = extractelement <2 x half> %a, i32 0
  %a0.wide = fpext half %a0 to float
  %a1 = extractelement <2 x half> %a, i32 1
  %a1.wide = fpext half %a1 to float
  %b.finite = and <2 x i16> %b.bits, splat (i16 u0xDFFF)
  %b = bitcast <2 x i16> %b.finite to <2 x half>
  %b0 = extractelement <2 x half> %b, i32 0
  %b0.wide = fpext half %b0 to float
  %b1 = extractelement <2 x half> %b, i32 1
  %b1.wide = fpext half %b1 to float
  %c = sitofp i16 %c.bits to float
  %first = call float @llvm.fma.f32(float %a0.wide, float %c, float %b0.wide)
  %minus = fneg float %b0.wide
  %second = call float @llvm.fma.f32(float %c, float 0.25, float %minus)
  %first.half = fptrunc float %first to half
  %second.half = fptrunc float %second to half
  %fused.low = insertelement <2 x half> poison, half %first.half, i32 0
  %fused = insertelement <2 x half> %fused.low, half %second.half, i32 1
  %fused.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store <2 x half> %fused, ptr addrspace(1) %fused.slot
  %product = fmul float %a1.wide, %c
  %product.slot = getelementptr i8, ptr addrspace(1) %own, i32 4
  store float %product, ptr addrspace(1) %product.slot
  %difference = fsub float %c, %b1.wide
  %difference.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store float %difference, ptr addrspace(1) %difference.slot
  %c.half = fptrunc float %c to half
  %floor = call half @llvm.floor.f16(half %b1)
  %unary.low = insertelement <2 x half> poison, half %floor, i32 0
  %unary = insertelement <2 x half> %unary.low, half %c.half, i32 1
  %unary.slot = getelementptr i8, ptr addrspace(1) %own, i32 12
  store <2 x half> %unary, ptr addrspace(1) %unary.slot
  %sum = fadd half %a1, %b1
  %three = call half @llvm.fma.f16(half %a0, half %b1, half %b0)
  %unlike.low = insertelement <2 x half> poison, half %sum, i32 0
  %unlike = insertelement <2 x half> %unlike.low, half %three, i32 1
  %unlike.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store <2 x half> %unlike, ptr addrspace(1) %unlike.slot
  %kept = add i32 %id, %word
  %both = bitcast i32 %kept to <2 x i16>
  %short0.at = getelementptr i8, ptr addrspace(1) %from, i32 32
  %short0 = load i16, ptr addrspace(1) %short0.at
  %loaded0 = insertelement <2 x i16> %both, i16 %short0, i32 0
  %loaded0.slot = getelementptr i8, ptr addrspace(1) %own, i32 20
  store <2 x i16> %loaded0, ptr addrspace(1) %loaded0.slot
  %short1.at = getelementptr i8, ptr addrspace(1) %from, i32 48
  %short1 = load i16, ptr addrspace(1) %short1.at
  %loaded1 = insertelement <2 x i16> %both, i16 %short1, i32 1
  %loaded1.slot = getelementptr i8, ptr addrspace(1) %own, i32 24
  store <2 x i16> %loaded1, ptr addrspace(1) %loaded1.slot
  ret void
}
