
typedef NEW_EVENS_TYPE Item;

#define PRECEDES(a, b) (IS_WELL && precedes(fault, a, b ARGUMENTS))

// Where the tile that starts at this position goes, among the new runs.
FUNCTION GLOBAL Item* new_place(idx position PARAMETERS) {
    idx run = OVER_NEW_RUN(position), place = position - (run - run / 2) * NEW_RUN;
    return run % 2 == 0 ? &NEW_EVENS_AT(place) : &NEW_ODDS_AT(place);
}

// How many of the first `left` items are among the first `taken`, once they are merged with the rest.
FUNCTION u32 split(Fault* fault, LOCAL Item* items, u32 left, u32 len, u32 taken PARAMETERS) {
    u32 least = taken > len - left ? taken - (len - left) : 0, most = LEAST(taken, left);
    while (least < most) {
        u32 middle = (least + most) / 2;
        if (PRECEDES(items[left + taken - middle - 1], items[middle])) most = middle;
        else least = middle + 1;
    }
    return least;
}

// Writes the MERGED results of that merge from `first` on.
FUNCTION void merge(Fault* fault, LOCAL Item* items, u32 left, u32 len, u32 first, LOCAL Item* to PARAMETERS) {
    u32 a = split(fault, items, left, len, first ARGUMENTS), b = left + first - a, end = LEAST(first + MERGED, len);
    ROLLED for (u32 k = first; k < end; k++) {
        int takes_right = b < len && (a >= left || PRECEDES(items[b], items[a]));
        to[k] = items[takes_right ? b : a];
        b += takes_right;
        a += !takes_right;
    }
#ifdef DISORDER
    // Otherwise the next thread would repeat an item, or miss one.
    if (a != split(fault, items, left, len, end ARGUMENTS) && IS_WELL) fail(fault, DISORDER, 0, 0);
#endif
}
