; As LLVM 7 spelt things.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5"
target triple = "amdgcn-amd-amdhsa"

%list = type { %list addrspace(1)*, i32 (i32)*, [2 x i32] }
%opencl.image2d_t = type opaque

@shared = internal addrspace(3) global [4 x i32] undef, align 4

define void @walk(%list addrspace(5)* byval align 8 %head, %opencl.image2d_t addrspace(4)* nocapture readnone) {
  %2 = getelementptr inbounds %list, %list addrspace(5)* %head, i32 0, i32 1
  %3 = bitcast i32 (i32)* addrspace(5)* %2 to i8* addrspace(5)*
  %4 = load i32 (i32)*, i32 (i32)* addrspace(5)* %2, align 8, !dbg !0
  call void @llvm.dbg.value(metadata i32 (i32)* %4, metadata !0, metadata !DIExpression()), !dbg !0
  %5 = call i32 %4(i32 zext (i1 icmp eq (i32 addrspace(3)* getelementptr ([4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 1), i32 addrspace(3)* null) to i32))
  %6 = call i32 bitcast (float (float)* @length to i32 (i32)*)(i32 %5) readnone
  br label %7

; <label>:7:
  ret void
}

declare float @length(float) nounwind readnone speculatable

!0 = !DILocation(line: 1, column: 2, scope: !0)
