
// The distance between the items of a line, and between its spans.
#define ALONG (ALONG_ROWS ? 1 : LINES)

// `len` items of a line from `position` on, of which the first is the matrix's item `first`.
typedef struct {
    idx position, len, first;
} Stretch;

FUNCTION Stretch span_of(idx i PARAMETERS) {
#if ALONG_ROWS
    idx line = OVER_SPANS(i), position = (i - line * SPANS) * SPAN, first = line * LENGTH + position;
#else
    idx span = OVER_LINES(i), position = span * SPAN, first = position * LINES + (i - span * LINES);
#endif
    Stretch stretch = {position, LEAST(LENGTH - position, SPAN), first};
    return stretch;
}

FUNCTION INPUT_TYPE carry_into(idx i, Stretch s PARAMETERS) {
#if HAS_CARRIES
    if (s.position > 0) return CARRIES_AT(i - ALONG);
#endif
    return INITIAL;
}
