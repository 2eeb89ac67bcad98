
// The last cell of a row keeps its running total, and puts the next row in other banks.
#define CELL_OF(row, k) cells[(row) * (CHUNK + 1) + (k)]

// A block scans THREADS spans of rows, CHUNK items at a time. Neighbouring threads load and store
// neighbouring items, and in between each scans a row of the tile.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT_TYPE cells[THREADS * (CHUNK + 1)];
    BEGIN;
    idx first = start + BLOCK * THREADS;
    u32 rows = (u32)LEAST(start + count - first, THREADS);
    for (idx done = 0; done < SPAN; done += CHUNK) {
        EACH(v, rows * CHUNK) {
            Stretch s = span_of(first + v / CHUNK ARGUMENTS);
            idx k = done + v % CHUNK;
            if (IS_WELL && k < s.len) CELL_OF(v / CHUNK, v % CHUNK) = input_at(fault, s.first + k ARGUMENTS);
        }
        sync_block(fault);
        EACH(row, rows) {
            Stretch s = span_of(first + row ARGUMENTS);
            INPUT_TYPE carry = carry_into(first + row, s ARGUMENTS), own = CELL_OF(row, done == 0 ? 0 : CHUNK);
            for (u32 k = 0; k < CHUNK && done + k < s.len; k++) {
                if (done + k > 0) JOIN(own, CELL_OF(row, k))
                if (GIVES_TOTALS) continue;
                INPUT_TYPE result = carry;
                JOIN(result, own)
                CELL_OF(row, k) = result;
            }
            CELL_OF(row, CHUNK) = own;
        }
        sync_block(fault);
#if !GIVES_TOTALS
        EACH(v, rows * CHUNK) {
            Stretch s = span_of(first + v / CHUNK ARGUMENTS);
            idx k = done + v % CHUNK;
            if (IS_WELL && k < s.len) store_output(fault, s.first + k, CELL_OF(v / CHUNK, v % CHUNK) ARGUMENTS);
        }
#endif
    }
    if (!report(fault) && GIVES_TOTALS) EACH(row, rows) store_output(fault, first + row, CELL_OF(row, CHUNK) ARGUMENTS);
    END;
}
