// The peers of reductions.rs.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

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
