
// A tile takes `left` items from `even` on, and the rest of its `len` from `odd` on.
typedef struct {
    idx first, even, odd;
    u32 left, len;
} Tile;

FUNCTION Tile tile_of(Fault* fault, idx number PARAMETERS) {
    idx first = number * TILE, even = (idx)SPLITS_AT(number), left = (idx)SPLITS_AT(number + 1) - even;
    Tile tile = {first, even, first - even, (u32)left, (u32)LEAST(LENGTH - first, TILE)};
#ifdef DISORDER
    if (left > tile.len) {
        tile.len = 0;
        fail(fault, DISORDER, 0, 0);
    }
#endif
    return tile;
}

#define ITEM_OF(tile, v) (*((v) < tile.left ? &EVENS_AT(tile.even + (v)) : &ODDS_AT(tile.odd + (v) - tile.left)))

#if LONGEST == 1
KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    Tile tile = tile_of(fault, start + THREAD ARGUMENTS);
    if (!report(fault)) *new_place(tile.first ARGUMENTS) = ITEM_OF(tile, 0);
}
#else
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED Item items[LONGEST], merged[LONGEST];
    BEGIN;
    Tile tile = tile_of(fault, start + BLOCK ARGUMENTS);
    UNROLL_BY(MERGED) EACH(v, tile.len) items[v] = ITEM_OF(tile, v);
    BARRIER;
    ROLLED EACH(v, (tile.len + MERGED - 1) / MERGED) merge(fault, items, tile.left, tile.len, v * MERGED, merged ARGUMENTS);
    sync_block(fault);
    GLOBAL Item* to = new_place(tile.first ARGUMENTS);
    if (!report(fault)) EACH(v, tile.len) to[v] = merged[v];
    END;
}
#endif
