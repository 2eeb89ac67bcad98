// The environment variables that shape the stand-in. docs/software-devices.md describes them.
#pragma once

#include <cstddef>

struct Settings {
    size_t devices = 0;
    size_t memory = 0;
    int driver_version = 0;
    bool reverse = false;
    int architecture = 0;
    bool has_watchdog = false;
    size_t largest_buffer = 0;
    size_t lag = 0;
    bool has_default_stream = false;
    // The folder for a trace's cubins, or null.
    const char* trace = nullptr;
};

// Reads the variables on first use. A malformed value ends the process.
const Settings& settings();
