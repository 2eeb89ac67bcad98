
// The states are in rows of WIDTH. Neighbouring threads write neighbouring columns.
// A launch takes the steps from `begin` up to `end`.
KERNEL void run(LAUNCH, u64 begin, u64 end PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD, first = i / WIDTH * STEPS * WIDTH + i % WIDTH;
    Fault fault = {0};
    INDEX_TYPE index = index_at(&fault, i ARGUMENTS);
    STATES_TYPE state = STATES_AT(i);
    for (u64 t = begin; t < end; t++) {
        OUTPUT_TYPE value = advance(&fault, &state, index, t ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        OUTPUT_AT(first + t * WIDTH) = value;
    }
    STATES_AT(i) = state;
}
