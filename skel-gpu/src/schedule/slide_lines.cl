
// The item at `index` of a line, or what the edge puts there.
FUNCTION INPUT_TYPE fetch(Fault* fault, u64 line, i64 index PARAMETERS) {
    i64 position = locate(fault, index ARGUMENTS);
    if (position < 0) return FILL;
    return input_at(fault, line * ACROSS + (u64)position * ALONG ARGUMENTS);
}

// Joins a line's items from `index` up to `end` to `total`, from the left.
FUNCTION void fold_line(Fault* fault, INPUT_TYPE* total, u64 line, i64 index, i64 end PARAMETERS) {
    for (; index < end && fault->site == 0; index++) {
        *total = combine(fault, *total, fetch(fault, line, index ARGUMENTS) ARGUMENTS);
    }
}
