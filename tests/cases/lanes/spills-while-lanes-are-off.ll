; Many scalar and vector values live across arms that some waves run with few lanes or none.
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %shifted = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %scalars = load <128 x i32>, ptr addrspace(1) %in, align 4
  %vectors = load <40 x i32>, ptr addrspace(1) %shifted, align 4
  %is_last = icmp ugt i32 %id, 66
  br i1 %is_last, label %few, label %most
few:
  %squares = mul <128 x i32> %scalars, %scalars
  %a = call i32 @llvm.vector.reduce.xor.v128i32(<128 x i32> %squares)
  br label %exit
most:
  %products = mul <40 x i32> %vectors, %vectors
  %b = call i32 @llvm.vector.reduce.add.v40i32(<40 x i32> %products)
  br label %exit
exit:
  %result = phi i32 [ %a, %few ], [ %b, %most ]
  %c = call i32 @llvm.vector.reduce.add.v128i32(<128 x i32> %scalars)
  %d = call i32 @llvm.vector.reduce.xor.v40i32(<40 x i32> %vectors)
  %slot0 = getelementptr i64, ptr addrspace(1) %own, i32 0
  store i32 %result, ptr addrspace(1) %slot0
  %slot1 = getelementptr i64, ptr addrspace(1) %own, i32 1
  store i32 %c, ptr addrspace(1) %slot1
  %slot2 = getelementptr i64, ptr addrspace(1) %own, i32 2
  store i32 %d, ptr addrspace(1) %slot2
  ret void
}
