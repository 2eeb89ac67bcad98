
// A block scans a tile by itself. An exclusive scan leaves a placeholder at its start.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT_PACK cells[SEGMENTS * STRIDE];
    SHARED INPUT_TYPE totals[SEGMENTS];
    BEGIN;
    Tile tile = tile_of(fault, start + BLOCK ARGUMENTS);
    scan_tile(fault, tile, cells, totals ARGUMENTS);
    sync_block(fault);
    if (IS_WELL) store_tile(fault, tile, cells, totals, 0 ARGUMENTS);
    if (!report(fault) && IN_BLOCK == 0) TOTALS_AT(start + BLOCK) = totals[(tile.len - 1) / SEGMENT];
    END;
}
