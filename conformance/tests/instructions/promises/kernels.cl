// Kernels that use each thing that a descriptor promises: arguments, the stack, LDS, ids and pointers.
#define X __builtin_amdgcn_workitem_id_x()
#define Y __builtin_amdgcn_workitem_id_y()
#define Z __builtin_amdgcn_workitem_id_z()
#define FUNCTION static __attribute__((noinline))
#define GROUP(size) __attribute__((reqd_work_group_size(size, 1, 1)))
#define FENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup")

int printf(constant const char *format, ...);

kernel void arguments(global long *out, char small, long wide, short narrow, int last) {
  if (X < last) out[X] = small * wide + narrow;
}

typedef struct { int values[9]; } Table;

kernel void indexed_argument(global int *out, Table table) { out[X] = table.values[X & 7]; }

kernel void item_ids(global int *out, int width) {
  if (X < width) out[(Z * 32 + Y) * width + X] = Y;
}

kernel void group_ids(global int *out, int width) {
  int row = __builtin_amdgcn_workgroup_id_z() * width + __builtin_amdgcn_workgroup_id_y();
  out[row * width + __builtin_amdgcn_workgroup_id_x()] = X;
}

kernel void only_z(global int *out) { out[__builtin_amdgcn_workgroup_id_z() * 64 + Z] = 1; }

kernel void packet(global int *out) { out[__builtin_amdgcn_grid_size_x() - X] = 1; }

GROUP(256) kernel void tile(global float *out, int n) {
  local float rows[512];
  rows[X] = out[X];
  rows[X + 256] = n;
  FENCE();
  if (X < n) out[X] = rows[255 - X] + rows[511];
}

kernel void counters(global int *out) {
  volatile local int counts[100];
  counts[90] = X;
  out[X] = counts[40];
}

kernel void supplied(global int *out, local int *from_launch) {
  volatile local int own[16];
  own[X & 15] = out[X];
  from_launch[X + 64] = own[3];
}

kernel void frame(global int *out, int n) {
  volatile int kept[40];
  kept[37] = n;
  kept[n & 31] = X;
  out[X] = kept[37] + kept[2];
}

FUNCTION int leaf(int n) {
  volatile int kept[24];
  kept[20] = n + Y;
  return kept[20] + __builtin_amdgcn_workgroup_id_x();
}

FUNCTION int middle(int n) { return leaf(n) * leaf(n + 1); }

kernel void calls(global int *out, int n) { out[X] = middle(n); }

GROUP(64) kernel void calls_in_one_dimension(global int *out, int n) { out[X] = leaf(n); }

FUNCTION void through_pointer(generic int *to, int n) { to[n & 3] = n; }

kernel void generic_pointers(global int *out, int n) {
  local int shared[4];
  int own[4] = {};
  through_pointer(shared, n);
  through_pointer(own, n);
  out[X] = own[1] + shared[2];
}

kernel void prints(int n) { printf("%d of %d\n", X, n); }
