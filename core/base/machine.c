// The processor, and the allocator.
#include "core/base/machine.h"

#include "core/base/text.h"

#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static gg_isa widest;

const char *gg_isa_name(gg_isa isa) {
    return (const char *[]){"portable", "avx2", "avx512"}[isa];
}

static void ask_processor(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        widest = __builtin_cpu_supports("avx512f") ? GG_ISA_AVX512 : GG_ISA_AVX2;
#endif
    for (gg_isa isa = GG_ISA_PORTABLE; isa < widest; isa++)
        if (gg_equal(getenv("GRADGATE_ISA"), gg_isa_name(isa)))
            widest = isa;
}

gg_isa gg_widest_isa(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_processor);
    return widest;
}

void gg_tune_allocator(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
}

void gg_prefer_huge_pages(void *block, size_t bytes) {
    enum { PAGE = 4096, WORTHWHILE = 1 << 20 };
    size_t before = (uintptr_t)block % PAGE;
    if (bytes >= WORTHWHILE)
        madvise((char *)block - before, bytes + before, MADV_HUGEPAGE);
}

double gg_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
