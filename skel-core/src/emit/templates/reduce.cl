
// The first stage leaves partial results whose neighbours join in the tree.
#if COMMUTATIVE
// A thread is one accumulator of one leaf. Halving the accumulators is joining
// neighbours once their numbers are bit-reversed.
KERNEL void begin(LAUNCH, GLOBAL ITEM* output, Span to PARAMETERS) {
    u64 leaf = THREAD / ACCUMULATORS, accumulator = THREAD % ACCUMULATORS;
    if (leaf * LEAF >= count INHERIT) return;
    u64 end = count - leaf * LEAF < LEAF ? count : (leaf + 1) * LEAF;
    Fault fault = {0};
    ITEM total = INITIAL;
    for (u64 i = leaf * LEAF + accumulator; i < end; i += ACCUMULATORS) {
        ITEM value = item(&fault, start + i ARGUMENTS);
        if (fault.site == 0) total = combine(&fault, total, value ARGUMENTS);
        if (report(faults, slot, &fault)) return;
    }
    u64 reversed = 0;
    for (u64 bit = 1; bit < ACCUMULATORS; bit *= 2) reversed = 2 * reversed + ((accumulator & bit) != 0);
    output[leaf * ACCUMULATORS + reversed] = total;
}
#else
// A thread folds one run.
KERNEL void begin(LAUNCH, GLOBAL ITEM* output, Span to PARAMETERS) {
    u64 first = THREAD * RUN;
    if (first >= count INHERIT) return;
    Fault fault = {0};
    ITEM total = INITIAL;
    for (u64 i = first; i < first + RUN && i < count; i++) {
        ITEM value = item(&fault, start + i ARGUMENTS);
        if (i == first && start + i != 0) total = value;
        else if (fault.site == 0) total = combine(&fault, total, value ARGUMENTS);
        if (report(faults, slot, &fault)) return;
    }
    output[THREAD] = total;
}
#endif

// A thread joins FAN_IN neighbours of the `count` partial results, in place.
// The results go to the output from index `start` on.
KERNEL void join(LAUNCH, GLOBAL ITEM* output, Span to, GLOBAL ITEM* input, Span from PARAMETERS) {
    u64 first = THREAD * FAN_IN;
    if (first >= count || inherit(faults, slot, from) || inherit(faults, slot, to)) return;
    u64 end = count - first < FAN_IN ? count : first + FAN_IN;
    Fault fault = {0};
    for (u64 gap = 1; gap < FAN_IN; gap *= 2) {
        for (u64 i = first; i + gap < end; i += 2 * gap) {
            ITEM total = combine(&fault, input[i], input[i + gap] ARGUMENTS);
            if (report(faults, slot, &fault)) return;
            input[i] = total;
        }
    }
    output[start + THREAD] = input[first];
}
