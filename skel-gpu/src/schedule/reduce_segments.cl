
// A thread folds one segment of one line. Neighbouring threads have neighbouring lines.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD, position = i / LINES * SEGMENT;
    u64 first = i % LINES * ACROSS + position * ALONG;
    u64 len = LENGTH - position < SEGMENT ? LENGTH - position : SEGMENT, k = 0;
    Fault fault = {0};
    OUTPUT_TYPE total = INITIAL;
#if SUM
    if (INTERLEAVED) {
        OUTPUT_TYPE totals[ACCUMULATORS];
        for (u32 a = 0; a < ACCUMULATORS; a++) totals[a] = total;
        for (; k + ACCUMULATORS <= len; k += ACCUMULATORS) {
            for (u32 a = 0; a < ACCUMULATORS; a++) {
                OUTPUT_TYPE value = input_at(&fault, first + k + a ARGUMENTS);
                if (report(faults, slot, &fault)) return;
                totals[a] = combine(&fault, totals[a], value ARGUMENTS);
            }
        }
        for (u32 gap = ACCUMULATORS / 2; gap > 0; gap /= 2) {
            for (u32 a = 0; a < gap; a++) totals[a] = combine(&fault, totals[a], totals[a + gap] ARGUMENTS);
        }
        total = totals[0];
    }
#endif
    for (; k < len; k++) {
        OUTPUT_TYPE value = input_at(&fault, first + k * ALONG ARGUMENTS);
        // The initial value joins in the last pass, where a line is one segment.
        if (!SUM && k == 0 && LENGTH > SEGMENT) total = value;
        else if (fault.site == 0) total = combine(&fault, total, value ARGUMENTS);
        if (report(faults, slot, &fault)) return;
    }
    OUTPUT_AT(i) = total;
}
