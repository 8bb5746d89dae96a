; Each result lies just beside a tie between two bfloats, and lands on the tie if it is first rounded to a float.
; launch: grid=16 block=16
define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %quarter = and i32 %id, 3
  %nudge = sub i32 %quarter, 1
  %odd = and i32 %id, 4
  %step = shl i32 %odd, 21
  %tie = add i32 %step, 1077936128
  %near = add i32 %tie, %nudge
  %negated = sub i32 0, %near
  %is_negative = icmp ugt i32 %id, 7
  %word = select i1 %is_negative, i32 %negated, i32 %near
  %wide = sext i32 %word to i96
  %raised = shl i96 %wide, 50
  %long = trunc i96 %raised to i64
  %factor = sitofp i32 %word to bfloat
  %unsigned = uitofp i32 %word to bfloat
  %from_wide = sitofp i96 %raised to bfloat
  %from_long = uitofp i64 %long to bfloat
  %addend = sitofp i32 %nudge to bfloat
  %fused = call bfloat @llvm.fma.bf16(bfloat %factor, bfloat 1.5, bfloat %addend)
  %a = insertelement <5 x bfloat> poison, bfloat %factor, i32 0
  %b = insertelement <5 x bfloat> %a, bfloat %unsigned, i32 1
  %c = insertelement <5 x bfloat> %b, bfloat %from_wide, i32 2
  %d = insertelement <5 x bfloat> %c, bfloat %from_long, i32 3
  %all = insertelement <5 x bfloat> %d, bfloat %fused, i32 4
  %own = getelementptr <5 x bfloat>, ptr addrspace(1) %out, i32 %id
  store <5 x bfloat> %all, ptr addrspace(1) %own
  ret void
}
