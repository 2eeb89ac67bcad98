
// A size that is known here is 1.
#ifndef OVER_GROUPS
#define OVER_GROUPS(n) (n)
#endif
#ifndef OVER_DONE
#define OVER_DONE(n) (n)
#endif

// The items that a thread has in round `r`.
#define SIZE(r) ((((u32)((r) < 6 ? FIRST_SIZES : LATER_SIZES) >> 5 * ((r) % 6)) & 31) + 1)

// The cell at a place in a group. With PADS, places that share no bit add up.
#define CELL_AT(place) ((place) + (PADS ? (place) / 16 + (place) / 256 : 0))

// Where the first round leaves the items of its task number `task`.
FUNCTION u32 reversed(u32 task PARAMETERS) {
    u32 place = 0, apart = (u32)SPAN;
#if IS_SPECIAL
    UNROLL
#endif
    for (u32 r = (u32)ROUNDS - 1; r > 0; r--) {
        apart /= SIZE(r);
        place += task % SIZE(r) * apart;
        task /= SIZE(r);
    }
    return place;
}

// Round `r`, which has a stage of radix A and then one of radix B, and at most MOST items in a task.
// It joins transforms of `joined` items. Only in a special program may it both compute and copy.
#define ROUND(r, A, B, MOST)                                                                           \
    {                                                                                                  \
        const int reads = (IS_SPECIAL || (MOST) == 1) && (r) == 0;                                     \
        const int writes = (IS_SPECIAL || (MOST) == 1) && (r) == ROUNDS - 1;                           \
        const u32 size = (A) * (B), tasks = (u32)SPAN / size;                                          \
        const int is_across = reads ? READS_ACROSS : WRITES_ACROSS;                                    \
        ROLLED EACH(number, (u32)HELD * tasks) {                                                       \
            u32 held = is_across ? number % (u32)HELD : number / tasks;                                \
            u32 task = is_across ? number / (u32)HELD : number % tasks, k = task % joined;             \
            idx group = BLOCK * HELD + held;                                                           \
            if (group >= count * GROUPS) continue;                                                     \
            idx line = HAS_COLUMNS ? group % count : OVER_GROUPS(group);                               \
            idx j = GROUPS == 1 ? 0 : HAS_COLUMNS ? group / count : group - line * GROUPS;             \
            idx rest = j - OVER_DONE(j) * DONE, place = rest + k * DONE, done = joined * DONE;         \
            u32 first_cell = reads ? reversed(task ARGUMENTS) : (task - k) * size + k;                 \
            LOCAL Z* own = cells + held * (u32)PITCH + CELL_AT(first_cell);                            \
            Z v[MOST];                                                                                 \
            UNROLL for (u32 t = 0; t < size; t++) {                                                    \
                Z* to = v + t / (B) + t % (B) * (A);                                                   \
                if (reads) *to = read_item(start + line, j + task * GROUPS, t * tasks * GROUPS ARGUMENTS); \
                else *to = own[CELL_AT(t * joined)];                                                   \
            }                                                                                          \
            UNROLL for (u32 b = 0; b < (B); b++) BUTTERFLY(v + b * (A), 1, A, done, place, 0)          \
            if ((B) > 1) UNROLL for (u32 a = 0; a < (A); a++) BUTTERFLY(v + a, A, 4, done * (A), place, a * done) \
            UNROLL for (u32 t = 0; t < size; t++) {                                                    \
                if (writes) write_item(start + line, (j - rest) * SPAN + place, t * done, v[t] ARGUMENTS); \
                else own[CELL_AT(t * joined)] = v[t];                                                  \
            }                                                                                          \
        }                                                                                              \
        joined *= size;                                                                                \
    }

#define SECOND(size) ((size) % 8 == 0 ? 4 : 1)
#define OF_SIZE(r, size) ROUND(r, ((size) / SECOND(size)), SECOND(size), size)
#define SPECIAL(r)                \
    if (r < ROUNDS) {             \
        if (r > 0) BARRIER;       \
        OF_SIZE(r, SIZE(r))       \
    }

KERNEL void run(LAUNCH PARAMETERS) {
    SHARED Z cells[CELLS];
    BEGIN;
    u32 joined = 1;
#if IS_SPECIAL
    SPECIAL(0) SPECIAL(1) SPECIAL(2) SPECIAL(3) SPECIAL(4) SPECIAL(5) SPECIAL(6) SPECIAL(7) SPECIAL(8)
#else
    ROLLED for (u32 r = 0; r < ROUNDS; r++) {
        switch (SIZE(r)) {
        case 1: OF_SIZE(r, 1) break;
        case 2: OF_SIZE(r, 2) break;
        case 3: OF_SIZE(r, 3) break;
        case 4: OF_SIZE(r, 4) break;
        case 5: OF_SIZE(r, 5) break;
        case 8: OF_SIZE(r, 8) break;
        case 16: OF_SIZE(r, 16) break;
        default: ROUND(r, SIZE(r), 1, LARGEST)
        }
        BARRIER;
    }
#endif
    END;
}
