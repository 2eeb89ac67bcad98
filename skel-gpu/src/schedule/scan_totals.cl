
// One thread replaces each segment's total with the carry into that segment. The others
// of its block move the totals to shared memory and back.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED TOTALS_TYPE tile[ROWS * CHUNK];
    if (0 INHERIT) return;
    Fault fault = {0};
    TOTALS_TYPE carry = INITIAL;
    for (u64 first = 0; first < SEGMENTS; first += ROWS * CHUNK) {
        u32 len = (u32)LEAST(SEGMENTS - first, ROWS * CHUNK);
        EACH(v, len) tile[v] = TOTALS_AT(first + v);
        BARRIER;
        for (u32 k = 0; IN_BLOCK == 0 && k < len && fault.site == 0; k++) {
            TOTALS_TYPE total = tile[k];
            tile[k] = carry;
            if (first + k + 1 < SEGMENTS) carry = combine(&fault, carry, total ARGUMENTS);
        }
        BARRIER;
        EACH(v, len) TOTALS_AT(first + v) = tile[v];
    }
    report(faults, slot, &fault);
}
