; The loop's body is so long that neither its back edge nor the branch around it fits in 16 bits.
; launch: grid=3 block=3
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %address = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %start = load <64 x i64>, ptr addrspace(1) %address, align 4
  %skips = icmp ugt i32 %id, 1
  br i1 %skips, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x0 = phi <64 x i64> [ %start, %entry ], [ %x40, %loop ]
  %x1 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x0, <64 x i64> %start, <64 x i64> %x0)
  %x2 = mul <64 x i64> %x1, %start
  %x3 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x2, <64 x i64> %start, <64 x i64> %x2)
  %x4 = mul <64 x i64> %x3, %start
  %x5 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x4, <64 x i64> %start, <64 x i64> %x4)
  %x6 = mul <64 x i64> %x5, %start
  %x7 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x6, <64 x i64> %start, <64 x i64> %x6)
  %x8 = mul <64 x i64> %x7, %start
  %x9 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x8, <64 x i64> %start, <64 x i64> %x8)
  %x10 = mul <64 x i64> %x9, %start
  %x11 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x10, <64 x i64> %start, <64 x i64> %x10)
  %x12 = mul <64 x i64> %x11, %start
  %x13 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x12, <64 x i64> %start, <64 x i64> %x12)
  %x14 = mul <64 x i64> %x13, %start
  %x15 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x14, <64 x i64> %start, <64 x i64> %x14)
  %x16 = mul <64 x i64> %x15, %start
  %x17 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x16, <64 x i64> %start, <64 x i64> %x16)
  %x18 = mul <64 x i64> %x17, %start
  %x19 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x18, <64 x i64> %start, <64 x i64> %x18)
  %x20 = mul <64 x i64> %x19, %start
  %x21 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x20, <64 x i64> %start, <64 x i64> %x20)
  %x22 = mul <64 x i64> %x21, %start
  %x23 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x22, <64 x i64> %start, <64 x i64> %x22)
  %x24 = mul <64 x i64> %x23, %start
  %x25 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x24, <64 x i64> %start, <64 x i64> %x24)
  %x26 = mul <64 x i64> %x25, %start
  %x27 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x26, <64 x i64> %start, <64 x i64> %x26)
  %x28 = mul <64 x i64> %x27, %start
  %x29 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x28, <64 x i64> %start, <64 x i64> %x28)
  %x30 = mul <64 x i64> %x29, %start
  %x31 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x30, <64 x i64> %start, <64 x i64> %x30)
  %x32 = mul <64 x i64> %x31, %start
  %x33 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x32, <64 x i64> %start, <64 x i64> %x32)
  %x34 = mul <64 x i64> %x33, %start
  %x35 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x34, <64 x i64> %start, <64 x i64> %x34)
  %x36 = mul <64 x i64> %x35, %start
  %x37 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x36, <64 x i64> %start, <64 x i64> %x36)
  %x38 = mul <64 x i64> %x37, %start
  %x39 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x38, <64 x i64> %start, <64 x i64> %x38)
  %x40 = mul <64 x i64> %x39, %start
  %next = add i32 %i, 1
  %again = icmp ule i32 %i, %id
  br i1 %again, label %loop, label %exit
exit:
  %last = phi <64 x i64> [ %start, %entry ], [ %x40, %loop ]
  %result = call i64 @llvm.vector.reduce.xor.v64i64(<64 x i64> %last)
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i64 %result, ptr addrspace(1) %slot0
  ret void
}
