
// A thread scans one block of items that are too large for a tile in shared memory.
// An exclusive scan leaves a stand-in at the start of a block.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 block = start + THREAD, first = block * BLOCK, end = LEAST(first + BLOCK, LENGTH);
    Fault fault = {0};
    OUTPUT_TYPE total;
    for (u64 i = first; i < end; i++) {
        OUTPUT_TYPE value = item(&fault, i ARGUMENTS);
        if (i == first) total = value;
        if (EXCLUSIVE && fault.site == 0) OUTPUT_AT(i) = total;
        if (i != first && fault.site == 0) total = combine(&fault, total, value ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        if (!EXCLUSIVE) OUTPUT_AT(i) = total;
    }
    TOTALS_AT(block) = total;
}
