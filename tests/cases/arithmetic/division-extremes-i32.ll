; Division goes through a float reciprocal, whose error is greatest at these pairs.
; launch: grid=144 block=144
@edges = internal addrspace(4) constant [12 x i32] [
  i32 1, i32 2, i32 3, i32 -1,
  i32 -2, i32 2147483647, i32 -2147483648, i32 -2147483647,
  i32 16777215, i32 16777217, i32 65535, i32 -65537]

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %row = udiv i32 %id, 12
  %column = urem i32 %id, 12
  %a.address = getelementptr i32, ptr addrspace(4) @edges, i32 %row
  %a = load i32, ptr addrspace(4) %a.address
  %b.address = getelementptr i32, ptr addrspace(4) @edges, i32 %column
  %b = load i32, ptr addrspace(4) %b.address
  %udiv = udiv i32 %a, %b
  %urem = urem i32 %a, %b
  %is_minus_one = icmp eq i32 %b, -1
  %divisor = select i1 %is_minus_one, i32 -3, i32 %b
  %sdiv = sdiv i32 %a, %divisor
  %srem = srem i32 %a, %divisor
  %by_seven = udiv i32 %a, 7
  %by_least = sdiv i32 %a, -2147483648
  %a.narrow = and i32 %a, 16777215
  %b.masked = and i32 %b, 16777215
  %b.narrow = or i32 %b.masked, 1
  %narrow = urem i32 %a.narrow, %b.narrow
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %udiv, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %urem, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i32 %sdiv, ptr addrspace(1) %slot2
  %slot3 = getelementptr i64, ptr addrspace(1) %own, i32 3
  store i32 %srem, ptr addrspace(1) %slot3
  %slot4 = getelementptr i64, ptr addrspace(1) %own, i32 4
  store i32 %by_seven, ptr addrspace(1) %slot4
  %slot5 = getelementptr i64, ptr addrspace(1) %own, i32 5
  store i32 %by_least, ptr addrspace(1) %slot5
  %slot6 = getelementptr i64, ptr addrspace(1) %own, i32 6
  store i32 %narrow, ptr addrspace(1) %slot6
  ret void
}
