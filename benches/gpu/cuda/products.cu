// Products of square matrices whose side `n` is a multiple of 128.

static __device__ float4 four(const float* x) { return {x[0], x[1], x[2], x[3]}; }

// A block has 128 x 128 items and a thread 8 x 8, in four quarters. The next slices of 8 are loaded
// while these are used.
extern "C" __global__ void matmul(const float* __restrict__ a, const float* __restrict__ b,
                                  float* __restrict__ c, unsigned n) {
    __shared__ __align__(16) float left[2][8][132], right[2][8][128];
    unsigned t = threadIdx.x;
    unsigned row = (t / 64 * 4 + t % 32 / 8) * 4, col = (t / 32 % 2 * 8 + t % 8) * 4;
    a += (blockIdx.y * 128 + t / 2) * n + t % 2 * 4;
    b += t / 32 * n + blockIdx.x * 128 + t % 32 * 4;
    float sums[8][8] = {};
    float4 next_a = *(const float4*)a, next_b = *(const float4*)b;
    for (unsigned next = 8, side = 0; next <= n; next += 8, side ^= 1) {
        float(*to)[132] = &left[side][t % 2 * 4];
        to[0][t / 2] = next_a.x, to[1][t / 2] = next_a.y;
        to[2][t / 2] = next_a.z, to[3][t / 2] = next_a.w;
        *(float4*)&right[side][t / 32][t % 32 * 4] = next_b;
        __syncthreads();
        if (next < n) {
            next_a = *(const float4*)(a + next), next_b = *(const float4*)(b + next * n);
        }
#pragma unroll
        for (int k = 0; k < 8; k++) {
            float4 p0 = *(float4*)&left[side][k][row], p1 = *(float4*)&left[side][k][row + 64];
            float4 q0 = *(float4*)&right[side][k][col], q1 = *(float4*)&right[side][k][col + 64];
            float p[] = {p0.x, p0.y, p0.z, p0.w, p1.x, p1.y, p1.z, p1.w};
            float q[] = {q0.x, q0.y, q0.z, q0.w, q1.x, q1.y, q1.z, q1.w};
#pragma unroll
            for (int i = 0; i < 64; i++) {
                sums[i / 8][i % 8] = fma(p[i / 8], q[i % 8], sums[i / 8][i % 8]);
            }
        }
    }
    c += (blockIdx.y * 128 + row) * n + blockIdx.x * 128 + col;
#pragma unroll
    for (int i = 0; i < 8; i++) {
        float4* to = (float4*)(c + (i / 4 * 64 + i % 4) * n);
        to[0] = four(sums[i]), to[16] = four(sums[i] + 4);
    }
}

// A warp has a row. Its threads add up their own parts, so this is not one chain, as skel's must be.
extern "C" __global__ void matvec(const float4* __restrict__ a, const float4* __restrict__ x,
                                  float* __restrict__ y, unsigned n) {
    unsigned row = blockIdx.x * 8 + threadIdx.x / 32;
    float sum = 0;
#pragma unroll 4
    for (unsigned k = threadIdx.x % 32; k < n / 4; k += 32) {
        float4 p = a[row * (n / 4) + k], q = x[k];
        sum = fma(p.x, q.x, fma(p.y, q.y, fma(p.z, q.z, fma(p.w, q.w, sum))));
    }
    for (int gap = 16; gap > 0; gap /= 2) {
        sum += __shfl_down_sync(~0u, sum, gap);
    }
    if (threadIdx.x % 32 == 0) {
        y[row] = sum;
    }
}
