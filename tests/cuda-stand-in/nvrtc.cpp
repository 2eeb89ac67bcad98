// A libnvrtc.so.13 that stands in front of the real one. The real compiler does all
// its work, and the cubin is then swapped for the source that the stand-in driver needs.
// A copy whose name ends in .12 poses as NVRTC 12.0.

#include "driver.h"
#include "image.h"
#include "settings.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

using Program = struct Opaque*;

extern "C" int nvrtcCreateProgram(Program*, const char*, const char*, int, const char* const*,
                                  const char* const*);
extern "C" int nvrtcCompileProgram(Program program, int count, const char* const* options);
extern "C" int nvrtcDestroyProgram(Program* program);
extern "C" int nvrtcGetProgramLogSize(Program program, size_t* size);
extern "C" int nvrtcGetProgramLog(Program program, char* log);
extern "C" int nvrtcGetPTXSize(Program program, size_t* size);
extern "C" int nvrtcGetPTX(Program program, char* ptx);

// The real library's function of the same name.
#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(real_library(), #name))

namespace {

constexpr int INVALID_OPTION = 5;
constexpr int COMPILATION_FAILED = 6;

// What NVRTC 12.0 compiles for.
constexpr int ARCHITECTURES_OF_12[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

// The folder of libcuda.so has a link to it.
void* real_library() {
    static void* const library = dlopen("libnvrtc-real.so", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        std::fprintf(stderr, "CUDA stand-in: %s\n", dlerror());
        std::abort();
    }
    return library;
}

bool poses_as_12() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(&poses_as_12), &info);
    return std::strcmp(std::strrchr(info.dli_fname, '.'), ".12") == 0;
}

std::mutex sources_mutex;
std::map<Program, std::string> sources;

std::string source_of(Program program) {
    std::lock_guard lock(sources_mutex);
    return sources[program];
}

// The source, followed by a launcher for each kernel that the real compiler found.
std::string image(Program program) {
    std::string text = std::string(IMAGE_MARK) + source_of(program) + "\n";
    size_t size = 0;
    REAL(nvrtcGetPTXSize)(program, &size);
    std::string ptx(size, '\0');
    REAL(nvrtcGetPTX)(program, ptx.data());

    std::istringstream words(ptx);
    for (std::string word; words >> word;) {
        if (word == ".entry" && words >> word) {
            text += "STAND_IN_ENTRY(" + word.substr(0, word.find('(')) + ")\n";
        }
    }
    return text;
}

// The assembler's warning about what SKEL_STAND_IN_FORBID names, or null.
const char* forbidden() {
    const char* text = std::getenv("SKEL_STAND_IN_FORBID");
    if (!text) {
        return nullptr;
    }
    if (std::strcmp(text, "spills") == 0) {
        return "--ptxas-options=--warn-on-spills";
    }
    if (std::strcmp(text, "local") == 0) {
        return "--ptxas-options=--warn-on-local-memory-usage";
    }
    std::fputs("CUDA stand-in: SKEL_STAND_IN_FORBID must be spills or local\n", stderr);
    std::abort();
}

// Whether the source compiles for an old and a new GPU without that warning.
bool is_clean(const std::string& source, std::vector<const char*> options, const char* warning) {
    auto is_replaced = [](std::string_view option) {
        return option == "--disable-warnings" || option.rfind("--gpu-architecture", 0) == 0;
    };
    options.erase(std::remove_if(options.begin(), options.end(), is_replaced), options.end());
    options.insert(options.end(), {warning, "--ptxas-options=--warning-as-error", "--diag-suppress=177,550", nullptr});
    for (const char* architecture : {"--gpu-architecture=sm_75", "--gpu-architecture=sm_90"}) {
        options.back() = architecture;
        Program copy = nullptr;
        REAL(nvrtcCreateProgram)(&copy, source.c_str(), "strict.cu", 0, nullptr, nullptr);
        int status = REAL(nvrtcCompileProgram)(copy, int(options.size()), options.data());
        if (status != SUCCESS) {
            size_t size = 0;
            nvrtcGetProgramLogSize(copy, &size);
            std::string log(size, '\0');
            nvrtcGetProgramLog(copy, log.data());
            std::fprintf(stderr, "%s\nCUDA stand-in: with %s,\n%s\n", source.c_str(), architecture,
                         log.c_str());
        }
        REAL(nvrtcDestroyProgram)(&copy);
        if (status != SUCCESS) {
            return false;
        }
    }
    return true;
}

} // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor) {
    *major = 12;
    *minor = 0;
    return poses_as_12() ? SUCCESS : REAL(nvrtcVersion)(major, minor);
}

