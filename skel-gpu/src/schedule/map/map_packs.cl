
#define TILE (THREADS * PACKS * PACK)

#ifdef POOL
#define IN_POOL(v) , (LOCAL u8*)pool, v
#else
#define IN_POOL(v)
#endif

// A block computes a tile of items. Neighbouring threads have neighbouring packs, and a thread
// loads all its packs before it stores any.
KERNEL void run(LAUNCH PARAMETERS) {
#ifdef POOL
    SHARED Quad pool[POOL / 16];
#endif
    BEGIN;
    idx first = start + BLOCK * TILE, left = count - BLOCK * TILE;
    int is_packed = (left >= TILE) & input_is_aligned(fault, first ARGUMENTS) & output_is_aligned(fault, first ARGUMENTS);
#ifdef POOL
    if (is_packed) stage_input(fault, first, (LOCAL u8*)pool ARGUMENTS);
    BARRIER;
#endif
    if (is_packed) {
        IN_TURNS(v, THREADS) {
            INPUT_PACK values[PACKS];
            UNROLL for (int k = 0; k < PACKS; k++) {
                if (IS_WELL) values[k] = input_pack_at(fault, first + v * PACK, k * THREADS IN_POOL(v) ARGUMENTS);
            }
            UNROLL for (int k = 0; k < PACKS; k++) {
                if (IS_WELL) store_output_pack(fault, first + v * PACK, k * THREADS IN_POOL(v), values[k] ARGUMENTS);
            }
        }
    } else {
        ROLLED for (u32 v = IN_BLOCK; v < LEAST(left, TILE) && IS_WELL; v += BLOCK_SIZE) {
            INPUT_TYPE value = input_at(fault, first + v ARGUMENTS);
            if (IS_WELL) store_output(fault, first + v, value ARGUMENTS);
        }
    }
#ifdef POOL
    BARRIER;
    if (is_packed) unstage_output(fault, first, (LOCAL u8*)pool ARGUMENTS);
#endif
    report(fault);
#ifdef POOL
    END;
#endif
}
