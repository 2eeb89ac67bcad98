
// Edatacalc with a thread for each sample and channel.

typedef struct {
    double start[3], drift[3], lead[3], stretch, rate, first_sample;
} Source;

typedef struct {
    unsigned samples, channels, sources, table;
} Shape;

// `hydrophones` holds all x, then all y, then all z.
KERNEL edatacalc(Shape shape, double speed, double period, GLOBAL const double* RESTRICT hydrophones,
                 GLOBAL const Source* RESTRICT sources, GLOBAL const float* RESTRICT tables,
                 GLOBAL float* RESTRICT block) {
    unsigned i = THREAD, sample = i / shape.channels, channel = i % shape.channels;
    if (sample >= shape.samples) {
        return;
    }
    double time = sample * period, place[3];
    for (int k = 0; k < 3; k++) {
        place[k] = hydrophones[k * shape.channels + channel];
    }
    float pressure = block[i];
    for (unsigned number = 0; number < shape.sources; number++) {
        GLOBAL const Source* source = sources + number;
        double along = 0, square = 0;
        for (int k = 0; k < 3; k++) {
            double apart = fma(source->drift[k], time, source->start[k]) - place[k];
            along = fma(apart, source->lead[k], along);
            square = fma(apart, apart, square);
        }
        double delay = sqrt(fma(along, along, source->stretch * square)) - along;
        double position = fma(time - delay, source->rate, -source->first_sample);
        int cell = position;
        GLOBAL const float* near = tables + number * shape.table + cell;
        float t = position - cell, a = near[0], b = near[1], c = near[2], d = near[3];
        float slope = 0.5f * (c - a), bend = fma(0.5f, a + c, -b);
        float twist = fma(1.0f / 6, d - a, 0.5f * (b - c));
        float level = fma(t, fma(t, fma(t, twist, bend), slope), fma(1.0f / 3, bend, b));
        pressure += level / (float)(speed * delay);
    }
    block[i] = pressure;
}
