// GEMM in the manner of Goto and BLIS: panels of A and B are packed, and a kernel keeps a tile of C
// in registers. Blocks of k are taken in order and each continues from C, so every element sees the
// same chain of fmas as in the plain loop.
#include "reference/kernels/gemm.h"

#include "core/base/parallel.h"
#include "core/tensor/tensor.h"
#include "reference/kernels/gemm_tiles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { CACHE_LINE = 64, LINE_ELEMENTS = CACHE_LINE / sizeof(double) };

void gg_gemm_plain(const gg_product *p) {
    for (int64_t i = 0; i < p->m; i++)
        for (int64_t j = 0; j < p->n; j++) {
            double *c = &p->c[i * p->c_step + j];
            for (int64_t k = 0; k < p->k; k++)
                *c = fma(p->a.at[i * p->a.row_step + k * p->a.column_step],
                         p->b.at[k * p->b.row_step + j * p->b.column_step], *c);
        }
}

// `count` lines of `depth` elements, as panels of `width` lines with k outermost, padded with 0.
// Lines that lie side by side are read a few k at a time, so that memory is read in long runs.
__attribute__((always_inline)) static inline void pack_as(const double *restrict from,
                                                          int64_t line_step, int64_t k_step,
                                                          int64_t count, int64_t depth, int width,
                                                          double *restrict to) {
    int64_t whole = count - count % width, run = line_step == 1 ? 8 : depth;
    for (int64_t start = 0; start < depth; start += run)
        for (int64_t first = 0; first < whole; first += width)
            for (int64_t k = start; k < MIN(start + run, depth); k++) {
                const double *source = from + first * line_step + k * k_step;
                double *target = to + first * depth + k * width;
                if (line_step == 1)
                    memcpy(target, source, (size_t)width * sizeof *to);
                else
                    for (int i = 0; i < width; i++)
                        target[i] = source[i * line_step];
            }
    for (int64_t k = 0; whole < count && k < depth; k++)
        for (int i = 0; i < width; i++)
            to[whole * depth + k * width + i] =
                whole + i < count ? from[(whole + i) * line_step + k * k_step] : 0;
}

// The compiler makes a loop of its own for each width that a tile has.
GG_VECTORISED static void pack(const double *from, int64_t line_step, int64_t k_step, int64_t count,
                               int64_t depth, int width, double *to) {
    if (width == 6)
        pack_as(from, line_step, k_step, count, depth, 6, to);
    else if (width == 8)
        pack_as(from, line_step, k_step, count, depth, 8, to);
    else
        pack_as(from, line_step, k_step, count, depth, 24, to);
}

// A tile that overhangs C goes through a copy.
static void edge_tile(const gg_tile *tile, int64_t depth, const double *a, const double *b,
                      double *c, int64_t c_step, int64_t rows, int64_t columns) {
    double copy[GG_MOST_TILE_ELEMENTS] = {0};
    for (int64_t i = 0; i < rows; i++)
        memcpy(copy + i * tile->columns, c + i * c_step, (size_t)columns * sizeof *c);
    tile->multiply(depth, a, b, copy, tile->columns);
    for (int64_t i = 0; i < rows; i++)
        memcpy(c + i * c_step, copy + i * tile->columns, (size_t)columns * sizeof *c);
}

// A kernel starts from C, and would wait for it.
static void prefetch_tile(const gg_tile *tile, const gg_product *block, int64_t i, int64_t j) {
    int64_t end = MIN(j + tile->columns, block->n);
    for (int64_t row = i; j < end && row < MIN(i + tile->rows, block->m); row++) {
        for (int64_t column = j; column < end; column += LINE_ELEMENTS)
            __builtin_prefetch(block->c + row * block->c_step + column);
        __builtin_prefetch(block->c + row * block->c_step + end - 1);
    }
}

static void multiply_panels(const gg_tile *tile, const gg_product *block) {
    for (int64_t j = 0; j < block->n; j += tile->columns)
        for (int64_t i = 0; i < block->m; i += tile->rows) {
            const double *a = block->a.at + i * block->k, *b = block->b.at + j * block->k;
            double *c = block->c + i * block->c_step + j;
            int64_t rows = MIN(tile->rows, block->m - i),
                    columns = MIN(tile->columns, block->n - j);
            if (i + rows < block->m)
                prefetch_tile(tile, block, i + rows, j);
            else
                prefetch_tile(tile, block, 0, j + columns);
            if (rows == tile->rows && columns == tile->columns)
                tile->multiply(block->k, a, b, c, block->c_step);
            else
                edge_tile(tile, block->k, a, b, c, block->c_step, rows, columns);
        }
}

