
// Devices need not have 64-bit atomics, so the halves of a count grow one by one.
FUNCTION void tally(GLOBAL u64* total, u32 items) {
    GLOBAL u32* halves = (GLOBAL u32*)total;
    if (ATOMIC_ADD(&halves[LOW_HALF], items) > ~items) ATOMIC_ADD(&halves[1 - LOW_HALF], 1u);
}

#define ADD(bin, items) \
    if ((bin) < PRIVATE_BINS) ATOMIC_ADD(&own[bin], items); else tally(&COUNTS_AT(bin), items)

// A block counts the first bins in shared memory, and adds them to the output at the end.
// Neighbouring threads have neighbouring items. A thread adds its repeats of one bin at once.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED u32 own[PRIVATE_BINS];
    if (0 INHERIT) return;
    u32 bins = (u32)LEAST(BINS, PRIVATE_BINS), repeats = 0;
    EACH(v, bins) own[v] = 0;
    BARRIER;
    u64 end = LEAST((start + count) * RUN, LENGTH), last = 0;
    Fault fault = {0};
    for (u64 i = start * RUN + THREAD; i < end; i += BLOCKS * BLOCK_SIZE) {
        u64 bin = input_at(&fault, i ARGUMENTS);
        if (fault.site == 0 && bin >= BINS) fail(&fault, NO_SUCH_BIN, bin, BINS);
        if (report(faults, slot, &fault)) break;
        if (repeats != 0 && bin != last) {
            ADD(last, repeats);
            repeats = 0;
        }
        last = bin;
        repeats++;
    }
    if (repeats != 0) {
        ADD(last, repeats);
    }
    BARRIER;
    EACH(v, bins) {
        if (own[v] != 0) tally(&COUNTS_AT(v), own[v]);
    }
}
