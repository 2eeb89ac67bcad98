
// A thread joins its segment's carry to one item.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 i = start + THREAD;
    Fault fault = {0};
    OUTPUT_TYPE value = CARRIES_AT(i / SEGMENT);
    if (!EXCLUSIVE || i % SEGMENT != 0) value = combine(&fault, value, OUTPUT_AT(i) ARGUMENTS);
    if (!report(faults, slot, &fault)) OUTPUT_AT(i) = value;
}
