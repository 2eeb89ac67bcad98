
// A thread folds one section. Neighbouring threads have neighbouring lines.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD, line = i % LINES;
    i64 first = (i64)FIRST + (i64)(i / LINES * SECTION);
    Fault fault = {0};
    INPUT_TYPE total = fetch(&fault, line, first ARGUMENTS);
    fold_line(&fault, &total, line, first + 1, first + (i64)SECTION ARGUMENTS);
    if (!report(faults, slot, &fault)) OUTPUT_AT(i) = total;
}
