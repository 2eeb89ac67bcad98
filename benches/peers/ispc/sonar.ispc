// The peers of delay.rs and of Edatacalc. Each lane has a channel.
#include "tasks.isph"

struct Shape {
    int64 samples, channels, sources, table;
};

typedef const uniform Shape* uniform Block;

task void delay_share(Block shape, Floats x, Floats y, Floats sources, Floats tables,
                      uniform float out[]) {
    const uniform float samples_per_metre = 3, lead = 1000;
    const uniform int channels = shape->channels, end = END(shape->samples);
    for (uniform int sample = FIRST(shape->samples); sample < end; sample++) {
        foreach (channel = 0 ... channels) {
            float sum = 0;
            for (uniform int source = 0; source < shape->sources; source++) {
                const float dx = sources[2 * source] + 1e-3f * sample - x[channel];
                const float dy = sources[2 * source + 1] - y[channel];
                const float square = dx * dx + dy * dy;
                const float inverse = rsqrt(square);
                const float position = sample + lead - samples_per_metre * square * inverse;
                const int i = position;
                Floats table = tables + source * shape->table;
                const float t = position - i;
                const float a = table[i], b = table[i + 1], c = table[i + 2], d = table[i + 3];
                const float high = 2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a);
                sum += inverse * (b + 0.5f * t * (c - a + t * high));
            }
            out[sample * channels + channel] = sum;
        }
    }
}

export void delay(Block shape, Floats x, Floats y, Floats sources, Floats tables,
                  uniform float out[]) {
    launch[THREADS] delay_share(shape, x, y, sources, tables, out);
}

struct Source {
    double start[3], drift[3], lead[3], stretch, rate, first_sample;
};

static inline float spline(Floats table, double position) {
    const int i = position;
    const float t = position - i;
    const float a = table[i], b = table[i + 1], c = table[i + 2], d = table[i + 3];
    const float bend = 0.5f * (a + c) - b, twist = (d - a) * (1.0f / 6) + 0.5f * (b - c);
    return b + bend * (1.0f / 3) + t * (0.5f * (c - a) + t * (bend + t * twist));
}

task void edatacalc_share(Block shape, uniform double speed, uniform double period,
                          const uniform double hydrophones[], const uniform Source sources[],
                          Floats tables, uniform float out[]) {
    const uniform int channels = shape->channels, end = END(shape->samples);
    for (uniform int sample = FIRST(shape->samples); sample < end; sample++) {
        const uniform double time = sample * period;
        for (uniform int source = 0; source < shape->sources; source++) {
            const uniform Source s = sources[source];
            foreach (channel = 0 ... channels) {
                double along = 0, square = 0;
                for (uniform int k = 0; k < 3; k++) {
                    const uniform double now = s.start[k] + s.drift[k] * time;
                    const double d = now - hydrophones[k * channels + channel];
                    along += d * s.lead[k];
                    square += d * d;
                }
                const double late = sqrt(along * along + s.stretch * square) - along;
                const double position = (time - late) * s.rate - s.first_sample;
                const float level = spline(tables + source * shape->table, position);
                out[sample * channels + channel] += level * rcp((float)(speed * late));
            }
        }
    }
}

export void edatacalc(Block shape, uniform double speed, uniform double period,
                      const uniform double hydrophones[], const uniform Source sources[],
                      Floats tables, uniform float out[]) {
    launch[THREADS] edatacalc_share(shape, speed, period, hydrophones, sources, tables, out);
}
