
// Each lane sets its bit in the word of its bin's group. The last lane of a group then folds its items.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED TABLES_TYPE table[OWN_BINS], values[BLOCK_SIZE];
    SHARED u32 groups[GROUPS], bins[BLOCK_SIZE];
    BEGIN;
    idx chunk = start + BLOCK, first = chunk * CHUNK;
    u32 first_bin = BLOCK_Y * OWN_BINS, len = (u32)LEAST(LENGTH - first, CHUNK), own_bins = (u32)LEAST(BINS - first_bin, OWN_BINS);
    EACH(v, own_bins) table[v] = INITIAL;
    EACH(v, GROUPS) groups[v] = 0;
    BARRIER;
    ROLLED for (u32 turn = 0; turn < len; turn += BLOCK_SIZE) {
        u32 bin = OWN_BINS;
        if (turn + IN_BLOCK < len && IS_WELL) {
            INPUT_TYPE pair = input_at(fault, first + turn + IN_BLOCK ARGUMENTS);
            if (IS_WELL && pair.f_0 - first_bin < OWN_BINS) {
                bins[IN_BLOCK] = bin = pair.f_0 - first_bin;
                values[IN_BLOCK] = pair.f_1;
                ATOMIC_ADD(&groups[bin % GROUPS], 0x80000000u >> IN_BLOCK);
            }
        }
        BARRIER;
        u32 lanes = bin < OWN_BINS ? groups[bin % GROUPS] : 0;
        sync_block(fault);
        if ((lanes & -lanes) == 0x80000000u >> IN_BLOCK) {
            groups[bin % GROUPS] = 0;
            while (lanes != 0 && IS_WELL) {
                u32 lane = LEADING_ZEROS_32(lanes);
                TABLES_TYPE joined = combine(fault, table[bins[lane]], values[lane] ARGUMENTS);
                if (IS_WELL) table[bins[lane]] = joined;
                lanes ^= 0x80000000u >> lane;
            }
        }
        BARRIER;
    }
    if (!report(fault)) EACH(v, own_bins) TABLES_AT(chunk * BINS + first_bin + v) = table[v];
    END;
}
