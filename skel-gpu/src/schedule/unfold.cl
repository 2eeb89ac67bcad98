
// The states are in rows of WIDTH. Neighbouring threads write neighbouring columns.
// A launch takes the steps from `begin` up to `end`.
KERNEL void run(LAUNCH, u64 begin, u64 end PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx i = start + THREAD, first = i + OVER_WIDTH(i) * (STEPS - 1) * WIDTH;
    INDEX_TYPE index = index_at(fault, i ARGUMENTS);
    STATES_TYPE state = STATES_AT(i);
    for (idx t = (idx)begin; t < (idx)end; t++) {
        OUTPUT_TYPE value = advance(fault, &state, index, t ARGUMENTS);
        if (report(fault)) return;
        OUTPUT_AT(first + t * WIDTH) = value;
    }
    STATES_AT(i) = state;
}
