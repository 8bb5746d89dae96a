; What HIP emits: comdats, device globals, aliases and constant expressions.
source_filename = "globals.hip"
target triple = "amdgcn-amd-amdhsa"

$inlined = comdat any

@links = protected addrspace(1) externally_initialized global %node { ptr addrspacecast (ptr addrspace(1) getelementptr (i16, ptr addrspace(1) @second_half, i64 1) to ptr), ptr @inlined, ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)) }, align 16
@table = addrspace(1) global [4 x i16] [i16 1, i16 -2, i16 undef, i16 4], section ".data.table"
@second_half = alias i16, getelementptr ([4 x i16], ptr addrspace(1) @table, i32 0, i32 2)
@text = private unnamed_addr addrspace(4) constant [6 x i8] c"a\22b\\\0A\00"
@bits = internal addrspace(4) constant { <3 x i1>, i128, <2 x half> } { <3 x i1> <i1 true, i1 false, i1 true>, i128 -2, <2 x half> splat (half 1.0) }
@tile = internal addrspace(3) global [8 x float] poison, align 16
@dynamic = external hidden addrspace(3) global [0 x i8]
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @bits to ptr)], section "llvm.metadata"

%node = type { ptr, ptr, ptr addrspace(5) }

define linkonce_odr hidden i16 @inlined(i1 %c) comdat align 4 {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @tile, i32 4) to ptr), %side ], [ null, %entry ]
  store <2 x i32> <i32 1, i32 ptrtoint (ptr addrspace(3) @dynamic to i32)>, ptr %p
  %x = load i16, ptr addrspace(1) @second_half
  ret i16 %x
}

!llvm.module.flags = !{!0}
!opencl.ocl.version = !{!1}
!llvm.printf.fmts = !{!2}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 2, i32 0}
!2 = !{!"1:1:4:%d\\n"}
