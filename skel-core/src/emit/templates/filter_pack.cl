
// A thread has one item. If it stays, those after it in its word say how far
// from the word's end it goes.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count * WORD INHERIT) return;
    u64 i = start * WORD + THREAD, rest = MASKS_AT(i / WORD) >> (i % WORD);
    if ((rest & 1) == 0) return;
    Fault fault = {0};
    OUTPUT_TYPE value = item(&fault, i ARGUMENTS);
    if (!report(faults, slot, &fault)) OUTPUT_AT(ENDS_AT(i / WORD) - COUNT_ONES_64(rest)) = value;
}
