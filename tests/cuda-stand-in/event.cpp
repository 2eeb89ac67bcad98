// Events.

#include "driver.h"
#include "order.h"

#include <chrono>

using Clock = std::chrono::steady_clock;

struct Event {
    const Device* device;
    bool has_timing;
    bool is_recorded = false;
    // How much work had been queued when it was recorded.
    size_t position = 0;
    Progress progress = {};
    Clock::time_point time = {};
};

constexpr unsigned DISABLE_TIMING = 2;

extern "C" {

Result cuEventCreate(Event** event, unsigned flags) {
    if (Result result = check_context()) {
        return result;
    }
    if (Result result = count(Call::EVENT)) {
        return result;
    }
    *event = new Event{current, (flags & DISABLE_TIMING) == 0};
    hold(Call::EVENT, 1);
    return SUCCESS;
}

Result cuEventDestroy_v2(const Event* event) {
    if (event->device != current) {
        return INVALID_CONTEXT;
    }
    delete event;
    hold(Call::EVENT, -1);
    return SUCCESS;
}

// A timed event does the work before it at once, so that its time covers that work.
Result cuEventRecord(Event* event, const Stream* stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    if (event->device != current) {
        return INVALID_HANDLE;
    }
    std::lock_guard lock(work_mutex);
    if (event->has_timing) {
        finish_copies();
    }
    event->is_recorded = true;
    event->position = queued_copies();
    event->progress = progress_of(stream);
    event->time = Clock::now();
    return SUCCESS;
}

Result cuEventQuery(const Event* event) {
    if (Result result = check_context()) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    return event->position <= finished_copies() ? SUCCESS : NOT_READY;
}

Result cuEventSynchronize(const Event* event) {
    if (Result result = check_context()) {
        return result;
    }
    if (Result result = count(Call::WAIT)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    finish_copies(event->position);
    come_after(nullptr, event->progress);
    return SUCCESS;
}

Result cuStreamWaitEvent(const Stream* stream, const Event* event, unsigned) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    come_after(stream, event->progress);
    return SUCCESS;
}

Result cuEventElapsedTime(float* milliseconds, const Event* start, const Event* end) {
    if (!start->has_timing || !end->has_timing || !start->is_recorded || !end->is_recorded) {
        return INVALID_HANDLE;
    }
    *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
    return SUCCESS;
}
}
