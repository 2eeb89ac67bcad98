// Stencils whose edges clamp. A kernel is a functor that reads `w(down, right)`. The radius is a
// constant, and a block tests once whether it meets an edge.

#define KERNEL(threads) extern "C" __global__ __launch_bounds__(threads) void

struct Mean {
    static constexpr int RADIUS = 1;
    template <class W> __device__ float operator()(W w) const {
        return 0.2f * (w(0, 0) + w(-1, 0) + w(1, 0) + w(0, -1) + w(0, 1));
    }
};

struct Dilate {
    template <class W> __device__ float operator()(W w) const {
        return fmax(fmax(fmax(fmax(w(0, 0), w(-1, 0)), w(1, 0)), w(0, -1)), w(0, 1));
    }
};

struct Convolve {
    static constexpr int RADIUS = 3;
    float weights[7][7];
    template <class W> __device__ float operator()(W w) const {
        float sum = 0;
#pragma unroll
        for (int r = -3; r <= 3; r++) {
#pragma unroll
            for (int c = -3; c <= 3; c++) {
                sum = fma(w(r, c), weights[r + 3][c + 3], sum);
            }
        }
        return sum;
    }
};

// Fused by computing the mean again at each read. It is right only away from the edges.
struct Chain {
    static constexpr int RADIUS = 2;
    template <class W> __device__ float operator()(W w) const {
        auto mean = [&](int r, int c) { return Mean{}([&](int s, int d) { return w(r + s, c + d); }); };
        return Dilate{}(mean) - w(0, 0);
    }
};

__device__ inline int clamp(int i, int len) { return min(max(i, 0), len - 1); }

template <class F> __device__ float at_edge(const float* x, int side, int row, int col, F f) {
    return f([&](int r, int c) { return x[clamp(row + r, side) * side + clamp(col + c, side)]; });
}

__device__ inline float at_edge(const float* x, int side, int row, int col, Chain) {
    auto mean = [&](int r, int c) { return at_edge(x, side, clamp(row + r, side), clamp(col + c, side), Mean{}); };
    return Dilate{}(mean) - x[row * side + col];
}

__device__ inline bool is_inside(int top, int left, int rows, int cols, int radius, int side) {
    return top >= radius && left >= radius && top + rows + radius <= side && left + cols + radius <= side;
}

// A thread has 8 outputs of one column. It computes all before it stores any, so they share loads.
template <class F> __device__ void column(const float* __restrict__ x, float* __restrict__ y, int side, const F& f) {
    int top = blockIdx.y * 8, left = blockIdx.x * 128, col = left + threadIdx.x;
    if (!is_inside(top, left, 8, 128, F::RADIUS, side)) {
#pragma unroll 1
        for (int k = 0; k < 8; k++) {
            y[(top + k) * side + col] = at_edge(x, side, top + k, col, f);
        }
        return;
    }
    float out[8];
    const float* centre = x + top * side + col;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        out[k] = f([&](int r, int c) { return (centre + (k + r) * side)[c]; });
    }
#pragma unroll
    for (int k = 0; k < 8; k++) {
        y[(top + k) * side + col] = out[k];
    }
}

KERNEL(128) five_points(const float* x, float* y, int side) { column(x, y, side, Mean{}); }

KERNEL(128) convolve(const float* x, float* y, int side, Convolve f) { column(x, y, side, f); }

KERNEL(128) chain(const float* x, float* y, int side) { column(x, y, side, Chain{}); }

// Four steps on a tile of 64 by 128 in shared memory, whose valid part shrinks at each. A thread has
// 16 places of a column.
KERNEL(512) four_steps(const float* __restrict__ x, float* __restrict__ y, int side) {
    constexpr int STEPS = 4, ROWS = 16, HEIGHT = 64, WIDTH = 128;
    __shared__ float all[(HEIGHT + 2) * WIDTH + 2];
    int top = blockIdx.y * (HEIGHT - 2 * STEPS) - STEPS, left = blockIdx.x * (WIDTH - 2 * STEPS) - STEPS;
    int first = threadIdx.x / WIDTH * ROWS, col = threadIdx.x % WIDTH;
    bool inside = is_inside(top, left, HEIGHT, WIDTH, 0, side);
    float out[ROWS], *tile = all + WIDTH + 1, *own = tile + first * WIDTH + col;
#pragma unroll
    for (int k = 0; k < ROWS; k++) {
        out[k] = x[clamp(top + first + k, side) * side + clamp(left + col, side)];
    }
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
        __syncthreads();
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            own[k * WIDTH] = out[k];
        }
        __syncthreads();
        if (inside) {
#pragma unroll
            for (int k = 0; k < ROWS; k++) {
                out[k] = Mean{}([&](int r, int c) { return own[(k + r) * WIDTH + c]; });
            }
        } else {
#pragma unroll
            for (int k = 0; k < ROWS; k++) {
                out[k] = Mean{}([&](int r, int c) {
                    return tile[(clamp(top + first + k + r, side) - top) * WIDTH + clamp(left + col + c, side) - left];
                });
            }
        }
    }
#pragma unroll
    for (int k = 0; k < ROWS; k++) {
        int row = first + k;
        if (col >= STEPS && col < WIDTH - STEPS && left + col < side && row >= STEPS && row < HEIGHT - STEPS && top + row < side) {
            y[(top + row) * side + left + col] = out[k];
        }
    }
}

// A thread has 4 outputs above each other.
KERNEL(256) seven_points(const float* __restrict__ x, float* __restrict__ y, int layers, int rows, int cols) {
    int col = blockIdx.x * 64 + threadIdx.x % 64, row = blockIdx.y * 4 + threadIdx.x / 64, first = blockIdx.z * 4;
    auto at = [&](int l, int r, int c) {
        return x[(clamp(first + l, layers) * rows + clamp(row + r, rows)) * cols + clamp(col + c, cols)];
    };
    float out[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        float near = at(k - 1, 0, 0) + at(k + 1, 0, 0) + at(k, -1, 0) + at(k, 1, 0) + at(k, 0, -1) + at(k, 0, 1);
        out[k] = fma(0.4f, at(k, 0, 0), 0.1f * near);
    }
#pragma unroll
    for (int k = 0; k < 4; k++) {
        y[((first + k) * rows + row) * cols + col] = out[k];
    }
}

// A thread has 4 consecutive outputs of 63 taps, and loads their inputs as quads.
KERNEL(128) fir(const float* __restrict__ x, float4* __restrict__ y, const float* __restrict__ taps, int len) {
    int first = (blockIdx.x * 128 + threadIdx.x) * 4;
    float in[68], out[4] = {};
    if (first >= 32 && first + 36 <= len) {
#pragma unroll
        for (int k = 0; k < 68; k += 4) {
            float4 quad = *(const float4*)(x + first - 32 + k);
            memcpy(&in[k], &quad, 16);
        }
    } else {
#pragma unroll
        for (int k = 0; k < 68; k++) {
            in[k] = x[clamp(first - 32 + k, len)];
        }
    }
#pragma unroll
    for (int k = 0; k < 63; k++) {
        float tap = taps[k];
#pragma unroll
        for (int j = 0; j < 4; j++) {
            out[j] = fma(in[j + k + 1], tap, out[j]);
        }
    }
    float4 quad = {out[0], out[1], out[2], out[3]};
    y[first / 4] = quad;
}
