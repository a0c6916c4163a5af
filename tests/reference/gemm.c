// The blocked matrix products against the plain loop that specifies them.
#include "reference/kernels/gemm.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "tests/support/support.h"

#include <string.h>

enum { PADDING = 3 }; // after each row, so that a step differs from a width

static double *normals(gg_arena *arena, gg_key key, const char *name, int64_t count) {
    double *values = GG_NEW(arena, double, count);
    gg_random_normals(gg_key_name(key, name), values, count);
    return values;
}

static gg_matrix operand(gg_arena *arena, gg_key key, const char *name, int64_t rows,
                         int64_t columns, bool transposed) {
    const double *at = normals(arena, key, name, (rows + PADDING) * (columns + PADDING));
    return transposed ? (gg_matrix){at, 1, rows + PADDING} : (gg_matrix){at, columns + PADDING, 1};
}

// C starts with values, and its padding must keep them.
static void expect_same_bits(gg_key key, int64_t m, int64_t n, int64_t k) {
    for (int flips = 0; flips < 4; flips++) {
        gg_arena arena = {0};
        int64_t count = (m + 1) * (n + PADDING);
        double *expected = normals(&arena, key, "c", count);
        gg_product product = {m,
                              n,
                              k,
                              operand(&arena, key, "a", m, k, flips & 1),
                              operand(&arena, key, "b", k, n, flips & 2),
                              expected,
                              n + PADDING};
        gg_gemm_plain(&product);
        for (int i = 0; i <= (int)gg_widest_isa() + 1; i++) {
            product.c = normals(&arena, key, "c", count);
            cr_assert_eq(i ? gg_gemm_on((gg_isa)(i - 1), &product) : gg_gemm(&product), GG_OK);
            cr_assert(
                !memcmp((char *)product.c, (char *)expected, (size_t)count * sizeof *expected),
                "kernel %d differs at m=%d n=%d k=%d, transposes %d", i, (int)m, (int)n, (int)k,
                flips);
        }
        gg_arena_free(&arena);
    }
}

Test(gemm, the_plain_loop_adds_the_product_to_c) {
    double c[] = {1, 0, 0, -1};
    gg_gemm_plain(&(gg_product){2,
                                2,
                                3,
                                {(double[]){1, 2, 3, 4, 5, 6}, 3, 1},
                                {(double[]){7, 9, 11, 8, 10, 12}, 1, 3},
                                c,
                                2});
    cr_assert(c[0] == 59 && c[1] == 64 && c[2] == 139 && c[3] == 153);
}

Test(gemm, awkward_sizes_give_the_plain_bits) {
    for (int round = 0; round < 150; round++) {
        gg_key key = gg_key_number((gg_key){0}, (uint64_t)round);
        expect_same_bits(key, gg_random_integer(key, 0, 0, 20), gg_random_integer(key, 1, 0, 26),
                         gg_random_integer(key, 2, 0, 35));
    }
}

Test(gemm, sizes_around_each_block_give_the_plain_bits) {
    const int64_t sizes[][3] = {{71, 9, 5},    {72, 8, 5},    {73, 9, 5},   {145, 7, 3},
                                {7, 9, 383},   {6, 8, 384},   {7, 9, 385},  {5, 3, 769},
                                {7, 1023, 3},  {6, 1024, 3},  {7, 2049, 3}, {73, 17, 385},
                                {73, 1025, 2}, {2, 1025, 385}};
    for (int i = 0; i < GG_COUNT(sizes); i++)
        expect_same_bits((gg_key){0}, sizes[i][0], sizes[i][1], sizes[i][2]);
}

Test(gemm, threads_give_the_plain_bits) {
    gg_threads_set(7);
    expect_same_bits((gg_key){0}, 331, 101, 260);
    expect_same_bits((gg_key){0}, 53, 907, 260);
}

Test(gemm, integers_are_exact_and_wrap) {
    int64_t a[] = {(INT64_C(1) << 53) + 1, INT64_MAX}, b[] = {3, 0, 0, 2}, c[] = {1, 1};
    gg_product product = {1, 2, 2, {(double *)a, 2, 1}, {(double *)b, 2, 1}, (double *)c, 2};
    cr_assert_eq(gg_gemm_typed(GG_INT64, &product), GG_OK);
    cr_assert_eq(c[0], 3 * (INT64_C(1) << 53) + 4);
    cr_assert_eq(c[1], -1);
}
