; The module's own function has the name of a library function.

define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %src
  %f = uitofp i32 %id to float
  %g = call float @_Z5floorf(float %f) nobuiltin
  %r = bitcast float %g to i32
  store i32 %r, ptr addrspace(1) %own
  ret void
}
define float @_Z5floorf(float %x) {
  %y = fadd float %x, 1.0
  ret float %y
}
