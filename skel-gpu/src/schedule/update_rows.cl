
// A thread owns a row.
KERNEL void run(LAUNCH PARAMETERS) {
    if (THREAD >= count INHERIT) return;
    u64 row = start + THREAD;
    Fault fault = {0};
    update(&fault, row, &ITEMS_AT(OFFSET + row * STRIDE), COLS ARGUMENTS);
    report(faults, slot, &fault);
}
