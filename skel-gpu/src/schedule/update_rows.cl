
// The thread's row of matrix `k`, as further arguments.
#define ROW(k) , &ITEMS##k##_AT((idx)OFFSET##k + row * (idx)STRIDE##k), COLS##k

#if MATRICES == 1
#define ROWS ROW(0)
#elif MATRICES == 2
#define ROWS ROW(0) ROW(1)
#elif MATRICES == 3
#define ROWS ROW(0) ROW(1) ROW(2)
#elif MATRICES == 4
#define ROWS ROW(0) ROW(1) ROW(2) ROW(3)
#elif MATRICES == 5
#define ROWS ROW(0) ROW(1) ROW(2) ROW(3) ROW(4)
#else
#define ROWS ROW(0) ROW(1) ROW(2) ROW(3) ROW(4) ROW(5)
#endif

KERNEL void run(LAUNCH PARAMETERS) {
    BEGIN;
    if (THREAD >= count) return;
    idx row = start + THREAD;
    update(fault, row ROWS ARGUMENTS);
    report(fault);
}
