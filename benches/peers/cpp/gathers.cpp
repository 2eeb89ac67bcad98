// The peers of gathers.rs.
#include <algorithm>
#include <cstddef>
#include <cstdint>

extern "C" void interpolate(size_t n, const float* x, const float* table, float* out) {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        const int cell = x[i];
        out[i] = table[cell] + (x[i] - cell) * (table[cell + 1] - table[cell]);
    }
}

// A batch of searches takes each step together, so their loads overlap.
extern "C" void bisect(size_t n, const float* x, size_t len, const float* table, uint32_t* out) {
    constexpr size_t batch = 128;
#pragma omp parallel for
    for (size_t first = 0; first < n; first += batch) {
        const size_t count = std::min(batch, n - first);
        const float* keys = x + first;
        int bases[batch] = {};
        for (int left = len; left > 1; left -= left / 2) {
#pragma omp simd
            for (size_t i = 0; i < count; i++) {
                bases[i] += -int(table[bases[i] + left / 2] < keys[i]) & (left / 2);
            }
        }
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            out[first + i] = bases[i] + (table[bases[i]] < keys[i]);
        }
    }
}

extern "C" void sparse(size_t rows, const uint32_t* offsets, const int32_t* cols,
                       const float* values, const float* x, float* out) {
#pragma omp parallel for
    for (size_t row = 0; row < rows; row++) {
        float sum = 0;
        for (size_t k = offsets[row]; k < offsets[row + 1]; k++) {
            sum += values[k] * x[cols[k]];
        }
        out[row] = sum;
    }
}
