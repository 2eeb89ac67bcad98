
// One thread replaces each tile's total with the carry into that tile. The others of its block move
// the totals to shared memory and back.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED TOTALS_TYPE batch[BATCH];
    BEGIN;
    TOTALS_TYPE carry = INITIAL;
    for (idx first = 0; first < TILES; first += BATCH) {
        u32 len = (u32)LEAST(TILES - first, BATCH);
        EACH(v, len) batch[v] = TOTALS_AT(first + v);
        BARRIER;
        for (u32 k = 0; IN_BLOCK == 0 && k < len && IS_WELL; k++) {
            TOTALS_TYPE total = batch[k];
            batch[k] = carry;
            if (first + k + 1 < TILES) carry = combine(fault, carry, total ARGUMENTS);
        }
        BARRIER;
        EACH(v, len) TOTALS_AT(first + v) = batch[v];
    }
    report(fault);
    END;
}
