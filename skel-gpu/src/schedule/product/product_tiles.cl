
// For a factor F, a tile has LINES(F) lines, and thread `t` of F_THREADS has the F_OWN lines
// `t + j * F_THREADS`. So neighbouring threads store neighbouring totals.
#define LINES(F) (F##_THREADS * F##_OWN)

// In shared memory a thread's lines lie in runs, each of which is one load. With a spare run for
// each `k`, the threads that store one line use different banks.
#define RUN(F) LEAST(F##_OWN, LONGEST_RUN)
#define PITCH(F) (LINES(F) + RUN(F))
#define PLACE(F, t, j) (((j) / RUN(F) * F##_THREADS + (t)) * RUN(F) + (j) % RUN(F))
#define LINE_AT(F, place) (((place) / (F##_THREADS * RUN(F)) * RUN(F) + (place) % RUN(F)) * F##_THREADS + (place) / RUN(F) % F##_THREADS)

// Number `v` of a slice's items. Neighbouring threads load what lies closest in global memory.
#define SLICE(F) (LINES(F) * DEPTH)
#define PLACE_OF(F, v) (F##_IS_COMPACT ? (v) / DEPTH : (v) % LINES(F))
#define K_OF(F, v) (F##_IS_COMPACT ? (v) % DEPTH : (v) / LINES(F))

// Beyond an edge, a tile repeats the last line and the last `k`. So a kernel gets only real items.
#define FETCH(F, next, first_line, last_line, first_k)                            \
    UNROLL IN_TURNS(v, SLICE(F)) {                                                \
        idx line = LEAST(first_line + LINE_AT(F, PLACE_OF(F, v)), last_line);     \
        next[v_turn / THREADS] = ITEM(F, line, LEAST(first_k + K_OF(F, v), last_k)); \
    }

#define KEEP(F, next, cells) UNROLL IN_TURNS(v, SLICE(F)) cells[K_OF(F, v) * PITCH(F) + PLACE_OF(F, v)] = next[v_turn / THREADS];

#define EACH_TOTAL UNROLL for (u32 i = 0; i < LEFT_OWN; i++) UNROLL for (u32 j = 0; j < RIGHT_OWN; j++)

#define STEP(k)                                                                                             \
    {                                                                                                       \
        LEFT_TYPE a[LEFT_OWN];                                                                              \
        RIGHT_TYPE b[RIGHT_OWN];                                                                            \
        UNROLL for (u32 i = 0; i < LEFT_OWN; i++) a[i] = left[side][(k) * PITCH(LEFT) + PLACE(LEFT, down, i)];     \
        UNROLL for (u32 j = 0; j < RIGHT_OWN; j++) b[j] = right[side][(k) * PITCH(RIGHT) + PLACE(RIGHT, across, j)]; \
        EACH_TOTAL if (IS_WELL) totals[i][j] = accumulate(fault, totals[i][j], a[i], b[j] ARGUMENTS);       \
    }

KERNEL void run(LAUNCH, u64 begin, u64 end PARAMETERS) {
#if BLOCK_SIZE == THREADS
    SHARED ALIGNED(16) LEFT_TYPE left[2][DEPTH * PITCH(LEFT)];
    SHARED ALIGNED(16) RIGHT_TYPE right[2][DEPTH * PITCH(RIGHT)];
#endif
    BEGIN;
    idx top = start + BLOCK * LINES(LEFT), last_row = start + count - 1;
    idx first = (idx)BLOCK_Y * LINES(RIGHT), last_col = COLS - 1;
#if BLOCK_SIZE == THREADS
    // A warp has 4 by 8 threads of a square, for which its loads from shared memory are fewest.
    u32 wide = LEAST(RIGHT_THREADS, LEFT_THREADS > 1 ? 8 : THREADS);
    u32 down = IN_BLOCK / wide % LEFT_THREADS, across = IN_BLOCK / (wide * LEFT_THREADS) * wide + IN_BLOCK % wide;
    idx row = top + down, col = first + across, last_k = (idx)end - 1;
    OUTPUT_TYPE totals[LEFT_OWN][RIGHT_OWN];
    LEFT_TYPE next_left[(SLICE(LEFT) + THREADS - 1) / THREADS];
    RIGHT_TYPE next_right[(SLICE(RIGHT) + THREADS - 1) / THREADS];
    EACH_TOTAL totals[i][j] = INITIAL;
    if (GOES_ON) {
        EACH_TOTAL totals[i][j] = OUTPUT_AT(LEAST(row + i * LEFT_THREADS, last_row) * COLS + LEAST(col + j * RIGHT_THREADS, last_col));
    }
    FETCH(LEFT, next_left, top, last_row, (idx)begin)
    FETCH(RIGHT, next_right, first, last_col, (idx)begin)
    u32 side = 0;
    // One barrier a slice is enough, as a side is written again only after the next.
    ROLLED for (idx done = (idx)begin; done <= last_k; done += DEPTH, side ^= 1) {
        KEEP(LEFT, next_left, left[side])
        KEEP(RIGHT, next_right, right[side])
        BARRIER;
        if (done + DEPTH <= last_k) {
            FETCH(LEFT, next_left, top, last_row, done + DEPTH)
            FETCH(RIGHT, next_right, first, last_col, done + DEPTH)
        }
        if (done + DEPTH - 1 <= last_k) {
            UNROLL_BY(UNROLLED) for (u32 k = 0; k < DEPTH; k++) STEP(k)
        } else {
            ROLLED for (u32 k = 0; done + k <= last_k; k++) STEP(k)
        }
    }
    if (!report(fault)) {
        EACH_TOTAL {
            idx own_row = row + i * LEFT_THREADS, own_col = col + j * RIGHT_THREADS;
            if (own_row <= last_row && own_col <= last_col) OUTPUT_AT(own_row * COLS + own_col) = totals[i][j];
        }
    }
#else
    // The block has too few threads to share the tile, so each takes some totals by itself.
    ROLLED EACH(v, LINES(LEFT) * LINES(RIGHT)) {
        idx row = top + v / LINES(RIGHT), col = first + v % LINES(RIGHT);
        if (row <= last_row && col <= last_col) fold_item(fault, row, col, (idx)begin, (idx)end ARGUMENTS);
    }
    report(fault);
#endif
    END;
}
