
// Neighbouring threads have neighbouring items. Each searches the tile's offsets for its segment, in
// shared memory. Entry 0 is for the segment before those that start in the tile.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED idx starts[SLOTS * RUN + 1];
    BEGIN;
    Tile tile = tile_of(start + BLOCK ARGUMENTS);
    u32 segments = (u32)(tile.end_segment - tile.segment) + 1;
    EACH(v, segments) starts[v] = tile.segment + v > 0 ? OFFSET(tile.segment + v - 1) : 0;
    BARRIER;
    ROLLED EACH(v, (u32)(tile.end_item - tile.item)) {
        u32 own = 0;
        for (u32 left = segments; left > 1; left -= left / 2) {
            if (starts[own + left / 2] <= tile.item + v) own += left / 2;
        }
        if (!IS_WELL) continue;
        OUTPUT_TYPE value = item(fault, INPUT_AT(tile.segment + own - 1), tile.item + v - starts[own] ARGUMENTS);
        if (IS_WELL) OUTPUT_AT(tile.item + v) = value;
    }
    report(fault);
    END;
}
