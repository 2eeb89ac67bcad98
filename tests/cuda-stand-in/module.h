// Launching a module's functions.
#pragma once

#include "driver.h"
#include "launch.h"

#include <string>

struct Function {
    const Device* device;
    const stand_in::Entry* entry;
    std::string name;
    // Where a trace has the real compiler's cubin.
    std::string cubin;
};

Result check_launch(const Function* function, stand_in::Index grid, stand_in::Index block);

// A kernel runs after its launch has returned, so only later calls see that it failed.
void run_launch(const Function& function, stand_in::Index grid, unsigned threads,
                void* const* parameters, const Stream* stream);
