// A thread that waits needs a stack of its own, so threads run on fibres.
// Fibres switch by _longjmp, as swapcontext makes a system call each time.

// Its checked version refuses a jump to another stack.
#undef _FORTIFY_SOURCE

#include "block.h"
#include "driver.h"
#include "sectors.h"
#include "settings.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sys/mman.h>
#include <ucontext.h>

using stand_in::WARP;
using stand_in::Word;

namespace {

// Enough for several of the largest items. Only what is touched takes memory.
constexpr size_t STACK_BYTES = size_t{4} << 20;

enum class Wait { NOTHING, WARP, BLOCK };

struct Fibre {
    std::jmp_buf resume{};
    std::jmp_buf thread_end{};
    Wait wait = Wait::NOTHING;
    unsigned thread = 0;
};

struct Delayed {
    size_t due;
    Word* address;
    Word value;
};

// One launch runs at a time, so these need no lock.
std::deque<Fibre> fibres;
std::jmp_buf scheduler;
Fibre* running = nullptr;
void (*thread_code)(void*) = nullptr;
void* thread_context = nullptr;
stand_in::Position* now = nullptr;
unsigned started = 0;
size_t finished_blocks = 0;
std::deque<Delayed> delayed;

// What each thread offers its warp, and what the warp that goes on has offered.
Word offered[MAX_BLOCK_SIZE];
Word exchanged[WARP];

[[noreturn]] void refuse(const char* what) {
    std::fprintf(stderr, "CUDA stand-in: %s\n", what);
    std::abort();
}

void wait_for(Wait wait) {
    running->wait = wait;
    if (_setjmp(running->resume) == 0) {
        _longjmp(scheduler, 1);
    }
}

__attribute__((noinline)) void run_thread() {
    if (_setjmp(running->thread_end) == 0) {
        thread_code(thread_context);
    }
}

[[noreturn]] void serve() {
    for (;;) {
        wait_for(Wait::NOTHING);
        // A thread that ends leaves its fibre to the next, with no switch.
        while (started < now->block_size.x) {
            unsigned turn = started++;
            running->thread = settings().reverse ? now->block_size.x - 1 - turn : turn;
            now->thread.x = running->thread;
            run_thread();
        }
    }
}

__attribute__((noinline)) void resume(Fibre& fibre) {
    running = &fibre;
    now->thread.x = fibre.thread;
    if (_setjmp(scheduler) == 0) {
        _longjmp(fibre.resume, 1);
    }
}

__attribute__((noinline)) void add_fibre() {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void* stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    ucontext_t start;
    if (stack == MAP_FAILED || mprotect(stack, 4096, PROT_NONE) != 0 || getcontext(&start) != 0) {
        refuse("cannot make a thread's stack");
    }
    start.uc_stack = {stack, 0, STACK_BYTES};
    makecontext(&start, serve, 0);
    running = &fibres.emplace_back();
    if (_setjmp(scheduler) == 0) {
        setcontext(&start);
    }
}

size_t count_waiting(size_t first, size_t end, Wait wait) {
    auto waits = [&](const Fibre& fibre) { return fibre.wait == wait; };
    return std::count_if(fibres.begin() + first, fibres.begin() + end, waits);
}

// Lets each warp go on until it ends or meets a barrier. The first `used` fibres have threads, in
// the order in which those started.
void run_warps(size_t used) {
    for (size_t first = 0; first < used; ++first) {
        while (fibres[first].wait == Wait::WARP) {
            size_t end = std::min(first + WARP, used);
            unsigned warp = fibres[first].thread / WARP;
            if (count_waiting(first, end, Wait::WARP) != WARP ||
                fibres[end - 1].thread / WARP != warp) {
                refuse("only some lanes of a warp reach a shuffle or a vote");
            }
            std::copy_n(offered + warp * WARP, WARP, exchanged);
            std::for_each(fibres.begin() + first, fibres.begin() + end, resume);
        }
    }
}

void run_block() {
    size_t used = 0;
    for (started = 0; started < now->block_size.x;) {
        if (used == fibres.size()) {
            add_fibre();
        }
        resume(fibres[used]);
        used += fibres[used].wait != Wait::NOTHING;
    }
    for (run_warps(used); size_t waiting = count_waiting(0, used, Wait::BLOCK); run_warps(used)) {
        if (waiting != now->block_size.x) {
            refuse("only some threads of a block reach a barrier");
        }
        std::for_each(fibres.begin(), fibres.begin() + used, resume);
    }
}

void store_delayed(size_t until) {
    for (; !delayed.empty() && delayed.front().due <= until; delayed.pop_front()) {
        *delayed.front().address = delayed.front().value;
    }
}

} // namespace

void run_grid(void (*thread)(void*), void* context, stand_in::Position* position) {
    thread_code = thread;
    thread_context = context;
    now = position;
    size_t x = now->grid.x, y = now->grid.y, blocks = x * y * now->grid.z;
    for (finished_blocks = 0; finished_blocks < blocks; ++finished_blocks) {
        size_t block = settings().reverse ? blocks - 1 - finished_blocks : finished_blocks;
        now->block = {unsigned(block % x), unsigned(block / x % y), unsigned(block / x / y)};
        run_block();
        count_sectors_of_block();
        store_delayed(finished_blocks);
    }
    store_delayed(SIZE_MAX);
}

void barrier() { wait_for(Wait::BLOCK); }

const Word* exchange(Word value) {
    offered[running->thread] = value;
    wait_for(Wait::WARP);
    return exchanged;
}

void end_thread() { _longjmp(running->thread_end, 1); }

void publish(Word* address, Word value) {
    if (*address != 0 && settings().lag != 0) {
        delayed.push_back({finished_blocks + settings().lag, address, value});
    } else {
        *address = value;
    }
}

unsigned running_thread() { return running->thread; }
