
// A thread has one item. If the item stays, the number of kept items after it in its word says how
// far from the word's end in the output it goes.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count * WORD) return;
    idx i = start * WORD + THREAD;
    u64 rest = MASKS_AT(i / WORD) >> (i % WORD);
    if ((rest & 1) == 0) return;
    OUTPUT_TYPE value = input_at(fault, i ARGUMENTS);
    if (!report(fault)) OUTPUT_AT((idx)ENDS_AT(i / WORD) - (idx)COUNT_ONES_64(rest)) = value;
}
