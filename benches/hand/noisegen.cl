
// Noisegen with a thread for each channel and run. A Philox block gives 4 samples. States are
// stored as [run][delay][channel], so they coalesce.

#define SECTIONS 13
#define DELAYS (2 * SECTIONS)

typedef struct {
    double b1, b2, a1, a2;
} Section;

typedef struct {
    double gain;
    Section sections[SECTIONS];
} Filter;

typedef struct {
    u64 seed, first;
    unsigned rows, channels, run, runs;
} Block;

FUNCTION double filter_sample(const Filter* filter, double* delays, double x) {
    x *= filter->gain;
#pragma unroll
    for (int k = 0; k < SECTIONS; k++) {
        Section q = filter->sections[k];
        double y = x + delays[2 * k];
        delays[2 * k] = fma(-q.a1, y, fma(q.b1, x, delays[2 * k + 1]));
        delays[2 * k + 1] = fma(-q.a2, y, q.b2 * x);
        x = y;
    }
    return x;
}

FUNCTION void box_muller(unsigned radius_bits, unsigned angle_bits, float* pair) {
    float radius = sqrt(-2 * LOG(((float)(radius_bits >> 1) + 0.5f) * 0x1p-31f)), sine, cosine;
    SIN_COS_PI((float)(int)angle_bits * 0x1p-31f, sine, cosine);
    pair[0] = radius * cosine;
    pair[1] = radius * sine;
}

FUNCTION void draw(u64 seed, unsigned channel, u64 number, float* normals) {
    unsigned a = number, b = number >> 32, c = channel, d = 0, low = seed, high = seed >> 32;
#pragma unroll
    for (int round = 0; round < 10; round++, low += 0x9e3779b9, high += 0xbb67ae85) {
        u64 from_a = (u64)a * 0xd2511f53, from_c = (u64)c * 0xcd9e8d57;
        a = (unsigned)(from_c >> 32) ^ b ^ low;
        b = from_c;
        c = (unsigned)(from_a >> 32) ^ d ^ high;
        d = from_a;
    }
    box_muller(a, b, normals);
    box_muller(c, d, normals + 2);
}

// What each delay becomes after a run of silence, if it alone is one.
KERNEL transition(Filter filter, unsigned run, GLOBAL double* matrix) {
    double delays[DELAYS];
#pragma unroll
    for (unsigned k = 0; k < DELAYS; k++) {
        delays[k] = k == THREAD;
    }
    for (unsigned t = 0; t < run; t++) {
        filter_sample(&filter, delays, 0);
    }
#pragma unroll
    for (unsigned k = 0; k < DELAYS; k++) {
        if (THREAD < DELAYS) {
            matrix[THREAD * DELAYS + k] = delays[k];
        }
    }
}

// From rest, it leaves each run's end in `states`. Otherwise it starts from there, writes the
// samples, and leaves the last run's end in `kept`.
FUNCTION void filter_runs(const Filter* filter, Block block, int is_from_rest, GLOBAL double* states,
                          GLOBAL double* kept, GLOBAL float* samples) {
    unsigned run = THREAD / block.channels, channel = THREAD % block.channels;
    if (run >= block.runs) {
        return;
    }
    states += run * DELAYS * block.channels + channel;
    double delays[DELAYS];
#pragma unroll
    for (int k = 0; k < DELAYS; k++) {
        delays[k] = is_from_rest ? 0 : states[k * block.channels];
    }
    int first = run * block.run, end = min((run + 1) * block.run, block.rows);
    for (int row = first - (int)((block.first + first) % 4); row < end; row += 4) {
        float normals[4];
        draw(block.seed, channel, (block.first + row) / 4, normals);
#pragma unroll
        for (int t = 0; t < 4; t++) {
            if (row + t >= first && row + t < end) {
                float sample = filter_sample(filter, delays, normals[t]);
                if (!is_from_rest) {
                    samples[(row + t) * block.channels + channel] = sample;
                }
            }
        }
    }
    if (is_from_rest || run + 1 == block.runs) {
        GLOBAL double* last = is_from_rest ? states : kept + channel;
#pragma unroll
        for (int k = 0; k < DELAYS; k++) {
            last[k * block.channels] = delays[k];
        }
    }
}

KERNEL from_rest(Filter filter, Block block, GLOBAL double* states) {
    filter_runs(&filter, block, 1, states, 0, 0);
}

// Replaces each run's end from rest with its true start. A block has a channel, and a thread a delay.
KERNEL carry(Block block, GLOBAL const double* RESTRICT matrix, GLOBAL const double* RESTRICT kept,
             GLOBAL double* states) {
    SHARED double before[DELAYS];
    unsigned k = IN_BLOCK, channel = BLOCK;
    double own = kept[k * block.channels + channel];
    for (unsigned run = 0; run < block.runs; run++) {
        GLOBAL double* state = states + (run * DELAYS + k) * block.channels + channel;
        before[k] = own;
        own = *state;
        *state = before[k];
        BARRIER;
        for (unsigned from = 0; from < DELAYS; from++) {
            own = fma(matrix[from * DELAYS + k], before[from], own);
        }
        BARRIER;
    }
}

KERNEL again(Filter filter, Block block, GLOBAL double* states, GLOBAL double* kept, GLOBAL float* samples) {
    filter_runs(&filter, block, 0, states, kept, samples);
}
