; Each form of minimum and maximum has its own rule for NaNs and for the two zeros.
; launch: grid=64 block=64
@edges = internal addrspace(4) constant [8 x float] [
  float 0.0, float -0.0, float 1.0, float -1.0,
  float 0.5, float 0x7FF0000000000000, float 0xFFF0000000000000, float 0x7FF8000000000000]

define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %row = udiv i32 %id, 8
  %column = urem i32 %id, 8
  %a.address = getelementptr float, ptr addrspace(4) @edges, i32 %row
  %a = load float, ptr addrspace(4) %a.address
  %b.address = getelementptr float, ptr addrspace(4) @edges, i32 %column
  %b = load float, ptr addrspace(4) %b.address
  %minnum = call float @llvm.minnum.f32(float %a, float %b)
  %maxnum = call float @llvm.maxnum.f32(float %a, float %b)
  %minimum = call float @llvm.minimum.f32(float %a, float %b)
  %maximum = call float @llvm.maximum.f32(float %a, float %b)
  %minimumnum = call float @llvm.minimumnum.f32(float %a, float %b)
  %maximumnum = call float @llvm.maximumnum.f32(float %a, float %b)
  %median = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float 0.5)
  %above = call float @llvm.maxnum.f32(float %a, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %above, float 1.0)
  %below = call float @llvm.minnum.f32(float %a, float 4.0)
  %bounded = call float @llvm.maxnum.f32(float %below, float -2.0)
  %is_less = fcmp olt float %a, %b
  %lesser = select i1 %is_less, float %a, float %b
  %is_not_less = fcmp uge float %a, %b
  %greater = select i1 %is_not_less, float %a, float %b
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store float %minnum, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store float %maxnum, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store float %minimum, ptr addrspace(1) %slot2
  %slot3 = getelementptr i64, ptr addrspace(1) %own, i32 3
  store float %maximum, ptr addrspace(1) %slot3
  %slot4 = getelementptr i64, ptr addrspace(1) %own, i32 4
  store float %minimumnum, ptr addrspace(1) %slot4
  %slot5 = getelementptr i64, ptr addrspace(1) %own, i32 5
  store float %maximumnum, ptr addrspace(1) %slot5
  %slot6 = getelementptr i64, ptr addrspace(1) %own, i32 6
  store float %median, ptr addrspace(1) %slot6
  %slot7 = getelementptr i64, ptr addrspace(1) %own, i32 7
  store float %clamped, ptr addrspace(1) %slot7
  %slot8 = getelementptr i64, ptr addrspace(1) %own, i32 8
  store float %bounded, ptr addrspace(1) %slot8
  %slot9 = getelementptr i64, ptr addrspace(1) %own, i32 9
  store float %lesser, ptr addrspace(1) %slot9
  %slot10 = getelementptr i64, ptr addrspace(1) %own, i32 10
  store float %greater, ptr addrspace(1) %slot10
  ret void
}
