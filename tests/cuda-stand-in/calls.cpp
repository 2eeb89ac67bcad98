// Counting calls and making them fail, for tests. docs/software-devices.md describes the exports.

#include "driver.h"
#include "settings.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

struct Counter {
    std::string_view name;
    std::atomic<long> calls = 0;
    std::atomic<long> held = 0;
    // The numbers of the calls that fail, from the first up to the end.
    std::atomic<long> first_failure = 0;
    std::atomic<long> failures_end = 0;
    std::atomic<int> failure = SUCCESS;
};

// In the order of `Call`.
Counter counters[] = {{"allocate"}, {"compile"},  {"load"}, {"launch"},
                      {"upload"},   {"download"}, {"wait"}, {"event"},
                      {"pin"},      {"pageable"}, {"push"}, {"kernel"},
                      {"graph"},    {"race"}};

// What other processes leave, once there have been so many launches.
std::atomic<size_t> memory_left = SIZE_MAX;
std::atomic<long> squeezed_after = 0;

Counter& named(const char* name) {
    for (Counter& counter : counters) {
        if (counter.name == name) {
            return counter;
        }
    }
    std::fprintf(stderr, "CUDA stand-in: no kind of call is named %s\n", name);
    std::abort();
}

} // namespace

Result count(Call call) {
    Counter& counter = counters[static_cast<int>(call)];
    long number = counter.calls++;
    bool fails = counter.first_failure <= number && number < counter.failures_end;
    return fails ? static_cast<Result>(counter.failure.load()) : SUCCESS;
}

void hold(Call call, long change) { counters[static_cast<int>(call)].held += change; }

size_t available_memory() {
    bool is_squeezed = counters[static_cast<int>(Call::LAUNCH)].calls >= squeezed_after;
    return std::min(settings().memory, is_squeezed ? memory_left.load() : SIZE_MAX);
}

extern "C" {

void stand_in_squeeze(long launches, size_t bytes) {
    squeezed_after = named("launch").calls + launches;
    memory_left = bytes;
}

long stand_in_calls(const char* name) { return named(name).calls; }

long stand_in_held(const char* name) { return named(name).held; }

void stand_in_fail(const char* name, long skipped, long failures, int result) {
    Counter& counter = named(name);
    counter.failure = result;
    counter.first_failure = counter.calls + skipped;
    counter.failures_end = counter.first_failure + failures;
}
}
