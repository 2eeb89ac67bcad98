// What `OMP_PROC_BIND` does, but only for a while, as the first thread also calls skel.
#include <omp.h>
#include <sched.h>

// Gives each of OpenMP's threads a core of its own, or frees them again. Two threads that share a
// core would spin at each barrier for a whole time slice.
extern "C" void bind_threads([[maybe_unused]] bool is_bound) {
#ifdef __linux__
    static const cpu_set_t allowed = [] {
        cpu_set_t cores;
        sched_getaffinity(0, sizeof cores, &cores);
        return cores;
    }();
#pragma omp parallel
    {
        const int own = omp_get_thread_num() % CPU_COUNT(&allowed);
        cpu_set_t cores = allowed;
        for (int core = 0, rank = 0; is_bound && core < CPU_SETSIZE; core++) {
            if (CPU_ISSET(core, &allowed) && rank++ != own) {
                CPU_CLR(core, &cores);
            }
        }
        sched_setaffinity(0, sizeof cores, &cores);
    }
#endif
}
