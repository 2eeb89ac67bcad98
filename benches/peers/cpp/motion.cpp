// The peers of motion.rs.
#include <vector>

#include "philox.h"
#include "shares.h"

// The compiler vectorises the loop over blocks. `steps` is a multiple of four.
extern "C" void walk(size_t n, uint32_t steps, uint64_t seed, float* out) {
#pragma omp parallel for
    for (size_t stream = 0; stream < n; stream++) {
        float place = 0;
        for (uint32_t block = 0; block < steps / 4; block++) {
            const Block words = philox(block, stream, seed);
            float a, b, c, d;
            box_muller(words.a, words.b, a, b);
            box_muller(words.c, words.d, c, d);
            place += a + b + c + d;
        }
        out[stream] = place;
    }
}

// Each thread steps a band of oscillators, whose states stay in the cache.
extern "C" void oscillate(size_t n, size_t steps, const float* stiffness, float* out) {
#pragma omp parallel
    {
        const size_t start = share(n).start, width = share(n).end - start;
        std::vector<float> x(width, 1), v(width, 0);
        for (size_t step = 0; step < steps; step++) {
#pragma omp simd
            for (size_t i = 0; i < width; i++) {
                v[i] -= stiffness[start + i] * x[i];
                x[i] += v[i];
                out[step * n + start + i] = x[i];
            }
        }
    }
}
