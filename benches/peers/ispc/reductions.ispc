// Peers of reductions.rs and filters.rs.
#include "tasks.isph"

static inline uniform float total(Floats x, uniform int first, uniform int end) {
    float sum = 0;
    foreach (i = first ... end) {
        sum += x[i];
    }
    return reduce_add(sum);
}

task void sum_rows_share(Size rows, uniform int cols, Floats x, uniform float out[]) {
    const uniform int end = END(rows);
    for (uniform int row = FIRST(rows); row < end; row++) {
        out[row] = total(x + (uniform int64)row * cols, 0, cols);
    }
}

export void sum_rows(Size rows, Size cols, Floats x, uniform float out[]) {
    launch[THREADS] sum_rows_share(rows, cols, x, out);
}

task void sum_segments_share(Size segments, Words offsets, Floats x, uniform float out[]) {
    const uniform int end = END(segments);
    for (uniform int k = FIRST(segments); k < end; k++) {
        out[k] = total(x, offsets[k], offsets[k + 1]);
    }
}

export void sum_segments(Size segments, Words offsets, Floats x, uniform float out[]) {
    launch[THREADS] sum_segments_share(segments, offsets, x, out);
}

// The last share's count is not needed, so all tasks count a part of each of the others.
task void count_positive(Size n, Floats x, uniform int counts[]) {
    for (uniform int share = 0; share + 1 < taskCount; share++) {
        const uniform int start = n * share / taskCount;
        const uniform int len = n * (share + 1) / taskCount - start;
        int count = 0;
        foreach (i = start + FIRST(len) ... start + END(len)) {
            count += select(x[i] > 0, 1, 0);
        }
        atomic_add_global(&counts[share], (uniform int)reduce_add(count));
    }
}

task void pack_positive(Size n, Floats x, const uniform int counts[], uniform int out[]) {
    uniform int place = 0;
    for (uniform int share = 0; share < taskIndex; share++) {
        place += counts[share];
    }
    foreach (i = FIRST(n) ... END(n)) {
        const float item = x[i];
        if (item > 0) {
            place += packed_store_active(&out[place], (int)intbits(item));
        }
    }
}

export void keep_positive(Size n, Floats x, uniform int out[]) {
    uniform int* uniform counts = uniform new uniform int[THREADS];
    memset(counts, 0, THREADS * sizeof(uniform int));
    launch[THREADS] count_positive(n, x, counts);
    sync;
    launch[THREADS] pack_positive(n, x, counts, out);
    sync;
    delete[] counts;
}
