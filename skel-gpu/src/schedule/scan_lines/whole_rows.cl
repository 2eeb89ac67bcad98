
// With a spare pack after each span, threads that scan use different banks.
#define PACKS (SPAN / PACK)
#define STRIDE (PACKS + 1)

// A span's first item, counted from the block's, and its number of packs.
typedef struct ALIGNED(8) {
    u32 first, packs;
} Place;

// A block holds ROWS whole rows, which are whole packs. A thread scans each span, and then one
// finds the carries of each row.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT_PACK cells[HELD * STRIDE];
    SHARED INPUT_TYPE carries[HELD];
    SHARED Place places[HELD];
    BEGIN;
    idx first_row = start + BLOCK * ROWS, first = first_row * LENGTH;
    u32 rows = (u32)LEAST(start + count - first_row, ROWS), spans = rows * (u32)SPANS;
    int is_packed = input_is_aligned(fault, first ARGUMENTS) & output_is_aligned(fault, first ARGUMENTS);
    EACH(s, HELD) {
        u32 row = (u32)OVER_SPANS(s), position = (s - row * (u32)SPANS) * SPAN;
        Place place = {row * (u32)LENGTH + position, s < spans ? LEAST((u32)LENGTH - position, SPAN) / PACK : 0};
        places[s] = place;
    }
    BARRIER;
    if (is_packed) {
        UNROLL_BY(IN_FLIGHT) IN_TURNS(v, HELD * PACKS) {
            Place place = places[v / PACKS];
            if (IS_WELL && v % PACKS < place.packs) cells[v + v / PACKS] = input_pack_at(fault, first + place.first + v % PACKS * PACK, 0 ARGUMENTS);
        }
    } else {
        ROLLED EACH(v, spans * SPAN) {
            Place place = places[v / SPAN];
            if (IS_WELL && v % SPAN < place.packs * PACK) cells[v / PACK + v / SPAN].items[v % PACK] = input_at(fault, first + place.first + v % SPAN ARGUMENTS);
        }
    }
    sync_block(fault);
    ROLLED EACH(s, spans) {
        LOCAL INPUT_PACK* own = cells + s * STRIDE;
        INPUT_TYPE total = own[0].items[0];
        for (u32 k = 0, packs = places[s].packs; k < packs; k++) {
            INPUT_PACK pack = own[k];
            UNROLL for (u32 j = 0; j < PACK; j++) {
                if (k + j > 0) JOIN(total, pack.items[j])
                pack.items[j] = total;
            }
            own[k] = pack;
        }
        carries[s] = total;
    }
    sync_block(fault);
    ROLLED EACH(row, rows) {
        INPUT_TYPE carry = INITIAL;
        ROLLED for (u32 s = row * (u32)SPANS; s < (row + 1) * (u32)SPANS; s++) {
            INPUT_TYPE total = carries[s];
            carries[s] = carry;
            JOIN(carry, total)
        }
    }
    sync_block(fault);
    if (is_packed) {
        UNROLL_BY(IN_FLIGHT) IN_TURNS(v, HELD * PACKS) {
            Place place = places[v / PACKS];
            if (v % PACKS >= place.packs) continue;
            INPUT_PACK pack = cells[v + v / PACKS];
            UNROLL for (u32 j = 0; j < PACK; j++) {
                INPUT_TYPE result = carries[v / PACKS];
                JOIN(result, pack.items[j])
                pack.items[j] = result;
            }
            if (IS_WELL) store_output_pack(fault, first + place.first + v % PACKS * PACK, 0, pack ARGUMENTS);
        }
    } else {
        ROLLED EACH(v, spans * SPAN) {
            Place place = places[v / SPAN];
            if (v % SPAN >= place.packs * PACK) continue;
            INPUT_TYPE result = carries[v / SPAN];
            JOIN(result, cells[v / PACK + v / SPAN].items[v % PACK])
            if (IS_WELL) store_output(fault, first + place.first + v % SPAN, result ARGUMENTS);
        }
    }
    report(fault);
    END;
}
