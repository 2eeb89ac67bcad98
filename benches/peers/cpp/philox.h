// Philox4x32-10, with the counter and key of skel's Rng.
#pragma once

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
