// What this machine offers to fast paths. No result depends on it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For a function of plain loops: the compiler makes copies with wider vectors, and the loader
// chooses. Since it may neither reorder nor fuse arithmetic, all give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_ADDRESS__)
#if __GNUC__ >= 12
#define GG_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define GG_VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#else
#define GG_VECTORISED
#endif

// AVX2 comes with FMA.
typedef enum { GG_ISA_PORTABLE, GG_ISA_AVX2, GG_ISA_AVX512 } gg_isa;

// The widest that kernels with intrinsics may use: the processor's, unless GRADGATE_ISA names a
// narrower one.
gg_isa gg_widest_isa(void);
const char *gg_isa_name(gg_isa isa);

// Makes malloc keep what is freed. Tensors come and go at every node, and reusing their memory
// saves faulting it in again. This is for a program's main(); a library leaves it to its host.
void gg_tune_allocator(void);

// Asks for huge pages under a large block that has not been touched yet.
void gg_prefer_huge_pages(void *block, size_t bytes);

// Of a clock that never goes back.
double gg_seconds_now(void);
