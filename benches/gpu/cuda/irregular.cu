// A radix sort, a merge sort, sums by key and a scatter whose bits repeat, and sums of segments.

#define KERNEL extern "C" __global__ __launch_bounds__(256) void

using Word = unsigned long long;

constexpr unsigned ALL_LANES = 0xffffffff, TOTAL = 1 << 30, PREFIX = 1u << 31, KEYS = 16;

KERNEL clear(unsigned* words) { words[blockIdx.x * 256 + threadIdx.x] = 0; }

KERNEL count_digits(const uint4* __restrict__ keys, unsigned* counts, unsigned len) {
    __shared__ unsigned own[1024];
    for (unsigned k = threadIdx.x; k < 1024; k += 256) {
        own[k] = 0;
    }
    __syncthreads();
    for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < len / 4; i += gridDim.x * 256) {
        uint4 quad = keys[i];
        const unsigned four[] = {quad.x, quad.y, quad.z, quad.w};
        for (int k = 0; k < 16; k++) {
            atomicAdd(&own[k % 4 * 256 + (four[k / 4] >> k % 4 * 8 & 255)], 1u);
        }
    }
    __syncthreads();
    for (unsigned k = threadIdx.x; k < 1024; k += 256) {
        atomicAdd(&counts[k], own[k]);
    }
}

// The sum of the values of the threads before.
__device__ inline unsigned sum_before(unsigned value) {
    __shared__ unsigned warps[8];
    unsigned sum = value, lane = threadIdx.x % 32;
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        unsigned other = __shfl_up_sync(ALL_LANES, sum, gap);
        sum += lane >= gap ? other : 0;
    }
    if (lane == 31) {
        warps[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    for (unsigned k = 0; k < 8; k++) {
        sum += k < threadIdx.x / 32 ? warps[k] : 0;
    }
    return sum - value;
}

KERNEL counts_to_starts(unsigned* counts) {
    unsigned* own = counts + blockIdx.x * 256 + threadIdx.x;
    *own = sum_before(*own);
}

// A tile finds its place by looking back, with a thread for each value of the digit. The board's first
// 256 words are for the ticket.
KERNEL sweep(const unsigned* __restrict__ from, unsigned* __restrict__ to, const unsigned* starts, unsigned* board,
             unsigned place_of_digit) {
    __shared__ unsigned counts[8][256], sorted[256 * KEYS], offsets[256], ticket;
    unsigned thread = threadIdx.x, lane = thread % 32, warp = thread / 32, keys[KEYS], total = 0;
    if (thread == 0) {
        ticket = atomicAdd(board, 1u);
    }
    for (unsigned k = 0; k < 8; k++) {
        counts[k][thread] = 0;
    }
    __syncthreads();
    unsigned tile = ticket;
    volatile unsigned* words = board + 256 + thread;
    auto digit = [&](unsigned key) { return key >> 8 * place_of_digit & 255; };
#pragma unroll
    for (unsigned k = 0; k < KEYS; k++) {
        keys[k] = (from + (tile * 256 + warp * 32) * KEYS + lane)[32 * k];
    }
#pragma unroll
    for (unsigned k = 0; k < KEYS; k++) {
        atomicAdd(&counts[warp][digit(keys[k])], 1u);
    }
    __syncthreads();
    for (unsigned k = 0; k < 8; k++) {
        total += counts[k][thread];
    }
    words[tile * 256] = total | TOTAL;
    unsigned start = sum_before(total);
    for (unsigned k = 0, place = start; k < 8; k++) {
        unsigned count = counts[k][thread];
        counts[k][thread] = place;
        place += count;
    }
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < KEYS; k++) {
        unsigned own = digit(keys[k]), peers = ALL_LANES, place = 0;
#pragma unroll
        for (int bit = 0; bit < 8; bit++) {
            bool is_set = own >> bit & 1;
            peers &= __ballot_sync(ALL_LANES, is_set) ^ (is_set ? 0 : ALL_LANES);
        }
        unsigned leader = 31 - __clz(peers);
        if (lane == leader) {
            place = atomicAdd(&counts[warp][own], __popc(peers));
        }
        sorted[__shfl_sync(ALL_LANES, place, leader) + __popc(peers & ((1u << lane) - 1))] = keys[k];
    }
    unsigned before = 0, state = 0;
    for (int other = tile - 1; other >= 0 && !(state & PREFIX); other--) {
        do {
            state = words[other * 256];
        } while (state == 0);
        before += state & (TOTAL - 1);
    }
    words[tile * 256] = (before + total) | PREFIX;
    offsets[thread] = starts[place_of_digit * 256 + thread] + before - start;
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < KEYS; k++) {
        unsigned i = k * 256 + thread, key = sorted[i];
        to[offsets[digit(key)] + i] = key;
    }
}

constexpr unsigned MERGED = 8, TILE = 256 * MERGED;

// How many of `a` are among the first `taken` of a merge.
__device__ inline unsigned split(const unsigned* a, unsigned a_len, const unsigned* b, unsigned b_len, unsigned taken) {
    unsigned least = taken - min(taken, b_len), most = min(taken, a_len);
    while (least < most) {
        unsigned middle = (least + most) / 2;
        if (b[taken - middle - 1] < a[middle]) {
            most = middle;
        } else {
            least = middle + 1;
        }
    }
    return least;
}

// Merges the two parts of `len` items in place. A thread has the results from `first` on.
__device__ inline void merge(unsigned* items, unsigned left, unsigned len, unsigned first) {
    unsigned a = split(items, left, items + left, len - left, first), b = left + first - a, own[MERGED];
    for (unsigned k = 0; k < MERGED; k++) {
        own[k] = items[b < len && (a >= left || items[b] < items[a]) ? b++ : a++];
    }
    __syncthreads();
    for (unsigned k = 0; k < MERGED; k++) {
        items[first + k] = own[k];
    }
    __syncthreads();
}

