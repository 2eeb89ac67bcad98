#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef char i8;
typedef long i64;
typedef unsigned long u64;

#define KERNEL __kernel
#define FUNCTION static
#define COLD static __attribute__((noinline))
#define GLOBAL __global
#define CONSTANT __constant
#define CONSTANT_DATA __constant
#define THREAD ((u64)get_global_id(0))
#define BLOCK ((u64)get_group_id(0))
#define BLOCKS ((u64)get_num_groups(0))
#define IN_BLOCK ((u32)get_local_id(0))
#define BLOCK_SIZE ((u32)get_local_size(0))
#define SHARED __local
#define LOCAL __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNROLL
#define COPIED_BY(T, statements)
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define COMPARE_EXCHANGE atomic_cmpxchg
#define ATOMIC_ADD atomic_add
#define F32_FROM_BITS as_float
#define F32_TO_BITS as_uint
#define F64_FROM_BITS as_double
#define F64_TO_BITS as_ulong
#define LEADING_ZEROS_32 clz
#define LEADING_ZEROS_64 clz
#define COUNT_ONES_32 popcount
#define COUNT_ONES_64 popcount
