; On gfx12.5 this fills more than one bank of VGPRs, and then writes MODE.
define amdgpu_kernel void @hoards(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,32" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <320 x i32>, ptr addrspace(1) %out, i32 %id
  %all = load volatile <320 x i32>, ptr addrspace(1) %at
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 1)
  store volatile <320 x i32> %all, ptr addrspace(1) %at
  ret void
}