KERNEL sort_tiles(const unsigned* __restrict__ from, unsigned* __restrict__ to) {
    __shared__ unsigned items[TILE];
    for (unsigned k = threadIdx.x; k < TILE; k += 256) {
        items[k] = from[blockIdx.x * TILE + k];
    }
    __syncthreads();
    unsigned first = threadIdx.x * MERGED;
    for (unsigned round = 0; round < MERGED; round++) {
        for (unsigned k = first + round % 2; k + 1 < first + MERGED; k += 2) {
            unsigned a = items[k], b = items[k + 1];
            items[k] = min(a, b), items[k + 1] = max(a, b);
        }
    }
    __syncthreads();
    for (unsigned run = MERGED; run < TILE; run *= 2) {
        merge(items + first / (2 * run) * 2 * run, run, 2 * run, first % (2 * run));
    }
    for (unsigned k = threadIdx.x; k < TILE; k += 256) {
        to[blockIdx.x * TILE + k] = items[k];
    }
}

KERNEL split_runs(const unsigned* __restrict__ from, unsigned* splits, unsigned run) {
    unsigned tile = blockIdx.x * 256 + threadIdx.x, taken = tile * TILE % (2 * run);
    const unsigned* pair = from + tile * TILE - taken;
    splits[tile] = split(pair, run, pair + run, run, taken);
}

KERNEL merge_runs(const unsigned* __restrict__ from, unsigned* __restrict__ to, const unsigned* splits, unsigned run) {
    __shared__ unsigned items[TILE];
    unsigned first = blockIdx.x * TILE, taken = first % (2 * run), a = splits[blockIdx.x];
    unsigned left = (taken + TILE == 2 * run ? run : splits[blockIdx.x + 1]) - a;
    for (unsigned k = threadIdx.x; k < TILE; k += 256) {
        items[k] = from[first - taken + (k < left ? a + k : run + taken - a + k - left)];
    }
    __syncthreads();
    merge(items, left, TILE, threadIdx.x * MERGED);
    for (unsigned k = threadIdx.x; k < TILE; k += 256) {
        to[first + k] = items[k];
    }
}

// Integer sums commute, so floats are added as integers. A first pass finds each bin's greatest
// exponent, and the second rounds each item to BITS bits below that. A block first works in shared memory.
constexpr int BINS = 1024, BITS = 36;

template <class Visit> __device__ void each_pair(const uint4* keys, const float4* x, unsigned len, Visit visit) {
    for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < len / 4; i += gridDim.x * 256) {
        uint4 key = keys[i];
        float4 value = x[i];
        visit(key.x, value.x), visit(key.y, value.y), visit(key.z, value.z), visit(key.w, value.w);
    }
    __syncthreads();
}

__device__ inline double two_to(int power) { return __longlong_as_double((long long)(1023 + power) << 52); }

KERNEL find_tops(const uint4* __restrict__ keys, const float4* __restrict__ x, unsigned* tops, unsigned len) {
    __shared__ unsigned own[BINS];
    for (unsigned k = threadIdx.x; k < BINS; k += 256) {
        own[k] = 0;
    }
    __syncthreads();
    each_pair(keys, x, len, [&](unsigned key, float value) { atomicMax(&own[key], __float_as_uint(value) >> 23 & 255); });
    for (unsigned k = threadIdx.x; k < BINS; k += 256) {
        atomicMax(&tops[k], own[k]);
    }
}

KERNEL add_fixed(const uint4* __restrict__ keys, const float4* __restrict__ x, const unsigned* tops, Word* sums,
                 unsigned len) {
    __shared__ Word own[BINS];
    __shared__ double scales[BINS];
    for (unsigned k = threadIdx.x; k < BINS; k += 256) {
        own[k] = 0, scales[k] = two_to(BITS + 126 - (int)tops[k]);
    }
    __syncthreads();
    each_pair(keys, x, len, [&](unsigned key, float value) { atomicAdd(&own[key], (Word)(long long)rint(value * scales[key])); });
    for (unsigned k = threadIdx.x; k < BINS; k += 256) {
        atomicAdd(&sums[k], own[k]);
    }
}

KERNEL to_floats(const unsigned* tops, const long long* sums, float* y) {
    unsigned bin = blockIdx.x * 256 + threadIdx.x;
    y[bin] = sums[bin] * two_to((int)tops[bin] - 126 - BITS);
}

// A first pass finds the last item for each place, and the second lets only that one write.
KERNEL find_last(const unsigned* __restrict__ places, unsigned* last) {
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    atomicMax(&last[places[i]], i);
}

KERNEL scatter(const unsigned* __restrict__ places, const float* __restrict__ x, const unsigned* last, float* y) {
    unsigned i = blockIdx.x * 256 + threadIdx.x, place = places[i];
    if (last[place] == i) {
        y[place] = x[i];
    }
}

// Eight lanes share a segment, as in the usual sparse product.
KERNEL sum_segments(const float* __restrict__ x, const unsigned* __restrict__ offsets, float* __restrict__ y) {
    unsigned segment = blockIdx.x * 32 + threadIdx.x / 8;
    float sum = 0;
    for (unsigned i = offsets[segment] + threadIdx.x % 8, end = offsets[segment + 1]; i < end; i += 8) {
        sum += x[i];
    }
    for (unsigned gap = 4; gap > 0; gap /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, gap);
    }
    if (threadIdx.x % 8 == 0) {
        y[segment] = sum;
    }
}
