// The peers of filters.rs.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "shares.h"

#ifdef __AVX2__
#include <immintrin.h>

// For each mask of eight lanes, the numbers of those that are set, a byte each.
constexpr auto kept_lanes = [] {
    std::array<uint64_t, 256> table = {};
    for (int mask = 0; mask < 256; mask++) {
        for (int lane = 7; lane >= 0; lane--) {
            table[mask] = mask >> lane & 1 ? table[mask] << 8 | lane : table[mask];
        }
    }
    return table;
}();
#endif

// Fills up to `full` without a branch. GCC has no packed stores, and ISPC's are a loop in AVX2.
static void pack(const float* next, float* place, const float* full) {
#ifdef __AVX2__
    for (; full - place >= 8; next += 8) {
        const __m256 items = _mm256_loadu_ps(next);
        const int mask = _mm256_movemask_ps(_mm256_cmp_ps(items, _mm256_setzero_ps(), _CMP_GT_OQ));
        const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kept_lanes[mask]));
        _mm256_storeu_ps(place, _mm256_permutevar8x32_ps(items, lanes));
        place += __builtin_popcount(mask);
    }
#endif
    for (; place < full; next++) {
        const float item = *next;
        *place = item;
        place += item > 0;
    }
}

// Each thread counts what it keeps, and then stores that behind what those before it keep.
extern "C" void keep_positive(size_t n, const float* x, float* out) {
    std::vector<size_t> counts(omp_get_max_threads());
#pragma omp parallel
    {
        const auto [start, end] = share(n);
        const auto own = counts.begin() + omp_get_thread_num();
        *own = std::accumulate(x + start, x + end, 0u,
                               [](uint32_t count, float item) { return count + (item > 0); });
#pragma omp barrier
        float* place = out + std::accumulate(counts.begin(), own, size_t{0});
        pack(x + start, place, place + *own);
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
