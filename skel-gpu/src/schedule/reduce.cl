
// A block's partial results are in shared memory if they fit, and else in `scratch`.
// A thread that faults goes on to the barriers, and leaves values that are real items.
#if IN_SHARED
#define PARTIALS(name, len, global) SHARED INPUT_TYPE name[len]
#else
#define PARTIALS(name, len, global) GLOBAL INPUT_TYPE* name = (global)
#endif

#define JOIN(left, right)                                           \
    if (fault.site == 0) {                                          \
        INPUT_TYPE joined = combine(&fault, left, right ARGUMENTS);       \
        if (fault.site == 0) left = joined;                         \
    }

// Joins neighbours among `len` partial results, at most FAN_IN, until the first is the whole.
#define JOIN_NEIGHBOURS(partials, len)                              \
    for (u32 gap = 1; gap < FAN_IN; gap *= 2) {                     \
        report(faults, slot, &fault);                               \
        BARRIER;                                                    \
        EACH(v, FAN_IN / 2 / gap) {                                 \
            u32 at = 2 * gap * v;                                   \
            if (at + gap < (len)) JOIN(partials[at], partials[at + gap]) \
        }                                                           \
    }                                                               \
    report(faults, slot, &fault)

#if COMMUTATIVE
#define LEAVES (FAN_IN * PACK / ACCUMULATORS)

// A block reduces LEAVES leaves. A thread has a pack of one leaf's accumulators.
KERNEL void begin(LAUNCH, GLOBAL INPUT_TYPE* output, Span to, GLOBAL INPUT_TYPE* scratch, Span spare PARAMETERS) {
    PARTIALS(partials, FAN_IN * PACK, scratch + BLOCK * FAN_IN);
    if (0 INHERIT) return;
    output += start / LEAF - to.first;
    Fault fault = {0};
    EACH(v, FAN_IN) {
        u64 leaf = BLOCK * LEAVES + v * PACK / ACCUMULATORS, end = LEAST((leaf + 1) * LEAF, count);
        INPUT_PACK totals;
        for (u32 k = 0; k < PACK; k++) totals.items[k] = INITIAL;
        for (u64 i = leaf * LEAF + v * PACK % ACCUMULATORS; i < end && fault.site == 0; i += ACCUMULATORS) {
            u32 n = (u32)LEAST(end - i, PACK);
            INPUT_PACK values = input_pack_at(&fault, start + i, n ARGUMENTS);
            for (u32 k = 0; k < PACK; k++) {
                if (k < n) JOIN(totals.items[k], values.items[k])
            }
        }
        for (u32 k = 0; k < PACK; k++) partials[v * PACK + k] = totals.items[k];
    }
    for (u32 gap = ACCUMULATORS / 2; gap > 0; gap /= 2) {
        report(faults, slot, &fault);
        BARRIER;
        EACH(v, LEAVES * gap) {
            u32 at = v / gap * ACCUMULATORS + v % gap;
            JOIN(partials[at], partials[at + gap])
        }
    }
    report(faults, slot, &fault);
    // In the last round, this thread joined leaf `v`.
    EACH(v, LEAVES) {
        if ((BLOCK * LEAVES + v) * LEAF < count) output[BLOCK * LEAVES + v] = partials[v * ACCUMULATORS];
    }
}
#else
// A block reduces one leaf. A thread folds one run.
KERNEL void begin(LAUNCH, GLOBAL INPUT_TYPE* output, Span to, GLOBAL INPUT_TYPE* scratch, Span spare PARAMETERS) {
    PARTIALS(partials, FAN_IN, scratch + BLOCK * FAN_IN);
    if (0 INHERIT) return;
    output += start / LEAF - to.first;
    u32 runs = (u32)(LEAST(count - BLOCK * LEAF, LEAF) + RUN - 1) / RUN;
    Fault fault = {0};
    EACH(v, runs) {
        u64 first = BLOCK * LEAF + v * RUN, end = LEAST(first + RUN, count);
        INPUT_TYPE total = INITIAL;
        for (u64 i = first; i < end && fault.site == 0; i += PACK) {
            u32 n = (u32)LEAST(end - i, PACK);
            INPUT_PACK values = input_pack_at(&fault, start + i, n ARGUMENTS);
            for (u32 k = 0; k < PACK; k++) {
                if (i + k == first && start + first != 0 && fault.site == 0) total = values.items[k];
                else if (k < n) JOIN(total, values.items[k])
            }
        }
        partials[v] = total;
    }
    JOIN_NEIGHBOURS(partials, runs);
    if (IN_BLOCK == 0) output[BLOCK] = partials[0];
}
#endif

// A block joins FAN_IN neighbours of the `count` partial results.
// The results go to the output from index `start` on.
KERNEL void join(LAUNCH, GLOBAL INPUT_TYPE* output, Span to, GLOBAL INPUT_TYPE* input, Span from PARAMETERS) {
    PARTIALS(partials, FAN_IN, input + BLOCK * FAN_IN);
    if (inherit(faults, slot, from) || inherit(faults, slot, to)) return;
    u32 len = (u32)LEAST(count - BLOCK * FAN_IN, FAN_IN);
    Fault fault = {0};
    if (IN_SHARED) EACH(v, len) partials[v] = input[BLOCK * FAN_IN + v];
    JOIN_NEIGHBOURS(partials, len);
    if (IN_BLOCK == 0) output[start + BLOCK] = partials[0];
}
