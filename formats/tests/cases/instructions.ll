; Every instruction, with its flags and metadata.
target triple = "amdgcn-amd-amdhsa"

%pair = type { i16, [3 x %inner] }
%inner = type <{ i8, float }>

define <2 x float> @arithmetic(i32 range(i32 1, 9) %a, i65 %wide, <2 x float> %v, half %h, bfloat %b, double %d) {
  %1 = add nuw nsw i32 %a, -1
  %2 = udiv exact i32 %1, 3
  %3 = or disjoint i32 %2, u0xF0000000
  %4 = mul i65 %wide, -18446744073709551615
  %5 = trunc nuw i65 %4 to i32
  %6 = icmp samesign ult i32 %3, %5
  %7 = fdiv arcp contract <2 x float> %v, <float 1.5, float 0x7FF4000000000000>, !fpmath !0
  %8 = fcmp nnan ueq half %h, 0xH3C00
  %9 = fpext bfloat %b to float
  %10 = fmul fast double %d, 1.000000e-03
  %11 = insertelement <2 x float> splat (float -0.0), float %9, i32 %a
  %12 = shufflevector <2 x float> %7, <2 x float> %11, <2 x i32> <i32 3, i32 undef>
  %13 = select nsz i1 %6, <2 x float> %12, <2 x float> zeroinitializer
  %14 = freeze <2 x float> %13
  %15 = uitofp nneg i32 %a to float
  ret <2 x float> %14
}

define float @aggregates(%pair %p, ptr addrspace(1) %base, i32 %i, <2 x i16> %lanes) {
  %changed = insertvalue %pair %p, float 2.0, 1, 2, 1
  %member = extractvalue %pair %changed, 1, 0, 1
  %fixed = getelementptr inbounds %pair, ptr addrspace(1) %base, i64 1, i32 1, i32 2, i32 1
  %moving = getelementptr nusw nuw %pair, ptr addrspace(1) %fixed, i32 0, i32 1, i32 %i, i32 1
  %same = getelementptr %pair, ptr addrspace(1) %moving, i32 0, i32 0
  %many = getelementptr float, ptr addrspace(1) %same, <2 x i16> %lanes
  store %pair { i16 1, [3 x %inner] zeroinitializer }, ptr addrspace(1) %same
  ret float %member
}

define { i32, i1 } @memory(ptr %p, ptr addrspace(3) %shared, i32 %n) {
  %array = alloca [5 x i16], addrspace(5)
  %dynamic = alloca i64, i32 %n, align 16, addrspace(5)
  %a = load i32, ptr %p, !range !1, !invariant.load !2, !amdgpu.noclobber !2, !tbaa !2
  %b = load atomic volatile i32, ptr %p syncscope("agent-one-as") acquire, align 8
  store i32 %a, ptr addrspace(3) %shared, align 2, !nontemporal !3
  %c = atomicrmw fadd ptr %p, float 1.0 syncscope("one-as") monotonic, !noalias.addrspace !4, !amdgpu.no.remote.memory !2
  %d = cmpxchg weak ptr %p, i32 %a, i32 %b release acquire, !amdgpu.no.fine.grained.memory !2
  %old = extractvalue { i32, i1 } %d, 0
  %e = cmpxchg ptr addrspace(3) %shared, i32 %old, i32 0 syncscope("workgroup") seq_cst monotonic, align 4
  fence syncscope("workgroup") release, !mmra !5
  ret { i32, i1 } %e
}

define i32 @blocks_in_any_order(i32 %x) {
entry:
  br label %head
exit:
  %r = phi i32 [ %next, %head ], [ %next, %head ], [ 0, %orphan ]
  ret i32 %r
head:
  %i = phi i32 [ 0, %entry ], [ %next, %"läuft weiter" ]
  %next = add i32 %i, 1
  switch i32 %next, label %"läuft weiter" [ i32 4, label %exit
                                            i32 9, label %exit ]
"läuft weiter":
  br label %head, !llvm.loop !6
orphan:
  %self = add i32 %self, 1
  br label %exit
}

!0 = !{float 2.500000e+00}
!1 = !{i32 2, i32 4, i32 8, i32 16}
!2 = !{}
!3 = !{i32 1}
!4 = !{i32 5, i32 6}
!5 = !{!"amdgpu-synchronize-as", !"local"}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.unroll.count", i32 4}
