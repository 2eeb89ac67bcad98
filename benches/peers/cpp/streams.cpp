// The peers of streams.rs. GCC keeps a plain reduction in one vector register, where an
// `omp simd` reduction would go through memory.
#include <cstdint>
#include <numeric>
#include <vector>

#include "shares.h"

extern "C" void saxpy(size_t n, float a, const float* x, float* y) {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        y[i] += a * x[i];
    }
}

extern "C" void sum(size_t n, const float* x, float* out) {
    float total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t i = 0; i < n; i++) {
        total += x[i];
    }
    *out = total;
}

extern "C" void dot(size_t n, const float* x, const float* y, float* out) {
    float total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t i = 0; i < n; i++) {
        total += x[i] * y[i];
    }
    *out = total;
}

// Each thread sums its share, and then scans it from the sum of those before.
extern "C" void scan(size_t n, const uint32_t* x, uint32_t* out) {
    std::vector<uint32_t> totals(omp_get_max_threads());
#pragma omp parallel
    {
        const size_t thread = omp_get_thread_num(), start = share(n).start, end = share(n).end;
        totals[thread] = std::accumulate(x + start, x + end, 0u);
#pragma omp barrier
        uint32_t running = std::accumulate(totals.begin(), totals.begin() + thread, 0u);
#pragma omp simd reduction(inscan, + : running)
        for (size_t i = start; i < end; i++) {
            running += x[i];
#pragma omp scan inclusive(running)
            out[i] = running;
        }
    }
}
