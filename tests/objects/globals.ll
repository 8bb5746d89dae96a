; Device variables in every section, reached directly, through the GOT and through pointers in other variables.
; The kernel writes 5, 5, 30, 9 and 0.

target triple = "amdgcn-amd-amdhsa"

@counter = addrspace(1) global i32 5, align 4
@counter.pointer = protected addrspace(1) global ptr addrspace(1) @counter, align 8
@zeros = protected addrspace(1) global [100 x i32] zeroinitializer, align 16
@table = internal addrspace(4) constant [3 x i32] [i32 10, i32 20, i32 30], align 4
@table.end = protected addrspace(4) externally_initialized constant { i32, ptr addrspace(4) }
    { i32 1, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 8) }, align 8
@"page aligned" = hidden addrspace(1) global i32 9, align 8192
@fallback = weak_odr addrspace(1) global i64 0, align 8
@counter.alias = alias i32, ptr addrspace(1) @counter

define amdgpu_kernel void @read(ptr addrspace(1) %out) {
  %direct = load i32, ptr addrspace(1) @counter, align 4
  store i32 %direct, ptr addrspace(1) %out, align 4
  %pointer = load ptr addrspace(1), ptr addrspace(1) @counter.pointer, align 8
  %indirect = load i32, ptr addrspace(1) %pointer, align 4
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %indirect, ptr addrspace(1) %out.1, align 4
  %end = load ptr addrspace(4), ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table.end, i64 8), align 8
  %last = load i32, ptr addrspace(4) %end, align 4
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %last, ptr addrspace(1) %out.2, align 4
  %aligned = load i32, ptr addrspace(1) @"page aligned", align 4
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %aligned, ptr addrspace(1) %out.3, align 4
  %zero = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @zeros, i64 99), align 4
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %zero, ptr addrspace(1) %out.4, align 4
  ret void
}
