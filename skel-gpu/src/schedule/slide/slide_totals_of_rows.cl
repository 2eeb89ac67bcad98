
// A block folds THREADS sections, CHUNK items at a time. Neighbouring threads load neighbouring
// items, and then each folds a row of the tile. A spare item puts the rows in different banks.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT_TYPE cells[THREADS * (CHUNK + 1)], totals[THREADS];
    BEGIN;
    idx first = start + BLOCK * THREADS;
    u32 rows = (u32)LEAST(start + count - first, THREADS);
    for (u32 done = 0; done < SECTION; done += CHUNK) {
        u32 len = LEAST((u32)SECTION - done, CHUNK);
        EACH(v, rows * CHUNK) {
            idx i = first + v / CHUNK, section = OVER_LINES(i);
            sidx index = (sidx)FIRST + (sidx)(section * SECTION + done + v % CHUNK);
            if (v % CHUNK < len) cells[v + v / CHUNK] = fetch(fault, i - section * LINES, index, 0 ARGUMENTS);
        }
        BARRIER;
        EACH(row, rows) {
            LOCAL INPUT_TYPE* own = cells + row * (CHUNK + 1);
            INPUT_TYPE total = done == 0 ? own[0] : totals[row];
            for (u32 k = done == 0; k < len && IS_WELL; k++) total = combine(fault, total, own[k] ARGUMENTS);
            totals[row] = total;
        }
        BARRIER;
    }
    if (!report(fault)) EACH(row, rows) OUTPUT_AT(first + row) = totals[row];
    END;
}
