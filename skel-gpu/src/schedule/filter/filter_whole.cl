
// A warp has WARP * ITEMS consecutive items. Ballots give each that stays its place among them.
KERNEL void run(LAUNCH, u64* board, Span span PARAMETERS) {
    SHARED u32 totals[THREADS / WARP];
    SHARED idx carry;
    BEGIN;
    idx tile = take_tile(board), warp = IN_BLOCK / WARP, first = (tile * THREADS + warp * WARP) * ITEMS + LANE;
    INPUT_TYPE items[ITEMS];
    u32 stays[ITEMS], total = 0;
    // The thread has the items for which `k * WARP` is below this.
    sidx left = (sidx)LENGTH - (sidx)first;
    UNROLL for (sidx k = 0; k < ITEMS; k++) {
        if (IS_WELL && k * WARP < left) items[k] = input_at(fault, (sidx)first + k * WARP ARGUMENTS);
    }
    UNROLL for (sidx k = 0; k < ITEMS; k++) {
        stays[k] = __ballot_sync(ALL_LANES, IS_WELL && k * WARP < left && keeps(fault, items[k] ARGUMENTS));
        total += __popc(stays[k]);
    }
    if (LANE == 0) totals[warp] = total;
    sync_block(fault);
    u32 before = 0, whole = 0;
    UNROLL for (u32 other = 0; other < THREADS / WARP; other++) {
        before += other < warp ? totals[other] : 0;
        whole += totals[other];
    }
    if (warp == 0) {
        idx own = look_back(fault, board, TILES, tile, (idx)0, (idx)whole, [](idx& left, idx right) { left += right; });
        if (LANE == 0) carry = own;
        if (LANE == 0 && tile + 1 == TILES) KEPT_AT(0) = own + whole;
    }
    sync_block(fault);
    if (!IS_WELL) return;
    idx place = carry + before;
    UNROLL for (u32 k = 0; k < ITEMS; k++) {
        if (stays[k] & 1u << LANE) OUTPUT_AT(place + __popc(stays[k] & ((1u << LANE) - 1))) = items[k];
        place += __popc(stays[k]);
    }
}
