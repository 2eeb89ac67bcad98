
#define OFFSET(segment) ((idx)offsets_at(fault, segment ARGUMENTS))

// The first segment from `least` on that starts at or after a step. It is `most` if none before that does.
FUNCTION idx first_from(Fault* fault, idx least, idx most, idx step PARAMETERS) {
    while (least < most) {
        idx middle = least + (most - least) / 2;
        if (OFFSET(middle) + middle < step) least = middle + 1;
        else most = middle;
    }
    return least;
}

// The first item of a segment's first run that starts at or after a step. It may lie beyond the segment.
FUNCTION idx run_from(Fault* fault, idx segment, idx step PARAMETERS) {
    idx offset = OFFSET(segment);
    return offset + (step - offset - segment + RUN - 1) / RUN * RUN;
}

// The segments that start in a tile, and its items.
typedef struct {
    idx segment, end_segment, item, end_item;
} Tile;

FUNCTION Tile tile_of(idx number PARAMETERS) {
    GLOBAL const u64* cuts = &CUTS_AT(2 * number);
    Tile tile = {(idx)cuts[0], (idx)cuts[2], (idx)cuts[1], (idx)cuts[3]};
    return tile;
}
