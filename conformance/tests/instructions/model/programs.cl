// Kernels for the tests of loops, spills and liveness. Low limits on registers make small kernels spill.
#define ID __builtin_amdgcn_workitem_id_x()
#define VGPRS(count) __attribute__((amdgpu_num_vgpr(count), amdgpu_flat_work_group_size(1, 64)))
#define SGPRS(count) __attribute__((amdgpu_num_sgpr(count)))
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; i++)
#define LOOP(i, count) _Pragma("nounroll") for (int i = 0; i < count; i++)
#define FUNCTION static __attribute__((noinline))
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void nest(global int *out, int a, int b, int c) {
  LOOP(i, a) LOOP(j, b) {
    LOOP(k, c) out[(i * b + j) * 64 + ID] += out[k];
    LOOP(k, a) out[k] ^= j;
  }
}

kernel void divergent_nest(global int *out, global const int *ends) {
  int sum = 0;
  LOOP(i, ends[ID]) {
    if (ends[i] & 1) continue;
    LOOP(j, ends[ID + i]) {
      sum += ends[j] * i;
      if (sum > 1000) break;
    }
    out[i] = sum;
  }
}

kernel void search(global int *out, global const long *sorted, long key, int n) {
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] == key + ID) {
      out[ID] = middle;
      return;
    }
    if (sorted[middle] < key + ID) low = middle + 1;
    else high = middle;
  }
  out[ID] = -1;
}

kernel void interpreter(global int *out, constant int *program) {
  for (int at = 0, value = ID;; at++) {
    switch (program[at]) {
    case 0: out[ID] = value; return;
    case 1: value *= 3; break;
    case 2: while (value & 1) value = out[value]; break;
    case 7: at = program[at + 1]; break;
    default: value /= program[at + 1];
    }
  }
}

kernel void reduction(global float *out, int n) {
  local float tile[256];
  LOOP(round, n) {
    tile[ID] = out[round * 256 + ID];
    for (int step = n; step > 0; step /= 2) {
      __builtin_amdgcn_s_barrier();
      if (ID < step) tile[ID] += tile[ID + step];
    }
    if (ID == 0) out[round] = tile[0];
  }
}

kernel void retry(volatile global int *word, global double *out) {
  int old;
  do old = word[ID];
  while (!__sync_bool_compare_and_swap(word + ID, old, old * old + 1));
  double x = out[ID];
  while (x > 1.5) x = (x + old / x) / 2;
  out[ID] = x;
}

kernel void halves(global half *out, global const half2 *pairs, int n) {
  half low = out[ID], high = out[ID + 64];
  LOOP(i, n) {
    half2 pair = pairs[i * 64 + ID];
    if (pair.x > low) high = high * pair.y + low;
    else out[i] = high;
    low += pair.x;
  }
  out[ID] = low - high;
}

kernel void shorts(global short2 *out, global const short *in, global const uchar *bytes, int n) {
  short2 sum = 0;
  LOOP(i, n) {
    short2 pair = {in[i + ID], in[i * 7 + ID]};
    LOOP(j, bytes[i]) pair.y = pair.y * bytes[j + ID] + (pair.x >> 3);
    sum += pair;
  }
  out[ID] = sum;
}

FUNCTION int leaf(global const int *in, int n) {
  int sum = 0;
  LOOP(i, n) sum = sum * 31 + in[i];
  return sum;
}

FUNCTION int middle(global const int *in, int n) {
  int sum = 0;
  LOOP(i, n) sum += leaf(in + sum, i) * in[i];
  return sum;
}

kernel void calls_in_loop(global int *out, int n) {
  int kept = out[ID];
  LOOP(i, n) out[i + ID] = leaf(out, kept + i) + kept;
}

kernel void calls_deep(global int *out, int n) {
  int first = middle(out, ID);
  if (first > n) out[ID] = middle(out + first, n) + first;
}

// Each of these values is live all through the loop.
#define HOARD(type, count, index)                                   \
  type kept[count];                                                 \
  EACH(i, count) kept[i] = in[index + i * 64];
