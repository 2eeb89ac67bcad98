#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef char i8;
typedef long i64;
typedef unsigned long u64;

#ifdef BLOCK_SIZE
#define KERNEL __kernel __attribute__((reqd_work_group_size(BLOCK_SIZE, 1, 1)))
#else
#define KERNEL __kernel
#define BLOCK_SIZE ((u32)get_local_size(0))
#endif
#define FUNCTION static
#define COLD static __attribute__((noinline))
#define GLOBAL __global
#define CONSTANT __constant
#define CONSTANT_DATA __constant
#define BLOCK ((idx)get_group_id(0))
#define BLOCK_Y ((u32)get_group_id(1))
#define BLOCK_Z ((u32)get_group_id(2))
#define BLOCKS ((idx)get_num_groups(0))
#define IN_BLOCK ((u32)get_local_id(0))
#define SHARED __local
#define LOCAL __local
#ifdef POCL_DEVICE_ADDRESS_BITS
// PoCL 3 miscompiles a branch that follows a barrier at once, on a test that was made before it.
#define BARRIER do { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); __asm__ volatile(""); } while (0)
#else
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
// The last statement of an entry point that has barriers. If threads could reach the exit by
// different ways, PoCL 3 would send them all the way of the first.
#define END barrier(CLK_LOCAL_MEM_FENCE)
#define ASSUME(fact)
#define UNROLL
#define UNROLL_BY(count)
#define ROLLED
#define COPIED_BY(T, statements)
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define COMPARE_EXCHANGE atomic_cmpxchg
#define ATOMIC_ADD atomic_add
#define MUL_HIGH mul_hi
#define MUL_HIGH_64 mul_hi
#define F32_FROM_BITS as_float
#define F32_TO_BITS as_uint
#define F64_FROM_BITS as_double
#define F64_TO_BITS as_ulong
#define LEADING_ZEROS_32 clz
#define LEADING_ZEROS_64 clz
#define COUNT_ONES_32 popcount
#define COUNT_ONES_64 popcount
// Adding zero changes no comparison, but the optimiser no longer sees the values that it selects.
#define LESS(a, b) ((a) + 0 < (b) + 0)
#define AT_MOST(a, b) ((a) + 0 <= (b) + 0)
