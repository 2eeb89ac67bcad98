
// `len` items of a line from `position` on, of which the first is the matrix's item `first`.
typedef struct {
    idx line, position, len, first;
} Segment;

FUNCTION Segment segment_of(idx i PARAMETERS) {
    idx number = LENGTH <= SEGMENT ? 0 : OVER_LINES(i), line = i - number * LINES, position = number * SEGMENT;
    Segment segment = {line, position, LEAST(LENGTH - position, SEGMENT), line * ACROSS + position * ALONG};
    return segment;
}

// What a chain takes for a segment's item `k`.
#if ALONG_ROWS
#define ITEM(s, k) s.first + (k) CELL(s.line, s.position + (k))
#else
#define ITEM(s, k) s.first + (k) * ALONG CELL(s.position + (k), s.line)
#endif

// Adds a segment's item `k` to its total, which starts as the initial value. But for a sum, that
// joins only in the last pass, where a line is one segment.
#define FOLD(total, k, value)                                    \
    if (!SUM && (k) == 0 && LENGTH > SEGMENT) total = value;     \
    else JOIN(total, value)
