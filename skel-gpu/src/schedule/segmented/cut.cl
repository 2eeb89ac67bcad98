
// A team checks some offsets, and its first thread finds a cut.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count * TEAM) return;
    idx tile = start + THREAD / TEAM, member = THREAD % TEAM, end = LEAST((tile + 1) * CHECKED, SEGMENTS + 1);
    for (idx s = tile * CHECKED + member; s < end && IS_WELL; s += TEAM) {
        u64 offset = offsets_at(fault, s ARGUMENTS), before = s > 0 ? offsets_at(fault, s - 1 ARGUMENTS) : 0;
        if (offset > LENGTH) fail(fault, OVERRUNNING, offset, LENGTH);
        else if (before > offset && before <= LENGTH) fail(fault, FALLING, before, offset);
        else if (MUST_COVER && ((s == 0 && offset != 0) || (s == SEGMENTS && offset != LENGTH))) fail(fault, UNCOVERED, offset, LENGTH);
    }
    if (report(fault) || member != 0) return;
    idx step = tile * (SLOTS * RUN), segment = first_from(fault, 0, SEGMENTS, step ARGUMENTS), item = OFFSET(segment);
    if (segment > 0) {
        idx run = run_from(fault, segment - 1, step ARGUMENTS);
        item = LEAST(item, run);
    }
    CUTS_AT(2 * tile) = segment;
    CUTS_AT(2 * tile + 1) = item;
}
