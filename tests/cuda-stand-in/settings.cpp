#include "settings.h"

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

[[noreturn]] void reject(const char* variable, const char* expected) {
    std::fprintf(stderr, "CUDA stand-in: %s must be %s\n", variable, expected);
    std::abort();
}

size_t number(const char* variable, size_t otherwise) {
    const char* text = std::getenv(variable);
    if (!text) {
        return otherwise;
    }
    size_t value = 0;
    const char* end = text + std::strlen(text);
    auto parsed = std::from_chars(text, end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
        reject(variable, "a whole number");
    }
    return value;
}

bool is_reverse(const char* variable) {
    const char* text = std::getenv(variable);
    std::string_view order = text ? text : "forward";
    if (order != "forward" && order != "reverse") {
        reject(variable, "forward or reverse");
    }
    return order == "reverse";
}

} // namespace

const Settings& settings() {
    static const Settings values = {
        number("SKEL_STAND_IN_DEVICES", 1),
        number("SKEL_STAND_IN_MEMORY", size_t{4} << 30),
        static_cast<int>(number("SKEL_STAND_IN_VERSION", 13000)),
        is_reverse("SKEL_STAND_IN_ORDER"),
        static_cast<int>(number("SKEL_STAND_IN_ARCHITECTURE", 90)),
        number("SKEL_STAND_IN_WATCHDOG", 0) != 0,
        number("SKEL_STAND_IN_LARGEST", SIZE_MAX),
        number("SKEL_STAND_IN_LAG", 0),
        number("SKEL_STAND_IN_DEFAULT_STREAM", 0) != 0,
        std::getenv("SKEL_STAND_IN_TRACE"),
    };
    return values;
}
