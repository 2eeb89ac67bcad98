// Kernels that are bound by memory. Lengths are multiples of 4, and blocks of 32 threads.

constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" __global__ void copy(unsigned quads, const float4* __restrict__ x,
                                float4* __restrict__ y) {
    unsigned i = thread_number();
    if (i < quads) {
        y[i] = x[i];
    }
}

extern "C" __global__ void saxpy(unsigned quads, float a, const float4* __restrict__ x,
                                 float4* __restrict__ y) {
    unsigned i = thread_number();
    if (i < quads) {
        float4 p = x[i], q = y[i];
        y[i] = {fma(a, p.x, q.x), fma(a, p.y, q.y), fma(a, p.z, q.z), fma(a, p.w, q.w)};
    }
}

// The sum of this thread's value and those before it in the block. `whole` gets the block's.
template <class T> __device__ T scan_block(T value, T& whole) {
    __shared__ T warps[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        T before = __shfl_up_sync(ALL_LANES, value, gap);
        value += lane >= gap ? before : 0;
    }
    if (lane == 31) {
        warps[warp] = value;
    }
    __syncthreads();
    whole = 0;
    for (unsigned other = 0; other < blockDim.x / 32; other++) {
        value += other < warp ? warps[other] : 0;
        whole += warps[other];
    }
    __syncthreads();
    return value;
}

// Each block sums `share` consecutive quads.
template <class Quad, class T>
__device__ void sum_shares(unsigned quads, unsigned share, const Quad* __restrict__ x, T* sums) {
    unsigned first = blockIdx.x * share, end = first + share < quads ? first + share : quads;
    T own = 0, whole;
    for (unsigned i = first + threadIdx.x; i < end; i += blockDim.x) {
        Quad p = x[i];
        own += (p.x + p.y) + (p.z + p.w);
    }
    scan_block(own, whole);
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = whole;
    }
}

extern "C" __global__ void sum_floats(unsigned quads, unsigned share, const float4* x,
                                      float* sums) {
    sum_shares(quads, share, x, sums);
}

extern "C" __global__ void sum_words(unsigned quads, unsigned share, const uint4* x,
                                     unsigned* sums) {
    sum_shares(quads, share, x, sums);
}

// Each block scans its share, from the sum of the shares before it.
extern "C" __global__ void scan_words(unsigned quads, unsigned share, const uint4* __restrict__ x,
                                      const unsigned* __restrict__ sums, uint4* __restrict__ y) {
    unsigned own = 0, carry, whole;
    for (unsigned block = threadIdx.x; block < blockIdx.x; block += blockDim.x) {
        own += sums[block];
    }
    scan_block(own, carry);
    unsigned first = blockIdx.x * share, end = first + share < quads ? first + share : quads;
    for (; first < end; first += blockDim.x) {
        unsigned i = first + threadIdx.x;
        uint4 p = i < end ? x[i] : uint4{};
        unsigned last = carry + scan_block(p.x + p.y + p.z + p.w, whole);
        if (i < end) {
            y[i] = {last - p.w - p.z - p.y, last - p.w - p.z, last - p.w, last};
        }
        carry += whole;
    }
}

// Five points, with clamped edges. The cache serves the neighbours.
extern "C" __global__ void stencil(unsigned side, const float* __restrict__ x,
                                   float* __restrict__ y) {
    unsigned i = thread_number(), row = i / side, col = i % side;
    if (row < side) {
        float up = x[row > 0 ? i - side : i], down = x[row + 1 < side ? i + side : i];
        float left = x[col > 0 ? i - 1 : i], right = x[col + 1 < side ? i + 1 : i];
        y[i] = 0.2f * (x[i] + up + down + left + right);
    }
}
