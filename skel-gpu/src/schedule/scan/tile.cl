
#define TILE (SEGMENTS * SEGMENT)

// A segment is an even number of packs. With a spare one, threads that scan use different banks.
#define PACKS (SEGMENT / PACK)
#define STRIDE (PACKS + 1)
#define CELL_OF(v) cells[(v) / SEGMENT * STRIDE + (v) % SEGMENT / PACK].items[(v) % PACK]

typedef struct {
    idx first;
    u32 len;
    // Whether it is full and aligned.
    int is_packed;
} Tile;

FUNCTION Tile tile_of(Fault* fault, idx number PARAMETERS) {
    Tile tile = {number * TILE, (u32)LEAST(LENGTH - number * TILE, TILE), 0};
    tile.is_packed = (tile.len == TILE) & input_is_aligned(fault, tile.first ARGUMENTS) & output_is_aligned(fault, tile.first ARGUMENTS);
    return tile;
}

// Scans `len` items in place, and gives their total. An exclusive scan leaves the first as it is.
FUNCTION INPUT_TYPE scan_segment(Fault* fault, LOCAL INPUT_PACK* cells, u32 len PARAMETERS) {
    INPUT_TYPE total = cells[0].items[0];
    for (u32 k = 0; k * PACK < len; k++) {
        INPUT_PACK pack = cells[k];
        UNROLL for (u32 j = 0; j < PACK; j++) {
            INPUT_TYPE before = total;
            if (k + j > 0 && (len % PACK == 0 || k * PACK + j < len)) JOIN(total, pack.items[j])
            pack.items[j] = EXCLUSIVE ? before : total;
        }
        cells[k] = pack;
    }
    return total;
}

// Loads a tile and scans each segment. Then `totals[s]` is that of the segments up to `s`, for
// the first thread at once, and for the others after a barrier.
FUNCTION void scan_tile(Fault* fault, Tile tile, LOCAL INPUT_PACK* cells, LOCAL INPUT_TYPE* totals PARAMETERS) {
    if (tile.is_packed) {
        UNROLL_BY(IN_FLIGHT) IN_TURNS(v, TILE / PACK) {
            if (IS_WELL) cells[v + v / PACKS] = input_pack_at(fault, tile.first + IN_BLOCK * PACK, v_turn ARGUMENTS);
        }
    } else {
        ROLLED EACH(v, tile.len) {
            if (IS_WELL) CELL_OF(v) = input_at(fault, tile.first + v ARGUMENTS);
        }
    }
    sync_block(fault);
    u32 segments = (tile.len + SEGMENT - 1) / SEGMENT;
    ROLLED EACH(s, segments) {
        if (!IS_WELL) continue;
        if (PACK > 1 && tile.len == TILE) totals[s] = scan_segment(fault, cells + s * STRIDE, SEGMENT ARGUMENTS);
        else totals[s] = scan_segment(fault, cells + s * STRIDE, LEAST(tile.len - s * SEGMENT, SEGMENT) ARGUMENTS);
    }
    sync_block(fault);
    if (IN_BLOCK != 0 || !IS_WELL) return;
    INPUT_TYPE total = totals[0];
    for (u32 s = 1; s < segments; s++) {
        JOIN(total, totals[s])
        totals[s] = total;
    }
}

// The result for an item of segment `s`. The first of a segment in an exclusive scan `is_open`: it
// has no value of its own.
FUNCTION INPUT_TYPE result(Fault* fault, INPUT_TYPE own, u32 s, int is_open, INPUT_TYPE prefix, LOCAL INPUT_TYPE* carry PARAMETERS) {
    if (s > 0) {
        if (!is_open) JOIN(prefix, own)
        own = prefix;
    }
    if (!carry) return own;
    INPUT_TYPE whole = *carry;
    if (s > 0 || !is_open) JOIN(whole, own)
    return whole;
}

// Stores a scanned tile, with its prefixes and with its carry if there is one.
FUNCTION void store_tile(Fault* fault, Tile tile, LOCAL INPUT_PACK* cells, LOCAL INPUT_TYPE* totals, LOCAL INPUT_TYPE* carry PARAMETERS) {
    if (tile.is_packed) {
        UNROLL_BY(IN_FLIGHT) IN_TURNS(v, TILE / PACK) {
            u32 s = v / PACKS;
            INPUT_PACK pack = cells[v + s];
            INPUT_TYPE prefix = totals[s - (s > 0)];
            UNROLL for (u32 j = 0; j < PACK; j++) {
                pack.items[j] = result(fault, pack.items[j], s, EXCLUSIVE && j == 0 && v % PACKS == 0, prefix, carry ARGUMENTS);
            }
            store_output_pack(fault, tile.first + IN_BLOCK * PACK, v_turn, pack ARGUMENTS);
        }
    } else {
        ROLLED EACH(v, tile.len) {
            u32 s = v / SEGMENT;
            INPUT_TYPE value = result(fault, CELL_OF(v), s, EXCLUSIVE && v % SEGMENT == 0, totals[s - (s > 0)], carry ARGUMENTS);
            store_output(fault, tile.first + v, value ARGUMENTS);
        }
    }
}
