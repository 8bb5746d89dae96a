; What only older LLVM writes: typed pointers, keywords for memory effects, debug intrinsics and many more constant
; expressions. `llvm14.bc` is made from this.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; The table holds `%inner` before `%outer`, which it contains.
%outer = type { %inner addrspace(1)*, i32 }
%inner = type { [2 x %outer], i8 }
%image = type opaque

@root = addrspace(1) global %outer zeroinitializer, align 8
@squares = internal addrspace(4) constant [4 x i32] [i32 0, i32 1, i32 4, i32 9], align 4
@tile = internal addrspace(3) global [8 x float] undef, align 16
@look_up = alias i32 (i32), i32 (i32)* @square

define linkonce_odr i32 @square(i32 %n) readonly willreturn {
  %place = getelementptr inbounds [4 x i32], [4 x i32] addrspace(4)* @squares, i64 0, i32 %n
  %square = load i32, i32 addrspace(4)* %place, align 4, !invariant.load !0
  ret i32 %square
}

define amdgpu_kernel void @walk(%inner addrspace(1)* nocapture readonly %list, %image addrspace(4)* %picture, i32 addrspace(1)* %out) !dbg !2 {
  %copy = alloca %outer, align 8, addrspace(5)
  %field = getelementptr %inner, %inner addrspace(1)* %list, i64 1, i32 0, i64 1, i32 1
  %n = load i32, i32 addrspace(1)* %field, align 4
  call void @llvm.dbg.value(metadata i32 %n, metadata !3, metadata !DIExpression()), !dbg !4
  %square = call i32 @look_up(i32 %n) readnone, !dbg !4
  %bytes = bitcast i32 addrspace(1)* %out to i8 addrspace(1)*
  store i8 trunc (i32 lshr exact (i32 ptrtoint ([8 x float] addrspace(3)* @tile to i32), i32 2) to i8), i8 addrspace(1)* %bytes, align 1
  %chosen = add i32 %square, select (i1 icmp ult (i32 ptrtoint ([8 x float] addrspace(3)* @tile to i32), i32 64), i32 1, i32 2)
  %counted = call i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)* %out, i32 %chosen, i32 2, i32 0, i1 false)
  store float fneg (float bitcast (i32 ptrtoint ([8 x float] addrspace(3)* @tile to i32) to float)), float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @tile, i32 0, i32 3), align 4
  %moved = call i32 asm "v_mov_b32 $0, $1", "=v,v"(i32 %counted)
  store i32 %moved, i32 addrspace(1)* getelementptr inbounds (%outer, %outer addrspace(1)* @root, i64 0, i32 1), align 8
  ret void
}

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)*, i32, i32, i32, i1)

!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!5}
!0 = !{}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DISubprogram(name: "walk", scope: !6, file: !6, type: !DISubroutineType(types: !0), spFlags: DISPFlagDefinition, unit: !5)
!3 = !DILocalVariable(name: "n", scope: !2, file: !6)
!4 = !DILocation(line: 1, scope: !2)
!5 = distinct !DICompileUnit(language: DW_LANG_C, file: !6, emissionKind: FullDebug)
!6 = !DIFile(filename: "k.c", directory: "")
