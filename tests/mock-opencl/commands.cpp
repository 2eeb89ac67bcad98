// Commands that fail while they run. Such a command does nothing, and only its own event says so.
// docs/software-devices.md describes the exports.

#include "opencl.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>

extern "C" {
Code clEnqueueMarkerWithWaitList(Object, Count, const Object*, Object*);
Code clGetKernelWorkGroupInfo(Object, Object, Count, size_t, void*, size_t*);
Code clWaitForEvents(Count, const Object*);
}

namespace {

constexpr Code OUT_OF_RESOURCES = -5;
constexpr Code ERROR_FOR_EVENTS_IN_WAIT_LIST = -14;
constexpr Count EXECUTION_STATUS = 0x11D3;
constexpr Count LOCAL_MEM_SIZE = 0x11B2;
constexpr Code COMPLETE = 0;

struct Counter {
    long calls = 0;
    // The numbers of the calls that fail, from the first up to the end.
    long first_failure = 0;
    long failures_end = 0;
};

struct State {
    std::mutex mutex;
    std::map<std::string, Counter> counters;
    std::set<Object> failed;
    uint64_t most_local = 0;
};

// It is never destroyed, as events may be released while the process exits.
State& state = *new State;

// Counts a call, and says whether it is to fail.
bool count(const char* kind) {
    std::lock_guard lock(state.mutex);
    Counter& counter = state.counters[kind];
    long number = counter.calls++;
    return counter.first_failure <= number && number < counter.failures_end;
}

bool has_failed(Object event) {
    std::lock_guard lock(state.mutex);
    return state.failed.count(event) > 0;
}

// The kernel's context has one device, so none is named.
void note_local_memory(Object kernel) {
    uint64_t bytes = 0;
    REAL(clGetKernelWorkGroupInfo)(kernel, nullptr, LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    std::lock_guard lock(state.mutex);
    state.most_local = std::max(state.most_local, bytes);
}

// Runs `real`, or for a failure queues a marker in its place.
template <typename Real>
Code enqueue(const char* kind, Object queue, Count blocking, Object* event, Real real) {
    count("event");
    if (blocking) {
        count("wait");
    }
    if (!count(kind)) {
        return real();
    }
    Code code = REAL(clEnqueueMarkerWithWaitList)(queue, 0, nullptr, event);
    if (code != SUCCESS) {
        return code;
    }
    if (blocking) {
        REAL(clWaitForEvents)(1, event);
    }
    std::lock_guard lock(state.mutex);
    state.failed.insert(*event);
    return SUCCESS;
}

} // namespace

extern "C" {

long mock_opencl_calls(const char* kind) {
    std::lock_guard lock(state.mutex);
    return state.counters[kind].calls;
}

uint64_t mock_opencl_take_local() {
    std::lock_guard lock(state.mutex);
    return std::exchange(state.most_local, 0);
}

void mock_opencl_fail(const char* kind, long skipped, long failures) {
    std::lock_guard lock(state.mutex);
    Counter& counter = state.counters[kind];
    counter.first_failure = counter.calls + skipped;
    counter.failures_end = counter.first_failure + failures;
}

Code clEnqueueNDRangeKernel(Object queue, Object kernel, Count axes, const size_t* offset,
                            const size_t* grid, const size_t* group, Count waits,
                            const Object* wait_list, Object* event) {
    note_local_memory(kernel);
    return enqueue("launch", queue, false, event, [&] {
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, grid, group, waits,
                                            wait_list, event);
    });
}

Code clEnqueueWriteBuffer(Object queue, Object buffer, Count blocking, size_t offset, size_t bytes,
                          const void* from, Count waits, const Object* wait_list, Object* event) {
    return enqueue("upload", queue, blocking, event, [&] {
        return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, from, waits,
                                          wait_list, event);
    });
}

Code clEnqueueReadBuffer(Object queue, Object buffer, Count blocking, size_t offset, size_t bytes,
                         void* to, Count waits, const Object* wait_list, Object* event) {
    return enqueue("download", queue, blocking, event, [&] {
        return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, to, waits,
                                         wait_list, event);
    });
}

void* clEnqueueMapBuffer(Object queue, Object buffer, Count blocking, uint64_t flags, size_t offset,
                         size_t bytes, Count waits, const Object* wait_list, Object* event,
                         Code* code) {
    void* start = nullptr;
    *code = enqueue("map", queue, blocking, event, [&] {
        start = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, bytes, waits,
                                         wait_list, event, code);
        return *code;
    });
    return start;
}

Code clEnqueueMarkerWithWaitList(Object queue, Count waits, const Object* wait_list,
                                 Object* event) {
    return enqueue("marker", queue, false, event, [&] {
        return REAL(clEnqueueMarkerWithWaitList)(queue, waits, wait_list, event);
    });
}

Code clFinish(Object queue) {
    count("wait");
    return REAL(clFinish)(queue);
}

Code clWaitForEvents(Count events, const Object* list) {
    count("wait");
    Code code = REAL(clWaitForEvents)(events, list);
    for (Count index = 0; code == SUCCESS && index < events; index++) {
        code = has_failed(list[index]) ? ERROR_FOR_EVENTS_IN_WAIT_LIST : SUCCESS;
    }
    return code;
}

Code clGetEventInfo(Object event, Count name, size_t bytes, void* value, size_t* needed) {
    Code code = REAL(clGetEventInfo)(event, name, bytes, value, needed);
    Code* status = static_cast<Code*>(value);
    if (code == SUCCESS && name == EXECUTION_STATUS && status && *status == COMPLETE &&
        has_failed(event)) {
        *status = OUT_OF_RESOURCES;
    }
    return code;
}

// skel retains no event, so this is an event's end.
Code clReleaseEvent(Object event) {
    count("release");
    {
        std::lock_guard lock(state.mutex);
        state.failed.erase(event);
    }
    return REAL(clReleaseEvent)(event);
}
}
