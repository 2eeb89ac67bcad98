
// A block computes TILE_ROWS by TILE_COLS outputs of a stencil over a matrix. It first
// copies their inputs, edges included, to shared memory. The items are whole rows.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED TILE_TYPE tile[CAPACITY];
    if (0 INHERIT) return;
    u64 across = (COLS + TILE_COLS - 1) / TILE_COLS;
    u64 top = BLOCK / across * TILE_ROWS, left = BLOCK % across * TILE_COLS;
    u64 corner = start + top * COLS + left;
    u32 rows = (u32)LEAST(count / COLS - top, TILE_ROWS), cols = (u32)LEAST(COLS - left, TILE_COLS);
    u32 width = cols + 2 * (u32)RADIUS_ACROSS;
    Fault fault = {0};
    EACH(v, (rows + 2 * (u32)RADIUS_DOWN) * width) {
        i64 down = (i64)(v / width) - (u32)RADIUS_DOWN, right = (i64)(v % width) - (u32)RADIUS_ACROSS;
        tile[v] = fetch(&fault, corner, down, right ARGUMENTS);
    }
    BARRIER;
    EACH(v, rows * TILE_COLS) {
        u32 row = v / TILE_COLS, col = v % TILE_COLS;
        if (col >= cols || fault.site != 0) continue;
        u64 i = corner + row * COLS + col;
        INPUT_PACK value;
        value.items[0] = input_at(&fault, i, tile + (row + (u32)RADIUS_DOWN) * width + col + (u32)RADIUS_ACROSS, width ARGUMENTS);
        if (fault.site == 0) store_output(&fault, i, 1, value ARGUMENTS);
    }
    report(faults, slot, &fault);
}
