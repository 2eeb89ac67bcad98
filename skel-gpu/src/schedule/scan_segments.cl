
// A block scans ROWS segments, each by itself, CHUNK items at a time. All threads compute and
// store neighbouring items; in between, a thread scans each row of the tile. A row has one
// item more, so that those threads use different banks. An exclusive scan leaves a placeholder at
// the start of a segment.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED OUTPUT_TYPE tile[ROWS * (CHUNK + 1)];
    SHARED u32 has_gaps;
    if (0 INHERIT) return;
    u64 first = start + BLOCK * ROWS;
    u32 rows = (u32)LEAST(start + count - first, ROWS);
    Fault fault = {0};
    if (IN_BLOCK == 0) has_gaps = 0;
    BARRIER;
    for (u64 done = 0; done < SEGMENT; done += CHUNK) {
        u32 len = (u32)LEAST(SEGMENT - done, CHUNK);
        EACH(v, rows * CHUNK) {
            u64 i = (first + v / CHUNK) * SEGMENT + done + v % CHUNK;
            if (v % CHUNK < len && i < LENGTH && fault.site == 0) tile[v + v / CHUNK] = input_at(&fault, i ARGUMENTS);
        }
        if (report(faults, slot, &fault)) has_gaps = 1;
        BARRIER;
        EACH(row, has_gaps ? 0 : rows) {
            // The spare item keeps the segment's total.
            LOCAL OUTPUT_TYPE* items = tile + row * (CHUNK + 1);
            u64 i = (first + row) * SEGMENT + done;
            OUTPUT_TYPE total = items[done == 0 ? 0 : CHUNK];
            for (u32 k = done == 0; k < len && i + k < LENGTH && fault.site == 0; k++) {
                OUTPUT_TYPE before = total;
                total = combine(&fault, total, items[k] ARGUMENTS);
                items[k] = EXCLUSIVE ? before : total;
            }
            items[CHUNK] = total;
        }
        BARRIER;
        // A thread stores the places that it fills next, so no barrier is needed between.
        EACH(v, rows * CHUNK) {
            u64 i = (first + v / CHUNK) * SEGMENT + done + v % CHUNK;
            if (v % CHUNK < len && i < LENGTH) OUTPUT_AT(i) = tile[v + v / CHUNK];
        }
    }
    report(faults, slot, &fault);
    EACH(row, rows) TOTALS_AT(first + row) = tile[row * (CHUNK + 1) + CHUNK];
}
