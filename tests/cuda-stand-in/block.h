// Running the threads of a launch.
#pragma once

#include "launch.h"

// Runs the blocks one by one, and keeps `position` at the running thread. A thread runs until it
// ends or waits for others. Blocks and threads go in the order of their numbers, or the reverse.
void run_grid(void (*thread)(void*), void* context, stand_in::Position* position);

// Waits for all threads of the block.
void barrier();

// Waits for all lanes of the warp, and gives each one's value.
const stand_in::Word* exchange(stand_in::Word value);

[[noreturn]] void end_thread();

// Stores a word for other blocks. If it replaces one that is not zero, they see it only after
// SKEL_STAND_IN_LAG more blocks have run.
void publish(stand_in::Word* address, stand_in::Word value);

// The running thread's number in its block.
unsigned running_thread();
