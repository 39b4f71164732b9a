.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"
stage:
  s_load_dwordx4 s[4:7], s[0:1], 0x0
  v_lshlrev_b32_e32 v1, 2, v0
  ds_write_b32 v1, v0 offset:4096
  scratch_store_dword off, v0, off offset:60
  s_waitcnt lgkmcnt(0)
  global_load_dword v2, v1, s[4:5]
  s_waitcnt vmcnt(0)
  global_store_dword v1, v2, s[6:7]
  s_endpgm
.amdhsa_kernel stage
  .amdhsa_kernarg_size 16
  .amdhsa_private_segment_fixed_size 64
  .amdhsa_group_segment_fixed_size 8192
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_enable_private_segment 1
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
  .amdhsa_float_denorm_mode_32 3
.end_amdhsa_kernel
