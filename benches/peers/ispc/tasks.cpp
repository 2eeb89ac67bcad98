// The three functions behind ISPC's `launch`, on OpenMP's threads. A launch returns when its
// tasks have ended, so one buffer serves for the arguments of all.
#include <omp.h>

#include <cassert>
#include <cstdint>

using Task = void (*)(void* arguments, int thread, int threads, int task, int tasks, int x, int y,
                      int z, int width, int height, int depth);

extern "C" void* ISPCAlloc(void**, int64_t size, int32_t alignment) {
    alignas(256) static char arguments[1024];
    assert(size <= int64_t{sizeof arguments} && alignment <= 256);
    return arguments;
}

// Launches have one dimension. Threads take the tasks in rotation.
extern "C" void ISPCLaunch(void**, Task run, void* arguments, int tasks, int, int) {
#pragma omp parallel for schedule(static, 1)
    for (int task = 0; task < tasks; task++) {
        run(arguments, omp_get_thread_num(), omp_get_num_threads(), task, tasks, task, 0, 0, tasks,
            1, 1);
    }
}

extern "C" void ISPCSync(void*) {}
