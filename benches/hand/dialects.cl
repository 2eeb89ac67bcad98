// What differs between CUDA C++ and OpenCL C, for the sonar's peers.

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef ulong u64;
#define KERNEL __kernel void
#define FUNCTION static inline
#define GLOBAL __global
#define SHARED __local
#define RESTRICT restrict
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((unsigned)get_global_id(0))
#define IN_BLOCK ((unsigned)get_local_id(0))
#define BLOCK ((unsigned)get_group_id(0))
#define LOG log
#define SIN_COS_PI(x, sine, cosine) (sine = sinpi(x), cosine = cospi(x))
#else
typedef unsigned long long u64;
#define KERNEL extern "C" __global__ void
#define FUNCTION __device__ inline
#define GLOBAL
#define SHARED __shared__
#define RESTRICT __restrict__
#define BARRIER __syncthreads()
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define IN_BLOCK threadIdx.x
#define BLOCK blockIdx.x
#define LOG logf
#define SIN_COS_PI(x, sine, cosine) sincospif(x, &sine, &cosine)
#endif
