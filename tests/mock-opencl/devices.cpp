// Devices that describe themselves as SKEL_MOCK_DEVICES says. docs/software-devices.md lists its words.

#include "opencl.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <set>
#include <sstream>
#include <string>

extern "C" {
Code clGetDeviceIDs(Object, uint64_t, Count, Object*, Count*);
Code clGetDeviceInfo(Object, Count, size_t, void*, size_t*);
}

namespace {

constexpr Count TYPE = 0x1000;
constexpr Count SINGLE_FP_CONFIG = 0x101B;
constexpr Count PROFILE = 0x102E;
constexpr Count PLATFORM = 0x1031;
constexpr Count DOUBLE_FP_CONFIG = 0x1032;
constexpr Count OPENCL_C_VERSION = 0x103D;
constexpr uint64_t ALL_TYPES = 0xFFFFFFFF;
constexpr Code INVALID_VALUE = -30;

struct Bit {
    const char* word;
    uint64_t value;
};

constexpr Bit TYPES[] = {{"cpu", 1 << 1}, {"gpu", 1 << 2}, {"accelerator", 1 << 3}};
constexpr Bit FLOAT_FLAGS[] = {{"no-subnormals", 1 << 0},
                               {"no-infinities", 1 << 1},
                               {"no-nearest", 1 << 2},
                               {"no-fma", 1 << 5},
                               {"loose-division", 1 << 7}};
constexpr uint64_t ALL_FLOAT_FLAGS = 0xBF;

using Words = std::set<std::string>;

// The entry of the variable that has the device's place in its platform.
Words words_for(Object device) {
    Object platform = nullptr, devices[16];
    Count count = 0;
    REAL(clGetDeviceInfo)(device, PLATFORM, sizeof platform, &platform, nullptr);
    REAL(clGetDeviceIDs)(platform, ALL_TYPES, std::size(devices), devices, &count);
    const char* variable = std::getenv("SKEL_MOCK_DEVICES");
    std::istringstream entries(variable ? variable : "");
    std::string entry;
    for (size_t index = 0; index < std::min<size_t>(count, std::size(devices)); index++) {
        if (std::getline(entries, entry, ',') && devices[index] == device) {
            std::istringstream words(entry);
            return {std::istream_iterator<std::string>(words), {}};
        }
    }
    return {};
}

template <size_t N> uint64_t named_bits(const Bit (&bits)[N], const Words& words) {
    uint64_t named = 0;
    for (const Bit& bit : bits) {
        named |= words.count(bit.word) ? bit.value : 0;
    }
    return named;
}

std::string bytes_of(uint64_t number) { return {reinterpret_cast<char*>(&number), sizeof number}; }

std::string bytes_of_text(const char* text) { return {text, std::strlen(text) + 1}; }

// Empty if the real driver is to answer.
std::string answer(Count name, const Words& words) {
    if (name == TYPE && named_bits(TYPES, words) != 0) {
        return bytes_of(named_bits(TYPES, words));
    } else if (name == SINGLE_FP_CONFIG) {
        return bytes_of(ALL_FLOAT_FLAGS & ~named_bits(FLOAT_FLAGS, words));
    } else if (name == DOUBLE_FP_CONFIG && words.count("no-f64")) {
        return bytes_of(0);
    } else if (name == OPENCL_C_VERSION && words.count("c-1.1")) {
        return bytes_of_text("OpenCL C 1.1 ");
    } else if (name == PROFILE && words.count("embedded")) {
        return bytes_of_text("EMBEDDED_PROFILE");
    }
    return {};
}

} // namespace

Code clGetDeviceInfo(Object device, Count name, size_t bytes, void* value, size_t* needed) {
    std::string lie = answer(name, words_for(device));
    if (lie.empty()) {
        return REAL(clGetDeviceInfo)(device, name, bytes, value, needed);
    } else if (value && bytes < lie.size()) {
        return INVALID_VALUE;
    }
    if (value) {
        lie.copy(static_cast<char*>(value), lie.size());
    }
    if (needed) {
        *needed = lie.size();
    }
    return SUCCESS;
}
