// The peers of arithmetic.rs.
#include "tasks.isph"

task void wave_share(Size n, Floats x, uniform float out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        out[i] = sin(x[i]) * exp(-0.3f * x[i]);
    }
}

export void wave(Size n, Floats x, uniform float out[]) {
    launch[THREADS] wave_share(n, x, out);
}

task void mandelbrot_row(uniform int side, uniform int limit, uniform uint32 out[]) {
    const uniform int row = taskIndex;
    const uniform float step = 3.0f / side;
    const uniform float im = row * step - 1.5f;
    foreach (col = 0 ... side) {
        const float re = col * step - 2.0f;
        float x = 0, y = 0;
        int steps = 0;
        for (; steps < limit; steps++) {
            if (x * x + y * y > 4.0f) {
                break;
            }
            // Lanes that have left may run on, which spares two blends.
            unmasked {
                const float next = x * x - y * y + re;
                y = 2.0f * x * y + im;
                x = next;
            }
        }
        out[row * side + col] = steps;
    }
}

export void mandelbrot(Size side, uniform uint32 limit, uniform uint32 out[]) {
    launch[side] mandelbrot_row(side, limit, out);
}

static inline float normal(float d) {
    const float k = rcp(1.0f + 0.2316419f * abs(d));
    float series = 1.3302745f;
    series = series * k - 1.821256f;
    series = series * k + 1.7814779f;
    series = series * k - 0.35656378f;
    series = series * k + 0.31938154f;
    const float tail = 0.3989423f * exp(-0.5f * d * d) * series * k;
    return select(d > 0, 1.0f - tail, tail);
}

task void black_scholes_share(Size n, Floats spot, Floats strike, Floats years,
                              uniform float out[]) {
    const uniform float rate = 0.02f, volatility = 0.3f;
    foreach (i = FIRST(n) ... END(n)) {
        const float s = spot[i], k = strike[i], t = years[i];
        const float inverse_root = rsqrt(t);
        const float drift = (rate + 0.5f * volatility * volatility) * t;
        const float d = (log(s * rcp(k)) + drift) * inverse_root * (1 / volatility);
        out[i] = s * normal(d) - k * exp(-rate * t) * normal(d - volatility * t * inverse_root);
    }
}

export void black_scholes(Size n, Floats spot, Floats strike, Floats years, uniform float out[]) {
    launch[THREADS] black_scholes_share(n, spot, strike, years, out);
}
