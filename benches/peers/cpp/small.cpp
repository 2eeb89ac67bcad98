// The peers of small.rs, whose work would not repay a second thread.
#include <cstddef>

extern "C" void small_cubic(size_t n, const double* x, double* out) {
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        out[i] = 1.0 + x[i] * (0.5 + x[i] * (0.25 + x[i] * 0.125));
    }
}

// Several vectors of sums hide the latency of an addition.
extern "C" void small_dot(size_t n, const float* x, const float* y, float* out) {
    constexpr size_t width = 64;
    float sums[width] = {}, total = 0;
    size_t i = 0;
    for (; i + width <= n; i += width) {
#pragma GCC unroll 64
        for (size_t k = 0; k < width; k++) {
            sums[k] += x[i + k] * y[i + k];
        }
    }
    for (; i < n; i++) {
        total += x[i] * y[i];
    }
    for (const float sum : sums) {
        total += sum;
    }
    *out = total;
}
