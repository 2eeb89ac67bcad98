// Sharing a loop by hand, in a parallel region.
#pragma once

#include <omp.h>

#include <cstddef>

struct Share {
    size_t start, end;
};

// This thread's part of `n` items.
inline Share share(size_t n) {
    const size_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    return {n * thread / threads, n * (thread + 1) / threads};
}
