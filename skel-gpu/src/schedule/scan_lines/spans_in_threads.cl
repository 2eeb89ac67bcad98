
// A thread scans a span where it lies.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx i = start + THREAD;
    Stretch s = span_of(i ARGUMENTS);
    INPUT_TYPE carry = carry_into(i, s ARGUMENTS), own = carry;
    UNROLL_BY(IN_FLIGHT) for (idx k = 0; k < s.len && IS_WELL; k++) {
        INPUT_TYPE value = input_at(fault, s.first + k * ALONG ARGUMENTS);
        if (k == 0 && !IS_ONE_FOLD) own = value;
        else JOIN(own, value)
        if (GIVES_TOTALS) continue;
        INPUT_TYPE result = IS_ONE_FOLD ? own : carry;
        if (!IS_ONE_FOLD) JOIN(result, own)
        if (IS_WELL) store_output(fault, s.first + k * ALONG, result ARGUMENTS);
    }
    if (!report(fault) && GIVES_TOTALS) store_output(fault, i, own ARGUMENTS);
}
