// Transforms of rows of 4096 complex numbers, by radix 4 in Stockham's order.

static __device__ float2 plus(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
static __device__ float2 minus(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }

static __device__ float2 times(float2 a, float2 b) {
    return {fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x)};
}

// Place `k` of a stage that joins transforms of `done` items. Its items lie `apart`.
static __device__ void butterfly(float2* v, int apart, const float2* __restrict__ twiddles,
                                 unsigned done, unsigned k) {
    float2 a = v[0], b = v[apart], c = v[2 * apart], d = v[3 * apart];
    if (done > 1) {
        // The stand-in would not count a load that is a call's argument.
        float2 once = twiddles[k + done], twice = twiddles[k + 2 * done];
        float2 thrice = twiddles[k + 3 * done];
        b = times(b, once), c = times(c, twice), d = times(d, thrice);
    }
    float2 p = plus(a, c), q = minus(a, c), r = plus(b, d), s = {b.y - d.y, d.x - b.x};
    v[0] = plus(p, r), v[apart] = plus(q, s), v[2 * apart] = minus(p, r), v[3 * apart] = minus(q, s);
}

// A block has a row. A thread takes 16 items through two stages, and then all swap through shared
// memory.
extern "C" __global__ void fft(const float2* __restrict__ x, float2* __restrict__ y,
                               const float2* __restrict__ twiddles) {
    __shared__ float2 items[4096 + 256];
    unsigned t = threadIdx.x;
    x += blockIdx.x * 4096 + t, y += blockIdx.x * 4096 + t;
    float2 v[16];
#pragma unroll
    for (unsigned done = 1; done < 4096; done *= 16) {
        unsigned k = t % done, first = (t - k) * 16 + k;
#pragma unroll
        for (int m = 0; m < 16; m++) {
            v[m] = done == 1 ? x[256 * m] : items[t + t / 16 + 272 * m];
        }
#pragma unroll
        for (int q = 0; q < 4; q++) {
            butterfly(v + q, 4, twiddles, done, k);
        }
#pragma unroll
        for (int r = 0; r < 4; r++) {
            butterfly(v + 4 * r, 1, twiddles, 4 * done, k + r * done);
        }
        if (done == 16) {
            __syncthreads();
        }
#pragma unroll
        for (int m = 0; m < 16; m++) {
            unsigned place = (m / 4 + m % 4 * 4) * done;
            (done == 256 ? y[place] : items[first + first / 16 + place + place / 16]) = v[m];
        }
        if (done < 256) {
            __syncthreads();
        }
    }
}
