// The peers of delay.rs and sonar.rs.
#include <algorithm>
#include <cmath>
#include <cstddef>

#include "philox.h"

// A block of sound, and the tables that its sources read.
struct Shape {
    size_t samples, channels, sources, table;
};

extern "C" void delay(const Shape* shape, const float* x, const float* y, const float* sources,
                      const float* tables, float* out) {
    constexpr float samples_per_metre = 3;
    constexpr size_t lead = 1000;
    const size_t channels = shape->channels;
#pragma omp parallel for
    for (size_t sample = 0; sample < shape->samples; sample++) {
        float* row = out + sample * channels;
        std::fill_n(row, channels, 0.0f);
        for (size_t source = 0; source < shape->sources; source++) {
            const float* table = tables + source * shape->table;
            const float sx = sources[2 * source] + 1e-3f * sample, sy = sources[2 * source + 1];
            const float now = sample + lead;
#pragma omp simd
            for (size_t channel = 0; channel < channels; channel++) {
                const float dx = sx - x[channel], dy = sy - y[channel];
                const float distance = std::sqrt(dx * dx + dy * dy);
                const float position = now - samples_per_metre * distance;
                const int i = position;
                const float t = position - i;
                const float a = table[i], b = table[i + 1], c = table[i + 2], d = table[i + 3];
                const float cubic = 2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a);
                row[channel] += (b + 0.5f * t * (c - a + t * cubic)) / distance;
            }
        }
    }
}

constexpr int sections = 13;

struct Biquad {
    double b1, b2, a1, a2;
};

struct Filter {
    double gain;
    Biquad biquads[sections];
};

// Sixteen channels run side by side, so that both loops over them are vectorised. The channels
// are a multiple of that, and `delays` has room for two numbers a section and channel.
extern "C" void noisegen(size_t channels, size_t samples, size_t first, uint64_t seed,
                         const Filter* shared, double* delays, float* out) {
    constexpr size_t width = 16;
#pragma omp parallel for
    for (size_t start = 0; start < channels; start += width) {
        const Filter filter = *shared;
        double* kept = delays + start * 2 * sections;
        alignas(64) double state[2 * sections * width];
        alignas(64) float normals[4][width] = {};
        std::copy_n(kept, 2 * sections * width, state);
        for (size_t sample = 0; sample < samples; sample++) {
            const size_t number = first + sample;
            if (sample == 0 || number % 4 == 0) {
#pragma GCC ivdep
                for (size_t i = 0; i < width; i++) {
                    const Block words = philox(number / 4, uint32_t(start + i), seed);
                    box_muller(words.a, words.b, normals[0][i], normals[1][i]);
                    box_muller(words.c, words.d, normals[2][i], normals[3][i]);
                }
            }
#pragma omp simd
            for (size_t i = 0; i < width; i++) {
                double x = filter.gain * normals[number % 4][i];
#pragma GCC unroll 13
                for (int k = 0; k < sections; k++) {
                    const Biquad& q = filter.biquads[k];
                    double &near = state[2 * k * width + i], &far = state[(2 * k + 1) * width + i];
                    const double y = x + near;
                    near = q.b1 * x + far - q.a1 * y;
                    far = q.b2 * x - q.a2 * y;
                    x = y;
                }
                out[sample * channels + start + i] = x;
            }
        }
        std::copy_n(state, 2 * sections * width, kept);
    }
}

struct Source {
    double start[3], drift[3], lead[3], stretch, rate, first_sample;
};

// `hydrophones` holds all x, then all y, then all z.
extern "C" void edatacalc(const Shape* shape, double speed, double period,
                          const double* hydrophones, const Source* sources, const float* tables,
                          float* out) {
    const size_t channels = shape->channels;
    const double *x = hydrophones, *y = x + channels, *z = y + channels;
#pragma omp parallel for
    for (size_t sample = 0; sample < shape->samples; sample++) {
        const double time = sample * period;
        float* row = out + sample * channels;
        for (size_t source = 0; source < shape->sources; source++) {
            const Source s = sources[source];
            const float* table = tables + source * shape->table;
#pragma omp simd
            for (size_t channel = 0; channel < channels; channel++) {
                const double dx = s.start[0] + s.drift[0] * time - x[channel];
                const double dy = s.start[1] + s.drift[1] * time - y[channel];
                const double dz = s.start[2] + s.drift[2] * time - z[channel];
                const double along = dx * s.lead[0] + dy * s.lead[1] + dz * s.lead[2];
                const double square = dx * dx + dy * dy + dz * dz;
                const double delay = std::sqrt(along * along + s.stretch * square) - along;
                const double position = (time - delay) * s.rate - s.first_sample;
                const int i = position;
                const float t = position - i;
                const float a = table[i], b = table[i + 1], c = table[i + 2], d = table[i + 3];
                const float slope = 0.5f * (c - a), bend = 0.5f * (a + c) - b;
                const float twist = (d - a) / 6 + 0.5f * (b - c);
                const float level = b + bend / 3 + t * (slope + t * (bend + t * twist));
                row[channel] += level / float(speed * delay);
            }
        }
    }
}
