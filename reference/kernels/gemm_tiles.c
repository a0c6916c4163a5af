// Each keeps its tile of C in registers, and gives every element its terms in the order of k.
#include "reference/kernels/gemm_tiles.h"

#include "reference/kernels/gemm.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { ROWS = 6, COLUMNS = 8, WIDE_ROWS = 8, WIDE_VECTORS = 3, WIDE_COLUMNS = 8 * WIDE_VECTORS };

static void tile_portable(int64_t depth, const double *a, const double *b, double *c,
                          int64_t c_step) {
    gg_gemm_plain(&(gg_product){ROWS, COLUMNS, depth, {a, 1, ROWS}, {b, COLUMNS, 1}, c, c_step});
}

#ifdef __x86_64__
// Sanitizers would push a tile out of its registers, and make it twenty times slower. They check
// the portable kernel, which touches memory in the same way.
#define VECTOR_KERNEL(isa) __attribute__((target(isa), no_sanitize("address", "undefined")))

VECTOR_KERNEL("avx2,fma")
static void tile_avx2(int64_t depth, const double *a, const double *b, double *c, int64_t c_step) {
    __m256d left[ROWS], right[ROWS];
#pragma GCC unroll 6
    for (int i = 0; i < ROWS; i++) {
        left[i] = _mm256_loadu_pd(c + i * c_step);
        right[i] = _mm256_loadu_pd(c + i * c_step + 4);
    }
#pragma GCC unroll 4
    for (int64_t k = 0; k < depth; k++, a += ROWS, b += COLUMNS) {
        __m256d b_left = _mm256_load_pd(b), b_right = _mm256_load_pd(b + 4);
#pragma GCC unroll 6
        for (int i = 0; i < ROWS; i++) {
            __m256d factor = _mm256_set1_pd(a[i]);
            left[i] = _mm256_fmadd_pd(factor, b_left, left[i]);
            right[i] = _mm256_fmadd_pd(factor, b_right, right[i]);
        }
    }
#pragma GCC unroll 6
    for (int i = 0; i < ROWS; i++) {
        _mm256_storeu_pd(c + i * c_step, left[i]);
        _mm256_storeu_pd(c + i * c_step + 4, right[i]);
    }
}

VECTOR_KERNEL("avx512f")
static void tile_avx512(int64_t depth, const double *a, const double *b, double *c,
                        int64_t c_step) {
    __m512d sums[WIDE_ROWS][WIDE_VECTORS], terms[WIDE_VECTORS];
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_ROWS; i++)
#pragma GCC unroll 3
        for (int64_t j = 0; j < WIDE_VECTORS; j++)
            sums[i][j] = _mm512_loadu_pd(c + i * c_step + 8 * j);
#pragma GCC unroll 2
    for (int64_t k = 0; k < depth; k++, a += WIDE_ROWS, b += WIDE_COLUMNS) {
#pragma GCC unroll 3
        for (int64_t j = 0; j < WIDE_VECTORS; j++)
            terms[j] = _mm512_load_pd(b + 8 * j);
#pragma GCC unroll 8
        for (int i = 0; i < WIDE_ROWS; i++)
#pragma GCC unroll 3
            for (int j = 0; j < WIDE_VECTORS; j++)
                sums[i][j] = _mm512_fmadd_pd(_mm512_set1_pd(a[i]), terms[j], sums[i][j]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_ROWS; i++)
#pragma GCC unroll 3
        for (int64_t j = 0; j < WIDE_VECTORS; j++)
            _mm512_storeu_pd(c + i * c_step + 8 * j, sums[i][j]);
}
#endif

const gg_tile *gg_tile_for(gg_isa isa) {
    static const gg_tile tiles[] = {
        [GG_ISA_PORTABLE] = {ROWS, COLUMNS, 72, 384, 1024, tile_portable},
#ifdef __x86_64__
        [GG_ISA_AVX2] = {ROWS, COLUMNS, 72, 384, 1024, tile_avx2},
        [GG_ISA_AVX512] = {WIDE_ROWS, WIDE_COLUMNS, 64, 384, 1536, tile_avx512},
#endif
    };
    return &tiles[isa];
}
