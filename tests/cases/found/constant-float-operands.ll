; Float operations whose operands are all constants, which the back end folds by itself.
; launch: grid=1 block=1
define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %product = fmul double 0xFFF0000000000000, 4.0
  %sum = fadd double 1.5, 2.0
  %second = getelementptr double, ptr addrspace(1) %out, i32 1
  store double %product, ptr addrspace(1) %out
  store double %sum, ptr addrspace(1) %second
  ret void
}