int nvrtcGetNumSupportedArchs(int* count) {
    *count = std::size(ARCHITECTURES_OF_12);
    return poses_as_12() ? SUCCESS : REAL(nvrtcGetNumSupportedArchs)(count);
}

int nvrtcGetSupportedArchs(int* architectures) {
    if (!poses_as_12()) {
        return REAL(nvrtcGetSupportedArchs)(architectures);
    }
    std::copy(std::begin(ARCHITECTURES_OF_12), std::end(ARCHITECTURES_OF_12), architectures);
    return SUCCESS;
}

const char* nvrtcGetErrorString(int status) { return REAL(nvrtcGetErrorString)(status); }

int nvrtcGetProgramLogSize(Program program, size_t* size) {
    return REAL(nvrtcGetProgramLogSize)(program, size);
}

int nvrtcGetProgramLog(Program program, char* log) {
    return REAL(nvrtcGetProgramLog)(program, log);
}

int nvrtcCreateProgram(Program* program, const char* source, const char* name, int header_count,
                       const char* const* headers, const char* const* header_names) {
    int status =
        REAL(nvrtcCreateProgram)(program, source, name, header_count, headers, header_names);
    if (status == SUCCESS) {
        std::lock_guard lock(sources_mutex);
        sources[*program] = source;
        hold(Call::COMPILE, 1);
    }
    return status;
}

int nvrtcDestroyProgram(Program* program) {
    {
        std::lock_guard lock(sources_mutex);
        hold(Call::COMPILE, -static_cast<long>(sources.erase(*program)));
    }
    return REAL(nvrtcDestroyProgram)(program);
}

// The stand-in never contracts, so it would hide the loss of this option.
int nvrtcCompileProgram(Program program, int count, const char* const* options) {
    auto stops_contraction = [](std::string_view option) { return option == "--fmad=false"; };
    if (std::none_of(options, options + count, stops_contraction)) {
        std::fputs("CUDA stand-in: programs must be compiled with --fmad=false\n", stderr);
        return INVALID_OPTION;
    }
    if (int status = ::count(Call::COMPILE)) {
        return status;
    }
    std::vector<const char*> passed(options, options + count);
    if (poses_as_12()) {
        auto is_target = [](std::string_view option) { return option.rfind("--gpu-arch", 0) == 0; };
        std::replace_if(passed.begin(), passed.end(), is_target, "--gpu-architecture=sm_90");
    }
    int status = REAL(nvrtcCompileProgram)(program, count, passed.data());
    const char* warning = forbidden();
    if (status == SUCCESS && warning && !is_clean(source_of(program), passed, warning)) {
        return COMPILATION_FAILED;
    }
    return status;
}

int nvrtcGetCUBINSize(Program program, size_t* size) {
    int status = REAL(nvrtcGetCUBINSize)(program, size);
    if (status == SUCCESS && *size != 0) {
        *size = image(program).size() + 1;
    }
    return status;
}

int nvrtcGetCUBIN(Program program, char* cubin) {
    size_t size = 0;
    int status = REAL(nvrtcGetCUBINSize)(program, &size);
    if (status == SUCCESS && size != 0) {
        std::string text = image(program);
        std::memcpy(cubin, text.c_str(), text.size() + 1);
        if (settings().trace) {
            std::string real(size, '\0');
            REAL(nvrtcGetCUBIN)(program, real.data());
            std::ofstream(std::string(settings().trace) + "/" + cubin_name(text)) << real;
        }
    }
    return status;
}
}
