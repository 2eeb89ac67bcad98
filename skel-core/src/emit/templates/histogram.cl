
// Devices need not have 64-bit atomics, so the halves of a count grow one by one.
FUNCTION void tally(GLOBAL u64* total, u32 items) {
    GLOBAL u32* halves = (GLOBAL u32*)total;
    if (ATOMIC_ADD(&halves[LOW_HALF], items) > ~items) ATOMIC_ADD(&halves[1 - LOW_HALF], 1u);
}

// A thread counts RUN items into one of the copies of the bins, and equal neighbours at once.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 first = (start + THREAD) * RUN, copy = THREAD % COPIES * BINS, last = 0;
    u32 repeats = 0;
    Fault fault = {0};
    for (u64 i = first; i < first + RUN && i < LENGTH; i++) {
        u64 bin = item(&fault, i ARGUMENTS);
        if (fault.site == 0 && bin >= BINS) fail(&fault, NO_SUCH_BIN, bin, BINS);
        if (report(faults, slot, &fault)) return;
        if (repeats != 0 && bin != last) {
            tally(&COUNTS_AT(copy + last), repeats);
            repeats = 0;
        }
        last = bin;
        repeats++;
    }
    tally(&COUNTS_AT(copy + last), repeats);
}
