// A thread that meets a barrier needs a stack of its own, so threads run on fibres.
// Fibres switch by _longjmp, as swapcontext makes a system call each time.

// Its checked version refuses a jump to another stack.
#undef _FORTIFY_SOURCE

#include "block.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sys/mman.h>
#include <ucontext.h>

namespace {

// Room for several of the largest items. Only what is touched takes memory.
constexpr size_t STACK_BYTES = size_t{4} << 20;

struct Fibre {
    std::jmp_buf resume{};
    bool is_waiting = false;
};

// One launch runs at a time, so these need no lock.
std::deque<Fibre> fibres;
std::jmp_buf scheduler;
Fibre* running = nullptr;
Thread block_thread = nullptr;
void* block_context = nullptr;
unsigned block_size = 0;
unsigned started = 0;
bool is_reversed = false;

void yield() {
    if (_setjmp(running->resume) == 0) {
        _longjmp(scheduler, 1);
    }
}

[[noreturn]] void serve() {
    for (;;) {
        running->is_waiting = false;
        yield();
        // A thread that ends leaves its fibre to the next, with no switch.
        while (started < block_size) {
            unsigned turn = started++;
            block_thread(block_context, is_reversed ? block_size - 1 - turn : turn);
        }
    }
}

__attribute__((noinline)) void resume(Fibre& fibre) {
    running = &fibre;
    if (_setjmp(scheduler) == 0) {
        _longjmp(fibre.resume, 1);
    }
}

__attribute__((noinline)) void add_fibre() {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void* stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    ucontext_t start;
    if (stack == MAP_FAILED || mprotect(stack, 4096, PROT_NONE) != 0 || getcontext(&start) != 0) {
        std::perror("CUDA stand-in: cannot make a thread's stack");
        std::abort();
    }
    start.uc_stack = {stack, 0, STACK_BYTES};
    makecontext(&start, serve, 0);
    running = &fibres.emplace_back();
    if (_setjmp(scheduler) == 0) {
        setcontext(&start);
    }
}

} // namespace

void barrier() {
    running->is_waiting = true;
    yield();
}

void run_block(Thread thread, void* context, unsigned count, bool reverse) {
    block_thread = thread;
    block_context = context;
    block_size = count;
    is_reversed = reverse;
    size_t waiting = 0;
    for (started = 0; started < count;) {
        if (waiting == fibres.size()) {
            add_fibre();
        }
        resume(fibres[waiting]);
        waiting += fibres[waiting].is_waiting;
    }
    while (waiting != 0) {
        if (waiting != count) {
            std::fputs("CUDA stand-in: only some threads of a block reach a barrier\n", stderr);
            std::abort();
        }
        waiting = 0;
        for (unsigned turn = 0; turn < count; ++turn) {
            resume(fibres[turn]);
            waiting += fibres[turn].is_waiting;
        }
    }
}
