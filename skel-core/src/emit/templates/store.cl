
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD;
    Fault fault = {0};
    ITEM value = item(&fault, i ARGUMENTS);
    if (!report(faults, slot, &fault)) put(&fault, i, value ARGUMENTS);
}
