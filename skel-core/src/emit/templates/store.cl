
KERNEL void store(LAUNCH, GLOBAL ITEM* output, Span to PARAMETERS) {
    if (THREAD >= count || inherit(faults, slot, to) INHERIT) return;
    u64 i = start + THREAD;
    Fault fault = {0};
    ITEM value = item(&fault, i ARGUMENTS);
    if (!report(faults, slot, &fault)) output[i - to.first] = value;
}
