// The peer of the oscillators in motion.rs. Each lane keeps one in its registers.
#include "tasks.isph"

task void oscillate_share(Size n, Size steps, Floats stiffness, uniform float out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        const float own = stiffness[i];
        float x = 1, v = 0;
        for (uniform float* uniform row = out; row < out + steps * n; row += n) {
            v -= own * x;
            x += v;
            row[i] = x;
        }
    }
}

export void oscillate(Size n, Size steps, Floats stiffness, uniform float out[]) {
    launch[THREADS] oscillate_share(n, steps, stiffness, out);
}
