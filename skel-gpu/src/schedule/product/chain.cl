
// Item `k` of a row of LEFT, or of a column of RIGHT. A negative stride wraps round.
#define ITEM(F, line, k) F##_AT(F##_FIRST + (line) * F##_ACROSS + (k) * F##_ALONG)

// A launch takes the steps from `begin` up to `end`. Earlier steps have left their totals in OUTPUT.
#define GOES_ON (CONTINUES || begin > 0)

// Takes a launch's steps of one total.
FUNCTION void fold_item(Fault* fault, idx row, idx col, idx begin, idx end PARAMETERS) {
    OUTPUT_TYPE total = INITIAL;
    if (GOES_ON) total = OUTPUT_AT(row * COLS + col);
    for (idx k = begin; k < end && IS_WELL; k++) {
        total = accumulate(fault, total, ITEM(LEFT, row, k), ITEM(RIGHT, col, k) ARGUMENTS);
    }
    if (IS_WELL) OUTPUT_AT(row * COLS + col) = total;
}
