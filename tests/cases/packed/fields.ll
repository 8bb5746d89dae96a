; Bytes and halves of a register, read in place with zeros or their sign above them.
; configurations: 12
define amdgpu_kernel void @test(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %word, i64 %long) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %x.at = getelementptr i8, ptr addrspace(1) %from, i32 0
  %x = load i32, ptr addrspace(1) %x.at
  %y.at = getelementptr i8, ptr addrspace(1) %from, i32 4
  %y = load i32, ptr addrspace(1) %y.at
  %left0.down = lshr i32 %x, 8
  %left0.bits = trunc i32 %left0.down to i8
  %left0 = zext i8 %left0.bits to i32
  %right0.down = lshr i32 %y, 16
  %right0.bits = trunc i32 %right0.down to i16
  %right0 = sext i16 %right0.bits to i32
  %add = add i32 %left0, %right0
  %add.slot = getelementptr i8, ptr addrspace(1) %own, i32 0
  store i32 %add, ptr addrspace(1) %add.slot
  %left1.down = lshr i32 %x, 24
  %left1.bits = trunc i32 %left1.down to i8
  %left1 = sext i8 %left1.bits to i32
  %right1.down = lshr i32 %y, 0
  %right1.bits = trunc i32 %right1.down to i8
  %right1 = zext i8 %right1.bits to i32
  %sub = sub i32 %left1, %right1
  %sub.slot = getelementptr i8, ptr addrspace(1) %own, i32 4
  store i32 %sub, ptr addrspace(1) %sub.slot
  %left2.down = lshr i32 %x, 16
  %left2.bits = trunc i32 %left2.down to i8
  %left2 = sext i8 %left2.bits to i32
  %right2.down = lshr i32 %y, 0
  %right2.bits = trunc i32 %right2.down to i16
  %right2 = zext i16 %right2.bits to i32
  %mul = mul i32 %left2, %right2
  %mul.slot = getelementptr i8, ptr addrspace(1) %own, i32 8
  store i32 %mul, ptr addrspace(1) %mul.slot
  %left3.down = lshr i32 %x, 16
  %left3.bits = trunc i32 %left3.down to i16
  %left3 = zext i16 %left3.bits to i32
  %right3.down = lshr i32 %y, 24
  %right3.bits = trunc i32 %right3.down to i8
  %right3 = zext i8 %right3.bits to i32
  %xor = xor i32 %left3, %right3
  %xor.slot = getelementptr i8, ptr addrspace(1) %own, i32 12
  store i32 %xor, ptr addrspace(1) %xor.slot
  %left4.down = lshr i32 %x, 0
  %left4.bits = trunc i32 %left4.down to i16
  %left4 = sext i16 %left4.bits to i32
  %right4.down = lshr i32 %y, 0
  %right4.bits = trunc i32 %right4.down to i8
  %right4 = sext i8 %right4.bits to i32
  %or = or i32 %left4, %right4
  %or.slot = getelementptr i8, ptr addrspace(1) %own, i32 16
  store i32 %or, ptr addrspace(1) %or.slot
  %byte.down = lshr i32 %y, 8
  %byte.bits = trunc i32 %byte.down to i8
  %byte = sext i8 %byte.bits to i32
  %is.less = icmp slt i32 %byte, %word
  %less = zext i1 %is.less to i32
  %less.slot = getelementptr i8, ptr addrspace(1) %own, i32 20
  store i32 %less, ptr addrspace(1) %less.slot
  %signed.down = lshr i32 %y, 16
  %signed.bits = trunc i32 %signed.down to i8
  %signed = sext i8 %signed.bits to i32
  %float = sitofp i32 %signed to float
  %float.slot = getelementptr i8, ptr addrspace(1) %own, i32 24
  store float %float, ptr addrspace(1) %float.slot
  ret void
}
