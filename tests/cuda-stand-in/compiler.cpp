#include "compiler.h"
#include "settings.h"

#include <cerrno>
#include <dlfcn.h>
#include <fstream>
#include <spawn.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace fs = std::filesystem;

namespace {

// Each access calls a function of kernel.h. As on a GPU, a struct is copied whole.
const char* const TRACING[] = {"-fno-sanitize=alignment", "-fsanitize=thread", "-fno-tree-sra",
                               "--param=tsan-instrument-func-entry-exit=0"};

// The folder of libcuda.so. A changed stand-in is built in a new one, with an empty cache.
fs::path home() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(&home), &info);
    return fs::path(info.dli_fname).parent_path();
}

bool run(std::vector<const char*> command) {
    command.push_back(nullptr);
    pid_t child = 0;
    char* const* arguments = const_cast<char* const*>(command.data());
    if (posix_spawnp(&child, command[0], nullptr, nullptr, arguments, environ) != 0) {
        return false;
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

} // namespace

std::optional<fs::path> compile(std::string_view source) {
    std::string key = std::to_string(std::hash<std::string_view>()(source));
    key += settings().trace ? "-traced" : "";
    fs::path cache = home() / "modules";
    fs::path library = cache / (key + ".so");
    std::error_code error;
    if (fs::exists(library, error)) {
        return library;
    }

    // Each thread works under its own names and renames at the end, so the cache needs no lock.
    std::string draft = cache / (key + "-" + std::to_string(gettid()));
    std::string input = draft + ".cpp";
    std::string output = draft + ".so";
    std::string header = home() / "kernel.h";
    fs::create_directories(cache, error);
    std::ofstream(input) << source;
    // Without -frounding-math, GCC 12 takes `0.0f - (float)n` for a negation, which gives -0 if n is 0.
    std::vector<const char*> command = {
        "g++", "-std=c++17", "-O1", "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing",
        "-frounding-math", "-fsanitize=alignment", "-fsanitize-undefined-trap-on-error", "-fno-exceptions",
        "-fno-threadsafe-statics", "-fvisibility=hidden", "-w", "-pipe", "-fPIC", "-shared", "-nodefaultlibs", "-include",
        header.c_str(), input.c_str(), "-o", output.c_str(), "-lm", "-lc", "-lgcc"};
    if (settings().trace) {
        command.insert(command.end(), std::begin(TRACING), std::end(TRACING));
    }
    if (!run(command)) {
        return std::nullopt;
    }
    fs::rename(input, cache / (key + ".cpp"), error);
    fs::rename(output, library, error);
    return library;
}
