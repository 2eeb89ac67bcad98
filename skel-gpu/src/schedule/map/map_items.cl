
// A thread computes one item.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    INPUT_TYPE value = input_at(fault, start + THREAD ARGUMENTS);
    if (!report(fault)) store_output(fault, start + THREAD, value ARGUMENTS);
}
