; Denormal halves are normal floats, so they count even where float denormals are flushed.
; launch: grid=64 block=64
@edges = internal addrspace(4) constant [8 x half] [
  half 0xH0001, half 0xH03FF, half 0xH8200, half 0xH0400,
  half 0xH3C00, half 0xHBC01, half 0xH7BFF, half 0xH8000]

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %row = udiv i32 %id, 8
  %column = urem i32 %id, 8
  %a.address = getelementptr half, ptr addrspace(4) @edges, i32 %row
  %a = load half, ptr addrspace(4) %a.address
  %b.address = getelementptr half, ptr addrspace(4) @edges, i32 %column
  %b = load half, ptr addrspace(4) %b.address
  %a.wide = fpext half %a to float
  %b.wide = fpext half %b to float
  %fused = call float @llvm.fma.f32(float %a.wide, float %b.wide, float %a.wide)
  %product = fmul float %a.wide, %b.wide
  %sum = call float @llvm.fma.f32(float %a.wide, float 1.0, float %b.wide)
  %narrowed = fptrunc float %sum to half
  %narrow = call half @llvm.fma.f16(half %a, half %b, half %a)
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store float %fused, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store float %product, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store half %narrowed, ptr addrspace(1) %slot2
  %slot3 = getelementptr i64, ptr addrspace(1) %own, i32 3
  store half %narrow, ptr addrspace(1) %slot3
  ret void
}
