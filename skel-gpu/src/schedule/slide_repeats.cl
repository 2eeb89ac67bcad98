
// A thread has a line. Its period is WHOLE totals from ROW on, and REST items from FIRST on.
// TIMES periods join the front of the first total. TIMES has BITS bits below its highest.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 line = start + THREAD, i = ROW * LINES + line;
    Fault fault = {0};
    INPUT_TYPE period = TOTALS_AT(i);
    if (WHOLE == 0) period = fetch(&fault, line, (i64)FIRST ARGUMENTS);
    for (u64 k = 1; k < WHOLE && fault.site == 0; k++) {
        period = combine(&fault, period, TOTALS_AT(i + k * LINES) ARGUMENTS);
    }
    fold_line(&fault, &period, line, (i64)FIRST + (WHOLE == 0), (i64)FIRST + (i64)REST ARGUMENTS);
    INPUT_TYPE power = period;
    for (u32 bit = (u32)BITS; bit-- > 0 && fault.site == 0;) {
        power = combine(&fault, power, power ARGUMENTS);
        if ((TIMES >> bit & 1) != 0 && fault.site == 0) power = combine(&fault, power, period ARGUMENTS);
    }
    if (fault.site == 0) TOTALS_AT(i) = combine(&fault, power, TOTALS_AT(i) ARGUMENTS);
    report(faults, slot, &fault);
}
