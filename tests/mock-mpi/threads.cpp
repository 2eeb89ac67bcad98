// Preloaded in front of MPI, through its profiling interface. It provides no higher thread level
// than SKEL_MOCK_MPI_LEVEL says, and aborts at a call from a thread that may not make it.

#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

int level = MPI_THREAD_SINGLE;
thread_local bool is_main = false;

int highest_level() {
    const char* variable = std::getenv("SKEL_MOCK_MPI_LEVEL");
    bool is_funneled = variable && std::string_view(variable) == "funneled";
    return is_funneled ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE;
}

void require(bool is_allowed, const char* call) {
    if (!is_allowed) {
        std::fprintf(stderr, "mock MPI: this thread may not call %s\n", call);
        std::abort();
    }
}

void check(const char* call) { require(is_main || level >= MPI_THREAD_SERIALIZED, call); }

} // namespace

int MPI_Init_thread(int* count, char*** arguments, int required, int* provided) {
    int code = PMPI_Init_thread(count, arguments, std::min(required, highest_level()), provided);
    level = *provided;
    is_main = true;
    return code;
}

int MPI_Finalize() {
    require(is_main, __func__);
    std::fputs("mock MPI: finalised\n", stderr);
    return PMPI_Finalize();
}

int MPI_Comm_rank(MPI_Comm communicator, int* rank) {
    check(__func__);
    return PMPI_Comm_rank(communicator, rank);
}

int MPI_Comm_size(MPI_Comm communicator, int* size) {
    check(__func__);
    return PMPI_Comm_size(communicator, size);
}

int MPI_Comm_dup(MPI_Comm communicator, MPI_Comm* copy) {
    check(__func__);
    return PMPI_Comm_dup(communicator, copy);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm communicator) {
    check(__func__);
    return PMPI_Allreduce(from, to, count, type, operation, communicator);
}
