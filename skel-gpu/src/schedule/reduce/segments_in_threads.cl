
// A thread folds the same segment of PACK neighbouring lines. Those are columns, or rows so short
// that the thread loads them whole.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD * PACK >= count) return;
    idx i = start + THREAD * PACK, left = count - THREAD * PACK;
#if PACK > 1
    Segment s = segment_of(i ARGUMENTS);
    if ((left >= PACK) & (ALONG_ROWS || i % PACK == 0) & input_is_aligned(fault, s.first ARGUMENTS) & output_is_aligned(fault, i ARGUMENTS)) {
        INPUT_PACK totals;
        UNROLL for (u32 j = 0; j < PACK; j++) totals.items[j] = INITIAL;
#if ALONG_ROWS
        UNROLL for (int k = 0; k < LENGTH; k++) {
            if (!IS_WELL) break;
            INPUT_PACK values = input_pack_at(fault, s.first, k ARGUMENTS);
            UNROLL for (int j = 0; j < PACK; j++) JOIN(totals.items[(k * PACK + j) / (LENGTH + !LENGTH)], values.items[j])
        }
#else
        UNROLL_BY(IN_FLIGHT) for (idx k = 0; k < s.len && IS_WELL; k++) {
            INPUT_PACK values = input_pack_at(fault, ITEM(s, k), 0 ARGUMENTS);
            UNROLL for (u32 j = 0; j < PACK; j++) {
                FOLD(totals.items[j], k, values.items[j])
            }
        }
#endif
        if (!report(fault)) store_output_pack(fault, i, 0, totals ARGUMENTS);
        return;
    }
#undef IN_FLIGHT
#define IN_FLIGHT 1
#endif
    ROLLED for (u32 j = 0; j < LEAST(left, PACK); j++) {
        Segment s = segment_of(i + j ARGUMENTS);
        INPUT_TYPE total = INITIAL;
        UNROLL_BY(IN_FLIGHT) for (idx k = 0; k < s.len && IS_WELL; k++) {
            INPUT_TYPE value = input_at(fault, ITEM(s, k) ARGUMENTS);
            FOLD(total, k, value)
        }
        if (report(fault)) return;
        store_output(fault, i + j, total ARGUMENTS);
    }
}
