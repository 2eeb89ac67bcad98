// Each driver's test defines KERNEL, GLOBAL, THREAD and u64 for its dialect.

typedef struct {
    u64 len;
    float scale;
    float offset;
} Line;

KERNEL void affine(GLOBAL float *to, Line line, GLOBAL const float *from) {
    u64 i = THREAD;
    if (i < line.len) to[i] = from[i] * line.scale + line.offset;
}

KERNEL void divide_root(GLOBAL float *items, u64 len) {
    u64 i = THREAD;
    if (i < len) items[i] = sqrt(items[i] / 3.0f);
}

KERNEL void last_thread(GLOBAL u64 *found, u64 last) {
    u64 i = THREAD;
    if (i == last) *found = i;
}
