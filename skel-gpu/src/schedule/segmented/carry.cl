
// A thread has one item of the later run that starts in a slot.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count * (SLOTS * RUN)) return;
    idx tail = start * SLOTS + THREAD / RUN;
    if (THREAD % RUN >= MARKS_AT(tail * MARKS + 3)) return;
    idx i = (idx)MARKS_AT(tail * MARKS + 2) + THREAD % RUN;
    OUTPUT_TYPE joined = combine(fault, TAILS_AT(tail), OUTPUT_AT(i) ARGUMENTS);
    if (!report(fault)) OUTPUT_AT(i) = joined;
}
