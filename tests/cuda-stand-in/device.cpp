// Devices, contexts and streams.

#include "driver.h"
#include "order.h"
#include "settings.h"

#include <cstdio>
#include <utility>

thread_local Device* current = nullptr;
std::mutex work_mutex;

namespace {

enum Attribute {
    MULTIPROCESSOR_COUNT = 16,
    KERNEL_EXEC_TIMEOUT = 17,
    COMPUTE_CAPABILITY_MAJOR = 75,
    COMPUTE_CAPABILITY_MINOR = 76,
    MEMORY_POOLS_SUPPORTED = 115,
};

// The contexts beneath the current one.
constexpr int DEEPEST = 16;
thread_local Device* beneath[DEEPEST];
thread_local int depth = 0;

std::atomic<size_t> streams = 0;

// Every other device lacks memory pools, so that two devices cover both ways to allocate.
Device* make_devices() {
    Device* devices = new Device[settings().devices];
    for (size_t index = 0; index < settings().devices; ++index) {
        devices[index].has_memory_pools = index % 2 == 0;
        devices[index].default_stream = {&devices[index], ++streams};
    }
    return devices;
}

// The device with this index, or null.
Device* find(int index) {
    static Device* const devices = make_devices();
    bool exists = index >= 0 && static_cast<size_t>(index) < settings().devices;
    return exists ? &devices[index] : nullptr;
}

} // namespace

Result check_context() { return current ? current->loss.load() : INVALID_CONTEXT; }

Result check_stream(const Stream*& stream) {
    if (Result result = check_context()) {
        return result;
    }
    if (!stream && settings().has_default_stream) {
        stream = &current->default_stream;
    }
    return stream && stream->device == current ? SUCCESS : INVALID_HANDLE;
}

extern "C" {

Result cuInit(unsigned) { return settings().devices == 0 ? NO_DEVICE : SUCCESS; }

Result cuDriverGetVersion(int* version) {
    *version = settings().driver_version;
    return SUCCESS;
}

// The real NVRTC asks for the driver's private functions, and does without them.
Result cuGetExportTable(const void** table, const void*) {
    *table = nullptr;
    return NOT_SUPPORTED;
}

// It knows only the errors that tests inject.
Result cuGetErrorName(int result, const char** name) {
    *name = result == 700   ? "CUDA_ERROR_ILLEGAL_ADDRESS"
            : result == 702 ? "CUDA_ERROR_LAUNCH_TIMEOUT"
            : result == 999 ? "CUDA_ERROR_UNKNOWN"
                            : nullptr;
    return *name ? SUCCESS : INVALID_VALUE;
}

Result cuGetErrorString(int result, const char** text) { return cuGetErrorName(result, text); }

Result cuDeviceGetCount(int* count) {
    *count = static_cast<int>(settings().devices);
    return SUCCESS;
}

Result cuDeviceGet(int* device, int index) {
    *device = index;
    return find(index) ? SUCCESS : INVALID_DEVICE;
}

// Like GPUs of one model, all have one name, and so share their entries in the program cache.
Result cuDeviceGetName(char* name, int capacity, int device) {
    std::snprintf(name, static_cast<size_t>(capacity), "CUDA stand-in");
    return find(device) ? SUCCESS : INVALID_DEVICE;
}

Result cuDeviceTotalMem_v2(size_t* bytes, int device) {
    *bytes = settings().memory;
    return find(device) ? SUCCESS : INVALID_DEVICE;
}

Result cuDeviceGetAttribute(int* value, int attribute, int index) {
    const Device* device = find(index);
    if (!device) {
        return INVALID_DEVICE;
    }
    switch (attribute) {
    case MULTIPROCESSOR_COUNT:
        *value = 4;
        return SUCCESS;
    case KERNEL_EXEC_TIMEOUT:
        *value = settings().has_watchdog;
        return SUCCESS;
    case COMPUTE_CAPABILITY_MAJOR:
        *value = settings().architecture / 10;
        return SUCCESS;
    case COMPUTE_CAPABILITY_MINOR:
        *value = settings().architecture % 10;
        return SUCCESS;
    case MEMORY_POOLS_SUPPORTED:
        *value = device->has_memory_pools;
        return SUCCESS;
    default:
        return NOT_SUPPORTED;
    }
}

Result cuDevicePrimaryCtxRetain(Device** context, int device) {
    *context = find(device);
    return *context ? SUCCESS : INVALID_DEVICE;
}

Result cuDevicePrimaryCtxRelease_v2(int device) { return find(device) ? SUCCESS : INVALID_DEVICE; }

Result cuCtxSetCurrent(Device* context) {
    current = context;
    return SUCCESS;
}

Result cuCtxGetCurrent(Device** context) {
    *context = current;
    return SUCCESS;
}

Result cuCtxPushCurrent_v2(Device* context) {
    if (!context || depth == DEEPEST) {
        return INVALID_VALUE;
    }
    if (Result result = count(Call::PUSH)) {
        return result;
    }
    beneath[depth++] = std::exchange(current, context);
    hold(Call::PUSH, 1);
    return SUCCESS;
}

Result cuCtxPopCurrent_v2(Device** context) {
    if (!current) {
        return INVALID_CONTEXT;
    }
    *context = std::exchange(current, depth > 0 ? beneath[--depth] : nullptr);
    hold(Call::PUSH, -1);
    return SUCCESS;
}

Result cuStreamCreate(Stream** stream, unsigned) {
    if (Result result = check_context()) {
        return result;
    }
    *stream = new Stream{current, ++streams};
    return SUCCESS;
}

Result cuStreamQuery(const Stream* stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    return finished_copies() == queued_copies() ? SUCCESS : NOT_READY;
}

Result cuStreamSynchronize(const Stream* stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    finish_copies();
    come_after(nullptr, progress_of(stream));
    return count(Call::WAIT);
}

Result cuCtxSynchronize() {
    if (Result result = check_context()) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    finish_copies();
    come_after_all();
    return count(Call::WAIT);
}

Result cuStreamDestroy_v2(const Stream* stream) {
    Result result = check_stream(stream);
    if (result == SUCCESS) {
        delete stream;
    }
    return result;
}
}
