// The peers of gathers.rs.
#include "tasks.isph"

task void interpolate_share(Size n, Floats x, Floats table, uniform float out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        const int cell = x[i];
        const float left = table[cell];
        out[i] = left + (x[i] - cell) * (table[cell + 1] - left);
    }
}

export void interpolate(Size n, Floats x, Floats table, uniform float out[]) {
    launch[THREADS] interpolate_share(n, x, table, out);
}

// All lanes halve their range equally often, so no step needs a mask.
task void bisect_share(Size n, Floats x, Size len, Floats table, uniform uint32 out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        const float key = x[i];
        int base = 0;
        for (uniform int left = len; left > 1; left -= left / 2) {
            const int middle = base + left / 2;
            base = select(table[middle] < key, middle, base);
        }
        out[i] = base + select(table[base] < key, 1, 0);
    }
}

export void bisect(Size n, Floats x, Size len, Floats table, uniform uint32 out[]) {
    launch[THREADS] bisect_share(n, x, len, table, out);
}

// The lanes run along a row.
task void sparse_share(Size rows, Words offsets, Words cols, Floats values, Floats x,
                       uniform float out[]) {
    const uniform int end = END(rows);
    for (uniform int row = FIRST(rows); row < end; row++) {
        float sum = 0;
        foreach (k = offsets[row] ... offsets[row + 1]) {
            sum += values[k] * x[(int)cols[k]];
        }
        out[row] = reduce_add(sum);
    }
}

export void sparse(Size rows, Words offsets, Words cols, Floats values, Floats x,
                   uniform float out[]) {
    launch[THREADS] sparse_share(rows, offsets, cols, values, x, out);
}
