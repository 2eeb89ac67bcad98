
#define WITHIN(x, least, most) ((x) < (least) ? (least) : LEAST(x, most))

// A thread searches the window of one tile, which `runs.rs` in skel-core explains.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx tile = start + THREAD, position = LEAST(tile * TILE, LENGTH);
    idx base = OVER_RUN(position) / 2 * RUN, rest = LENGTH - 2 * base;
    idx evens = LEAST(rest, RUN), odds = LEAST(rest - evens, RUN), taken = position - 2 * base;
    idx least = base + (taken > odds ? taken - odds : 0), most = base + LEAST(taken, evens);
#if IS_NEAR
    idx near = (idx)NEAR_AT(tile) * TILE, low = near - LEAST(near, TILE), high = WITHIN(near + TILE, least, most);
    least = WITHIN(low, least, most);
    most = high;
#endif
    while (least < most && IS_WELL) {
        idx middle = least + (most - least) / 2;
        if (precedes(fault, ODDS_AT(position - middle - 1), EVENS_AT(middle) ARGUMENTS)) most = middle;
        else least = middle + 1;
    }
    if (!report(fault)) SPLITS_AT(tile) = least;
}
