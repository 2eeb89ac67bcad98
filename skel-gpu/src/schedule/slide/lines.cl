
// The item at `index` of a line, or what the edge puts there. An index that `is_inside` needs no test.
FUNCTION INPUT_TYPE fetch(Fault* fault, idx line, sidx index, int is_inside PARAMETERS) {
    sidx position = is_inside ? index : (sidx)locate(fault, index ARGUMENTS);
    if (!is_inside && position < 0) return FILL;
    return input_at(fault, line * ACROSS + (idx)position * ALONG ARGUMENTS);
}

// Joins a line's items from `index` up to `end` to `total`, from the left.
FUNCTION void fold_line(Fault* fault, INPUT_TYPE* total, idx line, sidx index, sidx end PARAMETERS) {
    int is_inside = index >= 0 && end <= (sidx)INPUT_LENGTH;
    for (; index < end && IS_WELL; index++) {
        *total = combine(fault, *total, fetch(fault, line, index, is_inside ARGUMENTS) ARGUMENTS);
    }
}
