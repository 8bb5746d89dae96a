; Direct, recursive and indirect calls, and a callee that reads launch state.

target triple = "amdgcn-amd-amdhsa"

@operations = protected addrspace(4) constant [2 x ptr] [ptr @double, ptr @add.id], align 8

define internal i32 @double(i32 %value) noinline norecurse {
  %twice = shl i32 %value, 1
  ret i32 %twice
}

define i32 @add.id(i32 %value) noinline norecurse {
  %id = call i32 @llvm.amdgcn.workitem.id.y()
  %sum = add i32 %value, %id
  ret i32 %sum
}

define internal i32 @fibonacci(i32 %n) noinline {
entry:
  %is.small = icmp ult i32 %n, 2
  br i1 %is.small, label %small, label %large

small:
  ret i32 %n

large:
  %n.1 = sub i32 %n, 1
  %n.2 = sub i32 %n, 2
  %first = call i32 @fibonacci(i32 %n.1)
  %second = call i32 @fibonacci(i32 %n.2)
  %sum = add i32 %first, %second
  ret i32 %sum
}

; out[y] = 100 + y
define amdgpu_kernel void @direct(ptr addrspace(1) %out) {
  %slot = call i32 @add.id(i32 0)
  %value = call i32 @add.id(i32 100)
  %address = getelementptr i32, ptr addrspace(1) %out, i32 %slot
  store i32 %value, ptr addrspace(1) %address, align 4
  ret void
}

define amdgpu_kernel void @recursive(ptr addrspace(1) %out, i32 %n) {
  %value = call i32 @fibonacci(i32 %n)
  store i32 %value, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @indirect(ptr addrspace(1) %out, i32 %which) {
  %entry = getelementptr ptr, ptr addrspace(4) @operations, i32 %which
  %operation = load ptr, ptr addrspace(4) %entry, align 8
  %value = call i32 %operation(i32 21)
  store i32 %value, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.y()
