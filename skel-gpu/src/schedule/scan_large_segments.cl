
// A thread scans one segment of items that are too large for a tile in shared memory.
// An exclusive scan leaves a placeholder at the start of a segment.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 segment = start + THREAD, first = segment * SEGMENT, end = LEAST(first + SEGMENT, LENGTH);
    Fault fault = {0};
    OUTPUT_TYPE total;
    for (u64 i = first; i < end; i++) {
        OUTPUT_TYPE value = input_at(&fault, i ARGUMENTS);
        if (i == first) total = value;
        if (EXCLUSIVE && fault.site == 0) OUTPUT_AT(i) = total;
        if (i != first && fault.site == 0) total = combine(&fault, total, value ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        if (!EXCLUSIVE) OUTPUT_AT(i) = total;
    }
    TOTALS_AT(segment) = total;
}
