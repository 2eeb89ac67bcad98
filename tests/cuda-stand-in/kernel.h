// The part of CUDA C++ that skel's kernels and their peers use, for g++. It goes in front of every
// program.

#include "launch.h"

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __noinline__ __attribute__((noinline))
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(threads)
#define __builtin_assume(fact) ((fact) ? (void)0 : __builtin_trap())
// The only PTX in use is `exit`.
#define asm(text) stand_in::services->end_thread()

// On a GPU these are PTX.
#define LESS(a, b) ((a) < (b))
#define AT_MOST(a, b) ((a) <= (b))

using size_t = decltype(sizeof 0);

namespace stand_in {

static const Services* services;
static Position position;

inline namespace builtins {

static constexpr const Index &threadIdx = position.thread, &blockIdx = position.block,
                             &blockDim = position.block_size, &gridDim = position.grid;

inline void __syncthreads() { services->barrier(); }

inline int __syncthreads_or(int vote) {
    static int any;
    any |= vote != 0;
    __syncthreads();
    int result = any;
    __syncthreads();
    any = 0;
    __syncthreads();
    return result;
}

// All lanes of a warp take part, whatever the mask.
inline void __syncwarp() { services->exchange(0); }

template <class T> T __shfl_sync(unsigned, T value, unsigned lane) {
    Word word = 0;
    __builtin_memcpy(&word, &value, sizeof value);
    __builtin_memcpy(&value, services->exchange(word) + lane % WARP, sizeof value);
    return value;
}

template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned gap) {
    return __shfl_sync(mask, value, threadIdx.x - (threadIdx.x % WARP >= gap ? gap : 0));
}

template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned gap) {
    return __shfl_sync(mask, value, threadIdx.x + (threadIdx.x % WARP + gap < WARP ? gap : 0));
}

inline unsigned __ballot_sync(unsigned, int vote) {
    const Word* votes = services->exchange(vote != 0);
    unsigned bits = 0;
    for (unsigned lane = 0; lane < WARP; ++lane) {
        bits |= unsigned(votes[lane]) << lane;
    }
    return bits;
}

inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }

inline void __threadfence() { __asm__ volatile("" ::: "memory"); }

inline void* memcpy(void* to, const void* from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }

template <class T> struct alignas(16) Four {
    T x, y, z, w;
};
using float4 = Four<float>;
using uint4 = Four<unsigned>;

struct alignas(8) float2 {
    float x, y;
};

inline float sinf(float x) { return __builtin_sinf(x); }
inline float expf(float x) { return __builtin_expf(x); }
inline float logf(float x) { return __builtin_logf(x); }
inline void sincospif(float x, float* sine, float* cosine) {
    *sine = __builtin_sin(3.141592653589793 * x);
    *cosine = __builtin_cos(3.141592653589793 * x);
}

inline unsigned atomicCAS(unsigned* address, unsigned expected, unsigned value) {
    unsigned old = *address;
    if (old == expected) {
        *address = value;
    }
    return old;
}

template <class T, class U> T atomicAdd(T* address, U value) {
    T old = *address;
    *address = old + value;
    return old;
}

inline unsigned atomicMax(unsigned* address, unsigned value) {
    unsigned old = *address;
    *address = max(old, value);
    return old;
}

inline unsigned atomicOr(unsigned* address, unsigned value) {
    unsigned old = *address;
    *address = old | value;
    return old;
}

inline Word atomicExch(Word* address, Word value) {
    Word old = *address;
    services->publish(address, value);
    return old;
}

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return 1ull * a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    // cppcheck-suppress shiftTooManyBits ; the product has 128
    return __uint128_t{a} * b >> 64;
}

inline unsigned long long __brevll(unsigned long long x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

// The overloads of the math functions for `T`, whose g++ builtins end in `f`.
#define STAND_IN_MATH(T, f)                                                                        \
    inline T sqrt(T x) { return __builtin_sqrt##f(x); }                                            \
    inline T fabs(T x) { return __builtin_fabs##f(x); }                                            \
    inline T floor(T x) { return __builtin_floor##f(x); }                                          \
    inline T ceil(T x) { return __builtin_ceil##f(x); }                                            \
    inline T trunc(T x) { return __builtin_trunc##f(x); }                                          \
    inline T round(T x) { return __builtin_round##f(x); }                                          \
    inline T rint(T x) { return __builtin_rint##f(x); }                                            \
    inline T fmod(T x, T y) { return __builtin_fmod##f(x, y); }                                    \
    inline T copysign(T x, T y) { return __builtin_copysign##f(x, y); }                            \
    inline T fma(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                              \
    inline T fmin(T x, T y) { return __builtin_isnan(x) || is_below(y, x) ? y : x; }               \
    inline T fmax(T x, T y) { return __builtin_isnan(x) || is_below(x, y) ? y : x; }

// The order of fmin and fmax, in which -0 is below +0.
inline bool is_below(double x, double y) {
    return x < y || (x == y && __builtin_signbit(x) && !__builtin_signbit(y));
}

STAND_IN_MATH(float, f)
STAND_IN_MATH(double, )

} // namespace builtins

// Reads the next parameter, whose bytes need not be aligned.
template <class T> T next(void* const*& parameters) {
    T value;
    __builtin_memcpy(&value, *parameters++, sizeof value);
    return value;
}

template <auto KERNEL, class = decltype(KERNEL)> struct Launcher;

template <auto KERNEL, class... P> struct Launcher<KERNEL, void (*)(P...)> {
    static constexpr unsigned SIZES[] = {sizeof(P)..., 0}, ALIGNMENTS[] = {alignof(P)..., 0};

    explicit Launcher(P... arguments) {
        auto call = [&] { KERNEL(arguments...); };
        auto thread = [](void* context) { (*static_cast<decltype(call)*>(context))(); };
        services->run_grid(thread, &call, &position);
    }

    // Braces around a constructor's arguments have them evaluated from left to right.
    static void launch(void* const* parameters, Index grid, unsigned threads, const Services* own) {
        services = own;
        position = {{}, {}, {threads, 1, 1}, grid};
        Launcher{next<P>(parameters)...};
    }

    static constexpr Entry ENTRY = {launch, SIZES, ALIGNMENTS};
};

} // namespace stand_in

using namespace stand_in::builtins;

// The NVRTC shim appends one of these for each kernel.
#define STAND_IN_ENTRY(name)                                                                       \
    extern "C" __attribute__((visibility("default"))) const stand_in::Entry stand_in_##name =      \
        stand_in::Launcher<::name>::ENTRY;

#ifdef __SANITIZE_THREAD__
// g++ calls these before each access.
#define STAND_IN_ACCESS(name, is_load, size, ...)                                                  \
    extern "C" __attribute__((no_sanitize_thread, noinline, used)) void __tsan_##name(             \
        void* address, ##__VA_ARGS__) {                                                            \
        if (stand_in::services) {                                                                  \
            stand_in::services->touch(address, size, is_load, __builtin_return_address(0));        \
        }                                                                                          \
    }
#define STAND_IN_ACCESSES(suffix, size, ...)                                                       \
    STAND_IN_ACCESS(read##suffix, true, size, ##__VA_ARGS__)                                       \
    STAND_IN_ACCESS(write##suffix, false, size, ##__VA_ARGS__)

STAND_IN_ACCESSES(1, 1)
STAND_IN_ACCESSES(2, 2)
STAND_IN_ACCESSES(4, 4)
STAND_IN_ACCESSES(8, 8)
STAND_IN_ACCESSES(16, 16)
STAND_IN_ACCESSES(_range, bytes, long bytes)

extern "C" void __tsan_init() {}
#endif
