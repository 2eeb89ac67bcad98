
#define AXES(a) UNROLL for (int a = 0; a < 3; a++)

// The block has `size` outputs from `first` on, in a shape of `len`. The axes are z, y and x.
typedef struct {
    sidx first[3], size[3], len[3];
    int wraps[3];
} Block;

// A phase computes the block's cells and a halo round them, in a shape that is larger by a margin.
// A thread has a run of cells along one axis, and its neighbours the next runs across another. If
// the two axes are one, a run's cells may lie `apart`.
typedef struct {
    u32 run, along, apart, across, is_last;
    int halo[3], margin[3];
} Phase;

// `place` is that of a cell's run, counted from the block's first output. `at` are its coordinates.
typedef struct {
    int place[3];
    sidx at[3], i;
} Cell;

FUNCTION u32 tile_len(u32 axis) {
    return axis == 0 ? TILE_Z : axis == 1 ? TILE_Y : TILE_X;
}

FUNCTION u32 side_of(const Phase* phase, u32 axis) {
    return tile_len(axis) + 2 * phase->halo[axis];
}

FUNCTION u32 runs_along(const Phase* phase, u32 axis, u32 run) {
    u32 side = side_of(phase, axis);
    return axis != phase->along ? side : phase->apart > 1 ? side - (run - 1) * phase->apart : (side + run - 1) / run;
}

FUNCTION u32 count_runs(const Phase* phase, u32 run) {
    return runs_along(phase, 0, run) * runs_along(phase, 1, run) * runs_along(phase, 2, run);
}

FUNCTION void number_cell(const Block* block, const Phase* phase, Cell* cell) {
    cell->i = 0;
    AXES(a) cell->i = cell->i * (block->len[a] + 2 * phase->margin[a]) + cell->at[a];
}

// Cell `k` of run number `v`. If runs do not fill a side, the last overlaps the one before.
FUNCTION Cell cell_of(const Block* block, const Phase* phase, u32 run, u32 v, u32 k) {
    u32 fastest = phase->across, second = 3 - fastest, rest = v / runs_along(phase, fastest, run);
    u32 outer = FIRST_AXIS > 0 ? 0 : rest / runs_along(phase, second, run);
    Cell cell;
    AXES(a) {
        u32 n = a < FIRST_AXIS ? 0 : a == 0 ? outer : a == second ? rest - outer * runs_along(phase, a, run)
              : FIRST_AXIS == 2 ? v : v - rest * runs_along(phase, a, run);
        if (a == phase->along && phase->apart == 1) {
            n *= run;
            if (side_of(phase, a) % run != 0) n = LEAST(n, side_of(phase, a) - run);
        }
        cell.place[a] = (int)n - phase->halo[a];
        cell.at[a] = block->first[a] + phase->margin[a] + cell.place[a];
    }
    number_cell(block, phase, &cell);
    sidx step = (sidx)(k * phase->apart), stride = 1;
    AXES(a) {
        if (a == phase->along) cell.at[a] += step;
        if (a > phase->along) stride *= block->len[a] + 2 * phase->margin[a];
    }
    cell.i += step * stride;
    return cell;
}

// Whether a block at an edge needs the cell. One beyond an end that wraps stands for an item at the
// other end.
FUNCTION int is_needed(const Block* block, const Phase* phase, Cell* cell) {
    int is_outside = 0;
    AXES(a) {
        sidx at = cell->at[a], len = block->len[a] + 2 * phase->margin[a];
        is_outside |= cell->place[a] >= block->size[a] + phase->halo[a];
        if (phase->halo[a] == 0 || (at >= 0 && at < len)) continue;
        is_outside |= !block->wraps[a];
        cell->at[a] = at < 0 ? at + len : at - len;
    }
    number_cell(block, phase, cell);
    return !is_outside;
}

#define AT(c, k) fault, c.i, c.at[0], c.at[1], c.at[2], c.place[0], c.place[1], c.place[2], k, (LOCAL u8*)pool

// A thread computes its whole run before it stores any of it, so that the run's loads are shared.
#define PHASE(TYPE, inside, at_edge, store, RUN, along, apart, across, is_last, z, y, x, mz, my, mx) \
    {                                                                                              \
        const Phase phase = {RUN, along, apart, across, is_last, {(int)z, (int)y, (int)x}, {(int)mz, (int)my, (int)mx}}; \
        if (is_inside) {                                                                           \
            IN_TURNS(v, count_runs(&phase, RUN)) {                                                     \
                if (!IS_WELL) break;                                                               \
                TYPE values[RUN];                                                                  \
                UNROLL for (u32 k = 0; k < RUN; k++) {                                             \
                    Cell cell = cell_of(&block, &phase, RUN, v, k);                                \
                    if (IS_WELL) values[k] = inside(AT(cell, k) ARGUMENTS);                        \
                }                                                                                  \
                UNROLL for (u32 k = 0; k < RUN; k++) {                                             \
                    Cell cell = cell_of(&block, &phase, RUN, v, k);                                \
                    if (IS_WELL) store(AT(cell, k), values[k] ARGUMENTS);                          \
                }                                                                                  \
            }                                                                                      \
        } else {                                                                                   \
            ROLLED for (u32 v = IN_BLOCK; v < count_runs(&phase, 1) && IS_WELL; v += BLOCK_SIZE) { \
                Cell cell = cell_of(&block, &phase, 1, v, 0);                                      \
                if (!is_needed(&block, &phase, &cell)) continue;                                   \
                TYPE value = at_edge(AT(cell, 0) ARGUMENTS);                                       \
                if (IS_WELL) store(AT(cell, 0), value ARGUMENTS);                                  \
            }                                                                                      \
        }                                                                                          \
        if (!is_last) sync_block(fault);                                                           \
    }

// The launch has `count` places along the first axis, from `start` on.
KERNEL void run(LAUNCH PARAMETERS) {
#if POOL > 0
    SHARED Quad pool[POOL / 16];
#else
    LOCAL Quad* pool = 0;
#endif
    BEGIN;
    Block block;
    int is_inside = 1;
    // PoCL 3 cannot link a choice among these.
    const idx in_grid[3] = {BLOCK_Z, BLOCK_Y, BLOCK};
    AXES(a) {
        sidx tile = tile_len(a), reach = a == 0 ? REACH_Z : a == 1 ? REACH_Y : REACH_X;
        sidx before = a < FIRST_AXIS ? 0 : tile * (sidx)in_grid[a];
        block.len[a] = a == 0 ? LAYERS : a == 1 ? ROWS : COLS;
        block.wraps[a] = a == 0 ? WRAPS_Z : a == 1 ? WRAPS_Y : WRAPS_X;
        block.first[a] = before + (a == FIRST_AXIS ? (sidx)start : 0);
        sidx left = (a == FIRST_AXIS ? (sidx)count : block.len[a]) - before;
        block.size[a] = LEAST(left, tile);
        is_inside &= (a != FIRST_AXIS || left >= tile) & (reach == 0 || block.first[a] >= reach) & (block.first[a] + tile + reach <= block.len[a]);
    }
    PHASES(PHASE)
    report(fault);
#if POOL > 0
    END;
#endif
}
