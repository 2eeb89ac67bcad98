
// A thread scans a tile of items that are too large for shared memory. An exclusive scan leaves a
// placeholder at its start.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx first = (start + THREAD) * SEGMENTS * SEGMENT, end = LEAST(first + SEGMENTS * SEGMENT, LENGTH);
    INPUT_TYPE own, prefix, total;
    for (idx i = first; i < end; i++) {
        INPUT_TYPE value = input_at(fault, i ARGUMENTS);
        if (i == first) total = value;
        if (i % SEGMENT == 0) {
            prefix = total;
            own = value;
        } else JOIN(own, value)
        value = total;
        total = i - first < SEGMENT ? own : prefix;
        if (i - first >= SEGMENT) JOIN(total, own)
        if (report(fault)) return;
        if (!EXCLUSIVE) value = total;
        store_output(fault, i, value ARGUMENTS);
    }
    TOTALS_AT(start + THREAD) = total;
}
