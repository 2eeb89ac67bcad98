
// A thread has a slot. If a long segment starts there, it goes along that segment's tails.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count * SLOTS) return;
    idx head = start * SLOTS + THREAD, runs = (idx)MARKS_AT(head * MARKS + 1);
    if (runs == 0) return;
    HEADS_TYPE total = HEADS_AT(head);
    for (idx run = 1; run <= runs; run++) {
        HEADS_TYPE own = TAILS_AT(head + run);
#if IS_SCAN
        TAILS_AT(head + run) = total;
#endif
        total = combine(fault, total, own ARGUMENTS);
        if (report(fault)) return;
    }
#if !IS_SCAN
    OUTPUT_AT((idx)MARKS_AT(head * MARKS)) = total;
#endif
}
