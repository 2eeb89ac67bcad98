// Running the threads of one block.
#pragma once

// Runs thread number `index` of the block.
using Thread = void (*)(void* context, unsigned index);

// Runs `count` threads, each until it ends or waits at a barrier, and then again from there.
// The order is that of their numbers, or the reverse.
void run_block(Thread thread, void* context, unsigned count, bool reverse);

// Lets the other threads of the block catch up.
void barrier();
