// The peers of images.rs, diffusion.rs and water.rs, and of the blur in bytes.rs.
#include <cmath>
#include <cstddef>
#include <cstdint>

// Stores `rule(above, level, below, left, col, right)` for each place of a square with clamped
// edges. The interior has a loop of its own, which the compiler vectorises.
template <typename T, typename Rule>
static void stencil(size_t side, const T* grid, T* result, Rule rule) {
    const size_t last = side - 1;
#pragma omp parallel for
    for (size_t row = 0; row < side; row++) {
        const T* level = grid + row * side;
        const T *above = row > 0 ? level - side : level, *below = row < last ? level + side : level;
        T* out = result + row * side;
        out[0] = rule(above, level, below, 0, 0, 1);
#pragma GCC ivdep
        for (size_t col = 1; col < last; col++) {
            out[col] = rule(above, level, below, col - 1, col, col + 1);
        }
        out[last] = rule(above, level, below, last - 1, last, last);
    }
}

extern "C" void sobel(size_t side, const float* image, float* out) {
    stencil(side, image, out,
            [](const float* a, const float* b, const float* c, size_t l, size_t m, size_t r) {
                const float across = (a[r] - a[l]) + 2 * (b[r] - b[l]) + (c[r] - c[l]);
                const float down = (c[l] - a[l]) + 2 * (c[m] - a[m]) + (c[r] - a[r]);
                return std::sqrt(across * across + down * down);
            });
}

extern "C" void blur(size_t side, const uint8_t* image, uint8_t* out) {
    stencil(side, image, out,
            [](const uint8_t* a, const uint8_t* b, const uint8_t* c, size_t l, size_t m, size_t r) {
                const auto along = [=](const uint8_t* row) { return row[l] + 2 * row[m] + row[r]; };
                return uint8_t(uint16_t(along(a) + 2 * along(b) + along(c) + 8) >> 4);
            });
}

extern "C" void five_point(size_t side, const float* grid, float* out) {
    stencil(side, grid, out,
            [](const float* a, const float* b, const float* c, size_t l, size_t m, size_t r) {
                return 0.2f * (b[m] + a[m] + c[m] + b[l] + b[r]);
            });
}

extern "C" void seven_point(size_t side, const double* grid, double* result) {
    const size_t last = side - 1, area = side * side;
#pragma omp parallel for collapse(2)
    for (size_t layer = 0; layer < side; layer++) {
        for (size_t row = 0; row < side; row++) {
            const double* own = grid + layer * area + row * side;
            const double *front = own - (layer > 0) * area, *back = own + (layer < last) * area;
            const double *above = own - (row > 0) * side, *below = own + (row < last) * side;
            const auto rule = [=](size_t l, size_t m, size_t r) {
                const double around = front[m] + back[m] + above[m] + below[m] + own[l] + own[r];
                return 0.4 * own[m] + 0.1 * around;
            };
            double* out = result + (own - grid);
            out[0] = rule(0, 0, 1);
#pragma GCC ivdep
            for (size_t col = 1; col < last; col++) {
                out[col] = rule(col - 1, col, col + 1);
            }
            out[last] = rule(last - 1, last, last);
        }
    }
}

constexpr double gravity = 9.8, courant = 0.02;

#define INLINE __attribute__((always_inline))

struct Cell {
    double h, m, n;

    INLINE Cell turned() const { return {h, n, m}; }

    INLINE Cell plus(double factor, const Cell& other) const {
        return {h + factor * other.h, m + factor * other.m, n + factor * other.n};
    }

    INLINE Cell flux() const {
        const double speed = m / h;
        return {m, m * speed + 0.5 * gravity * h * h, n * speed};
    }

    INLINE Cell through(const Cell& next) const {
        const Cell middle = plus(0.5, next.plus(-1, *this));
        return middle.plus(-0.5 * courant, next.flux().plus(-1, flux())).flux();
    }

    INLINE Cell outflow(const Cell& before, const Cell& after) const {
        return through(after).plus(-1, before.through(*this));
    }
};

extern "C" void shallow_water(size_t side, const Cell* cells, Cell* out) {
    stencil(
        side, cells, out,
        [](const Cell* a, const Cell* b, const Cell* c, size_t l, size_t m, size_t r) INLINE {
            const Cell across = b[m].turned().outflow(b[l].turned(), b[r].turned());
            return b[m].plus(-courant, b[m].outflow(a[m], c[m])).plus(-courant, across.turned());
        });
}
