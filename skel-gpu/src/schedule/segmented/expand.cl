
// Neighbouring threads have neighbouring items. Each searches the tile's offsets for its segment.
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    Tile tile = tile_of(start + BLOCK ARGUMENTS);
    ROLLED EACH(v, (u32)(tile.end_item - tile.item)) {
        idx i = tile.item + v, segment = first_from(fault, tile.segment, tile.end_segment, 0, i + 1 ARGUMENTS) - 1;
        OUTPUT_TYPE value = item(fault, INPUT_AT(segment), i - OFFSET(segment) ARGUMENTS);
        if (report(fault)) return;
        OUTPUT_AT(i) = value;
    }
}
