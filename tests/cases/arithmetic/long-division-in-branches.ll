; A 64-bit division branches on the size of its operands. Lanes differ in that, the same pair is divided on both sides
; of a branch and after it, and one pair is uniform.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i64 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr <2 x i64>, ptr addrspace(1) %in, i32 %id
  %noise = load <2 x i64>, ptr addrspace(1) %from
  br label %loop

loop:
  %shift = phi i64 [ 1, %entry ], [ %next, %join ]
  %sum = phi i64 [ 0, %entry ], [ %total, %join ]
  %x = extractelement <2 x i64> %noise, i32 0
  %y = extractelement <2 x i64> %noise, i32 1
  %own.shift = and i64 %x, 31
  %amount = add i64 %own.shift, %shift
  %a = ashr i64 %x, %amount
  %even = ashr i64 %y, %amount
  %b = or i64 %even, 1
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %odd, label %other

odd:
  %quotient = sdiv i64 %a, %b
  store volatile i64 %quotient, ptr addrspace(1) %own
  br label %join

other:
  %remainder = srem i64 %a, %b
  br label %join

join:
  %either = phi i64 [ %quotient, %odd ], [ %remainder, %other ]
  %again = sdiv i64 %a, %b
  %rest = srem i64 %a, %b
  %twice = shl i64 %shift, 1
  %u = lshr i64 %n, %shift
  %w = lshr i64 %n, %twice
  %v = or i64 %w, 1
  %uniform = udiv i64 %u, %v
  %uniform.rest = urem i64 %u, %v
  %s0 = mul i64 %sum, 31
  %s1 = add i64 %s0, %either
  %s2 = xor i64 %s1, %again
  %s3 = add i64 %s2, %rest
  %s4 = xor i64 %s3, %uniform
  %s5 = add i64 %s4, %uniform.rest
  %short = lshr i64 %u, 8
  %mixed = urem i64 %short, %b
  %total = add i64 %s5, %mixed
  %next = add i64 %shift, 6
  %more = icmp ult i64 %next, 32
  br i1 %more, label %loop, label %done

done:
  %slot = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i64 %total, ptr addrspace(1) %slot
  ret void
}
