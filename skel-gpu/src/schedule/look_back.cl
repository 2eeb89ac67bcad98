
// Blocks hand carries on through a *board*, after Merrill and Garland. Its word 0 numbers the tiles
// as their blocks start, so none waits for one that is not running. Each of the TILES has a word
// with its state, and with its value if that fits. Larger values lie after those words.
//
// A tile looks back to the nearest published prefix, and folds *forwards* from there. So its carry
// has the same bits wherever that prefix was.
enum State : u32 { EMPTY, TOTAL, PREFIX, FAULTED };

KERNEL void clear(LAUNCH, u64* board, Span span PARAMETERS) {
    if (THREAD < count) board[THREAD] = 0;
}

FUNCTION idx take_tile(u64* board) {
    SHARED u32 ticket;
    if (IN_BLOCK == 0) ticket = atomicAdd((u32*)board, 1u);
    BARRIER;
    return ticket;
}

template <class T> FUNCTION volatile u32* value_of(u64* board, idx tiles, idx tile, u32 state) {
    return (u32*)(board + 1 + tiles) + (2 * (u64)tile + state - TOTAL) * (sizeof(Words<T>) / 4);
}

template <class T> FUNCTION void publish(u64* board, idx tiles, idx tile, u32 state, T value) {
    Words<T> words = to_words(value);
    if (sizeof value > 4 && state != FAULTED) {
        UNROLL for (u32 k = 0; k < sizeof words / 4; k++) value_of<T>(board, tiles, tile, state)[k] = words.each[k];
        __threadfence();
    }
    atomicExch(board + 1 + tile, (u64)state << 32 | words.each[0]);
}

// Waits until each lane's tile has a state. Before tile 0 lies the prefix `initial`.
template <class T> FUNCTION u32 await(u64* board, idx tiles, sidx tile, T initial, T* value) {
    u64 word;
    do word = tile < 0 ? (u64)PREFIX << 32 : ((volatile u64*)board)[1 + tile];
    while (__any_sync(ALL_LANES, word >> 32 == EMPTY));
    Words<T> words = {{(u32)word}};
    u32 state = word >> 32;
    *value = initial;
    if (tile < 0 || state == FAULTED) return state;
    if (sizeof(T) > 4) {
        __threadfence();
        UNROLL for (u32 k = 0; k < sizeof words / 4; k++) words.each[k] = value_of<T>(board, tiles, tile, state)[k];
    }
    *value = from_words(words);
    return state;
}

// The carry into a tile that has this total. One whole warp calls it, even after a fault, since later
// tiles wait for this one. `join(left, right)` changes `left`.
template <class T, class Join> FUNCTION T look_back(Fault* fault, u64* board, idx tiles, idx tile, T initial, T total, Join join) {
    if (LANE == 0) publish(board, tiles, tile, IS_WELL ? TOTAL : FAULTED, total);
    T carry = initial, value;
    if (!IS_WELL) return carry;
    sidx first = tile;
    u32 state;
    do state = await(board, tiles, (first -= WARP) + (sidx)LANE, initial, &value);
    while (!__any_sync(ALL_LANES, state != TOTAL));
    for (;;) {
        if (__any_sync(ALL_LANES, state == FAULTED) && IS_WELL) fault->site = ELSEWHERE;
        u32 next = WARP - __clz(__ballot_sync(ALL_LANES, state == PREFIX));
        if (next > 0) carry = of_lane(value, next - 1);
        ROLLED for (; next < WARP; next++) join(carry, of_lane(value, next));
        if ((first += WARP) == (sidx)tile) break;
        state = await(board, tiles, first + (sidx)LANE, initial, &value);
    }
    T prefix = carry;
    if (tile + 1 < tiles) join(prefix, total);
    if (LANE == 0) publish(board, tiles, tile, IS_WELL ? PREFIX : FAULTED, prefix);
    return carry;
}
