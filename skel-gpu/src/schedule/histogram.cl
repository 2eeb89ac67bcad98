
FUNCTION void tally(GLOBAL u64* total, u32 items) {
#ifdef ATOMIC_ADD_64
    ATOMIC_ADD_64(total, (u64)items);
#else
    // The device need not have 64-bit atomics, so the halves of a count grow one by one.
    GLOBAL u32* halves = (GLOBAL u32*)total;
    if (ATOMIC_ADD(&halves[LOW_HALF], items) > ~items) ATOMIC_ADD(&halves[1 - LOW_HALF], 1u);
#endif
}

// How often a thread has just met one bin of these `counts` in global memory, where atomics on one word queue up.
typedef struct {
    GLOBAL u64* counts;
    idx bin;
    u32 items;
} Repeats;

FUNCTION void add(Fault* fault, LOCAL u32* own, Repeats* repeats, u64 bin PARAMETERS) {
    if (!IS_WELL) return;
    if (bin < LEAST(BINS, PRIVATE_BINS)) {
        ATOMIC_ADD(&own[(u32)bin], 1u);
    } else if (bin >= BINS) {
        fail(fault, NO_SUCH_BIN, bin, BINS);
    } else if (repeats->items == 0 || bin == repeats->bin) {
        repeats->bin = (idx)bin;
        repeats->items++;
    } else {
        tally(repeats->counts + repeats->bin, repeats->items);
        repeats->bin = (idx)bin;
        repeats->items = 1;
    }
}

// A block counts the first bins in shared memory, and adds them to the output at the end.
// Neighbouring threads have neighbouring packs.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED u32 own[PRIVATE_BINS];
    BEGIN;
    u32 bins = (u32)LEAST(BINS, PRIVATE_BINS);
    EACH(v, bins) own[v] = 0;
    BARRIER;
    idx table = OVER_RUNS(start) + BLOCK_Y, end = LEAST(LEAST(start + count, (table + 1) * RUNS) * RUN, LENGTH);
    idx first = LEAST((BLOCK_Y == 0 ? start : table * RUNS) * RUN, end), len = end - first, threads = BLOCKS * BLOCK_SIZE;
    Repeats repeats = {&COUNTS_AT(table * BINS), 0, 0};
    idx packs = PACK > 1 && input_is_aligned(fault, first ARGUMENTS) ? len / PACK : 0;
    ROLLED for (idx k = THREAD; k < packs && IS_WELL; k += threads) {
        INPUT_PACK pack = input_pack_at(fault, first + k * PACK, 0 ARGUMENTS);
        UNROLL for (u32 j = 0; j < PACK; j++) add(fault, own, &repeats, pack.items[j] ARGUMENTS);
    }
    ROLLED for (idx k = packs * PACK + THREAD; k < len && IS_WELL; k += threads) {
        add(fault, own, &repeats, input_at(fault, first + k ARGUMENTS) ARGUMENTS);
    }
    if (repeats.items != 0) tally(repeats.counts + repeats.bin, repeats.items);
    report(fault);
    BARRIER;
    EACH(v, bins) {
        if (own[v] != 0) tally(repeats.counts + v, own[v]);
    }
    END;
}
