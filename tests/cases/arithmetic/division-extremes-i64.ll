; Division goes through a float reciprocal, whose error is greatest at these pairs.
; launch: grid=144 block=144
@edges = internal addrspace(4) constant [12 x i64] [
  i64 1, i64 3, i64 -1, i64 -2,
  i64 9223372036854775807, i64 -9223372036854775808, i64 -9223372036854775807, i64 4294967295,
  i64 4294967296, i64 4294967297, i64 9007199254740993, i64 -4294967296]

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %row = udiv i32 %id, 12
  %column = urem i32 %id, 12
  %a.address = getelementptr i64, ptr addrspace(4) @edges, i32 %row
  %a = load i64, ptr addrspace(4) %a.address
  %b.address = getelementptr i64, ptr addrspace(4) @edges, i32 %column
  %b = load i64, ptr addrspace(4) %b.address
  %udiv = udiv i64 %a, %b
  %urem = urem i64 %a, %b
  %is_minus_one = icmp eq i64 %b, -1
  %divisor = select i1 %is_minus_one, i64 -3, i64 %b
  %sdiv = sdiv i64 %a, %divisor
  %srem = srem i64 %a, %divisor
  %by_seven = udiv i64 %a, 7
  %by_least = sdiv i64 %a, -9223372036854775808
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i64 %udiv, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i64 %urem, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i64 %sdiv, ptr addrspace(1) %slot2
  %slot3 = getelementptr i64, ptr addrspace(1) %own, i32 3
  store i64 %srem, ptr addrspace(1) %slot3
  %slot4 = getelementptr i64, ptr addrspace(1) %own, i32 4
  store i64 %by_seven, ptr addrspace(1) %slot4
  %slot5 = getelementptr i64, ptr addrspace(1) %own, i32 5
  store i64 %by_least, ptr addrspace(1) %slot5
  ret void
}
