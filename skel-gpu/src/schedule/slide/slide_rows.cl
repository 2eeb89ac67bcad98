
// A row of a tile has a section. STRIDE is no multiple of 4, so few threads meet in a bank.
#define PLACE(v) ((v) + (STRIDE == SECTION ? 0 : (v) / (u32)SECTION))

// The block copies `len` items of a line, from `index` on. In most blocks that is `usual`.
FUNCTION void load_tile(Fault* fault, LOCAL INPUT_TYPE* tile, idx line, sidx index, u32 len, u32 usual PARAMETERS) {
    if (len == usual && index >= 0 && index + (sidx)len <= (sidx)INPUT_LENGTH) {
        sidx own = (sidx)(line * ACROSS + IN_BLOCK) + index;
        UNROLL_BY(16) IN_TURNS(v, usual) tile[PLACE(v)] = input_at(fault, own + (sidx)v_turn ARGUMENTS);
    } else {
        ROLLED EACH(v, len) tile[PLACE(v)] = fetch(fault, line, index + (sidx)v, 0 ARGUMENTS);
    }
}

// The results of a section's first `len` windows. `ahead` has the items that follow the middle.
// The suffixes wait until their prefixes join them: in registers if the section `is_plain`.
FUNCTION void slide_section(Fault* fault, LOCAL INPUT_TYPE* own, LOCAL INPUT_TYPE* ahead, LOCAL INPUT_TYPE* results, idx middle, int len, int is_plain PARAMETERS) {
    INPUT_TYPE total = own[SECTION - 1], suffixes[HELD];
    UNROLL_BY(HELD) for (int k = (int)SECTION - 1; k >= 0; k--) {
        if (is_plain) suffixes[k] = total;
        else results[k] = total;
        if (k > 0 && IS_WELL) total = combine(fault, own[k - 1], total ARGUMENTS);
    }
#ifdef MIDDLES_AT
    total = MIDDLES_AT(middle);
    for (int k = 0; k <= (int)REST && IS_WELL; k++) total = combine(fault, total, ahead[k] ARGUMENTS);
#else
    total = ahead[0];
#endif
    UNROLL_BY(HELD) for (int k = 0; k < len; k++) {
        int next = k + (int)REST;
        if (k > 0 && IS_WELL) total = combine(fault, total, ahead[next < (int)SECTION ? next : next + (int)(STRIDE - SECTION)] ARGUMENTS);
        if (IS_WELL && is_plain) suffixes[k] = combine(fault, suffixes[k], total ARGUMENTS);
        else if (IS_WELL) results[k] = combine(fault, results[k], total ARGUMENTS);
    }
    UNROLL for (int k = 0; k < HELD; k++) {
        if (is_plain) results[k] = suffixes[k];
    }
}

// A block has up to IN_BLOCKS of an item's sections, and a thread one of them.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED INPUT_TYPE cells[CAPACITY];
    BEGIN;
    idx i = start + BLOCK, segment = OVER_LINES(i), line = i - segment * LINES;
    idx before = BLOCK_Y * IN_BLOCKS, section = segment * SECTIONS + before, position = section * SECTION;
    u32 len = before >= SECTIONS || position >= LENGTH ? 0 : (u32)LEAST(LENGTH - position, LEAST(SECTIONS - before, IN_BLOCKS) * SECTION);
    u32 rows = (len + (u32)SECTION - 1) / (u32)SECTION;
    sidx first = (sidx)FIRST + (sidx)position;
    LOCAL INPUT_TYPE* results = cells;
    LOCAL INPUT_TYPE* own = results + IN_BLOCKS * STRIDE;
    u32 full = (u32)(IN_BLOCKS * SECTION);
#ifdef MIDDLES_AT
    LOCAL INPUT_TYPE* ahead = own + IN_BLOCKS * STRIDE;
    load_tile(fault, own, line, first, rows * (u32)SECTION, full ARGUMENTS);
    load_tile(fault, ahead, line, first + (sidx)(SPAN - REST), len == 0 ? 0 : len + (u32)REST, full + (u32)REST ARGUMENTS);
#else
    LOCAL INPUT_TYPE* ahead = own + STRIDE;
    load_tile(fault, own, line, first, len == 0 ? 0 : len + (u32)SECTION, full + (u32)SECTION ARGUMENTS);
#endif
    BARRIER;
    ROLLED EACH(row, rows) {
        u32 at = row * (u32)STRIDE, left = len - row * (u32)SECTION;
        idx middle = (section + row) * LINES + line;
        if (HELD > 1 && left >= SECTION) slide_section(fault, own + at, ahead + at, results + at, middle, (int)SECTION, 1 ARGUMENTS);
        else slide_section(fault, own + at, ahead + at, results + at, middle, (int)LEAST(left, SECTION), 0 ARGUMENTS);
    }
    report(fault);
    BARRIER;
    GLOBAL INPUT_TYPE* to = &OUTPUT_AT(line * OUTPUT_ACROSS + position) + IN_BLOCK;
    if (len == full) {
        UNROLL_BY(16) IN_TURNS(v, full) to[v_turn] = results[PLACE(v)];
    } else {
        ROLLED EACH(v, len) to[v - IN_BLOCK] = results[PLACE(v)];
    }
    END;
}
