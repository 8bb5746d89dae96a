; LDS that is packed by alignment, shared with a callee, and sized at launch.

target triple = "amdgcn-amd-amdhsa"

@words = internal addrspace(3) global [3 x i32] poison, align 4
@bytes = internal addrspace(3) global [5 x i8] poison, align 1
@shorts = internal addrspace(3) global [9 x i16] poison, align 2
@mailbox = internal addrspace(3) global [4 x i32] poison, align 4
@dynamic = external addrspace(3) global [0 x i32], align 64

define internal i32 @collect() noinline norecurse {
  %value = load volatile i32, ptr addrspace(3) @mailbox, align 4
  ret i32 %value
}

define amdgpu_kernel void @packed() {
  store volatile i8 0, ptr addrspace(3) @words, align 4
  store volatile i8 0, ptr addrspace(3) @bytes, align 1
  store volatile i8 0, ptr addrspace(3) @shorts, align 2
  ret void
}

; Writes 1, 2 and 3 if no two of its variables overlap.
define amdgpu_kernel void @mixed(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @mailbox, align 4
  store volatile i32 2, ptr addrspace(3) @words, align 4
  store volatile i32 3, ptr addrspace(3) @dynamic, align 4
  %first = call i32 @collect()
  %second = load volatile i32, ptr addrspace(3) @words, align 4
  %third = load volatile i32, ptr addrspace(3) @dynamic, align 4
  store i32 %first, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %third, ptr addrspace(1) %out.2, align 4
  ret void
}
