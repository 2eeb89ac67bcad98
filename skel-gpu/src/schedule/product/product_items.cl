
// A thread has one total. Neighbouring threads have neighbouring columns.
KERNEL void run(LAUNCH, u64 begin, u64 end PARAMETERS) {
    BEGIN;
    if (THREAD >= count * COLS) return;
    idx row = OVER_COLS(THREAD);
    fold_item(fault, start + row, THREAD - row * COLS, (idx)begin, (idx)end ARGUMENTS);
    report(fault);
}
