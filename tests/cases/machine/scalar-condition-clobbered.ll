; Uniform comparisons are used after scalar additions, shifts and mask operations, which all write SCC.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i64 %a, i64 %b, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %is_less = icmp slt i64 %a, %b
  %low = trunc i64 %a to i32
  %is_small = icmp ult i32 %low, %n
  %sum = add i64 %a, %b
  %shifted = lshr i32 %n, 3
  %chosen = select i1 %is_small, i64 %sum, i64 %b
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %odd, label %join
odd:
  %difference = sub i64 %chosen, %a
  %wide = sext i1 %is_less to i64
  %mixed = xor i64 %difference, %wide
  store volatile i64 %mixed, ptr addrspace(1) %own
  br label %join
join:
  %merged = phi i64 [ %mixed, %odd ], [ %chosen, %entry ]
  br i1 %is_small, label %small, label %exit
small:
  store volatile i32 %shifted, ptr addrspace(1) %own
  br label %exit
exit:
  %last = select i1 %is_less, i32 %shifted, i32 %low
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i64 %merged, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %last, ptr addrspace(1) %slot1
  ret void
}
