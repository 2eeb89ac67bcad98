// The part of CUDA C++ that skel's kernels and their peers use, for g++. It goes in front of every
// program, and includes nothing so that programs compile fast.

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __noinline__ __attribute__((noinline))
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

using size_t = decltype(sizeof 0);

namespace stand_in {

// The driver's functions, which block.h describes.
struct Scheduler {
    void (*run_block)(void (*)(void*, unsigned), void*, unsigned, bool);
    void (*barrier)();
};
static Scheduler scheduler;

inline namespace builtins {

struct Index {
    unsigned x, y, z;
};

// The driver runs one launch at a time, and one thread of it at a time.
static Index threadIdx, blockIdx, blockDim, gridDim;

inline void __syncthreads() {
    unsigned own = threadIdx.x;
    scheduler.barrier();
    threadIdx.x = own;
}

// All warps of the block must shuffle together.
template <class T> T __shfl_up_sync(unsigned, T value, unsigned gap) {
    static T values[1024];
    values[threadIdx.x] = value;
    __syncthreads();
    value = threadIdx.x % 32 >= gap ? values[threadIdx.x - gap] : value;
    __syncthreads();
    return value;
}

template <class T> struct alignas(16) Quad {
    T x, y, z, w;
};
using float4 = Quad<float>;
using uint4 = Quad<unsigned>;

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

inline unsigned atomicAdd(unsigned* address, unsigned value) {
    unsigned old = *address;
    *address = old + value;
    return old;
}

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return 1ull * a * b >> 32; }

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
template <class T> T next(void**& parameters) {
    T value;
    __builtin_memcpy(&value, *parameters++, sizeof value);
    return value;
}

// Braces around a constructor's arguments have them evaluated from left to right.
template <class... P> struct Grid {
    Grid(void (*kernel)(P...), bool reverse, P... arguments) {
        auto call = [&] { kernel(arguments...); };
        auto thread = [](void* context, unsigned index) {
            threadIdx.x = index;
            (*static_cast<decltype(call)*>(context))();
        };
        for (unsigned block = 0; block < gridDim.x; ++block) {
            blockIdx.x = reverse ? gridDim.x - 1 - block : block;
            scheduler.run_block(thread, &call, blockDim.x, reverse);
        }
    }
};

template <class... P>
void launch(void (*kernel)(P...), void** parameters, unsigned blocks, unsigned threads,
            bool reverse) {
    gridDim = {blocks, 1, 1};
    blockDim = {threads, 1, 1};
    Grid<P...>{kernel, reverse, next<P>(parameters)...};
}

} // namespace stand_in

using namespace stand_in::builtins;

// The NVRTC shim appends one of these for each kernel.
#define STAND_IN_ENTRY(name)                                                                       \
    extern "C" __attribute__((visibility("default"))) void stand_in_##name(                        \
        void** parameters, unsigned blocks, unsigned threads, bool reverse,                        \
        decltype(stand_in::scheduler.run_block) run_block, void (*barrier)()) {                    \
        stand_in::scheduler = {run_block, barrier};                                                \
        stand_in::launch(::name, parameters, blocks, threads, reverse);                            \
    }
