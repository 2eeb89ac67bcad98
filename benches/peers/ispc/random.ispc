// The peers that draw random numbers. Each lane has a stream.
#include "tasks.isph"

// Philox4x32-10, with the counter and key of skel's Rng.
static inline void philox(uniform uint32 block, uint32 stream, uniform uint64 seed,
                          uint32 words[4]) {
    uniform uint32 low_key = seed, high_key = seed >> 32;
    words[0] = block, words[1] = 0, words[2] = stream, words[3] = 0;
#pragma unroll
    for (uniform int turn = 0; turn < 10; turn++) {
        const uint64 first = (uint64)words[0] * 0xd2511f53ull;
        const uint64 third = (uint64)words[2] * 0xcd9e8d57ull;
        words[0] = (uint32)(third >> 32) ^ words[1] ^ low_key;
        words[1] = third;
        words[2] = (uint32)(first >> 32) ^ words[3] ^ high_key;
        words[3] = first;
        low_key += 0x9e3779b9u;
        high_key += 0xbb67ae85u;
    }
}

static inline int is_hit(uint32 first, uint32 second) {
    const float x = (int)(first >> 8), y = (int)(second >> 8);
    return select(x * x + y * y < 0x1p48, 1, 0);
}

task void monte_carlo_share(Size n, uniform uint32 darts, uniform uint64 seed,
                            uniform uint32 out[]) {
    foreach (stream = FIRST(n) ... END(n)) {
        int hits = 0;
        for (uniform uint32 block = 0; block < darts / 2; block++) {
            uint32 words[4];
            philox(block, stream, seed, words);
            hits += is_hit(words[0], words[1]) + is_hit(words[2], words[3]);
        }
        out[stream] = hits;
    }
}

export void monte_carlo(Size n, uniform uint32 darts, uniform uint64 seed, uniform uint32 out[]) {
    launch[THREADS] monte_carlo_share(n, darts, seed, out);
}

// The sum of the two normals that Box and Muller's method makes of two words.
static inline float two_steps(uint32 radius_bits, uint32 angle_bits) {
    const float radius = sqrt(-2 * log(((int)(radius_bits >> 1) + 0.5f) * 0x1p-31));
    float sine, cosine;
    sincos((int)angle_bits * (2 * PI * 0x1p-32), &sine, &cosine);
    return radius * cosine + radius * sine;
}

task void walk_share(Size n, uniform uint32 steps, uniform uint64 seed, uniform float out[]) {
    foreach (stream = FIRST(n) ... END(n)) {
        float place = 0;
        for (uniform uint32 block = 0; block < steps / 4; block++) {
            uint32 words[4];
            philox(block, stream, seed, words);
            place += two_steps(words[0], words[1]) + two_steps(words[2], words[3]);
        }
        out[stream] = place;
    }
}

export void walk(Size n, uniform uint32 steps, uniform uint64 seed, uniform float out[]) {
    launch[THREADS] walk_share(n, steps, seed, out);
}
