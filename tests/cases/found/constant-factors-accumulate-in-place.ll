; targets: gfx942/64 gfx90a/64 gfx900/64 gfx1030/32
; A multiply-add with no register among its factors has no short form that accumulates.

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = uitofp i32 %id to float
  %y = call float @llvm.fma.f32(float 1024.0, float 1024.0, float %x)
  %z = call float @llvm.fma.f32(float 2.0, float 1000.0, float %y)
  store float %z, ptr addrspace(1) %at
  ret void
}
