; c = a * b for n-by-n matrices, n a multiple of 8. Each 8-by-8 work-group stages a tile of each input in LDS.

target triple = "amdgcn-amd-amdhsa"

@a.tile = internal addrspace(3) global [8 x [8 x float]] poison, align 4
@b.tile = internal addrspace(3) global [8 x [8 x float]] poison, align 4

define internal ptr addrspace(1) @element(ptr addrspace(1) %matrix, i32 %n, i32 %row, i32 %column) norecurse {
  %row.start = mul nsw i32 %row, %n
  %index = add nsw i32 %row.start, %column
  %address = getelementptr inbounds float, ptr addrspace(1) %matrix, i32 %index
  ret ptr addrspace(1) %address
}

define internal void @barrier() convergent norecurse {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define amdgpu_kernel void @matmul(ptr addrspace(1) noalias readonly %a, ptr addrspace(1) noalias readonly %b,
    ptr addrspace(1) noalias writeonly %c, i32 %n) convergent "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !0 {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group.x = call i32 @llvm.amdgcn.workgroup.id.x()
  %group.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %left = shl i32 %group.x, 3
  %top = shl i32 %group.y, 3
  %column = add i32 %left, %x
  %row = add i32 %top, %y
  %a.slot = getelementptr inbounds [8 x [8 x float]], ptr addrspace(3) @a.tile, i32 0, i32 %y, i32 %x
  %b.slot = getelementptr inbounds [8 x [8 x float]], ptr addrspace(3) @b.tile, i32 0, i32 %y, i32 %x
  br label %tile

tile:
  %start = phi i32 [ 0, %entry ], [ %start.next, %tile.end ]
  %sum.before = phi float [ 0.0, %entry ], [ %sum.next, %tile.end ]
  %a.column = add i32 %start, %x
  %b.row = add i32 %start, %y
  %a.ptr = call ptr addrspace(1) @element(ptr addrspace(1) %a, i32 %n, i32 %row, i32 %a.column)
  %b.ptr = call ptr addrspace(1) @element(ptr addrspace(1) %b, i32 %n, i32 %b.row, i32 %column)
  %a.value = load float, ptr addrspace(1) %a.ptr, align 4
  %b.value = load float, ptr addrspace(1) %b.ptr, align 4
  store float %a.value, ptr addrspace(3) %a.slot, align 4
  store float %b.value, ptr addrspace(3) %b.slot, align 4
  call void @barrier()
  br label %product

product:
  %k = phi i32 [ 0, %tile ], [ %k.next, %product ]
  %sum = phi float [ %sum.before, %tile ], [ %sum.next, %product ]
  %a.k.ptr = getelementptr inbounds [8 x [8 x float]], ptr addrspace(3) @a.tile, i32 0, i32 %y, i32 %k
  %b.k.ptr = getelementptr inbounds [8 x [8 x float]], ptr addrspace(3) @b.tile, i32 0, i32 %k, i32 %x
  %a.k = load float, ptr addrspace(3) %a.k.ptr, align 4
  %b.k = load float, ptr addrspace(3) %b.k.ptr, align 4
  %term = fmul contract float %a.k, %b.k
  %sum.next = fadd contract float %sum, %term
  %k.next = add nuw nsw i32 %k, 1
  %more.terms = icmp ult i32 %k.next, 8
  br i1 %more.terms, label %product, label %tile.end

tile.end:
  call void @barrier()
  %start.next = add i32 %start, 8
  %more.tiles = icmp slt i32 %start.next, %n
  br i1 %more.tiles, label %tile, label %done

done:
  %c.ptr = call ptr addrspace(1) @element(ptr addrspace(1) %c, i32 %n, i32 %row, i32 %column)
  store float %sum.next, ptr addrspace(1) %c.ptr, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workgroup.id.y()
declare void @llvm.amdgcn.s.barrier()

!0 = !{i32 8, i32 8, i32 1}
