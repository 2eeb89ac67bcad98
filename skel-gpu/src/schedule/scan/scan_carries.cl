
#define TILE (SEGMENTS * SEGMENT)

// A thread joins a few items with their tiles' carries.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    idx first = start + BLOCK * THREADS * ITEMS, end = start + count;
    IN_TURNS(v, THREADS) {
        OUTPUT_TYPE values[ITEMS];
        UNROLL for (u32 k = 0; k < ITEMS; k++) {
            idx i = first + k * THREADS + v;
            if (i >= end || !IS_WELL) continue;
            values[k] = CARRIES_AT(i / TILE);
            if (!EXCLUSIVE || i % TILE != 0) values[k] = combine(fault, values[k], OUTPUT_AT(i) ARGUMENTS);
        }
        UNROLL for (u32 k = 0; k < ITEMS; k++) {
            if (first + k * THREADS + v < end && IS_WELL) OUTPUT_AT(first + k * THREADS + v) = values[k];
        }
    }
    report(fault);
}
