; Lanes call different functions through one instruction.
define internal i64 @double(i64 %x) noinline {
  %result = shl i64 %x, 1
  ret i64 %result
}

define internal i64 @negate(i64 %x) noinline {
  %result = sub i64 0, %x
  ret i64 %result
}

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %argument = load i64, ptr addrspace(1) %own
  %is_odd = trunc i32 %id to i1
  %callee = select i1 %is_odd, ptr @double, ptr @negate
  %result = call i64 %callee(i64 %argument)
  store i64 %result, ptr addrspace(1) %own
  ret void
}
