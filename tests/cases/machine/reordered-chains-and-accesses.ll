; Later work is ready first, so it moves up: past other reads of its operands, within a loop that carries them, and
; as far as the stores and loads that touch the same bytes.
define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %table = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %trips = and i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %carried = phi i32 [ %id, %entry ], [ %bumped, %loop ]
  %wide = phi i64 [ -1, %entry ], [ %wider, %loop ]
  %first_at = getelementptr i32, ptr addrspace(1) %table, i32 %i
  %first = load i32, ptr addrspace(1) %first_at
  %shared = mul i32 %carried, 13
  %slow = mul i32 %first, %shared
  %slower = xor i32 %slow, %carried
  %index = and i32 %slower, 7
  %gathered_at = getelementptr i32, ptr addrspace(1) %own, i32 %index
  %gathered = load i32, ptr addrspace(1) %gathered_at
  %quick_index = and i32 %shared, 7
  %quick_at = getelementptr i32, ptr addrspace(1) %own, i32 %quick_index
  %before = load i32, ptr addrspace(1) %quick_at
  store i32 %id, ptr addrspace(1) %quick_at
  %mixed = add i32 %gathered, %before
  store i32 %mixed, ptr addrspace(1) %gathered_at
  %after = load i32, ptr addrspace(1) %own
  %extended = zext i32 %after to i64
  %wider = add i64 %wide, %extended
  %bumped = add i32 %carried, 5
  %next = add i32 %i, 1
  %again = icmp ule i32 %i, %trips
  br i1 %again, label %loop, label %exit
exit:
  %slot = getelementptr i64, ptr addrspace(1) %own, i32 4
  store i64 %wider, ptr addrspace(1) %slot
  ret void
}
