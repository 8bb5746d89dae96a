; The loop's body is so long that neither its back edge nor the branch around it fits in 16 bits.
; launch: grid=3 block=3
; configurations: 4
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
  %x0 = phi <64 x i64> [ %start, %entry ], [ %x64, %loop ]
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
  %x41 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x40, <64 x i64> %start, <64 x i64> %x40)
  %x42 = mul <64 x i64> %x41, %start
  %x43 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x42, <64 x i64> %start, <64 x i64> %x42)
  %x44 = mul <64 x i64> %x43, %start
  %x45 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x44, <64 x i64> %start, <64 x i64> %x44)
  %x46 = mul <64 x i64> %x45, %start
  %x47 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x46, <64 x i64> %start, <64 x i64> %x46)
  %x48 = mul <64 x i64> %x47, %start
  %x49 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x48, <64 x i64> %start, <64 x i64> %x48)
  %x50 = mul <64 x i64> %x49, %start
  %x51 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x50, <64 x i64> %start, <64 x i64> %x50)
  %x52 = mul <64 x i64> %x51, %start
  %x53 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x52, <64 x i64> %start, <64 x i64> %x52)
  %x54 = mul <64 x i64> %x53, %start
  %x55 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x54, <64 x i64> %start, <64 x i64> %x54)
  %x56 = mul <64 x i64> %x55, %start
  %x57 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x56, <64 x i64> %start, <64 x i64> %x56)
  %x58 = mul <64 x i64> %x57, %start
  %x59 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x58, <64 x i64> %start, <64 x i64> %x58)
  %x60 = mul <64 x i64> %x59, %start
  %x61 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x60, <64 x i64> %start, <64 x i64> %x60)
  %x62 = mul <64 x i64> %x61, %start
  %x63 = call <64 x i64> @llvm.fshl.v64i64(<64 x i64> %x62, <64 x i64> %start, <64 x i64> %x62)
  %x64 = mul <64 x i64> %x63, %start
  %next = add i32 %i, 1
  %again = icmp ule i32 %i, %id
  br i1 %again, label %loop, label %exit
exit:
  %last = phi <64 x i64> [ %start, %entry ], [ %x64, %loop ]
  %result = call i64 @llvm.vector.reduce.xor.v64i64(<64 x i64> %last)
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i64 %result, ptr addrspace(1) %slot0
  ret void
}
