; On CDNA 2 and 3 a pair must start at an even register, but arguments and results arrive wherever they fall.
define internal { i32, i64 } @pick(i32 %index, ptr addrspace(1) %table, i64 %key, i1 %is_twice) noinline {
entry:
  %at = getelementptr i64, ptr addrspace(1) %table, i32 %index
  %first = load i64, ptr addrspace(1) %at
  br i1 %is_twice, label %twice, label %done

twice:
  %second = load i64, ptr addrspace(1) %table
  %amount = and i64 %second, 63
  %shifted = lshr i64 %key, %amount
  br label %done

done:
  %term = phi i64 [ %key, %entry ], [ %shifted, %twice ]
  %sum = add i64 %first, %term
  %part = insertvalue { i32, i64 } poison, i32 %index, 0
  %result = insertvalue { i32, i64 } %part, i64 %sum, 1
  ret { i32, i64 } %result
}

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i64 %key) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %id to i1
  %result = call { i32, i64 } @pick(i32 %id, ptr addrspace(1) %in, i64 %key, i1 %is_odd)
  %index = extractvalue { i32, i64 } %result, 0
  %sum = extractvalue { i32, i64 } %result, 1
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %index
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
