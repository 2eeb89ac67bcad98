// The peers of arithmetic.rs.
#include <cmath>
#include <cstddef>

#include "philox.h"

extern "C" void wave(size_t n, const float* x, float* out) {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        out[i] = std::sin(x[i]) * std::exp(-0.3f * x[i]);
    }
}

extern "C" void softplus(size_t n, const double* x, double* out) {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        out[i] = std::log(1.0 + std::exp(x[i]));
    }
}

extern "C" void mandelbrot(size_t side, uint32_t limit, uint32_t* out) {
    const float step = 3.0f / side;
#pragma omp parallel for schedule(dynamic)
    for (size_t row = 0; row < side; row++) {
        for (size_t col = 0; col < side; col++) {
            const float re = col * step - 2.0f, im = row * step - 1.5f;
            float x = 0, y = 0;
            uint32_t steps = 0;
            for (; steps < limit && x * x + y * y <= 4.0f; steps++) {
                const float next = x * x - y * y + re;
                y = 2.0f * x * y + im;
                x = next;
            }
            out[row * side + col] = steps;
        }
    }
}

static inline float normal(float d) {
    const float k = 1.0f / (1.0f + 0.2316419f * std::abs(d));
    const float high = 1.7814779f + k * (-1.821256f + k * 1.3302745f);
    const float series = k * (0.31938154f + k * (-0.35656378f + k * high));
    const float tail = 0.3989423f * std::exp(-0.5f * d * d) * series;
    return d > 0 ? 1.0f - tail : tail;
}

extern "C" void black_scholes(size_t n, const float* spot, const float* strike, const float* years,
                              float* out) {
    constexpr float rate = 0.02f, volatility = 0.3f;
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++) {
        const float spread = volatility * std::sqrt(years[i]);
        const float drift = (rate + 0.5f * volatility * volatility) * years[i];
        const float d = (std::log(spot[i] / strike[i]) + drift) / spread;
        out[i] = spot[i] * normal(d) - strike[i] * std::exp(-rate * years[i]) * normal(d - spread);
    }
}

static inline uint32_t is_hit(uint32_t first, uint32_t second) {
    const float x = int32_t(first >> 8) * 0x1p-24f, y = int32_t(second >> 8) * 0x1p-24f;
    return x * x + y * y < 1.0f;
}

// A block makes two darts. The compiler vectorises the loop over blocks.
extern "C" void monte_carlo(size_t n, uint32_t darts, uint64_t seed, uint32_t* out) {
#pragma omp parallel for
    for (size_t stream = 0; stream < n; stream++) {
        uint32_t hits = 0;
        for (uint32_t block = 0; block < darts / 2; block++) {
            const Block words = philox(block, stream, seed);
            hits += is_hit(words.a, words.b) + is_hit(words.c, words.d);
        }
        out[stream] = hits;
    }
}
