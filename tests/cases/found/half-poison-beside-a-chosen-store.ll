; The object that is not chosen keeps its one good half.
; passes: sroa
; configurations: 12

define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %src
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %h = trunc i32 %x to i16
  %pair = insertelement <2 x i16> poison, i16 %h, i32 0
  store <2 x i16> %pair, ptr addrspace(5) %b
  store i32 1, ptr addrspace(5) %a
  %c = icmp ult i32 %id, 1000
  %p = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b
  store i32 %id, ptr addrspace(5) %p
  %v = load i16, ptr addrspace(5) %b
  %r = zext i16 %v to i32
  store i32 %r, ptr addrspace(1) %own
  ret void
}
