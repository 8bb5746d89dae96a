; steps[i] = how many Collatz steps take i + 1 to 1. Each lane leaves the loop at its own time.
; The locals are in memory, as a front end leaves them before any optimisation.

target triple = "amdgcn-amd-amdhsa"

define internal i32 @next(i32 %n) norecurse {
entry:
  %low = and i32 %n, 1
  %is.even = icmp eq i32 %low, 0
  br i1 %is.even, label %even, label %odd

even:
  %half = udiv i32 %n, 2
  ret i32 %half

odd:
  %triple = mul i32 %n, 3
  %above = add i32 %triple, 1
  ret i32 %above
}

define amdgpu_kernel void @collatz(ptr addrspace(1) %steps) {
entry:
  %n = alloca i32, align 4, addrspace(5)
  %count = alloca i32, align 4, addrspace(5)
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %i, 1
  store i32 %start, ptr addrspace(5) %n, align 4
  store i32 0, ptr addrspace(5) %count, align 4
  br label %test

test:
  %n.now = load i32, ptr addrspace(5) %n, align 4
  %count.now = load i32, ptr addrspace(5) %count, align 4
  %arrived = icmp eq i32 %n.now, 1
  br i1 %arrived, label %done, label %step

step:
  %n.next = call i32 @next(i32 %n.now)
  store i32 %n.next, ptr addrspace(5) %n, align 4
  %count.next = add i32 %count.now, 1
  store i32 %count.next, ptr addrspace(5) %count, align 4
  br label %test

done:
  %slot = getelementptr inbounds i32, ptr addrspace(1) %steps, i32 %i
  store i32 %count.now, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
