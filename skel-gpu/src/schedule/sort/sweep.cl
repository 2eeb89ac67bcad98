
// After Adinets and Merrill. A tile has a word on the board for each value of the digit: a state, and a count.
#define WARPS (THREADS / WARP)
#define COUNT_BITS 30

// `bits` has met every item when the digits were counted, so it cannot fault here.
#define DIGIT_OF(item) (u32)(u8)bits(fault, item, 8 * (u32)DIGIT ARGUMENTS)

// What lies beyond the last item goes last, and is not written.
#define OWN_DIGIT(k) (own + (k) * WARP < len ? DIGIT_OF(items[k]) : THREADS - 1)

// The sum of the values of the threads before this one. All threads call it.
FUNCTION u64 sum_before(u64 value) {
    SHARED u64 of_warps[WARPS];
    u64 sum = value;
    UNROLL for (u32 gap = 1; gap < WARP; gap *= 2) {
        u64 other = of_lane(sum, (LANE - gap) % WARP);
        if (LANE >= gap) sum += other;
    }
    if (LANE == WARP - 1) of_warps[IN_BLOCK / WARP] = sum;
    BARRIER;
    UNROLL for (u32 warp = 0; warp < WARPS; warp++) sum += warp < IN_BLOCK / WARP ? of_warps[warp] : 0;
    return sum - value;
}

// A warp has WARP * ITEMS consecutive items, and ranks them by ballots. The tile is ordered in shared
// memory, so that neighbouring threads write neighbouring items.
KERNEL void run(LAUNCH, u64* board, Span span PARAMETERS) {
    SHARED u32 places[WARPS][THREADS], shifts[THREADS];
    SHARED INPUT_TYPE ordered[THREADS * ITEMS];
    BEGIN;
    u32 warp = IN_BLOCK / WARP, value = IN_BLOCK;
    UNROLL for (u32 other = 0; other < WARPS; other++) places[other][value] = 0;
    idx tile = take_tile(board), first = tile * (THREADS * ITEMS);
    u32 len = (u32)LEAST(LENGTH - first, THREADS * ITEMS), own = warp * (WARP * ITEMS) + LANE;
    INPUT_TYPE items[ITEMS];
    UNROLL for (u32 k = 0; k < ITEMS; k++) items[k] = INPUT_AT(first + LEAST(own + k * WARP, len - 1));
    UNROLL for (u32 k = 0; k < ITEMS; k++) atomicAdd(&places[warp][OWN_DIGIT(k)], 1u);
    BARRIER;

    // Later tiles see the totals while this one ranks its items.
    volatile u32* words = (u32*)(board + 1) + value;
    u32 total = 0;
    UNROLL for (u32 other = 0; other < WARPS; other++) total += places[other][value];
    words[tile * THREADS] = TOTAL << COUNT_BITS | total;
    u64 before = sum_before((u64)COUNTS_AT(DIGIT * THREADS + value) << 32 | total);
    u32 place = (u32)before;
    UNROLL for (u32 other = 0; other < WARPS; other++) {
        u32 of_warp = places[other][value];
        places[other][value] = place;
        place += of_warp;
    }
    BARRIER;

    UNROLL for (u32 k = 0; k < ITEMS; k++) {
        u32 digit = OWN_DIGIT(k), peers = ALL_LANES, base = 0;
        UNROLL for (u32 bit = 1; bit < THREADS; bit *= 2) {
            peers &= __ballot_sync(ALL_LANES, digit & bit) ^ (digit & bit ? 0 : ALL_LANES);
        }
        u32 rank = __popc(peers & ((1u << LANE) - 1)), last = WARP - 1 - __clz(peers);
        if (LANE == last) base = atomicAdd(&places[warp][digit], rank + 1);
        base = __shfl_sync(ALL_LANES, base, last);
        ordered[base + rank] = items[k];
    }

    u32 earlier = 0, word = 0;
    for (idx other = tile; other > 0 && word >> COUNT_BITS != PREFIX; other--) {
        do word = words[(other - 1) * THREADS];
        while (word == EMPTY);
        earlier += word & ((1u << COUNT_BITS) - 1);
    }
    words[tile * THREADS] = PREFIX << COUNT_BITS | (earlier + total);
    shifts[value] = (u32)(before >> 32) + earlier - (u32)before;
    BARRIER;
    UNROLL IN_TURNS(v, THREADS * ITEMS) {
        if (v < len) OUTPUT_AT(shifts[DIGIT_OF(ordered[v])] + v) = ordered[v];
    }
}
