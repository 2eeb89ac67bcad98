// The peers of reductions.rs and filters.rs.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "shares.h"

// The maxima of blocks vectorise, and only the best block is searched.
extern "C" void argmax(size_t n, const float* x, uint32_t* out) {
    constexpr size_t block = 4096;
    std::vector<float> tops((n + block - 1) / block);
#pragma omp parallel for
    for (size_t k = 0; k < tops.size(); k++) {
        const size_t end = std::min(n, (k + 1) * block);
        float top = x[k * block];
        for (size_t i = k * block; i < end; i++) {
            top = std::fmax(top, x[i]);
        }
        tops[k] = top;
    }
    const auto best = std::max_element(tops.begin(), tops.end());
    *out = std::find(x + (best - tops.begin()) * block, x + n, *best) - x;
}

extern "C" void sum_rows(size_t rows, size_t cols, const float* x, float* out) {
#pragma omp parallel for
    for (size_t row = 0; row < rows; row++) {
        out[row] = std::accumulate(x + row * cols, x + (row + 1) * cols, 0.0f);
    }
}

extern "C" void sum_cols(size_t side, const double* x, double* out) {
    std::fill_n(out, side, 0.0);
#pragma omp parallel for reduction(+ : out[:side])
    for (size_t row = 0; row < side; row++) {
#pragma omp simd
        for (size_t col = 0; col < side; col++) {
            out[col] += x[row * side + col];
        }
    }
}

extern "C" void sum_segments(size_t segments, const uint32_t* offsets, const float* x, float* out) {
#pragma omp parallel for
    for (size_t k = 0; k < segments; k++) {
        out[k] = std::accumulate(x + offsets[k], x + offsets[k + 1], 0.0f);
    }
}

// Each thread counts what it keeps, and then stores it without a branch. GCC has no packed stores.
extern "C" void keep_positive(size_t n, const float* x, float* out) {
    std::vector<size_t> counts(omp_get_max_threads());
#pragma omp parallel
    {
        const auto [start, end] = share(n);
        const auto own = counts.begin() + omp_get_thread_num();
        *own = std::count_if(x + start, x + end, [](float item) { return item > 0; });
#pragma omp barrier
        float* place = out + std::accumulate(counts.begin(), own, size_t{0});
        const float* const full = place + *own;
        for (const float* next = x + start; place < full; next++) {
            const float item = *next;
            *place = item;
            place += item > 0;
        }
    }
}

extern "C" void sum_positive_squares(size_t n, const float* x, float* out) {
    float total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t i = 0; i < n; i++) {
        const float kept = x[i] > 0 ? x[i] : 0;
        total += kept * kept;
    }
    *out = total;
}
