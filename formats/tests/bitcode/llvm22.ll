; Each record that LLVM 22 writes and comber reads. `llvm22.bc` is made from this.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

%node = type { ptr, i16, <{ i8, i32 }> }

@table = protected addrspace(1) externally_initialized global [4 x i16] [i16 1, i16 -2, i16 3, i16 4], section ".data.table", align 8
@0 = private addrspace(4) constant [4 x i8] c"a\22b\00", align 1
@link = addrspace(1) global %node { ptr @helper, i16 undef, <{ i8, i32 }> <{ i8 1, i32 -7 }> }, align 8
@bits = internal addrspace(4) constant { <3 x i1>, i128, <2 x half> } { <3 x i1> <i1 true, i1 false, i1 true>, i128 -2, <2 x half> splat (half 1.0) }, align 8
@inside = weak addrspace(1) global ptr addrspace(1) getelementptr inbounds inrange(-2, 2) (i8, ptr addrspace(1) @table, i64 2), align 8
@tile = internal addrspace(3) global [8 x float] poison, align 16
@dynamic = external hidden addrspace(3) global [0 x i8], align 4
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @bits to ptr)], section "llvm.metadata"
@second_half = alias i16, getelementptr (i8, ptr addrspace(1) @table, i64 4)

define linkonce_odr hidden signext i16 @helper(ptr addrspace(5) byval(%node) align 8 %copy, i32 noundef range(i32 1, 9) %n, ptr readonly captures(none) initializes((0, 4)) %p) #0 {
  %field = getelementptr inbounds nuw %node, ptr addrspace(5) %copy, i32 %n, i32 1
  %x = load i16, ptr addrspace(5) %field, align 8, !range !5
  ret i16 %x
}

define amdgpu_kernel void @arithmetic(ptr addrspace(1) noalias %out, i32 %a, float %x, <4 x float> %v) #1 !reqd_work_group_size !3 !kernel_arg_type !4 !dbg !13 {
entry:
  %sum = add nuw nsw i32 %a, -100000, !dbg !15
    #dbg_value(i32 %sum, !14, !DIExpression(), !15)
  %quotient = sdiv exact i32 %sum, 3, !dbg !15
  %either = or disjoint i32 %quotient, ptrtoint (ptr addrspace(3) @dynamic to i32)
  %narrow = trunc nuw i32 %either to i8
  %wide = zext nneg i8 %narrow to i128
  %product = mul i128 %wide, -18446744073709551617
  %less = icmp samesign ult i128 %product, 5
  %ratio = fdiv arcp afn float %x, 2.5, !fpmath !6
  %negated = fneg nnan float %ratio
  %chosen = select nsz i1 %less, float %negated, float 0.0
  %frozen = freeze float %chosen
  %inserted = insertelement <4 x float> %v, float %frozen, i32 %a
  %shuffled = shufflevector <4 x float> %inserted, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, <3 x i32> <i32 7, i32 poison, i32 0>
  %ordered = fcmp fast oge <3 x float> %shuffled, zeroinitializer
  %lane = extractelement <3 x i1> %ordered, i64 2
  %pair = insertvalue { i8, { i1, double } } { i8 1, { i1, double } { i1 false, double -0.5 } }, i1 %lane, 1, 0
  %member = extractvalue { i8, { i1, double } } %pair, 1, 1
  store volatile double %member, ptr addrspace(1) %out, align 4, !nontemporal !7
  ret void
}

define amdgpu_kernel void @flow(ptr addrspace(1) %out, i32 %count) #1 {
entry:
  %slot = alloca %node, align 16, addrspace(5)
  %sized = alloca i32, i32 %count, align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %out, i64 16) ]
  br label %loop
exit:
  %old = atomicrmw umax ptr addrspace(1) %out, i32 %next syncscope("agent-one-as") monotonic, align 4, !amdgpu.no.remote.memory !8
  %exchange = cmpxchg weak ptr %address, i32 %old, i32 0 syncscope("workgroup") release acquire, align 4, !noalias.addrspace !9
  %matched = extractvalue { i32, i1 } %exchange, 1
  fence syncscope("workgroup") seq_cst, !mmra !10
  %seen = load atomic i16, ptr addrspace(1) @second_half acquire, align 2
  store atomic i16 %seen, ptr addrspace(3) @tile syncscope("singlethread") release, align 2
  switch i32 %old, label %done [ i32 1, label %never  i32 -1, label %done ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = phi ptr [ addrspacecast (ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @tile, i32 4) to ptr), %entry ], [ null, %loop ]
  %id = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %half = call signext i16 @helper(ptr addrspace(5) byval(%node) align 8 %slot, i32 %id, ptr %address) #2
  %root = tail call afn float @llvm.sqrt.f32(float 2.0)
  %moved = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,v"(i32 %i)
  %lanes = call i64 @llvm.read_register.i64(metadata !16)
  call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 4 %sized, ptr addrspace(4) align 2 @0, i32 4, i1 false)
  %next = add i32 %i, %moved
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %exit, !llvm.loop !11
never:
  unreachable
done:
  call void (i32, ...) @report(i32 1, i1 %matched, float %root)
  ret void
}

declare extern_weak void @report(i32, ...)

attributes #0 = { mustprogress nounwind memory(argmem: read) "denormal-fp-math"="dynamic,dynamic" }
attributes #1 = { convergent "amdgpu-no-queue-ptr" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-cpu"="gfx1100" "uniform-work-group-size"="true" }
attributes #2 = { noinline }

!llvm.module.flags = !{!0, !17}
!opencl.ocl.version = !{!1}
!llvm.printf.fmts = !{!2}
!llvm.dbg.cu = !{!18}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 2, i32 0}
!2 = !{!"1:1:4:%d"}
!3 = !{i32 64, i32 1, i32 1}
!4 = !{!"double*", !"int", !"float", !"float4"}
!5 = !{i16 2, i16 4, i16 10, i16 12}
!6 = !{float 2.5}
!7 = !{i32 1}
!8 = !{}
!9 = !{i32 5, i32 6}
!10 = !{!"amdgpu-synchronize-as", !"local"}
!11 = distinct !{!11, !12}
!12 = !{!"llvm.loop.unroll.count", i32 4}
!13 = distinct !DISubprogram(name: "arithmetic", scope: !19, file: !19, type: !DISubroutineType(types: !8), spFlags: DISPFlagDefinition, unit: !18)
!14 = !DILocalVariable(name: "sum", scope: !13, file: !19)
!15 = !DILocation(line: 1, scope: !13)
!16 = !{!"exec"}
!17 = !{i32 2, !"Debug Info Version", i32 3}
!18 = distinct !DICompileUnit(language: DW_LANG_C, file: !19, emissionKind: FullDebug)
!19 = !DIFile(filename: "k.c", directory: "")

define i32 @virtual_call(ptr addrspace(1) %method) {
  %result = call addrspace(1) i32 %method()
  ret i32 %result
}
