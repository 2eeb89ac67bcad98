// A warp's lanes run one by one here. So a *request* is what they all do on their nth visit to one
// site, and it costs each sector of global memory that any of them touches.
//
// A thread's second load of one address is free. A GPU's compiler usually drops it, and the counts
// should not hang on whether g++ does.

#include "sectors.h"
#include "block.h"
#include "driver.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

namespace {

constexpr size_t SECTOR = 32;
constexpr size_t WIDEST_ACCESS = 16;

// One launch runs at a time, so these need no lock.
std::map<const void*, unsigned> visits[MAX_BLOCK_SIZE];
std::unordered_set<const void*> loaded[MAX_BLOCK_SIZE];
// Each has a warp, a site, a visit and a sector.
std::vector<std::tuple<unsigned, const void*, unsigned, uintptr_t>> touched;
size_t sectors = 0;

// Most accesses go to stacks and shared memory. These are pages of those that the launch has met.
constexpr uintptr_t PAGE = 4096, KNOWN_PAGES = 1021;
std::array<uintptr_t, KNOWN_PAGES> outside;

} // namespace

void touch(const void* address, size_t bytes, bool is_load, const void* site) {
    uintptr_t page = reinterpret_cast<uintptr_t>(address) / PAGE, &known = outside[page % KNOWN_PAGES];
    if (known == page) {
        return;
    }
    const char* base = allocation_of(static_cast<const char*>(address));
    if (!base) {
        known = page;
        return;
    }
    // A real buffer starts at a sector. A GPU copies a struct in pieces that divide its size.
    uintptr_t start = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(base) % SECTOR;
    size_t piece = std::min(bytes & -bytes, WIDEST_ACCESS);
    unsigned thread = running_thread(), &visit = visits[thread][site];
    bool is_free = is_load && !loaded[thread].insert(address).second;
    for (size_t done = 0; done < bytes; done += piece, ++visit) {
        if (!is_free) {
            touched.emplace_back(thread / stand_in::WARP, site, visit, (start + done) / SECTOR);
        }
    }
}

void count_sectors_of_block() {
    if (touched.empty()) {
        return;
    }
    std::sort(touched.begin(), touched.end());
    sectors += std::unique(touched.begin(), touched.end()) - touched.begin();
    touched.clear();
    for (unsigned thread = 0; thread < MAX_BLOCK_SIZE; ++thread) {
        visits[thread].clear();
        loaded[thread].clear();
    }
}

size_t take_sectors() {
    outside.fill(0);
    return std::exchange(sectors, 0);
}
