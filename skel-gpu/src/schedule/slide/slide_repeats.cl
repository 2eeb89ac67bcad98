
// A thread has a line. Its period is WHOLE totals from ROW on, and REST items from FIRST on.
// TIMES periods join the front of the first total. TIMES has BITS bits below its highest.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx line = start + THREAD, i = ROW * LINES + line;
    INPUT_TYPE period = TOTALS_AT(i);
    if (WHOLE == 0) period = fetch(fault, line, (sidx)FIRST, 0 ARGUMENTS);
    for (idx k = 1; k < WHOLE && IS_WELL; k++) {
        period = combine(fault, period, TOTALS_AT(i + k * LINES) ARGUMENTS);
    }
    fold_line(fault, &period, line, (sidx)FIRST + (WHOLE == 0), (sidx)FIRST + (sidx)REST ARGUMENTS);
    INPUT_TYPE power = period;
    for (u32 bit = (u32)BITS; bit-- > 0 && IS_WELL;) {
        power = combine(fault, power, power ARGUMENTS);
        if ((TIMES >> bit & 1) != 0 && IS_WELL) power = combine(fault, power, period ARGUMENTS);
    }
    if (IS_WELL) TOTALS_AT(i) = combine(fault, power, TOTALS_AT(i) ARGUMENTS);
    report(fault);
}
