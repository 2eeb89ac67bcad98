
// A thread owns a row.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx row = start + THREAD;
    update(fault, row, &ITEMS_AT(OFFSET + row * STRIDE), COLS ARGUMENTS);
    report(fault);
}
