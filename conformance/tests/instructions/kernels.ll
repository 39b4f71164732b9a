; Kernels whose code has what a reader must follow: loops, calls, indexing, scratch, LDS and preloaded arguments.
@tile = addrspace(3) global [1024 x i32] poison
@table = addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

declare void @elsewhere()

define internal i32 @leaf(i32 %n) noinline {
  call void asm sideeffect "s_nop 0", "~{v40},~{s50}"()
  %square = mul i32 %n, %n
  ret i32 %square
}

define internal i32 @middle(i32 %n) noinline {
  %once = call i32 @leaf(i32 %n)
  %twice = tail call i32 @leaf(i32 %once)
  ret i32 %twice
}

define amdgpu_kernel void @calls(ptr addrspace(1) %out, i32 %n) {
  %value = call i32 @middle(i32 %n)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @calls_out() {
  call void @elsewhere()
  ret void
}

define amdgpu_kernel void @loops(ptr addrspace(1) %out, i64 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %start = zext i32 %id to i64
  br label %loop
loop:
  %i = phi i64 [%start, %entry], [%next, %loop]
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %i
  %old = atomicrmw add ptr addrspace(1) %at, i32 %group monotonic
  %quotient = udiv i32 %old, %id
  store volatile i32 %quotient, ptr addrspace(3) %slot
  %real = uitofp i32 %old to double
  %inverse = fdiv double 1.0, %real
  store double %inverse, ptr addrspace(1) %at
  %next = add i64 %i, 64
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define amdgpu_kernel void @indexes(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <32 x float>, ptr addrspace(1) %out, i32 %id
  %all = load <32 x float>, ptr addrspace(1) %at
  %one = extractelement <32 x float> %all, i32 %n
  store float %one, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @uses_scratch(ptr addrspace(1) %out, i32 %n) {
  %array = alloca [64 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %n
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %n
  %value = load i32, ptr addrspace(4) %entry
  store volatile i32 %value, ptr addrspace(5) %at
  ret void
}

define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out, i32 inreg %n) {
  store i32 %n, ptr addrspace(1) %out
  ret void
}

; The test shortens the reach of branches, so that this one is long.
define amdgpu_kernel void @jumps_far(ptr addrspace(1) %out, i32 %n) {
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %far, label %near
near:
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  br label %far
far:
  store i32 %n, ptr addrspace(1) %out
  ret void
}
