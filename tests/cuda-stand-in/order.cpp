#include "order.h"
#include "driver.h"

#include <algorithm>

namespace {

// A stream's number, and that of one of its commands.
using Command = std::pair<size_t, size_t>;

// They are never destroyed, since other threads may run during exit. The host has the number 0.
auto& clocks = *new std::map<size_t, Progress>;
auto& last_uses = *new std::map<const char*, Command>;

Progress& clock_of(const Stream* stream) { return clocks[stream ? stream->number : 0]; }

} // namespace

void come_after(const Stream* stream, const Progress& progress) {
    Progress& own = clock_of(stream);
    for (const auto& [number, commands] : progress) {
        own[number] = std::max(own[number], commands);
    }
}

Progress progress_of(const Stream* stream) {
    come_after(stream, clock_of(nullptr));
    return clock_of(stream);
}

void come_after_all() {
    Progress& host = clock_of(nullptr);
    for (auto& [number, clock] : clocks) {
        host[number] = clock[number];
    }
}

void use_in_order(const Stream* stream, const char* byte) {
    const char* start = allocation_of(byte);
    if (!start) {
        return;
    }
    Command& last = last_uses[start];
    if (progress_of(stream)[last.first] < last.second) {
        count(Call::RACE);
    }
    if (stream) {
        last = {stream->number, ++clock_of(stream)[stream->number]};
    }
}

void free_in_order(const Stream* stream, const char* start) {
    use_in_order(stream, start);
    last_uses.erase(start);
}
