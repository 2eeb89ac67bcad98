
// Reading and writing item `i + more` of a line, as `End` and `Mirror` of skel-runtime define it. A
// negative stride wraps round. A constant `more` costs no instruction where items lie side by side.
#define PLACE(END, line, i) (END##_FIRST + (line) * END##_ACROSS + (i) * END##_ALONG)

enum { NO_MIRROR, CONJUGATE, SPLIT, JOIN };

FUNCTION Z stored(idx line, idx i, idx more PARAMETERS) {
#if READ_IS_COMPLEX
    if (IS_SPECIAL && READ_ALONG == 1) return ((GLOBAL const Z*)&INPUT_AT(PLACE(READ, line, i)))[more];
    return *(GLOBAL const Z*)&INPUT_AT(PLACE(READ, line, i + more));
#else
    if (!READ_HAS_PAIRS) return z_of(INPUT_AT(PLACE(READ, line, i + more)), 0);
    return z_of(INPUT_AT(PLACE(READ, line, 2 * (i + more))), INPUT_AT(PLACE(READ, line, 2 * (i + more) + 1)));
#endif
}

FUNCTION Z read_item(idx line, idx i, idx more PARAMETERS) {
    idx index = i + more;
    if (READ_IS_SHORT && index >= READ_COUNT) return z_of(0, 0);
    Z z;
    if (MIRROR == NO_MIRROR) {
        z = stored(line, i, more ARGUMENTS);
    } else if (MIRROR == CONJUGATE) {
        z = stored(line, LEAST(index, READ_COUNT - index), 0 ARGUMENTS);
        z.im = index == 0 ? 0 : 2 * index > READ_COUNT ? -z.im : z.im;
    } else {
        idx end = MIRROR == SPLIT ? READ_COUNT - 1 : READ_COUNT;
        int wraps = MIRROR == SPLIT && (index == 0 || index == end);
        Z a = stored(line, wraps ? 0 : index, 0 ARGUMENTS), b = stored(line, wraps ? 0 : end - index, 0 ARGUMENTS);
        if (MIRROR == JOIN && index == 0) a.im = b.im = 0;
        Z turned = z_times(z_of(a.re - b.re, a.im + b.im), ENTRY(TWISTS + i, more));
        z = z_add_scaled(turned, 0.5f, z_of(a.re + b.re, a.im - b.im));
    }
    if (READ_SWAPS) z = z_of(z.im, z.re);
    return READ_WEIGHS ? z_times(z, ENTRY(READ_WEIGHTS + i, more)) : z;
}

FUNCTION void write_item(idx line, idx i, idx more, Z z PARAMETERS) {
    if (WRITE_IS_SHORT && i + more >= WRITE_COUNT) return;
    if (WRITE_SWAPS) z = z_of(z.im, z.re);
    if (WRITE_WEIGHS) z = z_times(z, ENTRY(WRITE_WEIGHTS + i, more));
    if (IS_SCALED) z = z_of(z.re * SCALE, z.im * SCALE);
#if WRITE_IS_COMPLEX
    if (IS_SPECIAL && WRITE_ALONG == 1) ((GLOBAL Z*)&OUTPUT_AT(PLACE(WRITE, line, i)))[more] = z;
    else *(GLOBAL Z*)&OUTPUT_AT(PLACE(WRITE, line, i + more)) = z;
#else
    OUTPUT_AT(PLACE(WRITE, line, (i + more) << WRITE_HAS_PAIRS)) = z.re;
    if (WRITE_HAS_PAIRS) OUTPUT_AT(PLACE(WRITE, line, 2 * (i + more) + 1)) = z.im;
#endif
}
