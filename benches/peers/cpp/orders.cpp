// The peers of orders.rs.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "shares.h"

using Floats = float __attribute__((vector_size(32)));
using Picks = int __attribute__((vector_size(32)));

// Exchanges items between each row and the one `gap` below it.
template <int gap> static inline void exchange(Floats (&rows)[8], Picks upper, Picks lower) {
#pragma GCC unroll 8
    for (int k = 0; k < 8; k++) {
        if (!(k & gap)) {
            const Floats a = rows[k], b = rows[k + gap];
            rows[k] = __builtin_shuffle(a, b, upper);
            rows[k + gap] = __builtin_shuffle(a, b, lower);
        }
    }
}

// Eight rows of eight, in 24 shuffles.
static inline void transpose_block(size_t side, const float* x, float* out) {
    Floats rows[8];
    for (int k = 0; k < 8; k++) {
        std::memcpy(&rows[k], x + k * side, sizeof(Floats));
    }
    exchange<2>(rows, Picks{0, 8, 1, 9, 4, 12, 5, 13}, Picks{2, 10, 3, 11, 6, 14, 7, 15});
    exchange<1>(rows, Picks{0, 8, 1, 9, 4, 12, 5, 13}, Picks{2, 10, 3, 11, 6, 14, 7, 15});
    exchange<4>(rows, Picks{0, 1, 2, 3, 8, 9, 10, 11}, Picks{4, 5, 6, 7, 12, 13, 14, 15});
    for (int k = 0; k < 8; k++) {
        std::memcpy(out + k * side, &rows[k], sizeof(Floats));
    }
}

// A thread writes a band of 16 rows from left to right. `side` is a multiple of 16.
extern "C" void transpose(size_t side, const float* x, float* out) {
#pragma omp parallel for
    for (size_t band = 0; band < side; band += 16) {
        for (size_t col = 0; col < side; col += 8) {
            for (size_t row = band; row < band + 16; row += 8) {
                transpose_block(side, x + col * side + row, out + row * side + col);
            }
        }
    }
}

// Three stable passes of 11 bits, from the lowest.
extern "C" void radix_sort(size_t n, const uint32_t* x, uint32_t* scratch, uint32_t* out) {
    constexpr uint32_t bits = 11, digits = 1 << bits;
    std::vector<std::array<uint32_t, digits>> counts(omp_get_max_threads());
#pragma omp parallel
    for (uint32_t pass = 0; pass < 3; pass++) {
        const uint32_t* from = pass == 0 ? x : pass == 1 ? out : scratch;
        uint32_t* to = pass == 1 ? scratch : out;
        const auto digit = [=](uint32_t key) { return (key >> (pass * bits)) % digits; };
        const auto [start, end] = share(n);
        const size_t thread = omp_get_thread_num();
        std::array<uint32_t, digits> own = {};
        std::for_each(from + start, from + end, [&](uint32_t key) { own[digit(key)]++; });
        counts[thread] = own;
#pragma omp barrier
        for (uint32_t d = 0, place = 0; d < digits; d++) {
            for (size_t other = 0; other < counts.size(); other++) {
                own[d] = other == thread ? place : own[d];
                place += counts[other][d];
            }
        }
        std::for_each(from + start, from + end, [&](uint32_t key) { to[own[digit(key)]++] = key; });
#pragma omp barrier
    }
}
