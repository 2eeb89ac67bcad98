// What the parts of the stand-in libcuda.so share.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

// The values of CUresult that the stand-in returns.
enum Result : int {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    INVALID_HANDLE = 400,
    NOT_FOUND = 500,
    NOT_READY = 600,
    NOT_SUPPORTED = 801,
};

constexpr unsigned MAX_BLOCK_SIZE = 1024;
constexpr unsigned MAX_GRID_SIZE = 0x7fffffff;
constexpr unsigned MAX_GRID_SIZE_YZ = 0xffff;

struct Device;

struct Stream {
    const Device* device = nullptr;
    // No other stream has had it. The first is 1.
    size_t number = 0;
};

// A device, which is also its own primary context.
struct Device {
    bool has_memory_pools = false;
    size_t allocated = 0;
    // The error that has ended the context, which every later call gives.
    std::atomic<Result> loss = SUCCESS;
    Stream default_stream;
};

// The device of this thread's context, or null.
extern thread_local Device* current;

// Held by every call that touches device memory, so work runs in the order of the calls.
extern std::mutex work_mutex;

// Succeeds if this thread has a context that has not ended.
Result check_context();

// The same, if `stream` belongs to it. Null becomes the default stream, if the settings allow that.
Result check_stream(const Stream*& stream);

// The kinds of call that tests can count, and make fail.
enum class Call {
    ALLOCATE,
    COMPILE,
    LOAD,
    LAUNCH,
    UPLOAD,
    DOWNLOAD,
    WAIT,
    EVENT,
    PIN,
    PAGEABLE,
    PUSH,
    KERNEL,
    GRAPH,
    RACE,
};

// Counts a call, and gives the failure that a test has asked for, if any.
Result count(Call call);

// Notes that something which such a call makes was made or destroyed.
void hold(Call call, long change);

// The bytes of each device that other processes leave to this one.
size_t available_memory();

// The functions below need `work_mutex`.

// The start of the allocation that holds this byte, or null.
const char* allocation_of(const char* byte);

// Whether the range lies inside one allocation of the current device.
bool is_allocated(const char* start, size_t bytes);

// How many copies the process has queued, and how many of them are done.
size_t queued_copies();
size_t finished_copies();

// Does the queued copies up to this number.
void finish_copies(size_t position = SIZE_MAX);
