
#if LONGEST == 1
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD < count) *new_place(start + THREAD ARGUMENTS) = INPUT_AT(start + THREAD);
}
#else
// A thread sorts its own items by insertion. Runs then merge in pairs, from one buffer to the other.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED Item buffers[2 * LONGEST];
    BEGIN;
    idx first = (start + BLOCK) * TILE;
    u32 len = (u32)LEAST(LENGTH - first, TILE), threads = (len + MERGED - 1) / MERGED, from = 0;
    EACH(v, len) buffers[v] = INPUT_AT(first + v);
    BARRIER;
    ROLLED EACH(v, threads) {
        LOCAL Item* own = buffers + v * MERGED;
        ROLLED for (u32 sorted = 1; sorted < LEAST(len - v * MERGED, MERGED); sorted++) {
            Item item = own[sorted];
            u32 place = sorted;
            for (; place > 0 && PRECEDES(item, own[place - 1]); place--) own[place] = own[place - 1];
            own[place] = item;
        }
    }
    sync_block(fault);
    ROLLED for (u32 team = 1; team < threads; team *= 2) {
        ROLLED EACH(v, threads) {
            u32 pair = (v & ~(2 * team - 1)) * MERGED, both = LEAST(len - pair, 2 * team * MERGED);
            merge(fault, buffers + from + pair, LEAST(both, team * MERGED), both, v * MERGED - pair, buffers + (LONGEST - from) + pair ARGUMENTS);
        }
        from = LONGEST - from;
        sync_block(fault);
    }
    GLOBAL Item* to = new_place(first ARGUMENTS);
    if (!report(fault)) EACH(v, len) to[v] = buffers[from + v];
    END;
}
#endif
