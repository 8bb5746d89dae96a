; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.exp2.f32(float) #0

; Function Attrs: mustprogress nofree norecurse nounwind willreturn
define amdgpu_kernel void @softmax(ptr addrspace(1) inreg writeonly captures(none) %0, ptr addrspace(1) inreg readonly captures(none) %1, i32 inreg %2, ptr addrspace(1) inreg readnone captures(none) %3, ptr addrspace(1) inreg readnone captures(none) %4) local_unnamed_addr #1 {
  %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %7 = and i32 %6, 127
  %8 = and i32 %6, 31
  %9 = lshr i32 %7, 5
  %10 = or disjoint i32 %7, 128
  %11 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %12 = mul i32 %2, %11
  %13 = add i32 %12, %7
  %14 = add i32 %12, %10
  %15 = icmp slt i32 %7, %2
  %16 = icmp slt i32 %10, %2
  %17 = sext i32 %14 to i64
  %18 = getelementptr float, ptr addrspace(1) %1, i64 %17
  br i1 %15, label %19, label %23

19:                                               ; preds = %5
  %20 = sext i32 %13 to i64
  %21 = getelementptr float, ptr addrspace(1) %1, i64 %20
  %22 = load <1 x float>, ptr addrspace(1) %21, align 4
  br label %23

23:                                               ; preds = %19, %5
  %24 = phi <1 x float> [ %22, %19 ], [ splat (float 0xFFF0000000000000), %5 ]
  %25 = extractelement <1 x float> %24, i64 0
  br i1 %16, label %26, label %28

26:                                               ; preds = %23
  %27 = load <1 x float>, ptr addrspace(1) %18, align 4
  br label %28

28:                                               ; preds = %26, %23
  %29 = phi <1 x float> [ %27, %26 ], [ splat (float 0xFFF0000000000000), %23 ]
  %30 = extractelement <1 x float> %29, i64 0
  %31 = tail call float @llvm.maxnum.f32(float %25, float %30)
  %32 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %31, i32 280, i32 15, i32 15, i1 true)
  %33 = tail call float @llvm.maxnum.f32(float %31, float %32)
  %34 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %33, i32 276, i32 15, i32 15, i1 true)
  %35 = tail call float @llvm.maxnum.f32(float %33, float %34)
  %36 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %35, i32 274, i32 15, i32 15, i1 true)
  %37 = tail call float @llvm.maxnum.f32(float %35, float %36)
  %38 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %37, i32 273, i32 15, i32 15, i1 true)
  %39 = tail call float @llvm.maxnum.f32(float %37, float %38)
  %40 = bitcast float %39 to i32
  %41 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %40, i32 -1, i32 -1, i1 true, i1 false)
  %42 = bitcast i32 %41 to float
  %43 = tail call float @llvm.maxnum.f32(float %39, float %42)
  %44 = tail call float @llvm.amdgcn.readlane.f32(float %43, i32 31)
  %45 = icmp eq i32 %8, 0
  %46 = getelementptr float, ptr addrspace(3) @global_smem, i32 %9
  br i1 %45, label %47, label %48

47:                                               ; preds = %28
  store float %44, ptr addrspace(3) %46, align 4
  br label %48

48:                                               ; preds = %47, %28
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %49 = icmp samesign ult i32 %7, 4
  %50 = getelementptr float, ptr addrspace(3) @global_smem, i32 %7
  br i1 %49, label %51, label %53

51:                                               ; preds = %48
  %52 = load float, ptr addrspace(3) %50, align 4
  br label %53

53:                                               ; preds = %51, %48
  %54 = phi float [ %52, %51 ], [ 0.000000e+00, %48 ]
  %55 = bitcast float %54 to i32
  %56 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %55, i32 %55, i32 78, i32 15, i32 15, i1 false)
  %57 = bitcast i32 %56 to float
  %58 = tail call float @llvm.maxnum.f32(float %54, float %57)
  %59 = bitcast float %58 to i32
  %60 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %59, i32 %59, i32 177, i32 15, i32 15, i1 false)
  %61 = and i32 %6, 3
  %62 = icmp eq i32 %61, 0
  %63 = and i1 %49, %62
  br i1 %63, label %64, label %67

64:                                               ; preds = %53
  %65 = bitcast i32 %60 to float
  %66 = tail call float @llvm.maxnum.f32(float %58, float %65)
  store float %66, ptr addrspace(3) %50, align 4
  br label %67

67:                                               ; preds = %64, %53
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %68 = load float, ptr addrspace(3) @global_smem, align 16
  %69 = fsub float %25, %68
  %70 = fsub float %30, %68
  %71 = fmul float %69, 0x3FF7154760000000
  %72 = tail call float @llvm.exp2.f32(float %71)
  %73 = fmul float %70, 0x3FF7154760000000
  %74 = tail call float @llvm.exp2.f32(float %73)
  %75 = sext i32 %13 to i64
  %76 = getelementptr float, ptr addrspace(1) %0, i64 %75
  %77 = getelementptr float, ptr addrspace(1) %0, i64 %17
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %78 = fadd float %72, %74
  %79 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %78, i32 280, i32 15, i32 15, i1 true)
  %80 = fadd float %78, %79
  %81 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %80, i32 276, i32 15, i32 15, i1 true)
  %82 = fadd float %80, %81
  %83 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %82, i32 274, i32 15, i32 15, i1 true)
  %84 = fadd float %82, %83
  %85 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %84, i32 273, i32 15, i32 15, i1 true)
  %86 = fadd float %84, %85
  %87 = bitcast float %86 to i32
  %88 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %87, i32 -1, i32 -1, i1 true, i1 false)
  %89 = bitcast i32 %88 to float
  %90 = fadd float %86, %89
  %91 = tail call float @llvm.amdgcn.readlane.f32(float %90, i32 31)
  br i1 %45, label %92, label %93

92:                                               ; preds = %67
  store float %91, ptr addrspace(3) %46, align 4
  br label %93

93:                                               ; preds = %92, %67
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %49, label %94, label %96

94:                                               ; preds = %93
  %95 = load float, ptr addrspace(3) %50, align 4
  br label %96

96:                                               ; preds = %94, %93
  %97 = phi float [ %95, %94 ], [ 0.000000e+00, %93 ]
  %98 = bitcast float %97 to i32
  %99 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %98, i32 %98, i32 78, i32 15, i32 15, i1 false)
  %100 = bitcast i32 %99 to float
  %101 = fadd float %97, %100
  %102 = bitcast float %101 to i32
  %103 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %102, i32 %102, i32 177, i32 15, i32 15, i1 false)
  br i1 %63, label %104, label %107

104:                                              ; preds = %96
  %105 = bitcast i32 %103 to float
  %106 = fadd float %101, %105
  store float %106, ptr addrspace(3) %50, align 4
  br label %107

107:                                              ; preds = %104, %96
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %108 = load float, ptr addrspace(3) @global_smem, align 16
  %109 = fdiv float %74, %108
  br i1 %15, label %110, label %113

110:                                              ; preds = %107
  %111 = fdiv float %72, %108
  %112 = insertelement <1 x float> poison, float %111, i64 0
  store <1 x float> %112, ptr addrspace(1) %76, align 4
  br label %113

113:                                              ; preds = %110, %107
  br i1 %16, label %114, label %116

114:                                              ; preds = %113
  %115 = insertelement <1 x float> poison, float %109, i64 0
  store <1 x float> %115, ptr addrspace(1) %77, align 4
  br label %116

116:                                              ; preds = %114, %113
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #0

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.readlane.f32(float, i32) #4

attributes #0 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #2 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #4 = { convergent nocallback nofree nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
