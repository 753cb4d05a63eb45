// CUDA's arithmetic intrinsics and atomics, for the host. To add one, write it here from its
// definition in the CUDA Math API or the PTX manual, and add known values to tests/intrinsics.cu.
// Approximate ones, such as __expf and __fdividef, are left out: the host cannot match their bits.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector_types.h>
#include <xmmintrin.h>

namespace cuda_sim
{

using ll = long long;
using ull = unsigned long long;
template <typename T> using Same = std::common_type_t<T>; // takes no part in deduction

template <typename To, typename From> To bit_cast(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof(to));
    return to;
}

// One thread runs at a time, so a plain update is atomic.
template <typename T> T exchange(T *address, Same<T> value)
{
    static_assert(std::is_integral_v<T>, "float atomics would make sums depend on their order");
    const T old = *address;
    *address = value;
    return old;
}

// The sum of the products of the `count` equal parts of `a` with the low bytes of `b`.
template <int count, typename T> T dot_product(T a, T b, T sum)
{
    constexpr int bits = 32 / count;
    const auto part = [](T word, int first, int size) {
        return T(unsigned(word) << (32 - first - size)) >> (32 - size);
    };
    unsigned total = sum;
    for (int i = 0; i < count; i++)
        total += part(a, i * bits, bits) * part(b, i * 8, 8);
    return T(total);
}

// Evaluates `operation` in an SSE rounding mode. The volatiles keep it between the two changes.
template <unsigned mode, typename Operation, typename... T>
auto rounded(Operation operation, T... x)
{
    if constexpr (mode == _MM_ROUND_NEAREST) {
        return operation(x...);
    } else {
        const unsigned saved = _mm_getcsr();
        _mm_setcsr((saved & ~_MM_ROUND_MASK) | mode);
        const auto pinned = [](auto value) {
            const volatile auto copy = value;
            return copy;
        };
        const auto result = pinned(operation(pinned(x)...));
        _mm_setcsr(saved);
        return result;
    }
}

// A whole number as an integer, saturated. NaN gives 0 from float to 32 bits, else the top bit.
template <typename To, typename From> To saturate(From whole)
{
    using Limits = std::numeric_limits<To>;
    if (std::isnan(whole))
        return sizeof(From) == 4 && sizeof(To) == 4 ? 0 : To(ull{1} << (8 * sizeof(To) - 1));
    if (whole >= From(Limits::max()))
        return Limits::max();
    return whole <= From(Limits::min()) ? Limits::min() : To(whole);
}

} // namespace cuda_sim

// A line an intrinsic reads better than five.
// clang-format off

// Binding a reference is what makes Clang check a vector's alignment.
template <typename T> T __ldg(const T *address) { const T &value = *address; return value; }

template <typename A, typename B> auto min(A a, B b)
{
    using T = decltype(a + b);
    if constexpr (std::is_floating_point_v<T>)
        return std::fmin(T(a), T(b));
    else
        return T(a) < T(b) ? T(a) : T(b);
}

template <typename A, typename B> auto max(A a, B b)
{
    using T = decltype(a + b);
    if constexpr (std::is_floating_point_v<T>)
        return std::fmax(T(a), T(b));
    else
        return T(a) > T(b) ? T(a) : T(b);
}

inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

// Atomics

#define CUDA_SIM_ATOMIC(name, result)                            \
    template <typename T> T name(T *p, cuda_sim::Same<T> value)  \
    {                                                            \
        const T old = *p;                                        \
        return cuda_sim::exchange(p, T(result));                 \
    }
CUDA_SIM_ATOMIC(atomicAdd, cuda_sim::ull(old) + value)
CUDA_SIM_ATOMIC(atomicSub, cuda_sim::ull(old) - value)
CUDA_SIM_ATOMIC(atomicMin, min(old, value))
CUDA_SIM_ATOMIC(atomicMax, max(old, value))
CUDA_SIM_ATOMIC(atomicAnd, old & value)
CUDA_SIM_ATOMIC(atomicOr, old | value)
CUDA_SIM_ATOMIC(atomicXor, old ^ value)
CUDA_SIM_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
CUDA_SIM_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)

template <typename T> T atomicExch(T *p, cuda_sim::Same<T> value) { return cuda_sim::exchange(p, value); }
template <typename T> T atomicCAS(T *p, cuda_sim::Same<T> expected, cuda_sim::Same<T> value)
{
    return cuda_sim::exchange(p, *p == expected ? value : *p);
}

// Integers

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __mulhi(int a, int b) { return int(int64_t{a} * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return unsigned(uint64_t{a} * b >> 32); }
inline long long __mul64hi(long long a, long long b) { return int64_t(__int128_t{a} * b >> 64); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return uint64_t(__uint128_t{a} * b >> 64); }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + unsigned(max(a, b)) - unsigned(min(a, b)); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }

inline unsigned __funnelshift_l(unsigned lo, unsigned hi, unsigned n) { return unsigned((uint64_t{hi} << 32 | lo) << (n & 31) >> 32); }
inline unsigned __funnelshift_lc(unsigned lo, unsigned hi, unsigned n) { return n < 32 ? __funnelshift_l(lo, hi, n) : lo; }
inline unsigned __funnelshift_r(unsigned lo, unsigned hi, unsigned n) { return unsigned((uint64_t{hi} << 32 | lo) >> (n & 31)); }
inline unsigned __funnelshift_rc(unsigned lo, unsigned hi, unsigned n) { return n < 32 ? __funnelshift_r(lo, hi, n) : hi; }

