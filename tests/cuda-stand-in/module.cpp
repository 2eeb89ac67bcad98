// Modules and launches.

#include "module.h"
#include "block.h"
#include "compiler.h"
#include "image.h"
#include "order.h"
#include "sectors.h"
#include "settings.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <list>

using stand_in::Index;

struct Module {
    const Device* device;
    void* library;
    std::string cubin;
    std::list<Function> functions;
};

namespace {

constexpr stand_in::Services SERVICES = {run_grid, barrier, exchange, end_thread, publish, touch};

// Prints a line for a launch. It ends with the parameters as they lie in a GPU's constant bank.
void trace(const Function& function, Index grid, unsigned threads, void* const* parameters) {
    std::printf("launch %s %s %u %u %u %u %zu ", function.cubin.c_str(), function.name.c_str(),
                grid.x, grid.y, grid.z, threads, take_sectors());
    for (size_t k = 0, offset = 0; unsigned size = function.entry->sizes[k]; ++k) {
        for (; offset % function.entry->alignments[k] != 0; ++offset) {
            std::printf("00");
        }
        for (unsigned at = 0; at < size; ++at, ++offset) {
            std::printf("%02x", static_cast<const unsigned char*>(parameters[k])[at]);
        }
    }
    std::puts("");
    std::fflush(stdout);
}

} // namespace

Result check_launch(const Function* function, Index grid, Index block) {
    if (function->device != current) {
        return INVALID_HANDLE;
    }
    auto is_within = [](unsigned size, unsigned most) { return size != 0 && size <= most; };
    if (!is_within(grid.x, MAX_GRID_SIZE) || !is_within(grid.y, MAX_GRID_SIZE_YZ) ||
        !is_within(grid.z, MAX_GRID_SIZE_YZ) || !is_within(block.x, MAX_BLOCK_SIZE)) {
        return INVALID_VALUE;
    }
    return block.y == 1 && block.z == 1 ? SUCCESS : NOT_SUPPORTED;
}

void run_launch(const Function& function, Index grid, unsigned threads, void* const* parameters,
                const Stream* stream) {
    std::lock_guard lock(work_mutex);
    finish_copies();
    for (size_t k = 0; unsigned size = function.entry->sizes[k]; ++k) {
        const char* pointer = nullptr;
        if (size == sizeof pointer) {
            std::memcpy(&pointer, parameters[k], size);
            use_in_order(stream, pointer);
        }
    }
    if (Result result = count(Call::KERNEL)) {
        current->loss = result;
        return;
    }
    function.entry->launch(parameters, grid, threads, &SERVICES);
    if (settings().trace) {
        trace(function, grid, threads, parameters);
    }
}

constexpr int MAX_THREADS_PER_BLOCK_ATTRIBUTE = 0;

extern "C" {

Result cuModuleLoadData(Module** module, const char* image) {
    if (Result result = check_context()) {
        return result;
    }
    if (std::strncmp(image, IMAGE_MARK.data(), IMAGE_MARK.size()) != 0) {
        std::fputs("CUDA stand-in: the image is not from the stand-in's libnvrtc.so\n", stderr);
        return INVALID_IMAGE;
    }
    if (Result result = count(Call::LOAD)) {
        return result;
    }
    auto path = compile(image);
    if (!path) {
        std::fputs("CUDA stand-in: g++ could not compile a program\n", stderr);
        return INVALID_IMAGE;
    }
    void* library = dlopen(path->c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        std::fprintf(stderr, "CUDA stand-in: %s\n", dlerror());
        return INVALID_IMAGE;
    }
    *module = new Module{current, library, cubin_name(image), {}};
    hold(Call::LOAD, 1);
    return SUCCESS;
}

Result cuModuleUnload(Module* module) {
    if (module->device != current) {
        return INVALID_CONTEXT;
    }
    dlclose(module->library);
    delete module;
    hold(Call::LOAD, -1);
    return SUCCESS;
}

Result cuModuleGetFunction(Function** function, Module* module, const char* name) {
    const void* symbol = dlsym(module->library, (std::string("stand_in_") + name).c_str());
    if (!symbol) {
        return NOT_FOUND;
    }
    std::lock_guard lock(work_mutex);
    const auto* entry = static_cast<const stand_in::Entry*>(symbol);
    module->functions.push_back({module->device, entry, name, module->cubin});
    *function = &module->functions.back();
    return SUCCESS;
}

Result cuFuncGetAttribute(int* value, int attribute, const Function*) {
    *value = MAX_BLOCK_SIZE;
    return attribute == MAX_THREADS_PER_BLOCK_ATTRIBUTE ? SUCCESS : NOT_SUPPORTED;
}

Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const Function*, int size, size_t) {
    if (size <= 0) {
        return INVALID_VALUE;
    }
    *blocks = std::min(32, 2048 / size);
    return SUCCESS;
}

Result cuLaunchKernel(const Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      const Stream* stream, void* const* parameters, const void* const* extra) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    Index grid = {grid_x, grid_y, grid_z};
    if (Result result = check_launch(function, grid, {block_x, block_y, block_z})) {
        return result;
    }
    if (shared_bytes != 0 || extra) {
        return NOT_SUPPORTED;
    }
    if (Result result = count(Call::LAUNCH)) {
        return result;
    }
    run_launch(*function, grid, block_x, parameters, stream);
    return SUCCESS;
}
}
