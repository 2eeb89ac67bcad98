// Edatacalc with a thread for each sample and channel.

struct Source {
    double start[3], drift[3], lead[3], stretch, rate, first_sample;
};

struct Shape {
    unsigned samples, channels, sources, table;
};

// `hydrophones` holds all x, then all y, then all z.
extern "C" __global__ void edatacalc(Shape shape, double speed, double period,
                                     const double* __restrict__ hydrophones,
                                     const Source* __restrict__ sources,
                                     const float* __restrict__ tables, float* __restrict__ block) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sample = i / shape.channels, channel = i % shape.channels;
    if (sample >= shape.samples) {
        return;
    }
    double time = sample * period, place[3];
    for (int k = 0; k < 3; k++) {
        place[k] = hydrophones[k * shape.channels + channel];
    }
    float pressure = block[i];
    for (unsigned number = 0; number < shape.sources; number++) {
        const Source& source = sources[number];
        double along = 0, square = 0;
        for (int k = 0; k < 3; k++) {
            double apart = fma(source.drift[k], time, source.start[k]) - place[k];
            along = fma(apart, source.lead[k], along);
            square = fma(apart, apart, square);
        }
        double delay = sqrt(fma(along, along, source.stretch * square)) - along;
        double position = fma(time - delay, source.rate, -source.first_sample);
        int cell = position;
        const float* near = tables + number * shape.table + cell;
        float t = position - cell, a = near[0], b = near[1], c = near[2], d = near[3];
        float slope = 0.5f * (c - a), bend = fma(0.5f, a + c, -b);
        float twist = fma(1.0f / 6, d - a, 0.5f * (b - c));
        float level = fma(t, fma(t, fma(t, twist, bend), slope), fma(1.0f / 3, bend, b));
        pressure += level / float(speed * delay);
    }
    block[i] = pressure;
}
