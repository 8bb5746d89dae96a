; One lane does the atomic for its wave; each still sees what it would have if they had taken turns.
; launch: grid=29 block=29
; configurations: 12
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %cells, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %y = load i64, ptr addrspace(1) %from
  %bits = and i32 %x, 768
  %takes.part = icmp ne i32 %bits, 0
  br i1 %takes.part, label %some, label %done

some:
  %add.cell = getelementptr i64, ptr addrspace(1) %cells, i32 0
  %add = atomicrmw add ptr addrspace(1) %add.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %add.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store i32 %add, ptr addrspace(1) %add.slot
  %add.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 1
  %add.equal = atomicrmw add ptr addrspace(1) %add.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %add.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 4
  store i32 %add.equal, ptr addrspace(1) %add.equal.slot
  %sub.cell = getelementptr i64, ptr addrspace(1) %cells, i32 2
  %sub = atomicrmw sub ptr addrspace(1) %sub.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %sub.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store i32 %sub, ptr addrspace(1) %sub.slot
  %sub.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 3
  %sub.equal = atomicrmw sub ptr addrspace(1) %sub.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %sub.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 12
  store i32 %sub.equal, ptr addrspace(1) %sub.equal.slot
  %and.cell = getelementptr i64, ptr addrspace(1) %cells, i32 4
  %and = atomicrmw and ptr addrspace(1) %and.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %and.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store i32 %and, ptr addrspace(1) %and.slot
  %and.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 5
  %and.equal = atomicrmw and ptr addrspace(1) %and.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %and.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 20
  store i32 %and.equal, ptr addrspace(1) %and.equal.slot
  %or.cell = getelementptr i64, ptr addrspace(1) %cells, i32 6
  %or = atomicrmw or ptr addrspace(1) %or.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %or.slot = getelementptr i8, ptr addrspace(1) %own, i32 24
  store i32 %or, ptr addrspace(1) %or.slot
  %or.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 7
  %or.equal = atomicrmw or ptr addrspace(1) %or.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %or.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 28
  store i32 %or.equal, ptr addrspace(1) %or.equal.slot
  %xor.cell = getelementptr i64, ptr addrspace(1) %cells, i32 8
  %xor = atomicrmw xor ptr addrspace(1) %xor.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %xor.slot = getelementptr i8, ptr addrspace(1) %own, i32 32
  store i32 %xor, ptr addrspace(1) %xor.slot
  %xor.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 9
  %xor.equal = atomicrmw xor ptr addrspace(1) %xor.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %xor.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 36
  store i32 %xor.equal, ptr addrspace(1) %xor.equal.slot
  %max.cell = getelementptr i64, ptr addrspace(1) %cells, i32 10
  %max = atomicrmw max ptr addrspace(1) %max.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %max.slot = getelementptr i8, ptr addrspace(1) %own, i32 40
  store i32 %max, ptr addrspace(1) %max.slot
  %max.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 11
  %max.equal = atomicrmw max ptr addrspace(1) %max.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %max.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 44
  store i32 %max.equal, ptr addrspace(1) %max.equal.slot
  %min.cell = getelementptr i64, ptr addrspace(1) %cells, i32 12
  %min = atomicrmw min ptr addrspace(1) %min.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %min.slot = getelementptr i8, ptr addrspace(1) %own, i32 48
  store i32 %min, ptr addrspace(1) %min.slot
  %min.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 13
  %min.equal = atomicrmw min ptr addrspace(1) %min.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %min.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 52
  store i32 %min.equal, ptr addrspace(1) %min.equal.slot
  %umax.cell = getelementptr i64, ptr addrspace(1) %cells, i32 14
  %umax = atomicrmw umax ptr addrspace(1) %umax.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %umax.slot = getelementptr i8, ptr addrspace(1) %own, i32 56
  store i32 %umax, ptr addrspace(1) %umax.slot
  %umax.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 15
  %umax.equal = atomicrmw umax ptr addrspace(1) %umax.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %umax.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 60
  store i32 %umax.equal, ptr addrspace(1) %umax.equal.slot
  %umin.cell = getelementptr i64, ptr addrspace(1) %cells, i32 16
  %umin = atomicrmw umin ptr addrspace(1) %umin.cell, i32 %x syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %umin.slot = getelementptr i8, ptr addrspace(1) %own, i32 64
  store i32 %umin, ptr addrspace(1) %umin.slot
  %umin.equal.cell = getelementptr i64, ptr addrspace(1) %cells, i32 17
  %umin.equal = atomicrmw umin ptr addrspace(1) %umin.equal.cell, i32 %word syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %umin.equal.slot = getelementptr i8, ptr addrspace(1) %own, i32 68
  store i32 %umin.equal, ptr addrspace(1) %umin.equal.slot
  %add.long.cell = getelementptr i64, ptr addrspace(1) %cells, i32 18
  %add.long = atomicrmw add ptr addrspace(1) %add.long.cell, i64 %y syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %add.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 72
  store i64 %add.long, ptr addrspace(1) %add.long.slot
  %add.equal.long.cell = getelementptr i64, ptr addrspace(1) %cells, i32 19
  %add.equal.long = atomicrmw add ptr addrspace(1) %add.equal.long.cell, i64 %long syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %add.equal.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 80
  store i64 %add.equal.long, ptr addrspace(1) %add.equal.long.slot
  %sub.long.cell = getelementptr i64, ptr addrspace(1) %cells, i32 20
  %sub.long = atomicrmw sub ptr addrspace(1) %sub.long.cell, i64 %y syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %sub.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 88
  store i64 %sub.long, ptr addrspace(1) %sub.long.slot
  %sub.equal.long.cell = getelementptr i64, ptr addrspace(1) %cells, i32 21
  %sub.equal.long = atomicrmw sub ptr addrspace(1) %sub.equal.long.cell, i64 %long syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %sub.equal.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 96
  store i64 %sub.equal.long, ptr addrspace(1) %sub.equal.long.slot
  %max.long.cell = getelementptr i64, ptr addrspace(1) %cells, i32 22
  %max.long = atomicrmw max ptr addrspace(1) %max.long.cell, i64 %y syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %max.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 104
  store i64 %max.long, ptr addrspace(1) %max.long.slot
  %max.equal.long.cell = getelementptr i64, ptr addrspace(1) %cells, i32 23
  %max.equal.long = atomicrmw max ptr addrspace(1) %max.equal.long.cell, i64 %long syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %max.equal.long.slot = getelementptr i8, ptr addrspace(1) %own, i32 112
  store i64 %max.equal.long, ptr addrspace(1) %max.equal.long.slot
  %count.cell = getelementptr i64, ptr addrspace(1) %cells, i32 24
  %count = atomicrmw add ptr addrspace(1) %count.cell, i32 1 syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  %count.slot = getelementptr i8, ptr addrspace(1) %own, i32 120
  store i32 %count, ptr addrspace(1) %count.slot
  br label %done

done:
  ret void
}

!0 = !{}
