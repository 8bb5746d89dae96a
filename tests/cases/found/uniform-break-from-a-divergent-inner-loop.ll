; The break out of both loops is uniform, but lanes that have left the inner loop go round the outer one again. So
; each lane sees another value of the outer counter.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @test(ptr addrspace(1) %output) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %start = and i32 %item, 7
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next.round, %again ]
  %stay = add i32 %start, %round
  br label %inner
inner:
  %step = phi i32 [ 0, %outer ], [ %next.step, %body ]
  %is.done = icmp eq i32 %step, 6
  br i1 %is.done, label %exit, label %body
body:
  %next.step = add i32 %step, 1
  %goes.on = icmp ult i32 %step, %stay
  br i1 %goes.on, label %inner, label %again
again:
  %next.round = add i32 %round, 1
  br label %outer
exit:
  %at = getelementptr i32, ptr addrspace(1) %output, i32 %item
  store i32 %round, ptr addrspace(1) %at
  ret void
}
