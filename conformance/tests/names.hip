// Kernels whose names have what demanglers spell in different ways.

#define KERNEL __attribute__((global)) void

template <class... T> KERNEL of_types(T...) {}
template <auto... V> KERNEL of_values(int *) {}

enum Order { Rows, Columns };
enum class Fill : char { Lower, Upper };
template <class T, int N> struct Tile {};
struct [[gnu::abi_tag("v2")]] Tagged {};
namespace { struct Hidden {}; }
struct Outer { struct { int a; } first; };
typedef float float4 __attribute__((ext_vector_type(4)));
typedef float float2 __attribute__((ext_vector_type(2)));
template <bool, class T = void> struct enable_if { typedef T type; };

template <class T, int N>
__attribute__((global)) typename enable_if<(N > 2)>::type constrained(T *) {}
template <class T, int N> KERNEL sized(Tile<T, N * 2>) {}
template <class T, int N> KERNEL shorter(Tile<T, N - 2>) {}
template <class T> KERNEL dependent(typename T::type *) {}

#pragma clang force_cuda_host_device begin
template <class... T> void *types() { return (void *)of_types<T...>; }
template <auto... V> void *values() { return (void *)of_values<V...>; }

template <class T> const Tile<T, 1> *lambdas(int which) {
  auto first = [](int) {};
  auto second = [](int) {};
  auto third = [](float, long) {};
  auto nesting = [] { auto inner = [] {}; return types<int, decltype(inner)>(); };
  void *all[] = {types<decltype(first)>(), types<decltype(second)>(), types<decltype(third)>(), nesting()};
  return (Tile<T, 1> *)all[which];
}

inline void *generic() {
  auto any = [](auto) {};
  return types<decltype(any)>();
}

void *all[] = {
    (void *)lambdas<int>(0), generic(),
    types<>(), types<_Float16 *>(), types<__bf16 *>(), types<float4>(), types<float2 *>(), types<_Complex float *>(),
    types<decltype(nullptr)>(), types<const float *__restrict *>(), types<int (*)(float)>(), types<int (*)[4]>(),
    types<int Outer::*>(), types<unsigned __int128>(), types<signed char, char8_t>(), types<Hidden>(), types<Tagged>(),
    types<decltype(Outer::first) *>(), types<Tile<Tile<float, 4>, -1>>(),
    types<float __attribute__((address_space(1))) *>(),
    values<256>(), values<257u>(), values<258l>(), values<259ull>(), values<-3>(), values<-4l>(), values<(short)5>(),
    values<(unsigned char)6>(), values<'a'>(), values<true>(), values<false, 7>(), values<Columns, 2>(),
    values<Fill::Upper, 3>(), values<nullptr>(),
    (void *)constrained<float, 4>, (void *)sized<float, 8>, (void *)shorter<float, 8>, (void *)dependent<enable_if<true, int>>,
};
