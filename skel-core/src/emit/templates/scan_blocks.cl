
// A thread scans one block by itself. An exclusive scan leaves a stand-in at its start.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 block = start + THREAD, first = block * BLOCK;
    u64 end = LENGTH - first < BLOCK ? LENGTH : first + BLOCK;
    Fault fault = {0};
    OUTPUT_TYPE total;
    for (u64 i = first; i < end; i++) {
        OUTPUT_TYPE value = item(&fault, i ARGUMENTS);
        if (i == first) total = value;
        OUTPUT_TYPE before = total;
        if (i != first && fault.site == 0) total = combine(&fault, total, value ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        OUTPUT_AT(i) = EXCLUSIVE ? before : total;
    }
    TOTALS_AT(block) = total;
}
