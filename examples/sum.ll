; Adds all of `values` to `total`. Each work-group of 64 sums its share in LDS, then makes one atomic add.

target triple = "amdgcn-amd-amdhsa"

@partial = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @sum(ptr addrspace(1) noalias readonly %values, ptr addrspace(1) noalias %total)
    "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !0 {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = shl i32 %group, 6
  %i = add i32 %first, %item
  %value.ptr = getelementptr inbounds i32, ptr addrspace(1) %values, i32 %i
  %value = load i32, ptr addrspace(1) %value.ptr, align 4
  %own = getelementptr inbounds i32, ptr addrspace(3) @partial, i32 %item
  store i32 %value, ptr addrspace(3) %own, align 4
  br label %round

round:
  %half = phi i32 [ 32, %entry ], [ %half.next, %round.end ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %takes.part = icmp ult i32 %item, %half
  br i1 %takes.part, label %add, label %round.end

add:
  %other = getelementptr inbounds i32, ptr addrspace(3) %own, i32 %half
  %left = load i32, ptr addrspace(3) %own, align 4
  %right = load i32, ptr addrspace(3) %other, align 4
  %both = add i32 %left, %right
  store i32 %both, ptr addrspace(3) %own, align 4
  br label %round.end

round.end:
  %half.next = lshr i32 %half, 1
  %more = icmp ne i32 %half.next, 0
  br i1 %more, label %round, label %rounds.done

rounds.done:
  %is.first = icmp eq i32 %item, 0
  br i1 %is.first, label %publish, label %done

publish:
  %share = load i32, ptr addrspace(3) @partial, align 4
  %before = atomicrmw add ptr addrspace(1) %total, i32 %share syncscope("agent") monotonic, align 4
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.amdgcn.s.barrier()

!0 = !{i32 64, i32 1, i32 1}
