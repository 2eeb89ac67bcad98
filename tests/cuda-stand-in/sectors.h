// Counting the memory sectors that warps touch, in programs that are compiled for a trace.
#pragma once

#include <cstddef>

// Notes an access of the running thread. `site` is the place in the program.
void touch(const void* address, size_t bytes, bool is_load, const void* site);

void count_sectors_of_block();

// The count since this was last called.
size_t take_sectors();
