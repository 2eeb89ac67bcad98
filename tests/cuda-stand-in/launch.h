// What a compiled program and the driver know of each other. It includes nothing, so that programs
// compile fast.
#pragma once

namespace stand_in {

using Word = unsigned long long;

constexpr unsigned WARP = 32;

struct Index {
    unsigned x, y, z;
};

// The driver runs one launch at a time, and one thread of it at a time.
struct Position {
    Index thread, block, block_size, grid;
};

// The driver's side of a launch. block.h and sectors.h describe these.
struct Services {
    void (*run_grid)(void (*thread)(void*), void* context, Position* position);
    void (*barrier)();
    const Word* (*exchange)(Word);
    void (*end_thread)();
    void (*publish)(Word* address, Word value);
    void (*touch)(const void* address, unsigned long bytes, bool is_load, const void* site);
};

// An entry point. Its lists of the parameters' sizes and alignments end in 0.
struct Entry {
    void (*launch)(void* const* parameters, Index grid, unsigned threads, const Services*);
    const unsigned *sizes, *alignments;
};

} // namespace stand_in
