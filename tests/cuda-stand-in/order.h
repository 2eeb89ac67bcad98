// The order that CUDA promises between the work of different streams.
//
// The stand-in does all work in the order of the calls, so a missing wait changes no result. Instead
// it keeps vector clocks, and counts a `race` wherever a stream uses an allocation and is not known to
// come after its last use in another stream. It does not tell reads from writes.
#pragma once

#include <cstddef>
#include <map>

// For each stream's number, how many of its commands come before some point.
using Progress = std::map<size_t, size_t>;

struct Stream;

// The functions below need `work_mutex`.

// What comes before the next command of a stream.
Progress progress_of(const Stream* stream);

// Later commands of the stream come after `progress`. With no stream, so do all later calls.
void come_after(const Stream* stream, const Progress& progress);

// Later calls come after all work so far.
void come_after_all();

// Notes a command that uses the allocation with this byte, if there is one.
void use_in_order(const Stream* stream, const char* byte);

// Notes the last use of the allocation that starts here.
void free_in_order(const Stream* stream, const char* start);
