// A scan and a filter in one pass, whose float results do not depend on timing, scans of lines,
// an expansion, and sliding sums.

#define KERNEL extern "C" __global__ __launch_bounds__(256) void

using Word = unsigned long long;

constexpr unsigned ALL_LANES = 0xffffffff, EMPTY = 0, TOTAL = 1, PREFIX = 2;

// Word 0 of a board numbers the tiles as their blocks start. The others have a state and a value.
KERNEL clear(Word* board) { board[blockIdx.x * 256 + threadIdx.x] = 0; }

__device__ inline unsigned take_tile(Word* board) {
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) {
        ticket = atomicAdd((unsigned*)board, 1u);
    }
    __syncthreads();
    return ticket;
}

// The first warp calls this. It folds forwards from the nearest prefix, and gives the tile's carry.
template <class Join> __device__ unsigned look_back(Word* board, int tile, unsigned total, Join join) {
    __shared__ unsigned seen[512];
    int lane = threadIdx.x, depth = 0;
    if (lane == 0) {
        atomicExch(board + 1 + tile, Word(TOTAL) << 32 | total);
    }
    for (;;) {
        int other = tile - 1 - depth - lane;
        Word word;
        do {
            word = other < 0 ? Word(PREFIX) << 32 : ((volatile Word*)board)[1 + other];
        } while (__any_sync(ALL_LANES, word >> 32 == EMPTY));
        seen[depth + lane] = word;
        if (unsigned found = __ballot_sync(ALL_LANES, word >> 32 == PREFIX)) {
            depth += __ffs(found) - 1;
            break;
        }
        depth += depth + 64 <= 512 ? 32 : 0;
    }
    __syncwarp();
    unsigned carry = seen[depth];
    while (depth--) {
        carry = join(carry, seen[depth]);
    }
    if (lane == 0) {
        atomicExch(board + 1 + tile, Word(PREFIX) << 32 | join(carry, total));
    }
    return carry;
}

// Each level is a fold from the left: 16 items, 32 runs, 8 rows, the tiles. So sums never fall.
KERNEL scan(const float4* __restrict__ x, float4* __restrict__ y, Word* board) {
    __shared__ float4 stage[256 * 5];
    __shared__ float runs[8][33], rows[8], carry;
    unsigned tile = take_tile(board), lane = threadIdx.x % 32, row = threadIdx.x / 32;
    unsigned first = (tile * 256 + row * 32) * 4 + lane;
    float4 *own = stage + row * 32 * 5, quads[4];
    // Neighbouring threads load neighbouring quads. Shared memory then gives each thread one run.
    for (int k = 0; k < 4; k++) {
        quads[k] = (x + first)[32 * k];
    }
    for (int k = 0; k < 4; k++) {
        own[lane + lane / 4 + 40 * k] = quads[k];
    }
    __syncwarp();
    float total = 0;
    for (int k = 0; k < 4; k++) {
        quads[k] = own[lane * 5 + k];
        total = total + quads[k].x + quads[k].y + quads[k].z + quads[k].w;
    }
    runs[row][lane] = total;
    __syncthreads();
    if (row == 0) {
        float sum = 0, whole = 0;
        for (int k = 0; lane < 8 && k < 32; k++) {
            float next = runs[lane][k];
            runs[lane][k] = sum;
            sum += next;
        }
        for (int k = 0; k < 8; k++) {
            if (lane == k) {
                rows[k] = whole;
            }
            whole += __shfl_sync(ALL_LANES, sum, k);
        }
        auto add = [](unsigned a, unsigned b) { return __float_as_uint(__uint_as_float(a) + __uint_as_float(b)); };
        carry = __uint_as_float(look_back(board, tile, __float_as_uint(whole), add));
    }
    __syncthreads();
    float a = carry, b = rows[row], c = runs[row][lane], sum = 0;
    auto next = [&](float item) { return a + (b + (c + (sum += item))); };
    for (int k = 0; k < 4; k++) {
        own[lane * 5 + k] = {next(quads[k].x), next(quads[k].y), next(quads[k].z), next(quads[k].w)};
    }
    __syncwarp();
    for (int k = 0; k < 4; k++) {
        (y + first)[32 * k] = own[lane + lane / 4 + 40 * k];
    }
}

// A warp has 512 consecutive items. Ballots give each that stays its place.
KERNEL filter(const float* __restrict__ x, float* __restrict__ y, Word* board) {
    __shared__ unsigned rows[8], carry;
    unsigned tile = take_tile(board), lane = threadIdx.x % 32, row = threadIdx.x / 32, count = 0;
    float items[16];
    for (int k = 0; k < 16; k++) {
        items[k] = (x + (tile * 256 + row * 32) * 16 + lane)[32 * k];
    }
    for (int k = 0; k < 16; k++) {
        count += __popc(__ballot_sync(ALL_LANES, items[k] < 0.5f));
    }
    rows[row] = count;
    __syncthreads();
    unsigned place = 0, whole = 0;
    for (unsigned k = 0; k < 8; k++) {
        place += k < row ? rows[k] : 0;
        whole += rows[k];
    }
    if (row == 0) {
        carry = look_back(board, tile, whole, [](unsigned a, unsigned b) { return a + b; });
    }
    __syncthreads();
    place += carry;
    for (int k = 0; k < 16; k++) {
        unsigned stay = __ballot_sync(ALL_LANES, items[k] < 0.5f);
        if (items[k] < 0.5f) {
            y[place + __popc(stay & ((1u << lane) - 1))] = items[k];
        }
        place += __popc(stay);
    }
}

