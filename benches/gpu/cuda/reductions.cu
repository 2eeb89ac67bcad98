// Reductions, and a histogram. Lengths are multiples of what a thread loads.

#define KERNEL extern "C" __global__ __launch_bounds__(256) void

constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline void operator+=(float4& a, float4 b) { a = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }

// The first lane of each TEAM gets the team's sum.
template <int TEAM> __device__ float sum_of_team(float sum) {
    for (int gap = TEAM / 2; gap > 0; gap /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, gap);
    }
    return sum;
}

// A thread's part of the sum of some quads, which TEAM threads share.
template <int TEAM> __device__ float own_sum(const float4* __restrict__ x, unsigned quads) {
    float4 sum = {};
#pragma unroll 8
    for (int k = threadIdx.x % TEAM; k < int(quads); k += TEAM) {
        float4 quad = x[k];
        sum += quad;
    }
    return (sum.x + sum.z) + (sum.y + sum.w);
}

// Each block sums `len` consecutive items.
KERNEL sum_shares(const float4* __restrict__ x, float* __restrict__ y, unsigned len) {
    __shared__ float warps[8];
    float sum = sum_of_team<32>(own_sum<256>(x + blockIdx.x * (len / 4), len / 4));
    if (threadIdx.x % 32 == 0) {
        warps[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = sum_of_team<8>(warps[threadIdx.x % 8]);
    }
    if (threadIdx.x == 0) {
        y[blockIdx.x] = sum;
    }
}

template <int TEAM> __device__ void sum_rows(const float4* x, float* y, unsigned rows, unsigned len) {
    unsigned row = thread_number() / TEAM;
    float sum = sum_of_team<TEAM>(own_sum<TEAM>(x + row * (len / 4), row < rows ? len / 4 : 0));
    if (threadIdx.x % TEAM == 0 && row < rows) {
        y[row] = sum;
    }
}

KERNEL sum_long_rows(const float4* x, float* y, unsigned rows, unsigned len) { sum_rows<32>(x, y, rows, len); }

KERNEL sum_short_rows(const float4* x, float* y, unsigned rows, unsigned len) { sum_rows<4>(x, y, rows, len); }

KERNEL sum_triples(const float* __restrict__ x, float* __restrict__ y, unsigned, unsigned) {
    const float* row = x + 3 * thread_number();
    y[thread_number()] = row[0] + row[1] + row[2];
}

// In order: a thread folds a run of 16, a warp joins neighbours, and folds those results from the left.
KERNEL fold_rows(const float4* __restrict__ x, float* __restrict__ y, unsigned rows, unsigned len) {
    unsigned row = thread_number() / 32;
    if (row >= rows) {
        return;
    }
    float total = 0;
#pragma unroll 2
    for (int k = threadIdx.x % 32 * 4; k < int(len / 4); k += 128) {
        float sum = 0;
        for (int j = 0; j < 4; j++) {
            float4 q = (x + row * (len / 4))[k + j];
            sum = sum + q.x + q.y + q.z + q.w;
        }
        for (int gap = 1; gap < 32; gap *= 2) {
            sum += __shfl_down_sync(ALL_LANES, sum, gap);
        }
        total += sum;
    }
    if (threadIdx.x % 32 == 0) {
        y[row] = total;
    }
}

// A thread folds `len` rows of four columns. The segments' results are the rows of the next launch.
KERNEL sum_cols(const float4* __restrict__ x, float4* __restrict__ y, unsigned quads, unsigned len) {
    unsigned first = thread_number() / quads * len * quads + thread_number() % quads;
    float4 sum = {};
#pragma unroll 8
    for (unsigned k = 0; k < len; k++) {
        float4 quad = x[first + k * quads];
        sum += quad;
    }
    y[thread_number()] = sum;
}

// A thread folds one segment of one row, and a block of 128 shares the columns. The root and the
// division are correctly rounded, as skel's must be.
KERNEL potential(const float4* __restrict__ stars, float* __restrict__ y, unsigned len) {
    __shared__ float4 stage[128];
    float4 p = stars[thread_number()];
    float sum = 0;
    for (unsigned first = blockIdx.y * len; first < (blockIdx.y + 1) * len; first += 128) {
        __syncthreads();
        stage[threadIdx.x] = stars[first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (unsigned k = 0; k < 128; k++) {
            float4 q = stage[k];
            float x = q.x - p.x, y = q.y - p.y, z = q.z - p.z;
            sum += q.w / sqrt(fma(x, x, fma(y, y, fma(z, z, 0.01f))));
        }
    }
    y[blockIdx.y * gridDim.x * 128 + thread_number()] = sum;
}

KERNEL clear_counts(unsigned long long* counts) { counts[threadIdx.x] = 0; }

KERNEL count_bytes(const uint4* __restrict__ x, unsigned long long* counts, unsigned len) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = thread_number(); i < len / 16; i += gridDim.x * 256) {
        uint4 q = x[i];
        unsigned words[] = {q.x, q.y, q.z, q.w};
#pragma unroll
        for (int k = 0; k < 16; k++) {
            atomicAdd(&own[words[k / 4] >> k % 4 * 8 & 255], 1u);
        }
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], (unsigned long long)own[threadIdx.x]);
}
