// Maps. Blocks have 256 threads, and the sizes fill them.

#define KERNEL extern "C" __global__ __launch_bounds__(256) void

__device__ inline unsigned thread_number() { return blockIdx.x * 256 + threadIdx.x; }

KERNEL copy(const float4* __restrict__ x, float4* __restrict__ y) {
    y[thread_number()] = x[thread_number()];
}

KERNEL saxpy(float a, const float4* __restrict__ x, float4* __restrict__ y) {
    float4 p = x[thread_number()], q = y[thread_number()];
    q = {fma(a, p.x, q.x), fma(a, p.y, q.y), fma(a, p.z, q.z), fma(a, p.w, q.w)};
    y[thread_number()] = q;
}

// One division for a quad, whose later items count on from the first.
KERNEL add_row(const float4* __restrict__ x, const float* __restrict__ offsets,
               float4* __restrict__ y, unsigned cols) {
    unsigned col = 4 * thread_number() % cols;
    auto next = [&](float item) {
        float sum = item + offsets[col];
        col = col + 1 == cols ? 0 : col + 1;
        return sum;
    };
    float4 q = x[thread_number()];
    q = {next(q.x), next(q.y), next(q.z), next(q.w)};
    y[thread_number()] = q;
}

__device__ inline float wave(float x) { return sinf(9 * x) * expf(-0.3f * x); }

KERNEL waves(const float4* __restrict__ x, float4* __restrict__ y) {
    float4 q = x[thread_number()];
    q = {wave(q.x), wave(q.y), wave(q.z), wave(q.w)};
    y[thread_number()] = q;
}

// A thread has 16 pixels, which are three quads of words.
KERNEL gray(const uint4* __restrict__ x, uint4* __restrict__ y) {
    uint4 quads[3];
    unsigned char in[48], out[16];
    for (int k = 0; k < 3; k++) {
        quads[k] = x[3 * thread_number() + k];
    }
    memcpy(in, quads, sizeof in);
#pragma unroll
    for (int k = 0; k < 16; k++) {
        out[k] = (77 * in[3 * k] + 150 * in[3 * k + 1] + 29 * in[3 * k + 2]) >> 8;
    }
    memcpy(quads, out, sizeof out);
    y[thread_number()] = quads[0];
}

// A block moves its bodies as plain words, through shared memory.
KERNEL bodies(const float* __restrict__ x, float* __restrict__ y) {
    __shared__ float stage[7 * 256];
    unsigned first = blockIdx.x * 7 * 256 + threadIdx.x;
    for (int k = 0; k < 7; k++) {
        stage[256 * k + threadIdx.x] = (x + first)[256 * k];
    }
    __syncthreads();
    for (int k = 0; k < 3; k++) {
        stage[7 * threadIdx.x + k] += stage[7 * threadIdx.x + 3 + k];
    }
    __syncthreads();
    for (int k = 0; k < 7; k++) {
        (y + first)[256 * k] = stage[256 * k + threadIdx.x];
    }
}

KERNEL transpose(const float* __restrict__ x, float* __restrict__ y, unsigned side) {
    __shared__ float tile[32][33];
    unsigned col = threadIdx.x % 32, first = threadIdx.x / 32;
    for (unsigned k = 0; k < 32; k += 8) {
        tile[first + k][col] = x[(blockIdx.x * 32 + first + k) * side + blockIdx.y * 32 + col];
    }
    __syncthreads();
    for (unsigned k = 0; k < 32; k += 8) {
        y[(blockIdx.y * 32 + first + k) * side + blockIdx.x * 32 + col] = tile[col][first + k];
    }
}
