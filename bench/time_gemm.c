// time_gemm THREADS M N K: times the reference's GEMM and OpenBLAS's dgemm in alternation, and
// prints the seconds of each pair. With no sizes, it names OpenBLAS's kernel and the reference's.
#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "harness/device/worker/worker.h"
#include "reference/kernels/gemm.h"

#include <cblas.h>
#include <stdio.h>

enum { PAIRS = 15 };

static double *normals(gg_arena *arena, int64_t count) {
    double *values = GG_NEW(arena, double, count);
    gg_random_normals((gg_key){0}, values, count);
    return values;
}

static gg_status time_pairs(gg_arena *arena, int m, int n, int k) {
    const double *a = normals(arena, (int64_t)m * k), *b = normals(arena, (int64_t)k * n);
    double *c = normals(arena, (int64_t)m * n);
    for (int pair = 0; pair < PAIRS; pair++) {
        double start = gg_seconds_now();
        GG_TRY(gg_gemm(&(gg_product){m, n, k, {a, k, 1}, {b, n, 1}, c, n}));
        double middle = gg_seconds_now();
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 1, c, n);
        printf("%.6f %.6f\n", middle - start, gg_seconds_now() - middle);
    }
    return GG_OK;
}

int main(int count, char **words) {
    int64_t numbers[4];
    if (count == 1)
        return printf("OpenBLAS's kernel is %s, and the reference's %s\n", openblas_get_corename(),
                      gg_isa_name(gg_widest_isa())) < 0;
    for (int i = 0; i < GG_COUNT(numbers); i++)
        if (count <= i + 1 || !gg_parse_integer(words[i + 1], &numbers[i]))
            return 2;
    gg_tune_allocator();
    gg_threads_set((int)numbers[0]);
    openblas_set_num_threads((int)numbers[0]);
    gg_arena arena = {0};
    gg_status status = time_pairs(&arena, (int)numbers[1], (int)numbers[2], (int)numbers[3]);
    gg_arena_free(&arena);
    return status != GG_OK;
}
