
// A block scans a tile. Its first warp finds the carry.
KERNEL void run(LAUNCH, u64* board, Span span PARAMETERS) {
    SHARED INPUT_PACK cells[SEGMENTS * STRIDE];
    SHARED INPUT_TYPE totals[SEGMENTS], carry;
    BEGIN;
    idx number = take_tile(board);
    Tile tile = tile_of(fault, number ARGUMENTS);
    scan_tile(fault, tile, cells, totals ARGUMENTS);
    if (IN_BLOCK < WARP) {
        __syncwarp();
        if (CAN_FAULT && __any_sync(ALL_LANES, report(fault))) fault->site = ELSEWHERE;
        auto join = [&](INPUT_TYPE& left, INPUT_TYPE right) { JOIN(left, right) };
        INPUT_TYPE own = look_back(fault, board, TILES, number, INITIAL, totals[(tile.len - 1) / SEGMENT], join);
        if (LANE == 0) carry = own;
    }
    sync_block(fault);
    if (IS_WELL) store_tile(fault, tile, cells, totals, &carry ARGUMENTS);
    report(fault);
}
