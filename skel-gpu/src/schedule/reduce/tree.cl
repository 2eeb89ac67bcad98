
// A block's partial results are in shared memory if they fit, and else in global memory.
// A thread that faults goes on to the barriers, and leaves values that are real items.
#if IN_SHARED
#define PARTIALS(name, len, global) SHARED INPUT_TYPE name[len]
#else
#define PARTIALS(name, len, global) GLOBAL INPUT_TYPE* name = (global)
#endif

#define IN_WARPS (SHUFFLES && IN_SHARED)

// One thread joins neighbours among `len` items that lie `apart`, until the first is the whole.
// `most` is a constant that is at least `len`.
#define JOIN_ALONE(items, apart, len, most)                                       \
    for (u32 gap = 1; gap < (most); gap *= 2) {                                   \
        for (u32 at = 0; at < (most); at += 2 * gap) {                            \
            if (at + gap < (len)) JOIN(items[at * (apart)], items[(at + gap) * (apart)]) \
        }                                                                         \
    }

// The block does the same for up to THREADS partial results. Its first thread has the whole.
#if IN_WARPS
#define JOIN_NEIGHBOURS(partials, len)                                            \
    report(fault);                                                                \
    BARRIER;                                                                      \
    if (IN_BLOCK < WARP) {                                                        \
        const u32 SHARE = THREADS / WARP, from = LANE * SHARE;                    \
        INPUT_TYPE* own = partials + from;                                        \
        if (from < (len)) JOIN_ALONE(own, 1, (len) - from, SHARE)                 \
        INPUT_TYPE total = from < (len) ? own[0] : INITIAL;                       \
        for (u32 gap = 1; gap < WARP; gap *= 2) {                                 \
            report(fault);                                                        \
            INPUT_TYPE other = of_lane(total, LANE + gap);                        \
            if (LANE % (2 * gap) == 0 && from + gap * SHARE < (len)) JOIN(total, other) \
        }                                                                         \
        if (LANE == 0) partials[0] = total;                                       \
    }                                                                             \
    report(fault)
#else
#define JOIN_NEIGHBOURS(partials, len)                                            \
    for (u32 gap = 1; gap < THREADS; gap *= 2) {                                  \
        report(fault);                                                            \
        BARRIER;                                                                  \
        EACH(v, THREADS / 2 / gap) {                                              \
            u32 at = 2 * gap * v;                                                 \
            if (at + gap < (len)) JOIN(partials[at], partials[at + gap])          \
        }                                                                         \
    }                                                                             \
    report(fault)
#endif

#define FAN_IN (THREADS * IN_THREAD)

// A block joins FAN_IN neighbours of the `count` partial results.
// The results go to the output from index `start` on.
KERNEL void join(LAUNCH, GLOBAL INPUT_TYPE* output, Span to, GLOBAL INPUT_TYPE* input, Span from PARAMETERS) {
    PARTIALS(partials, THREADS, input + BLOCK * FAN_IN);
    if (inherit(faults, slot, from) || inherit(faults, slot, to)) return;
    Fault own_fault = {0, slot, 0, 0, faults + slot, 0}, *fault = &own_fault;
    u32 len = (u32)LEAST(count - BLOCK * FAN_IN, FAN_IN), shares = (len + IN_THREAD - 1) / IN_THREAD;
#if IN_SHARED
    EACH(v, shares) {
        INPUT_TYPE items[IN_THREAD];
        u32 first = v * IN_THREAD;
        UNROLL for (u32 k = 0; k < IN_THREAD; k++) items[k] = input[BLOCK * FAN_IN + LEAST(first + k, len - 1)];
        UNROLL for (u32 gap = 1; gap < IN_THREAD; gap *= 2) {
            UNROLL for (u32 at = 0; at < IN_THREAD; at += 2) {
                if (at % (2 * gap) == 0 && first + at + gap < len) JOIN(items[at], items[(at + gap) % IN_THREAD])
            }
        }
        partials[v] = items[0];
    }
#endif
    JOIN_NEIGHBOURS(partials, shares);
    if (IN_BLOCK == 0) output[start + BLOCK] = partials[0];
    END;
}
