
// A thread tests WORD items, and sets a bit for each that stays.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 word = start + THREAD, first = word * WORD, mask = 0;
    Fault fault = {0};
    for (u64 bit = 0; bit < WORD && first + bit < LENGTH; bit++) {
        INPUT_TYPE value = input_at(&fault, first + bit ARGUMENTS);
        if (fault.site == 0 && keeps(&fault, value ARGUMENTS)) mask |= (u64)1 << bit;
        if (report(faults, slot, &fault)) return;
    }
    MASKS_AT(word) = mask;
}
