// Devices, contexts and streams.

#include "driver.h"
#include "settings.h"

#include <cstdio>

thread_local Device* current = nullptr;
std::mutex work_mutex;

namespace {

enum Attribute {
    MULTIPROCESSOR_COUNT = 16,
    COMPUTE_CAPABILITY_MAJOR = 75,
    COMPUTE_CAPABILITY_MINOR = 76,
    MEMORY_POOLS_SUPPORTED = 115,
};

// Every other device lacks memory pools, so that two devices cover both ways to allocate.
Device* make_devices() {
    Device* devices = new Device[settings().devices];
    for (size_t index = 0; index < settings().devices; index += 2) {
        devices[index].has_memory_pools = true;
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

Result check_stream(const Stream* stream) {
    if (!current) {
        return INVALID_CONTEXT;
    }
    return stream && stream->device == current ? SUCCESS : INVALID_HANDLE;
}

extern "C" {

Result cuInit(unsigned) { return settings().devices == 0 ? NO_DEVICE : SUCCESS; }

Result cuDriverGetVersion(int* version) {
    *version = settings().driver_version;
    return SUCCESS;
}

Result cuDeviceGetCount(int* count) {
    *count = static_cast<int>(settings().devices);
    return SUCCESS;
}

Result cuDeviceGet(int* device, int index) {
    *device = index;
    return find(index) ? SUCCESS : INVALID_DEVICE;
}

Result cuDeviceGetName(char* name, int capacity, int device) {
    std::snprintf(name, static_cast<size_t>(capacity), "CUDA stand-in %d", device);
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
    case COMPUTE_CAPABILITY_MAJOR:
        *value = 9;
        return SUCCESS;
    case COMPUTE_CAPABILITY_MINOR:
        *value = 0;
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

Result cuStreamCreate(Stream** stream, unsigned) {
    if (!current) {
        return INVALID_CONTEXT;
    }
    *stream = new Stream{current};
    return SUCCESS;
}

Result cuStreamSynchronize(const Stream* stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    finish_copies();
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
