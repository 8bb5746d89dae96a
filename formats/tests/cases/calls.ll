; Attributes, calls and intrinsics.
define amdgpu_kernel void @kernel(ptr addrspace(1) noalias noundef readonly align 4 captures(none) %in, ptr addrspace(4) byref({ i32, i8 }) %0, float %x) #0 !kernel_arg_type !0 !kernel_arg_name !1 !reqd_work_group_size !2 !vec_type_hint !3 {
  %slot = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  %id = tail call noundef range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %likely = call i32 @llvm.expect.i32(i32 %id, i32 0)
  %zeros = call i32 @llvm.ctlz.i32(i32 %likely, i1 true)
  %root = call afn float @llvm.sqrt.f32(float %x), !fpmath !{float 3.0}
  %even = call float @llvm.rint.f32(float %root)
  %is_nan = call i1 @llvm.amdgcn.class.f32(float %even, i32 3)
  %in_class = call i1 @llvm.amdgcn.class.f32(float %even, i32 %zeros)
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %texel = call <4 x float> @llvm.amdgcn.image.load.2darray.v4f32.i32(i32 15, i32 0, i32 1, i32 %id, <8 x i32> poison, i32 0, i32 0)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.smax.i32(i32 1, ptr addrspace(8) poison, i32 0, i32 0, i32 0)
  %wrapped = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %in, i32 7, i32 2, i32 0, i1 false)
  %mode = call i32 @llvm.unheard.of.i32()
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) align 4 %slot, ptr addrspace(1) align 2 %in, i64 4, i1 false)
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %in, i64 4) ]
  %pure = call signext i8 @pure(ptr addrspace(5) byval(i32) %slot) #1
  %may_spin = call i32 @reader(ptr null)
  %returns = call i32 @reader(ptr null) willreturn noinline
  %printed = call i32 (ptr, ...) @printf(ptr null, double 1.0, i32 %id)
  %moved = call i32 asm sideeffect "v_mov_b32 $0,$1", "=v,v"(i32 %id)
  ret void
}

declare signext i8 @pure(ptr addrspace(5) byval(i32)) mustprogress memory(none)
declare i32 @reader(ptr) memory(argmem: read)
declare i32 @printf(ptr, ...)
declare
i32
@llvm.amdgcn.workitem.id.x() #1

attributes #0 = { convergent nounwind alignstack=4 "target-cpu"="gfx1100" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "uniform-work-group-size"="true" "amdgpu-no-queue-ptr" }
attributes #1 = { convergent }

!0 = !{!"float*", !"struct S", !"float"}
!1 = !{!"input", !"s", !"x"}
!2 = !{i32 64, i32 1, i32 1}
!3 = !{<4 x i32> undef, i32 1}
