
#if IS_NARROW
typedef u32 idx;
typedef i32 sidx;

// `n`, which is below 2^31, divided by the size that an operand holds.
FUNCTION u32 divide(u32 n, u64 operand) {
    return (MUL_HIGH(n, (u32)(operand >> 32)) + n) >> (32 - (u32)LEADING_ZEROS_32((u32)operand - 1));
}
#else
typedef u64 idx;
typedef i64 sidx;

FUNCTION u64 divide(u64 n, u64 operand) {
    return n / operand;
}
#endif

// A buffer holds a container's items from number `first` on. `slot` is where the
// launch that wrote them reports its fault, or 0.
typedef struct {
    idx first, len0, len1, len2, slot;
} Span;

// The widest access.
typedef struct ALIGNED(16) {
    u32 words[4];
} Quad;

// Every entry point takes these first: it runs `count` items from `start`.
#define LAUNCH GLOBAL Record* faults, u32 slot, u32 may_inherit, idx start, idx count

#define THREAD (BLOCK * BLOCK_SIZE + IN_BLOCK)

// Shares the numbers below `count` among the threads of a block.
#define EACH(v, count) for (u32 v = IN_BLOCK; v < (count); v += BLOCK_SIZE)

// The same for a constant. All threads take each `v_turn`, so the loop can be unrolled.
#define IN_TURNS(v, count)                                                                            \
    for (u32 v##_turn = 0, v = IN_BLOCK; v##_turn < (count); v##_turn += BLOCK_SIZE, v += BLOCK_SIZE) \
        if ((count) % BLOCK_SIZE == 0 || v < (count))

#define LEAST(a, b) ((a) < (b) ? (a) : (b))

// Whether an operand comes from a launch that faulted. If so this one inherits
// the fault and does nothing, as the operand holds no real data.
FUNCTION int inherit(GLOBAL Record* faults, u32 slot, Span operand) {
    if (operand.slot == 0 || faults[operand.slot].site == 0) return 0;
    if (THREAD == 0 && BLOCK_Y == 0 && BLOCK_Z == 0) faults[slot] = faults[operand.slot];
    return 1;
}

#if CAN_FAULT && !ENDS_AT_FAULT && !defined(BARRIER_OR)
#define BEGIN                                                         \
    SHARED u32 has_fault;                                             \
    if (may_inherit && (0 INHERIT)) return;                           \
    if (IN_BLOCK == 0) has_fault = 0;                                 \
    BARRIER;                                                          \
    Fault own_fault = {0, slot, 0, 0, faults + slot, &has_fault}, *fault = &own_fault
#else
#define BEGIN                                                         \
    if (may_inherit && (0 INHERIT)) return;                           \
    ASSUME(IN_BLOCK < BLOCK_SIZE);                                    \
    Fault own_fault = {0, slot, 0, 0, faults + slot, 0}, *fault = &own_fault
#endif

// The site of a thread that stops because another has faulted.
#define ELSEWHERE 0xffffffffu

#define IS_WELL (fault->site == 0)

// Whether the thread has faulted.
FUNCTION int report(const Fault* fault) {
    if (IS_WELL) return 0;
    if (fault->site != ELSEWHERE) note(fault->record, fault->slot, fault->site, fault->a, fault->b);
    return 1;
}

// A barrier, after which all threads of the block have a fault if one has. What they have put in
// shared memory may then be no real items, which no kernel must get.
FUNCTION void sync_block(Fault* fault) {
#if !CAN_FAULT || ENDS_AT_FAULT
    BARRIER;
#elif defined(BARRIER_OR)
    if (BARRIER_OR(report(fault))) fault->site = ELSEWHERE;
#else
    if (report(fault)) *fault->in_block = 1;
    BARRIER;
    if (*fault->in_block) fault->site = ELSEWHERE;
    BARRIER;
#endif
}

// The block copies whole quads.
FUNCTION void copy_in(LOCAL u8* to, GLOBAL const void* from, u32 bytes) {
    UNROLL_BY(8) IN_TURNS(v, bytes / 16) {
        ((LOCAL Quad*)to)[v] = ((GLOBAL const Quad*)from + IN_BLOCK)[v_turn];
    }
}

FUNCTION void copy_out(LOCAL const u8* from, GLOBAL void* to, u32 bytes) {
    UNROLL_BY(8) IN_TURNS(v, bytes / 16) {
        ((GLOBAL Quad*)to + IN_BLOCK)[v_turn] = ((LOCAL const Quad*)from)[v];
    }
}
