; targets: gfx90a/64 gfx942/64
; A splat may not read the pair that its float was given in a branch: the other half is not defined after the join.

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <2 x float>, ptr addrspace(1) %out, i32 %id
  %x = uitofp i32 %id to float
  %first = insertelement <2 x float> poison, float %x, i32 0
  %few = icmp ult i32 %id, 20
  br i1 %few, label %pair, label %join
pair:
  %y = fadd float %x, 7.0
  %both = insertelement <2 x float> %first, float %y, i32 1
  %squares = fmul <2 x float> %both, %both
  store volatile <2 x float> %squares, ptr addrspace(1) %at
  br label %join
join:
  %splat = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  %scaled = fmul <2 x float> %splat, <float 3.0, float 5.0>
  store <2 x float> %scaled, ptr addrspace(1) %at
  ret void
}
