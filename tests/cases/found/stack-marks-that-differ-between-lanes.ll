; Lanes that leave a loop on different trips restore different stack pointers, and each keeps what lies below its own.

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %trips = and i32 %id, 7
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %kept = alloca i32, addrspace(5)
  store volatile i32 %id, ptr addrspace(5) %kept
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, %trips
  br i1 %again, label %loop, label %done
done:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
  %other = alloca i32, i32 %next, addrspace(5)
  store volatile i32 -1, ptr addrspace(5) %other
  %value = load volatile i32, ptr addrspace(5) %kept
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}
