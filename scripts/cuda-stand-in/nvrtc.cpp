// A libnvrtc.so that stands in front of the real one. The real compiler does all
// its work, and the cubin is then swapped for the source that the stand-in driver
// needs. Functions that are not defined here resolve to the real library.

#include "driver.h"
#include "image.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <map>
#include <mutex>
#include <sstream>
#include <string>

using Program = struct Opaque*;

extern "C" int nvrtcGetPTXSize(Program program, size_t* size);
extern "C" int nvrtcGetPTX(Program program, char* ptx);

// The real library's function of the same name.
#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))

namespace {

constexpr int INVALID_OPTION = 5;

std::mutex sources_mutex;
std::map<Program, std::string> sources;

// The source, followed by a launcher for each kernel that the real compiler found.
std::string image(Program program) {
    std::string text(IMAGE_MARK);
    {
        std::lock_guard lock(sources_mutex);
        text += sources[program] + "\n";
    }
    size_t size = 0;
    nvrtcGetPTXSize(program, &size);
    std::string ptx(size, '\0');
    nvrtcGetPTX(program, ptx.data());

    std::istringstream words(ptx);
    for (std::string word; words >> word;) {
        if (word == ".entry" && words >> word) {
            text += "STAND_IN_ENTRY(" + word.substr(0, word.find('(')) + ")\n";
        }
    }
    return text;
}

} // namespace

extern "C" {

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
    return REAL(nvrtcCompileProgram)(program, count, options);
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
    }
    return status;
}
}