// The sum of the values of this lane and those before it.
template <class T> __device__ T scan_warp(T sum) {
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        T other = __shfl_up_sync(ALL_LANES, sum, gap);
        sum += threadIdx.x % 32 >= gap ? other : 0;
    }
    return sum;
}

// A warp has a row, and a lane four items at a time.
KERNEL scan_rows(const float4* __restrict__ x, float4* __restrict__ y, unsigned cols) {
    unsigned first = (blockIdx.x * 8 + threadIdx.x / 32) * (cols / 4);
    float carry = 0;
#pragma unroll 4
    for (unsigned k = threadIdx.x % 32; k < cols / 4; k += 32) {
        float4 q = x[first + k];
        q.y += q.x, q.z += q.y, q.w += q.z;
        float sum = scan_warp(q.w), before = carry + (sum - q.w);
        q.x += before, q.y += before, q.z += before, q.w += before;
        y[first + k] = q;
        carry += __shfl_sync(ALL_LANES, sum, 31);
    }
}

// A thread has `span` rows of a column. It first gives their total, and later scans them from their carry.
KERNEL sum_spans(const float* __restrict__ x, float* __restrict__ totals, unsigned cols, unsigned span) {
    unsigned col = blockIdx.x * 256 + threadIdx.x;
    float sum = 0;
#pragma unroll 8
    for (unsigned k = 0; k < span; k++) {
        sum += x[(blockIdx.y * span + k) * cols + col];
    }
    totals[blockIdx.y * cols + col] = sum;
}

KERNEL scan_spans(const float* __restrict__ x, float* __restrict__ y, const float* carries, unsigned cols, unsigned span) {
    unsigned col = blockIdx.x * 256 + threadIdx.x;
    float sum = blockIdx.y > 0 ? carries[(blockIdx.y - 1) * cols + col] : 0;
#pragma unroll 8
    for (unsigned k = 0; k < span; k++) {
        unsigned i = (blockIdx.y * span + k) * cols + col;
        y[i] = sum += x[i];
    }
}

// A block scans 256 counts and looks back. Its threads then share the results, however uneven the counts are.
KERNEL expand(const unsigned* __restrict__ x, unsigned* __restrict__ y, Word* board) {
    __shared__ unsigned items[256], starts[256], rows[8], carry;
    unsigned tile = take_tile(board), row = threadIdx.x / 32, count = x[tile * 256 + threadIdx.x];
    unsigned end = scan_warp(count), whole = 0;
    if (threadIdx.x % 32 == 31) {
        rows[row] = end;
    }
    __syncthreads();
    for (unsigned k = 0; k < 8; k++) {
        end += k < row ? rows[k] : 0;
        whole += rows[k];
    }
    items[threadIdx.x] = count, starts[threadIdx.x] = end - count;
    if (row == 0) {
        carry = look_back(board, tile, whole, [](unsigned a, unsigned b) { return a + b; });
    }
    __syncthreads();
    for (unsigned k = threadIdx.x; k < whole; k += 256) {
        unsigned own = 0;
        for (unsigned gap = 128; gap > 0; gap /= 2) {
            own += starts[own + gap] <= k ? gap : 0;
        }
        y[carry + k] = 100 * items[own] + k - starts[own];
    }
}

constexpr int RADIUS = 7, SECTION = 2 * RADIUS;

// A section's sums: its suffixes, each joined with a prefix of the next section.
template <class At> __device__ void slide_section(At at, float (&sums)[SECTION]) {
    float total = 0;
#pragma unroll
    for (int k = SECTION - 1; k >= 0; k--) {
        sums[k] = total = k == SECTION - 1 ? at(k) : at(k) + total;
    }
#pragma unroll
    for (int k = 0; k < SECTION; k++) {
        sums[k] += total = k == 0 ? at(SECTION) : total + at(SECTION + k);
    }
}

__device__ inline int clamp(int i, int len) { return min(max(i, 0), len - 1); }

// A thread has a section, whose items come and go through shared memory.
KERNEL slide(const float* __restrict__ x, float* __restrict__ y, int len) {
    __shared__ float tile[257 * SECTION];
    int first = blockIdx.x * 256 * SECTION + threadIdx.x;
#pragma unroll
    for (int k = 0; k <= SECTION; k++) {
        if (k < SECTION || threadIdx.x < SECTION) {
            tile[256 * k + threadIdx.x] = x[clamp(first + 256 * k - RADIUS, len)];
        }
    }
    __syncthreads();
    float sums[SECTION], *own = tile + threadIdx.x * SECTION;
    slide_section([&](int k) { return own[k]; }, sums);
    __syncthreads();
    for (int k = 0; k < SECTION; k++) {
        own[k] = sums[k];
    }
    __syncthreads();
    for (int k = 0; k < SECTION; k++) {
        if (first + 256 * k < len) {
            y[first + 256 * k] = tile[256 * k + threadIdx.x];
        }
    }
}

// A thread has a section of a column.
KERNEL slide_cols(const float* __restrict__ x, float* __restrict__ y, int side) {
    int col = blockIdx.x * 256 + threadIdx.x, top = blockIdx.y * SECTION;
    float sums[SECTION];
    slide_section([&](int k) { return x[clamp(top + k - RADIUS, side) * side + col]; }, sums);
    for (int k = 0; k < SECTION; k++) {
        if (top + k < side) {
            y[(top + k) * side + col] = sums[k];
        }
    }
}
