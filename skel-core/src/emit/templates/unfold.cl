
// The states are operand 0. Neighbouring threads write neighbouring columns.
KERNEL void unfold(LAUNCH, GLOBAL ITEM* output, Span to PARAMETERS) {
    if (THREAD >= count || inherit(faults, slot, to) INHERIT) return;
    u64 i = start + THREAD;
    Fault fault = {0};
    STATE state = operand0[i - span0.first];
    for (u64 t = 0; t < to.rows; t++) {
        ITEM value = advance(&fault, &state, i, t ARGUMENTS);
        if (report(faults, slot, &fault)) return;
        output[t * to.cols + i - to.first] = value;
    }
    operand0[i - span0.first] = state;
}
