// Noisegen with a thread for each channel and run. Runs and blocks are multiples of 4 samples,
// which one Philox block gives. States are stored as [run][delay][channel], so they coalesce.

constexpr int SECTIONS = 13, DELAYS = 2 * SECTIONS;

struct Filter {
    double gain;
    struct {
        double b1, b2, a1, a2;
    } sections[SECTIONS];
};

struct Block {
    unsigned long long seed, first;
    unsigned rows, channels, run, runs;
};

__device__ inline double step(const Filter& filter, double (&delays)[DELAYS], double x) {
    x *= filter.gain;
#pragma unroll
    for (int k = 0; k < SECTIONS; k++) {
        const auto& q = filter.sections[k];
        double y = x + delays[2 * k];
        delays[2 * k] = fma(-q.a1, y, fma(q.b1, x, delays[2 * k + 1]));
        delays[2 * k + 1] = fma(-q.a2, y, q.b2 * x);
        x = y;
    }
    return x;
}

__device__ inline void box_muller(unsigned radius_bits, unsigned angle_bits, float* pair) {
    float radius = sqrt(-2 * logf((float(radius_bits >> 1) + 0.5f) * 0x1p-31f)), sine, cosine;
    sincospif(float(int(angle_bits)) * 0x1p-31f, &sine, &cosine);
    pair[0] = radius * cosine;
    pair[1] = radius * sine;
}

__device__ inline void draw(unsigned long long seed, unsigned channel, unsigned long long number,
                            float (&normals)[4]) {
    unsigned a = number, b = number >> 32, c = channel, d = 0, low = seed, high = seed >> 32;
#pragma unroll
    for (int round = 0; round < 10; round++, low += 0x9e3779b9, high += 0xbb67ae85) {
        unsigned long long from_a = a * 0xd2511f53ull, from_c = c * 0xcd9e8d57ull;
        a = unsigned(from_c >> 32) ^ b ^ low;
        b = from_c;
        c = unsigned(from_a >> 32) ^ d ^ high;
        d = from_a;
    }
    box_muller(a, b, normals);
    box_muller(c, d, normals + 2);
}

// What each delay becomes after a run of silence, if it alone is one.
extern "C" __global__ void transition(Filter filter, unsigned run, double* matrix) {
    unsigned from = blockIdx.x * blockDim.x + threadIdx.x;
    double delays[DELAYS];
#pragma unroll
    for (unsigned k = 0; k < DELAYS; k++) {
        delays[k] = k == from;
    }
    for (unsigned t = 0; t < run; t++) {
        step(filter, delays, 0);
    }
#pragma unroll
    for (unsigned k = 0; k < DELAYS; k++) {
        if (from < DELAYS) {
            matrix[from * DELAYS + k] = delays[k];
        }
    }
}

// From rest, it leaves each run's end in `states`. Otherwise it starts from there, writes the
// samples, and leaves the last run's end in `kept`.
template <bool FROM_REST>
__device__ void filter_runs(const Filter& filter, Block block, double* states, double* kept,
                            float* samples) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned run = i / block.channels, channel = i % block.channels;
    if (run >= block.runs) {
        return;
    }
    states += run * DELAYS * block.channels + channel;
    double delays[DELAYS];
#pragma unroll
    for (int k = 0; k < DELAYS; k++) {
        delays[k] = FROM_REST ? 0 : states[k * block.channels];
    }
    for (unsigned row = run * block.run; row < (run + 1) * block.run && row < block.rows; row += 4) {
        float normals[4];
        draw(block.seed, channel, (block.first + row) / 4, normals);
#pragma unroll
        for (int t = 0; t < 4; t++) {
            float sample = step(filter, delays, normals[t]);
            if (!FROM_REST) {
                samples[(row + t) * block.channels + channel] = sample;
            }
        }
    }
    if (FROM_REST || run + 1 == block.runs) {
        double* end = FROM_REST ? states : kept + channel;
#pragma unroll
        for (int k = 0; k < DELAYS; k++) {
            end[k * block.channels] = delays[k];
        }
    }
}

extern "C" __global__ void from_rest(Filter filter, Block block, double* states) {
    filter_runs<true>(filter, block, states, nullptr, nullptr);
}

// Replaces each run's end from rest with its true start. A block has a channel, and a thread a delay.
extern "C" __global__ void carry(Block block, const double* __restrict__ matrix,
                                 const double* __restrict__ kept, double* states) {
    __shared__ double before[DELAYS];
    unsigned k = threadIdx.x, channel = blockIdx.x;
    double own = k < DELAYS ? kept[k * block.channels + channel] : 0;
    for (unsigned run = 0; run < block.runs; run++) {
        if (k < DELAYS) {
            double* state = states + (run * DELAYS + k) * block.channels + channel;
            before[k] = own;
            own = *state;
            *state = before[k];
        }
        __syncthreads();
        for (unsigned from = 0; k < DELAYS && from < DELAYS; from++) {
            own = fma(matrix[from * DELAYS + k], before[from], own);
        }
        __syncthreads();
    }
}

extern "C" __global__ void again(Filter filter, Block block, double* states, double* kept,
                                 float* samples) {
    filter_runs<false>(filter, block, states, kept, samples);
}
