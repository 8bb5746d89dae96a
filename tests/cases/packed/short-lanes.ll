; Two shorts to a register, with swapped, repeated and constant lanes.
; configurations: 12
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %a.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %a = load <4 x i16>, ptr addrspace(1) %a.at
  %b.at = getelementptr i8, ptr addrspace(1) %from, i32 8
  %b = load <4 x i16>, ptr addrspace(1) %b.at
  %c.at = getelementptr i8, ptr addrspace(1) %from, i32 16
  %c = load <4 x i16>, ptr addrspace(1) %c.at
  %amounts = and <4 x i16> %b, splat (i16 15)
  %swapped = shufflevector <4 x i16> %b, <4 x i16> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 3>
  %add = add <4 x i16> %a, %swapped
  %add.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store <4 x i16> %add, ptr addrspace(1) %add.slot
  %sub = sub <4 x i16> %a, %swapped
  %sub.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store <4 x i16> %sub, ptr addrspace(1) %sub.slot
  %mul = mul <4 x i16> %a, %swapped
  %mul.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store <4 x i16> %mul, ptr addrspace(1) %mul.slot
  %shl = shl <4 x i16> %a, %amounts
  %shl.slot = getelementptr i8, ptr addrspace(1) %own, i32 24
  store <4 x i16> %shl, ptr addrspace(1) %shl.slot
  %lshr = lshr <4 x i16> %a, %amounts
  %lshr.slot = getelementptr i8, ptr addrspace(1) %own, i32 32
  store <4 x i16> %lshr, ptr addrspace(1) %lshr.slot
  %ashr = ashr <4 x i16> %a, %amounts
  %ashr.slot = getelementptr i8, ptr addrspace(1) %own, i32 40
  store <4 x i16> %ashr, ptr addrspace(1) %ashr.slot
  %smin = call <4 x i16> @llvm.smin.v4i16(<4 x i16> %a, <4 x i16> %c)
  %smin.slot = getelementptr i8, ptr addrspace(1) %own, i32 48
  store <4 x i16> %smin, ptr addrspace(1) %smin.slot
  %smax = call <4 x i16> @llvm.smax.v4i16(<4 x i16> %a, <4 x i16> %c)
  %smax.slot = getelementptr i8, ptr addrspace(1) %own, i32 56
  store <4 x i16> %smax, ptr addrspace(1) %smax.slot
  %umin = call <4 x i16> @llvm.umin.v4i16(<4 x i16> %a, <4 x i16> %c)
  %umin.slot = getelementptr i8, ptr addrspace(1) %own, i32 64
  store <4 x i16> %umin, ptr addrspace(1) %umin.slot
  %umax = call <4 x i16> @llvm.umax.v4i16(<4 x i16> %a, <4 x i16> %c)
  %umax.slot = getelementptr i8, ptr addrspace(1) %own, i32 72
  store <4 x i16> %umax, ptr addrspace(1) %umax.slot
  %uadd.sat = call <4 x i16> @llvm.uadd.sat.v4i16(<4 x i16> %a, <4 x i16> %c)
  %uadd.sat.slot = getelementptr i8, ptr addrspace(1) %own, i32 80
  store <4 x i16> %uadd.sat, ptr addrspace(1) %uadd.sat.slot
  %sadd.sat = call <4 x i16> @llvm.sadd.sat.v4i16(<4 x i16> %a, <4 x i16> %c)
  %sadd.sat.slot = getelementptr i8, ptr addrspace(1) %own, i32 88
  store <4 x i16> %sadd.sat, ptr addrspace(1) %sadd.sat.slot
  %usub.sat = call <4 x i16> @llvm.usub.sat.v4i16(<4 x i16> %a, <4 x i16> %c)
  %usub.sat.slot = getelementptr i8, ptr addrspace(1) %own, i32 96
  store <4 x i16> %usub.sat, ptr addrspace(1) %usub.sat.slot
  %ssub.sat = call <4 x i16> @llvm.ssub.sat.v4i16(<4 x i16> %a, <4 x i16> %c)
  %ssub.sat.slot = getelementptr i8, ptr addrspace(1) %own, i32 104
  store <4 x i16> %ssub.sat, ptr addrspace(1) %ssub.sat.slot
  %abs = call <4 x i16> @llvm.abs.v4i16(<4 x i16> %a, i1 false)
  %abs.slot = getelementptr i8, ptr addrspace(1) %own, i32 112
  store <4 x i16> %abs, ptr addrspace(1) %abs.slot
  %product = mul <4 x i16> %b, %c
  %mad = add <4 x i16> %product, %a
  %mad.slot = getelementptr i8, ptr addrspace(1) %own, i32 120
  store <4 x i16> %mad, ptr addrspace(1) %mad.slot
  %small = call <4 x i16> @llvm.smax.v4i16(<4 x i16> %a, <4 x i16> splat (i16 3))
  %small.slot = getelementptr i8, ptr addrspace(1) %own, i32 128
  store <4 x i16> %small, ptr addrspace(1) %small.slot
  %negative = call <4 x i16> @llvm.smax.v4i16(<4 x i16> %a, <4 x i16> splat (i16 -2))
  %negative.slot = getelementptr i8, ptr addrspace(1) %own, i32 136
  store <4 x i16> %negative, ptr addrspace(1) %negative.slot
  %large = call <4 x i16> @llvm.smax.v4i16(<4 x i16> %a, <4 x i16> splat (i16 -1000))
  %large.slot = getelementptr i8, ptr addrspace(1) %own, i32 144
  store <4 x i16> %large, ptr addrspace(1) %large.slot
  %mixed = call <4 x i16> @llvm.smax.v4i16(<4 x i16> %a, <4 x i16> <i16 0, i16 16256, i16 -1, i16 7>)
  %mixed.slot = getelementptr i8, ptr addrspace(1) %own, i32 152
  store <4 x i16> %mixed, ptr addrspace(1) %mixed.slot
  %equal = bitcast i64 %long to <4 x i16>
  %uniform = mul <4 x i16> %equal, %equal
  %uniform.slot = getelementptr i8, ptr addrspace(1) %own, i32 160
  store <4 x i16> %uniform, ptr addrspace(1) %uniform.slot
  ret void
}
