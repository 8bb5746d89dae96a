; Some choice of the first `undef` breaks the promise, so a pass may make the result poison.
; launch: grid=3 block=3 seed=63222
; passes: instcombine
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, i1 %flag) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %inverse = xor i1 %flag, true
  %first = icmp eq i1 %flag, undef
  %second = icmp eq i1 %inverse, undef
  %wide.first = zext nneg i1 %first to i32
  %wide.second = zext nneg i1 %second to i32
  store i32 %wide.first, ptr addrspace(1) %own
  %beside = getelementptr i32, ptr addrspace(1) %own, i32 1
  store i32 %wide.second, ptr addrspace(1) %beside
  ret void
}
