typedef signed char i8;
typedef long long i64;
typedef unsigned long long u64;

// With launch bounds, ptxas spills to fit one more block. 256 threads fit with any registers.
#define KERNEL extern "C" __global__
#ifdef BLOCK_SIZE
#define SHUFFLES (BLOCK_SIZE >= 32)
#else
#define BLOCK_SIZE blockDim.x
#endif
#define FUNCTION static __device__
#define COLD static __device__ __noinline__
#define GLOBAL
#define CONSTANT const
#define CONSTANT_DATA static __device__ const
#define BLOCK ((idx)blockIdx.x)
#define BLOCK_Y blockIdx.y
#define BLOCK_Z blockIdx.z
#define BLOCKS ((idx)gridDim.x)
#define IN_BLOCK threadIdx.x
#define SHARED __shared__
#define LOCAL
#define BARRIER __syncthreads()
#define END
#define ASSUME __builtin_assume
#define BARRIER_OR __syncthreads_or
#define END_THREAD asm("exit;")
#define PRAGMA(text) _Pragma(#text)
#define UNROLL PRAGMA(unroll)
#define UNROLL_BY(count) PRAGMA(unroll count)
#define ROLLED PRAGMA(unroll 1)
// NVRTC takes a plain struct apart to copy or pass it, which for a large one takes minutes.
#define COPIED_BY(T, statements)                    \
    T() = default;                                  \
    __device__ T(const T& other) { *this = other; } \
    __device__ void operator=(const T& other) { statements }
#define ALIGNED(bytes) __align__(bytes)
#define COMPARE_EXCHANGE atomicCAS
#define ATOMIC_ADD atomicAdd
#define ATOMIC_ADD_64 atomicAdd
#define MUL_HIGH __umulhi
#define MUL_HIGH_64 __umul64hi
#define F32_FROM_BITS __uint_as_float
#define F32_TO_BITS __float_as_uint
#define F64_FROM_BITS(x) __longlong_as_double((i64)(x))
#define F64_TO_BITS(x) ((u64)__double_as_longlong(x))
#define LEADING_ZEROS_32(x) __clz((int)(x))
#define LEADING_ZEROS_64(x) __clzll((i64)(x))
#define COUNT_ONES_32 __popc
#define COUNT_ONES_64 __popcll

#ifdef __CUDA_ARCH__
// The optimiser cannot see into these, and each still assembles to one instruction.
#define COMPARISON(name, test, T, type, kind)                                       \
    FUNCTION bool name(T a, T b) {                                                  \
        unsigned holds;                                                             \
        asm("{.reg .pred p; setp." test "." type " p, %1, %2; selp.u32 %0, 1, 0, p;}" \
            : "=r"(holds) : kind(a), kind(b));                                      \
        return holds;                                                               \
    }
COMPARISON(LESS, "lt", float, "f32", "f")
COMPARISON(LESS, "lt", double, "f64", "d")
COMPARISON(AT_MOST, "le", float, "f32", "f")
COMPARISON(AT_MOST, "le", double, "f64", "d")
#endif
