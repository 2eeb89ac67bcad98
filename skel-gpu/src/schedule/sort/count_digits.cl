
// A block counts in shared memory, and adds its counts to the output at the end.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED u32 own[DIGITS * THREADS];
    BEGIN;
    EACH(v, DIGITS * THREADS) own[v] = 0;
    BARRIER;
    UNROLL_BY(4) for (idx k = THREAD; k < count && IS_WELL; k += BLOCKS * BLOCK_SIZE) {
        u64 key = bits(fault, INPUT_AT(start + k), 0 ARGUMENTS);
        UNROLL for (u32 digit = 0; digit < DIGITS; digit++) ATOMIC_ADD(&own[digit * THREADS + (u8)(key >> 8 * digit)], 1u);
    }
    report(fault);
    BARRIER;
    EACH(v, DIGITS * THREADS) {
        if (own[v] != 0) ATOMIC_ADD(&COUNTS_AT(v), own[v]);
    }
    END;
}
