
// The states are in rows of WIDTH. Neighbouring threads write neighbouring columns.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD, first = i / WIDTH * STEPS * WIDTH + i % WIDTH;
    Fault fault = {0};
    INDEX index = index_of(&fault, i ARGUMENTS);
    STATES_TYPE state = STATES_AT(i);
    for (u64 t = 0; t < STEPS; t++) {
        OUTPUT_TYPE value = advance(&fault, &state, index, t ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        OUTPUT_AT(first + t * WIDTH) = value;
    }
    STATES_AT(i) = state;
}
