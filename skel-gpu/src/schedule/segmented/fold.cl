
// With a spare cell after every 32, the runs of a long segment start in different banks.
#define CELL_OF(v) cells[(v) + (v) / 32]

#if CELLS
#define ITEM(i) CELL_OF((u32)((i) - tile.item))
#define RESULT(i) ITEM(i)
#else
#define ITEM(i) input_at(fault, i ARGUMENTS)
#define RESULT(i) OUTPUT_AT(i)
#endif

// Threads first take the tile's slots, for the later run that may start in each, and then its segments.
KERNEL void run(LAUNCH PARAMETERS) {
#if CELLS
    SHARED INPUT_TYPE cells[CELLS];
#endif
    BEGIN;
    Tile tile = tile_of(start + BLOCK ARGUMENTS);
    idx first_slot = (start + BLOCK) * SLOTS;
    EACH(v, SLOTS * MARKS) MARKS_AT(first_slot * MARKS + v) = 0;
#if CELLS
    UNROLL_BY(IN_FLIGHT) EACH(v, (u32)(tile.end_item - tile.item)) {
        if (IS_WELL) CELL_OF(v) = input_at(fault, tile.item + v ARGUMENTS);
    }
#endif
    sync_block(fault);
    ROLLED EACH(v, SLOTS + (u32)(tile.end_segment - tile.segment)) {
        int is_later = v < SLOTS;
        idx step = (first_slot + v) * RUN, next = tile.segment + v - SLOTS + 1;
        if (is_later) next = first_from(fault, tile.segment, tile.end_segment, step ARGUMENTS);
        if (next == 0 || !IS_WELL) continue;
        idx segment = next - 1, end = OFFSET(next);
        idx from = is_later ? run_from(fault, segment, step ARGUMENTS) : OFFSET(segment);
        if (is_later && from >= end) continue;
        idx to = LEAST(end, from + RUN), i = from, own_slot = (from + segment) / RUN;
        INPUT_TYPE total;
#if HAS_INITIALS
        if (!is_later) total = initials_at(fault, segment ARGUMENTS);
        else
#endif
        {
            total = ITEM(i);
            if (IS_SCAN && IS_WELL) RESULT(i) = total;
            i++;
        }
        UNROLL_BY(IN_FLIGHT) for (; i < to && IS_WELL; i++) {
            INPUT_TYPE value = ITEM(i);
            JOIN(total, value)
            if (IS_SCAN && IS_WELL) RESULT(i) = total;
        }
        if (!IS_WELL) continue;
        GLOBAL u64* marks = &MARKS_AT(own_slot * MARKS);
        if (!IS_SCAN && !is_later) OUTPUT_AT(segment) = total;
        if (is_later) {
            TAILS_AT(own_slot) = total;
            marks[2] = from;
            marks[3] = to - from;
        } else if (to < end) {
            HEADS_AT(own_slot) = total;
            marks[0] = segment;
            marks[1] = (end - from - 1) / RUN;
        }
    }
#if CELLS && IS_SCAN
    sync_block(fault);
    if (IS_WELL) EACH(v, (u32)(tile.end_item - tile.item)) OUTPUT_AT(tile.item + v) = CELL_OF(v);
#endif
    report(fault);
    END;
}
