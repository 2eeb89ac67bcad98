// The peers of windows.rs.
#include <algorithm>
#include <cstddef>

// `x` has 14 items more than `out`.
extern "C" void fir(size_t n, const float* x, const float* weights, float* out) {
    constexpr int width = 15;
    float taps[width];
    std::copy_n(weights, width, taps);
#pragma omp parallel for simd firstprivate(taps)
    for (size_t i = 0; i < n; i++) {
        float sum = 0;
#pragma GCC unroll 15
        for (int k = 0; k < width; k++) {
            sum += taps[k] * x[i + k];
        }
        out[i] = sum;
    }
}

static void larger(size_t n, const float* x, size_t gap, float* __restrict out) {
    for (size_t i = 0; i < n; i++) {
        out[i] = std::max(x[i], x[i + gap]);
    }
}

// Each pass over a tile doubles the windows' width. Unlike van Herk's method, that vectorises.
// `x` has 62 items more than `out`.
extern "C" void sliding_max(size_t n, const float* x, float* out) {
    constexpr size_t width = 63, tile = 2048;
#pragma omp parallel for
    for (size_t first = 0; first < n; first += tile) {
        alignas(64) float buffers[2][tile + width + 1];
        const size_t count = std::min(tile, n - first);
        const float* maxima = x + first;
        size_t covered = 1;
        for (int pass = 0; 2 * covered < width; pass++, covered *= 2) {
            larger(count + width - 2 * covered, maxima, covered, buffers[pass % 2]);
            maxima = buffers[pass % 2];
        }
        larger(count, maxima, width - covered, out + first);
    }
}
