// The peers of particles.rs.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

constexpr float softening = 0.01f, time_step = 0.01f;

extern "C" void potential(size_t n, const float* x, const float* y, const float* z, const float* q,
                          float* out) {
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j < n; j++) {
            const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            sum += q[j] / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
        }
        out[i] = sum;
    }
}

struct Vec3 {
    float x, y, z;

    Vec3 plus(float factor, Vec3 other) const {
        return {x + factor * other.x, y + factor * other.y, z + factor * other.z};
    }
};

struct Body {
    Vec3 position, velocity;
    float mass;
};

// GCC cannot vectorise loads from structs of seven floats, so the vectors run across bodies.
extern "C" void nbody(size_t n, const Body* bodies, Body* out) {
    constexpr size_t width = 16;
#pragma omp parallel for
    for (size_t first = 0; first < n; first += width) {
        const size_t count = n - first < width ? n - first : width;
        float x[width] = {}, y[width] = {}, z[width] = {};
        float ax[width] = {}, ay[width] = {}, az[width] = {};
        for (size_t i = 0; i < count; i++) {
            const Vec3& position = bodies[first + i].position;
            x[i] = position.x, y[i] = position.y, z[i] = position.z;
        }
        for (size_t j = 0; j < n; j++) {
            const Vec3 other = bodies[j].position;
            const float mass = bodies[j].mass;
#pragma omp simd
            for (size_t i = 0; i < width; i++) {
                const float dx = other.x - x[i], dy = other.y - y[i], dz = other.z - z[i];
                const float inverse = 1.0f / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
                const float pull = mass * inverse * inverse * inverse;
                ax[i] += dx * pull, ay[i] += dy * pull, az[i] += dz * pull;
            }
        }
        for (size_t i = 0; i < count; i++) {
            const Body& body = bodies[first + i];
            const Vec3 velocity = body.velocity.plus(time_step, {ax[i], ay[i], az[i]});
            out[first + i] = {body.position.plus(time_step, velocity), velocity, body.mass};
        }
    }
}

extern "C" void fall(size_t n, Body* bodies) {
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        Body& body = bodies[i];
        body.velocity = body.velocity.plus(time_step, {0.1f, 0.2f, -9.8f});
        body.position = body.position.plus(time_step, body.velocity);
    }
}

// The others' coordinates are first taken apart, so that the inner loop needs no shuffles.
extern "C" void nearest(size_t n, const float* points, const float* others, float* out) {
    std::vector<float> x(n), y(n);
    for (size_t j = 0; j < n; j++) {
        x[j] = others[2 * j], y[j] = others[2 * j + 1];
    }
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        float least = 1e30f;
        for (size_t j = 0; j < n; j++) {
            const float dx = x[j] - points[2 * i], dy = y[j] - points[2 * i + 1];
            least = std::min(least, dx * dx + dy * dy);
        }
        out[i] = least;
    }
}
