
// A thread has one item. If the item stays, the number of kept items after it in its word says how
// far from the word's end in the output it goes.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count * WORD INHERIT) return;
    u64 i = start * WORD + THREAD, rest = MASKS_AT(i / WORD) >> (i % WORD);
    if ((rest & 1) == 0) return;
    Fault fault = {0};
    OUTPUT_TYPE value = input_at(&fault, i ARGUMENTS);
    if (!report(faults, slot, &fault)) OUTPUT_AT(ENDS_AT(i / WORD) - COUNT_ONES_64(rest)) = value;
}
