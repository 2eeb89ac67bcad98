// The few types and numbers of the OpenCL API that the mock needs, and the way to the real loader.

#pragma once

#include <cstddef>
#include <cstdint>
#include <dlfcn.h>

using Object = void*;
using Code = int32_t;
using Count = uint32_t;

constexpr Code SUCCESS = 0;

// The loader's function of this name, which has the type of the mock's.
template <typename Function> Function* from_loader(const char* name) {
    static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    return reinterpret_cast<Function*>(dlsym(loader, name));
}

#define REAL(function) from_loader<decltype(function)>(#function)
