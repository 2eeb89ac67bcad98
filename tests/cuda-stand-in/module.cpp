// Modules and launches.

#include "block.h"
#include "compiler.h"
#include "driver.h"
#include "image.h"
#include "settings.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <list>
#include <string>

// What STAND_IN_ENTRY in kernel.h defines for each kernel.
using Launcher = void (*)(void** parameters, unsigned blocks, unsigned threads, bool reverse,
                          decltype(&run_block), decltype(&barrier));

struct Function {
    const Device* device;
    Launcher launcher;
};

struct Module {
    const Device* device;
    void* library;
    std::list<Function> functions;
};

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
    *module = new Module{current, library, {}};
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
    void* symbol = dlsym(module->library, (std::string("stand_in_") + name).c_str());
    if (!symbol) {
        return NOT_FOUND;
    }
    std::lock_guard lock(work_mutex);
    module->functions.push_back({module->device, reinterpret_cast<Launcher>(symbol)});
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
                      const Stream* stream, void** parameters, const void* const* extra) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    if (function->device != current) {
        return INVALID_HANDLE;
    }
    if (grid_x == 0 || grid_x > MAX_GRID_SIZE || block_x == 0 || block_x > MAX_BLOCK_SIZE) {
        return INVALID_VALUE;
    }
    if (grid_y != 1 || grid_z != 1 || block_y != 1 || block_z != 1 || shared_bytes != 0 || extra) {
        return NOT_SUPPORTED;
    }
    if (Result result = count(Call::LAUNCH)) {
        return result;
    }
    std::lock_guard lock(work_mutex);
    finish_copies();
    // A kernel runs after its launch has returned, so only later calls see that it failed.
    if (Result result = count(Call::KERNEL)) {
        current->loss = result;
        return SUCCESS;
    }
    function->launcher(parameters, grid_x, block_x, settings().reverse, run_block, barrier);
    return SUCCESS;
}
}
