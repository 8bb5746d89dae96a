; Only the lanes that are on take part, whether their operands differ or not.
; configurations: 12
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %y = load i64, ptr addrspace(1) %from
  %bits = and i32 %x, 768
  %takes.part = icmp ne i32 %bits, 0
  br i1 %takes.part, label %some, label %done

some:
  %add = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)
  %add.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store i32 %add, ptr addrspace(1) %add.slot
  %sub = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %x, i32 0)
  %sub.slot = getelementptr i8, ptr addrspace(1) %own, i32 4
  store i32 %sub, ptr addrspace(1) %sub.slot
  %and = call i32 @llvm.amdgcn.wave.reduce.and.i32(i32 %x, i32 0)
  %and.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store i32 %and, ptr addrspace(1) %and.slot
  %or = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %x, i32 0)
  %or.slot = getelementptr i8, ptr addrspace(1) %own, i32 12
  store i32 %or, ptr addrspace(1) %or.slot
  %xor = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %x, i32 0)
  %xor.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store i32 %xor, ptr addrspace(1) %xor.slot
  %max = call i32 @llvm.amdgcn.wave.reduce.max.i32(i32 %x, i32 0)
  %max.slot = getelementptr i8, ptr addrspace(1) %own, i32 20
  store i32 %max, ptr addrspace(1) %max.slot
  %min = call i32 @llvm.amdgcn.wave.reduce.min.i32(i32 %x, i32 0)
  %min.slot = getelementptr i8, ptr addrspace(1) %own, i32 24
  store i32 %min, ptr addrspace(1) %min.slot
  %umax = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %x, i32 0)
  %umax.slot = getelementptr i8, ptr addrspace(1) %own, i32 28
  store i32 %umax, ptr addrspace(1) %umax.slot
  %umin = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %x, i32 0)
  %umin.slot = getelementptr i8, ptr addrspace(1) %own, i32 32
  store i32 %umin, ptr addrspace(1) %umin.slot
  %add.equal = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %word, i32 0)
  %add.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 36
  store i32 %add.equal, ptr addrspace(1) %add.equal.slot
  %sub.equal = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %word, i32 0)
  %sub.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 40
  store i32 %sub.equal, ptr addrspace(1) %sub.equal.slot
  %xor.equal = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %word, i32 0)
  %xor.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 44
  store i32 %xor.equal, ptr addrspace(1) %xor.equal.slot
  %umin.equal = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %word, i32 0)
  %umin.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 48
  store i32 %umin.equal, ptr addrspace(1) %umin.equal.slot
  %add.long = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 %y, i32 0)
  %add.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 56
  store i64 %add.long, ptr addrspace(1) %add.long.slot
  %max.long = call i64 @llvm.amdgcn.wave.reduce.max.i64(i64 %y, i32 0)
  %max.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 64
  store i64 %max.long, ptr addrspace(1) %max.long.slot
  %umin.long = call i64 @llvm.amdgcn.wave.reduce.umin.i64(i64 %y, i32 0)
  %umin.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 72
  store i64 %umin.long, ptr addrspace(1) %umin.long.slot
  %sub.equal.long = call i64 @llvm.amdgcn.wave.reduce.sub.i64(i64 %long, i32 0)
  %sub.equal.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 80
  store i64 %sub.equal.long, ptr addrspace(1) %sub.equal.long.slot
  %small = ashr i32 %x, 20
  %f = sitofp i32 %small to float
  %fadd = call float @llvm.amdgcn.wave.reduce.fadd.f32(float %f, i32 0)
  %fadd.slot = getelementptr i8, ptr addrspace(1) %own, i32 88
  store float %fadd, ptr addrspace(1) %fadd.slot
  %fsub = call float @llvm.amdgcn.wave.reduce.fsub.f32(float %f, i32 0)
  %fsub.slot = getelementptr i8, ptr addrspace(1) %own, i32 92
  store float %fsub, ptr addrspace(1) %fsub.slot
  %fmin = call float @llvm.amdgcn.wave.reduce.fmin.f32(float %f, i32 0)
  %fmin.slot = getelementptr i8, ptr addrspace(1) %own, i32 96
  store float %fmin, ptr addrspace(1) %fmin.slot
  %fmax = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %f, i32 0)
  %fmax.slot = getelementptr i8, ptr addrspace(1) %own, i32 100
  store float %fmax, ptr addrspace(1) %fmax.slot
  %sparse = and i32 %word, 268701761
  %wqm = call i32 @llvm.amdgcn.s.wqm.i32(i32 %sparse)
  %wqm.slot = getelementptr i8, ptr addrspace(1) %own, i32 104
  store i32 %wqm, ptr addrspace(1) %wqm.slot
  %quads = call i32 @llvm.amdgcn.s.quadmask.i32(i32 %sparse)
  %quads.slot = getelementptr i8, ptr addrspace(1) %own, i32 108
  store i32 %quads, ptr addrspace(1) %quads.slot
  %doubled = call i64 @llvm.amdgcn.s.bitreplicate(i32 %word)
  %doubled.slot = getelementptr i8, ptr addrspace(1) %own, i32 112
  store i64 %doubled, ptr addrspace(1) %doubled.slot
  %is.low = icmp ult i32 %x, 600000000
  %any = call i1 @llvm.amdgcn.wqm.vote(i1 %is.low)
  %vote = zext i1 %any to i32
  %vote.slot = getelementptr i8, ptr addrspace(1) %own, i32 120
  store i32 %vote, ptr addrspace(1) %vote.slot
  br label %done

done:
  ret void
}
