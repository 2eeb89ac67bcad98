// Pinned host memory, and copies. A copy to or from pinned memory is put off until
// something depends on it, so a host that touches that memory too early gets wrong data.

#include "driver.h"
#include "order.h"

#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>

namespace {

struct Copy {
    void* to;
    const void* from;
    size_t bytes;
};

// They are never destroyed, since other threads may run during exit.
auto& waiting = *new std::deque<Copy>;
auto& pinned_sizes = *new std::map<const char*, size_t>;
size_t finished = 0;

bool is_pinned(const char* start, size_t bytes) {
    auto next = pinned_sizes.upper_bound(start);
    if (next == pinned_sizes.begin()) {
        return false;
    }
    const auto& [base, size] = *std::prev(next);
    return static_cast<size_t>(start - base) + bytes <= size;
}

Result queue(Call call, Copy copy, const char* on_host, const char* on_device,
             const Stream* stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    if (Result result = count(call)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    if (!is_allocated(on_device, copy.bytes)) {
        return INVALID_VALUE;
    }
    use_in_order(stream, on_device);
    waiting.push_back(copy);
    // CUDA may wait for the stream when it copies pageable memory.
    if (!is_pinned(on_host, copy.bytes)) {
        count(Call::PAGEABLE);
        count(Call::WAIT);
        finish_copies();
    }
    return SUCCESS;
}

} // namespace

size_t queued_copies() { return finished + waiting.size(); }

size_t finished_copies() { return finished; }

void finish_copies(size_t position) {
    for (; finished < position && !waiting.empty(); ++finished) {
        std::memcpy(waiting.front().to, waiting.front().from, waiting.front().bytes);
        waiting.pop_front();
    }
}

extern "C" {

Result cuMemHostAlloc(char** pointer, size_t bytes, unsigned) {
    if (Result result = check_context()) {
        return result;
    }
    if (Result result = count(Call::PIN)) {
        return result;
    }
    *pointer = static_cast<char*>(std::malloc(bytes));
    if (!*pointer) {
        return OUT_OF_MEMORY;
    }
    std::lock_guard lock(work_mutex);
    pinned_sizes[*pointer] = bytes;
    hold(Call::PIN, 1);
    return SUCCESS;
}

Result cuMemFreeHost(char* pointer) {
    if (Result result = check_context()) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    if (pinned_sizes.erase(pointer) == 0) {
        return INVALID_VALUE;
    }
    std::free(pointer);
    hold(Call::PIN, -1);
    return SUCCESS;
}

Result cuMemcpyHtoDAsync_v2(char* to, const char* from, size_t bytes, const Stream* stream) {
    return queue(Call::UPLOAD, {to, from, bytes}, from, to, stream);
}

Result cuMemcpyDtoHAsync_v2(char* to, const char* from, size_t bytes, const Stream* stream) {
    return queue(Call::DOWNLOAD, {to, from, bytes}, to, from, stream);
}
}
