; launch: grid=10 block=5 seed=57759
; A function that takes no work-item ids spills booleans to the register in which they would arrive.

define hidden i32 @helper0(ptr addrspace(1) %0, ptr addrspace(1) %1, i32 inreg %2, i32 %3, <2 x i1> %4, i1 signext %5, i24 %6, i32 %7, i1 %8, i1 signext %9, i16 %10, i33 %11, <2 x i1> %12, i24 %13, i16 %14, i32 %15, i24 %16, i32 %17, i33 %18, i32 %19, i16 %20, i33 %21, i16 zeroext %22, i24 %23, i16 %24, <2 x i1> %25, <2 x i1> %26, i24 %27, i16 signext %28, i16 zeroext %29, i24 %30, <2 x i1> %31, i32 %32, <2 x i1> %33, <2 x i1> %34, <2 x i1> %35, <2 x i1> %36, <2 x i1> %37, i24 %38) #0 {
  %40 = icmp eq <2 x i1> %37, %34
  %41 = extractelement <2 x i1> %40, i32 0
  %42 = zext i1 %41 to i32
  %43 = extractelement <2 x i1> %40, i32 1
  %44 = zext i1 %43 to i32
  %45 = mul i32 %42, 33
  %46 = xor i32 %45, %44
  %47 = zext i24 %38 to i32
  %48 = xor i32 %46, %47
  %49 = getelementptr i8, ptr addrspace(1) %0, i64 16
  store <2 x i1> %36, ptr addrspace(1) %49, align 1
  %50 = getelementptr i8, ptr addrspace(1) %0, i64 17
  store <2 x i1> %35, ptr addrspace(1) %50, align 1
  %51 = extractelement <2 x i1> %33, i32 0
  %52 = sext i1 %51 to i32
  %53 = mul i32 %48, 33
  %54 = xor i32 %53, %52
  %55 = extractelement <2 x i1> %33, i32 1
  %56 = zext i1 %55 to i32
  %57 = mul i32 %54, 33
  %58 = xor i32 %57, %56
  %59 = extractelement <2 x i1> %31, i32 0
  %60 = zext i1 %59 to i32
  %61 = add i32 %58, %60
  %62 = zext i16 %28 to i32
  %63 = mul i32 %61, 33
  %64 = xor i32 %63, %62
  %65 = zext i24 %27 to i32
  %66 = mul i32 %64, 33
  %67 = xor i32 %66, %65
  %68 = extractelement <2 x i1> %26, i32 0
  %69 = sext i1 %68 to i32
  %70 = add i32 %67, %69
  %71 = extractelement <2 x i1> %26, i32 1
  %72 = sext i1 %71 to i32
  %73 = mul i32 %70, 33
  %74 = xor i32 %73, %72
  %75 = extractelement <2 x i1> %25, i32 0
  %76 = sext i1 %75 to i32
  %77 = mul i32 %74, 33
  %78 = xor i32 %77, %76
  %79 = extractelement <2 x i1> %25, i32 1
  %80 = zext i1 %79 to i32
  %81 = mul i32 %78, 33
  %82 = xor i32 %81, %80
  %83 = sext i24 %23 to i32
  %84 = xor i32 %82, %83
  %85 = zext i16 %22 to i32
  %86 = xor i32 %84, %85
  %87 = trunc i33 %21 to i32
  %88 = xor i32 %86, %87
  %89 = trunc i33 %18 to i32
  %90 = xor i32 %88, %89
  %91 = xor i32 %90, %17
  %92 = sext i24 %16 to i32
  %93 = add i32 %91, %92
  %94 = add i32 %93, %15
  %95 = sext i16 %14 to i32
  %96 = add i32 %94, %95
  %97 = zext i24 %13 to i32
  %98 = xor i32 %96, %97
  %99 = extractelement <2 x i1> %12, i32 0
  %100 = zext i1 %99 to i32
  %101 = xor i32 %98, %100
  %102 = extractelement <2 x i1> %12, i32 1
  %103 = zext i1 %102 to i32
  %104 = xor i32 %101, %103
  %105 = sext i1 %9 to i32
  %106 = add i32 %104, %105
  %107 = sext i1 %8 to i32
  %108 = add i32 %106, %107
  %109 = xor i32 %108, %7
  %110 = xor i32 %109, %42
  %111 = sext i1 %5 to i32
  %112 = add i32 %110, %111
  %113 = extractelement <2 x i1> %4, i32 0
  %114 = zext i1 %113 to i32
  %115 = xor i32 %112, %114
  %116 = extractelement <2 x i1> %4, i32 1
  %117 = sext i1 %116 to i32
  %118 = add i32 %115, %117
  %119 = add i32 %118, %3
  store i32 %119, ptr addrspace(1) %0, align 16
  ret i32 %32
}

define amdgpu_kernel void @test(ptr addrspace(1) noalias %0, ptr addrspace(1) noalias readonly %1, ptr addrspace(1) noalias %2, i32 %3) #1 {
  ret void
}

attributes #0 = { alwaysinline convergent }
attributes #1 = { convergent }