#define STIR(count, with) EACH(i, count) kept[i] = kept[i] * with + kept[(i + 1) % count];
#define STORE(count) EACH(i, count) out[ID + i * 64] = kept[i];

SGPRS(32) kernel void scalars(global int *out, constant int *in, int n) {
  HOARD(int, 36, n)
  LOOP(k, n) STIR(36, in[k])
  STORE(36)
}

SGPRS(40) kernel void scalar_pairs(global long *out, constant long *in, int n) {
  HOARD(long, 20, n)
  LOOP(k, n) if (in[k] > 0) EACH(i, 20) out[ID + k + i * 64] ^= kept[i];
}

VGPRS(24) kernel void vectors(global float *out, global const float *in, int n) {
  HOARD(float, 30, ID)
  LOOP(k, n) STIR(30, in[k])
  STORE(30)
}

VGPRS(24) kernel void many_vectors(global float *out, global const float *in, int n) {
  HOARD(float, 56, ID)
  LOOP(k, n) STIR(56, in[k])
  STORE(56)
}

VGPRS(28) kernel void wide_vectors(global float4 *out, global const float4 *in, int n) {
  HOARD(float4, 14, ID)
  LOOP(k, n) if (in[k + ID].x > 0) STIR(14, in[k].y)
  STORE(14)
}

VGPRS(24) SGPRS(32) kernel void both_files(global int *out, global const int *in, constant int *factors, int n) {
  HOARD(int, 26, ID)
  int scale[26];
  EACH(i, 26) scale[i] = factors[i * 3];
  LOOP(k, n) STIR(26, scale[i])
  STORE(26)
}

kernel void array(global int *out, global const int *in, int n) {
  int counts[80];
  EACH(i, 8) counts[i] = in[i];
  LOOP(k, n) counts[in[k + ID]] += k;
  out[ID] = counts[1] + counts[5] * counts[n];
}

VGPRS(24) kernel void array_and_spills(global int *out, global const int *in, int n) {
  int counts[72];
  EACH(i, 4) counts[i] = 0;
  HOARD(int, 28, ID)
  LOOP(k, n) {
    counts[in[k + ID]] += kept[0];
    STIR(28, counts[2])
  }
  STORE(28)
}

VGPRS(24) kernel void masked_array_and_spills(global int *out, global const int *in, int n) {
  int ring[64];
  HOARD(int, 28, ID)
  ring[0] = ring[63] = n;
  LOOP(k, n) {
    ring[in[k + ID] & 63] = kept[3];
    STIR(28, ring[63])
  }
  STORE(28)
}

FUNCTION void fill(private int *to, int n) { LOOP(i, n) to[i] = to[i / 2] + i; }

kernel void lent_array(global int *out, int n) {
  int lent[12];
  lent[0] = ID;
  lent[3] = n;
  fill(lent, n);
  out[ID] = lent[0] + lent[3] * lent[7];
}

FUNCTION float hoards_over_call(global const float *in, int n) {
  HOARD(float, 12, n)
  float sum = leaf((global const int *)in, n);
  EACH(i, 12) sum = sum * kept[i] + 1;
  return sum;
}

FUNCTION float calls_hoarder(global const float *in, int n) { return hoards_over_call(in, n) * in[n] + in[1]; }

kernel void saves_in_callee(global float *out, int n) { LOOP(i, n) out[ID + i] = calls_hoarder(out, ID + i); }

#if defined __gfx908__ || defined __gfx90a__ || defined __gfx942__
// Sums in AGPRs are no spills.
VGPRS(32) kernel void matrix(global float16 *out, global const float *in, int n) {
  float16 sum = out[ID];
  LOOP(k, n) {
    sum = __builtin_amdgcn_mfma_f32_16x16x1f32(in[k + ID], in[k], sum, 0, 0, 0);
    if (in[k] > 1) sum *= in[k + 1];
  }
  out[ID] = sum;
}
#endif
