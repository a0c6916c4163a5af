// Correct matrix products by plain loops, each with an order of summation of its own.
#include "faulty/fault.h"

// Without the instruction, each fmaf is a library call.
#if defined __x86_64__ && !defined __clang__
#define WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA
#endif

enum { K_PARTS = 4 };

typedef struct {
    bool reversed, fused;
    int parts;     // of K, summed apart
    uint64_t seed; // if not 0, decides the term that each row starts with
} order;

WITH_FMA static void add_row(float *restrict sums, float a, const float *restrict b, int n,
                             bool fused) {
    if (fused)
        for (int j = 0; j < n; j++)
            sums[j] = fmaf(a, b[j], sums[j]);
    else
        for (int j = 0; j < n; j++)
            sums[j] += a * b[j];
}

static gg_cpu_product with_rows_of_b(gg_cpu_product p, gg_site *site) {
    if (!p.transpose_b)
        return p;
    float *rows = gg_site_floats(site, p.k, p.n);
    for (int64_t j = 0; j < p.n; j++)
        for (int64_t k = 0; k < p.k; k++)
            rows[k * p.n + j] = ((const float *)p.b)[j * p.ldb + k];
    p.b = rows;
    p.ldb = p.n;
    p.transpose_b = false;
    return p;
}

static void multiply(const gg_cpu_product *product, gg_site *site, order o) {
    gg_cpu_product p = with_rows_of_b(*product, site);
    const float *a = p.a, *b = p.b;
    float *sums = gg_site_floats(site, 1, p.n);
    for (int64_t i = 0; i < p.m; i++) {
        o.seed *= 0xd1342543de82ef95U;
        int64_t first = (int64_t)(o.seed >> 33);
        for (int64_t part = 0; part < o.parts; part++) {
            memset(sums, 0, (size_t)p.n * sizeof *sums);
            for (int64_t term = part * p.k / o.parts; term < (part + 1) * p.k / o.parts; term++) {
                int64_t k = o.reversed ? p.k - 1 - term : (first + term) % p.k;
                add_row(sums, a[p.transpose_a ? k * p.lda + i : i * p.lda + k], b + k * p.ldb, p.n,
                        o.fused);
            }
            add_row((float *)p.c + i * p.ldc, 1, sums, p.n, false);
        }
    }
}

static void plain(const gg_cpu_product *product, void *site) {
    multiply(product, site, (order){.parts = 1});
}

static void reversed(const gg_cpu_product *product, void *site) {
    multiply(product, site, (order){.parts = 1, .reversed = true});
}

static void split_k(const gg_cpu_product *product, void *site) {
    multiply(product, site, (order){.parts = K_PARTS});
}

static void fused(const gg_cpu_product *product, void *site) {
    multiply(product, site, (order){.parts = 1, .fused = true});
}

gg_sgemm *const gg_sum_orders[] = {plain, reversed, split_k, fused};

void gg_rotated_sgemm(const gg_cpu_product *product, gg_site *site, uint64_t seed) {
    multiply(product, site, (order){.parts = 1, .seed = 2 * seed + 1});
}