inline unsigned __byte_perm(unsigned lo, unsigned hi, unsigned selector)
{
    const uint64_t bytes = uint64_t{hi} << 32 | lo;
    const auto pick = [=](int i) { return unsigned(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i; };
    return pick(0) | pick(1) | pick(2) | pick(3);
}

#define CUDA_SIM_DOT_PRODUCTS(T, Bytes, Halves)                                                    \
    inline T __dp4a(T a, T b, T sum) { return cuda_sim::dot_product<4>(a, b, sum); }               \
    inline T __dp2a_lo(T a, T b, T sum) { return cuda_sim::dot_product<2>(a, b, sum); }            \
    inline T __dp2a_hi(T a, T b, T sum) { return cuda_sim::dot_product<2>(a, b >> 16, sum); }      \
    inline T __dp4a(Bytes a, Bytes b, T sum) { return __dp4a(cuda_sim::bit_cast<T>(a), cuda_sim::bit_cast<T>(b), sum); }        \
    inline T __dp2a_lo(Halves a, Bytes b, T sum) { return __dp2a_lo(cuda_sim::bit_cast<T>(a), cuda_sim::bit_cast<T>(b), sum); } \
    inline T __dp2a_hi(Halves a, Bytes b, T sum) { return __dp2a_hi(cuda_sim::bit_cast<T>(a), cuda_sim::bit_cast<T>(b), sum); }
CUDA_SIM_DOT_PRODUCTS(int, char4, short2)
CUDA_SIM_DOT_PRODUCTS(unsigned, uchar4, ushort2)

// Bit patterns

inline float __int_as_float(int x) { return cuda_sim::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return cuda_sim::bit_cast<float>(x); }
inline int __float_as_int(float x) { return cuda_sim::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return cuda_sim::bit_cast<unsigned>(x); }
inline double __longlong_as_double(long long x) { return cuda_sim::bit_cast<double>(x); }
inline long long __double_as_longlong(double x) { return cuda_sim::bit_cast<long long>(x); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int hi, int lo) { return cuda_sim::bit_cast<double>(uint64_t(hi) << 32 | unsigned(lo)); }

// Arithmetic and conversions, each with the suffixes _rn, _rz, _ru and _rd

#define CUDA_SIM_IN_MODE(name, mode, parameters, expression, ...) \
    inline auto name parameters { return cuda_sim::rounded<mode>([] parameters { return expression; }, __VA_ARGS__); }
#define CUDA_SIM_ROUNDED(name, ...)                                \
    CUDA_SIM_IN_MODE(name##_rn, _MM_ROUND_NEAREST, __VA_ARGS__)     \
    CUDA_SIM_IN_MODE(name##_rz, _MM_ROUND_TOWARD_ZERO, __VA_ARGS__) \
    CUDA_SIM_IN_MODE(name##_ru, _MM_ROUND_UP, __VA_ARGS__)          \
    CUDA_SIM_IN_MODE(name##_rd, _MM_ROUND_DOWN, __VA_ARGS__)
#define CUDA_SIM_ARITHMETIC(prefix, fused, T)               \
    CUDA_SIM_ROUNDED(prefix##add, (T a, T b), a + b, a, b)  \
    CUDA_SIM_ROUNDED(prefix##sub, (T a, T b), a - b, a, b)  \
    CUDA_SIM_ROUNDED(prefix##mul, (T a, T b), a * b, a, b)  \
    CUDA_SIM_ROUNDED(prefix##div, (T a, T b), a / b, a, b)  \
    CUDA_SIM_ROUNDED(prefix##rcp, (T a), 1 / a, a)          \
    CUDA_SIM_ROUNDED(prefix##sqrt, (T a), std::sqrt(a), a)  \
    CUDA_SIM_ROUNDED(fused, (T a, T b, T c), std::fma(a, b, c), a, b, c)
CUDA_SIM_ARITHMETIC(__f, __fmaf, float)
CUDA_SIM_ARITHMETIC(__d, __fma, double)

CUDA_SIM_ROUNDED(__int2float, (int a), float(a), a)
CUDA_SIM_ROUNDED(__uint2float, (unsigned a), float(a), a)
CUDA_SIM_ROUNDED(__ll2float, (long long a), float(a), a)
CUDA_SIM_ROUNDED(__ull2float, (unsigned long long a), float(a), a)
CUDA_SIM_ROUNDED(__ll2double, (long long a), double(a), a)
CUDA_SIM_ROUNDED(__ull2double, (unsigned long long a), a ? double(a) : 0.0, a) // Clang's rounds 0 down to -0
CUDA_SIM_ROUNDED(__double2float, (double a), float(a), a)
inline double __int2double_rn(int a) { return a; }
inline double __uint2double_rn(unsigned a) { return a; }
inline float __saturatef(float a) { return min(max(a, 0.f), 1.f); }

#define CUDA_SIM_TO_INTEGER(name, From, To)                                       \
    inline To name##_rn(From a) { return cuda_sim::saturate<To>(std::rint(a)); }  \
    inline To name##_rz(From a) { return cuda_sim::saturate<To>(std::trunc(a)); } \
    inline To name##_ru(From a) { return cuda_sim::saturate<To>(std::ceil(a)); }  \
    inline To name##_rd(From a) { return cuda_sim::saturate<To>(std::floor(a)); }
#define CUDA_SIM_TO_INTEGERS(From)                           \
    CUDA_SIM_TO_INTEGER(__##From##2int, From, int)           \
    CUDA_SIM_TO_INTEGER(__##From##2uint, From, unsigned)     \
    CUDA_SIM_TO_INTEGER(__##From##2ll, From, long long)      \
    CUDA_SIM_TO_INTEGER(__##From##2ull, From, unsigned long long)
CUDA_SIM_TO_INTEGERS(float)
CUDA_SIM_TO_INTEGERS(double)

// clang-format on
