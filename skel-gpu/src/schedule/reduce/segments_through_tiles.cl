
// With a spare pack in each row of the tile, threads that fold use different banks.
#define PACKS (CHUNK / PACK)
#define STRIDE (PACKS + 1)
#define CELL_OF(row, k) cells[(row) * STRIDE + (k) / PACK].items[(k) % PACK]

// A block folds THREADS segments of rows, CHUNK items at a time. Its threads load those with
// neighbouring threads on neighbouring packs, and then each folds a row of the tile.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT_PACK cells[THREADS * STRIDE];
    SHARED INPUT_TYPE totals[THREADS];
    BEGIN;
    idx first = start + BLOCK * THREADS;
    u32 rows = (u32)LEAST(start + count - first, THREADS);
    // The first segment is the longest. In most blocks the others are the same of the next lines.
    Segment top = segment_of(first ARGUMENTS);
    int is_regular = (BLOCK_SIZE >= PACKS) & (rows == THREADS) & (top.line + THREADS <= LINES) & input_is_aligned(fault, top.first ARGUMENTS);
    IN_TURNS(row, THREADS) totals[row] = INITIAL;
    for (idx done = 0; done < top.len; done += CHUNK) {
        int is_whole = is_regular && done + CHUNK <= top.len;
        if (is_whole) {
            idx own = top.first + IN_BLOCK / PACKS * ACROSS + IN_BLOCK % PACKS * PACK;
            UNROLL_BY(IN_FLIGHT) IN_TURNS(v, THREADS * PACKS) {
                LOCAL INPUT_PACK* cell = cells + IN_BLOCK + IN_BLOCK / PACKS + v_turn / PACKS * STRIDE;
                if (IS_WELL) *cell = input_pack_at(fault, own + done, v_turn / PACKS * (ACROSS / PACK) ARGUMENTS);
            }
        } else {
            ROLLED EACH(v, rows * CHUNK) {
                Segment s = segment_of(first + v / CHUNK ARGUMENTS);
                if (IS_WELL && done + v % CHUNK < s.len) CELL_OF(v / CHUNK, v % CHUNK) = input_at(fault, ITEM(s, done + v % CHUNK) ARGUMENTS);
            }
        }
        sync_block(fault);
        IN_TURNS(row, THREADS) {
            INPUT_TYPE total = totals[row];
            if (is_whole && PACK > 1) {
                UNROLL for (u32 k = 0; k < PACKS; k++) {
                    INPUT_PACK values = cells[row * STRIDE + k];
                    UNROLL for (u32 j = 0; j < PACK; j++) {
                        FOLD(total, k + j > 0 ? 1 : done, values.items[j])
                    }
                }
            } else if (row < rows) {
                idx len = segment_of(first + row ARGUMENTS).len;
                for (u32 k = 0; k < CHUNK && done + k < len; k++) {
                    FOLD(total, done + k, CELL_OF(row, k))
                }
            }
            totals[row] = total;
        }
        BARRIER;
    }
    if (!report(fault)) EACH(row, rows) store_output(fault, first + row, totals[row] ARGUMENTS);
    END;
}
