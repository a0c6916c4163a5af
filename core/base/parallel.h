// Threads over independent items, so that no result depends on their number.
//
// This is not OpenMP, because plug-ins are loaded into this program, and two OpenMP runtimes in one
// process answer each other's calls.
#pragma once

#include "core/base/error.h"

#include <stddef.h>
#include <stdint.h>

// For the whole process. The default is 1.
void gg_threads_set(int count);

// Handles the items from `first` to `end` - 1. It may not touch an arena that others use.
typedef gg_status gg_span_work(void *context, int64_t first, int64_t end);

// Covers `count` items with spans, one for each thread that the work is worth; `cost` is about the
// nanoseconds of one item. Within a span, a further call uses no more threads.
gg_status gg_parallel(int64_t count, double cost, gg_span_work *work, void *context);

// The same for items that are each worth a thread. A thread takes a few at a time.
gg_status gg_parallel_each(int64_t count, gg_span_work *work, void *context);

// For loops over elements. The chunks are the same for any number of threads, so a sum or a maximum
// may be kept for each, at `first / GG_CHUNK`, and the few be put together afterwards.
enum { GG_CHUNK = 1 << 15 };

typedef void gg_chunk_work(void *context, int64_t first, int64_t end);
void gg_in_chunks(int64_t count, gg_chunk_work *work, void *context);

static inline int64_t gg_chunk_count(int64_t count) {
    return (count + GG_CHUNK - 1) / GG_CHUNK;
}

// memcpy on threads. Most of its time may go into faulting in fresh memory.
void gg_copy_bytes(void *to, const void *from, size_t size);
