// What the NVRTC shim hands to the driver in place of a cubin: this mark, then a
// C++ translation unit, then a zero byte.
#pragma once

#include <string_view>

constexpr std::string_view IMAGE_MARK = "// skel stand-in image\n";