static gg_status multiply(const gg_tile *tile, const gg_product *p) {
    if (!p->m || !p->n || !p->k)
        return GG_OK;
    int64_t most_depth = MIN(p->k, tile->block_depth);
    int64_t b_size = roundup(MIN(p->n, tile->block_columns), tile->columns) * most_depth;
    int64_t a_size = roundup(MIN(p->m, tile->block_rows), tile->rows) * most_depth;
    // aligned_alloc leaves slivers that keep glibc from using the same block again.
    char *room = malloc((size_t)(a_size + b_size) * sizeof(double) + CACHE_LINE);
    if (!room)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    double *b = (double *)(room + (-(uintptr_t)room % CACHE_LINE)), *a = b + b_size;
    for (int64_t j = 0; j < p->n; j += tile->block_columns)
        for (int64_t k = 0; k < p->k; k += tile->block_depth) {
            int64_t columns = MIN(tile->block_columns, p->n - j),
                    depth = MIN(tile->block_depth, p->k - k);
            pack(p->b.at + k * p->b.row_step + j * p->b.column_step, p->b.column_step,
                 p->b.row_step, columns, depth, tile->columns, b);
            for (int64_t i = 0; i < p->m; i += tile->block_rows) {
                int64_t rows = MIN(tile->block_rows, p->m - i);
                pack(p->a.at + i * p->a.row_step + k * p->a.column_step, p->a.row_step,
                     p->a.column_step, rows, depth, tile->rows, a);
                multiply_panels(
                    tile, &(gg_product){
                              rows, columns, depth, {a}, {b}, p->c + i * p->c_step + j, p->c_step});
            }
        }
    free(room);
    return GG_OK;
}

// Most of the wide tile would be padding in a narrow product.
static const gg_tile *fastest_tile(const gg_product *p) {
    return gg_tile_for(p->n <= 16 ? MIN(gg_widest_isa(), GG_ISA_AVX2) : gg_widest_isa());
}

static gg_status multiply_rows(void *context, int64_t first, int64_t end) {
    gg_product part = *(const gg_product *)context;
    part.m = end - first;
    part.a.at += first * part.a.row_step;
    part.c += first * part.c_step;
    return multiply(fastest_tile(&part), &part);
}

static gg_status multiply_columns(void *context, int64_t first, int64_t end) {
    gg_product part = *(const gg_product *)context;
    part.n = end - first;
    part.b.at += first * part.b.column_step;
    part.c += first;
    return multiply(fastest_tile(&part), &part);
}

gg_status gg_gemm(const gg_product *product) {
    gg_product p = *product;
    double line_cost = (double)MIN(p.m, p.n) * (double)p.k * GG_NANOSECONDS_OF_A_TERM;
    return gg_parallel(MAX(p.m, p.n), line_cost, p.m > p.n ? multiply_rows : multiply_columns, &p);
}

gg_status gg_gemm_on(gg_isa isa, const gg_product *product) {
    return multiply(gg_tile_for(isa), product);
}

gg_status gg_gemm_typed(gg_dtype type, const gg_product *p) {
    if (gg_is_floating(type))
        return gg_gemm(p);
    const gg_element *a = (const gg_element *)p->a.at, *b = (const gg_element *)p->b.at;
    for (int64_t i = 0; i < p->m; i++)
        for (int64_t k = 0; k < p->k; k++) {
            uint64_t factor = (uint64_t)a[i * p->a.row_step + k * p->a.column_step].integer;
            gg_element *c = (gg_element *)p->c + i * p->c_step;
            for (int64_t j = 0; j < p->n; j++) {
                uint64_t other = (uint64_t)b[k * p->b.row_step + j * p->b.column_step].integer;
                c[j].integer = (int64_t)((uint64_t)c[j].integer + factor * other);
            }
        }
    return GG_OK;
}
