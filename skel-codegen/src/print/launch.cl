
// A buffer holds a container's items from number `first` on. `slot` is where the
// launch that wrote them reports its fault, or 0.
typedef struct {
    u64 first, len0, len1, len2, slot;
} Span;

// Every entry point takes these first: it runs `count` items from `start`.
#define LAUNCH GLOBAL Fault* faults, u32 slot, u64 start, u64 count

// Shares the numbers below `count` among the threads of a block, whatever its size.
#define EACH(v, count) for (u32 v = IN_BLOCK; v < (count); v += BLOCK_SIZE)

#define LEAST(a, b) ((a) < (b) ? (a) : (b))

// Whether the item has faulted. The first thread to fault fills the launch's slot.
FUNCTION int report(GLOBAL Fault* faults, u32 slot, const Fault* fault) {
    if (fault->site == 0) return 0;
    if (COMPARE_EXCHANGE(&faults[slot].site, 0u, fault->site) == 0u) {
        faults[slot].origin = slot;
        faults[slot].a = fault->a;
        faults[slot].b = fault->b;
    }
    return 1;
}

// Whether an operand comes from a launch that faulted. If so this one inherits
// the fault and does nothing, as the operand holds no real data.
FUNCTION int inherit(GLOBAL Fault* faults, u32 slot, Span operand) {
    if (operand.slot == 0 || faults[operand.slot].site == 0) return 0;
    if (THREAD == 0) faults[slot] = faults[operand.slot];
    return 1;
}
