// The peers of bytes.rs, but for the blur, which is in grids.cpp.
#include <algorithm>
#include <cstddef>
#include <cstdint>

extern "C" void grey(size_t n, const uint8_t* rgb, uint8_t* out) {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        out[i] = uint16_t(77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
    }
}

extern "C" void saturating_sum(size_t n, const uint8_t* a, const uint8_t* b, uint8_t* out) {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        const uint8_t spare = ~a[i], more = b[i];
        out[i] = a[i] + (more < spare ? more : spare);
    }
}

// Neighbours count in different tables, so that equal bytes do not wait for each other.
extern "C" void histogram(size_t n, const uint8_t* x, uint64_t* out) {
    constexpr size_t tables = 4, bins = 256;
    std::fill_n(out, bins, 0);
#pragma omp parallel
    {
        uint32_t counts[tables][bins] = {};
#pragma omp for nowait
        for (size_t i = 0; i < n / tables; i++) {
            for (size_t k = 0; k < tables; k++) {
                counts[k][x[tables * i + k]]++;
            }
        }
#pragma omp critical
        for (const auto& table : counts) {
            for (size_t bin = 0; bin < bins; bin++) {
                out[bin] += table[bin];
            }
        }
    }
    for (size_t i = n - n % tables; i < n; i++) {
        out[x[i]]++;
    }
}
