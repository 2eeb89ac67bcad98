
// A thread folds one section. Neighbouring threads have neighbouring lines.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx i = start + THREAD, section = OVER_LINES(i), line = i - section * LINES;
    sidx first = (sidx)FIRST + (sidx)(section * SECTION);
    INPUT_TYPE total = fetch(fault, line, first, 0 ARGUMENTS);
    fold_line(fault, &total, line, first + 1, first + (sidx)SECTION ARGUMENTS);
    if (!report(fault)) OUTPUT_AT(i) = total;
}
