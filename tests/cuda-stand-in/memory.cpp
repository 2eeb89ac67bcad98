// Device memory: host pages that start as garbage and end at a guard page.

#include "driver.h"
#include "order.h"
#include "settings.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace {

// Huge as an integer and as a float, so that no sum absorbs it.
constexpr int GARBAGE = 0x7f;

struct Allocation {
    const Device* device;
    size_t bytes;
    void* mapping;
    size_t mapped_bytes;
};

// By first byte. It is never destroyed, since other threads may run during exit.
auto& allocations = *new std::map<const char*, Allocation>;

// With no stream, the host frees it.
Result release(const char* pointer, const Stream* stream) {
    std::lock_guard lock(work_mutex);
    auto found = allocations.find(pointer);
    if (found == allocations.end() || found->second.device != current) {
        return INVALID_VALUE;
    }
    finish_copies();
    free_in_order(stream, pointer);
    munmap(found->second.mapping, found->second.mapped_bytes);
    current->allocated -= found->second.bytes;
    allocations.erase(found);
    hold(Call::ALLOCATE, -1);
    return SUCCESS;
}

Result check_pool(const Stream*& stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    return current->has_memory_pools ? SUCCESS : NOT_SUPPORTED;
}

} // namespace

const char* allocation_of(const char* byte) {
    auto next = allocations.upper_bound(byte);
    if (next == allocations.begin()) {
        return nullptr;
    }
    const auto& [base, allocation] = *std::prev(next);
    return static_cast<size_t>(byte - base) < allocation.bytes ? base : nullptr;
}

bool is_allocated(const char* start, size_t bytes) {
    const char* base = allocation_of(start);
    if (!base) {
        return false;
    }
    const Allocation& allocation = allocations.at(base);
    return allocation.device == current && bytes <= allocation.bytes - (start - base);
}

extern "C" {

Result cuMemAlloc_v2(char** pointer, size_t bytes) {
    if (Result result = check_context()) {
        return result;
    }
    if (bytes == 0) {
        return INVALID_VALUE;
    }
    if (Result result = count(Call::ALLOCATE)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    size_t free = available_memory() - std::min(available_memory(), current->allocated);
    if (bytes > free || bytes > settings().largest_buffer) {
        return OUT_OF_MEMORY;
    }
    size_t page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    size_t usable = (bytes + page - 1) / page * page;
    void* mapping =
        mmap(nullptr, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return OUT_OF_MEMORY;
    }
    char* guard = static_cast<char*>(mapping) + usable;
    if (mprotect(guard, page, PROT_NONE) != 0) {
        munmap(mapping, usable + page);
        return OUT_OF_MEMORY;
    }
    std::memset(mapping, GARBAGE, usable);
    // The widest access is of 16 bytes, and the real driver aligns further.
    *pointer = guard - (bytes + 15) / 16 * 16;
    allocations[*pointer] = {current, bytes, mapping, usable + page};
    current->allocated += bytes;
    hold(Call::ALLOCATE, 1);
    return SUCCESS;
}

// CUDA may wait for the device here.
Result cuMemFree_v2(const char* pointer) {
    count(Call::WAIT);
    return current ? release(pointer, nullptr) : INVALID_CONTEXT;
}

Result cuMemAllocAsync(char** pointer, size_t bytes, const Stream* stream) {
    Result result = check_pool(stream);
    return result == SUCCESS ? cuMemAlloc_v2(pointer, bytes) : result;
}

Result cuMemFreeAsync(const char* pointer, const Stream* stream) {
    Result result = check_pool(stream);
    return result == SUCCESS ? release(pointer, stream) : result;
}
}
