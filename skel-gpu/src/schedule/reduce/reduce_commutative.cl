
#define LEAVES (THREADS * PACK / ACCUMULATORS)

// A block reduces LEAVES leaves. A thread has a pack of one leaf's accumulators.
KERNEL void begin(LAUNCH, GLOBAL INPUT_TYPE* output, Span to, GLOBAL INPUT_TYPE* scratch, Span spare PARAMETERS) {
    PARTIALS(partials, THREADS * PACK, scratch + BLOCK * THREADS);
    BEGIN;
    idx first = start + BLOCK * (LEAVES * LEAF);
    u32 len = (u32)LEAST(start + count - first, LEAVES * LEAF);
    IN_TURNS(v, THREADS) {
        u32 leaf = v * PACK / ACCUMULATORS * LEAF, own = leaf + v * PACK % ACCUMULATORS;
        if (PACK * IN_FLIGHT > 1 && leaf + LEAF <= len && input_is_aligned(fault, first ARGUMENTS)) {
            INPUT_TYPE totals[PACK];
            UNROLL for (u32 j = 0; j < PACK; j++) totals[j] = INITIAL;
            UNROLL_BY(IN_FLIGHT) for (int k = 0; k < LEAF / PACK && IS_WELL; k += ACCUMULATORS / PACK) {
                INPUT_PACK values = input_pack_at(fault, first + own, k ARGUMENTS);
                UNROLL for (u32 j = 0; j < PACK; j++) JOIN(totals[j], values.items[j])
            }
            UNROLL for (u32 j = 0; j < PACK; j++) partials[v * PACK + j] = totals[j];
            continue;
        }
        ROLLED for (u32 j = 0; j < PACK; j++) {
            INPUT_TYPE total = INITIAL;
            ROLLED for (u32 k = own + j; k < LEAST(leaf + LEAF, len) && IS_WELL; k += ACCUMULATORS) {
                INPUT_TYPE value = input_at(fault, first + k ARGUMENTS);
                JOIN(total, value)
            }
            partials[v * PACK + j] = total;
        }
    }
    u32 leaves = (len + LEAF - 1) / LEAF;
#if IN_WARPS
    report(fault);
    BARRIER;
    // A warp halves a leaf's accumulators: twice within each lane, and then by shuffles.
    for (u32 leaf = IN_BLOCK / WARP; leaf < leaves; leaf += BLOCK_SIZE / WARP) {
        INPUT_TYPE* own = partials + leaf * ACCUMULATORS + LANE;
        INPUT_TYPE total = own[0], upper = own[WARP];
        JOIN(total, own[2 * WARP])
        JOIN(upper, own[3 * WARP])
        JOIN(total, upper)
        for (u32 gap = WARP / 2; gap > 0; gap /= 2) {
            report(fault);
            INPUT_TYPE other = of_lane(total, LANE + gap);
            if (LANE < gap) JOIN(total, other)
        }
        if (LANE == 0) own[0] = total;
    }
#else
    for (u32 gap = ACCUMULATORS / 2; gap > 0; gap /= 2) {
        report(fault);
        BARRIER;
        EACH(v, leaves * gap) {
            u32 at = v / gap * ACCUMULATORS + v % gap;
            JOIN(partials[at], partials[at + gap])
        }
    }
#endif
    report(fault);
    BARRIER;
    if (IN_BLOCK == 0) {
        JOIN_ALONE(partials, ACCUMULATORS, leaves, LEAVES)
        if (!report(fault)) output[first / (LEAVES * LEAF) - to.first] = partials[0];
    }
    END;
}
