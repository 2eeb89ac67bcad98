typedef signed char i8;
typedef long long i64;
typedef unsigned long long u64;

#define KERNEL extern "C" __global__
#define FUNCTION static __device__
#define COLD static __device__ __noinline__
#define GLOBAL
#define CONSTANT const
#define CONSTANT_DATA static __device__ const
#define THREAD ((u64)blockIdx.x * blockDim.x + threadIdx.x)
#define BLOCK ((u64)blockIdx.x)
#define BLOCKS ((u64)gridDim.x)
#define IN_BLOCK threadIdx.x
#define BLOCK_SIZE blockDim.x
#define SHARED __shared__
#define LOCAL
#define BARRIER __syncthreads()
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
// NVRTC takes a plain struct apart to copy or pass it, which for a large one takes minutes.
#define COPIED_BY(T, statements)                    \
    T() = default;                                  \
    __device__ T(const T& other) { *this = other; } \
    __device__ void operator=(const T& other) { statements }
#define ALIGNED(bytes) __align__(bytes)
#define COMPARE_EXCHANGE atomicCAS
#define ATOMIC_ADD atomicAdd
#define F32_FROM_BITS __uint_as_float
#define F32_TO_BITS __float_as_uint
#define F64_FROM_BITS(x) __longlong_as_double((i64)(x))
#define F64_TO_BITS(x) ((u64)__double_as_longlong(x))
#define LEADING_ZEROS_32(x) __clz((int)(x))
#define LEADING_ZEROS_64(x) __clzll((i64)(x))
#define COUNT_ONES_32 __popc
#define COUNT_ONES_64 __popcll
