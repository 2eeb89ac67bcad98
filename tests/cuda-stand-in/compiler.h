// Turns a program's text into a shared library.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

// Compiles `source` behind kernel.h, or finds it in the cache beside libcuda.so.
// If g++ fails, its messages are on standard error and there is no path.
std::optional<std::filesystem::path> compile(std::string_view source);
