@local_0 = internal unnamed_addr addrspace(3) global [4 x float] undef, align 16
define amdgpu_kernel void @E_4(float* noalias align 32 %data0) #0
{
  %reg_0 = alloca [1 x float]
  %local_0 = addrspacecast [4 x float] addrspace(3)* @local_0 to [4 x float]*
  %v0 = load float, float* %data0
  %v1 = call float @llvm.sqrt.float(float %v0)
  %v2 = call half @llvm.exp2.half(half 0x3FF0000000000000)
tail call void @llvm.amdgcn.s.barrier()
fence syncscope("workgroup") acquire
  br label %end
end: store float %v1, float* %reg_0
  ret void
}
attributes #0 = { alwaysinline nounwind "no-builtins" "amdgpu-flat-work-group-size"="1,4" }
