; Every kind of kernel argument and attribute that the metadata describes.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kinds(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) noalias writeonly %out,
    ptr addrspace(3) align 8 %shared, i8 %byte, <3 x i16> %vector, ptr addrspace(4) byref({ i32, i64 }) align 32 %pair,
    ptr %flat, ptr addrspace(4) %table, { i8, double } %record, i1 %n, i32 %"true", i32 %"1e3") {
  ret void
}

define protected amdgpu_kernel void @opencl(ptr addrspace(4) %image, ptr addrspace(4) %sampler, ptr addrspace(1) %data)
    "uniform-work-group-size"="true" "amdgpu-flat-work-group-size"="64,64" "amdgpu-max-num-workgroups"="4,5,6"
    !kernel_arg_type !1 !kernel_arg_base_type !1 !kernel_arg_access_qual !2 !kernel_arg_type_qual !3
    !kernel_arg_name !4 !reqd_work_group_size !5 !work_group_size_hint !5 !vec_type_hint !6 {
  ret void
}

define amdgpu_kernel void @bare() #0 {
  ret void
}

define weak_odr amdgpu_kernel void @"a name: with #odd parts; \C3\A9"(i8 %only) #0 {
  ret void
}

define amdgpu_kernel void @modes() "denormal-fp-math-f32"="preserve-sign,preserve-sign" "amdgpu-ieee"="false"
    "amdgpu-dx10-clamp"="false" "target-features"="+cumode" "amdgpu-no-hostcall-ptr" "amdgpu-no-queue-ptr" {
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr"
    "amdgpu-no-flat-scratch-init" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-z"
    "amdgpu-no-workitem-id-z" "amdgpu-no-lds-kernel-id" }

!opencl.ocl.version = !{!0}
!llvm.printf.fmts = !{!7}
!llvm.module.flags = !{!8}

!0 = !{i32 2, i32 0}
!1 = !{!"image2d_t", !"sampler_t", !"float*"}
!2 = !{!"read_only", !"none", !"none"}
!3 = !{!"", !"", !"const restrict volatile"}
!4 = !{!"picture", !"filter", !"weights"}
!5 = !{i32 8, i32 1, i32 8}
!6 = !{<4 x i16> poison, i32 0}
!7 = !{!"1:1:4:%d\5Cn"}
!8 = !{i32 1, !"amdhsa_code_object_version", i32 500}
