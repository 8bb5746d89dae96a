; Lanes that leave an array's scope early may not free the array of those that stay.

define amdgpu_kernel void @test(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %bit = and i32 %n, 1
  %size = or i32 %bit, 2
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %size, addrspace(5)
  store volatile i32 %id, ptr addrspace(5) %array
  %early = icmp ult i32 %id, 9
  br i1 %early, label %leave, label %stay
leave:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
  store i32 7, ptr addrspace(1) %at
  ret void
stay:
  %other = alloca i32, i32 %size, addrspace(5)
  store volatile i32 -1, ptr addrspace(5) %other
  %kept = load volatile i32, ptr addrspace(5) %array
  store i32 %kept, ptr addrspace(1) %at
  ret void
}
