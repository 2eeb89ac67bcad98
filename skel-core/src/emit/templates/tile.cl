
// A group computes TILE_ROWS by TILE_COLS outputs of a stencil over a matrix. It first
// copies their inputs, edges included, to shared memory. The items are whole rows.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT tile[CAPACITY];
    if (0 INHERIT) return;
    u64 across = (COLS + TILE_COLS - 1) / TILE_COLS;
    u64 top = GROUP / across * TILE_ROWS, left = GROUP % across * TILE_COLS;
    u64 corner = start + top * COLS + left;
    u32 rows = (u32)LEAST(count / COLS - top, TILE_ROWS), cols = (u32)LEAST(COLS - left, TILE_COLS);
    u32 width = cols + 2 * RADIUS(1);
    Fault fault = {0};
    EACH(v, (rows + 2 * RADIUS(0)) * width) {
        i64 down = (i64)(v / width) - RADIUS(0), right = (i64)(v % width) - RADIUS(1);
        tile[v] = fetch(&fault, corner, down, right ARGUMENTS);
    }
    BARRIER;
    EACH(v, rows * TILE_COLS) {
        u32 row = v / TILE_COLS, col = v % TILE_COLS;
        if (col >= cols || fault.site != 0) continue;
        u64 i = corner + row * COLS + col;
        RESULT value;
        value.items[0] = item(&fault, i, tile + (row + RADIUS(0)) * width + col + RADIUS(1), width ARGUMENTS);
        if (fault.site == 0) put(&fault, i, 1, value ARGUMENTS);
    }
    report(faults, slot, &fault);
}
