// The peers of particles.rs. Each lane has a particle, and all meet the same other.
#include "tasks.isph"

static const uniform float softening = 0.01f, time_step = 0.01f;

task void potential_share(Size n, Floats x, Floats y, Floats z, Floats q, uniform float out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        const float xi = x[i], yi = y[i], zi = z[i];
        float sum = 0;
        for (Size j = 0; j < n; j++) {
            const float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
            sum += q[j] * rsqrt(softening + dx * dx + dy * dy + dz * dz);
        }
        out[i] = sum;
    }
}

export void potential(Size n, Floats x, Floats y, Floats z, Floats q, uniform float out[]) {
    launch[THREADS] potential_share(n, x, y, z, q, out);
}

struct Body {
    float position[3], velocity[3], mass;
};

task void nbody_share(Size n, const uniform Body bodies[], uniform Body out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        Body body = bodies[i];
        float pull[3] = {0, 0, 0};
        for (Size j = 0; j < n; j++) {
            float d[3], square = softening;
            for (uniform int k = 0; k < 3; k++) {
                d[k] = bodies[j].position[k] - body.position[k];
                square += d[k] * d[k];
            }
            const float inverse = rsqrt(square);
            const float strength = (bodies[j].mass * inverse) * (inverse * inverse);
            for (uniform int k = 0; k < 3; k++) {
                pull[k] += d[k] * strength;
            }
        }
        for (uniform int k = 0; k < 3; k++) {
            body.velocity[k] += time_step * pull[k];
            body.position[k] += time_step * body.velocity[k];
        }
        out[i] = body;
    }
}

export void nbody(Size n, const uniform Body bodies[], uniform Body out[]) {
    launch[THREADS] nbody_share(n, bodies, out);
}

task void nearest_share(Size n, Floats points, Floats others, uniform float out[]) {
    foreach (i = FIRST(n) ... END(n)) {
        const float x = points[2 * i], y = points[2 * i + 1];
        float least = 1e30f;
        for (Size j = 0; j < n; j++) {
            const float dx = others[2 * j] - x, dy = others[2 * j + 1] - y;
            least = min(least, dx * dx + dy * dy);
        }
        out[i] = least;
    }
}

export void nearest(Size n, Floats points, Floats others, uniform float out[]) {
    launch[THREADS] nearest_share(n, points, others, out);
}
