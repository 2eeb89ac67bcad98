
// A thread gives the results of one section. The suffixes wait in the output until their prefixes
// join them. Neighbouring threads have the same section of neighbouring columns, or else
// neighbouring sections of a line.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count * SECTIONS INHERIT) return;
    u64 i = start + (ALONG > 1 ? THREAD % count : THREAD / SECTIONS), line = i % LINES;
    u64 section = i / LINES * SECTIONS + (ALONG > 1 ? THREAD / count : THREAD % SECTIONS);
    u64 position = section * SECTION;
    if (position >= LENGTH) return;
    u64 len = LEAST(LENGTH - position, SECTION), results = line * OUTPUT_ACROSS + position * ALONG;
    i64 first = (i64)FIRST + (i64)position, last = first + (i64)SPAN;
    Fault fault = {0};
    INPUT_TYPE total = fetch(&fault, line, first + (i64)SECTION - 1 ARGUMENTS);
    for (u64 k = SECTION; k-- > 0 && fault.site == 0;) {
        if (k < len) OUTPUT_AT(results + k * ALONG) = total;
        if (k > 0) total = combine(&fault, fetch(&fault, line, first + (i64)k - 1 ARGUMENTS), total ARGUMENTS);
    }
#ifdef MIDDLES_AT
    total = MIDDLES_AT(section * LINES + line);
    i64 next = last - (i64)(SPAN % SECTION);
#else
    total = fetch(&fault, line, last ARGUMENTS);
    i64 next = last + 1;
#endif
    for (u64 k = 0; k < len; k++) {
        fold_line(&fault, &total, line, next, last + (i64)k + 1 ARGUMENTS);
        if (fault.site != 0) break;
        next = last + (i64)k + 1;
        u64 result = results + k * ALONG;
        OUTPUT_AT(result) = combine(&fault, OUTPUT_AT(result), total ARGUMENTS);
    }
    report(faults, slot, &fault);
}
