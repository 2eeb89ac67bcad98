
// A block reduces one leaf. A thread folds one run. The initial value joins the very first item.
KERNEL void begin(LAUNCH, GLOBAL INPUT_TYPE* output, Span to, GLOBAL INPUT_TYPE* scratch, Span spare PARAMETERS) {
    PARTIALS(partials, THREADS, scratch + BLOCK * THREADS);
    BEGIN;
    idx leaf = start + BLOCK * LEAF;
    u32 len = (u32)LEAST(start + count - leaf, LEAF), runs = (len + RUN - 1) / RUN;
    int is_packed = PACK * IN_FLIGHT >= RUN && len == LEAF && leaf != 0 && input_is_aligned(fault, leaf ARGUMENTS);
    IN_TURNS(v, THREADS) {
        INPUT_TYPE total = INITIAL;
        if (is_packed) {
            UNROLL for (int k = 0; k < RUN / PACK; k++) {
                if (!IS_WELL) break;
                INPUT_PACK values = input_pack_at(fault, leaf + v * RUN, k ARGUMENTS);
                UNROLL for (int j = 0; j < PACK; j++) {
                    if (k + j > 0) JOIN(total, values.items[j])
                    if (k + j == 0 && IS_WELL) total = values.items[j];
                }
            }
        } else {
            ROLLED for (u32 k = v * RUN; k < LEAST(v * RUN + RUN, len) && IS_WELL; k++) {
                INPUT_TYPE value = input_at(fault, leaf + k ARGUMENTS);
                if (k == v * RUN && leaf + k != 0 && IS_WELL) total = value;
                else JOIN(total, value)
            }
        }
        partials[v] = total;
    }
    JOIN_NEIGHBOURS(partials, runs);
    if (IN_BLOCK == 0) output[leaf / LEAF - to.first] = partials[0];
    END;
}
