
// One thread replaces each segment's total with the carry into that segment, with no tile.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    Fault fault = {0};
    TOTALS_TYPE carry = INITIAL;
    for (u64 segment = 0; segment < SEGMENTS && fault.site == 0; segment++) {
        TOTALS_TYPE total = TOTALS_AT(segment);
        TOTALS_AT(segment) = carry;
        if (segment + 1 < SEGMENTS) carry = combine(&fault, carry, total ARGUMENTS);
    }
    report(faults, slot, &fault);
}
