// What the NVRTC shim hands to the driver in place of a cubin: this mark, then a
// C++ translation unit, then a zero byte.
#pragma once

#include <string>
#include <string_view>

constexpr std::string_view IMAGE_MARK = "// skel stand-in image\n";

// The name under which a trace keeps the real cubin for an image.
inline std::string cubin_name(std::string_view image) {
    return std::to_string(std::hash<std::string_view>()(image)) + ".cubin";
}
