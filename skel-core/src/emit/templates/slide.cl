
// The item at `index` of a line, or what the edge puts there.
FUNCTION FILL_TYPE fetch(Fault* fault, u64 line, i64 index PARAMETERS) {
    i64 position = locate(fault, index ARGUMENTS);
    if (position < 0) return FILL;
    return item(fault, line * INPUT_ACROSS + (u64)position * ALONG ARGUMENTS);
}

// A thread slides over one segment of one line. Neighbouring threads have neighbouring lines.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD, line = i % LINES, position = i / LINES * SEGMENT;
    u64 len = LENGTH - position < SEGMENT ? LENGTH - position : SEGMENT;
    i64 entering = (i64)position + OFFSET;
    Fault fault = {0};
    OUTPUT_TYPE total = INITIAL;
    for (u64 k = 0; k + 1 < WIDTH + len; k++, entering++) {
        if (k >= WIDTH) {
            FILL_TYPE leaving = fetch(&fault, line, entering - (i64)WIDTH ARGUMENTS);
            total = take_out(&fault, total, leaving ARGUMENTS);
        }
        if (fault.site == 0) total = put_in(&fault, total, fetch(&fault, line, entering ARGUMENTS) ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        if (k + 1 >= WIDTH) OUTPUT_AT(line * ACROSS + (position + k + 1 - WIDTH) * ALONG) = total;
    }
}
