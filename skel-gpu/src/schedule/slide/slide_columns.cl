
// The results of a section's first `len` windows. The suffixes wait until their prefixes join them:
// in registers if the section `is_plain`, and else in the output.
FUNCTION void slide_section(Fault* fault, idx line, idx section, idx len, int is_inside, int is_plain PARAMETERS) {
    idx results = line * OUTPUT_ACROSS + section * SECTION * ALONG;
    sidx first = (sidx)FIRST + (sidx)(section * SECTION), last = first + (sidx)SPAN;
    INPUT_TYPE total = fetch(fault, line, first + (sidx)SECTION - 1, is_inside ARGUMENTS);
    INPUT_TYPE suffixes[HELD];
    if (is_plain) {
        UNROLL for (sidx k = HELD - 1; k >= 0; k--) {
            suffixes[k] = total;
            if (k > 0 && IS_WELL) total = combine(fault, fetch(fault, line, first + k - 1, 1 ARGUMENTS), total ARGUMENTS);
        }
    } else {
        for (sidx k = SECTION - 1; k >= 0 && IS_WELL; k--) {
            if (k < (sidx)len) OUTPUT_AT(results + k * ALONG) = total;
            if (k > 0) total = combine(fault, fetch(fault, line, first + k - 1, is_inside ARGUMENTS), total ARGUMENTS);
        }
    }
#ifdef MIDDLES_AT
    total = MIDDLES_AT(section * LINES + line);
    fold_line(fault, &total, line, last - (sidx)REST, last + 1 ARGUMENTS);
#else
    total = fetch(fault, line, last, is_inside ARGUMENTS);
#endif
    if (is_plain) {
        UNROLL for (sidx k = 0; k < HELD; k++) {
            if (k > 0 && IS_WELL) total = combine(fault, total, fetch(fault, line, last + k, 1 ARGUMENTS) ARGUMENTS);
            if (IS_WELL) suffixes[k] = combine(fault, suffixes[k], total ARGUMENTS);
        }
        UNROLL for (sidx k = 0; k < HELD; k++) OUTPUT_AT(results + k * ALONG) = suffixes[k];
    } else {
        for (sidx k = 0; k < (sidx)len && IS_WELL; k++) {
            if (k > 0) total = combine(fault, total, fetch(fault, line, last + k, is_inside ARGUMENTS) ARGUMENTS);
            if (IS_WELL) OUTPUT_AT(results + k * ALONG) = combine(fault, OUTPUT_AT(results + k * ALONG), total ARGUMENTS);
        }
    }
}

// A thread has one section. Neighbouring threads have the same section of neighbouring lines.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    ROLLED IN_TURNS(v, THREADS) {
        idx i = start + BLOCK * THREADS + v, segment = OVER_LINES(i), section = segment * SECTIONS + BLOCK_Y;
        if (i >= start + count || section * SECTION >= LENGTH || !IS_WELL) continue;
        idx line = i - segment * LINES, len = LEAST(LENGTH - section * SECTION, SECTION);
        sidx first = (sidx)FIRST + (sidx)(section * SECTION);
        int is_inside = first >= 0 && first + (sidx)(SPAN + len) <= (sidx)INPUT_LENGTH;
        if (HELD > 1 && is_inside && len == SECTION) slide_section(fault, line, section, len, 1, 1 ARGUMENTS);
        else slide_section(fault, line, section, len, is_inside, 0 ARGUMENTS);
    }
    report(fault);
}
