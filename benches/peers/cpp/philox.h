// Philox4x32-10, with the counter and key of skel's Rng, and the normals that it makes.
#pragma once

#include <cmath>
#include <cstdint>

struct Block {
    uint32_t a, b, c, d;
};

inline Block philox(uint64_t block, uint64_t stream, uint64_t seed) {
    uint32_t a = block, b = block >> 32, c = stream, d = stream >> 32;
    uint32_t low_key = seed, high_key = seed >> 32;
#pragma GCC unroll 10
    for (int round = 0; round < 10; round++) {
        const uint64_t from_a = uint64_t{a} * 0xd2511f53, from_c = uint64_t{c} * 0xcd9e8d57;
        a = uint32_t(from_c >> 32) ^ b ^ low_key;
        b = from_c;
        c = uint32_t(from_a >> 32) ^ d ^ high_key;
        d = from_a;
        low_key += 0x9e3779b9;
        high_key += 0xbb67ae85;
    }
    return {a, b, c, d};
}

// The sine is a shifted cosine, as GCC would join the two into a `sincos` that it cannot vectorise.
inline void box_muller(uint32_t radius_bits, uint32_t angle_bits, float& first, float& second) {
    const float uniform = (int32_t(radius_bits >> 1) + 0.5f) * 0x1p-31f;
    const float radius = std::sqrt(-2 * std::log(uniform));
    constexpr float radians = 2 * M_PI * 0x1p-32;
    first = radius * std::cos(int32_t(angle_bits) * radians);
    second = radius * std::cos(int32_t(angle_bits - (1u << 30)) * radians);
}
