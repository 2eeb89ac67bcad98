
// One thread replaces each block's total with the carry into that block, with no tile.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    Fault fault = {0};
    TOTALS_TYPE carry = INITIAL;
    for (u64 block = 0; block < BLOCKS && fault.site == 0; block++) {
        TOTALS_TYPE total = TOTALS_AT(block);
        TOTALS_AT(block) = carry;
        if (block + 1 < BLOCKS) carry = combine(&fault, carry, total ARGUMENTS);
    }
    report(faults, slot, &fault);
}
