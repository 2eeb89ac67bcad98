
// A row has PARTS threads, of which number `part` has the accumulators `part + a * PARTS`.
#define PARTS LEAST(SPLIT, BLOCK_SIZE)
#define OWN (ACCUMULATORS / PARTS)
#define AT_ONCE (BLOCK_SIZE / PARTS)
#define PER_BLOCK (THREADS / SPLIT)

// Folds one segment of up to AT_ONCE rows. `i` is the thread's item, if it `has_item`, and else
// another thread's. The columns come through shared memory, CHUNK at a time.
FUNCTION void fold_rows(Fault* fault, idx i, int has_item, LOCAL COLUMN_TYPE* columns, LOCAL INPUT_TYPE* partials PARAMETERS) {
    Segment s = segment_of(i ARGUMENTS);
    u32 part = IN_BLOCK / AT_ONCE;
    idx whole = s.len / ACCUMULATORS * ACCUMULATORS;
    ROW_TYPE row = row_item(fault, s.line ARGUMENTS);
    INPUT_TYPE totals[OWN];
    UNROLL for (u32 a = 0; a < OWN; a++) totals[a] = INITIAL;
    for (idx done = 0; done < whole; done += CHUNK) {
        u32 len = (u32)LEAST(whole - done, CHUNK);
        BARRIER;
        EACH(v, len) columns[v] = column_item(fault, s.position + done + v ARGUMENTS);
        BARRIER;
        UNROLL_BY(LEAST(IN_FLIGHT, OWN > 1 ? 1 : 4)) for (u32 first = part; first < len && has_item && IS_WELL; first += ACCUMULATORS) {
            UNROLL for (u32 a = 0; a < OWN; a++) {
                if (!IS_WELL) break;
                u32 k = first + a * PARTS;
                INPUT_TYPE value = input_at(fault, ITEM(s, done + k), row, columns[k] ARGUMENTS);
                FOLD(totals[a], done + k, value)
            }
        }
    }
    UNROLL for (u32 gap = OWN / 2; gap > 0; gap /= 2) {
        UNROLL for (u32 a = 0; a < OWN / 2; a++) {
            if (a < gap) JOIN(totals[a], totals[a + gap])
        }
    }
#if SPLIT > 1
    partials[IN_BLOCK] = totals[0];
    BARRIER;
    for (u32 gap = PARTS / 2 * AT_ONCE; gap >= AT_ONCE && part == 0; gap /= 2) {
        for (u32 at = IN_BLOCK; at < gap; at += AT_ONCE) JOIN(partials[at], partials[at + gap])
        totals[0] = partials[IN_BLOCK];
    }
    BARRIER;
#endif
    if (!has_item || part != 0) return;
    ROLLED for (idx k = whole; ACCUMULATORS > 1 && k < s.len && IS_WELL; k++) {
        INPUT_TYPE value = input_at(fault, ITEM(s, k), row, column_item(fault, s.position + k ARGUMENTS) ARGUMENTS);
        JOIN(totals[0], value)
    }
    if (IS_WELL) store_output(fault, i, totals[0] ARGUMENTS);
}

// A block has PER_BLOCK items, which it takes in runs that lie in one segment.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED COLUMN_TYPE columns[CHUNK];
    SHARED INPUT_TYPE partials[SPLIT > 1 ? BLOCK_SIZE : 1];
    BEGIN;
    idx first = start + BLOCK * PER_BLOCK, end = LEAST(first + PER_BLOCK, start + count);
    ROLLED while (first < end) {
        idx rows = LEAST(LEAST(end - first, AT_ONCE), LINES - segment_of(first ARGUMENTS).line), own = IN_BLOCK % AT_ONCE;
        fold_rows(fault, first + (own < rows ? own : 0), own < rows, columns, partials ARGUMENTS);
        first += rows;
    }
    report(fault);
    END;
}
